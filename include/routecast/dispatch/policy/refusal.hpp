#pragma once

#include <algorithm>

#include "routecast/dispatch/policy/candidates.hpp"
#include "routecast/dispatch/policy/subproblem.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/route/obstacle_finder.hpp"

namespace routecast {

/// Returns the obstacle to `request` that holds on every vehicle at any time, or `no_room` if none does.
template <Metric M>
obstacle find_static_obstacle(const fleet_store<M>& fleet, const request<typename M::place>& request) {
  obstacle last_obstacle = obstacle::capacity;
  bool any = false;
  for (vehicle_id v = 0; v < fleet.vehicles().size(); ++v) {
    const auto& vehicle = fleet.vehicles()[v];
    if (vehicle.retired || vehicle.leaving) continue;
    if (vehicle.may_serve(v, request)) return obstacle::no_room;
    any = true;
    if (request.load.fits_in(vehicle.state.capacity))
      last_obstacle = std::max(
          last_obstacle, (request.needs & ~vehicle.state.skills) != 0 ? obstacle::skills : obstacle::locked);
  }
  return any ? last_obstacle : obstacle::unreachable;
}

/// Returns the obstacle to `request` on vehicle `v` in its current state, with no other requests.
template <Metric M>
obstacle find_vehicle_obstacle(const fleet_store<M>& fleet, vehicle_id v,
                               const request<typename M::place>& request) {
  const auto& live = fleet.vehicles()[v];
  problem<M> single_request = make_empty_problem(fleet);
  auto& vehicle = single_request.vehicles.emplace_back(make_available_vehicle(live, fleet.now()));
  vehicle.aboard.clear();
  vehicle.committed.clear();
  vehicle.locked = false;
  single_request.requests = {request};
  // A shortest path may go through the stops of its other requests.
  for (const stop& stop : live.itinerary) {
    if (!TriangularMetric<M> && stop.kind == stop_kind::dropoff)
      single_request.requests.push_back(fleet.request(stop.id));
  }
  for (auto& each : single_request.requests) each.locked_to = none;
  set_stations(fleet, single_request);
  const instance<M> built(single_request, seconds(0));
  return obstacle_finder<electric_route, M>(built)(0);
}

/// Returns why `request` has no insertion. A reason before `no_room` holds for every vehicle.
template <Metric M>
obstacle find_refusal_reason(const fleet_store<M>& fleet, const request<typename M::place>& request) {
  if (const obstacle static_obstacle = find_static_obstacle(fleet, request);
      static_obstacle != obstacle::no_room)
    return static_obstacle;
  obstacle last_obstacle = obstacle::unreachable;
  for (const vehicle_id v : vehicles_in_reach(fleet, request.pickup)) {
    if (last_obstacle != obstacle::no_room && fleet.vehicles()[v].may_serve(v, request))
      last_obstacle = std::max(last_obstacle, find_vehicle_obstacle(fleet, v, request));
  }
  if (last_obstacle != obstacle::unreachable ||
      fleet.travel(request.pickup.place, request.dropoff.place) == infinity)
    return last_obstacle;
  for (vehicle_id v = 0; v < fleet.vehicles().size(); ++v) {
    const auto& vehicle = fleet.vehicles()[v];
    const double drive = fleet.travel(vehicle.state.start, request.pickup.place);
    const bool too_late = !vehicle.is_on_duty(fleet.now()) ||
                          vehicle.available_at(fleet.now()) + drive > request.pickup.window.latest;
    if (!vehicle.retired && vehicle.may_serve(v, request) && drive < infinity && too_late)
      return obstacle::time_window;
  }
  return last_obstacle;
}

}  // namespace routecast
