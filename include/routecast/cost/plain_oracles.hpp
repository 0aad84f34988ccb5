// The CostOracles that need no model, and any oracle over many sets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/cost/canonical_order.hpp"
#include "routecast/cost/exact.hpp"
#include "routecast/cost/oracle.hpp"
#include "routecast/cost/quick_exact.hpp"
#include "routecast/cost/search_features.hpp"
#include "routecast/cost/searched_route.hpp"
#include "routecast/cost/spanning_tree.hpp"

namespace routecast {

/// The optimum. It allocates only past `max_quick_exact_requests`.
struct exact_oracle {
  template <RequestSet Set, TravelTimeFor<Set> Travel>
  cost_estimate operator()(const Set& set, const Travel& travel,
                           const optional_start<Set>& start = {}) const {
    if (std::ranges::size(set) <= max_quick_exact_requests)
      return detail::quick_exact_estimate(set, travel, start);
    return cost_estimate::exactly(exact_route(set, travel, {.start = start}).cost);
  }
};

/// The predictor's search with no model: the cost is that of a real route. It allocates nothing.
struct swarm_oracle {
  /// 0 for as many as the shipped model takes.
  std::size_t steps = 0;
  std::size_t restarts = 1;

  template <RequestSet Set, TravelTimeFor<Set> Travel>
  cost_estimate operator()(const Set& set, const Travel& travel,
                           const optional_start<Set>& start = {}) const {
    detail::require_restarts(restarts);
    if (std::ranges::empty(set)) return cost_estimate::exactly(0);
    return detail::with_canonical_table(set, travel, start, [&](const leg_table& table, const auto&) {
      cost_bounds bounds;
      for (std::size_t seed = 1; seed <= restarts; ++seed) {
        const auto found = detail::search_swarm(table, steps, seed);
        bounds.at_least(found.lower_bound);
        bounds.at_most(found.length);
      }
      return cost_estimate::within(bounds.upper, bounds.lower, bounds.upper);
    });
  }
};

/// A longer search at full precision, for up to `max_searched_requests`, above the spanning-tree bound.
struct annealing_oracle {
  annealing_budget budget{};

  template <RequestSet Set, TravelTimeFor<Set> Travel>
  cost_estimate operator()(const Set& set, const Travel& travel,
                           const optional_start<Set>& start = {}) const {
    detail::require_search_limit(std::ranges::size(set));
    std::vector<double> storage;
    const leg_table table(set, travel, {.start = start}, storage);
    const double length = table.length(detail::anneal(table, budget));
    std::vector<double> nearest(table.nodes());
    std::vector<std::uint16_t> outside(table.nodes());
    return cost_estimate::within(length, detail::spanning_tree_length(table, nearest, outside), length);
  }
};

/// An estimate for each set, with a free start. `threads` is 0 for one a core.
template <std::ranges::random_access_range Sets, class Travel,
          CostOracle<std::ranges::range_value_t<Sets>, Travel> Oracle>
std::vector<cost_estimate> estimate_all(const Oracle& oracle, const Sets& sets, const Travel& travel,
                                        std::size_t threads = 1) {
  constexpr std::size_t block = 16;  // sets to a hand-out, which costs an atomic operation
  std::vector<cost_estimate> estimates(std::ranges::size(sets));
  parallel_for((estimates.size() + block - 1) / block, threads, [&](std::size_t index, std::size_t) {
    for (std::size_t at = index * block; at < std::min(estimates.size(), (index + 1) * block); ++at)
      estimates[at] = oracle(detail::element(sets, at), travel);
  });
  return estimates;
}

}  // namespace routecast
