#pragma once

#include <algorithm>
#include <vector>

#include "routecast/route/obstacle_finder.hpp"
#include "routecast/search/plan_score.hpp"

namespace routecast::detail {

/// Returns a lower bound on the driving and fixed costs of any plan that serves request `r`: the cheapest
/// route for that request alone, with every other vehicle that must drive going straight to its depot.
template <Metric M>
double bound_route_costs(const instance<M>& instance, request_id r) {
  // Without the triangle inequality, a longer path may be quicker than the direct one.
  const double weight = is_triangular(instance.source().travel) ? instance.weights().driving : 0;
  const auto get_cost = [&](node_id from, node_id to) {
    return weight > 0 ? weight * instance.travel(from, to) : 0;
  };
  double unused_cost = 0;
  double min_added_cost = infinity;
  for (vehicle_id v = 0; v < instance.vehicle_count(); ++v) {
    const vehicle_rules& vehicle = instance.vehicle(v);
    const double own_unused_cost =
        vehicle.drives_when_unused ? get_cost(vehicle.start, vehicle.virtual_end_node) : 0;
    unused_cost += own_unused_cost;
    if (r == none || !instance.allows(v, r)) continue;
    const double cost = vehicle.fixed_cost + get_cost(vehicle.start, pickup_node(r)) +
                        get_cost(pickup_node(r), dropoff_node(r)) +
                        get_cost(dropoff_node(r), vehicle.virtual_end_node);
    min_added_cost = std::min(min_added_cost, cost - own_unused_cost);
  }
  return unused_cost + (min_added_cost < infinity ? min_added_cost : 0);
}

/// Returns a score that no solution of the same instance can beat, under the problem's own costs.
/// It takes time linear in the requests and vehicles, so it is tight only for degenerate problems.
template <class Solution>
plan_score compute_lower_bound(const Solution& solution) {
  const auto& instance = solution.instance();
  const bool triangular = is_triangular(instance.source().travel);
  obstacle_finder<typename Solution::route_type, typename Solution::metric_type> find_obstacle(instance);
  plan_score bound;
  request_id farthest = none;
  double max_driving = -1;
  for (request_id r = 0; r < instance.request_count(); ++r) {
    const request_rules& request = instance.request(r);
    const bool required = request.penalty == infinity;
    if (solution.vehicle_of(r) == none && is_impossible(find_obstacle(r))) {
      bound.missing += required ? request.weight : 0;
      bound.cost += required ? 0 : request.penalty;
      continue;
    }
    const double min_excess =
        (triangular && request.direct < infinity ? request.direct : 0) - request.baseline_ride_time;
    bound.cost += std::min(instance.weights().excess_ride * min_excess, request.penalty);
    if (!required) continue;
    const double driving = instance.bound_travel(instance.vehicle(0).start, pickup_node(r)) + request.direct;
    if (driving > max_driving) {
      max_driving = driving;
      farthest = r;
    }
  }
  bound.vehicles = instance.weights().fewest_vehicles && farthest != none ? 1 : 0;
  bound.cost += bound_route_costs(instance, farthest);
  return bound;
}

}  // namespace routecast::detail
