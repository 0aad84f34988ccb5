#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "routecast/cost/held_karp_solver.hpp"
#include "routecast/cost/leg_table.hpp"
#include "routecast/cost/oracle.hpp"

namespace routecast {

/// Up to this many requests, an exact cost is about as quick as a prediction and needs no heap.
inline constexpr std::size_t max_quick_exact_requests = 6;

namespace detail {

/// The optimum of a few requests with no capacity and nobody aboard, on the stack.
inline double quick_exact_cost(const leg_table& table) {
  constexpr std::size_t most = max_quick_exact_requests;
  std::array<double, subset_cells(most, 0)> cells;
  std::array<std::uint32_t, std::size_t{1} << most> blocks;
  const std::size_t jobs = table.jobs();
  if (jobs == 0) return table(0, 0);
  held_karp_solver<double, most, most>{jobs, jobs, table.legs().data(), nullptr, cells.data(), blocks.data()}
      .run();
  const double* last_block = cells.data() + blocks[(std::size_t{1} << jobs) - 1];
  double best = infinity;
  for (std::size_t job = 0; job < jobs; ++job)
    best = std::min(best, last_block[(job + 1) * row_cells(jobs) - 1] + table(2 * job + 1, table.depot()));
  return best;
}

template <RequestSet Set, class Travel>
cost_estimate quick_exact_estimate(const Set& set, const Travel& travel, const optional_start<Set>& start) {
  std::array<double, leg_table::cells(max_quick_exact_requests)> storage;
  return cost_estimate::exactly(quick_exact_cost(leg_table(set, travel, {.start = start}, storage)));
}

}  // namespace detail

}  // namespace routecast
