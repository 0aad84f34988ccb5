// Edits that leave a disrupted vehicle an order of stops that it can drive, however late.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "routecast/dispatch/policy/snapshot.hpp"
#include "routecast/route/relaxed_route.hpp"

namespace routecast::detail {

/// Removes request `r` from the itinerary of vehicle `v`. Without the triangle inequality the direct way may
/// be missing or slower, so its stops become waypoints, which recovery drops if they do not help.
template <Metric M>
void remove_stops(fleet_store<M>& fleet, vehicle_id v, request_id r) {
  auto& vehicle = fleet.edit(v);
  const auto is_own = [&](const stop& stop) { return serves_rider(stop) && stop.id == r; };
  for (stop& stop : vehicle.itinerary) {
    if (!is_own(stop) || is_triangular(fleet.setting().travel)) continue;
    vehicle.waypoints.push_back(fleet.place_of(stop));
    stop = {stop_kind::move, vehicle.waypoints.size() - 1};
  }
  std::erase_if(vehicle.itinerary, is_own);
  std::erase_if(vehicle.state.committed, [&](const committed_stop& stop) { return stop.request == r; });
}

/// Replaces each missing leg of the vehicle's route by the quickest way through one of its other places, a
/// depot or a station, if there is one. It also drops the breaks and charges, which are planned again.
template <Metric M>
void add_waypoints(fleet_store<M>& fleet, vehicle_id v) {
  auto& vehicle = fleet.edit(v);
  auto& itinerary = vehicle.itinerary;
  std::erase_if(itinerary, [](const stop& stop) {
    return stop.kind == stop_kind::rest || stop.kind == stop_kind::charge;
  });
  if (is_triangular(fleet.setting().travel)) return;
  std::vector places{vehicle.state.start};
  for (const stop& stop : itinerary) places.push_back(fleet.place_of(vehicle, stop));
  if (vehicle.must_return_to_depot() || (!vehicle.idle() && !vehicle.state.end_depots.empty()))
    places.push_back(get_end_depot(fleet.setting(), vehicle).place);
  const std::size_t leg_count = places.size() - 1;
  for (const auto& depot : fleet.setting().depots) places.push_back(depot.place);
  for (const auto& station : fleet.setting().stations) places.push_back(station.place);
  for (std::size_t k = leg_count; k-- > 0;) {
    if (fleet.travel(places[k], places[k + 1]) < infinity) continue;
    const auto get_time = [&](const auto& via) {
      return fleet.travel(places[k], via) + fleet.travel(via, places[k + 1]);
    };
    const auto via = std::ranges::min_element(places, {}, get_time);
    if (get_time(*via) == infinity) continue;
    itinerary.insert(itinerary.begin() + static_cast<std::ptrdiff_t>(k),
                     {stop_kind::move, vehicle.waypoints.size()});
    vehicle.waypoints.push_back(*via);
  }
}

/// Gives vehicle `v` the stops of `itinerary`, with the waypoints that they need, if it can then drive them
/// under relaxed limits. Otherwise it returns false and changes nothing. With `only_lateness`, it also does
/// so if the route lacks energy or violates a constraint.
template <Metric M, class Rules>
bool try_itinerary(fleet_state<M, Rules>& fleet, vehicle_id v, std::vector<stop> itinerary,
                   bool only_lateness = false) {
  std::swap(itinerary, fleet.edit(v).itinerary);
  add_waypoints(fleet, v);
  snapshot<M, Rules, relaxed_route> view(fleet, {v}, {});
  for (const auto& route : view.solution().routes()) {
    const bool is_only_late = route.relaxation().shortfall == 0 && route.violated_rule() == none;
    if (only_lateness ? is_only_late : !route.is_stranded()) return true;
  }
  fleet.edit(v).itinerary = std::move(itinerary);
  return false;
}

/// Makes the itinerary of vehicle `v` drivable, if need be without requests that it has not picked up, which
/// are added to `displaced`. Returns false if no order that it tries delivers the riders aboard.
template <Metric M, class Rules>
bool restore_feasibility(fleet_state<M, Rules>& fleet, vehicle_id v, std::vector<request_id>& displaced) {
  const auto& vehicle = fleet.vehicles()[v];
  const auto is_committed = [&](const stop& stop) {
    return std::ranges::any_of(vehicle.state.committed, [&](const committed_stop& committed) {
      return committed.kind == stop.kind && committed.request == stop.id;
    });
  };
  const auto is_movable = [&](const stop& stop) {
    return stop.kind == stop_kind::pickup && !is_committed(stop);
  };
  while (!try_itinerary(fleet, v, vehicle.itinerary)) {
    std::vector<stop> stops;
    std::ranges::copy_if(vehicle.itinerary, std::back_inserter(stops), serves_rider);
    if (stops.size() < vehicle.itinerary.size() && try_itinerary(fleet, v, stops)) break;
    if (const auto last = std::find_if(stops.rbegin(), stops.rend(), is_movable); last != stops.rend()) {
      remove_stops(fleet, v, displaced.emplace_back(last->id));
      continue;
    }
    // Only drop-offs follow the committed stops. The limit covers every order of five.
    const auto dropoffs = std::span(stops).subspan(vehicle.state.committed.size());
    for (int attempt = 0; attempt < 120 && dropoffs.size() > 1; ++attempt) {
      std::ranges::next_permutation(dropoffs, {}, &stop::id);
      if (try_itinerary(fleet, v, stops)) return true;
    }
    return false;
  }
  return true;
}

}  // namespace routecast::detail
