#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/pooling/trip_table.hpp"

namespace routecast {

/// The positions of one more request among a trip's stops, which keep their order.
struct trip_insertion {
  double cost = infinity;      ///< of the whole trip
  double lateness = infinity;  ///< the largest violation of a time or range limit
  std::uint8_t before_pickup = 0;
  std::uint8_t before_dropoff = 0;

  bool fits() const { return lateness <= 0; }
};

struct trip_insertions {
  /// The cheapest feasible insertion or, if there is none, the one with the least `lateness`.
  trip_insertion best{};
  /// The cheapest insertion regardless of `lateness`.
  trip_insertion cheapest{};
};

/// A trip with the times of its stops, which prices each insertion in constant time.
///
/// Prices are exact if the vehicle never waits, needs no reserve to reach a station, and travel times obey
/// the triangle inequality. They only rank and screen trips, and never accept one.
class timed_trip {
 public:
  void reset(const trip_table& table, const pooled_trip& trip) {
    trip_ = trip;
    stops_.assign(1, {.departure = table.ready(), .room = table.room});
    std::array<std::uint8_t, max_trip_jobs + 1> pickup_index{};
    const auto append_stop = [&](std::size_t node, double begin) {
      const auto& job = table.jobs[node / 2];
      timed_stop stop{.node = static_cast<std::uint8_t>(node),
                      .leg = table.leg(stops_.back().node, node),
                      .begin = begin,
                      .departure = begin + table.nodes[node].service,
                      .window_slack = table.nodes[node].latest - begin,
                      .room = node % 2 == 0 ? stops_.back().room - job.load : stops_.back().room + job.load};
      stop.slack = stop.window_slack;
      if (node % 2 == 0) {
        pickup_index[node / 2] = static_cast<std::uint8_t>(stops_.size());
      } else if (pickup_index[node / 2] != 0) {
        stop.pickup = pickup_index[node / 2];
        stop.slack = std::min(stop.slack, stops_[stop.pickup].departure + job.max_ride - begin);
      }
      stops_.push_back(stop);
    };
    driving_ = drive_order(table, trip.order, append_stop).driving;
    append_stop(1, stops_.back().departure + table.leg(stops_.back().node, 1));
    for (std::size_t k = 1; k < stops_.size(); ++k) {
      for (std::size_t later = k; later < stops_.size(); ++later) {
        stops_[k].forward_slack = std::min(stops_[k].forward_slack, stops_[later].get_slack_from(k - 1));
        stops_[k].dropoffs_left += stops_[later].node > 1 && stops_[later].node % 2 == 1 ? 1 : 0;
      }
    }
  }

  const pooled_trip& trip() const { return trip_; }
  double driving() const { return driving_; }

  /// Returns the minimum residual capacity over the trip, in the first load dimension.
  std::int32_t get_min_free_seats() const {
    return std::ranges::min(stops_, {}, [](const timed_stop& stop) { return stop.room[0]; }).room[0];
  }

  /// Returns the minimum and the mean time slack of the stops, with each slack capped at `cap`.
  std::array<double, 2> get_slack_summary(double cap) const {
    double sum = 0;
    for (std::size_t k = 1; k < stops_.size(); ++k) sum += std::min(cap, stops_[k].slack);
    return {std::min(cap, stops_[1].forward_slack), sum / static_cast<double>(stops_.size() - 1)};
  }

