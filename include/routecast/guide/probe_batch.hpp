#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "routecast/guide/demand.hpp"
#include "routecast/route/evaluate.hpp"
#include "routecast/route/stop_sequence.hpp"

namespace routecast {

inline constexpr std::size_t probe_count = 128;

/// One number for each probe. Loops over these have a fixed length and no branches, so they vectorise.
using probe_lanes = std::array<float, probe_count>;

/// Prices the cheapest insertion of every probe into a route at once, in single precision. The prices only
/// rank plans, and never decide the feasibility of a real request.
template <Metric M>
class probe_batch {
 public:
  using place = typename M::place;
  static constexpr float never = 1e9F;

  /// `now` is the time in `instance` from which the probes' delays count. Prices include the rider's wait
  /// multiplied by `waiting_weight`. `instance` and `probes` must outlive the batch.
  probe_batch(const instance<M>& instance, std::span<const probe<place>, probe_count> probes, double now,
              double waiting_weight)
      : instance_(&instance),
        probes_(probes),
        waiting_weight_(to_float(waiting_weight)),
        times_(instance.node_count()) {
    for (std::size_t s = 0; s < probe_count; ++s) {
      booked_[s] = to_float(now + probes[s].delay);
      deadline_[s] = booked_[s] + to_float(probes[s].max_wait_time);
      direct_[s] = to_float(probes[s].direct);
      max_ride_[s] = to_float(probes[s].max_ride);
      service_[s] = to_float(probes[s].service);
      seats_[s] = static_cast<float>(probes[s].seats);
    }
    if constexpr (estimates_travel) {
      double time_sum = 0;
      double distance_sum = 0;
      for (const auto& probe : probes) {
        time_sum += probe.direct;
        distance_sum += estimate_travel(probe.pickup, probe.dropoff);
      }
      if (distance_sum > 0) detour_factor_ = time_sum / distance_sum;
    }
  }

  const probe_lanes& get_times_to_pickups(node_id from) { return get_travel_times(from).to_pickup; }

  probe_lanes get_times_to_pickups(const place& from) const {
    probe_lanes times{};
    for (std::size_t s = 0; s < probe_count; ++s)
      times[s] = to_float(estimate_travel(from, probes_[s].pickup));
    return times;
  }

  /// Returns the time that each probe adds to an empty vehicle that is available at `free_at` and has the
  /// travel times `to_pickup`, or `never` if it would arrive late.
  probe_lanes prices_when_free(const probe_lanes& to_pickup, double free_at) const {
    probe_lanes prices{};
    const float available = to_float(free_at);
    for (std::size_t s = 0; s < probe_count; ++s) {
      const float arrival = std::max(available, booked_[s]) + to_pickup[s];
      const float added =
          to_pickup[s] + direct_[s] + 2 * service_[s] + waiting_weight_ * (arrival - booked_[s]);
      prices[s] = arrival <= deadline_[s] ? added : never;
    }
    return prices;
  }

  /// Returns the least driving and service time that each probe adds to `route`, or `never`.
  ///
  /// Given the triangle inequality, it is exact on an open route that never waits, for probes booked now.
  /// These can raise it: ride limits of riders yet to board, service time (which counts against the battery),
  /// waiting, and later bookings. These can also lower it: waiting combined with ride limits, a later booking
  /// combined with a shift end, `max_duration`, and the change in the leg to an end depot, which it ignores.
  probe_lanes prices_in(const stop_sequence& route) {
    const auto stops = route.stops().first(route.nodes().size() + 1);
    const vehicle_rules& vehicle = instance_->vehicle(route.vehicle());
    const double free_at = stops.back().early + stops.back().service;
    probe_lanes prices = prices_when_free(get_times_to_pickups(stops.back().node), free_at);
    for (std::size_t i = route.pinned_count(); i + 1 < stops.size(); ++i)
      try_pickup_after(stops, i, vehicle.capacity[0], prices);
    const float range =
        to_float(std::min(vehicle.latest_end - free_at, get_remaining_range(route, vehicle.battery)));
    const auto seats = static_cast<float>(vehicle.capacity[0]);
    for (std::size_t s = 0; s < probe_count; ++s)
      prices[s] = std::max(prices[s] - range, seats_[s] - seats) <= 0 ? prices[s] : never;
    return prices;
  }

 private:
  struct travel_times {
    probe_lanes to_pickup, from_pickup, to_dropoff, from_dropoff;
  };

  static constexpr bool estimates_travel =
      instance<M>::has_travel_bounds || (NetworkMetric<M> && LocatedMetric<M>);
  static constexpr bool is_symmetric = SymmetricMetric<M> || instance<M>::has_travel_bounds;

  /// Probes only rank plans, so an expensive metric with `locate` is replaced by a scaled straight line,
  /// unless it has an estimate of its own.
  double estimate_travel(const place& from, const place& to) const {
    const M& travel = instance_->source().travel;
    if constexpr (requires { travel.estimate_time(from, to); }) {
      if (const std::optional<double> time = travel.estimate_time(from, to)) return *time;
    }
    if constexpr (estimates_travel)
      return detour_factor_ * euclidean{}(travel.locate(from), travel.locate(to));
    return travel(from, to);
  }

