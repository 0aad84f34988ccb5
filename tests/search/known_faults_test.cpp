// Small cases of the kinds that routing solvers are known to get wrong.
#include "routecast/routing.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

using enum rc::stop_kind;

rc::plan solve_and_check(const test::problem& problem, const rc::plan* warm_start = nullptr) {
  rc::plan plan = rc::solve(problem, {.warm_start = warm_start});
  REQUIRE(test::faults(problem, plan) == test::no_faults);
  return plan;
}

std::vector<std::pair<rc::stop_kind, std::size_t>> get_stop_order(const rc::planned_route& route) {
  std::vector<std::pair<rc::stop_kind, std::size_t>> order;
  order.reserve(route.stops.size());
  for (const rc::stop& stop : route.stops) order.emplace_back(stop.kind, stop.id);
  return order;
}

}  // namespace

TEST_CASE("case 1: the vehicle waits empty, so that a late drop-off keeps its ride limit") {
  test::problem problem = test::on_a_line();
  problem.requests = {{.pickup = {10}, .dropoff = {20, {100, 110}}, .max_ride = 15}};
  const auto stops = solve_and_check(problem).routes.at(0).stops;
  CHECK(stops[1].begin >= 90);
  CHECK(stops[2].begin - stops[1].begin == 10);
}

TEST_CASE("case 2: time already ridden counts against the ride limit") {
  test::problem problem = test::on_a_line();  // shifted by 5, to have room for place -5
  problem.vehicles = {{.start = 5, .shift = {10}, .aboard = {{0, 0}}}};
  problem.requests = {test::trip(5, 15), {.pickup = {0, {0, 15}}, .dropoff = {5}}};
  problem.requests[0].max_ride = 25;
  CHECK(solve_and_check(problem).unserved.size() == 1);
  CHECK(solve_and_check(problem).unserved.at(0).request == 1);
  problem.requests[0].max_ride = 30;
  CHECK(solve_and_check(problem).unserved.empty());
}

TEST_CASE("case 3: riders aboard stay on their vehicle") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0, .aboard = {{0, 0}, {1, 0}}}, {.start = 10}};
  problem.requests = {test::trip(0, 10), test::trip(0, 20)};
  const rc::plan plan = solve_and_check(problem);
  CHECK(plan.objective == 20);
  REQUIRE(plan.routes.size() == 1);
  CHECK(plan.routes[0].vehicle == 0);
}

TEST_CASE("case 4: a trip nests inside another only with free capacity") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(10, 40), test::trip(20, 30)};
  problem.vehicles[0].capacity = 2;
  CHECK(solve_and_check(problem).objective == 40);
  problem.vehicles[0].capacity = 1;
  problem.vehicles[0].committed = {{pickup, 0}};
  CHECK(solve_and_check(problem).objective == 70);
}

TEST_CASE("case 5: capacity is free again at the place of a drop-off") {
  test::problem problem = test::on_a_line();
  problem.depots = {{0}};
  problem.vehicles = {{.capacity = 1, .end_depots = {0}}};
  problem.requests = {test::trip(0, 10), test::trip(10, 20), test::trip(20, 30)};
  const rc::plan plan = solve_and_check(problem);
  CHECK(plan.unserved.empty());
  CHECK(plan.objective == 60);
}

TEST_CASE("case 6: removing a stop can make a route infeasible") {
  test::problem problem{rc::matrix{{0, 10, 50}, {10, 0, 10}, {50, 10, 0}}};
  problem.vehicles = {{.start = 0}};
  problem.requests = {{.pickup = {0}, .dropoff = {2, {0, 25}}},
                      {.pickup = {1}, .dropoff = {1}, .penalty = 0}};
  const rc::plan plan = solve_and_check(problem);
  CHECK(plan.unserved.empty());
  CHECK(plan.objective == 20);

  const rc::instance instance(problem);
  rc::solution<rc::pickup_delivery_route, rc::matrix> solution(instance);
  rc::load_warm_start(solution, plan);
  CHECK_FALSE(solution.remove(1));
  CHECK(rc::to_plan(solution) == plan);
}

