#include "routecast/model/check.hpp"

#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

using enum rc::stop_kind;

/// Charge 25 at place 10, carry one rider from 20 to 40, and end at 45.
struct worked_example {
  test::problem problem = test::on_a_line();
  rc::plan plan{
      .objective = 45,
      .routes = {{0, {{start, 0, 0}, {charge, 0, 10, 30}, {pickup, 0, 50}, {dropoff, 0, 72}, {end, 0, 77}}}}};
  std::vector<rc::stop>& stops = plan.routes[0].stops;
  rc::vehicle<std::size_t>& van = problem.vehicles[0];

  worked_example() {
    problem.requests = {{{20, {0, 60}, 2}, {40}, {1, 1}, 21}};
    problem.stations = {{10, 1}};
    problem.depots = {{45}, {45}};
    van = {.capacity = {2, 1}, .end_depots = {0}, .battery = {.capacity = 100, .drain = 1, .level = 15}};
  }

  bool breaks(rc::rule rule) const { return rc::check(problem, plan).breaks(rule); }
};

}  // namespace

TEST_CASE_METHOD(worked_example, "the checker accepts a plan worked by hand, and recomputes its cost") {
  CHECK(test::faults(problem, plan).empty());
  problem.weights = {0.5, 2};
  van.fixed_cost = 7;
  stops[3].begin = 73;
  stops[4].begin = 78;
  CHECK(rc::check(problem, plan).objective == 0.5 * 45 + 2 * 1 + 7);
}

TEST_CASE_METHOD(worked_example, "the checker names each kind of damage") {
  using enum rc::rule;
  const auto damaged = [&](rc::rule rule, auto&& damage) {
    worked_example copy;
    REQUIRE_FALSE(copy.breaks(rule));
    damage(copy);
    return copy.breaks(rule);
  };
  CHECK(damaged(travel_time, [](auto& it) { it.stops[2].begin = 49; }));
  CHECK(damaged(travel_time, [](auto& it) { it.stops[2].begin = std::nan(""); }));
  CHECK(damaged(time_window, [](auto& it) { it.problem.requests[0].pickup.window = {0, 49}; }));
  CHECK(damaged(time_window, [](auto& it) { it.problem.requests[0].dropoff.window = {73, 80}; }));
  CHECK(damaged(time_window, [](auto& it) { it.van.shift.latest = 76; }));
  CHECK(damaged(capacity, [](auto& it) { it.van.capacity = {2, 0}; }));
  CHECK(damaged(ride_limit, [](auto& it) { it.stops[3].begin = 74; }));
  CHECK(damaged(duration_limit, [](auto& it) { it.van.max_duration = 76; }));
  CHECK(damaged(battery, [](auto& it) { it.stops[1].charge_time = 29; }));
  CHECK(damaged(battery, [](auto& it) { it.van.battery.capacity = 34; }));
  CHECK(damaged(battery, [](auto& it) { it.van.battery.final_level = 1; }));
  CHECK(damaged(battery, [](auto& it) { it.van.battery.must_reach_station = true; }));
  CHECK(damaged(charging, [](auto& it) { std::swap(it.stops[1], it.stops[2]); }));
  CHECK(damaged(charging, [](auto& it) { it.stops[3].charge_time = 1; }));
  CHECK(damaged(charging, [](auto& it) { it.stops[1].charge_time = -1; }));
  CHECK(damaged(pairing, [](auto& it) { std::swap(it.stops[2], it.stops[3]); }));
  CHECK(damaged(pairing, [](auto& it) { it.stops.erase(it.stops.begin() + 3); }));
  CHECK(damaged(pairing, [](auto& it) { it.stops.insert(it.stops.begin() + 2, it.stops[2]); }));
  CHECK(damaged(structure, [](auto& it) { it.stops[4].id = 1; }));
  CHECK(damaged(structure, [](auto& it) { it.stops[2].id = 9; }));
  CHECK(damaged(structure, [](auto& it) { it.stops.pop_back(); }));
  CHECK(damaged(structure, [](auto& it) { it.stops.clear(); }));
  CHECK(damaged(structure, [](auto& it) { it.plan.routes[0].vehicle = 1; }));
  CHECK(damaged(structure, [](auto& it) { it.plan.routes.push_back(it.plan.routes[0]); }));
  CHECK(damaged(site_limit, [](auto& it) { it.problem.stations[0].max_visits = 0; }));
  CHECK(damaged(site_limit, [](auto& it) { it.problem.stations[0].plugs = 0; }));
  CHECK(damaged(site_limit, [](auto& it) { it.problem.depots[0].max_vehicles = 0; }));
  CHECK(damaged(commitment, [](auto& it) { it.van.committed = {{pickup, 0}}; }));
  CHECK(damaged(bookkeeping, [](auto& it) { it.plan.objective = 44; }));
  CHECK(damaged(bookkeeping, [](auto& it) { it.problem.requests.push_back(test::trip(1, 2)); }));
}

