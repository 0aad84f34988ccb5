#pragma once

#include <algorithm>

#include "routecast/search/search_state.hpp"

namespace routecast {

/// Returns `score` as the scalar that selectors learn to minimise. Each unserved required request costs as
/// much as the whole initial solution in `state`.
inline double penalised_cost(const plan_score& score, const search_state& state) {
  return score.cost +
         static_cast<double>(score.missing) * std::max(state.initial.cost, state.cost_per_request);
}

/// Returns the decrease in penalised cost from `before` to `after`, as a percentage of `before`.
inline double percent_gain(const plan_score& before, const plan_score& after, const search_state& state) {
  const double reference = penalised_cost(before, state);
  return reference > 0 ? 100 * (reference - penalised_cost(after, state)) / reference : 0;
}

}  // namespace routecast
