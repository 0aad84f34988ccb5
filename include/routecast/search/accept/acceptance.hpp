#pragma once

#include <concepts>

#include "routecast/core/random.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// `allowance(state, random)` returns by how much the next candidate may be worse than the current solution,
/// and still replace it.
///
/// It is called before the candidate is built, so that a repair that is already too costly can end early. If
/// the rule has `temperature(state)`, the result is reported in `search_state::temperature`.
template <class A>
concept Acceptance = requires(A rule, const search_state& state, random_engine& random) {
  { rule.allowance(state, random) } -> std::convertible_to<double>;
};

}  // namespace routecast
