// Replans the vehicles around a disrupted one for the least penalty, by the ordinary search on relaxed
// routes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/dispatch/policy/candidates.hpp"
#include "routecast/dispatch/recovery/apply_relaxation.hpp"
#include "routecast/dispatch/recovery/recovery_search.hpp"
#include "routecast/dispatch/recovery/restore_feasibility.hpp"

namespace routecast::detail {

/// Returns the vehicles that may relieve vehicle `disrupted` or take `displaced`. It comes first, unless it
/// is retired.
template <Metric M>
std::vector<vehicle_id> select_recovery_vehicles(const fleet_store<M>& fleet, vehicle_id disrupted,
                                                 std::span<const request_id> displaced) {
  constexpr std::size_t neighbour_count = 48;
  const auto& vehicle = fleet.vehicles()[disrupted];
  std::vector<vehicle_id> selected = nearest_vehicles(fleet, vehicle.state.start, neighbour_count);
  const auto add_for = [&](request_id r) {
    const auto& request = fleet.request(r);
    for (const vehicle_id v : nearest_vehicles(fleet, request.pickup.place, 8, &request))
      selected.push_back(v);
  };
  if (selected.size() == neighbour_count) {
    std::ranges::for_each(displaced, add_for);
    for (const stop& stop : vehicle.itinerary) {
      if (stop.kind == stop_kind::pickup) add_for(stop.id);
    }
  }
  // A vehicle that waits for a plug is not on duty, but using it is better than leaving a rider unserved.
  for (std::size_t s = 0; s < fleet.setting().stations.size(); ++s) {
    for (const vehicle_id v : fleet.get_queue(s)) {
      if (fleet.vehicles()[v].is_waiting_for_plug(fleet.now())) selected.push_back(v);
    }
  }
  std::ranges::sort(selected);
  selected.erase(std::ranges::unique(selected).begin(), selected.end());
  std::erase(selected, disrupted);
  if (!vehicle.retired) selected.insert(selected.begin(), disrupted);
  return selected;
}

template <Metric M>
bool has_relaxed_limits(const fleet_store<M>& fleet, vehicle_id v) {
  const auto& vehicle = fleet.vehicles()[v];
  const auto is_late = [&](const stop& stop) {
    return serves_rider(stop) && fleet.booking(stop.id).expected.total() > 0;
  };
  return vehicle.state.shift.latest > vehicle.terms.shift_end || vehicle.is_below_battery_limits() ||
         std::ranges::any_of(vehicle.itinerary, is_late);
}

/// Removes the waypoints of `route` that do not lower its cost: all at once, or else one by one.
void remove_needless_waypoints(auto& view, const auto& route) {
  auto& solution = view.solution();
  std::vector<request_id> waypoints;
  for (const node_id node : route.nodes()) {
    if (is_pickup(node) && view.get_booking(request_of(node)) == none) waypoints.push_back(request_of(node));
  }
  const auto try_removing = [&](std::span<const request_id> removed) {
    solution.commit();
    const double cost = route.cost();
    if (solution.remove(removed) > 0 && route.cost() <= cost + reporting_tolerance) return true;
    solution.undo();
    return false;
  };
  if (try_removing(waypoints)) return;
  for (const request_id& waypoint : waypoints) try_removing({&waypoint, 1});
}

/// Reschedules vehicle `disrupted`, whose itinerary must be drivable, gives `displaced` to other vehicles,
/// and moves requests to lower lateness. Returns those of `displaced` that no vehicle can take at any time.
template <Metric M, class Rules>
std::vector<request_id> recover(fleet_state<M, Rules>& fleet, vehicle_id disrupted,
                                std::vector<request_id> displaced, random_engine& random) {
  std::ranges::sort(displaced, {}, [&](request_id r) {
    const auto& promise = fleet.booking(r).promise;
    return std::tuple(-static_cast<double>(promise.priority),
                      std::min(promise.pickup.window.latest, promise.dropoff.window.latest), r);
  });
  using relaxed_snapshot = snapshot<M, Rules, relaxed_route>;
  const bool is_retired = fleet.vehicles()[disrupted].retired;
  const bool is_new_penalty =
      !displaced.empty() ||
      (!is_retired && relaxed_snapshot(fleet, {disrupted}, {}).solution().route(0).has_penalty());
  std::vector<vehicle_id> vehicles = select_recovery_vehicles(fleet, disrupted, displaced);
  // Otherwise only `disrupted` has gained room, and only a vehicle with a penalty could use it.
  if (!is_new_penalty && Rules::empty)
    std::erase_if(vehicles, [&](vehicle_id v) { return v != disrupted && !has_relaxed_limits(fleet, v); });
  if (vehicles.empty()) return displaced;
  relaxed_snapshot view(fleet, vehicles, displaced);
  auto& solution = view.solution();
  if (!is_retired && (solution.routes().empty() || view.get_fleet_vehicle(0) != disrupted))
    throw std::logic_error("the disrupted route is not drivable");
  if (!is_retired) remove_needless_waypoints(view, solution.route(0));

  std::vector<request_id> unserved(displaced.size());
  std::iota(unserved.begin(), unserved.end(), request_id{0});
  const auto insert = [&](request_id r) {
    // A cutoff on lateness prunes most positions, so it is raised in steps.
    const double unit = relaxed_route::get_lateness_weight(solution.instance()) *
                        (solution.instance().request(r).direct + reporting_tolerance);
    for (const double cutoff : {unit / 4, 2 * unit, infinity}) {
      if (const insertion offer = solution.best_insertion(r, cutoff)) return solution.insert(r, offer);
    }
    return false;
  };
  while (std::erase_if(unserved, insert) > 0) continue;  // one request's stops can be the way to another's
  // Iterations on few requests are cheap, so those get more.
  const std::size_t stagnation = is_new_penalty ? 50 + 1000 / (1 + solution.served().size()) : 10;
  if (has_removable_penalty(solution)) minimise_penalties(solution, stagnation, random);

  context_of<relaxed_route, M> context(view.get_instance());
  view.apply(fleet, disrupted, [&](const relaxed_route& route) {
    std::vector<stop> schedule = route.make_schedule(context);
    apply_relaxation(fleet, view, route, schedule.empty() ? 0 : schedule.front().begin);
    return schedule;
  });

  // No insertion finds a request that needs a waypoint, so it goes after a vehicle's last stop.
  const auto append = [&](request_id r) {
    const auto& request = fleet.request(r);
    for (const vehicle_id v : nearest_vehicles(fleet, request.pickup.place, 8, &request)) {
      std::vector<stop> stops = fleet.vehicles()[v].itinerary;
      stops.insert(stops.end(), {{stop_kind::pickup, r}, {stop_kind::dropoff, r}});
      if (!try_itinerary(fleet, v, std::move(stops), true)) continue;
      recover(fleet, v, {}, random);
      return true;
    }
    return false;
  };
  for (request_id& r : unserved) r = displaced[r];
  if (!is_triangular(fleet.setting().travel)) std::erase_if(unserved, append);
  return unserved;
}

}  // namespace routecast::detail
