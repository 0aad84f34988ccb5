#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/search/budget.hpp"
#include "routecast/search/fleet_part.hpp"
#include "routecast/search/plan_score.hpp"

namespace routecast {

namespace detail {

/// Merges the other workers' parts into the first's solution. Their routes choose stations and depots again,
/// since two workers may have reserved the same. A worker's parts are discarded unless the objective
/// improves.
template <class Worker, class Goal>
void gather_parts(std::span<Worker> workers, std::span<const fleet_part> parts, Goal& objective) {
  auto& merged = workers.front().solution;
  for (const Worker& other : workers.subspan(1)) {
    const plan_score before = objective(merged);
    std::vector<vehicle_id> changed;
    for (std::size_t k = other.index; k < parts.size(); k += workers.size()) {
      for (const vehicle_id v : parts[k].vehicles) {
        if (!std::ranges::equal(merged.route(v).nodes(), other.solution.route(v).nodes()))
          changed.push_back(v);
      }
    }
    const auto try_clear = [&](vehicle_id v) { return merged.reroute(v, {}); };
    const auto try_copy = [&](vehicle_id v) { return merged.reroute(v, other.solution.route(v).nodes()); };
    const bool is_feasible =
        std::ranges::all_of(changed, try_clear) && std::ranges::all_of(changed, try_copy);
    if (is_feasible && objective(merged) < before) {
      merged.commit();
    } else {
      merged.undo();
    }
  }
}

}  // namespace detail

/// Runs one round of `team` on `share` of its remaining budget, in which each worker improves `parts_each`
/// parts of one solution. `improve(worker, budget)` is called with the solution confined to each part.
/// `objective` decides which parts are kept.
template <class Team, class Improve, class Goal = plan_cost>
void search_in_parts(Team& team, double share, std::size_t parts_each, Improve&& improve,
                     Goal objective = {}) {
  auto& first = team.workers().front();
  const std::vector parts = fleet_divider(first.solution, first.random)(parts_each * team.size());
  team.round(share, [&](auto& worker) {
    for (std::size_t k = 0; k < parts_each && !worker.done(); ++k) {
      worker.solution.confine_to(parts[k * team.size() + worker.index]);
      improve(worker, worker.budget.share(1 / static_cast<double>(parts_each - k)));
    }
    worker.solution.release();
  });
  detail::gather_parts(team.workers(), std::span(parts), objective);
  team.agree(objective);
}

}  // namespace routecast
