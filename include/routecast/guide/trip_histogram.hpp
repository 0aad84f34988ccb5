// An aggregate of trips that look-ahead can sample from, and from which no single trip can be read.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/random.hpp"
#include "routecast/dispatch/city.hpp"

namespace routecast {

/// A box in the four coordinates of a trip, and the number of trips that are counted in it.
///
/// The axes are the origin's longitude and latitude, then the destination's. The box results from halving
/// the whole range of each axis in turn, `depth` times in all, so its edges never depend on a trip.
struct trip_cell {
  static constexpr std::size_t axis_count = 4;
  /// The smallest box is 0.011 degrees of longitude by 0.0055 of latitude (610 m) at each end of the trip.
  static constexpr std::uint32_t max_bits_per_axis = 15;
  static constexpr std::uint32_t max_depth = axis_count * max_bits_per_axis;
  /// The range of each axis in degrees, centred on 0.
  static constexpr std::array<double, axis_count> axis_ranges{360, 180, 360, 180};

  std::uint32_t depth = 0;
  /// On each axis, the index of the box among the 2^`count_bits(axis)` equal intervals.
  std::array<std::uint32_t, axis_count> indices{};
  std::uint32_t trip_count = 0;

  /// Returns how many times `axis` has been halved.
  std::uint32_t count_bits(std::size_t axis) const {
    return static_cast<std::uint32_t>((depth + axis_count - 1 - axis) / axis_count);
  }

  friend bool operator==(const trip_cell&, const trip_cell&) = default;
};

/// Trip counts by cell and, separately, by passenger count. No count is below `min_trip_count`.
///
/// Cells may be nested, but a trip is counted in at most one, so subtracting counts isolates no trip.
struct trip_histogram {
  static constexpr std::uint32_t min_trip_count = 10;

  std::vector<trip_cell> cells{};
  /// The number of trips for each passenger count.
  std::map<std::int32_t, std::uint32_t> passenger_counts{};

  bool is_valid() const {
    const auto is_valid_cell = [](const trip_cell& cell) {
      if (cell.depth > trip_cell::max_depth || cell.trip_count < min_trip_count) return false;
      for (std::size_t axis = 0; axis < trip_cell::axis_count; ++axis) {
        if ((cell.indices[axis] >> cell.count_bits(axis)) != 0) return false;
      }
      return true;
    };
    const auto is_valid_entry = [](const auto& entry) {
      return entry.first >= 0 && entry.second >= min_trip_count;
    };
    return std::ranges::all_of(cells, is_valid_cell) && std::ranges::all_of(passenger_counts, is_valid_entry);
  }

