#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/events.hpp"
#include "routecast/dispatch/policy/refusal.hpp"
#include "routecast/dispatch/recovery/recall.hpp"
#include "routecast/dispatch/recovery/recovery.hpp"
#include "routecast/dispatch/recovery/restore_feasibility.hpp"

namespace routecast::detail {

/// Applies each kind of disruption to a fleet, and replans. An invalid event throws `input_error`, after
/// which the caller must `undo` the fleet.
template <Metric M, class Rules>
class disruptions {
 public:
  using place = typename M::place;

  disruptions(fleet_state<M, Rules>& fleet, random_engine& random) : fleet_(&fleet), random_(&random) {}

  void operator()(const cancellation& event) {
    const auto& vehicle = get_assigned_vehicle(event.request);
    const auto rider = std::ranges::find(vehicle.state.aboard, event.request, &rider::request);
    const bool rides = rider != vehicle.state.aboard.end()
                           ? rider->boarded < fleet().now()
                           : is_driving_to(vehicle, stop_kind::dropoff, event.request);
    validator{request_ref(event.request)}.require(!rides,
                                                  "the rider is aboard; report a no-show if they are not");
    withdraw(event.request, notice_kind::cancelled);
  }

  void operator()(const no_show& event) {
    get_assigned_vehicle(event.request);
    withdraw(event.request, notice_kind::no_show);
  }

  void operator()(const delay& event) {
    const vehicle_id v = event.vehicle;
    require_in_service(v).require_amount("delay", event.length);
    if (fleet().vehicles()[v].current_leg) {
      convert_leg_to_move(fleet(), v, event.length);
    } else {
      // A charge in progress continues, and the delay may overlap it.
      auto& vehicle = fleet().edit(v);
      vehicle.next_errand_time = vehicle.held_until =
          std::max({fleet().now(), vehicle.free_at(), vehicle.held_until}) + event.length;
    }
    replan(v);
  }

  void operator()(const position_report<place>& event) {
    const vehicle_id v = event.vehicle;
    const validator test = require_in_service(v);
    test.require_place("place", fleet().setting().travel, event.place);
    const auto& vehicle = fleet().vehicles()[v];
    if (event.battery_level) {
      test.require_amount("battery_level", *event.battery_level);
      test.require(vehicle.state.battery.limited(), "battery_level is given, but it has no battery");
      test.require(*event.battery_level <= vehicle.state.battery.capacity,
                   "battery_level must be <= the capacity {}, got {}", vehicle.state.battery.capacity,
                   *event.battery_level);
    } else if (!vehicle.current_leg && fleet().travel(vehicle.state.start, event.place) == 0) {
      return;
    }
    set_position(fleet(), v, event.place, event.battery_level);
    replan(v);
  }

  void operator()(const breakdown<place>& event) {
    const validator test = require_in_service(event.vehicle);
    if (event.place) test.require_place("place", fleet().setting().travel, *event.place);
    set_position(fleet(), event.vehicle,
                 event.place ? *event.place : estimate_position(fleet(), event.vehicle));
    take_out_of_service(event.vehicle);
  }

  void operator()(const vehicle_joins<place>& event) {
    const vehicle_id v = event.as == none ? fleet().vehicles().size() : event.as;
    const validator test{vehicle_ref(v)};
    const problem<M>& setting = fleet().setting();
    if (event.as != none) {
      const auto& old = get_vehicle(v);
      const bool ended = old.retired || (old.idle() && !old.must_return_to_depot() &&
                                         old.state.shift.latest < fleet().now());
      test.require(ended && !old.current_leg, "it is still in service");
      leave_station(fleet(), v);
    }
    test.require(v < max_vehicles, "the fleet is past the limit of {} vehicles", max_vehicles);
    vehicle<place> given = event.vehicle;
    given.shift.earliest = std::max(given.shift.earliest, fleet().now());
    validate(setting.travel, event.vehicle, test);
    test.require(given.shift.earliest <= std::min(given.shift.latest, given.latest_start),
                 "its shift or latest_start is before the current time {}", fleet().now());
    validate(given.breaks, given.shift, test);
    test.require(given.aboard.empty() && given.committed.empty(), "aboard and committed must be empty");
    test.require(!given.battery.must_reach_station || fleet().can_charge(),
                 "battery.must_reach_station is set, but no station is usable");
    for (const std::size_t d : given.end_depots)
      test.require(d < setting.depots.size(), "there is no depot {}", d);
    std::vector<std::size_t> arrivals(setting.depots.size());
    for (vehicle_id other = 0; other < fleet().vehicles().size(); ++other) {
      for (const std::size_t d : fleet().vehicles()[other].state.end_depots)
        arrivals[d] += other == v ? 0 : 1;
    }
    assign_end_depot(setting, given, arrivals, test);
    fleet().add_vehicle(v, make_vehicle_state(setting, std::move(given), fleet().record().plans_charges));
    fleet().emit(notice{notice_kind::joined, v});
    replan(v);
  }

  void operator()(const vehicle_leaves& event) {
    const vehicle_id v = event.vehicle;
    require_in_service(v);
    if (fleet().vehicles()[v].retired) return;
    auto& vehicle = fleet().edit(v);
    vehicle.leaving = true;
    vehicle.state.committed.clear();
    vehicle.state.breaks.clear();
    std::erase_if(vehicle.itinerary, [](const stop& stop) { return stop.kind == stop_kind::rest; });
    std::vector<request_id> displaced;
    for (const stop& stop : vehicle.itinerary) {
      if (stop.kind == stop_kind::pickup) displaced.push_back(stop.id);
    }
    replan(v, displaced, displaced);
  }

