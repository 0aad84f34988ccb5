#pragma once

#include <algorithm>

#include "routecast/dispatch/state/fleet_state.hpp"
#include "routecast/pooling/trip_table.hpp"

namespace routecast::detail {

/// Applies a fleet's `route_rules` to the trips of its vehicles.
template <Metric M, class Rules>
class trip_rules {
 public:
  static constexpr bool empty = Rules::empty;

  explicit trip_rules(const fleet_state<M, Rules>& fleet) : fleet_(&fleet), evaluator_(&fleet.rules()) {}

  /// Returns the cost that the rules add to an order that ends at `end`, or infinity if it violates one.
  double operator()(const trip_table& table, const stop_order& order, double end) {
    const auto& vehicle = fleet_->vehicles()[table.fleet_vehicle];
    evaluator_.begin_route(table.fleet_vehicle, vehicle.get_history());
    for (const std::size_t node : order.nodes())
      evaluator_.add_stop(node % 2 == 0, table.jobs[node / 2].request);
    // The breaks that are ahead follow the trip.
    end += fleet_->now();
    for (const auto& [window, duration] : vehicle.state.breaks)
      end = std::max(end, window.earliest) + duration;
    const rule_result result = evaluator_.evaluate(fleet_->now() + table.ready(), end);
    return order.nodes().empty() ? result.cost : result.get_price();
  }

 private:
  const fleet_state<M, Rules>* fleet_;
  rule_evaluator<Rules> evaluator_;
};

}  // namespace routecast::detail
