#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "routecast/route/route.hpp"
#include "routecast/route/rule_evaluator.hpp"

namespace routecast::detail {

/// The user's ids for an instance that holds part of a live fleet.
struct fleet_ids {
  std::vector<request_id> requests{};  ///< by the instance's request; `none` for one that rules do not see
  std::vector<vehicle_id> vehicles{};
  std::vector<const route_history*> histories{};  ///< by the instance's vehicle
};

/// Applies `route_rules` to the routes of an instance, and to insertions into them.
template <class R, Metric M, class Rules>
class rule_pricer {
 public:
  /// `rules` and `ids` must outlive it. With null `ids`, the instance's ids are the user's.
  rule_pricer(const instance<M>& instance, const Rules* rules, const fleet_ids* ids)
      : instance_(&instance), ids_(ids), evaluator_(rules) {}

  /// Stores the rules' cost in a route that was just assigned. Returns false if it violates a constraint.
  /// An empty route never does, since only its history could, and that cannot change.
  bool apply(R& route) {
    if constexpr (Rules::empty) {
      return true;
    } else {
      const bool has_sites = instance_->has_site_choices() && !route.empty();
      const rule_result result = evaluate(route.vehicle(), route.nodes(),
                                          has_sites ? route.sites().end : route.stops().back().early);
      route.set_rule_cost(result.cost);
      if constexpr (requires { route.accept_violations(result); }) return route.accept_violations(result);
      return result.violation_count == 0 || route.empty();
    }
  }

  /// Returns how much the rules' cost rises if request `r` goes into `route` at `at`, or infinity if that
  /// violates a constraint. The insertion must be feasible without the rules, and the last that was priced.
  double price_insertion(const route_context<M>& context, const R& route, request_id r, positions at) {
    route.nodes_with(r, at, nodes_);
    double end = 0;
    if constexpr (Rules::needs_times)
      end = instance_->has_site_choices() ? context.priced_end : compute_end(route, at);
    return evaluate(route.vehicle(), nodes_, end).get_price() - route.rule_cost();
  }

 private:
  /// Evaluates a route that ends at `end`. Only the duration limit delays its start.
  rule_result evaluate(vehicle_id v, std::span<const node_id> nodes, double end) {
    if (ids_ == nullptr) {
      evaluator_.begin_route(v, nullptr);
      evaluator_.add_nodes(nodes);
    } else {
      evaluator_.begin_route(ids_->vehicles[v], ids_->histories[v]);
      // The pickups of riders aboard are in the history.
      const std::size_t aboard_count = instance_->source().vehicles[v].aboard.size();
      for (const node_id node : nodes) {
        const request_id r = ids_->requests[request_of(node)];
        if (r != none && instance_->node(node).rank >= aboard_count) evaluator_.add_stop(is_pickup(node), r);
      }
    }
    const vehicle_rules& vehicle = instance_->vehicle(v);
    const double start = std::max(instance_->node(vehicle.start).earliest, end - vehicle.max_duration);
    return evaluator_.evaluate(instance_->time_origin() + start, instance_->time_origin() + end);
  }

  /// Returns the earliest end of `nodes_`, which is `route` with a request inserted at `at`.
  double compute_end(const R& route, positions at) const {
    const auto stops = route.stops();
    node_id from = stops[at.pickup_after].node;
    double time = stops[at.pickup_after].early;
    const auto drive_to = [&](node_id to) {
      time += instance_->node(from).service + instance_->travel(from, to);
      time = std::max(time, instance_->node(to).earliest);
      from = to;
    };
    for (std::size_t k = at.pickup_after; k < nodes_.size(); ++k) {
      drive_to(nodes_[k]);
      if (k > at.dropoff_after + 1 && time == stops[k - 1].early)
        return stops.back().early;  // waiting absorbed it
    }
    drive_to(stops.back().node);
    return time;
  }

  const instance<M>* instance_;
  const fleet_ids* ids_;
  rule_evaluator<Rules> evaluator_;
  std::vector<node_id> nodes_;
};

}  // namespace routecast::detail
