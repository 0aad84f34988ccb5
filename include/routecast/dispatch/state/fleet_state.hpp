#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/state/driving.hpp"
#include "routecast/dispatch/state/vehicle_setup.hpp"
#include "routecast/metric/cached_metric.hpp"

namespace routecast {

/// Returns `setting` with the metric that a fleet uses: an expensive one is cached.
template <Metric M>
problem<live_metric<M>> with_live_metric(problem<M> setting) {
  auto& [travel, requests, vehicles, depots, stations, weights] = setting;
  return {live_metric<M>(std::move(travel)),
          std::move(requests),
          std::move(vehicles),
          std::move(depots),
          std::move(stations),
          weights};
}

/// The fleet as the clock runs. It executes itineraries and errands, and deletes each request at its
/// drop-off. No itinerary depends on a plug that its vehicle does not hold or has not reserved.
template <Metric M, class Rules = no_rules>
class fleet_state : public fleet_store<M> {
 public:
  using place = typename M::place;

  /// Takes the fleet, depots, stations and weights of a problem that has no requests yet.
  explicit fleet_state(const problem<M>& setting, Rules rules = {})
      : fleet_state(setting, make_initial_record(setting), std::move(rules)) {
    for (vehicle_id v = 0; v < this->vehicles().size(); ++v) this->reschedule(v);
    this->commit();
  }

  /// Resumes from another fleet's `record()`.
  fleet_state(problem<M> setting, fleet_record<place> record, Rules rules = {})
      : fleet_store<M>(std::move(setting), start_histories(std::move(record))), rules_(std::move(rules)) {}

  /// The user's constraints and costs, which every new itinerary must be planned under.
  const Rules& rules() const { return rules_; }

  /// Adds `vehicle` as vehicle `v`, which is a new id or that of one whose service has ended.
  void add_vehicle(vehicle_id v, live_vehicle<place> vehicle) {
    start_history(vehicle);
    this->put_vehicle(v, std::move(vehicle));
  }

  /// Gives vehicle `v` an `itinerary`, which must be feasible from its state at `available_at`, with a free
  /// plug for each charge. The id of a `move` is an index in `waypoints`.
  void assign(vehicle_id v, std::vector<stop> itinerary, std::vector<place> waypoints = {}) {
    while (!itinerary.empty() && itinerary.back().kind == stop_kind::rest) itinerary.pop_back();
    auto& vehicle = this->edit(v);
    std::size_t breaks = vehicle.breaks_taken;
    for (stop& stop : itinerary) {
      if (stop.kind == stop_kind::rest) stop.id = breaks++;
      if (stop.kind == stop_kind::dropoff && this->booking(stop.id).vehicle != v)
        this->edit_booking(stop.id).vehicle = v;
    }
    vehicle.next_errand_time = vehicle.ready_at(this->now());
    vehicle.heading.clear();
    vehicle.itinerary = std::move(itinerary);
    vehicle.waypoints = std::move(waypoints);
    this->mark_replanned(v);
    this->refresh(v);
  }

  /// Sets the `heading` of idle vehicle `v` to `to`. It asks its policy for an errand as soon as it is ready.
  void call(vehicle_id v, const place& to) {
    auto& vehicle = this->edit(v);
    vehicle.heading.assign(1, to);
    vehicle.next_errand_time = vehicle.ready_at(this->now());
    this->refresh(v);
  }

  /// Processes every event before `time`, in order, and calls `get_errand(v)` for each idle vehicle. At
  /// `infinity`, vehicles with an end depot then drive there.
  template <class GetErrand>
  void advance_to(double time, GetErrand&& get_errand) {
    process_events_until(time, get_errand);
    if (time == infinity) {
      for (vehicle_id v = 0; v < this->vehicles().size(); ++v) {
        if (!this->vehicles()[v].must_return_to_depot()) continue;
        detail::start_next_leg(*this, v, false);
        detail::arrive(*this, v);
        this->refresh(v);
      }
    }
    this->set_clock(time);
  }

 private:
  /// Rules see a vehicle's whole route, so with rules it has a history, which begins with the riders aboard.
  static void start_history(live_vehicle<place>& vehicle) {
    if (Rules::empty || vehicle.history) return;
    auto& history = vehicle.history.emplace();
    if (vehicle.has_moved) history.start = vehicle.free_at();
    for (const rider& rider : vehicle.state.aboard)
      history.stops.push_back({stop_kind::pickup, rider.request});
    if (const auto& leg = vehicle.current_leg; leg && leg->stop.kind == stop_kind::dropoff)
      history.stops.insert(history.stops.end(),
                           {{stop_kind::pickup, leg->stop.id}, {stop_kind::dropoff, leg->stop.id}});
  }

