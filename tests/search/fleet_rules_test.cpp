// Skills, locks, priorities, breaks, shared plugs and the reserve, through whole solves.
#include "routecast/routing.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

rc::plan solve_checked(const test::problem& problem, const rc::solve_options& options = {}) {
  rc::plan plan = rc::solve(problem, options);
  REQUIRE(test::faults(problem, plan) == test::no_faults);
  return plan;
}

rc::obstacle get_only_obstacle(const test::problem& problem) {
  const rc::plan plan = solve_checked(problem);
  REQUIRE(plan.unserved.size() == 1);
  return plan.unserved[0].reason;
}

test::problem make_problem_with_all_rules(bool triangular, rc::random_engine& random) {
  test::problem problem = test::random_problem(
      {.requests = 14, .vehicles = 4, .rides = true, .battery = true, .triangular = triangular}, random);
  problem.stations.resize(1 + random.below(2));
  for (auto& station : problem.stations) {
    station.max_visits = rc::unlimited;
    station.plugs = 1 + random.below(2);
  }
  for (auto& vehicle : problem.vehicles) {
    vehicle.skills = random.below(4);
    vehicle.locked = random.chance(0.1);
    vehicle.battery.reserve = random.uniform(0, 15);
    vehicle.battery.level = random.uniform(30, 45);
    for (double opens = random.uniform(5, 150); opens < 120; opens += random.uniform(40, 120))
      vehicle.breaks.push_back({{opens, opens + random.uniform(0, 30)}, random.uniform(2, 15)});
  }
  for (auto& request : problem.requests) {
    if (random.chance(0.3)) request.needs = random.below(4);
    if (random.chance(0.15)) request.locked_to = random.below(4);
    request.priority = static_cast<std::uint32_t>(random.below(3));
  }
  return problem;
}

}  // namespace

TEST_CASE("case 9: a break comes first, and is taken empty") {
  using enum rc::stop_kind;
  test::problem problem = test::on_a_line();
  problem.requests = {{{10, {10, 60}}, {20}}};
  problem.vehicles[0].breaks = {{{10, 15}, 30}};
  CHECK(solve_checked(problem).routes.at(0).stops ==
        std::vector<rc::stop>{{start, 0, 0}, {rest, 0, 10}, {pickup, 0, 40}, {dropoff, 0, 50}});
  problem.requests[0].pickup.window.latest = 39;
  CHECK(get_only_obstacle(problem) == rc::obstacle::driver_break);
}

TEST_CASE("case 10: a locked plan comes back unchanged, though another vehicle is nearer") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0}};
  problem.requests = {test::trip(90, 100)};
  const rc::plan warm = solve_checked(problem);
  problem.vehicles.push_back({.start = 90});
  CHECK(solve_checked(problem, {.warm_start = &warm}).routes.at(0).vehicle == 1);
  problem.requests[0].locked_to = 0;
  CHECK(solve_checked(problem, {.warm_start = &warm}) == warm);
  problem.requests[0].locked_to = 1;
  CHECK(solve_checked(problem, {.warm_start = &warm}).rejected_from_warm_start ==
        std::vector<rc::request_id>{0});
}

TEST_CASE("vehicles that differ only in skills, locks or breaks are each tried") {
  test::problem problem = test::on_a_line();
  problem.vehicles.resize(3);
  problem.requests = {{{10, {10, 10}}, {20}}};
  SECTION("skills") { problem.vehicles[2].skills = problem.requests[0].needs = 4; }
  SECTION("a locked request") { problem.requests[0].locked_to = 2; }
  SECTION("locked vehicles") { problem.vehicles[0].locked = problem.vehicles[1].locked = true; }
  SECTION("breaks") { problem.vehicles[0].breaks = problem.vehicles[1].breaks = {{{5, 5}, 10}}; }
  CHECK(solve_checked(problem).routes.at(0).vehicle == 2);
}

