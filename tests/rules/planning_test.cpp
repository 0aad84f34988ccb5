#include <algorithm>
#include <numeric>

#include "recipe_rules.hpp"
#include "support/test.hpp"

namespace planning {

/// Returns the least objective of any plan that serves every request, for a problem with windows and loads
/// only.
double solve_by_brute_force(const test::problem& problem, const test::rule_data& data) {
  const auto get_route_cost = [&](rc::vehicle_id v, const std::vector<rc::stop>& stops) {
    const auto& vehicle = problem.vehicles[v];
    if (stops.empty()) return 0.0;
    double time = vehicle.shift.earliest;
    double driving = 0;
    std::size_t here = vehicle.start;
    rc::load load;
    for (const rc::stop& stop : stops) {
      const auto& request = problem.requests[stop.id];
      const bool is_pickup = stop.kind == rc::stop_kind::pickup;
      const auto& [place, window, service] = is_pickup ? request.pickup : request.dropoff;
      const double leg = problem.travel(std::exchange(here, place), place);
      driving += leg;
      time = std::max(time + leg, window.earliest);
      load = is_pickup ? load + request.load : load - request.load;
      if (time > window.latest || !load.fits_in(vehicle.capacity)) return rc::infinity;
      time += service;
    }
    for (const std::size_t d : vehicle.end_depots) {
      driving += problem.travel(here, problem.depots[d].place);
      time += problem.travel(here, problem.depots[d].place);
    }
    if (time > data.latest_end || !data.find_violations(v, stops).empty()) return rc::infinity;
    return driving + vehicle.fixed_cost +
           data.overtime_rate * std::max(0.0, time - vehicle.shift.earliest - data.overtime_after);
  };
  // Each request appears twice, and the separator is where the second vehicle takes over.
  const std::size_t separator = problem.requests.size();
  std::vector<std::size_t> order(2 * separator + 1);
  for (std::size_t k = 0; k < order.size(); ++k) order[k] = k / 2;
  double least = rc::infinity;
  do {
    const auto split = std::ranges::find(order, separator);
    if (std::any_of(order.begin(), split,
                    [&](std::size_t r) { return std::count(order.begin(), split, r) == 1; }))
      continue;
    std::array<std::vector<rc::stop>, 2> routes;
    for (auto entry = order.begin(); entry != order.end(); ++entry) {
      const bool is_pickup = std::find(order.begin(), entry, *entry) == entry;
      if (entry != split)
        routes[entry < split ? 0 : 1].push_back(
            {is_pickup ? rc::stop_kind::pickup : rc::stop_kind::dropoff, *entry});
    }
    least = std::min(least, get_route_cost(0, routes[0]) + get_route_cost(1, routes[1]));
  } while (std::ranges::next_permutation(order).found);
  return least;
}

test::rule_data draw_rules(std::size_t request_count, std::size_t vehicle_count, rc::random_engine& random) {
  test::rule_data data{.max_stops = 2 * (request_count / vehicle_count + 1),
                       .overtime_after = random.uniform(40, 100),
                       .overtime_rate = random.uniform(0, 1)};
  for (rc::vehicle_id v = 0; v < vehicle_count; ++v) {
    if (random.chance(0.7)) data.rear_loaded_vehicles.push_back(v);
  }
  for (rc::request_id r = 0; r + 3 < request_count; r += 4) data.separate_pairs.emplace_back(r, r + 3);
  return data;
}

TEST_CASE("under rules, tiny problems are solved as well as by brute force") {
  rc::random_engine random(1);
  std::size_t changed_count = 0;
  for (int trial = 0; trial < 40; ++trial) {
    test::problem problem = test::random_problem({.requests = 4}, random);
    if (trial % 2 == 0) problem.vehicles[1] = problem.vehicles[0];  // only the rules tell them apart
    const test::rule_data data = draw_rules(4, 2, random);
    const double expected = solve_by_brute_force(problem, data);
    const rc::plan plan = rc::solve(problem, data.make_rules(), {.iterations = 2000});
    INFO("trial " << trial);
    REQUIRE(plan.unserved.empty() == (expected < rc::infinity));
    if (expected == rc::infinity) continue;
    CHECK(plan.objective == Approx(expected));
    changed_count += expected > solve_by_brute_force(problem, {}) + 1e-6 ? 1U : 0U;
  }
  CHECK(changed_count >= 20);
}

TEST_CASE(
    "rules hold with ride limits, batteries, breaks, holes and riders aboard, on any number of threads") {
  rc::random_engine random(2);
  std::size_t served_count = 0;
  for (std::size_t trial = 0; trial < 48; ++trial) {
    test::problem problem =
        test::random_problem({12, 3, trial % 2 == 0, trial % 3 == 0, trial % 4 != 0, trial % 8 == 1}, random);
    if (trial % 5 == 0) problem.vehicles[1].breaks = {{{60, 120}, 10}};
    test::rule_data data = draw_rules(12, 3, random);
    if (trial % 2 == 0) data.latest_end = 170;
    const auto rules = data.make_rules();
    const rc::plan plan = rc::solve(problem, rules, {.iterations = 300, .threads = 1 + trial % 2});
    INFO("trial " << trial);
    const rc::check_report report = rc::check(problem, plan, rules);
    for (const auto& violation : report.violations) FAIL(violation.message);
    CHECK(report.objective == Approx(plan.objective));
    for (auto [v, stops] : plan.routes) {
      for (const auto& rider : problem.vehicles[v].aboard)
        stops.insert(stops.begin(), {rc::stop_kind::pickup, rider.request});
      CHECK(data.find_violations(v, stops) == "");
    }
    served_count += 12 - plan.unserved.size();
  }
  CHECK(served_count > 48 * std::size_t{8});
}

/// Two trips along a line, whose shortest route unloads them in the order of loading.
test::problem make_crossing_trips() {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 5), test::trip(2, 9)};
  return problem;
}

