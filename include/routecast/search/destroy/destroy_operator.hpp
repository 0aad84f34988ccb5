#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/core/random.hpp"

namespace routecast {

/// `destroy(solution, size, random)` removes about `size` requests from their routes. It is called only when
/// some are served, and `size` is at most their number. It neither commits nor undoes.
template <class D, class Solution>
concept DestroyOperator =
    std::copyable<D> && requires(D destroy, Solution& solution, std::size_t size, random_engine& random) {
      destroy(solution, size, random);
    };

/// Removes a random request from the (key, request) pairs `ranked`, and returns it. A higher `bias` favours
/// low keys more.
inline request_id take_biased(std::vector<std::pair<double, request_id>>& ranked, double bias,
                              random_engine& random) {
  const auto rank =
      static_cast<std::ptrdiff_t>(std::pow(random.uniform(), bias) * static_cast<double>(ranked.size()));
  // Low ranks are the usual case, and the heap behind a partial sort finds them soonest.
  const auto chosen = ranked.begin() + rank;
  std::ranges::partial_sort(ranked, chosen + 1);
  std::swap(*chosen, ranked.back());
  const request_id taken = ranked.back().second;
  ranked.pop_back();
  return taken;
}

}  // namespace routecast
