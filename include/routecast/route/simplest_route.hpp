#pragma once

#include <span>
#include <vector>

#include "routecast/route/electric_route.hpp"

namespace routecast {

/// The default route type. It delegates to the simplest built-in type that enforces the instance's rules, so
/// a program compiles one search for all three.
class simplest_route : public electric_route {
 public:
  /// Replaces `estimates_are_exact`. An exact scan would ask an expensive metric for pairs that their
  /// locations rule out.
  template <Metric M>
  static bool has_exact_estimates(const instance<M>& instance) {
    return !instance.has_travel_bounds && !instance.has_ride_rules() && !instance.has_site_choices();
  }

  double excess_ride() const { return summaries_.empty() ? 0 : electric_route::excess_ride(); }

  template <Metric M>
  bool assign(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes) {
    const instance<M>& instance = *context.instance;
    if (has_exact_estimates(instance)) return rebuild_schedule(instance, v, nodes);
    return instance.has_site_choices() ? electric_route::assign(context, v, nodes)
                                       : dial_a_ride_route::assign(context, v, nodes);
  }

  template <Metric M>
  bool assign_with(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes,
                   const site_choice& sites) {
    return context.instance->has_site_choices() && electric_route::assign_with(context, v, nodes, sites);
  }

  template <Metric M, class Visit>
  void for_each_position(const instance<M>& instance, request_id r, const double& cutoff,
                         Visit&& visit) const {
    if (has_exact_estimates(instance)) return scan<false>(instance, r, 0, cutoff, visit);
    dial_a_ride_route::for_each_position(instance, r, cutoff, visit);
  }

  template <Metric M>
  double price(route_context<M>& context, request_id r, positions at, double cutoff) const {
    const instance<M>& instance = *context.instance;
    if (has_exact_estimates(instance)) return price_by_scan(instance, r, at, cutoff);
    return instance.has_site_choices() ? electric_route::price(context, r, at, cutoff)
                                       : dial_a_ride_route::price(context, r, at, cutoff);
  }

  std::vector<node_id> path(const problem_graph& graph) const {
    return graph.has_site_choices() ? electric_route::path(graph) : path_to_only_depot(graph);
  }
};

}  // namespace routecast
