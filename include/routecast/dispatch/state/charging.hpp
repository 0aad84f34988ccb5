// Who holds each station's plugs. Planned charges reserve them, and top-ups share the rest in order of
// arrival.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "routecast/dispatch/state/fleet_store.hpp"
#include "routecast/route/plug_calendar.hpp"

namespace routecast::detail {

/// Calls `visit(station, time_window, vehicle)` for each time that a plug is held, at `only_station` or, with
/// `none`, at all. `vehicle` is the one whose itinerary holds it, or `none` if replanning cannot free it.
template <Metric M, class Visit>
void for_each_held_plug(const fleet_store<M>& fleet, std::size_t only_station, Visit&& visit) {
  const auto& stations = fleet.setting().stations;
  const auto is_selected = [&](std::size_t s) {
    return s != none && (only_station == none || s == only_station);
  };
  const auto visit_session = [&](const std::optional<plug_session>& session) {
    if (session && !session->is_waiting() && is_selected(session->station))
      visit(session->station, time_window{session->begin, session->until}, none);
  };
  for (std::size_t s = only_station == none ? 0 : only_station; s < stations.size() && is_selected(s); ++s) {
    for (const time_window& time : stations[s].taken) visit(s, time, none);
    for (const vehicle_id v : fleet.get_queue(s)) visit_session(fleet.vehicles()[v].session);
  }
  for (const vehicle_id v : fleet.index().plug_holders()) {
    const auto& vehicle = fleet.vehicles()[v];
    if (vehicle.has_planned_session()) visit_session(vehicle.session);
    for (const stop& stop : vehicle.itinerary) {
      if (stop.kind == stop_kind::charge && is_selected(stop.id))
        visit(stop.id, time_window{stop.begin, stop.begin + stations[stop.id].service + stop.charge_time}, v);
    }
  }
}

/// Returns whether more plugs are held at some time than a station has.
template <Metric M>
bool are_plugs_overbooked(const fleet_store<M>& fleet) {
  plug_calendar calendar;
  bool is_overbooked = false;
  for_each_held_plug(fleet, none, [&](std::size_t s, time_window time, vehicle_id /*holder*/) {
    is_overbooked |= !calendar.is_free(s, fleet.setting().stations[s].plugs, time);
    calendar.book(s, time);
  });
  return is_overbooked;
}

/// Returns the first time from now on in which station `s` has a free plug for `length` or longer.
template <Metric M>
time_window find_free_slot(const fleet_store<M>& fleet, std::size_t s, double length) {
  const std::size_t plugs = fleet.setting().stations[s].plugs;
  if (plugs == unlimited) return {fleet.now(), infinity};
  plug_calendar calendar;
  for_each_held_plug(fleet, s, [&](std::size_t, time_window time, vehicle_id) { calendar.book(s, time); });
  time_window first{infinity, infinity};
  calendar.for_each_slot(s, plugs, {fleet.now(), infinity}, [&](const time_window& slot) {
    const double begin = std::max(fleet.now(), slot.earliest);
    if (begin < first.earliest && begin + length <= slot.latest) first = {begin, slot.latest};
  });
  return first;
}

/// Plugs in the vehicles that wait at station `s`, in order of arrival, while it has free plugs. A slot must
/// last for a quarter of the vehicle's full charge.
template <Metric M>
void allocate_plugs(fleet_store<M>& fleet, std::size_t s) {
  const auto& station = fleet.setting().stations[s];
  const double now = fleet.now();
  // Plugging in must not make a vehicle late for its next departure.
  const auto get_arrival = [&](vehicle_id v) {
    const auto& vehicle = fleet.vehicles()[v];
    const bool waits =
        vehicle.session->is_waiting() && !vehicle.current_leg && vehicle.free_at() <= now &&
        now + station.service <= std::min(fleet.get_departure(vehicle).time, vehicle.state.shift.latest);
    return waits ? vehicle.free_at() : infinity;
  };
  for (bool has_plug = station.window.earliest <= now && now <= station.window.latest; has_plug;) {
    const auto queue = fleet.get_queue(s);
    const auto first = std::ranges::min_element(queue, {}, get_arrival);
    if (first == queue.end() || get_arrival(*first) == infinity) return;
    auto& vehicle = fleet.edit(*first);
    battery& battery = vehicle.state.battery;
    plug_session& session = *vehicle.session;
    const double full_charge_time = (battery.capacity - battery.level) / station.rate;
    const time_window slot = find_free_slot(fleet, s, station.service + full_charge_time / 4);
    session.begin = slot.earliest;
    has_plug = slot.earliest == now;
    if (has_plug) {
      vehicle.state.shift.earliest = session.charging_from = now + station.service;
      const double end = std::min(session.charging_from + full_charge_time, vehicle.state.shift.latest);
      session.until = std::min(end, slot.latest);
      // A route may count on energy that is yet to flow only if no reservation ends the session early.
      if (end <= slot.latest) battery.plugged_rate = station.rate;
      if (end > slot.latest) session.release_level = 0;
    }
    fleet.refresh(*first);
  }
}

/// Ends the vehicle's plug session now, if it has one, and reports the charge.
template <Metric M>
void leave_station(fleet_store<M>& fleet, vehicle_id v) {
  auto& vehicle = fleet.edit(v);
  if (!vehicle.session) return;
  const plug_session session = *std::exchange(vehicle.session, std::nullopt);
  const bool has_begun = !session.is_waiting() && session.begin <= fleet.now();
  battery& battery = vehicle.state.battery;
  double charge_time = 0;
  if (has_begun) {
    const double until = std::max(session.charging_from, std::min(fleet.now(), session.until));
    charge_time = until - session.charging_from;
    // The extra time keeps rounding from leaving the battery just short of full.
    battery.level =
        std::min(battery.capacity,
                 battery.level + session.rate * (until + feasibility_tolerance / 10 - session.charging_from));
    battery.plugged_rate = 0;
    vehicle.state.shift.earliest = vehicle.next_errand_time = until;
  }
  if (session.station == none) return;
  const auto& station = fleet.setting().stations[session.station];
  if (has_begun) {
    const stop charge{stop_kind::charge, session.station, session.charging_from - station.service,
                      charge_time};
    fleet.emit({v, charge, station.place, battery.level});
  }
  std::erase(fleet.edit_queue(session.station), v);
  allocate_plugs(fleet, session.station);
}

}  // namespace routecast::detail
