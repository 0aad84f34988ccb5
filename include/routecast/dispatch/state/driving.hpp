// Moves a live vehicle through its itinerary.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/state/charging.hpp"

namespace routecast::detail {

/// Records the vehicle's first departure, at `time`, which turns its duration limit into a deadline.
template <class Place>
void start_duty(live_vehicle<Place>& vehicle, double time) {
  if (std::exchange(vehicle.has_moved, true)) return;
  auto& state = vehicle.state;
  vehicle_limits& terms = vehicle.terms;
  state.shift.latest = std::min(state.shift.latest, time + std::exchange(state.max_duration, infinity));
  terms.shift_end = std::min(terms.shift_end, time + std::exchange(terms.max_duration, infinity));
  state.latest_start = infinity;
  if (vehicle.history) vehicle.history->start = time;
}

/// Takes the next break, at its planned time if it has one, and not before `ready`. Returns when it ends.
template <Metric M>
double take_break(fleet_store<M>& fleet, vehicle_id v, double ready, std::vector<stop>& taken) {
  auto& vehicle = fleet.edit(v);
  const driver_break rest = vehicle.state.breaks.front();
  const double begin =
      std::max(ready, vehicle.idle() ? rest.window.earliest : vehicle.itinerary.front().begin);
  if (!vehicle.idle()) vehicle.itinerary.erase(vehicle.itinerary.begin());
  vehicle.state.breaks.erase(vehicle.state.breaks.begin());
  taken.push_back({stop_kind::rest, vehicle.breaks_taken++, begin});
  fleet.emit({v, taken.back(), vehicle.state.start, vehicle.state.battery.level});
  return begin + rest.duration;
}

/// Departs now for `stop`, with `breaks` breaks on the leg. A move or an end begins on arrival.
template <Metric M>
active_leg<typename M::place>& start_leg(fleet_store<M>& fleet, vehicle_id v, stop stop,
                                         const visit<typename M::place>& to, std::size_t breaks = 0) {
  auto& vehicle = fleet.edit(v);
  auto& state = vehicle.state;
  const double leaves = vehicle.ready_at(fleet.now());
  const double leg = fleet.travel(state.start, to.place);
  start_duty(vehicle, leaves);
  auto& active = vehicle.current_leg.emplace(
      active_leg<typename M::place>{stop, state.start, vehicle.free_at(), leaves, state.battery.level,
                                    leaves + leg + sum_break_durations(vehicle, breaks)});
  for (double rested = leaves; active.breaks.size() < breaks;
       active.arrival = std::max(active.arrival, rested))
    rested = take_break(fleet, v, rested, active.breaks);
  if (!serves_rider(stop)) active.stop.begin = std::max(active.arrival, to.window.earliest);
  state.battery.level = std::max(0.0, state.battery.level - leg * state.battery.drain);
  state.start = to.place;
  vehicle.next_errand_time = state.shift.earliest = active.stop.begin + to.service;
  fleet.emit({v, active.stop, to.place, state.battery.level});
  return active;
}

template <Metric M>
void drive_to_rider(fleet_store<M>& fleet, vehicle_id v, const stop& next, std::size_t breaks) {
  auto& state = fleet.edit(v).state;
  const auto& promise = fleet.booking(next.id).promise;
  lateness late = fleet.booking(next.id).actual;
  const bool boards = next.kind == stop_kind::pickup;
  auto& active = start_leg(fleet, v, next, boards ? promise.pickup : promise.dropoff, breaks);
  state.fixed_cost = 0;
  if (auto& history = fleet.edit(v).history) history->stops.push_back({next.kind, next.id});
  active.committed = !state.committed.empty();
  if (active.committed) state.committed.erase(state.committed.begin());
  if (boards) {
    state.aboard.push_back({next.id, state.shift.earliest});
    late.pickup = get_excess(promise.pickup.window.latest, next.begin);
  } else {
    const auto rider = std::ranges::find(state.aboard, next.id, &rider::request);
    active.boarded = rider->boarded;
    state.aboard.erase(rider);
    late.dropoff = get_excess(promise.dropoff.window.latest, next.begin);
    late.ride = get_excess(promise.max_ride, next.begin - active.boarded);
  }
  if (late != fleet.booking(next.id).actual) fleet.edit_booking(next.id).actual = late;
}

/// Starts a break if `is_break`, and otherwise the leg to the next stop or to the end depot.
template <Metric M>
void start_next_leg(fleet_store<M>& fleet, vehicle_id v, bool is_break) {
  leave_station(fleet, v);
  auto& vehicle = fleet.edit(v);
  auto& state = vehicle.state;
  if (is_break) {
    std::vector<stop> taken;
    if (!vehicle.idle()) start_duty(vehicle, fleet.now());
    vehicle.next_errand_time = state.shift.earliest =
        take_break(fleet, v, vehicle.ready_at(fleet.now()), taken);
    return;
  }
  const std::size_t breaks = count_next_breaks(vehicle);
  if (vehicle.idle()) {
    const auto& depot = get_end_depot(fleet.setting(), vehicle);
    start_leg(fleet, v, {stop_kind::end, state.end_depots.front()}, {depot.place, depot.window}, breaks);
    vehicle.retired = true;
    return;
  }
  const stop next = vehicle.itinerary[breaks];
  const auto there = fleet.place_of(vehicle, next);
  // On a network every drive goes node by node, so that it can be diverted at the next.
  if ((NetworkMetric<M> || state.aboard.empty()) && breaks == 0) {
    if (const auto part =
            fleet.get_leg_end(state.start, there, NetworkMetric<M> ? 0 : fleet.record().empty_leg)) {
      start_leg(fleet, v, {stop_kind::move}, {*part});
      return;
    }
  }
  if (serves_rider(next)) {
    drive_to_rider(fleet, v, next, breaks);
  } else {
    start_leg(fleet, v, {stop_kind::move}, {there}, breaks);
  }
  vehicle.itinerary.erase(vehicle.itinerary.begin());
  if (next.kind == stop_kind::charge) {
    const auto& station = fleet.setting().stations[next.id];
    const double from = next.begin + station.service;
    vehicle.session = plug_session{next.id, next.begin, from, from + next.charge_time, station.rate, true};
  }
}

/// Completes the vehicle's current leg, whose stop can then no longer be recalled.
template <Metric M>
void arrive(fleet_store<M>& fleet, vehicle_id v) {
  const auto active = std::exchange(fleet.edit(v).current_leg, std::nullopt);
  if (!active || active->stop.kind != stop_kind::dropoff) return;
  fleet.emit(notice{notice_kind::delivered, v, active->stop.id, fleet.booking(active->stop.id).actual});
  fleet.forget(active->stop.id);
}

}  // namespace routecast::detail
