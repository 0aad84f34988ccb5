#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "routecast/dispatch/policy/snapshot.hpp"
#include "routecast/route/relaxed_route.hpp"

namespace routecast::detail {

/// Relaxes the fleet's limits by what one `route` of `view` needs, and emits a notice for each that changes.
/// The route's vehicle departs at `start`.
template <Metric M, class Rules>
void apply_relaxation(fleet_state<M, Rules>& fleet, const snapshot<M, Rules, relaxed_route>& view,
                      const relaxed_route& route, double start) {
  const vehicle_id v = view.get_fleet_vehicle(route.vehicle());
  const route_relaxation& relaxation = route.relaxation();
  const auto differ = [](double a, double b) { return a != b && std::abs(a - b) > 10 * reporting_tolerance; };
  auto& vehicle = fleet.edit(v);
  const auto nodes = route.nodes();
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const request_id r = view.get_booking(request_of(nodes[k]));
    if (is_pickup(nodes[k]) || r == none) continue;
    const auto& booking = fleet.booking(r);
    const auto pickup =
        static_cast<std::size_t>(std::ranges::find(nodes, pickup_node(request_of(nodes[k]))) - nodes.begin());
    const bool is_aboard = pickup < vehicle.state.aboard.size();
    const lateness late{is_aboard ? booking.actual.pickup : get_excess(0, relaxation.stops[pickup].window),
                        get_excess(0, relaxation.stops[k].window), get_excess(0, relaxation.stops[k].ride)};
    const lateness before = booking.expected;
    if (booking.vehicle != v) fleet.emit(notice{notice_kind::moved, v, r});
    if (differ(late.pickup, before.pickup) || differ(late.dropoff, before.dropoff) ||
        differ(late.ride, before.ride))
      fleet.emit(notice{notice_kind::late, v, r, late});
    if (late != before) fleet.edit_booking(r).expect(late);
  }

  auto& state = vehicle.state;
  const auto set_limit = [&](notice_kind kind, double& limit, double given, double excess) {
    const notice change{.kind = kind, .vehicle = v, .amount = get_excess(0, excess)};
    const double relaxed = relax_limit(given, change.amount);
    if (differ(std::exchange(limit, relaxed), relaxed)) fleet.emit(change);
  };
  for (std::size_t k = 0; k < state.breaks.size(); ++k) {
    set_limit(notice_kind::late_break, state.breaks[k].window.latest,
              vehicle.terms.breaks[vehicle.breaks_taken + k].window.latest, relaxation.breaks[k]);
  }
  set_limit(notice_kind::overtime, state.shift.latest, vehicle.terms.shift_end, relaxation.shift);
  set_limit(notice_kind::overtime, state.max_duration, vehicle.terms.max_duration, relaxation.duration);
  state.latest_start = std::max(state.latest_start, start);

  const battery before = std::exchange(state.battery, relaxation.battery);
  state.battery.level = before.level;
  // A vehicle that is charging may be under its reserve now, though not when its route starts.
  state.battery.reserve = std::min(state.battery.reserve, vehicle.level_at(fleet.now()));
  if (differ(before.reserve, state.battery.reserve) ||
      differ(before.final_level, state.battery.final_level) ||
      before.must_reach_station != state.battery.must_reach_station)
    fleet.emit(notice{.kind = notice_kind::low_battery, .vehicle = v, .amount = relaxation.shortfall});
  if (route.violated_rule() != none)
    fleet.emit(notice{.kind = notice_kind::rule_violated, .vehicle = v, .rule = route.violated_rule()});
}

}  // namespace routecast::detail