  static float to_float(double value) { return static_cast<float>(std::min<double>(value, never)); }

  /// Returns the driving time that the battery allows after `route`.
  double get_remaining_range(const stop_sequence& route, const battery& battery) const {
    if (!battery.limited() || battery.drain == 0 || battery.plugged_rate > 0) return infinity;
    const double final_energy =
        detail::get_final_energy(*instance_, battery, route.stops()[route.nodes().size()].node);
    return (battery.initial_level() - final_energy) / battery.drain - route.driving();
  }

  const travel_times& get_travel_times(node_id node) {
    if (times_[node]) return *times_[node];
    travel_times& times = *(times_[node] = std::make_unique<travel_times>());
    const place& node_place = instance_->place_of(node);
    for (std::size_t s = 0; s < probe_count; ++s) {
      times.to_pickup[s] = to_float(estimate_travel(node_place, probes_[s].pickup));
      times.to_dropoff[s] = to_float(estimate_travel(node_place, probes_[s].dropoff));
      times.from_pickup[s] =
          is_symmetric ? times.to_pickup[s] : to_float(estimate_travel(probes_[s].pickup, node_place));
      times.from_dropoff[s] =
          is_symmetric ? times.to_dropoff[s] : to_float(estimate_travel(probes_[s].dropoff, node_place));
    }
    return times;
  }

  /// Returns the largest feasible delay on the leg after stop `k`.
  static float get_slack_after(std::span<const route_stop> stops, std::size_t k) {
    const route_stop& stop = stops[k];
    return to_float(std::min(stop.ride_time_slack, stops[k + 1].late - stop.early - stop.service - stop.leg));
  }

  /// Lowers `prices` with the insertions whose pickup follows stop `i`. To avoid branches, each feasibility
  /// test takes the maximum of several constraint violations.
  void try_pickup_after(std::span<const route_stop> stops, std::size_t i, std::int32_t seats,
                        probe_lanes& prices) {
    const travel_times& before = get_travel_times(stops[i].node);
    const travel_times& after = get_travel_times(stops[i + 1].node);
    const float departure = to_float(stops[i + 1].early - stops[i].leg);
    const float leg = to_float(stops[i].leg);
    const float slack = get_slack_after(stops, i);
    auto free_seats = static_cast<float>(seats - stops[i].load[0]);
    probe_lanes min_prices = prices;  // a local copy aliases nothing
    probe_lanes detour;               // of the pickup alone; `never` where it is infeasible
    probe_lanes wait;
    int feasible_count = 0;
    for (std::size_t s = 0; s < probe_count; ++s) {
      // A request booked after the vehicle has left this stop is too late for this leg.
      const float arrival = departure + before.to_pickup[s];
      const float violation =
          std::max(std::max(booked_[s] - departure, arrival - deadline_[s]), seats_[s] - free_seats);
      const float pickup_detour = before.to_pickup[s] + service_[s] + after.from_pickup[s] - leg;
      const float direct_detour =
          before.to_pickup[s] + 2 * service_[s] + direct_[s] + after.from_dropoff[s] - leg;
      wait[s] = waiting_weight_ * (arrival - booked_[s]);
      min_prices[s] = std::min(
          min_prices[s], wait[s] + (std::max(violation, direct_detour - slack) <= 0 ? direct_detour : never));
      detour[s] = std::max(violation, pickup_detour - slack) <= 0 ? pickup_detour : never;
      feasible_count += static_cast<int>(detour[s] < never);
    }
    for (std::size_t j = i + 1; j < stops.size() && feasible_count > 0; ++j) {
      const bool last = j + 1 == stops.size();
      const travel_times& from = get_travel_times(stops[j].node);
      const travel_times& to = get_travel_times(stops[last ? j : j + 1].node);
      const float time_between = to_float(stops[j].early + stops[j].service - stops[i + 1].early);
      const float has_next = last ? 0 : 1;
      const float replaced_leg = last ? 0 : to_float(stops[j].leg);
      const float dropoff_slack = last ? never / 2 : get_slack_after(stops, j);
      free_seats = std::min(free_seats, static_cast<float>(seats - stops[j].load[0]));
      for (std::size_t s = 0; s < probe_count; ++s) {
        const float added =
            detour[s] + from.to_dropoff[s] + service_[s] + has_next * to.from_dropoff[s] - replaced_leg;
        const float ride = after.from_pickup[s] + time_between + from.to_dropoff[s];
        const float violation =
            std::max(std::max(added - dropoff_slack, ride - max_ride_[s]), seats_[s] - free_seats);
        min_prices[s] = std::min(min_prices[s], wait[s] + (violation <= 0 ? added : never));
      }
    }
    prices = min_prices;
  }

  const instance<M>* instance_;
  std::span<const probe<place>, probe_count> probes_;
  float waiting_weight_;
  double detour_factor_ = 1;  // the probes' travel time for each unit of straight line
  probe_lanes booked_{}, deadline_{}, direct_{}, max_ride_{}, service_{}, seats_{};
  std::vector<std::unique_ptr<travel_times>> times_;  // by node; filled on first use
};

}  // namespace routecast
