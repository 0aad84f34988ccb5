#include "routecast/learn/svr.hpp"

#include "learn/samples.hpp"
#include "support/test.hpp"

namespace rc = routecast;

static_assert(rc::Learner<rc::svr> && rc::Regressor<rc::kernel_machine_view>);

TEST_CASE("an SVR meets the optimality conditions, which prove it optimal") {
  const double c = GENERATE(0.05, 1.0, 50.0);
  const double epsilon = GENERATE(0.0, 0.2);
  const auto data = test::friedman(301, 1, 1, 5);
  const auto model = rc::svr{{.c = c, .epsilon = epsilon}}.fit(data);
  REQUIRE(model.well_formed());
  const double spread = rc::standard_scaler(data.target_span(), 1).scale[0];
  std::size_t support = 0;
  double sum = 0;
  double worst = 0;
  for (std::size_t row = 0; row < data.size(); ++row) {
    const bool supports =
        support < model.coefficients.size() &&
        model.vectors[rc::detail::blocked_offset(support, 5)] == model.scaling(0, data.row(row)[0]);
    const double share = supports ? model.coefficients[support++] / spread / c : 0;
    const double miss = (data.targets(row) - model(data.row(row))) / spread;
    REQUIRE(std::isfinite(miss));  // std::max would ignore a NaN
    const double outside = (share == 0 ? std::abs(miss) : share > 0 ? miss : -miss) - epsilon;
    if (std::abs(share) < 1 - 1e-9) worst = std::max(worst, outside);
    if (share != 0) worst = std::max({worst, -outside, std::abs(share) - 1});
    sum += share;
  }
  CHECK(worst <= 1e-3);
  CHECK(sum == Approx(0).margin(1e-9));
}

TEST_CASE("an SVR matches libsvm, and does not depend on its cache") {
  const auto data = test::friedman(400, 1);
  const auto model = rc::svr{{.c = 30, .epsilon = 0.02}}.fit(data);
  CHECK(test::rmse(model, test::friedman(400, 2)) == Approx(0.7389).margin(0.001));  // as scikit-learn's
  CHECK(rc::svr{{.c = 30, .epsilon = 0.02, .cache_bytes = 0}}.fit(data).coefficients == model.coefficients);
}

TEST_CASE("an SVR refuses what it cannot fit") {
  CHECK_THROWS_WITH(rc::svr{{.c = 0}}.fit(test::friedman(9, 1)), test::contains_substring("above 0"));
  CHECK_THROWS_AS(rc::svr{}.fit(rc::dataset::zeros(rc::max_svr_rows + 1, 1)), rc::limit_error);
}