  /// Tries the pickup of `job` after each stop i, and its drop-off after each stop j >= i.
  [[gnu::flatten]] trip_insertions insert(const trip_table& table, std::size_t job) const {
    const auto& request = table.jobs[job];
    const auto& pickup = table.nodes[2 * job];
    const auto& dropoff = table.nodes[2 * job + 1];
    const double* from_pickup = table.legs_from(2 * job);
    const double* from_dropoff = table.legs_from(2 * job + 1);
    const std::size_t last = stops_.size() - 2;
    const double base = trip_.cost + (last == 0 ? table.fixed_cost : 0) - table.delay_weight * request.ideal;
    const double range = table.range - driving_;

    trip_insertions result;
    std::array<double, 2 * max_trip_jobs + 3> forward_slack;
    for (std::size_t i = 0; i <= last; ++i) {
      const double to_pickup = table.leg(stops_[i].node, 2 * job);
      const double pickup_begin = std::max(stops_[i].departure + to_pickup, pickup.earliest);
      double min_lateness = std::max(0.0, pickup_begin - pickup.latest);
      if (min_lateness > result.best.lateness) break;
      if (!request.load.fits_in(stops_[i].room)) continue;
      const double departure = pickup_begin + pickup.service;
      const timed_stop& after = stops_[i + 1];
      const double shift = std::max(0.0, departure + from_pickup[after.node] - after.begin);
      const double detour = to_pickup + from_pickup[after.node] - after.leg;
      const double cost_bound =
          base + table.driving_weight * detour +
          table.delay_weight * (departure + request.direct + shift * after.dropoffs_left);
      if (cost_bound >= result.cheapest.cost && shift - after.forward_slack > result.best.lateness) continue;
      if (result.best.fits() && cost_bound >= result.best.cost) continue;
      const double dropoff_deadline = std::min(dropoff.latest, departure + request.max_ride);
      forward_slack[last + 2] = infinity;
      for (std::size_t k = last + 1; k > i; --k)
        forward_slack[k] = std::min(forward_slack[k + 1], stops_[k].get_slack_from(i));

      // `pickup_shift` delays the stops after the pickup; `dropoff_shift` adds to it after the drop-off.
      const auto try_dropoff = [&](std::size_t j, double arrival, double driving, double pickup_shift) {
        const timed_stop& next = stops_[j + 1];
        const double begin = std::max(arrival, dropoff.earliest);
        const double dropoff_shift =
            std::max(0.0, begin + dropoff.service + from_dropoff[next.node] - next.begin - pickup_shift);
        driving += from_dropoff[next.node] - next.leg;
        const double delay = begin + pickup_shift * after.dropoffs_left + dropoff_shift * next.dropoffs_left;
        const trip_insertion option{
            base + table.driving_weight * driving + table.delay_weight * delay,
            std::max(std::max(min_lateness, std::max(begin - dropoff_deadline, driving - range)),
                     std::max(pickup_shift + dropoff_shift - forward_slack[j + 1],
                              dropoff_shift - next.forward_slack)),
            static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(j)};
        if (!(option.cost < infinity)) return;
        if (option.cost < result.cheapest.cost) result.cheapest = option;
        if (option.lateness < result.best.lateness ||
            (option.lateness == result.best.lateness && option.cost < result.best.cost)) {
          result.best = option;
        }
      };
      try_dropoff(i, departure + request.direct, to_pickup + request.direct, 0);
      for (std::size_t j = i + 1; j <= last && request.load.fits_in(stops_[j].room); ++j) {
        min_lateness = std::max(min_lateness, shift - stops_[j].get_slack_from(i));
        const double to_dropoff = table.leg(stops_[j].node, 2 * job + 1);
        try_dropoff(j, stops_[j].departure + shift + to_dropoff, detour + to_dropoff, shift);
      }
    }
    return result;
  }

 private:
  struct timed_stop {
    std::uint8_t node = 0;
    std::uint8_t pickup = 0;  // for a drop-off, the position of its pickup, if that is in the trip
    double leg = 0;           // travel time from the previous stop
    double begin = 0;
    double departure = 0;
    double window_slack = 0;
    double slack = 0;                 // under both its window and its ride limit
    double forward_slack = infinity;  // the largest feasible delay just before it
    double dropoffs_left = 0;         // at this stop and after it
    load room{};                      // residual capacity on departure

    /// Returns its slack for a delay after stop `position`. One before the pickup does not lengthen the ride.
    double get_slack_from(std::size_t position) const { return pickup <= position ? slack : window_slack; }
  };

  pooled_trip trip_;
  std::vector<timed_stop> stops_;  // the start, the trip's stops and the end
  double driving_ = 0;
};

}  // namespace routecast