  friend bool operator==(const trip_histogram&, const trip_histogram&) = default;
};

namespace detail {

/// The indices of the smallest box that contains a trip.
using quantised_trip = std::array<std::uint32_t, trip_cell::axis_count>;

inline quantised_trip quantise_trip(const trip& trip) {
  const std::array degrees{trip.origin.lon(), trip.origin.lat(), trip.destination.lon(),
                           trip.destination.lat()};
  constexpr double interval_count = 1U << trip_cell::max_bits_per_axis;
  quantised_trip indices{};
  for (std::size_t axis = 0; axis < indices.size(); ++axis) {
    // Longitudes may be given from 0 to 360.
    const double wrapped = std::remainder(degrees[axis], 360.0);
    const double fraction = wrapped / trip_cell::axis_ranges[axis] + 0.5;
    if (!(fraction >= 0 && fraction <= 1))
      throw input_error("trip \"{:.80}\" has the invalid coordinate {}", trip.id, degrees[axis]);
    indices[axis] = static_cast<std::uint32_t>(std::min(fraction * interval_count, interval_count - 1));
  }
  return indices;
}

/// Appends to `cells` the cells within `box`, which contains `trips`. Returns the number of trips that are in
/// none of them, which is below `min_trip_count`, for the enclosing box to count.
inline std::size_t collect_cells(std::span<quantised_trip> trips, trip_cell box,
                                 std::vector<trip_cell>& cells) {
  std::size_t remaining_count = trips.size();
  if (remaining_count >= trip_histogram::min_trip_count && box.depth < trip_cell::max_depth) {
    const std::size_t axis = box.depth % trip_cell::axis_count;
    const std::uint32_t bit = 1U << (trip_cell::max_bits_per_axis - 1 - box.count_bits(axis));
    const auto middle = std::partition(trips.begin(), trips.end(),
                                       [&](const quantised_trip& trip) { return (trip[axis] & bit) == 0; });
    trip_cell half = box;
    ++half.depth;
    half.indices[axis] *= 2;
    remaining_count = collect_cells({trips.begin(), middle}, half, cells);
    ++half.indices[axis];
    remaining_count += collect_cells({middle, trips.end()}, half, cells);
  }
  if (remaining_count < trip_histogram::min_trip_count) return remaining_count;
  box.trip_count = static_cast<std::uint32_t>(remaining_count);
  cells.push_back(box);
  return 0;
}

/// Keeps one of each group of trips with the same non-empty id and the same coordinates. Otherwise the
/// copies of one trip in overlapping files could fill a cell.
inline std::vector<const trip*> deduplicate_trips(std::span<const trip> trips) {
  std::vector<const trip*> distinct;
  distinct.reserve(trips.size());
  std::set<std::tuple<std::string_view, double, double, double, double>> keys;
  for (const trip& trip : trips) {
    const auto& [id, booked, origin, destination, passengers] = trip;
    if (id.empty() ||
        keys.emplace(id, origin.lat(), origin.lon(), destination.lat(), destination.lon()).second)
      distinct.push_back(&trip);
  }
  return distinct;
}

}  // namespace detail

/// Counts each trip in the smallest box that has `min_trip_count` trips not counted in a smaller one.
/// Trips that reach that count in no box are dropped, as are passenger counts with fewer trips than that.
///
/// Throws `input_error` for a coordinate that is not finite, or a latitude outside [-90, 90].
inline trip_histogram aggregate_trips(std::span<const trip> trips) {
  trip_histogram histogram;
  std::vector<detail::quantised_trip> quantised;
  quantised.reserve(trips.size());
  for (const trip* trip : detail::deduplicate_trips(trips)) {
    quantised.push_back(detail::quantise_trip(*trip));
    ++histogram.passenger_counts[trip->passengers];
  }
  detail::collect_cells(quantised, {}, histogram.cells);
  std::erase_if(histogram.passenger_counts,
                [](const auto& entry) { return entry.second < trip_histogram::min_trip_count; });
  return histogram;
}

/// Returns as many synthetic trips as `histogram` counts, up to `max_count`, each uniform within its cell.
/// The result depends only on the arguments. `histogram` must be valid.
inline std::vector<trip> sample_trips(const trip_histogram& histogram, std::size_t max_count = 2000) {
  std::uint64_t total_count = 0;
  for (const trip_cell& cell : histogram.cells) total_count += cell.trip_count;
  const std::uint64_t sample_count = std::min<std::uint64_t>(total_count, max_count);
  random_engine random;
  std::vector<trip> trips;
  // Systematic sampling: each cell gets its share of the samples, to within one.
  std::uint64_t credit = 0;
  for (const trip_cell& cell : histogram.cells) {
    for (credit += cell.trip_count * sample_count; credit >= total_count; credit -= total_count) {
      std::array<double, trip_cell::axis_count> degrees{};
      for (std::size_t axis = 0; axis < degrees.size(); ++axis) {
        const double fraction = (cell.indices[axis] + random.uniform()) / (1U << cell.count_bits(axis));
        degrees[axis] = (fraction - 0.5) * trip_cell::axis_ranges[axis];
      }
      trips.push_back({"", 0, {degrees[1], degrees[0]}, {degrees[3], degrees[2]}});
    }
  }
  if (!histogram.passenger_counts.empty()) {
    std::vector<std::int32_t> values;
    std::vector<double> weights;
    for (const auto& [passengers, trip_count] : histogram.passenger_counts) {
      values.push_back(passengers);
      weights.push_back(trip_count);
    }
    for (trip& trip : trips) trip.passengers = values[random.weighted(weights)];
  }
  random.shuffle(trips);
  return trips;
}

}  // namespace routecast
