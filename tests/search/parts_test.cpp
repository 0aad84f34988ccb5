#include <set>

#include "routecast/routing.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

/// Two clusters, at the ends of the line, with a trip that begins at once where each vehicle stands.
test::problem make_two_clusters(std::size_t vehicles_per_cluster) {
  test::problem problem = test::on_a_line();
  problem.vehicles.clear();
  for (std::size_t k = 0; k < 2 * vehicles_per_cluster; ++k) {
    const std::size_t start = 450 * (k % 2) + k % 40;
    problem.vehicles.push_back({.start = start, .capacity = 1, .shift = {0, 100}});
    problem.requests.push_back({{start, {0, 1}, 1}, {start + 5}});
  }
  return problem;
}

}  // namespace

TEST_CASE("fleet_divider partitions the vehicles and unserved requests, and separates clusters") {
  const test::problem problem = make_two_clusters(12);
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::matrix> solution(instance);
  rc::random_engine random(3);
  rc::construct(solution, {}, random);
  solution.remove(std::vector<rc::request_id>{0, 1, 2, 3});
  int split_by_cluster_count = 0;
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const auto parts = rc::fleet_divider(solution, random)(trial % 2 == 0 ? 2 : trial);
    std::multiset<std::size_t> vehicles;
    std::multiset<std::size_t> waiting;
    for (const rc::fleet_part& part : parts) {
      vehicles.insert(part.vehicles.begin(), part.vehicles.end());
      waiting.insert(part.waiting.begin(), part.waiting.end());
    }
    REQUIRE(std::ranges::equal(vehicles, solution.all_vehicles()));
    REQUIRE(waiting == std::multiset<std::size_t>{0, 1, 2, 3});
    const auto& first = parts.front().vehicles;
    const auto is_same_cluster = [&](rc::vehicle_id v) { return v % 2 == first.front() % 2; };
    split_by_cluster_count += trial % 2 == 0 && std::ranges::all_of(first, is_same_cluster) ? 1 : 0;
  }
  CHECK(split_by_cluster_count >= 18);
}

TEST_CASE("a confined search leaves the other routes as they were") {
  rc::random_engine random(14);
  const auto problem = test::random_problem({.requests = 30, .vehicles = 6, .rides = true}, random);
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::matrix> solution(instance);
  rc::construct(solution, {}, random);
  const rc::plan before = rc::to_plan(solution);
  const std::vector routes(solution.routes().begin(), solution.routes().end());
  solution.confine_to({.vehicles = {0, 2, 4}});
  CHECK(solution.unserved().empty());
  for (const rc::request_id r : solution.served()) REQUIRE(solution.vehicle_of(r) % 2 == 0);
  for (const rc::node_id node : solution.neighbours(routes[0].nodes().front()))
    REQUIRE(solution.vehicle_of(rc::request_of(node)) % 2 == 0);
  CHECK_FALSE(solution.remove(rc::request_of(routes[1].nodes().front())));
  CHECK_FALSE(solution.reroute(1, {}));

  rc::lns{rc::destroy{rc::random_removal{}}, rc::repair{rc::blink_insertion{0}}}.improve(
      solution, rc::iteration_limit{200}, random);
  solution.release();
  for (const rc::vehicle_id v : {1U, 3U, 5U})
    CHECK(std::ranges::equal(solution.route(v).nodes(), routes[v].nodes()));
  CHECK(solution.served().size() + solution.unserved().size() == 30);
  const rc::plan after = rc::to_plan(solution);
  CHECK(test::faults(problem, after) == test::no_faults);
  CHECK(after.objective < before.objective);
}

TEST_CASE("threads that search in parts give a valid, deterministic plan, though they compete for sites",
          "[threads]") {
  rc::random_engine random(21);
  for (unsigned trial = 0; trial < 8; ++trial) {
    const auto has = [&](unsigned bit) { return (trial & bit) != 0; };
    auto problem = test::random_problem({110, 70, true, has(1), has(2), has(4)}, random);
    for (std::size_t r = 3; r < 65; ++r) {  // pickups at one moment, which each need a vehicle
      problem.requests[r].pickup.window = {40, 40};
      problem.requests[r].dropoff.window = {};
    }
    const rc::solve_options options{.iterations = 150, .seed = trial, .threads = 2};
    const rc::plan plan = rc::solve(problem, options);
    INFO("trial " << trial);
    REQUIRE(test::faults(problem, plan) == test::no_faults);
    CHECK(rc::solve(problem, options) == plan);
    const rc::plan first = rc::solve(problem, {.iterations = 0, .seed = trial});
    REQUIRE(first.routes.size() >= rc::vehicles_per_part / 2);  // or it is not divided
    CHECK(std::pair(plan.unserved.size(), plan.objective) <
          std::pair(first.unserved.size(), first.objective));
  }
}

TEST_CASE(
    "a fleet that is built in parts still serves a request that only a distant part's vehicle may serve") {
  test::problem problem = make_two_clusters(110);
  problem.vehicles[0].shift = {};
  problem.vehicles[0].skills = 1;
  problem.requests.push_back(test::trip(460, 470));
  problem.requests.back().needs = 1;
  const rc::plan plan = rc::solve(problem, {.iterations = GENERATE(std::size_t{0}, std::size_t{200})});
  CHECK(test::faults(problem, plan) == test::no_faults);
  CHECK(plan.unserved.empty());
}
