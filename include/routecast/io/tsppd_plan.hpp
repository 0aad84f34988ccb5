// Plans for TSPPD files as JSON, with stops named by the file's own labels.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "routecast/io/json_input.hpp"
#include "routecast/io/tsppd.hpp"
#include "routecast/model/plan.hpp"

namespace routecast {

inline constexpr std::size_t tsppd_plan_version = 1;

/// Reads a plan as it stands, with a request for each order. An unknown node is left for `check` to report.
inline plan plan_from_json(std::string_view text, const tsppd_instance& instance, const std::string& source) {
  using enum stop_kind;
  std::map<std::string, stop> stops{{instance.labels[instance.start], {start}},
                                    {instance.labels[instance.end], {end}}};
  for (std::size_t r = 0; r < instance.orders.size(); ++r) {
    stops[instance.labels[instance.orders[r].pickup]] = {pickup, r};
    stops[instance.labels[instance.orders[r].dropoff]] = {dropoff, r};
  }
  const nlohmann::json json = parse_json(text, source);
  const json_input root(json, source);
  if (root.has("version")) root.expect_format("TSPPD plans", tsppd_plan_version);
  plan result{.objective = root["objective"].number()};
  for (const json_input& route : root["routes"].items()) {
    auto& read = result.routes.emplace_back(planned_route{route["vehicle"].whole()}).stops;
    for (const json_input& entry : route["stops"].items()) {
      read.push_back(stops.try_emplace(entry["node"].text(), stop{pickup, none}).first->second);
      read.back().begin = entry["begin"].number();
    }
  }
  return result;
}

}  // namespace routecast
