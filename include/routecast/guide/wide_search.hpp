#pragma once

#include <utility>

#include "routecast/dispatch/search_policy.hpp"
#include "routecast/search/destroy/string_removal.hpp"
#include "routecast/search/repair/blink_insertion.hpp"

namespace routecast {

/// Returns `classic_search` with `selector`, string removal and blink insertion. It accepts nearly every
/// complete plan: a live plan is so small that a random walk finds the best one sooner than a descent.
template <class Select>
auto wide_search(Select selector) {
  return lns{destroy{worst_removal{}, random_removal{}, shaw_removal{}, string_removal{}},
             repair{greedy_insertion{}, regret<2>{}, regret<3>{}, blink_insertion{}},
             std::move(selector),
             stepwise_annealing{.even_odds = 1},
             plan_cost{},
             classic_search(uniform{}).removal};
}

}  // namespace routecast
