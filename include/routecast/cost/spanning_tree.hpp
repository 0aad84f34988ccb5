#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "routecast/cost/leg_table.hpp"

namespace routecast::detail {

/// A lower bound, by Prim's method: a route is a tree that spans its stops, plus a leg from the start to a
/// pickup. `nearest` and `outside` are working space, with room for each stop.
inline double spanning_tree_length(const leg_table& table, std::span<double> nearest,
                                   std::span<std::uint16_t> outside) {
  if (table.requests() == 0) return 0;
  double total = infinity;
  for (std::size_t pickup = 0; pickup < table.depot(); pickup += 2)
    total = std::min(total, table(table.depot(), pickup));
  std::size_t left = table.depot() - 1;
  std::iota(outside.begin(), outside.begin() + static_cast<std::ptrdiff_t>(left), std::uint16_t{0});
  std::fill_n(nearest.begin(), left, infinity);
  for (std::size_t joined = left; left > 0;) {
    std::size_t closest = 0;
    double shortest = infinity;
    for (std::size_t at = 0; at < left; ++at) {
      nearest[at] = std::min({nearest[at], table(joined, outside[at]), table(outside[at], joined)});
      closest = nearest[at] < shortest ? at : closest;
      shortest = std::min(shortest, nearest[at]);
    }
    total += shortest;
    joined = outside[closest];
    outside[closest] = outside[--left];
    nearest[closest] = nearest[left];
  }
  return total;
}

}  // namespace routecast::detail
