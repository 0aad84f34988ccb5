#include <string>

#include "problems.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/predict.hpp"
#include "support/allocations.hpp"

namespace {

using planar_set = std::vector<rc::ride<rc::point>>;

struct named_order {
  std::string origin, destination;
};

struct opaque_order {
  int kitchen, door;
};
std::pair<int, int> ends_of(const opaque_order& order) { return {order.kitchen, order.door}; }

bool holds(const rc::cost_estimate& estimate, double optimum) {
  return estimate.lower <= optimum && optimum <= estimate.upper;
}

}  // namespace

static_assert(rc::CostOracle<decltype(rc::predict_cost)>);
static_assert(rc::CostOracle<rc::exact_oracle> && rc::CostOracle<rc::swarm_oracle> &&
              rc::CostOracle<rc::annealing_oracle>);
static_assert(!rc::CostOracle<rc::euclidean>);

TEST_CASE("the shipped model was fitted to today's features") {
  CHECK(std::ranges::equal(rc::shipped_cost_model::feature_names, rc::predict_cost.features.names()));
}

TEST_CASE("a prediction allocates nothing, even for places that are strings") {
  rc::random_engine random(9);
  const auto letters = [](const std::string& from, const std::string& to) {
    return std::abs(from[0] - to[0]);
  };
  for (const std::size_t requests : {0U, 1U, 6U, 7U, 12U, 30U, 50U}) {
    const planar_set set = rc::uniform_set(requests, random);
    const auto address = [&] { return std::string(40, static_cast<char>('a' + random.below(26))); };
    std::vector<named_order> orders(requests);
    for (auto& order : orders) order = {address(), address()};
    const std::size_t before = test::allocations;
    const double total = rc::predict_cost(set, rc::euclidean{}).cost +
                         rc::predict_cost(orders, letters).cost +
                         rc::predict_cost.learned(set, rc::euclidean{}, rc::point{}).cost;
    const std::size_t after = test::allocations;
    CHECK(after == before);
    CHECK((total > 0) == (requests > 0));
  }
  const std::size_t before = test::allocations;
  rc::exact_route(rc::uniform_set(2, random), rc::euclidean{});
  CHECK(test::allocations > before);  // the counter works
}

TEST_CASE("the shipped model is accurate and calibrated on fresh sets") {
  rc::random_engine random(10);
  for (const auto& [requests, limit] : {std::pair{6U, 0.035}, {8U, 0.045}, {10U, 0.06}}) {
    const auto data =
        rc::label(rc::uniform_sets(requests < 10 ? 2000 : 600, requests, random), rc::euclidean{});
    double squares = 0;
    double covered = 0;
    for (std::size_t index = 0; index < data.sets.size(); ++index) {
      const auto estimate = rc::predict_cost.learned(data.sets[index], data.travel);
      REQUIRE((holds(estimate, estimate.cost) && !estimate.exact));
      squares += std::pow(estimate.cost - data.costs[index], 2);
      covered += holds(estimate, data.costs[index]) ? 1 : 0;
    }
    const auto count = static_cast<double>(data.sets.size());
    CHECK(std::sqrt(squares / count) < limit);
    CHECK(covered / count > 0.92);
  }
}

TEST_CASE("a prediction does not depend on units, position or order, even on a grid full of ties") {
  rc::random_engine random(11);
  for (std::size_t trial = 0; trial < 400; ++trial) {
    planar_set set = rc::uniform_set(7 + trial % 14, random);
    const auto move_all = [&](auto move) {
      for (auto& request : set) request = {move(request.pickup), move(request.dropoff)};
    };
    if (trial % 3 > 0)
      move_all([](rc::point at) { return rc::point{std::floor(6 * at.x), std::floor(6 * at.y)}; });
    const auto predict = [&] {
      return trial % 3 < 2 ? rc::predict_cost(set, rc::euclidean{}) : rc::predict_cost(set, rc::manhattan{});
    };
    const auto before = predict();
    const double unit = std::pow(10, random.uniform(-30, 30));
    move_all([&](rc::point at) { return rc::point{(at.x + 123.4) * unit, (at.y - 56.7) * unit}; });
    random.shuffle(set);
    const auto after = predict();
    REQUIRE(after.cost / unit == Approx(before.cost).epsilon(1e-7));
    REQUIRE(after.lower / unit == Approx(before.lower).epsilon(1e-7));
    REQUIRE(after.upper / unit == Approx(before.upper).epsilon(1e-7));
  }
}

TEST_CASE("small sets are exact, in the caller's own types") {
  const std::array<opaque_order, 2> orders{{{10, 40}, {20, 30}}};
  const auto along = [](int from, int to) { return std::abs(from - to); };
  const auto [cost, lower, upper, exact, calibrated] = rc::predict_cost(orders, along, 0);
  CHECK((cost == 40 && lower == 40 && upper == 40 && exact));
  CHECK(rc::predict_cost(orders, along).cost == 30);
}

TEST_CASE("unfamiliar sets say so and get proven bounds; oversized ones are refused") {
  rc::random_engine random(12);
  CHECK(rc::predict_cost(rc::uniform_set(30, random), rc::euclidean{}).calibrated);
  const planar_set large = rc::uniform_set(40, random);
  const auto estimate = rc::predict_cost(large, rc::euclidean{});
  CHECK(!estimate.calibrated);
  CHECK(estimate.upper == rc::swarm_oracle{}(large, rc::euclidean{}).upper);
  CHECK(holds(estimate, rc::annealing_oracle{{.steps = 3000}}(large, rc::euclidean{}).cost));
  CHECK(rc::predict_cost(planar_set(9), rc::euclidean{}).upper == 0);
  CHECK_THROWS_AS(rc::predict_cost(rc::uniform_set(51, random), rc::euclidean{}), rc::limit_error);
  CHECK_THROWS_AS(rc::predict_cost(large, [](rc::point, rc::point) { return std::nan(""); }),
                  rc::input_error);
}

TEST_CASE("closed roads and distant clusters do not spoil the estimate") {
  rc::random_engine random(13);
  for (const double closed : {rc::infinity, 1e9, 0.0}) {
    const auto travel = [closed](rc::point from, rc::point to) {
      return closed > 0 && std::fmod(1e4 * (from.x + 2 * to.x), 1) < 0.1 ? closed : rc::euclidean{}(from, to);
    };
    double error = 0;
    for (std::size_t trial = 0; trial < 50; ++trial) {
      planar_set set = rc::uniform_set(8, random);
      for (auto& request : set) request.dropoff.x += closed == 0 ? 100 : 0;
      error += std::abs(rc::predict_cost(set, travel).cost / rc::exact_route(set, travel).cost - 1) / 50;
    }
    CHECK(error < 0.02);
  }
  const auto nowhere =
      rc::predict_cost(rc::uniform_set(8, random), [](rc::point, rc::point) { return rc::infinity; });
  CHECK((nowhere.cost == rc::infinity && !nowhere.exact && !nowhere.calibrated));
}

TEST_CASE("threads that share a predictor get the answers of one") {
  rc::random_engine random(14);
  const auto sets = rc::uniform_sets(300, 9, random);
  const auto together = rc::estimate_all(rc::predict_cost, sets, rc::euclidean{}, 4);
  for (std::size_t index = 0; index < sets.size(); ++index)
    REQUIRE(together[index].cost == rc::predict_cost(sets[index], rc::euclidean{}).cost);
}
