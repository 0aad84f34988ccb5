// Converts part of a live fleet to a static problem.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/dispatch/state/fleet_store.hpp"

namespace routecast {

/// Returns a problem with the fleet's metric, depots and weights. Add vehicles and requests before stations.
template <Metric M>
problem<M> make_empty_problem(const fleet_store<M>& fleet) {
  const problem<M>& setting = fleet.setting();
  problem<M> result{.travel = setting.travel, .depots = setting.depots, .weights = setting.weights};
  result.weights.fewest_vehicles = false;
  for (auto& depot : result.depots) {
    depot.max_vehicles = unlimited;
    depot.window.latest = infinity;  // it is part of each vehicle's shift
  }
  return result;
}

/// Returns the vehicle's state at the time when it is available for a new request.
template <class Place>
vehicle<Place> make_available_vehicle(const live_vehicle<Place>& live, double now) {
  vehicle<Place> result = live.state;
  result.shift.earliest = live.available_at(now);
  result.battery.level = live.level_at(result.shift.earliest);
  result.drives_when_unused = false;
  return result;
}

/// Returns the vehicle for recovery: with the limits that it was given, and even if it is off duty.
template <class Place>
vehicle<Place> make_unrelaxed_vehicle(const live_vehicle<Place>& live, double now) {
  vehicle<Place> result = live.state;
  const vehicle_limits& limits = live.terms;
  result.shift = {live.is_on_duty(now) ? live.available_at(now) : live.ready_at(now), limits.shift_end};
  result.max_duration = limits.max_duration;
  result.battery.level = live.level_at(result.shift.earliest);
  result.battery.reserve = limits.reserve;
  result.battery.final_level = limits.final_level;
  result.battery.must_reach_station = limits.must_reach_station;
  for (std::size_t k = 0; k < result.breaks.size(); ++k)
    result.breaks[k] = limits.breaks[live.breaks_taken + k];
  result.drives_when_unused = live.must_return_to_depot();
  result.locked |= live.leaving || (live.idle() && live.ready_at(now) > live.latest_departure());
  return result;
}

/// Returns the stations nearest to the places where the routes of `part` could end.
template <Metric M>
std::vector<std::size_t> find_nearest_stations(const fleet_store<M>& fleet, const problem<M>& part) {
  std::vector<std::size_t> found;
  const auto add_for = [&](const typename M::place& end) {
    found.push_back(fleet.nearest_station(end).station);
  };
  for (const auto& vehicle : part.vehicles) {
    if (!vehicle.battery.must_reach_station) continue;
    add_for(vehicle.start);
    for (const std::size_t d : vehicle.end_depots) add_for(part.depots[d].place);
  }
  if (found.empty()) return found;
  for (const auto& request : part.requests) add_for(request.dropoff.place);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::erase(found, none);
  return found;
}

/// If the fleet plans charges, `part` gets every station under its own index. Otherwise no route may
/// charge, and only the nearest matter.
template <Metric M>
void set_stations(const fleet_store<M>& fleet, problem<M>& part) {
  const bool plans_charges = fleet.record().plans_charges;
  // Without the triangle inequality, any station may lie on a shortest path.
  if (plans_charges || fleet.stations().few() || !is_triangular(part.travel)) {
    part.stations = fleet.setting().stations;
  } else {
    part.stations.clear();
    for (const std::size_t s : find_nearest_stations(fleet, part))
      part.stations.push_back(fleet.setting().stations[s]);
  }
  for (auto& station : part.stations) station.max_visits = plans_charges ? unlimited : 0;
}

}  // namespace routecast
