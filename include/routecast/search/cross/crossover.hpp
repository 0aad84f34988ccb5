#pragma once

#include <concepts>
#include <span>

#include "routecast/core/random.hpp"

namespace routecast {

/// `cross(solution, donor, random)` copies part of `donor`, the routes of another solution of the same
/// instance, into `solution`. It may leave requests unserved, and neither commits nor undoes.
template <class C, class Solution>
concept Crossover = std::copyable<C> && requires(C cross, Solution& solution,
                                                 std::span<const typename Solution::route_type> donor,
                                                 random_engine& random) { cross(solution, donor, random); };

}  // namespace routecast