TEST_CASE_METHOD(worked_example, "the checker holds a plan to skills, locks and the reserve") {
  problem.vehicles.emplace_back();
  auto& request = problem.requests[0];
  auto& first = problem.vehicles[0];
  first.skills = 5;
  request.needs = 4;
  request.locked_to = 0;
  first.locked = true;
  CHECK(test::faults(problem, plan).empty());
  request.needs = 6;
  CHECK(breaks(rc::rule::skills));
  request.locked_to = rc::none;
  CHECK(breaks(rc::rule::lock));
  first.locked = false;
  request.locked_to = 1;
  CHECK(breaks(rc::rule::lock));
  first.battery.reserve = 6;  // it reaches the station with 5
  stops[1].charge_time = 40;
  CHECK(breaks(rc::rule::battery));
  first.battery.reserve = 5;
  CHECK_FALSE(breaks(rc::rule::battery));
}

TEST_CASE_METHOD(worked_example, "the checker holds a plan to its breaks") {
  van.breaks = {{{42, 45}, 4}};
  CHECK(breaks(rc::rule::driver_break));
  stops = {{start, 0, 0},   {charge, 0, 10, 30}, {rest, 0, 43},
           {pickup, 0, 54}, {dropoff, 0, 76},    {end, 0, 81}};
  REQUIRE(test::faults(problem, plan).empty());
  rc::rule broken = rc::rule::driver_break;
  SECTION("outside its window") { stops[2].begin = 46; }
  SECTION("while charging") { van.breaks[0].window.earliest = stops[2].begin = 39; }
  SECTION("taken twice") { stops.insert(stops.begin() + 2, stops[2]); }
  SECTION("with a rider aboard") {
    van.breaks[0].window.latest = stops[2].begin = 60;
    std::swap(stops[2], stops[3]);
  }
  SECTION("with no time left to drive") {
    stops[3].begin = 53;
    broken = rc::rule::travel_time;
  }
  SECTION("running into the next stop") {
    van.breaks[0].window.latest = stops[2].begin = 51;
    broken = rc::rule::travel_time;
  }
  SECTION("one that the vehicle does not have") {
    stops[2].id = 1;
    broken = rc::rule::structure;
  }
  CHECK(breaks(broken));
}

TEST_CASE_METHOD(worked_example, "a tolerance forgives rounded times only") {
  stops[2].begin -= 1e-3;
  CHECK_FALSE(rc::check(problem, plan).valid());
  CHECK(rc::check(problem, plan, 2e-3).valid());
}

TEST_CASE_METHOD(worked_example, "a plug may change hands at one moment, however large the times") {
  const double origin = GENERATE(0.0, 1.7e12);
  van.shift.earliest = origin;
  problem.requests[0].pickup.window = {};
  for (rc::stop& stop : stops) stop.begin += origin;
  problem.stations[0].plugs = 1;
  problem.stations[0].taken = {{origin, std::nextafter(origin + 10, origin > 0 ? rc::infinity : 10)},
                               {origin + 40, origin + 50}};
  CHECK(rc::check(problem, plan, 0).valid());
  problem.stations[0].taken[1].earliest -= 1;
  CHECK(breaks(rc::rule::site_limit));
}

TEST_CASE_METHOD(worked_example, "a plan is not to blame for taken times that overlap each other") {
  problem.stations[0].plugs = 1;
  problem.stations[0].taken = {{50, 70}, {60, 80}};
  CHECK(test::faults(problem, plan) == test::no_faults);
}