TEST_CASE("check names the rule that a plan violates, and recomputes the rules' costs") {
  const test::problem problem = make_crossing_trips();
  const rc::plan plan = rc::solve(problem, test::rule_data{}.make_rules());
  REQUIRE(plan.objective == 9);
  const auto check_under = [&](const test::rule_data& data) {
    return rc::check(problem, plan, data.make_rules());
  };
  const rc::check_report report = check_under({.max_stops = 3});
  REQUIRE(report.violations.size() == 1);
  CHECK(report.breaks(rc::rule::route_constraint));
  CHECK(report.violations[0].route == 0);
  CHECK(report.violations[0].message == "the route violates rules[2]");
  CHECK(check_under({.rear_loaded_vehicles = {0}}).breaks(rc::rule::route_constraint));
  CHECK(check_under({.latest_end = 9}).valid());
  CHECK_FALSE(check_under({.latest_end = 8.9}).valid());
  CHECK(check_under({.overtime_after = 5, .overtime_rate = 2}).objective == 9 + 2 * 4);
  CHECK(check_under({.overtime_after = 5, .overtime_rate = 2}).breaks(rc::rule::bookkeeping));
  CHECK_THROWS_WITH(check_under({.overtime_after = 5, .overtime_rate = -1}),
                    "rules[3].get_cost must be finite and >= 0, got -4 for vehicle 0");
}

TEST_CASE("a warm start that violates a rule is planned afresh") {
  const test::problem problem = make_crossing_trips();
  const rc::plan start = rc::solve(problem, test::rule_data{}.make_rules());
  const auto rules = test::rule_data{.rear_loaded_vehicles = {0}}.make_rules();
  const rc::plan plan = rc::solve(problem, rules, {.warm_start = &start});
  CHECK(plan.rejected_from_warm_start == std::vector<rc::request_id>{1});
  CHECK(plan.objective == 11);
  CHECK(rc::check(problem, plan, rules).valid());
}

TEST_CASE("a rule can single out one of many identical vehicles") {
  test::problem problem = make_crossing_trips();
  problem.vehicles.resize(9);
  const auto rules = test::rule_data{.rear_loaded_vehicles = {0, 1, 2, 3, 4, 5, 7, 8}}.make_rules();
  const rc::plan plan = rc::solve(problem, rules, {.iterations = 2000});
  CHECK(plan.objective == 9);
  CHECK(plan.routes.at(0).vehicle == 6);
}

}  // namespace planning
