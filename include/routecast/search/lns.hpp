#pragma once

#include <cmath>
#include <cstddef>
#include <utility>

#include "routecast/search/accept/annealing.hpp"
#include "routecast/search/incumbent.hpp"
#include "routecast/search/ruin_and_recreate.hpp"
#include "routecast/search/select/roulette.hpp"
#include "routecast/search/solve_with.hpp"
#include "routecast/search/stop/limits.hpp"

namespace routecast {

/// Large neighbourhood search (Shaw 1998): destroy part of a solution, repair it, and keep or undo the
/// result. All of its parts are chosen at compile time:
///
///     lns{destroy{random_removal{}, shaw_removal{}}, repair{regret<2>{}}, roulette{}, annealing{}}
template <class Destroy, class Repair, class Select = roulette, Acceptance Accept = annealing,
          class Goal = plan_cost>
struct lns {
  Destroy destroy;
  Repair repair;
  Select selector{};
  Accept acceptance{};
  Goal objective{};
  removal_size removal{};
  /// The acceptance rule's penalty for an unserved required request, in multiples of the cost per request. A
  /// finite value lets the search pass through incomplete solutions; the best is still the most complete.
  double missing_penalty = infinity;

  /// Returns the best plan found for `problem` within the limits of `options`, and calls `observer` after
  /// each iteration. By default the route type is the simplest that enforces the problem's rules; naming one
  /// compiles only that. Threads search independently.
  /// @throws input_error if the problem or options are invalid, or `RouteType` does not support the problem.
  template <class RouteType = simplest_route, Metric M, class Watch = no_observer>
  plan solve(const problem<M>& problem, const solve_options& options = {}, Watch&& observer = {}) const {
    return solve<RouteType>(problem, no_rules{}, options, observer);
  }

  /// The same under the user's `rules`.
  template <class RouteType = simplest_route, Metric M, class... Rules, class Watch = no_observer>
  plan solve(const problem<M>& problem, const route_rules<Rules...>& rules, const solve_options& options = {},
             Watch&& observer = {}) const {
    if constexpr (check_concepts<solution<RouteType, M, route_rules<Rules...>>, Watch>()) {
      return solve_with<RouteType>(problem, rules, options, observer, [&](auto& team) {
        team.score_start(objective);
        team.round(1, [&](auto& worker) {
          lns(*this).improve(worker.solution, worker.stop_after(worker.budget), worker.random, worker);
        });
        team.agree(objective);
      });
    } else {
      return {};
    }
  }

  /// Searches from `solution` until `stop`, leaves it as the best found, and returns the final state.
  template <class Solution, StopCriterion Stop, class Watch = no_observer>
  search_state improve(Solution& solution, Stop stop, random_engine& random, Watch&& observer = {}) {
    if constexpr (check_concepts<Solution, Watch>()) return run(solution, stop, random, observer);
    return {};
  }

 private:
  /// Fails with one short error for each part that misses its concept, before the search is instantiated.
  template <class Solution, class Watch>
  static constexpr bool check_concepts() {
    constexpr bool destroys = Destroy::template works_on<Solution>;
    constexpr bool repairs = Repair::template works_on<Solution>;
    constexpr bool selects = Selector<Select, Solution>;
    constexpr bool scores = Objective<Goal, Solution>;
    constexpr bool observes = Observer<Watch, Solution>;
    static_assert(destroys,
                  "a DestroyOperator must be copyable, and callable as (solution&, size_t, random_engine&)");
    static_assert(
        repairs,
        "a RepairOperator must be copyable, and callable as (solution&, repair_task&, random_engine&)");
    static_assert(
        selects,
        "a Selector must have operator_choice select(operator_menu, solution, search_state, random_engine&)");
    static_assert(scores, "an Objective must be callable as (solution&), and return a score");
    static_assert(observes, "an Observer must be callable as (search_state) or (search_state, solution)");
    return destroys && repairs && selects && scores && observes;
  }

  template <class Solution, class Stop, class Watch>
  search_state run(Solution& solution, Stop& stop, random_engine& random, Watch& observer) {
    solution.commit();
    search_state state{.cost_per_request = cost_per_request(solution)};
    state.initial = state.current = state.best = objective(solution);
    const double penalty = missing_penalty < infinity ? missing_penalty * state.cost_per_request : infinity;
    detail::incumbent best(solution);
    Select local_selector = selector;
    repair_task task{.until = deadline_of(stop)};
    while (!stop(state) && solution.instance().request_count() > 0) {
      state.progress = progress(stop, state);
      if constexpr (requires { acceptance.temperature(state); })
        state.temperature = acceptance.temperature(state);
      const double allowance = acceptance.allowance(state, random);
      if constexpr (requires { requires Goal::at_least_route_cost; })
        task.bar = {state.current, allowance, penalty, state.best.missing};
      const operator_menu menu{Destroy::size, Repair::size, removal.draw(solution.served().size(), random)};
      const operator_choice choice =
          local_selector.select(menu, std::as_const(solution), std::as_const(state), random);
      ruin_and_recreate(solution, destroy, repair, choice, task, random);

      record_iteration(state, choice,
                       solution.edited_vehicles().empty() ? state.current : objective(solution), allowance,
                       penalty);
      if (state.last_outcome == outcome::rejected) {
        solution.undo();
      } else {
        best.commit(solution);
      }
      if (state.last_outcome == outcome::new_best) best.update(solution);
      if constexpr (requires { local_selector.update(state); }) local_selector.update(std::as_const(state));
      notify(observer, state, solution);
    }
    best.restore(solution);
    return state;
  }

  /// With no known budget, a cooling schedule runs in cycles.
  static double progress(const auto& stop, const search_state& state) {
    constexpr std::size_t cycle = 20'000;
    const double reported = progress_of(stop, state);
    return reported >= 0 ? reported : static_cast<double>(state.iteration % cycle) / cycle;
  }

  static double cost_per_request(const auto& solution) {
    double driving = 0;
    std::size_t served = 0;
    for (const auto& route : solution.routes()) {
      driving += route.driving();
      served += route.request_count();
    }
    const auto& weights = solution.instance().weights();
    const double weight = weights.driving > 0 ? weights.driving : weights.excess_ride;
    return std::max(feasibility_tolerance,
                    weight * driving / static_cast<double>(std::max<std::size_t>(1, served)));
  }

  static void record_iteration(search_state& state, operator_choice choice, const plan_score& candidate,
                               double allowance, double penalty) {
    const double tolerance = 1e-11 * std::abs(state.current.cost);
    const double loss = worsening(candidate, state.current, penalty);
    if (worsening(candidate, state.best) < -tolerance) {
      state.last_outcome = outcome::new_best;
      state.best = candidate;
    } else if (loss <= tolerance) {
      state.last_outcome = loss < -tolerance ? outcome::improved : outcome::unchanged;
    } else {
      state.last_outcome = loss <= allowance && loss < infinity ? outcome::accepted_worse : outcome::rejected;
    }
    const bool is_accepted = state.last_outcome != outcome::rejected;
    state.last_gain = is_accepted ? state.current.cost - candidate.cost : 0;
    if (is_accepted) state.current = candidate;
    state.last_choice = choice;
    ++state.iteration;
    state.improvements += loss < -tolerance ? 1U : 0U;
    state.since_best = state.last_outcome == outcome::new_best ? 0 : state.since_best + 1;
    state.worse_in_a_row = loss > tolerance ? state.worse_in_a_row + 1 : 0;
  }
};

}  // namespace routecast
