#include <algorithm>

#include "routecast/routing.hpp"
#include "state_log.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace tuned_search {

/// Applies an operator, and counts the calls.
template <class Operator>
struct counted {
  std::size_t* call_count;
  Operator wrapped{};

  void operator()(auto&&... arguments) {
    ++*call_count;
    wrapped(arguments...);
  }
};

/// Adds `weight` times the driving of the longest route.
struct longest_route_objective {
  static constexpr bool at_least_route_cost = true;
  double weight = 0;

  rc::plan_score operator()(const auto& solution) const {
    double longest = 0;
    for (const auto& route : solution.routes()) longest = std::max(longest, route.driving());
    rc::plan_score score = solution.score();
    score.cost += weight * longest;
    return score;
  }
};

using call_counts = std::array<std::size_t, 3>;

auto make_search(call_counts& counts, double operator_weight, double objective_weight) {
  return rc::default_search{}
      .with_destroy(counted<rc::worst_removal>{&counts[0], rc::worst_removal{}}, operator_weight)
      .with_repair(counted<rc::greedy_insertion>{&counts[1]}, operator_weight)
      .with_crossover(counted<rc::route_crossover>{&counts[2]}, operator_weight)
      .with_objective(longest_route_objective{objective_weight});
}

TEST_CASE("the tuned search uses added operators, and at weight 0 gives the default's plan") {
  rc::random_engine random(1);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    test::problem problem = test::random_problem({14, 4, seed % 2 == 1, seed == 3}, random);
    problem.weights.fewest_vehicles = seed < 2;
    const rc::solve_options options{.iterations = 20'000, .seed = seed};
    call_counts counts{};
    test::state_log log;
    CHECK(rc::solve(problem, make_search(counts, 0, 0), options, log) == rc::solve(problem, options));
    CHECK(counts == call_counts{});
    CHECK(test::faults(problem, rc::solve(problem, make_search(counts, 1, 0), options, log)) ==
          test::no_faults);
    CHECK(std::ranges::min(counts) > 0);
  }
  call_counts counts{};
  CHECK_THROWS_WITH(make_search(counts, -1, 0), "an operator's weight must be finite and >= 0, got -1");
}

TEST_CASE("the tuned search reports and returns the best plan by an added Objective") {
  test::problem problem = test::on_a_line();
  problem.vehicles.assign(2, {.start = 250});
  problem.requests = {test::trip(249, 240), test::trip(251, 290)};
  problem.vehicles[1].fixed_cost = 30;
  problem.weights.fewest_vehicles = GENERATE(false, true);
  call_counts counts{};
  test::state_log log;
  const rc::plan plan = rc::solve(problem, make_search(counts, 0, 10), {.iterations = 500}, log);
  // One route drives 60. Two drive 10 and 40, and cost 30 more.
  CHECK(plan.objective == (problem.weights.fewest_vehicles ? 60 : 80));
  CHECK(log.states.back().best.cost == (problem.weights.fewest_vehicles ? 660 : 480));
}

}  // namespace tuned_search
