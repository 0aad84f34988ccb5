// Features that search harder than the thesis's, and say how sure the search is.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>

#include "routecast/core/random.hpp"
#include "routecast/cost/feature.hpp"
#include "routecast/cost/insertion.hpp"
#include "routecast/cost/spanning_tree.hpp"
#include "routecast/cost/swarm_search.hpp"

namespace routecast {

namespace detail {

inline void require_restarts(std::size_t restarts) {
  if (restarts == 0) throw input_error("a search needs restarts of at least 1, which counts its first run");
}

}  // namespace detail

/// The minimum spanning tree of the stops: a tighter bound than `edge_bound`.
struct spanning_tree_bound {
  static constexpr std::string_view name = "spanning_tree_bound";
  double operator()(const scaled_set& set, cost_bounds& bounds) const {
    std::array<double, max_predicted_nodes> nearest;
    std::array<std::uint16_t, max_predicted_nodes> outside;
    return bounds.at_least(detail::spanning_tree_length(set.table, nearest, outside) / set.unit);
  }
};

/// The best and the mean of several routes, each inserted in a random order and polished by relocation.
struct restarted_insertion {
  std::size_t restarts = 4;

  std::string name() const { return fmt::format("restarted_insertion({})", restarts); }

  std::array<double, 2> operator()(const scaled_set& set, cost_bounds& bounds) const {
    detail::require_restarts(restarts);
    std::array<std::uint8_t, max_predicted_requests> storage;
    const auto order = std::span(storage).first(set.size());
    std::iota(order.begin(), order.end(), std::uint8_t{0});
    std::array<detail::partial_route::node, max_predicted_nodes> stops;
    random_engine random(1);
    double best = infinity;
    double total = 0;
    for (std::size_t restart = 0; restart < restarts; ++restart) {
      detail::partial_route route(set.table, stops);
      for (const std::size_t request : order) route.insert(request);
      route.polish();
      const double length = set.table.length(route.stops()) / set.unit;
      best = std::min(best, length);
      total += length;
      random.shuffle(order);
    }
    return {bounds.at_most(best), total / static_cast<double>(restarts)};
  }
};

/// Searches 32 routes at once, and describes how far they agree and how fast they were still improving.
/// The shipped model's only feature.
struct swarm_summary {
  /// 0 for a number that grows with the set.
  std::size_t steps = 0;

  /// The version changes with the search, since a model fitted to one does not suit another.
  std::string name() const { return fmt::format("swarm_summary_v1({})", steps); }

  std::array<double, 12> operator()(const scaled_set& set, cost_bounds& bounds) const {
    const auto found = detail::search_swarm(set.table, steps, 1);
    bounds.at_most(found.length / set.unit);
    bounds.at_least(found.lower_bound / set.unit);

    std::int16_t best = found.last[0];
    std::int16_t earlier_best = found.earlier[0];
    int total = 0;
    int earlier_total = 0;
    for (std::size_t lane = 0; lane < found.last.size(); ++lane) {
      best = std::min(best, found.last[lane]);
      earlier_best = std::min(earlier_best, found.earlier[lane]);
      total += found.last[lane];
      earlier_total += found.earlier[lane];
    }
    // The share of lanes near the best, on a scale that tells one lane from two better than 20 from 21.
    const auto loneliness = [&](int within) {
      const auto limit = static_cast<std::int16_t>(std::min(best + within, 32767));
      std::int16_t near = 0;
#pragma GCC unroll 1  // unrolled first, it is not vectorised
      for (const std::int16_t length : found.last)
        near = static_cast<std::int16_t>(near + (length <= limit ? 1 : 0));
      return 2.0 / (1 + near);
    };
    const double per_best = 1.0 / (best + 8);
    constexpr double per_lane = 1.0 / detail::simd_route_batch::lanes;
    return {1.0 / static_cast<double>(set.size()),
            detail::byte_legs::steps_per_unit * per_best,
            found.nearest_legs * per_best,
            found.rides * per_best / static_cast<double>(set.size()),
            (total * per_lane - best) * per_best,
            (earlier_total - total) * per_lane * per_best,
            (earlier_best - best) * per_best,
            loneliness(0),
            loneliness(1 + best / 128),
            loneliness(2 + best / 48),
            loneliness(3 + best / 24),
            loneliness(4 + best / 12)};
  }
};

}  // namespace routecast