TEST_CASE("a priority outweighs as many ordinary requests") {
  test::problem problem = test::on_a_line();
  problem.vehicles[0].capacity = 2;
  problem.requests = {{{10, {10, 10}}, {20}}, {{10, {10, 10}}, {20}}, {{10, {10, 10}}, {90}, 2}};
  CHECK(solve_checked(problem).unserved == std::vector<rc::unserved_request>{{2, rc::obstacle::no_room}});
  problem.requests[2].priority = 2;
  CHECK(solve_checked(problem).unserved.size() == 2);
}

TEST_CASE("skills, locks and the battery reserve are each reported as the obstacle") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0}, {.start = 200, .skills = 1}};
  problem.requests = {{{10, {0, 50}}, {40}}};
  problem.requests[0].needs = GENERATE(1U, 2U);
  CHECK(get_only_obstacle(problem) == rc::obstacle::skills);
  problem.requests[0].needs = 0;
  problem.requests[0].locked_to = 1;
  CHECK(get_only_obstacle(problem) == rc::obstacle::locked);
  problem.requests[0].locked_to = rc::none;
  problem.vehicles[0].battery = {.capacity = 45, .drain = 1, .reserve = 6};
  CHECK(get_only_obstacle(problem) == rc::obstacle::battery_reserve);
  problem.vehicles[0].battery.capacity = 39;
  CHECK(get_only_obstacle(problem) == rc::obstacle::battery);
  problem.vehicles[0].battery.capacity = 46;
  CHECK(solve_checked(problem).unserved.empty());
}

TEST_CASE("a request that is reachable only through other stops is not reported as impossible") {
  test::problem problem{rc::matrix{{0, 10, rc::infinity}, {10, 0, 10}, {rc::infinity, 10, 0}}};
  problem.vehicles = {{.start = 0}};
  problem.requests = {{{0}, {2, {0, 25}}}, {{1}, {1}}};
  const rc::instance instance(problem);
  CHECK(rc::obstacle_finder<rc::electric_route, rc::matrix>(instance)(0) == rc::obstacle::no_room);
  problem.requests[0].dropoff.window.latest = 19;
  CHECK(get_only_obstacle(problem) == rc::obstacle::time_window);
}

TEST_CASE("hundreds of impossible requests on a mixed fleet each get their reason") {
  test::problem problem = test::on_a_line();
  for (std::size_t v = 1; v < 40; ++v) problem.vehicles.push_back({.start = v});
  problem.requests.assign(600, {.pickup = {10}, .dropoff = {20}, .max_ride = 9});
  const rc::plan plan = solve_checked(problem, {.iterations = 0});
  CHECK(std::ranges::count(plan.unserved, rc::obstacle::ride_limit, &rc::unserved_request::reason) == 600);
}

TEST_CASE("plans under every rule at once pass the checker, and load completely as a warm start") {
  rc::random_engine random(21);
  std::size_t queues = 0, impossible = 0;
  for (std::uint64_t trial = 0; trial < 60; ++trial) {
    INFO("trial " << trial);
    const test::problem problem = make_problem_with_all_rules(trial % 2 == 0, random);
    const rc::plan plan = solve_checked(problem, {.iterations = 60, .seed = trial});
    const rc::plan again = solve_checked(problem, {.iterations = 0, .warm_start = &plan});
    CHECK(again.rejected_from_warm_start.empty());

    const rc::instance instance(problem);
    rc::obstacle_finder<rc::electric_route, rc::matrix> find_obstacle(instance);
    for (rc::request_id r = 0; r < problem.requests.size(); ++r) {
      if (!is_impossible(find_obstacle(r))) continue;
      CHECK(std::ranges::count(plan.unserved, r, &rc::unserved_request::request) == 1);
      ++impossible;
    }
    std::size_t visits = 0;
    for (const auto& route : plan.routes) {
      for (const rc::stop& stop : route.stops)
        visits += stop.kind == rc::stop_kind::charge && stop.id == 0 ? 1U : 0U;
    }
    queues += visits > problem.stations[0].plugs ? 1U : 0U;
  }
  CHECK(queues > 20);
  CHECK(impossible > 20);
}
