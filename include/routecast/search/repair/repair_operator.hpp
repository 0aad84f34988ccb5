#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <vector>

#include "routecast/core/deadline.hpp"
#include "routecast/core/random.hpp"
#include "routecast/route/problem_graph.hpp"
#include "routecast/search/plan_score.hpp"

namespace routecast {

/// The requests that a repair should insert, and the conditions under which it may stop early.
struct repair_task {
  /// A candidate that is worse than `current` by more than `allowance` will be rejected.
  struct threshold {
    plan_score current;
    double allowance = 0;
    double missing_penalty = infinity;
    std::size_t best_missing = 0;  ///< a candidate with fewer missing is a new best at any cost
  };

  /// Unserved requests to try. The repair may reorder them.
  std::vector<request_id> requests{};
  /// How many at the front were already unserved before the destroy step.
  std::size_t retried = 0;
  /// Multiplies the penalties in `cutoff`. Above 1, optional requests are served at a loss, since several
  /// together may be profitable where none is alone.
  double eagerness = 1;
  std::optional<threshold> bar{};
  const deadline* until = nullptr;

  /// Returns the added cost from which request `r` should stay unserved.
  double cutoff(const problem_graph& graph, request_id r) const {
    return eagerness * graph.request(r).penalty;
  }

  /// Returns whether `until` has expired. It reads the clock only at every eighth `step`.
  bool out_of_time(std::size_t step) const { return until != nullptr && step % 8 == 0 && until->expired(); }

  /// Returns the maximum total cost of inserting `untried` more requests at which the solution is accepted.
  double room(const auto& solution, std::size_t untried) const {
    if (!bar || !solution.instance().triangular()) return infinity;
    const plan_score bound = solution.bound_after_serving(untried);
    if (bar->allowance == infinity || bound.missing < bar->best_missing) return infinity;
    return bar->allowance + feasibility_tolerance - worsening(bound, bar->current, bar->missing_penalty);
  }

  /// Returns whether `until` has expired, or no insertion of `untried` more requests can be accepted.
  bool hopeless(const auto& solution, std::size_t untried) const {
    return out_of_time(untried) || room(solution, untried) < 0;
  }
};

/// `repair(solution, task, random)` inserts any number of `task.requests`. It neither commits nor undoes.
template <class R, class Solution>
concept RepairOperator =
    std::copyable<R> && requires(R repair, Solution& solution, repair_task& task, random_engine& random) {
      repair(solution, task, random);
    };

}  // namespace routecast
