#pragma once

#include <compare>
#include <concepts>
#include <cstddef>

#include "routecast/core/numbers.hpp"

namespace routecast {

/// The score of a solution, compared lexicographically in member order. Lower is better.
struct plan_score {
  std::size_t stranded = 0;  ///< unserved requests that are aboard or committed
  std::size_t missing = 0;   ///< unserved required requests, each counted 1 + priority times
  std::size_t vehicles = 0;  ///< in use, if the problem asks for the fewest; otherwise 0
  double cost = 0;

  friend auto operator<=>(const plan_score&, const plan_score&) = default;
};

/// Returns how much worse `candidate` is than `reference`, in units of cost. A missing request counts as
/// `missing_penalty`, and any other difference before cost as infinite.
inline double worsening(const plan_score& candidate, const plan_score& reference,
                        double missing_penalty = infinity) {
  if (candidate.stranded != reference.stranded)
    return candidate.stranded > reference.stranded ? infinity : -infinity;
  double difference = candidate.cost - reference.cost;
  if (candidate.missing != reference.missing) {
    difference +=
        missing_penalty * (static_cast<double>(candidate.missing) - static_cast<double>(reference.missing));
  } else if (candidate.vehicles != reference.vehicles) {
    return candidate.vehicles > reference.vehicles ? infinity : -infinity;
  }
  return difference;
}

/// Scores whole solutions for a search, which keeps the lowest. Insertions are still priced by the problem's
/// own weights. An objective whose cost is never below the routes' can declare `static constexpr bool
/// at_least_route_cost = true`, which lets a repair end once it cannot be accepted.
template <class O, class Solution>
concept Objective = requires(O objective, Solution& solution) {
  { objective(solution) } -> std::same_as<plan_score>;
};

/// The problem's own objective.
struct plan_cost {
  static constexpr bool at_least_route_cost = true;
  plan_score operator()(const auto& solution) const { return solution.score(); }
};

}  // namespace routecast
