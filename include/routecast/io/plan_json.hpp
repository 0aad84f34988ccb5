// Plans for benchmark files as JSON, with stops named by the file's own node ids.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "routecast/core/error.hpp"
#include "routecast/io/benchmark.hpp"
#include "routecast/io/json_input.hpp"

namespace routecast {

inline constexpr std::size_t plan_format_version = 1;

inline std::string plan_to_json(const plan& plan, const node_labels& labels) {
  using json = nlohmann::ordered_json;
  json routes = json::array();
  for (const planned_route& route : plan.routes) {
    json stops = json::array();
    for (const stop& stop : route.stops) {
      json& entry = stops.emplace_back();
      entry["node"] = labels.of(stop.kind)[stop.id];
      entry["begin"] = stop.begin;
      if (stop.kind == stop_kind::charge || stop.charge_time > 0) entry["charge_time"] = stop.charge_time;
    }
    routes.push_back({{"vehicle", route.vehicle}, {"stops", std::move(stops)}});
  }
  json unserved = json::array();
  for (const auto& [request, reason] : plan.unserved) {
    unserved.push_back({{"request", labels.pickups[request]}, {"reason", describe(reason)}});
  }
  json root{{"version", plan_format_version}, {"objective", plan.objective}};
  if (plan.custom_cost != 0) root["custom_cost"] = plan.custom_cost;
  root["unserved"] = std::move(unserved);
  root["routes"] = std::move(routes);
  return root.dump() + '\n';
}

namespace detail {

class plan_reader {
 public:
  explicit plan_reader(const node_labels& labels) : labels_(labels) {
    // A depot that is both a start and an end is an end, except at the head of a route.
    for (const auto kind :
         {stop_kind::start, stop_kind::end, stop_kind::charge, stop_kind::pickup, stop_kind::dropoff}) {
      for (std::size_t id = 0; id < labels.of(kind).size(); ++id) stops_[labels.of(kind)[id]] = {kind, id};
    }
  }

  plan read(const json_input& root) const {
    if (root.has("version")) root.expect_format("plans for benchmark files", plan_format_version);
    plan result{.objective = root["objective"].number(), .custom_cost = root.number("custom_cost", 0)};
    for (const json_input& route : root["routes"].items()) {
      planned_route& read = result.routes.emplace_back(planned_route{route["vehicle"].whole()});
      for (const json_input& stop : route["stops"].items()) read.stops.push_back(read_stop(stop, read));
    }
    for (const json_input& entry : root.items("unserved")) {
      const stop named = find(read_label(entry.value().is_object() ? entry["request"] : entry));
      result.unserved.push_back({named.kind == stop_kind::pickup ? named.id : none});
    }
    return result;
  }

 private:
  stop read_stop(const json_input& entry, const planned_route& route) const {
    const std::int64_t label = read_label(entry["node"]);
    stop result = find(label);
    if (route.stops.empty() && route.vehicle < labels_.starts.size() &&
        labels_.starts[route.vehicle] == label) {
      result = {stop_kind::start, route.vehicle};
    }
    result.begin = entry["begin"].number();
    result.charge_time = entry.number("charge_time", 0);
    return result;
  }

  /// An unknown node is left for the checker to report.
  stop find(std::int64_t label) const {
    if (const auto found = stops_.find(label); found != stops_.end()) {
      // Cordeau's files number the depot twice, or only once; plans use either number for the end.
      return label == 0 && labels_.depots.size() == 1 ? stop{stop_kind::end, 0} : found->second;
    }
    const bool second_number = labels_.depots.size() == 1 && label == 2 * std::ssize(labels_.pickups) + 1;
    return {stop_kind::end, second_number ? 0 : none};
  }

  static std::int64_t read_label(const json_input& node) {
    const double number = node.number();
    if (number != std::floor(number) || std::abs(number) > 1e15)
      node.fail("{} is not a whole number", number);
    return static_cast<std::int64_t>(number);
  }

  const node_labels& labels_;
  std::map<std::int64_t, stop> stops_;
};

}  // namespace detail

/// Reads a plan as it stands; whether it keeps the rules is for `check` to say.
inline plan plan_from_json(std::string_view text, const node_labels& labels, const std::string& source) {
  const nlohmann::json root = parse_json(text, source);
  return detail::plan_reader(labels).read({root, source});
}

}  // namespace routecast
