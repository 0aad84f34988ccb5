#pragma once

#include <utility>
#include <vector>

#include "routecast/dispatch/state/fleet_state.hpp"
#include "routecast/model/check.hpp"

namespace routecast {

/// Returns a fleet that executes `plan` and may plan further charges. The requests of `whole` are its first
/// bookings, and those unserved count as refused. Throws `input_error` if the plan violates a rule.
template <Metric M, class Rules = no_rules>
fleet_state<M, Rules> follow_plan(problem<M> whole, const plan& plan, Rules rules = {}) {
  validate(whole);
  if (!whole.requests.empty() || !plan.routes.empty()) {
    for (const violation& fault : check(whole, plan, rules).violations) {
      if (fault.broken == rule::bookkeeping) continue;
      error_details details{.cause = fault.message, .related = fault.related};
      if (fault.position != none)
        details.cause = fmt::format("stop {} of its route: {}", fault.position, fault.message);
      if (fault.route == none) throw input_error(std::move(details), "the plan");
      const entity_ref vehicle = details.entity.emplace(vehicle_ref(plan.routes[fault.route].vehicle));
      throw input_error(std::move(details), detail::format_entity(vehicle));
    }
  }
  auto record = detail::make_fleet_record(whole, true, plan.routes);
  for (const auto& [v, stops] : plan.routes) {
    for (const stop& stop : stops) {
      if (stop.kind == stop_kind::dropoff)
        record.requests.emplace(stop.id, open_request<typename M::place>{whole.requests[stop.id]});
    }
    if (const stop& start = stops.front(); start.charge_time > 0) {
      auto& vehicle = record.vehicles[v];
      vehicle.session = plug_session{none,
                                     start.begin,
                                     start.begin,
                                     start.begin + start.charge_time,
                                     whole.vehicles[v].battery.plugged_rate,
                                     true};
      detail::start_duty(vehicle, start.begin);
    }
  }
  whole.requests = {};
  fleet_state<M, Rules> fleet(std::move(whole), std::move(record), std::move(rules));
  for (auto [v, stops] : plan.routes) {
    std::erase_if(
        stops, [](const stop& stop) { return stop.kind == stop_kind::start || stop.kind == stop_kind::end; });
    fleet.assign(v, std::move(stops));
  }
  for (vehicle_id v = 0; v < fleet.vehicles().size(); ++v) fleet.refresh(v);
  fleet.commit();
  return fleet;
}

}  // namespace routecast
