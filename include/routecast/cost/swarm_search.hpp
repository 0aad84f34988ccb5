// A few microseconds of ruin and recreate on 32 routes at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "routecast/core/random.hpp"
#include "routecast/cost/insertion.hpp"
#include "routecast/cost/simd_route_batch.hpp"

namespace routecast::detail {

/// Each step takes three requests out of every route and puts them back.
constexpr std::size_t default_swarm_steps(std::size_t requests) {
  return requests <= 8 ? 4 : 2 * requests - 13;
}

struct swarm_result {
  /// Of the best route, at full precision.
  double length = infinity;
  /// Each lane's route in byte steps: at the end, and with a third of the search to go.
  simd_route_batch::lane_lengths last, earlier;
  /// The sum of each stop's shortest leg in, and of the direct rides, in byte steps.
  int nearest_legs = 0, rides = 0;
  /// Proven, in the table's unit.
  double lower_bound = 0;
};

/// Every stop is entered by some leg, and every stop but one by a leg from another stop.
inline void measure_legs(const byte_legs& legs, double unit, swarm_result& result) {
  const std::size_t stops = legs.depot();
  constexpr std::size_t chunk = 16;
  static constexpr auto diagonal = [] {
    std::array<std::uint8_t, 2 * max_predicted_nodes + chunk> mask{};
    mask[max_predicted_nodes] = 255;
    return mask;
  }();
  int longest = 0;
  for (std::size_t first = 0; first < stops; first += chunk) {
    std::array<std::uint8_t, chunk> nearest;
    nearest.fill(255);
    for (std::size_t from = 0; from < stops; ++from) {
      const std::uint8_t* row = legs.from(from) + first;
      const std::uint8_t* own = &diagonal[max_predicted_nodes + first - from];
#pragma GCC unroll 1  // unrolled first, it is not vectorised
      for (std::size_t to = 0; to < chunk; ++to)
        nearest[to] = std::min(nearest[to], static_cast<std::uint8_t>(row[to] | own[to]));
    }
    for (std::size_t to = 0; to < std::min(chunk, stops - first); ++to) {
      result.nearest_legs += nearest[to];
      longest = std::max<int>(longest, nearest[to]);
    }
  }
  for (std::size_t pickup = 0; pickup < stops; pickup += 2) result.rides += legs.from(pickup)[pickup + 1];
  const double rounding = 0.501 * static_cast<double>(stops);
  result.lower_bound =
      std::max(0.0, result.nearest_legs - longest - rounding) * unit / byte_legs::steps_per_unit;
}

/// The first lane with the shortest route, and that length. As one number, their minimum is vectorised.
inline std::pair<std::size_t, std::size_t> shortest_lane(const simd_route_batch::lane_lengths& lengths) {
  constexpr int lanes = simd_route_batch::lanes;
  int least = std::numeric_limits<int>::max();
  for (int lane = 0; lane < lanes; ++lane)
    least = std::min(least, lengths[static_cast<std::size_t>(lane)] * lanes + lane);
  return {static_cast<std::size_t>(least % lanes), static_cast<std::size_t>(least / lanes)};
}

/// With legs rounded so that one of `unit` is `byte_legs::steps_per_unit`.
inline swarm_result search_swarm_at(const leg_table& table, double unit, std::size_t steps,
                                    std::uint64_t seed) {
  const std::size_t requests = table.requests();
  const byte_legs legs(table, unit);
  simd_route_batch swarm(legs);
  random_engine random(seed);
  std::array<std::uint8_t, max_predicted_requests> storage;
  const auto order = std::span(storage).first(requests);
  std::iota(order.begin(), order.end(), std::uint8_t{0});
  random.shuffle(order);
  for (const std::size_t request : order) swarm.scatter(request, random);

  swarm_result result;
  result.earlier = result.last = swarm.keep_improvements();
  const std::size_t moved = std::min<std::size_t>(3, requests);
  for (std::size_t step = 0, next = 0; step < steps; ++step, next += moved) {
    if (step == 2 * steps / 3) result.earlier = result.last;
    if (next + moved > requests) {
      // Requests that the last round did not reach go first in this one.
      if (next < requests) std::swap(order[0], order[next]);
      if (next + 1 < requests) std::swap(order[1], order[next + 1]);
      random.shuffle(order.subspan(requests - next));
      next = 0;
    }
    for (const std::size_t request : order.subspan(next, moved)) swarm.remove(request);
    for (const std::size_t request : order.subspan(next, moved)) swarm.insert(request);
    result.last = swarm.keep_improvements();
  }

  const auto [lane, length] = shortest_lane(result.last);
  std::array<partial_route::node, max_predicted_nodes> stops;
  for (std::size_t at = 0; at < 2 * requests; ++at) stops[at] = swarm.stop(lane, at);
  // In tight clusters far apart, most legs are a few byte steps, too coarse to put them in order.
  if (length < 14 * requests) partial_route(table, stops, 2 * requests).polish();
  result.length = table.length(std::span(stops).first(2 * requests));
  measure_legs(legs, unit, result);
  return result;
}

/// `table` has at most `max_predicted_requests`, no capacity and nobody aboard. 0 `steps` takes the default.
inline swarm_result search_swarm(const leg_table& table, std::size_t steps, std::uint64_t seed) {
  if (steps == 0) steps = default_swarm_steps(table.requests());
  double unit = std::max(table.longest_finite_leg(), 1e-300);
  swarm_result result = search_swarm_at(table, unit, steps, seed);
  // A leg far longer than a whole route stands for "no way through", and must not set the scale.
  while (result.length > 1e-300 && result.length < unit / 2) {
    unit = result.length;
    const double found = result.length;
    result = search_swarm_at(table, unit / 2, steps, seed);
    result.length = std::min(result.length, found);
  }
  return result;
}

}  // namespace routecast::detail
