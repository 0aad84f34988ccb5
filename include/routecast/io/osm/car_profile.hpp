// What the tags of OpenStreetMap mean for a car. `get_tag(key)` returns a tag's value, or "" if it is absent.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "routecast/io/number.hpp"
#include "routecast/road/road_graph.hpp"

namespace routecast::detail {

inline bool is_one_of(std::string_view value, std::initializer_list<std::string_view> values) {
  return std::ranges::count(values, value) > 0;
}

/// Returns whether cars have access by the most specific tag that says so; nothing if none does.
std::optional<bool> get_car_access(const auto& get_tag) {
  for (const char* key : {"motorcar", "motor_vehicle", "vehicle", "access"}) {
    const std::string_view value = get_tag(key);
    if (is_one_of(value, {"yes", "permissive", "designated", "destination", "delivery", "customers"}))
      return true;
    if (!value.empty() && value != "unknown") return false;
  }
  return std::nullopt;
}

/// Returns whether a node is a barrier that a car cannot pass. A gate is open unless a tag denies access.
bool blocks_cars(const auto& get_tag) {
  const std::string_view barrier = get_tag("barrier");
  if (barrier.empty()) return false;
  return !get_car_access(get_tag).value_or(
      !is_one_of(barrier, {"bollard", "block", "jersey_barrier", "cycle_barrier", "stile", "kissing_gate",
                           "turnstile", "wall", "fence"}));
}

/// Returns the km/h of a value such as "50" or "25 mph". A zone's code, such as "DE:urban", has none.
inline std::optional<double> parse_speed_limit(std::string_view text) {
  if (text == "walk") return 6;
  text = text.substr(0, text.find(';'));
  const std::size_t digit_count = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = parse_number(text.substr(0, digit_count));
  if (!number || *number < 1 || *number > 200) return std::nullopt;
  return *number * (text.ends_with("mph") ? 1.609344 : text.ends_with("knots") ? 1.852 : 1);
}

/// A speed of 0 closes that direction.
struct car_way {
  road_class category = road_class::local;
  double forward_speed = 0;  ///< in km/h, in the order of its nodes
  double backward_speed = 0;
};

/// Returns how a car may drive on a way, or nothing if it may not.
std::optional<car_way> get_car_way(const auto& get_tag) {
  struct highway_type {
    std::string_view name;
    road_class category;
    double default_speed;
  };
  using enum road_class;
  static constexpr auto types = std::to_array<highway_type>({{"motorway", motorway, 90},
                                                             {"motorway_link", motorway, 45},
                                                             {"trunk", trunk, 85},
                                                             {"trunk_link", trunk, 40},
                                                             {"primary", primary, 65},
                                                             {"primary_link", primary, 30},
                                                             {"secondary", secondary, 55},
                                                             {"secondary_link", secondary, 25},
                                                             {"tertiary", tertiary, 40},
                                                             {"tertiary_link", tertiary, 20},
                                                             {"unclassified", local, 25},
                                                             {"residential", local, 25},
                                                             {"road", local, 25},
                                                             {"living_street", local, 10},
                                                             {"service", local, 8}});
  const std::string_view highway = get_tag("highway");
  const auto* const known = std::ranges::find(types, highway, &highway_type::name);
  // A track, a ferry or the like is used only if it says that it is for motor vehicles.
  const bool is_for_cars = is_one_of(get_tag("motorcar"), {"yes", "designated"}) ||
                           is_one_of(get_tag("motor_vehicle"), {"yes", "designated"});
  const bool is_other_way = is_one_of(highway, {"track", "pedestrian"}) || get_tag("route") == "ferry";
  if (known == types.end() && !(is_other_way && is_for_cars)) return std::nullopt;
  const std::string_view oneway = get_tag("oneway");
  if (!get_car_access(get_tag).value_or(true) || get_tag("area") == "yes" || oneway == "reversible")
    return std::nullopt;

  const highway_type type = known != types.end() ? *known : highway_type{highway, local, 8};
  const double speed = parse_speed_limit(get_tag("maxspeed")).value_or(type.default_speed);
  const bool implies_oneway =
      highway == "motorway" || is_one_of(get_tag("junction"), {"roundabout", "circular"});
  const bool is_only_forward = oneway.empty() ? implies_oneway : is_one_of(oneway, {"yes", "true", "1"});
  const bool is_only_backward = is_one_of(oneway, {"-1", "reverse"});
  return car_way{type.category,
                 is_only_backward ? 0 : parse_speed_limit(get_tag("maxspeed:forward")).value_or(speed),
                 is_only_forward ? 0 : parse_speed_limit(get_tag("maxspeed:backward")).value_or(speed)};
}

/// Returns a relation's restriction for cars, such as "no_left_turn" or "only_straight_on"; "" if it has
/// none.
std::string_view get_car_restriction(const auto& get_tag) {
  const std::string_view excepted = get_tag("except");
  const bool excepts_cars = excepted.find("motorcar") != std::string_view::npos ||
                            excepted.find("motor_vehicle") != std::string_view::npos;
  if (!get_tag("type").starts_with("restriction") || excepts_cars) return "";
  for (const char* key : {"restriction:motorcar", "restriction:motor_vehicle"}) {
    if (!get_tag(key).empty()) return get_tag(key);
  }
  return get_tag("type") == "restriction" ? get_tag("restriction") : "";
}

}  // namespace routecast::detail
