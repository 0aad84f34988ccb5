// The plan checker. It replays the plan's own times against the problem, and shares no logic with the search.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/model/check_routes.hpp"
#include "routecast/model/route_rules.hpp"
#include "routecast/model/validate.hpp"

namespace routecast {

namespace detail {

/// The rules that concern the whole fleet, once its routes have been replayed.
template <Metric M>
class plan_checker : check_ledger {
 public:
  plan_checker(const problem<M>& problem, check_ledger replayed)
      : check_ledger(std::move(replayed)), problem_(problem) {}

  template <class Rules>
  check_report run(const plan& plan, const Rules& rules) && {
    double custom_cost = plan.custom_cost;
    if constexpr (!Rules::empty) {
      // Rules are called only on well-formed routes.
      const bool well_formed = !report_.breaks(rule::structure) && !report_.breaks(rule::pairing);
      const double rule_cost = well_formed ? check_rules(plan, rules) : custom_cost;
      if (Rules::has_costs) custom_cost = rule_cost;
    }
    report_.objective += custom_cost;
    check_idle_vehicles();
    check_sites();
    check_totals(plan);
    return std::move(report_);
  }

 private:
  /// Records the routes that violate a constraint, and returns the sum of the rules' costs.
  template <class Rules>
  double check_rules(const plan& plan, const Rules& rules) {
    double cost = 0;
    for (route_ = 0; route_ < plan.routes.size(); ++route_) {
      const auto& [v, stops] = plan.routes[route_];
      std::vector<service_stop> sequence;
      for (const rider& rider : problem_.vehicles[v].aboard)
        sequence.push_back({stop_kind::pickup, rider.request});
      for (const stop& stop : stops) {
        if (stop.kind == stop_kind::pickup || stop.kind == stop_kind::dropoff)
          sequence.push_back({stop.kind, stop.id});
      }
      if (sequence.empty()) continue;
      const timed_route route{{v, sequence}, stops.front().begin, route_ends_[route_]};
      const rule_result result = rules.evaluate(route);
      cost += result.cost;
      if (result.violation_count == 0) continue;
      // As for every other limit, a time may be wrong by the tolerance.
      const timed_route shorter{route, route.start, route.end - allowance(route.end)};
      require(rules.evaluate(shorter).violation_count == 0, rule::route_constraint,
              "the route violates rules[{}]", result.first_violated);
    }
    route_ = none;
    return cost;
  }

  void check_idle_vehicles() {
    for (vehicle_id v = 0; v < routed_.size(); ++v) {
      if (routed_[v]) continue;
      const auto& vehicle = problem_.vehicles[v];
      require(!vehicle.drives_when_unused || vehicle.end_depots.empty(), rule::structure,
              "{} must drive to an end depot, but has no route", vehicle_ref(v));
      require(vehicle.aboard.empty() && vehicle.committed.empty(), rule::commitment,
              "{} has riders aboard or committed stops, but no route", vehicle_ref(v));
    }
  }

  void check_sites() {
    for (std::size_t d = 0; d < arrivals_.size(); ++d) {
      require(arrivals_[d] <= problem_.depots[d].max_vehicles, rule::site_limit,
              "{} receives {} vehicles, over its limit of {}", depot_ref(d), arrivals_[d],
              problem_.depots[d].max_vehicles);
    }
    for (std::size_t s = 0; s < sessions_.size(); ++s) {
      const auto& station = problem_.stations[s];
      require(sessions_[s].size() <= station.max_visits, rule::site_limit,
              "{} is visited {} times, over its limit of {}", station_ref(s), sessions_[s].size(),
              station.max_visits);
      check_plugs(s);
    }
  }

  /// The station's `taken` times may overlap each other: only a vehicle of the plan can be one too many.
  void check_plugs(std::size_t s) {
    const auto& station = problem_.stations[s];
    std::vector<std::tuple<double, int, int>> changes;  // in the plugs in use, and in those of the plan
    const auto hold = [&](double from, double to, int own) {
      if (!at_most(to, from))
        changes.insert(changes.end(), {{from + allowance(from), 1, own}, {to, -1, -own}});
    };
    for (const auto& [from, to] : sessions_[s]) {
      if (!std::isnan(from + to)) hold(from, to, 1);
    }
    for (const auto& [from, to] : station.taken) hold(from, to, 0);
    std::ranges::sort(changes);  // at one time, a vehicle unplugs before the next plugs in
    std::ptrdiff_t in_use = 0;
    std::ptrdiff_t planned = 0;
    for (const auto& [time, change, own] : changes) {
      in_use += change;
      planned += own;
      const bool room = planned == 0 || std::cmp_less_equal(in_use, station.plugs);
      if (!require(room, rule::site_limit, "{} has no free plug at {:.10g}", station_ref(s), time)) return;
    }
  }

  void check_totals(const plan& plan) {
    report_.objective +=
        problem_.weights.driving * report_.driving + problem_.weights.excess_ride * report_.excess_ride;
    std::vector<request_id> left_out;
    for (request_id r = 0; r < served_.size(); ++r) {
      if (served_[r]) continue;
      left_out.push_back(r);
      if (problem_.requests[r].required()) {
        ++report_.required_unserved;
      } else {
        report_.objective += problem_.requests[r].penalty;
      }
    }
    report_.unserved = left_out.size();
    std::vector<request_id> listed;
    listed.reserve(plan.unserved.size());
    for (const auto& entry : plan.unserved) listed.push_back(entry.request);
    std::ranges::sort(listed);
    require(listed == left_out, rule::bookkeeping,
            "the plan lists {} unserved requests, which are not the {} that it leaves out", listed.size(),
            left_out.size());
    // Rounded times move the excess ride time of every request.
    const double allowed = std::max({1e-3, 20 * tolerance_, 1e-12 * std::abs(report_.objective),
                                     problem_.weights.excess_ride * ride_rounding_});
    require(std::abs(plan.objective - report_.objective) <= allowed, rule::bookkeeping,
            "the stated objective {} is not the recomputed {}", plan.objective, report_.objective);
  }

  const problem<M>& problem_;
};

}  // namespace detail

/// Replays `plan` against `problem` and `rules`.
/// @param tolerance The error that is allowed in times and energy.
/// @return Every violation, and the recomputed objective. Unless `rules` has costs, that includes
///   `plan.custom_cost` as stated.
/// @throws input_error if the problem is malformed or the tolerance is negative.
template <Metric M, class... Rules>
check_report check(const problem<M>& problem, const plan& plan, const route_rules<Rules...>& rules,
                   double tolerance = 1e-5) {
  validate(problem);
  validator("check").require_amount("tolerance", tolerance);
  return detail::plan_checker<M>(problem, detail::route_checker<M>(problem, tolerance).run(plan))
      .run(plan, rules);
}

/// The same without rules of the user's.
template <Metric M>
check_report check(const problem<M>& problem, const plan& plan, double tolerance = 1e-5) {
  return check(problem, plan, no_rules{}, tolerance);
}

}  // namespace routecast
