#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "routecast/model/plan.hpp"
#include "routecast/model/vehicle.hpp"
#include "routecast/route/rule_evaluator.hpp"

namespace routecast {

constexpr bool serves_rider(const stop& stop) {
  return stop.kind == stop_kind::pickup || stop.kind == stop_kind::dropoff;
}

/// Whether the capacity, skills and lock of vehicle `v` allow the request.
template <class Place>
bool allows(const auto& vehicle, vehicle_id v, const request<Place>& request) {
  return request.load.fits_in(vehicle.capacity) && (request.needs & ~vehicle.skills) == 0 &&
         (request.locked_to == none ? !vehicle.locked : request.locked_to == v);
}

/// A vehicle's use of a plug, from when it leaves for the station. A planned charge has a reserved time. A
/// top-up waits in the station's queue for a plug that nobody has reserved, and a new itinerary may end it.
struct plug_session {
  std::size_t station = none;       ///< `none` for the plug at which a plan has the vehicle start
  double begin = 0;                 ///< when it plugs in or, while it waits, next tries to
  double charging_from = infinity;  ///< infinity while it waits
  double until = infinity;
  double rate = 0;
  bool is_planned = false;
  double release_level = 0;  ///< the vehicle takes no new request until it has this much energy

  bool is_waiting() const { return charging_from == infinity; }
};

/// A vehicle's limits as they were given. Those in its state are relaxed after a disruption.
struct vehicle_limits {
  double shift_end = infinity;
  double max_duration = infinity;
  double reserve = 0;
  double final_level = 0;
  bool must_reach_station = false;
  std::vector<driver_break> breaks{};  ///< those taken included
};

/// The leg that a vehicle is driving, with the state that a recall restores.
template <class Place>
struct active_leg {
  routecast::stop stop{};
  Place from{};
  double free_since = 0;  ///< when it had become free at `from`
  double left = 0;
  double level = 0;  ///< on leaving
  double arrival = 0;
  std::vector<routecast::stop> breaks{};  ///< on the way
  double boarded = 0;                     ///< if the stop is a drop-off
  bool committed = false;
};

/// A vehicle in service. For planning, a stop is complete once the vehicle departs for it.
template <class Place>
struct live_vehicle {
  /// Its place, time, energy and riders when it is next free. Riders are identified by booking.
  vehicle<Place> state;
  /// The stops that it has not departed for, without the end depot and the breaks after its last stop.
  std::vector<stop> itinerary{};
  bool has_moved = false;
  bool retired = false;
  bool leaving = false;   ///< it retires once its itinerary is done
  double held_until = 0;  ///< by a delay
  std::size_t breaks_taken = 0;
  double charging_reserve = 0;     ///< the part of its final level that a trip to a station may use
  std::vector<Place> waypoints{};  ///< of the `move` stops in its itinerary
  std::vector<Place> heading{};    ///< the target of its repositioning while it is idle: one place or none
  vehicle_limits terms{};
  std::optional<plug_session> session{};
  std::optional<active_leg<Place>> current_leg{};
  double next_errand_time = 0;  ///< when it next asks for an errand, if it is idle
  double due = infinity;        ///< the time of its next event
  /// The pickups and drop-offs that it has departed for. It is kept only for a fleet with `route_rules`.
  std::optional<detail::route_history> history{};

  const detail::route_history* get_history() const { return history ? &*history : nullptr; }

  double free_at() const { return state.shift.earliest; }
  bool idle() const { return itinerary.empty(); }

  bool may_serve(vehicle_id v, const request<Place>& request) const { return allows(state, v, request); }

  bool must_return_to_depot() const {
    return !retired && !state.end_depots.empty() && (has_moved || state.drives_when_unused);
  }

  /// Returns whether a disruption has lowered its reserve or final level.
  bool is_below_battery_limits() const {
    return state.battery.reserve < terms.reserve || state.battery.final_level < terms.final_level;
  }

  bool has_planned_session() const { return session && session->is_planned; }

  double level_at(double time) const {
    if (!session || time <= session->charging_from) return state.battery.level;
    const double gain = session->rate * (std::min(time, session->until) - session->charging_from);
    return std::min(state.battery.capacity, state.battery.level + gain);
  }

  /// Returns the earliest time at which it could depart.
  double ready_at(double now) const {
    return std::max({now, free_at(), held_until, has_planned_session() ? session->until : now});
  }

  /// Returns the earliest time at which it could depart for a new request; infinity while it waits for a plug
  /// under its `release_level`.
  double available_at(double now) const {
    const double deficit = session && idle() ? session->release_level - state.battery.level : 0;
    if (deficit <= 0) return ready_at(now);
    return std::max(ready_at(now),
                    std::min(session->until, session->charging_from + deficit / session->rate));
  }

  /// Returns the latest time at which it could depart for a new request.
  double latest_departure() const {
    return retired || leaving
               ? -infinity
               : std::min({state.shift.latest, state.latest_start, std::numeric_limits<double>::max()});
  }

  bool is_waiting_for_plug(double now) const {
    return available_at(now) == infinity && ready_at(now) <= latest_departure();
  }
  bool is_on_duty(double now) const { return available_at(now) <= latest_departure(); }
};

/// A policy's instruction to an idle vehicle. By default the vehicle stays where it is.
template <class Place>
struct errand {
  std::size_t charge_at = none;  ///< a station
  double release_level = 0;      ///< the battery level under which it then takes no request
  std::optional<Place> move_to{};
  double ask_again_at = infinity;  ///< if it stays
  bool keeps_heading = false;
};

/// A stop that the vehicle has departed for, or a completed charge. A disruption can `recall` it.
template <class Place>
struct driven_stop {
  vehicle_id vehicle = 0;
  routecast::stop stop{};
  Place place{};
  double battery_level = 0;  ///< on leaving
};

}  // namespace routecast
