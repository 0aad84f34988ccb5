#pragma once

#include <span>
#include <vector>

#include "routecast/route/route.hpp"

namespace routecast {

/// Time windows and loads only, so each insertion position is decided in constant time.
class pickup_delivery_route : public stop_sequence {
 public:
  static constexpr bool estimates_are_exact = true;

  static bool supports(const problem_graph& graph) {
    return !graph.has_ride_rules() && !graph.has_site_choices();
  }

  template <Metric M>
  bool assign(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes) {
    return rebuild_schedule(*context.instance, v, nodes);
  }

  template <Metric M, class Visit>
  void for_each_position(const instance<M>& instance, request_id r, const double& cutoff,
                         Visit&& visit) const {
    scan<false>(instance, r, 0, cutoff, visit);
  }

  template <Metric M>
  double price(route_context<M>& context, request_id r, positions at, double cutoff) const {
    return price_by_scan(*context.instance, r, at, cutoff);
  }

  std::vector<node_id> path(const problem_graph& graph) const { return path_to_only_depot(graph); }
};

}  // namespace routecast
