// A route type, and each part of a search but the destroy operator, which own_operator.cpp shows.
#pragma once

#include <algorithm>
#include <routecast/routing.hpp>
#include <span>
#include <vector>

#include "town.hpp"

namespace recipes {

/// No driver takes more than six requests.
struct short_route : rc::pickup_delivery_route {
  static constexpr std::size_t most_requests = 6;

  bool assign(auto& context, rc::vehicle_id v, std::span<const rc::node_id> nodes) {
    return nodes.size() <= 2 * most_requests && pickup_delivery_route::assign(context, v, nodes);
  }
  void for_each_position(const auto& instance, rc::request_id r, const double& cutoff, auto&& visit) const {
    if (request_count() < most_requests) pickup_delivery_route::for_each_position(instance, r, cutoff, visit);
  }
};

/// Counts the longest route twice, to share out the driving.
struct fair_shares {
  static constexpr bool at_least_route_cost = true;

  rc::plan_score operator()(const auto& solution) const {
    rc::plan_score score = solution.score();
    double longest = 0;
    for (const auto& route : solution.routes()) longest = std::max(longest, route.driving());
    score.cost += longest;
    return score;
  }
};

/// Inserts the requests in the order in which their pickup windows open.
struct earliest_first {
  void operator()(auto& solution, rc::repair_task& task, rc::random_engine& /*random*/) const {
    const auto& instance = solution.instance();
    std::ranges::sort(task.requests, {}, [&](auto r) { return instance.node(rc::pickup_node(r)).earliest; });
    std::size_t untried = task.requests.size();
    for (const rc::request_id r : task.requests) {
      if (task.hopeless(solution, untried--)) return;
      if (const auto best = solution.best_insertion(r, task.cutoff(instance, r))) solution.insert(r, best);
    }
  }
};

/// Takes each destroy operator in turn.
struct in_turn {
  rc::operator_choice select(rc::operator_menu menu, const auto& /*solution*/, const rc::search_state& state,
                             rc::random_engine& random) const {
    return {state.iteration % menu.destroys, random.below(menu.repairs), menu.size};
  }
};

/// Accepts any loss below a threshold that falls to nothing.
struct falling_threshold {
  double allowance(const rc::search_state& state, rc::random_engine& /*random*/) const {
    return 0.5 * state.cost_per_request * (1 - state.progress);
  }
};

/// Stops once everyone is served, and a share of the first cost is saved.
struct saved_enough {
  double share = 0.2;

  bool operator()(const rc::search_state& state) const {
    return state.best.missing == 0 && state.best.cost <= (1 - share) * state.initial.cost;
  }
};

/// Gives one vehicle the route that it has in the donor.
struct one_route_crossover {
  void operator()(auto& solution, const auto& donor, rc::random_engine& random) const {
    const auto& gift = donor[random.below(donor.size())];
    std::vector<rc::request_id> requests(gift.nodes().size());
    std::ranges::transform(gift.nodes(), requests.begin(), rc::request_of);
    solution.remove(requests);
    const auto is_free = [&](rc::request_id r) { return solution.vehicle_of(r) == rc::none; };
    if (std::ranges::all_of(requests, is_free)) solution.reroute(gift.vehicle(), gift.nodes());
  }
};

inline void search_with_own_parts() {
  const rc::problem problem = town(5);
  rc::lns search{rc::destroy{rc::random_removal{}, rc::string_removal{}}, rc::repair{earliest_first{}},
                 in_turn{}, falling_threshold{}, fair_shares{}};

  std::vector<rc::search_state> history;
  const auto observer = [&](const rc::search_state& state) { history.push_back(state); };

  const rc::instance instance(problem);
  rc::solution<short_route, street_grid> solution(instance);
  rc::random_engine random(1);
  rc::construct(solution, rc::deadline{}, random);
  search.improve(solution, rc::any_of{saved_enough{}, rc::iteration_limit{5000}}, random, observer);
  const rc::plan plan = rc::to_plan(solution);

  fmt::print("own search: {:.1f} down to {:.1f} in {} iterations\n", history[0].initial.cost,
             history.back().best.cost, history.size());
  expect(plan.unserved.empty() && rc::check(problem, plan).valid(),
         "the plan is incomplete or breaks a rule");
  for (const auto& route : plan.routes)
    expect(route.stops.size() <= 1 + 2 * short_route::most_requests, "a route has too many requests");
  expect(std::ranges::find_if(history, saved_enough{}) + 1 == history.end(),
         "it did not stop on saving enough");
  expect(history.back().best.cost > 1.1 * plan.objective, "the longest route was not counted twice");
  expect(std::ranges::count(history, rc::outcome::accepted_worse, &rc::search_state::last_outcome) > 0,
         "no worse plan was accepted");
  for (const rc::search_state& state : history)
    expect(state.last_choice.destroy != state.iteration % 2, "the operators did not take turns");
}

inline void cross_with_own_crossover() {
  const rc::problem problem = town(5);
  const rc::instance instance(problem);
  rc::solution<short_route, street_grid> donor(instance);
  auto child = donor;
  static_assert(rc::Crossover<one_route_crossover, decltype(child)>);
  rc::random_engine random(1);
  rc::construct(donor, rc::deadline{}, random);
  for (int k = 0; k < 100; ++k) one_route_crossover{}(child, donor.routes(), random);
  expect(child.unserved().empty(), "crossing did not bring over the donor's routes");
}

}  // namespace recipes
