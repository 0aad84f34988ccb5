#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/model/plan.hpp"
#include "routecast/search/solution.hpp"

namespace routecast {
namespace detail {

struct warm_route {
  std::vector<node_id> nodes;
  site_choice sites;
};

inline time_window get_plug_window(const problem_graph& graph, const stop& charge) {
  const double begin = charge.begin - graph.time_origin();
  const double end = begin + graph.node(graph.station_node(charge.id)).service + charge.charge_time;
  return graph.stations()[charge.id].shares_plugs() && begin <= end ? time_window{begin, end} : time_window{};
}

inline site_choice read_sites(const problem_graph& graph, const std::vector<stop>& stops,
                              std::size_t aboard) {
  site_choice sites;
  std::size_t fragment = 0;
  for (const stop& stop : stops) {
    if (stop.kind == stop_kind::pickup) ++aboard;
    if (stop.kind == stop_kind::dropoff && aboard > 0) {
      --aboard;
      if (aboard == 0) ++fragment;
    }
    if (stop.kind == stop_kind::rest) sites.breaks.push_back({fragment, sites.charges.size()});
    if (stop.kind == stop_kind::charge && stop.id < graph.stations().size())
      sites.charges.push_back({fragment, stop.id, get_plug_window(graph, stop)});
    for (std::size_t g = 0; stop.kind == stop_kind::end && g < graph.depot_groups().size(); ++g) {
      if (std::ranges::binary_search(graph.depot_groups()[g].depots, stop.id)) sites.depot_group = g;
    }
  }
  return sites;
}

/// Each vehicle's order of nodes, keeping only requests that are picked up and then dropped off once.
template <Metric M>
std::vector<warm_route> read_warm_routes(const instance<M>& instance, const plan& plan) {
  std::vector<warm_route> routes(instance.vehicle_count());
  std::vector<bool> is_loaded(2 * instance.request_count());
  for (const auto& [v, stops] : plan.routes) {
    if (v >= routes.size())
      throw input_error("warm start: vehicle must be < {} (the vehicle count), got {}", routes.size(), v);
    auto& [nodes, sites] = routes[v];
    const auto add = [&, &nodes = nodes](node_id node) {
      const bool in_order = is_pickup(node) || std::ranges::count(nodes, node - 1) > 0;
      if (!is_loaded[node] && in_order) nodes.push_back(node);
      is_loaded[node] = is_loaded[node] || in_order;
    };
    for (const rider& rider : instance.source().vehicles[v].aboard) add(pickup_node(rider.request));
    sites = read_sites(instance, stops, instance.source().vehicles[v].aboard.size());
    for (const stop& stop : stops) {
      if (stop.kind != stop_kind::pickup && stop.kind != stop_kind::dropoff) continue;
      if (stop.id >= instance.request_count())
        throw input_error("warm start: request must be < {} (the request count), got {}",
                          instance.request_count(), stop.id);
      if (instance.allows(v, stop.id))
        add(stop.kind == stop_kind::pickup ? pickup_node(stop.id) : dropoff_node(stop.id));
    }
    std::erase_if(nodes, [&](node_id node) { return !is_loaded[dropoff_node(request_of(node))]; });
  }
  return routes;
}

/// Assigns `route` with the sites stored in `warm`, allowing for the rounding of the plan's times.
template <class R, Metric M>
bool assign_with_stored_sites(R& route, route_context<M>& context, vehicle_id v, const warm_route& warm) {
  if constexpr (requires { route.assign_with(context, v, warm.nodes, warm.sites); }) {
    constexpr double margin = 0.4 * plug_calendar::rounding;
    site_choice sites = warm.sites;
    for (auto& charge : sites.charges) {
      auto& [from, to] = charge.plugged;
      if (to < infinity) charge.plugged = {from - margin, to + margin};
    }
    return context.free_sites.can_reserve(sites) && route.assign_with(context, v, warm.nodes, sites);
  } else {
    return false;
  }
}

/// Loads all routes at once, each with its stored stations and depot reserved. False if one is infeasible.
template <class Solution>
bool load_all_routes(Solution& solution, const std::vector<warm_route>& warm) {
  route_context context(solution.instance());
  for (const warm_route& route : warm) {
    if (!context.free_sites.can_reserve(route.sites)) return false;
    context.free_sites.take(route.sites);
  }
  std::vector<typename Solution::route_type> routes(warm.size());
  for (vehicle_id v = 0; v < warm.size(); ++v) {
    context.free_sites.release_sites(warm[v].sites);
    if (!routes[v].assign(context, v, warm[v].nodes) &&
        !assign_with_stored_sites(routes[v], context, v, warm[v]))
      return false;
    if (!solution.apply_rules(routes[v])) return false;
    context.free_sites.take(routes[v].sites());
  }
  solution.restore(routes);
  return true;
}

/// Keeps as many of a route's requests as stay feasible, in their order.
template <class Solution>
void load_feasible_requests(Solution& solution, vehicle_id v, const std::vector<node_id>& nodes) {
  if (solution.reroute(v, nodes)) return;
  std::vector<node_id> kept;
  for (const node_id added : nodes) {
    if (!is_pickup(added)) continue;
    kept.clear();
    for (const node_id node : nodes) {
      if (request_of(node) == request_of(added) || solution.vehicle_of(request_of(node)) == v)
        kept.push_back(node);
    }
    solution.reroute(v, kept);
  }
}

}  // namespace detail

/// Loads the routes of `plan` into the empty `solution`, as far as they are feasible, and commits. Returns
/// the requests that the plan visits and the solution does not serve on the same vehicle.
/// @throws input_error if the plan has a vehicle or request index that is out of range.
template <class Solution>
std::vector<request_id> load_warm_start(Solution& solution, const plan& plan) {
  const auto warm = detail::read_warm_routes(solution.instance(), plan);
  if (!detail::load_all_routes(solution, warm)) {
    for (const vehicle_id v : solution.all_vehicles())
      detail::load_feasible_requests(solution, v, warm[v].nodes);
  }
  solution.commit();
  std::vector<request_id> rejected;
  for (const auto& route : plan.routes) {
    for (const stop& stop : route.stops) {
      const bool serves = stop.kind == stop_kind::pickup || stop.kind == stop_kind::dropoff;
      if (serves && solution.vehicle_of(stop.id) != route.vehicle) rejected.push_back(stop.id);
    }
  }
  std::ranges::sort(rejected);
  rejected.erase(std::ranges::unique(rejected).begin(), rejected.end());
  return rejected;
}

}  // namespace routecast
