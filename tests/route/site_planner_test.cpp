#include "routecast/route/electric_route.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

/// The least driving over every way to put at most one station in each gap, and every depot.
double enumerate_min_driving(const rc::instance<rc::matrix>& instance, std::size_t requests) {
  rc::route_evaluator evaluate(instance);
  const std::size_t options = instance.stations().size() + 1;
  double minimum = rc::infinity;
  for (std::size_t code = 0; code < static_cast<std::size_t>(std::pow(options, requests + 1)); ++code) {
    std::vector<rc::node_id> nodes;
    std::vector<std::size_t> visits(options);
    bool allowed = true;
    for (std::size_t gap = 0, rest = code; gap <= requests; ++gap, rest /= options) {
      if (const std::size_t s = rest % options; s + 1 < options) {
        nodes.push_back(instance.station_node(s));
        allowed = allowed && ++visits[s] <= instance.stations()[s].max_visits;
      }
      if (gap < requests) nodes.insert(nodes.end(), {rc::pickup_node(gap), rc::dropoff_node(gap)});
    }
    nodes.push_back(0);
    for (const auto& group : instance.depot_groups()) {
      nodes.back() = group.node;
      if (const auto result = evaluate(0, nodes); allowed && result.feasible())
        minimum = std::min(minimum, result.driving);
    }
  }
  return minimum;
}

}  // namespace

TEST_CASE("the choice of stations and depot is as good as enumeration's") {
  rc::random_engine random(9);
  int with_several_charges = 0;
  for (int trial = 0; trial < 300; ++trial) {
    test::problem problem =
        test::random_problem({.requests = 4, .vehicles = 1, .rides = true, .battery = true}, random);
    problem.vehicles[0].end_depots = {0, 1, 2};
    problem.vehicles[0].battery.must_reach_station = false;
    for (std::size_t r = 0; r < 4; ++r) {
      problem.requests[r].pickup.window = {40.0 * static_cast<double>(r),
                                           40.0 * static_cast<double>(r) + random.uniform(15, 60)};
      problem.requests[r].dropoff.window = {};
    }
    const rc::instance instance(problem);
    const double expected = enumerate_min_driving(instance, 4);
    rc::route_context context(instance);
    rc::electric_route route;
    const bool feasible = route.assign(context, 0, std::vector<rc::node_id>{0, 1, 2, 3, 4, 5, 6, 7});
    INFO("trial " << trial);
    REQUIRE((feasible || expected == rc::infinity));
    if (!feasible) continue;
    const auto replayed = rc::route_evaluator(instance)(0, route.path(instance));
    REQUIRE(replayed.feasible());
    CHECK(replayed.driving == Approx(route.driving() + route.sites().detour));
    CHECK(replayed.driving <= expected + 1e-7);
    with_several_charges += route.sites().charges.size() > 1 ? 1 : 0;
  }
  CHECK(with_several_charges > 20);
}

TEST_CASE("a vehicle visits consecutive stations to cross a gap beyond its range") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(140, 150)};
  problem.stations = {{110, 1}, {10, 1}, {60, 1}};
  problem.vehicles[0].battery = {.capacity = 55, .drain = 1, .level = 15};
  const rc::instance instance(problem);
  rc::route_context context(instance);
  rc::electric_route route;
  REQUIRE(route.assign(context, 0, std::vector<rc::node_id>{0, 1}));
  CHECK(route.path(instance) == std::vector<rc::node_id>{instance.station_node(1), instance.station_node(2),
                                                         instance.station_node(0), 0, 1});
}
