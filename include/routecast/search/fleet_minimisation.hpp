#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/route/obstacle_finder.hpp"
#include "routecast/search/incumbent.hpp"
#include "routecast/search/ruin_and_recreate.hpp"
#include "routecast/search/select/uniform.hpp"
#include "routecast/search/stop/stop_criterion.hpp"

namespace routecast {

/// Minimises unserved requests rather than cost (Christiaens and Vanden Berghe 2020): first it serves every
/// required request, then, with `fewest_vehicles`, it eliminates one route after another.
///
/// Each request has an absence counter: the iterations that it has spent unserved. A candidate is accepted if
/// it has fewer unserved requests, or a lower sum of counters, so the hard requests are served first.
template <class Destroy, class Repair, class Select = uniform, class Goal = plan_cost>
struct fleet_minimisation {
  Destroy destroy;
  Repair repair;
  removal_size removal{};
  Select selector{};
  Goal objective{};  ///< ranks the solutions that it reports and keeps as the best

  /// The state that persists from one `advance` to the next.
  template <class Solution>
  struct memory {
    memory(Solution& solution, Goal objective)
        : best(solution),
          best_score(objective(solution)),
          absences(solution.instance().request_count()),
          impossible(get_impossible_weight(solution)) {}

    detail::incumbent<Solution> best;
    plan_score best_score;
    std::vector<std::size_t> absences;
    std::size_t impossible;             ///< the part of `missing` that no plan can serve
    std::size_t shortfall = unlimited;  ///< the minimum unserved count since a route was last closed
    bool finished = false;

    /// Removes the fleet limit, and restores the best solution found.
    void conclude(Solution& solution) const {
      solution.limit_fleet(unlimited);
      best.restore(solution);
    }
  };

  /// Searches from `solution` until `stop`, leaves it as the best found, and returns the final state.
  template <class Solution, StopCriterion Stop, Observer<Solution> Watch = no_observer>
  search_state improve(Solution& solution, Stop stop, random_engine& random, Watch&& observer = {}) {
    solution.commit();
    memory<Solution> progress(solution, objective);
    const search_state state = advance(solution, progress, stop, random, observer);
    progress.conclude(solution);
    return state;
  }

  /// Continues from the previous call, which may have left requests of `solution` unserved.
  template <class Solution, StopCriterion Stop, Observer<Solution> Watch>
  search_state advance(Solution& solution, memory<Solution>& progress, Stop stop, random_engine& random,
                       Watch& observer) {
    const auto& instance = solution.instance();
    search_state state{.best = progress.best_score};
    state.initial = state.current = objective(solution);
    repair_task task{.until = deadline_of(stop)};
    const auto total_absence = [&] {
      std::size_t total = 0;
      for (const request_id r : solution.unserved()) total += progress.absences[r];
      return total;
    };
    while (!progress.finished && !stop(state)) {
      if (solution.score().missing <= progress.impossible) {
        progress.finished = !instance.weights().fewest_vehicles || !close_route(solution, random);
        if (progress.finished) break;
        progress.best.commit(solution);
        progress.shortfall = unlimited;
        state.current = objective(solution);
      }
      const plan_score before = solution.score();
      const std::size_t absence_before = total_absence();
      const operator_menu menu{Destroy::size, Repair::size, removal.draw(solution.served().size(), random)};
      ruin_and_recreate(solution, destroy, repair,
                        selector.select(menu, std::as_const(solution), std::as_const(state), random), task,
                        random);
      const plan_score candidate = solution.score();
      const bool is_accepted = candidate.stranded == 0 &&
                               (candidate.missing < before.missing || total_absence() < absence_before ||
                                (total_absence() == absence_before && candidate.cost < before.cost));
      is_accepted ? progress.best.commit(solution) : solution.undo();
      if (is_accepted) state.current = objective(solution);
      state.last_outcome = is_accepted ? outcome::improved : outcome::rejected;
      ++state.iteration;
      ++state.since_best;
      if (state.current < state.best) {
        progress.best_score = state.best = state.current;
        progress.best.update(solution);
        state.last_outcome = outcome::new_best;
        state.since_best = 0;
      }
      progress.shortfall = std::min(
          {progress.shortfall, solution.unserved().size(), state.current.missing - progress.impossible});
      for (const request_id r : solution.unserved()) {
        if (instance.request(r).penalty == infinity) progress.absences[r] += instance.request(r).weight;
      }
      notify(observer, state, solution);
    }
    return state;
  }

 private:
  template <class Solution>
  static std::size_t get_impossible_weight(const Solution& solution) {
    obstacle_finder<typename Solution::route_type, typename Solution::metric_type> find_obstacle(
        solution.instance());
    std::size_t weight = 0;
    for (const request_id r : solution.unserved()) {
      const request_rules& request = solution.instance().request(r);
      if (request.penalty == infinity && find_obstacle(r) != obstacle::no_room) weight += request.weight;
    }
    return weight;
  }

  static bool is_indispensable(const auto& solution, const stop_sequence& route) {
    const problem_graph& graph = solution.instance();
    return std::ranges::any_of(route.nodes(), [&](node_id node) {
      const request_id r = request_of(node);
      const auto could_serve = [&](vehicle_id v) { return v != route.vehicle() && graph.allows(v, r); };
      return graph.request(r).penalty == infinity &&
             std::ranges::none_of(solution.all_vehicles(), could_serve);
    });
  }

  /// Empties one of the smaller routes, and keeps it closed.
  template <class Solution>
  static bool close_route(Solution& solution, random_engine& random) {
    if (solution.vehicles_used() < 2) return false;
    vehicle_id smallest = none;
    double min_size = infinity;
    for (const auto& route : solution.routes()) {
      const double size = static_cast<double>(route.request_count()) * random.uniform(1, 1.5);
      if (route.empty() || size >= min_size || is_indispensable(solution, route)) continue;
      min_size = size;
      smallest = route.vehicle();
    }
    if (smallest == none || !solution.reroute(smallest, {})) return false;
    solution.limit_fleet(solution.vehicles_used());
    return true;
  }
};

}  // namespace routecast
