// Reads one event of the dispatch protocol (docs/formats.md).
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

#include "routecast/dispatch/events.hpp"
#include "routecast/io/problem_json.hpp"

namespace routecast::detail {

/// Returns the event of `line`, whose "event" is `kind`. New places and skills are added to `file`.
/// `open_requests` has the booking of each open request, by its id.
/// @throws input_error if the line is not a valid event.
inline event<std::size_t> read_event(const json_input& line, const std::string& kind, problem_file& file,
                                     const std::unordered_map<std::string, request_id>& open_requests) {
  const auto read_vehicle_id = [&] { return read_reference(line["vehicle"], file.vehicles, "vehicle"); };
  if (kind == "tick" || kind == "status" || kind == "finish") {
    line.allow_only({"event", "time"});
    return tick{};
  }
  if (kind == "book") {
    line.allow_only({"event", "time", "request"});
    if (const json_input id = line["request"]["id"]; open_requests.contains(id.id()))
      id.fail("the request \"{}\" is already open", id.id());
    return read_request(line["request"], file);
  }
  if (kind == "cancel" || kind == "no_show") {
    line.allow_only({"event", "time", "request"});
    const std::string id = line["request"].id();
    if (!open_requests.contains(id))
      line["request"].fail("\"{}\" is not open: unknown, refused, or already over", id);
    if (kind == "cancel") return cancellation{open_requests.at(id)};
    return no_show{open_requests.at(id)};
  }
  if (kind == "delay") {
    line.allow_only({"event", "time", "vehicle", "minutes"});
    return delay{read_vehicle_id(), line["minutes"].number()};
  }
  if (kind == "position") {
    line.allow_only({"event", "time", "vehicle", "place", "battery"});
    position_report<std::size_t> report{read_vehicle_id(), read_place(line["place"], file)};
    if (line.has("battery")) report.battery_level = line["battery"].number();
    return report;
  }
  if (kind == "breakdown") {
    line.allow_only({"event", "time", "vehicle", "place"});
    breakdown<std::size_t> report{read_vehicle_id()};
    if (line.has("place")) report.place = read_place(line["place"], file);
    return report;
  }
  if (kind != "join" && kind != "leave")
    line["event"].fail(
        "must be one of book, cancel, no_show, delay, position, breakdown, join, leave, tick, status, "
        "save, finish");
  line.allow_only({"event", "time", "vehicle"});
  if (kind == "leave") return vehicle_leaves{read_vehicle_id()};
  return vehicle_joins<std::size_t>{read_vehicle(line["vehicle"], file),
                                    file.vehicles.find(line["vehicle"]["id"].id())};
}

}  // namespace routecast::detail
