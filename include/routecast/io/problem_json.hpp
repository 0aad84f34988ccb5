// Reads the JSON problem format of docs/formats.md.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/io/problem_json_parts.hpp"

namespace routecast {

/// For `parse_json`, which refuses a problem past these far sooner than `read_problem` can.
inline constexpr auto problem_list_limits = std::to_array<json_list_limit>({{"requests", max_requests},
                                                                            {"vehicles", max_vehicles},
                                                                            {"depots", max_sites},
                                                                            {"stations", max_sites},
                                                                            {"matrix", max_matrix_places}});

namespace detail {

inline void read_ids(const json_input& root, std::string_view key, std::size_t most, name_list& names) {
  if (root.has(key) && root[key].size() > most)
    throw limit_error("{}: has more entries than the limit of {}", root[key].where(), most);
  for (const json_input& item : root.items(key)) {
    const std::size_t next = names.size();
    if (const std::size_t first = names.add(item["id"].id()); first != next)
      item.fail("has the same id as {}[{}]", key, first);
  }
}

inline matrix read_matrix(const json_input& rows, std::size_t size) {
  if (rows.size() != size) rows.fail("has {} rows, for {} places", rows.size(), size);
  std::vector<double> times;
  for (std::size_t from = 0; from < size; ++from) {
    const json_input row = rows.item(from);
    if (row.size() != size) row.fail("has {} times, for {} places", row.size(), size);
    for (std::size_t to = 0; to < size; ++to) {
      const nlohmann::json& cell = row.value()[to];
      const double missing = from == to ? 0 : infinity;
      times.push_back(cell.is_null()     ? missing
                      : cell.is_number() ? cell.get<double>()
                                         : row.item(to).number());
      if (times.back() < 0) row.item(to).fail("is negative; write null for a pair with no way through");
      if (from == to && times.back() != 0) row.item(to).fail("must be 0, the time from a place to itself");
    }
  }
  return {size, std::move(times)};
}

/// Reads the listed places, which all need coordinates, into a matrix that takes further positions.
inline void read_positions(const json_input& root, const great_circle& between, problem_file& file) {
  read_ids(root, "places", max_json_entries, file.places);
  file.problem.travel = matrix(between);
  for (const json_input& place : root.items("places")) {
    place.allow_only({"id", "lat", "lon"});
    const lat_lon position = read_position(place);
    file.positions.emplace_back(position);
    file.problem.travel.add(position);
  }
  file.listed_places = file.places.size();
}

inline void read_map(const json_input& root, problem_file& file) {
  if (root.has("roads")) root["roads"].fail("only solve, check and read_road_problem take a road network");
  if (root.has("matrix") == root.has("km_per_hour"))
    root.fail(
        R"(must have either a "matrix" of travel times or "km_per_hour" between coordinates, or else "roads")");
  if (root.has("km_per_hour")) {
    const json_input speed = root["km_per_hour"];
    if (speed.number() < 1e-3) speed.fail("must be at least 0.001, not {}", speed.number());
    return read_positions(root, great_circle{speed.number()}, file);
  }
  read_ids(root, "places", max_matrix_places, file.places);
  file.problem.travel = read_matrix(root["matrix"], file.places.size());
  for (const json_input& place : root.items("places")) {
    place.allow_only({"id", "lat", "lon"});
    auto& position = file.positions.emplace_back();
    if (place.has("lat") || place.has("lon")) position = read_position(place);
  }
  file.listed_places = file.places.size();
}

inline void read_load_kinds(const json_input& root, name_list& kinds) {
  for (const json_input& kind : root.items("load_kinds")) {
    if (kinds.size() == load::dimensions) kind.fail("is past the limit of {} kinds", load::dimensions);
    if (kinds.find(kind.id()) != none) kind.fail("is listed twice");
    kinds.add(kind.id());
  }
  if (kinds.size() > 0) return;
  kinds.add("seats");
  kinds.add("wheelchairs");
}

inline void read_sites(const json_input& root, problem_file& file) {
  for (const json_input& depot : root.items("depots")) {
    depot.allow_only({"id", "place", "window", "max_vehicles"});
    file.problem.depots.push_back(
        {read_place(depot["place"], file), read_window(depot, "window"), depot.limit("max_vehicles")});
  }
  for (const json_input& station : root.items("stations")) {
    station.allow_only({"id", "place", "rate", "plugs", "window", "service", "max_visits"});
    file.problem.stations.push_back({read_place(station["place"], file), station["rate"].number(),
                                     read_window(station, "window"), station.number("service", 0),
                                     station.limit("max_visits"), station["plugs"].whole()});
  }
}

/// `read_travel(file)` reads the places and their travel times.
problem_file read_problem_with(const json_input& root, auto&& read_travel) {
  root.expect_format("routecast-problem", problem_format_version);
  root.allow_only({"$schema", "format", "version", "name", "time_zero", "weights", "load_kinds", "places",
                   "matrix", "km_per_hour", "roads", "depots", "stations", "vehicles", "requests"});
  static_cast<void>(root.text("$schema"));  // only its type is checked
  problem_file file{.name = root.text("name"), .time_zero = root.text("time_zero")};
  read_ids(root, "requests", max_requests, file.requests);
  read_ids(root, "vehicles", max_vehicles, file.vehicles);
  read_ids(root, "depots", max_sites, file.depots);
  read_ids(root, "stations", max_sites, file.stations);
  read_travel(file);
  read_load_kinds(root, file.load_kinds);
  read_sites(root, file);
  if (root.has("weights")) {
    const json_input weights = root["weights"];
    weights.allow_only({"driving", "excess_ride", "fewest_vehicles"});
    file.problem.weights = {weights.number("driving", 1), weights.number("excess_ride", 0),
                            weights.flag("fewest_vehicles")};
  }
  for (const json_input& vehicle : root["vehicles"].items())
    file.problem.vehicles.push_back(read_vehicle(vehicle, file));
  for (const json_input& request : root.items("requests"))
    file.problem.requests.push_back(read_request(request, file));
  try {
    validate(file.problem);
  } catch (const input_error& error) {
    root.fail("{}", file.describe_error(error));
  }
  return file;
}

}  // namespace detail

/// The problem is valid, or this throws `input_error`.
inline problem_file read_problem(const json_input& root) {
  return detail::read_problem_with(root, [&](problem_file& file) { detail::read_map(root, file); });
}

inline problem_file problem_from_json(std::string_view text, const std::string& source) {
  const nlohmann::json root = parse_json(text, source, problem_list_limits);
  return read_problem({root, source});
}

}  // namespace routecast