TEST_CASE("case 7: requests that can be reached only through each other") {
  const std::size_t requests = GENERATE(2U, 6U);
  const std::size_t size = 2 * requests + 1;
  std::vector<double> times(size * size, rc::infinity);
  for (std::size_t at = 0; at < size; ++at) {
    times[at * size + at] = 0;
    times[at * size + (at + 1) % size] = 5;
  }
  test::problem problem{rc::matrix(size, times)};
  problem.depots = {{0}};
  for (std::size_t r = 0; r < requests; ++r) problem.requests.push_back(test::trip(2 * r + 1, 2 * r + 2));
  const double ring = 5 * static_cast<double>(size);
  problem.vehicles = {{.end_depots = {0}, .max_duration = ring - 5}};
  CHECK(solve_and_check(problem).unserved.size() == requests);
  problem.vehicles[0].max_duration = ring;
  CHECK(solve_and_check(problem).unserved.empty());
}

TEST_CASE("case 8: a request past the duration limit is unserved, even from a warm start") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(0, 500)};
  const rc::plan too_long = solve_and_check(problem);
  problem.vehicles[0].max_duration = 100;
  CHECK(rc::check(problem, too_long).breaks(rc::rule::duration_limit));
  const rc::plan plan = solve_and_check(problem, &too_long);
  CHECK(plan.unserved == std::vector<rc::unserved_request>{{0, rc::obstacle::duration_limit}});
  CHECK(plan.rejected_from_warm_start == std::vector<rc::request_id>{0});
}

TEST_CASE("case 10: a warm start extends to a vehicle that it did not use") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0, .capacity = 1}, {.start = 100, .capacity = 2}};
  problem.requests = {test::trip(5, 10)};
  const rc::plan warm = solve_and_check(problem);
  CHECK(solve_and_check(problem, &warm) == warm);
  problem.requests.push_back({.pickup = {90}, .dropoff = {80}, .load = 2});
  const rc::plan plan = solve_and_check(problem, &warm);
  REQUIRE(plan.routes.size() == 2);
  CHECK(plan.routes[0] == warm.routes[0]);
  CHECK(plan.routes[1].stops[1].id == 1);
}

TEST_CASE("case 12: the vehicle charges just enough, if it can reach the station") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(20, 40)};
  problem.stations = {{10, 1}};
  problem.vehicles[0].battery = {.capacity = 100, .drain = 1, .level = 15};
  CHECK(solve_and_check(problem).routes.at(0).stops ==
        std::vector<rc::stop>{{start, 0, 0}, {charge, 0, 10, 25}, {pickup, 0, 45}, {dropoff, 0, 65}});
  problem.vehicles[0].battery.level = 9;
  CHECK(solve_and_check(problem).unserved == std::vector<rc::unserved_request>{{0, rc::obstacle::battery}});
}

TEST_CASE("case 13: shifting every time by billions changes nothing") {
  rc::random_engine random(GENERATE(1U, 2U, 3U));
  test::problem problem = test::on_a_line();
  problem.weights = {0.75, 0.25};
  problem.stations = {{20, 3}};
  problem.vehicles.assign(
      2, {.start = 15, .capacity = 3, .max_duration = 250, .battery = {.capacity = 90, .drain = 1}});
  for (int r = 0; r < 35; ++r) {
    const auto opens = static_cast<double>(random.below(200));
    problem.requests.push_back({{random.below(40), {opens, opens + 8}, 1}, {random.below(40)}, 1, 35});
  }
  const rc::plan plan = solve_and_check(problem);
  constexpr double shift = 3.9e9;
  for (auto& vehicle : problem.vehicles) vehicle.shift.earliest += shift;
  for (auto& request : problem.requests) {
    for (auto* window : {&request.pickup.window, &request.dropoff.window})
      *window = {window->earliest + shift, window->latest + shift};
  }
  const rc::plan shifted = solve_and_check(problem);
  CHECK_FALSE(plan.unserved.empty());
  CHECK(shifted.unserved == plan.unserved);
  CHECK(shifted.objective == plan.objective);
  REQUIRE(shifted.routes.size() == plan.routes.size());
  for (std::size_t k = 0; k < plan.routes.size(); ++k)
    CHECK(get_stop_order(shifted.routes[k]) == get_stop_order(plan.routes[k]));
}
