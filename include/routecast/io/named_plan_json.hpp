// Plans for JSON problems, with stops named by the problem's ids.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/io/json_input.hpp"
#include "routecast/io/problem_json_writer.hpp"
#include "routecast/model/visit_of.hpp"

namespace routecast {

inline constexpr std::size_t named_plan_format_version = 1;

namespace detail {

/// The key under which a stop names what it is for.
constexpr const char* subject_key(stop_kind kind) {
  if (kind == stop_kind::charge) return "station";
  if (kind == stop_kind::end) return "depot";
  return kind == stop_kind::rest ? "break" : "request";
}

inline nlohmann::ordered_json stop_to_json(const planned_route& route, std::size_t position,
                                           const problem_file& file) {
  const stop& stop = route.stops[position];
  const auto visit = visit_of(file.problem, route, position);
  json_object object;
  object.set("kind", name_of(stop.kind));
  if (stop.kind == stop_kind::rest) {
    return object.set("break", stop.id).number("begin", stop.begin).number("duration", visit.service).done();
  }
  if (stop.kind != stop_kind::start) object.set(subject_key(stop.kind), file.names_of(stop.kind)[stop.id]);
  return object.set("place", place_to_json(visit.place, file))
      .number("begin", stop.begin)
      .number("charge_time", stop.charge_time, stop.kind == stop_kind::charge ? -1 : 0)
      .done();
}

/// The value of an enumeration, from the first up to `last`, that has the name.
template <class Enum>
Enum read_named(const json_input& name, Enum last) {
  std::string names;
  for (int k = 0; k <= static_cast<int>(last); ++k) {
    if (name_of(static_cast<Enum>(k)) == name.text()) return static_cast<Enum>(k);
    names += fmt::format("{}{}", k == 0 ? "" : ", ", name_of(static_cast<Enum>(k)));
  }
  name.fail("must be one of {}", names);
}

inline stop read_stop(const json_input& input, vehicle_id v, const problem_file& file) {
  stop stop{read_named(input["kind"], stop_kind::rest), v};
  if (stop.kind == stop_kind::move)
    input["kind"].fail("a move occurs only in live dispatch, and not in a plan");
  if (stop.kind == stop_kind::start) {
    input.allow_only({"kind", "place", "begin", "charge_time"});
  } else if (stop.kind == stop_kind::rest) {
    input.allow_only({"kind", "break", "begin", "duration"});
    stop.id = input["break"].whole();
  } else {
    input.allow_only({"kind", subject_key(stop.kind), "place", "begin", "charge_time"});
    stop.id = file.names_of(stop.kind).find(input[subject_key(stop.kind)].id());
  }
  stop.begin = input["begin"].number();
  stop.charge_time = input.number("charge_time", 0);
  return stop;
}

}  // namespace detail

/// The plan must name only what the problem has, as one that passes `check` does.
inline std::string plan_to_json(const plan& plan, const problem_file& file) {
  using detail::json_object;
  using json = nlohmann::ordered_json;
  json routes = json::array(), unserved = json::array(), rejected;
  for (const planned_route& route : plan.routes) {
    json stops;
    for (std::size_t k = 0; k < route.stops.size(); ++k)
      stops.push_back(detail::stop_to_json(route, k, file));
    routes.push_back(
        json_object().set("vehicle", file.vehicles[route.vehicle]).set("stops", std::move(stops)).done());
  }
  for (const auto& [r, reason] : plan.unserved) {
    unserved.push_back(json_object()
                           .set("request", file.requests[r])
                           .set("impossible", is_impossible(reason))
                           .set("cause", name_of(reason))
                           .set("reason", describe(reason))
                           .done());
  }
  for (const request_id r : plan.rejected_from_warm_start) rejected.push_back(file.requests[r]);
  json_object root;
  root.set("format", "routecast-plan")
      .set("version", named_plan_format_version)
      .number("objective", plan.objective, infinity)
      .number("custom_cost", plan.custom_cost, 0)
      .set("unserved", std::move(unserved))
      .list("rejected_from_warm_start", std::move(rejected))
      .set("routes", std::move(routes));
  return json_lines(root.done(), 4) + '\n';
}

/// Reads a plan as it stands. An id that the problem lacks becomes `none`, for `check` to report.
inline plan plan_from_json(std::string_view text, const problem_file& file, const std::string& source) {
  const nlohmann::json json = parse_json(text, source);
  const json_input root(json, source);
  root.expect_format("routecast-plan", named_plan_format_version);
  root.allow_only({"$schema", "format", "version", "objective", "custom_cost", "unserved",
                   "rejected_from_warm_start", "routes"});
  plan result{.objective = root["objective"].number(), .custom_cost = root.number("custom_cost", 0)};
  for (const json_input& route : root["routes"].items()) {
    route.allow_only({"vehicle", "stops"});
    planned_route& read =
        result.routes.emplace_back(planned_route{file.vehicles.find(route["vehicle"].id())});
    for (const json_input& stop : route["stops"].items())
      read.stops.push_back(detail::read_stop(stop, read.vehicle, file));
  }
  for (const json_input& entry : root.items("unserved")) {
    entry.allow_only({"request", "impossible", "cause", "reason"});
    result.unserved.push_back(
        {file.requests.find(entry["request"].id()),
         entry.has("cause") ? detail::read_named(entry["cause"], obstacle::not_tried) : obstacle::no_room});
  }
  for (const json_input& id : root.items("rejected_from_warm_start")) {
    // This list is only a note, which `check` does not read.
    if (const request_id r = file.requests.find(id.id()); r != none)
      result.rejected_from_warm_start.push_back(r);
  }
  return result;
}

}  // namespace routecast