 private:
  fleet_state<M, Rules>& fleet() const { return *fleet_; }

  const live_vehicle<place>& get_vehicle(vehicle_id v) const {
    validator{vehicle_ref(v)}.require(v < fleet().vehicles().size(), "there is no such vehicle");
    return fleet().vehicles()[v];
  }

  validator require_in_service(vehicle_id v) const {
    const validator test{vehicle_ref(v)};
    test.require(!get_vehicle(v).retired || get_vehicle(v).current_leg, "its service has ended");
    return test;
  }

  const live_vehicle<place>& get_assigned_vehicle(request_id r) const {
    validator{request_ref(r)}.require(fleet().is_open(r),
                                      "it is not open: unknown, refused, or already over");
    return fleet().vehicles()[fleet().booking(r).vehicle];
  }

  static bool is_driving_to(const live_vehicle<place>& vehicle, stop_kind kind, request_id r) {
    return vehicle.current_leg && vehicle.current_leg->stop.kind == kind && vehicle.current_leg->stop.id == r;
  }

  /// A lock to a vehicle that cannot serve the request would leave it unserved.
  void unlock(request_id r) {
    open_request<place>& booking = fleet().edit_booking(r);
    booking.promise.locked_to = booking.limits.locked_to = none;
  }

  void withdraw(request_id r, notice_kind why) {
    const vehicle_id v = fleet().booking(r).vehicle;
    auto& vehicle = fleet().edit(v);
    if (const auto& active = vehicle.current_leg;
        active && why == notice_kind::no_show && is_last_pickup(vehicle, r)) {
      set_position(fleet(), v, place(active->from));  // it has waited there all along
    } else if (is_driving_to(vehicle, stop_kind::pickup, r) ||
               is_driving_to(vehicle, stop_kind::dropoff, r)) {
      convert_leg_to_move(fleet(), v, 0);
    }
    std::erase_if(vehicle.state.aboard, [&](const rider& rider) { return rider.request == r; });
    if (vehicle.history) std::erase(vehicle.history->stops, service_stop{stop_kind::pickup, r});
    fleet().emit(notice{why, v, r});
    replan(v, {r});
    fleet().forget(r);
  }

  /// Whether the vehicle's present leg began at this rider's pickup.
  static bool is_last_pickup(const live_vehicle<place>& vehicle, request_id r) {
    const auto rider = std::ranges::find(vehicle.state.aboard, r, &rider::request);
    if (rider == vehicle.state.aboard.end())
      return is_driving_to(vehicle, stop_kind::dropoff, r) &&
             vehicle.current_leg->boarded == vehicle.current_leg->free_since;
    return rider->boarded == vehicle.current_leg->free_since && !is_driving_to(vehicle, stop_kind::pickup, r);
  }

  /// Removes `withdrawn` from vehicle `v`, and replans. `displaced` are those of them that need a vehicle.
  void replan(vehicle_id v, const std::vector<request_id>& withdrawn = {},
              std::vector<request_id> displaced = {}) {
    for (const request_id r : withdrawn) remove_stops(fleet(), v, r);
    if (restore_feasibility(fleet(), v, displaced)) return reassign(v, std::move(displaced));
    if (fleet().vehicles()[v].current_leg) set_position(fleet(), v, estimate_position(fleet(), v));
    take_out_of_service(v, std::move(displaced));
  }

  /// Replans around vehicle `from`, and reports those of `displaced` that no vehicle can take.
  void reassign(vehicle_id from, std::vector<request_id> displaced) {
    for (const request_id r : displaced) unlock(r);
    displaced = recover(fleet(), from, std::move(displaced), *random_);
    for (const request_id r : displaced) {
      request<place> at_any_time = fleet().booking(r).promise;
      at_any_time.pickup.window.latest = at_any_time.dropoff.window.latest = at_any_time.max_ride = infinity;
      fleet().emit(notice{.kind = notice_kind::unserved,
                          .vehicle = from,
                          .request = r,
                          .reason = find_refusal_reason(fleet(), at_any_time)});
      fleet().forget(r);
    }
  }

  /// Makes a rider aboard a request again: due for pickup here now, and at the drop-off as before.
  void convert_rider_to_request(vehicle_id v, const rider& rider) {
    open_request<place>& booking = fleet().edit_booking(rider.request);
    request<place>& promise = booking.promise;
    time_window& arrival = promise.dropoff.window;
    promise.pickup.place = fleet().vehicles()[v].state.start;
    promise.pickup.window = {fleet().now(), fleet().now()};
    arrival.latest = std::clamp(rider.boarded + promise.max_ride, arrival.earliest, arrival.latest);
    booking.actual = {};
    booking.expect({});
    fleet().emit(notice{notice_kind::put_off, v, rider.request});
  }

  void take_out_of_service(vehicle_id v, std::vector<request_id> displaced = {}) {
    leave_station(fleet(), v);
    auto& vehicle = fleet().edit(v);
    fleet().emit(notice{notice_kind::out_of_service, v});
    for (const rider& rider : std::exchange(vehicle.state.aboard, {})) convert_rider_to_request(v, rider);
    for (const stop& stop : vehicle.itinerary) {
      if (stop.kind == stop_kind::dropoff) displaced.push_back(stop.id);
    }
    vehicle.retired = true;
    vehicle.state.committed.clear();
    vehicle.state.end_depots.clear();
    fleet().assign(v, {});
    reassign(v, std::move(displaced));
  }

  fleet_state<M, Rules>* fleet_;
  random_engine* random_;
};

}  // namespace routecast::detail