  static fleet_record<place> start_histories(fleet_record<place> record) {
    for (auto& vehicle : record.vehicles) start_history(vehicle);
    return record;
  }

  static fleet_record<place> make_initial_record(const problem<M>& setting) {
    validate(setting);
    validator("dispatcher")
        .require(setting.requests.empty(), "setting.requests must be empty; book them, or give their plan");
    return detail::make_fleet_record(setting, false);
  }

  template <class GetErrand>
  void process_events_until(double time, GetErrand& get_errand) {
    for (vehicle_id v = 0; (v = this->next_event(time)) != none;) {
      const auto& vehicle = this->vehicles()[v];
      if (vehicle.current_leg) {
        detail::arrive(*this, v);
        this->reschedule(v);
        continue;
      }
      if (const departure next = this->get_departure(vehicle); next.time <= this->now()) {
        detail::start_next_leg(*this, v, next.is_break);
      } else if (vehicle.session && vehicle.session->is_waiting()) {
        this->edit(v).session->begin = infinity;
        detail::allocate_plugs(*this, vehicle.session->station);
      } else if (vehicle.session) {
        detail::leave_station(*this, v);
        this->edit(v).next_errand_time = vehicle.ready_at(this->now());
      } else if (vehicle.leaving) {
        this->edit(v).retired = true;
      } else {
        restore_battery_limits(v);
        run_errand(v, get_errand(v));
      }
      this->refresh(v);
    }
  }

  /// Restores the battery limits of idle vehicle `v`, if it has the energy to keep them.
  void restore_battery_limits(vehicle_id v) {
    auto& vehicle = this->edit(v);
    battery& battery = vehicle.state.battery;
    routecast::battery full = battery;
    full.reserve = vehicle.terms.reserve;
    full.final_level = vehicle.terms.final_level;
    full.must_reach_station = vehicle.terms.must_reach_station;
    if (full == battery) return;
    std::swap(battery, full);
    if (!this->can_reposition(v, vehicle.state.start)) battery = full;
  }

  /// The drive to a station may have used more of the reserve.
  void relax_battery_limits(live_vehicle<place>& vehicle) const {
    battery& battery = vehicle.state.battery;
    if (!vehicle.is_below_battery_limits()) return;
    const double to_depot =
        vehicle.must_return_to_depot()
            ? this->travel(vehicle.state.start, get_end_depot(this->setting(), vehicle).place)
            : 0;
    battery.final_level = std::clamp(battery.level - to_depot * battery.drain, 0.0, battery.final_level);
    battery.reserve = std::min(battery.reserve, battery.final_level);
  }

  void run_errand(vehicle_id v, const errand<place>& errand) {
    auto& vehicle = this->edit(v);
    vehicle.next_errand_time = errand.ask_again_at > this->now() ? errand.ask_again_at : infinity;
    if (!errand.keeps_heading) vehicle.heading.clear();
    if (!vehicle.is_on_duty(this->now())) return;
    if (errand.charge_at != none) {
      send_to_station(v, errand);
    } else if (errand.move_to && this->travel(vehicle.state.start, *errand.move_to) > 0 &&
               this->can_reposition(v, *errand.move_to)) {
      detail::start_leg(*this, v, {stop_kind::move}, {*errand.move_to});
    }
  }

  void send_to_station(vehicle_id v, const errand<place>& errand) {
    auto& vehicle = this->edit(v);
    const auto& station = this->setting().stations.at(errand.charge_at);
    const bool has_room = vehicle.state.battery.level < vehicle.state.battery.capacity;
    const double arrival = this->now() + this->travel(vehicle.state.start, station.place);
    const bool in_time =
        arrival <= station.window.latest && arrival + station.service < vehicle.state.shift.latest;
    if (!has_room || !station.usable() || !in_time || !this->can_reposition(v, station.place, true)) return;
    if (arrival > this->now()) detail::start_leg(*this, v, {stop_kind::move}, {station.place});
    relax_battery_limits(vehicle);
    vehicle.session =
        plug_session{.station = errand.charge_at,
                     .begin = station.window.earliest,
                     .rate = station.rate,
                     .release_level = std::min(errand.release_level, vehicle.state.battery.capacity)};
    this->edit_queue(errand.charge_at).push_back(v);
  }

  [[no_unique_address]] Rules rules_;
};

}  // namespace routecast
