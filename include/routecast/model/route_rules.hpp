// The user's own constraints and costs on a route. The same objects go to `solve`, a dispatcher and `check`.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/model/plan.hpp"

namespace routecast {

/// A pickup or a drop-off.
struct service_stop {
  stop_kind kind = stop_kind::pickup;
  request_id request = 0;  ///< the index in `problem::requests`, or the dispatcher's booking number

  bool is_pickup() const { return kind == stop_kind::pickup; }
  friend bool operator==(const service_stop&, const service_stop&) = default;
};

/// One vehicle's pickups and drop-offs in order. It has at least one stop, and each drop-off follows its
/// pickup. In live dispatch it begins with the stops that the vehicle has already made since it joined.
struct route_sequence {
  vehicle_id vehicle = 0;
  std::span<const service_stop> stops{};
};

/// A route with its times. Computing them takes longer, so a rule that needs none takes a `route_sequence`.
struct timed_route : route_sequence {
  double start = 0;  ///< when the route starts, or started
  double end = 0;    ///< when it reaches its end depot or, without one, finishes its last stop or break

  double duration() const { return end - start; }
};

/// A hard rule: `is_feasible(route)` returns whether a `route_sequence` or `timed_route` keeps it.
/// The result depends only on the route and the object's own data. Several threads may call it at once.
template <class Rule>
concept RouteConstraint = requires(const Rule& rule, const timed_route& route) {
  { rule.is_feasible(route) } -> std::same_as<bool>;
};

/// A term of the objective: `get_cost(route)` returns a finite number of at least 0, under the same contract.
/// The search assumes that adding a request does not lower it. Otherwise plans are valid, but may cost more.
template <class Rule>
concept RouteCost = requires(const Rule& rule, const timed_route& route) {
  { rule.get_cost(route) } -> std::convertible_to<double>;
};

namespace detail {

template <class Rule>
concept NeedsTimes =
    (RouteConstraint<Rule> && !requires(const Rule& rule, route_sequence route) {
      rule.is_feasible(route);
    }) || (RouteCost<Rule> && !requires(const Rule& rule, route_sequence route) { rule.get_cost(route); });

}  // namespace detail

/// What `route_rules` make of one route.
struct rule_result {
  std::size_t violation_count = 0;
  std::size_t first_violated = none;  ///< index among the rules
  double cost = 0;

  /// Returns the cost, or infinity if a constraint is violated.
  double get_price() const { return violation_count == 0 ? cost : infinity; }
};

/// Constraints and costs that apply to every route: `route_rules{lifo_loading{}, overtime_cost{480, 0.9}}`.
template <class... Rules>
class route_rules {
 public:
  static_assert(((RouteConstraint<Rules> || RouteCost<Rules>) && ...),
                "a rule must be a RouteConstraint, with bool is_feasible(const route_sequence&) const, or a "
                "RouteCost, with double get_cost(const route_sequence&) const");

  static constexpr bool empty = sizeof...(Rules) == 0;
  static constexpr bool has_costs = (RouteCost<Rules> || ...);
  static constexpr bool needs_times = (detail::NeedsTimes<Rules> || ...);

  explicit route_rules(Rules... rules)
    requires(!empty)
      : rules_(std::move(rules)...) {}
  route_rules()
    requires empty
  = default;

  /// Applies every rule to `route`, whose times are read only with `needs_times`.
  /// @throws input_error if a cost is negative, infinite or NaN.
  rule_result evaluate([[maybe_unused]] const timed_route& route) const {
    rule_result result;
    [[maybe_unused]] std::size_t index = 0;
    std::apply([&](const auto&... rule) { (apply_rule(rule, index++, route, result), ...); }, rules_);
    return result;
  }

 private:
  template <class Rule>
  static void apply_rule(const Rule& rule, std::size_t index, const timed_route& route, rule_result& result) {
    // A generic rule that reads the times without asking for them must fail to compile.
    const std::conditional_t<detail::NeedsTimes<Rule>, timed_route, route_sequence>& view = route;
    if constexpr (RouteConstraint<Rule>) {
      if (!rule.is_feasible(view)) {
        if (result.violation_count == 0) result.first_violated = index;
        ++result.violation_count;
      }
    }
    if constexpr (RouteCost<Rule>) {
      const double cost = rule.get_cost(view);
      if (!(cost >= 0 && cost < infinity)) throw_invalid_cost(index, cost, route.vehicle);
      result.cost += cost;
    }
  }

  [[noreturn]] static void throw_invalid_cost(std::size_t index, double cost, vehicle_id vehicle) {
    throw input_error("rules[{}].get_cost must be finite and >= 0, got {} for vehicle {}", index, cost,
                      vehicle);
  }

  [[no_unique_address]] std::tuple<Rules...> rules_;
};

template <class... Rules>
route_rules(Rules...) -> route_rules<Rules...>;

using no_rules = route_rules<>;

namespace detail {

/// Any `route_rules`. It keeps a seed from being deduced as the rules.
template <class Rules>
concept RouteRules = requires(const Rules& rules, const timed_route& route) { rules.evaluate(route); };

}  // namespace detail

}  // namespace routecast
