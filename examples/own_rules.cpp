// One set of rules holds in planning, checking and live dispatch.
#include <cstdio>
#include <exception>
#include <routecast/dispatch.hpp>
#include <routecast/routing.hpp>

#include "recipes/rules.hpp"

namespace rc = routecast;
using namespace recipes;

int main() try {
  rc::problem<rc::euclidean> problem;
  problem.vehicles.assign(2, {.start = {0, 0}, .capacity = 4});
  for (const double x : {1, 2, 3, 4})
    problem.requests.push_back({.pickup = {{x, 0}}, .dropoff = {{x + 8, 1}}});

  const auto rules = rc::route_rules{lifo_loading{{0, 1}}, separate_riders{{{0, 3}}}, stop_limit{6},
                                     overtime_cost{.after = 12, .per_minute = 0.9}};
  const auto search = rc::default_search{}.with_destroy(rc::shaw_removal{}, 0.5);
  const rc::plan plan = rc::solve(problem, rules, search, {.iterations = 500});
  const rc::check_report report = rc::check(problem, plan, rules);
  rc::dispatcher live(problem, plan, rc::greedy_policy{}, rules);

  fmt::print("cost {:.2f}, of which overtime {:.2f}\n", plan.objective, plan.custom_cost);
  std::size_t accepted_count = 0;
  while (accepted_count < 10 && live.book({.pickup = {{5, 0}}, .dropoff = {{6, 0}}}).accepted)
    ++accepted_count;
  fmt::print("the limit on stops left room for {} more bookings\n", accepted_count);
  return report.valid() && plan.unserved.empty() && plan.custom_cost > 0 && accepted_count == 2 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
