#pragma once

#include <concepts>
#include <cstddef>

#include "routecast/core/random.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// The numbers of destroy and repair operators that a selector chooses from.
struct operator_menu {
  std::size_t destroys = 1;
  std::size_t repairs = 1;
  std::size_t size = 0;  ///< a number of requests to remove, drawn by the search; the selector may change it
};

/// `select(menu, solution, state, random)` returns each iteration's operators. An adaptive selector also has
/// `update(state)`, which is called after the iteration. Each search begins with a fresh copy.
template <class S, class Solution>
concept Selector = std::copyable<S> && requires(S selector, operator_menu menu, const Solution& solution,
                                                const search_state& state, random_engine& random) {
  { selector.select(menu, solution, state, random) } -> std::same_as<operator_choice>;
};

}  // namespace routecast
