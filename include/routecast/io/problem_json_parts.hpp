// Reads one place, request or vehicle of a JSON problem. Each is validated, and may add places and skills to
// the file; adding the item itself, and its "id", is left to the caller.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "routecast/io/json_input.hpp"
#include "routecast/io/problem_file.hpp"
#include "routecast/metric/quickest_ways.hpp"
#include "routecast/model/validate.hpp"

namespace routecast {

/// The position of a known id.
inline std::size_t read_reference(const json_input& id, const name_list& names, std::string_view kind) {
  const std::size_t found = names.find(id.id());
  if (found == none) id.fail("there is no {} \"{}\"", kind, id.id());
  return found;
}

inline lat_lon read_position(const json_input& place) {
  const double lat = place["lat"].number();
  const double lon = place["lon"].number();
  if (std::abs(lat) > 90) place["lat"].fail("{} is not from -90 to 90; are lat and lon swapped?", lat);
  if (std::abs(lon) > 180) place["lon"].fail("{} is not from -180 to 180", lon);
  return {lat, lon};
}

/// A place's id or, unless they are new to a problem with a matrix, its coordinates.
inline std::size_t read_place(const json_input& place, problem_file& file) {
  if (!place.value().is_object()) return read_reference(place, file.places, "place");
  place.allow_only({"lat", "lon"});
  const lat_lon position = read_position(place);
  if (file.problem.travel.computed_by() == nullptr && file.places.find(name_of(position)) == none)
    place.fail("must be the id of one of the \"places\", since the problem has a matrix");
  const std::size_t found = file.places.add(name_of(position));
  if (found == file.positions.size()) {
    file.positions.emplace_back(position);
    file.problem.travel.add(position);
  }
  if (file.positions[found] != position) place.fail("the place \"{}\" is somewhere else", file.places[found]);
  return found;
}

/// `[earliest, latest]`, where either may be `null`. An absent window is always open.
inline time_window read_window(const json_input& owner, std::string_view key) {
  if (!owner.has(key)) return {};
  const json_input window = owner[key];
  if (window.size() != 2) window.fail("must be [earliest, latest]");
  const auto end = [&](std::size_t k, double open) {
    return window.value()[k].is_null() ? open : window.item(k).number();
  };
  return {end(0, 0), end(1, infinity)};
}

namespace detail {

inline load read_load(const json_input& amounts, const name_list& kinds) {
  std::array<std::int32_t, load::dimensions> read{};
  const auto amount = [](const json_input& value) {
    return static_cast<std::int32_t>(value.whole(load::max_amount));
  };
  if (!amounts.value().is_object()) return amount(amounts);
  for (auto entry = amounts.value().begin(); entry != amounts.value().end(); ++entry) {
    const std::size_t kind = kinds.find(entry.key());
    if (kind == none)
      amounts.fail("has the unknown key \"{}\"; the load_kinds are {}", entry.key(),
                   fmt::join(kinds.all(), ", "));
    if (!entry->is_null()) read[kind] = amount(amounts[entry.key()]);
  }
  return {read[0], read[1], read[2], read[3]};
}

inline skill_set read_skills(const json_input& owner, std::string_view key, name_list& skills) {
  skill_set set = 0;
  for (const json_input& skill : owner.items(key)) {
    if (skills.size() == max_skills && skills.find(skill.id()) == none)
      skill.fail("is past the limit of {} different skills", max_skills);
    set |= skill_set{1} << skills.add(skill.id());
  }
  return set;
}

inline visit<std::size_t> read_visit(const json_input& visit, problem_file& file) {
  visit.allow_only({"place", "window", "promised", "service"});
  time_window window = read_window(visit, "window");
  if (visit.has("promised")) {
    const json_input promised = visit["promised"];
    const time_window kept = promised.value().is_array() ? read_window(visit, "promised")
                                                         : time_window{promised.number(), promised.number()};
    // The intersection would hide a negative time in either window.
    if (window.earliest < 0) visit["window"].fail("starts at a negative time ({})", window.earliest);
    if (kept.earliest < 0) promised.fail("starts at a negative time ({})", kept.earliest);
    window = {std::max(window.earliest, kept.earliest), std::min(window.latest, kept.latest)};
    if (window.earliest > window.latest) promised.fail("leaves no time within the window");
  }
  return {read_place(visit["place"], file), window, visit.number("service", 0)};
}

/// Where the matrix has no direct drive, a relative limit counts from the quickest way round.
inline double read_ride_limit(const json_input& request, const matrix& travel, std::size_t from,
                              std::size_t to) {
  const double absolute = request.number("max_ride", infinity);
  if (!request.has("max_ride_factor") && !request.has("max_detour")) return absolute;
  const double factor = request.number("max_ride_factor", 1);
  const double detour = request.number("max_detour", 0);
  if (factor < 1) request["max_ride_factor"].fail("must be at least 1, not {}", factor);
  if (detour < 0) request["max_detour"].fail("is negative ({})", detour);
  double direct = travel(from, to);
  if (direct == infinity) direct = quickest_ways(travel.size(), from, travel, to)[to];
  return std::min(absolute, factor * direct + detour);
}

inline battery read_battery(const json_input& battery) {
  battery.allow_only(
      {"capacity", "drain", "level", "reserve", "final_level", "plugged_rate", "must_reach_station"});
  return {.capacity = battery["capacity"].number(),
          .drain = battery["drain"].number(),
          .level = battery.number("level", infinity),
          .final_level = battery.number("final_level", 0),
          .plugged_rate = battery.number("plugged_rate", 0),
          .must_reach_station = battery.flag("must_reach_station"),
          .reserve = battery.number("reserve", 0)};
}

inline void read_work_under_way(const json_input& input, const problem_file& file,
                                vehicle<std::size_t>& vehicle) {
  for (const json_input& rider : input.items("aboard")) {
    rider.allow_only({"request", "boarded"});
    vehicle.aboard.push_back(
        {read_reference(rider["request"], file.requests, "request"), rider["boarded"].number()});
  }
  for (const json_input& stop : input.items("committed")) {
    stop.allow_only({"kind", "request"});
    const std::string kind = stop["kind"].text();
    if (kind != "pickup" && kind != "dropoff") stop["kind"].fail(R"(must be "pickup" or "dropoff")");
    vehicle.committed.push_back({kind == "pickup" ? stop_kind::pickup : stop_kind::dropoff,
                                 read_reference(stop["request"], file.requests, "request")});
  }
}

}  // namespace detail

inline request<std::size_t> read_request(const json_input& input, problem_file& file) {
  input.allow_only({"id", "pickup", "dropoff", "load", "needs", "max_ride", "max_ride_factor", "max_detour",
                    "priority", "penalty", "locked_to"});
  request<std::size_t> request{detail::read_visit(input["pickup"], file),
                               detail::read_visit(input["dropoff"], file)};
  if (input.has("load")) request.load = detail::read_load(input["load"], file.load_kinds);
  request.max_ride =
      detail::read_ride_limit(input, file.problem.travel, request.pickup.place, request.dropoff.place);
  request.penalty = input.number("penalty", infinity);
  if (input.has("priority"))
    request.priority = static_cast<std::uint32_t>(input["priority"].whole(max_priority));
  if (input.has("locked_to"))
    request.locked_to = read_reference(input["locked_to"], file.vehicles, "vehicle");
  request.needs = detail::read_skills(input, "needs", file.skills);
  validate(file.problem.travel, request, validator(input.where()));
  return request;
}

inline vehicle<std::size_t> read_vehicle(const json_input& input, problem_file& file) {
  input.allow_only({"id", "start", "end_depots", "capacity", "skills", "shift", "breaks", "max_duration",
                    "latest_start", "fixed_cost", "drives_when_unused", "battery", "aboard", "committed",
                    "locked"});
  vehicle<std::size_t> vehicle{.start = read_place(input["start"], file),
                               .capacity = detail::read_load(input["capacity"], file.load_kinds),
                               .shift = read_window(input, "shift"),
                               .max_duration = input.number("max_duration", infinity),
                               .latest_start = input.number("latest_start", infinity),
                               .fixed_cost = input.number("fixed_cost", 0),
                               .drives_when_unused = input.flag("drives_when_unused"),
                               .skills = detail::read_skills(input, "skills", file.skills),
                               .locked = input.flag("locked")};
  for (const json_input& depot : input.items("end_depots"))
    vehicle.end_depots.push_back(read_reference(depot, file.depots, "depot"));
  for (const json_input& rest : input.items("breaks")) {
    rest.allow_only({"window", "duration"});
    if (!rest.has("window")) rest.fail("has no \"window\"");
    vehicle.breaks.push_back({read_window(rest, "window"), rest["duration"].number()});
  }
  if (input.has("battery")) vehicle.battery = detail::read_battery(input["battery"]);
  detail::read_work_under_way(input, file, vehicle);
  validate(file.problem.travel, vehicle, validator(input.where()));
  return vehicle;
}

}  // namespace routecast
