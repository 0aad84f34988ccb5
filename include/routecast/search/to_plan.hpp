#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <stdexcept>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/model/plan.hpp"
#include "routecast/route/evaluate.hpp"
#include "routecast/route/obstacle_finder.hpp"
#include "routecast/route/pickup_delivery_route.hpp"
#include "routecast/route/simplest_route.hpp"
#include "routecast/search/solution.hpp"

namespace routecast {

template <class R>
inline constexpr bool is_built_in_route =
    std::same_as<R, pickup_delivery_route> || std::same_as<R, dial_a_ride_route> ||
    std::same_as<R, electric_route> || std::same_as<R, simplest_route>;

/// Returns the plan of `solution`: each route's schedule, and the reason for each unserved request.
/// @throws std::logic_error if the route type accepted a route that has no feasible schedule.
template <class R, Metric M, class Rules>
plan to_plan(solution<R, M, Rules>& solution) {
  const instance<M>& instance = solution.instance();
  route_evaluator evaluate(instance);
  std::vector<std::size_t> arrivals(instance.source().depots.size());
  plan result;
  for (const R& route : solution.routes()) {
    const vehicle_rules& vehicle = instance.vehicle(route.vehicle());
    if (route.empty() && !vehicle.drives_when_unused) continue;
    const auto path = route.path(instance);
    route_evaluation schedule = evaluate(route.vehicle(), path, route.sites().charges);
    if (!schedule.feasible())
      throw std::logic_error(fmt::format(
          "the route type accepted a route for vehicle {} that cannot be scheduled", route.vehicle()));
    if (stop& end = schedule.stops.back(); end.kind == stop_kind::end) {
      const auto has_capacity = [&](std::size_t d) {
        return arrivals[d] < instance.source().depots[d].max_vehicles;
      };
      end.id =
          *std::ranges::find_if(instance.depot_groups()[instance.group_of(path.back())].depots, has_capacity);
      ++arrivals[end.id];
    }
    result.objective += instance.weights().driving * schedule.driving +
                        instance.weights().excess_ride * schedule.excess_ride +
                        (route.empty() ? 0 : vehicle.fixed_cost);
    result.routes.push_back({route.vehicle(), std::move(schedule.stops)});
  }
  if constexpr (!is_built_in_route<R> || Rules::has_costs) {
    double route_cost = 0;
    for (const R& route : solution.routes()) route_cost += route.cost();
    if (std::abs(route_cost - result.objective) > 1e-9 * std::abs(route_cost)) {
      result.custom_cost = route_cost - result.objective;
      result.objective = route_cost;
    }
  }
  obstacle_finder<R, M> find_obstacle(instance);
  for (request_id r = 0; r < instance.request_count(); ++r) {
    if (solution.vehicle_of(r) != none) continue;
    obstacle reason = find_obstacle(r);
    if (reason == obstacle::no_room && !solution.was_tried(r)) reason = obstacle::not_tried;
    if (const double penalty = instance.request(r).penalty; penalty < infinity) {
      result.objective += penalty;
      if (reason == obstacle::no_room && solution.best_insertion(r)) reason = obstacle::too_costly;
    }
    result.unserved.push_back({r, reason});
  }
  return result;
}

}  // namespace routecast
