// Where a route may end, and the energy that it must have there.
#pragma once

#include <algorithm>
#include <cstddef>

#include "routecast/route/duration_segment.hpp"
#include "routecast/route/instance.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast::detail {

/// The energy that a vehicle must still have when its route ends at `last`.
template <Metric M>
double get_final_energy(const instance<M>& instance, const battery& battery, node_id last) {
  const bool onward = battery.must_reach_station && battery.drain > 0 && battery.limited();
  return battery.final_level + (onward ? battery.drain * instance.travel_to_station(last) : 0);
}

/// One way to end a route: at a depot, or at its last stop.
struct route_end {
  double drive = 0;
  duration_segment closing{};
  double energy_left = 0;
  double detour = 0;  ///< of the whole route
};

/// Calls `accept_end` with each free end after `from` that would improve `best`, and stores those that it
/// accepts. Returns true if `best` then equals the nearest end, so that no further stop can help.
template <Metric M, class AcceptEnd>
bool try_ends(const instance<M>& instance, const vehicle_rules& vehicle, const residual_capacities& free,
              node_id from, double detour_so_far, site_choice& best, AcceptEnd&& accept_end) {
  const double base = instance.travel(from, vehicle.virtual_end_node);
  double nearest = infinity;
  const auto try_end = [&](node_id end, std::size_t group) {
    const double drive = instance.travel(from, end);
    const double detour = detour_so_far + (drive - base);
    nearest = std::min(nearest, detour);
    if (!(detour < best.detour)) return;
    const double energy_left = get_final_energy(instance, vehicle.battery, group == none ? from : end);
    if (!accept_end(route_end{drive, duration_segment::make_route_end(instance.node(end), vehicle),
                              energy_left, detour}))
      return;
    best.detour = detour;
    best.depot_group = group;
  };
  const auto groups = instance.groups_of(vehicle.virtual_end_node);
  if (groups.empty()) try_end(vehicle.virtual_end_node, none);
  for (const std::size_t group : groups) {
    if (free.get_depot_capacity(group) > 0) try_end(instance.depot_groups()[group].node, group);
  }
  return best.detour <= nearest;
}

}  // namespace routecast::detail
