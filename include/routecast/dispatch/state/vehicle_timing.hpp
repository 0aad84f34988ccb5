// When a live vehicle departs, and where it can go while it is idle.
#pragma once

#include <algorithm>
#include <cstddef>

#include "routecast/dispatch/state/live_vehicle.hpp"
#include "routecast/model/problem.hpp"

namespace routecast {

template <Metric M>
const auto& get_end_depot(const problem<M>& setting, const live_vehicle<typename M::place>& vehicle) {
  return setting.depots[vehicle.state.end_depots.front()];
}

/// The length of the vehicle's next `count` breaks.
template <class Place>
double sum_break_durations(const live_vehicle<Place>& vehicle, std::size_t count = unlimited) {
  double total = 0;
  for (const driver_break& rest : vehicle.state.breaks) {
    if (count-- == 0) break;
    total += rest.duration;
  }
  return total;
}

/// Returns how many breaks precede the vehicle's next stop, or its end depot.
template <class Place>
std::size_t count_next_breaks(const live_vehicle<Place>& vehicle) {
  if (vehicle.idle()) return vehicle.state.breaks.size();
  std::size_t count = 0;
  while (vehicle.itinerary[count].kind == stop_kind::rest) ++count;
  return count;
}

struct departure {
  double time = infinity;
  bool is_break = false;  ///< it only begins a break at its current place
};

/// A vehicle departs as late as possible, so that its next stop can still change. An idle one takes a break
/// as early as possible. `leg` is the travel time to that stop, or to the end depot.
template <class Place>
departure compute_departure(const live_vehicle<Place>& vehicle, double leg, double now) {
  const auto& state = vehicle.state;
  const double ready = vehicle.ready_at(now);
  const std::size_t breaks = count_next_breaks(vehicle);
  double drives = infinity;
  if (!vehicle.idle() || vehicle.must_return_to_depot()) {
    const double arrives = vehicle.idle() ? state.shift.latest : vehicle.itinerary[breaks].begin;
    const double latest = std::min(arrives - leg - sum_break_durations(vehicle, breaks), state.latest_start);
    drives = vehicle.idle() && vehicle.leaving ? ready : std::max(ready, latest);
  }
  if (breaks == 0 || vehicle.retired) return {drives};
  const double is_break = std::max(
      ready, vehicle.idle() ? state.breaks.front().window.earliest : vehicle.itinerary.front().begin);
  return is_break <= drives + feasibility_tolerance / 10 ? departure{is_break, true} : departure{drives};
}

/// Returns whether an idle vehicle could drive to `to`, take its breaks, reach its end depot in time, and
/// then drive for `to_station`. A drive `to_charge` may use the charging reserve, and all of a battery that
/// is under its limits.
template <Metric M>
bool is_repositioning_feasible(const problem<M>& setting, const live_vehicle<typename M::place>& vehicle,
                               const typename M::place& to, double to_station, double now, bool to_charge) {
  const auto& state = vehicle.state;
  const battery& battery = state.battery;
  const double drive = setting.travel(state.start, to);
  const double to_depot =
      state.end_depots.empty() ? 0 : setting.travel(to, get_end_depot(setting, vehicle).place);
  const double onward = to_depot + to_station;
  double kept = std::max(battery.reserve, battery.final_level - (to_charge ? vehicle.charging_reserve : 0));
  if (to_charge && vehicle.is_below_battery_limits()) kept = 0;
  const double leaves = vehicle.ready_at(now);
  double free = leaves + drive;
  for (const auto& [window, duration] : state.breaks) {
    if (free > window.latest) return false;
    free += duration;
  }
  double ends = free + to_depot;
  if (!state.end_depots.empty()) ends = std::max(ends, get_end_depot(setting, vehicle).window.earliest);
  if (!state.breaks.empty())
    ends = std::max(ends, state.breaks.back().window.earliest + state.breaks.back().duration);
  return drive + onward < infinity && ends <= std::min(state.shift.latest, leaves + state.max_duration) &&
         (drive + onward) * battery.drain + kept <= vehicle.level_at(leaves) + 10 * feasibility_tolerance;
}

}  // namespace routecast
