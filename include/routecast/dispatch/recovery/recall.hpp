// Moves a vehicle to its reported state. The times of its itinerary are then invalid until it is replanned.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "routecast/dispatch/state/driving.hpp"

namespace routecast::detail {

/// Returns the stop that the vehicle is driving to, or the charge that it is driving for, to its itinerary.
template <Metric M>
void recall_stop(fleet_store<M>& fleet, vehicle_id v, const active_leg<typename M::place>& active) {
  auto& vehicle = fleet.edit(v);
  auto& state = vehicle.state;
  const stop& stop = active.stop;
  fleet.emit(notice{notice_kind::recall, v, serves_rider(stop) ? stop.id : none});
  vehicle.retired = false;
  if (vehicle.has_planned_session()) {
    const auto session = std::exchange(vehicle.session, std::nullopt);
    vehicle.itinerary.insert(vehicle.itinerary.begin(), {stop_kind::charge, session->station, session->begin,
                                                         session->until - session->charging_from});
  }
  if (!serves_rider(stop)) return;
  vehicle.itinerary.insert(vehicle.itinerary.begin(), stop);
  if (vehicle.history) std::erase(vehicle.history->stops, service_stop{stop.kind, stop.id});
  if (active.committed) state.committed.insert(state.committed.begin(), {stop.kind, stop.id});
  if (stop.kind == stop_kind::pickup) state.aboard.pop_back();
  if (stop.kind == stop_kind::dropoff) state.aboard.push_back({stop.id, active.boarded});
}

/// The vehicle completes its leg `later` than planned, and the stop at its end returns to the itinerary.
template <Metric M>
void convert_leg_to_move(fleet_store<M>& fleet, vehicle_id v, double later) {
  auto& vehicle = fleet.edit(v);
  active_leg<typename M::place> active = vehicle.current_leg.value();
  recall_stop(fleet, v, active);
  active.arrival = std::max(active.arrival, fleet.now()) + later;
  active.stop = {stop_kind::move, 0, active.arrival};
  active.committed = false;
  vehicle.next_errand_time = vehicle.state.shift.earliest = active.arrival;
  fleet.emit({v, active.stop, vehicle.state.start, vehicle.state.battery.level});
  vehicle.current_leg = std::move(active);
}

/// Returns the vehicle's planned position now: on a network the next node, and in a table the nearer end of
/// its leg.
template <Metric M>
typename M::place estimate_position(const fleet_store<M>& fleet, vehicle_id v) {
  const auto& vehicle = fleet.vehicles()[v];
  const auto& active = vehicle.current_leg;
  if (!active || fleet.now() >= active->arrival) return vehicle.state.start;
  const double part = std::max(0.0, (fleet.now() - active->left) / (active->arrival - active->left));
  if constexpr (NetworkMetric<M>)
    return fleet.setting().travel.advance(active->from, vehicle.state.start, fleet.now() - active->left);
  if constexpr (ContinuousMetric<M>)
    return fleet.setting().travel.toward(active->from, vehicle.state.start, part);
  return part < 0.5 ? active->from : vehicle.state.start;
}

/// Puts the vehicle at `here` now, unplugged. Without a `level`, it has used the energy of the direct leg.
template <Metric M>
void set_position(fleet_store<M>& fleet, vehicle_id v, const typename M::place& here,
                  std::optional<double> level = {}) {
  auto& vehicle = fleet.edit(v);
  auto& state = vehicle.state;
  double moving_since = vehicle.free_at();
  if (auto active = std::exchange(vehicle.current_leg, std::nullopt)) {
    if (!TriangularMetric<M> && active->stop.kind == stop_kind::move && !vehicle.has_planned_session()) {
      // The only path to its next stop may go through it.
      vehicle.itinerary.insert(vehicle.itinerary.begin(), {stop_kind::move, vehicle.waypoints.size()});
      vehicle.waypoints.push_back(state.start);
    }
    recall_stop(fleet, v, *active);
    for (; !active->breaks.empty() && active->breaks.back().begin >= fleet.now(); active->breaks.pop_back()) {
      fleet.emit(notice{notice_kind::recall, v});
      state.breaks.insert(state.breaks.begin(), vehicle.terms.breaks[--vehicle.breaks_taken]);
      vehicle.itinerary.insert(vehicle.itinerary.begin(), active->breaks.back());
    }
    if (std::ranges::count(vehicle.itinerary, stop_kind::rest, &stop::kind) == std::ssize(vehicle.itinerary))
      vehicle.itinerary.clear();
    state.start = active->from;
    state.battery.level = active->level;
    moving_since = active->left;
    state.shift.earliest = active->free_since;
    if (!active->breaks.empty())
      state.shift.earliest =
          active->breaks.back().begin + vehicle.terms.breaks[active->breaks.back().id].duration;
  } else if (const auto& session = vehicle.session;
             session && session->is_planned && session->station != none) {
    const double left = session->until - std::max(fleet.now(), session->charging_from);
    vehicle.itinerary.insert(vehicle.itinerary.begin(),
                             {stop_kind::charge, session->station, fleet.now(), left});
  }
  leave_station(fleet, v);
  const double direct = fleet.travel(state.start, here);
  const double driven = direct < infinity ? direct : std::max(0.0, fleet.now() - moving_since);
  state.battery.level = level.value_or(std::max(0.0, state.battery.level - driven * state.battery.drain));
  state.start = here;
  state.shift.earliest = std::max(fleet.now(), vehicle.free_at());
  vehicle.next_errand_time = vehicle.ready_at(fleet.now());
  if (direct == 0 && !level) return;
  if (direct > 0) start_duty(vehicle, vehicle.free_at());
  fleet.emit({v, {stop_kind::move, 0, vehicle.free_at()}, here, state.battery.level});
}

}  // namespace routecast::detail
