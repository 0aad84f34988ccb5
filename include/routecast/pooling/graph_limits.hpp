#pragma once

#include <cstddef>

namespace routecast {

/// Limits on the size of the trip graph. They count work and not time, so that runs are reproducible.
struct graph_limits {
  /// Vehicles tried per request, by earliest arrival. A new request that fits none of them tries all.
  std::size_t vehicles_tried = 64;
  /// Cheapest vehicles kept per request, plus half as many that would give up their other requests for it.
  std::size_t vehicles_kept = 6;
  /// Trips of each size that a vehicle keeps, in addition to those with one new request.
  std::size_t trips_kept = 4;
  /// Partial orders that one search may expand before it returns its incumbent.
  std::size_t search_steps = 20'000;
  /// Search steps per vehicle, after which its larger trips use insertion only.
  std::size_t vehicle_steps = 1'000'000;
};

}  // namespace routecast
