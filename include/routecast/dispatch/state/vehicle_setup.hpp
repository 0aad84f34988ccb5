// Converts the vehicles of a problem to live vehicles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/state/fleet_store.hpp"
#include "routecast/model/validate.hpp"

namespace routecast::detail {

/// Gives `vehicle` one end depot: the nearest to its start that is not full. `arrivals` counts by depot.
template <Metric M>
void assign_end_depot(const problem<M>& setting, vehicle<typename M::place>& vehicle,
                      std::vector<std::size_t>& arrivals, const validator& test) {
  if (vehicle.end_depots.empty()) return;
  const auto rank = [&](std::size_t d) {
    return std::pair<bool, double>(arrivals[d] >= setting.depots[d].max_vehicles,
                                   setting.travel(vehicle.start, setting.depots[d].place));
  };
  const std::size_t nearest = std::ranges::min(vehicle.end_depots, {}, rank);
  test.require(!rank(nearest).first, "each of its end_depots has reached max_vehicles");
  ++arrivals[nearest];
  vehicle.end_depots = {nearest};
}

/// Returns the energy of a round trip from the end depot to a station. A vehicle that keeps it can always
/// return through a station, and so never depends on getting a plug there.
template <Metric M>
double get_charging_reserve(const problem<M>& setting, const live_vehicle<typename M::place>& vehicle) {
  const battery& battery = vehicle.state.battery;
  const auto& to_depot = get_end_depot(setting, vehicle).place;
  double round_trip = infinity;
  for (const auto& station : setting.stations) {
    if (station.usable())
      round_trip = std::min<double>(
          round_trip, setting.travel(to_depot, station.place) + setting.travel(station.place, to_depot));
  }
  const double reserve = round_trip < infinity ? round_trip * battery.drain : 0;
  return battery.limited() && 2 * reserve <= battery.capacity - battery.final_level ? reserve : 0;
}

/// Returns the live state of `given`, which has at most one end depot. With `follows_plan` it gains no limit.
template <Metric M>
auto make_vehicle_state(const problem<M>& setting, vehicle<typename M::place> given, bool plans_charges,
                        bool follows_plan = false) {
  live_vehicle<typename M::place> vehicle{std::move(given)};
  auto& state = vehicle.state;
  battery& battery = state.battery;
  battery.level = battery.initial_level();
  battery.plugged_rate = 0;
  battery.final_level = std::max(battery.final_level, battery.reserve);
  if (state.end_depots.empty()) {
    battery.must_reach_station |=
        !follows_plan && std::ranges::any_of(setting.stations, &station<typename M::place>::usable);
  } else {
    state.shift.latest = std::min(state.shift.latest, get_end_depot(setting, vehicle).window.latest);
    if (!plans_charges)
      battery.final_level += vehicle.charging_reserve = get_charging_reserve(setting, vehicle);
  }
  vehicle.terms = {state.shift.latest,  state.max_duration,         battery.reserve,
                   battery.final_level, battery.must_reach_station, state.breaks};
  vehicle.next_errand_time = vehicle.free_at();
  return vehicle;
}

/// Returns the record of a valid problem's fleet before any booking. `routes` fix their own end depots.
template <Metric M>
fleet_record<typename M::place> make_fleet_record(const problem<M>& setting, bool plans_charges,
                                                  const std::vector<planned_route>& routes = {}) {
  std::vector<std::size_t> arrivals(setting.depots.size());
  std::vector<const stop*> last_stops(setting.vehicles.size());
  for (const auto& [v, stops] : routes) {
    last_stops[v] = &stops.back();
    if (stops.back().kind == stop_kind::end) ++arrivals[stops.back().id];
  }
  fleet_record<typename M::place> record{.plans_charges = plans_charges};
  for (vehicle_id v = 0; v < setting.vehicles.size(); ++v) {
    auto vehicle = setting.vehicles[v];
    if (last_stops[v] == nullptr) {
      assign_end_depot(setting, vehicle, arrivals, validator(vehicle_ref(v)));
    } else if (last_stops[v]->kind == stop_kind::end) {
      vehicle.end_depots = {last_stops[v]->id};
    }
    record.vehicles.push_back(
        make_vehicle_state(setting, std::move(vehicle), plans_charges, last_stops[v] != nullptr));
  }
  return record;
}

}  // namespace routecast::detail
