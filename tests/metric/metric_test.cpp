#include "routecast/metric/metric.hpp"

#include "routecast/core/random.hpp"
#include "routecast/metric/great_circle.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/metric/planar.hpp"
#include "support/test.hpp"

namespace rc = routecast;

static_assert(rc::TriangularMetric<rc::euclidean> && rc::TriangularMetric<rc::great_circle>);
static_assert(rc::Metric<rc::matrix> && !rc::TriangularMetric<rc::matrix>);

TEST_CASE("planar metrics") {
  CHECK(rc::euclidean{}({1, 1}, {4, 5}) == 5);
  CHECK(rc::manhattan{}({1, 1}, {4, -3}) == 7);
}

TEST_CASE("great-circle distance equals the haversine formula, near and far") {
  rc::random_engine random(3);
  constexpr double radian = std::numbers::pi / 180;
  for (const double spread : {0.01, 0.5, 30.0}) {
    for (int pair = 0; pair < 200; ++pair) {
      const rc::lat_lon a(random.uniform(-60, 60), random.uniform(-180, 180));
      const rc::lat_lon b(a.lat() + random.uniform(-spread, spread),
                          a.lon() + random.uniform(-spread, spread));
      const double haversine = std::pow(std::sin((b.lat() - a.lat()) * radian / 2), 2) +
                               std::cos(a.lat() * radian) * std::cos(b.lat() * radian) *
                                   std::pow(std::sin((b.lon() - a.lon()) * radian / 2), 2);
      const double kilometres = 2 * 6371.0088 * std::asin(std::sqrt(haversine));
      CHECK(rc::great_circle{30}(a, b) == Approx(2 * kilometres).epsilon(0).margin(1e-9));
    }
  }
}

TEST_CASE("a matrix is asymmetric, and refuses bad times") {
  const rc::matrix times{{0, 1}, {2, 0}};
  CHECK(times(0, 1) == 1);
  CHECK(times(1, 0) == 2);
  CHECK_THROWS_WITH((rc::matrix{{0, -1}, {2, 0}}), test::contains_substring("row 0, column 1"));
  CHECK_THROWS_WITH((rc::matrix{{0, 1}, {std::nan(""), 0}}), test::contains_substring("row 1, column 0"));
  CHECK_THROWS_WITH((rc::matrix{{0, 1}, {2}}), test::contains_substring("row 1 has 1 times"));
  CHECK_THROWS_AS(rc::matrix(rc::none + 1, {}), rc::input_error);  // its square is 0 in 64 bits
}

TEST_CASE("a matrix is known to be triangular only if it holds positions") {
  CHECK(rc::is_triangular(rc::euclidean{}));
  CHECK(rc::is_triangular(rc::matrix(rc::great_circle{})));
  CHECK_FALSE(rc::is_triangular(rc::matrix{{0, 1}, {1, 0}}));
}

TEST_CASE("a callable becomes a metric") {
  const auto floors =
      rc::metric_of<int>([](int from, int to) { return to > from ? 2 * (to - from) : from - to; });
  static_assert(rc::Metric<decltype(floors)>);
  CHECK(floors(1, 4) == 6);
  CHECK(floors(4, 1) == 3);
}
