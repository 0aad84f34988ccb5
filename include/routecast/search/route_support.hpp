#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "routecast/core/error.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/route/pickup_delivery_route.hpp"

namespace routecast::detail {

/// A field of a problem that only some route types enforce.
struct rule_field {
  std::optional<entity_ref> entity;
  std::string_view name;
  double value = 0;
};

/// Returns the first field that makes `has_site_choices()` true.
template <Metric M>
std::optional<rule_field> find_site_rule(const instance<M>& instance) {
  for (vehicle_id v = 0; v < instance.vehicle_count(); ++v) {
    const auto& vehicle = instance.source().vehicles[v];
    if (vehicle.battery.limited())
      return rule_field{vehicle_ref(v), "battery.capacity", vehicle.battery.capacity};
    if (!vehicle.breaks.empty())
      return rule_field{vehicle_ref(v), "breaks[0].duration", vehicle.breaks[0].duration};
    if (instance.groups_of(instance.vehicle(v).virtual_end_node).size() > 1)
      return rule_field{vehicle_ref(v), "end_depots.size()", static_cast<double>(vehicle.end_depots.size())};
  }
  for (const depot_group& group : instance.depot_groups()) {
    const std::size_t d = group.depots.front();
    if (group.max_vehicles < instance.vehicle_count())
      return rule_field{depot_ref(d), "max_vehicles",
                        static_cast<double>(instance.source().depots[d].max_vehicles)};
  }
  return std::nullopt;
}

/// Returns the first field that makes `has_ride_rules()` true.
template <Metric M>
std::optional<rule_field> find_ride_rule(const problem<M>& problem) {
  for (request_id r = 0; r < problem.requests.size(); ++r) {
    if (const double limit = problem.requests[r].max_ride; limit < infinity)
      return rule_field{request_ref(r), "max_ride", limit};
  }
  for (vehicle_id v = 0; v < problem.vehicles.size(); ++v) {
    if (const double limit = problem.vehicles[v].max_duration; limit < infinity)
      return rule_field{vehicle_ref(v), "max_duration", limit};
  }
  if (problem.weights.excess_ride > 0)
    return rule_field{std::nullopt, "excess_ride", problem.weights.excess_ride};
  return std::nullopt;
}

[[noreturn]] inline void throw_unsupported_rule(std::string_view route_type, const rule_field& rule,
                                                std::string_view alternative) {
  throw input_error(
      {rule.entity, std::string(rule.name), rule.value,
       fmt::format("{} does not support {} = {}; use {}", route_type, rule.name, rule.value, alternative)},
      rule.entity ? format_entity(*rule.entity) : "weights");
}

/// Throws `input_error` unless `R::supports(instance)`. If `R` is or derives from a built-in route type, the
/// error names a field that the built-in type does not enforce.
template <class R, Metric M>
void require_route_support(const instance<M>& instance) {
  if (R::supports(instance)) return;
  constexpr bool is_pickup_delivery = std::derived_from<R, pickup_delivery_route>;
  if constexpr (is_pickup_delivery ||
                (std::derived_from<R, dial_a_ride_route> && !std::derived_from<R, electric_route>)) {
    const std::string_view name = is_pickup_delivery ? "pickup_delivery_route" : "dial_a_ride_route";
    if (const auto rule = find_site_rule(instance)) throw_unsupported_rule(name, *rule, "electric_route");
    if (const auto rule = find_ride_rule(instance.source()); rule && is_pickup_delivery)
      throw_unsupported_rule(name, *rule, "dial_a_ride_route");
  }
  throw input_error("the route type does not support this problem: its supports(graph) returned false");
}

}  // namespace routecast::detail
