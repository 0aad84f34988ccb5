// The plan that a solve returns is the best under the user's costs, and says why the search ended early.
#include <algorithm>
#include <stop_token>

#include "routecast/routing.hpp"
#include "state_log.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace objective {

/// Adds ten times the driving of the longest route, so it ranks plans unlike the problem's own objective.
struct longest_route_objective {
  rc::plan_score operator()(const auto& solution) const {
    double longest = 0;
    for (const auto& route : solution.routes()) longest = std::max(longest, route.driving());
    rc::plan_score score = solution.score();
    score.cost += 10 * longest;
    return score;
  }
};

/// Recomputes that objective from the plan alone.
double compute_objective(const test::problem& problem, const rc::plan& plan) {
  double longest = 0;
  for (const rc::planned_route& route : plan.routes) {
    double driving = 0;
    for (std::size_t k = 1; k < route.stops.size(); ++k)
      driving += problem.travel(visit_of(problem, route, k - 1).place, visit_of(problem, route, k).place);
    longest = std::max(longest, driving);
  }
  return plan.objective + 10 * longest;
}

TEST_CASE("on any number of threads, the plan is at least as good as the best that the Objective saw") {
  const rc::lns search{rc::destroy{rc::random_removal{}}, rc::repair{rc::blink_insertion{0.2}}, rc::uniform{},
                       rc::annealing{}, longest_route_objective{}};
  const rc::evolution with_crossover{search,
                                     rc::operator_list{rc::route_crossover{}},
                                     {1},
                                     {.least_effort = 20, .member_effort = 1, .initial_effort = 2}};
  const rc::evolution without_crossover{search, rc::operator_list{rc::route_crossover{}}};
  rc::random_engine random(3);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const bool divided = seed >= 10;  // large enough to be annealed in parts
    test::problem problem =
        test::random_problem({.requests = divided ? 220U : 16U, .vehicles = divided ? 110U : 5U}, random);
    for (std::size_t r = 0; divided && r < problem.requests.size(); ++r)
      problem.requests[r].locked_to = r / 2;
    for (auto& request : problem.requests) request.pickup.window = request.dropoff.window = {};
    const rc::solve_options options{.iterations = 600, .seed = seed, .threads = 1 + seed % 2 * 2};
    const auto check_best_plan = [&](const auto& solver) {
      test::state_log observer;
      const rc::plan plan = solver.template solve<rc::pickup_delivery_route>(problem, options, observer);
      REQUIRE(plan.unserved.empty());
      CHECK(compute_objective(problem, plan) <= observer.states.back().best.cost + 1e-6);
      if (options.threads == 1)
        CHECK(compute_objective(problem, plan) == Approx(observer.states.back().best.cost));
    };
    check_best_plan(search);
    check_best_plan(with_crossover);
    check_best_plan(without_crossover);
  }
}

/// Costs 7 more for each stop, by hiding `cost`.
struct route_with_stop_cost : rc::pickup_delivery_route {
  double cost() const { return pickup_delivery_route::cost() + 7 * static_cast<double>(nodes().size()); }
};

/// The same, by adding to the stored cost.
struct route_with_stored_cost : rc::pickup_delivery_route {
  bool assign(auto& context, rc::vehicle_id v, std::span<const rc::node_id> nodes) {
    if (!pickup_delivery_route::assign(context, v, nodes)) return false;
    cost_ += 7 * static_cast<double>(nodes.size());
    return true;
  }
};

TEMPLATE_TEST_CASE("a route type's cost is part of the score and of the plan's objective", "",
                   route_with_stop_cost, route_with_stored_cost) {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 9), test::trip(2, 7)};
  const rc::instance instance(problem);
  rc::solution<TestType, rc::matrix> solution(instance);
  for (const rc::request_id r : {0U, 1U}) REQUIRE(solution.insert(r, solution.best_insertion(r)));
  const rc::plan plan = rc::to_plan(solution);
  CHECK(solution.score().cost == 9 + 4 * 7);
  CHECK(plan.objective == 9 + 4 * 7);
  CHECK(plan.custom_cost == 4 * 7);
  CHECK(test::faults(problem, plan) == test::no_faults);
}

TEST_CASE("requests that a stopped solve never tried are reported as not tried") {
  test::problem problem = test::on_a_line();
  problem.vehicles[0].capacity = 1;
  problem.requests.assign(16, test::trip(1, 2));
  problem.requests[0].load = 2;
  problem.requests[1].penalty = 100;
  std::stop_source source;
  source.request_stop();
  test::state_log observer;
  const rc::plan plan = rc::solve<rc::electric_route>(problem, {.stop_token = source.get_token()}, observer);
  REQUIRE(plan.unserved.size() == 16);
  for (const auto& [r, reason] : plan.unserved)
    CHECK(reason == (r == 0 ? rc::obstacle::capacity : rc::obstacle::not_tried));
  CHECK_FALSE(rc::is_impossible(rc::obstacle::not_tried));
}

TEST_CASE("a solve stops at a proven optimum") {
  test::problem problem = test::on_a_line();
  problem.requests.assign(200, test::trip(0, 0));
  problem.vehicles.resize(3);
  double expected_objective = 0;
  SECTION("at no cost") {}
  SECTION("with the fewest vehicles, and a fixed cost") {
    problem.weights.fewest_vehicles = true;
    for (auto& vehicle : problem.vehicles) vehicle.fixed_cost = expected_objective = 5;
  }
  SECTION("beside impossible requests") {
    for (auto& vehicle : problem.vehicles) vehicle.capacity = 200;
    problem.requests[0].load = problem.requests[1].load = 201;
    problem.requests[1].penalty = expected_objective = 3;
  }
  SECTION("with identical trips") {
    problem.travel = rc::matrix(rc::great_circle{60});
    for (const double lat : {45.0, 45.1, 45.3}) problem.travel.add({lat, 5});
    problem.requests.assign(200, test::trip(1, 2));
    expected_objective = problem.travel(0, 2);
  }
  test::state_log observer;
  const rc::plan plan = rc::solve<rc::electric_route>(problem, {}, observer);
  CHECK(plan.objective == Approx(expected_objective));
  CHECK(observer.states.empty());
}

TEST_CASE("the lower bound is never above a solution's score") {
  rc::random_engine random(4);
  for (int trial = 0; trial < 400; ++trial) {
    const test::ingredients with{random.between(3, 4), random.between(1, 3), random.chance(0.5),
                                 random.chance(0.3),   random.chance(0.5),   random.chance(0.3)};
    test::problem problem = test::random_problem(with, random);
    if (with.triangular) {
      problem.travel = rc::matrix(rc::great_circle{60});
      for (int k = 0; k < 14; ++k) problem.travel.add({45 + 0.05 * static_cast<double>(random.below(2)), 5});
    }
    const rc::instance instance(problem);
    rc::solution<rc::electric_route, rc::matrix> solution(instance);
    try {
      rc::construct(solution, {}, random);
    } catch (const rc::input_error&) {
      continue;  // its riders aboard cannot be delivered
    }
    rc::plan_score bound = rc::detail::compute_lower_bound(solution);
    rc::lns{rc::destroy{rc::random_removal{}}, rc::repair{rc::blink_insertion{}}}.improve(
        solution, rc::iteration_limit{50}, random);
    bound.cost -= 1e-9;
    REQUIRE(bound <= solution.score());
  }
}

}  // namespace objective
