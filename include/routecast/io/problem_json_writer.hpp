// Writes the JSON problem format of docs/formats.md, leaving out what is at its default.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "routecast/io/json_output.hpp"
#include "routecast/io/problem_file.hpp"
#include "routecast/model/validate.hpp"

namespace routecast {

/// Its id, or its coordinates if it was given by those alone.
inline nlohmann::ordered_json place_to_json(std::size_t place, const problem_file& file) {
  const auto& position = file.positions[place];
  if (file.problem.travel.computed_by() == nullptr || !position || file.places[place] != name_of(*position))
    return file.places[place];
  return {{"lat", position->lat()}, {"lon", position->lon()}};
}

namespace detail {

class json_object {
 public:
  using json = nlohmann::ordered_json;

  json_object& set(const std::string& key, json value) {
    value_[key] = std::move(value);
    return *this;
  }
  json_object& list(const char* key, json items) {
    return items.empty() ? *this : set(key, std::move(items));
  }
  json_object& text(const char* key, const std::string& value) {
    return value.empty() ? *this : set(key, value);
  }
  json_object& flag(const char* key, bool value) { return value ? set(key, true) : *this; }
  json_object& limit(const char* key, std::size_t value) {
    return value == unlimited ? *this : set(key, value);
  }
  json_object& number(const std::string& key, double value, double usual = -1) {
    return value == usual ? *this : set(key, json_number(value));
  }
  json_object& window(const char* key, const time_window& value, bool always = false) {
    if (!always && value == time_window{}) return *this;
    return set(key, json::array({json_number(value.earliest), json_number(value.latest)}));
  }

  json done() { return std::move(value_); }

 private:
  json value_ = json::object();
};

inline nlohmann::ordered_json load_to_json(const load& amounts, const name_list& kinds) {
  if (amounts == load(amounts[0])) return amounts[0];
  json_object object;
  for (std::size_t d = 0; d < kinds.size(); ++d) object.number(kinds[d], amounts[d], 0);
  return object.done();
}

inline nlohmann::ordered_json skills_to_json(skill_set set, const name_list& skills) {
  nlohmann::ordered_json names;
  for (std::size_t bit = 0; bit < skills.size(); ++bit) {
    if (((set >> bit) & 1U) != 0) names.push_back(skills[bit]);
  }
  return names;
}

inline nlohmann::ordered_json battery_to_json(const battery& battery) {
  if (!battery.limited()) return nullptr;
  return json_object()
      .number("capacity", battery.capacity)
      .number("drain", battery.drain)
      .number("level", battery.level, infinity)
      .number("reserve", battery.reserve, 0)
      .number("final_level", battery.final_level, 0)
      .number("plugged_rate", battery.plugged_rate, 0)
      .flag("must_reach_station", battery.must_reach_station)
      .done();
}

inline void write_map(const problem_file& file, json_object& root) {
  nlohmann::ordered_json places = nlohmann::ordered_json::array();
  for (std::size_t p = 0; p < file.places.size(); ++p) {
    json_object place;
    place.set("id", file.places[p]);
    if (const auto& position = file.positions[p])
      place.set("lat", position->lat()).set("lon", position->lon());
    places.push_back(place.done());
  }
  root.set("places", std::move(places));
  const matrix& travel = file.problem.travel;
  if (const great_circle* between = travel.computed_by()) {
    root.number("km_per_hour", between->km_per_hour);
    return;
  }
  nlohmann::ordered_json rows;
  for (std::size_t from = 0; from < travel.size(); ++from) {
    for (std::size_t to = 0; to < travel.size(); ++to) rows[from].push_back(json_number(travel(from, to)));
  }
  root.set("matrix", std::move(rows));
}

inline void write_sites(const problem_file& file, json_object& root) {
  nlohmann::ordered_json depots, stations;
  for (const auto& depot : file.problem.depots) {
    depots.push_back(json_object()
                         .set("id", file.depots[depots.size()])
                         .set("place", place_to_json(depot.place, file))
                         .window("window", depot.window)
                         .limit("max_vehicles", depot.max_vehicles)
                         .done());
  }
  for (const auto& station : file.problem.stations) {
    stations.push_back(json_object()
                           .set("id", file.stations[stations.size()])
                           .set("place", place_to_json(station.place, file))
                           .number("rate", station.rate)
                           .set("plugs", std::min(station.plugs, max_vehicles))
                           .window("window", station.window)
                           .number("service", station.service, 0)
                           .limit("max_visits", station.max_visits)
                           .done());
  }
  root.list("depots", std::move(depots)).list("stations", std::move(stations));
}

}  // namespace detail

inline nlohmann::ordered_json request_to_json(const request<std::size_t>& request, const std::string& id,
                                              const problem_file& file) {
  const auto end = [&](const visit<std::size_t>& visit) {
    return detail::json_object()
        .set("place", place_to_json(visit.place, file))
        .window("window", visit.window)
        .number("service", visit.service, 0)
        .done();
  };
  detail::json_object object;
  object.set("id", id).set("pickup", end(request.pickup)).set("dropoff", end(request.dropoff));
  if (request.load != load(1)) object.set("load", detail::load_to_json(request.load, file.load_kinds));
  return object.list("needs", detail::skills_to_json(request.needs, file.skills))
      .number("max_ride", request.max_ride, infinity)
      .number("priority", request.priority, 0)
      .number("penalty", request.penalty, infinity)
      .text("locked_to", request.locked_to == none ? "" : file.vehicles[request.locked_to])
      .done();
}

inline nlohmann::ordered_json vehicle_to_json(const vehicle<std::size_t>& vehicle, const std::string& id,
                                              const problem_file& file) {
  using detail::json_object;
  nlohmann::ordered_json depots, breaks, aboard, committed;
  for (const std::size_t d : vehicle.end_depots) depots.push_back(file.depots[d]);
  for (const auto& [window, duration] : vehicle.breaks)
    breaks.push_back(json_object().window("window", window, true).number("duration", duration).done());
  for (const auto& [r, boarded] : vehicle.aboard)
    aboard.push_back(json_object().set("request", file.requests[r]).number("boarded", boarded).done());
  for (const auto& [kind, r] : vehicle.committed)
    committed.push_back(json_object().set("kind", name_of(kind)).set("request", file.requests[r]).done());
  return json_object()
      .set("id", id)
      .set("start", place_to_json(vehicle.start, file))
      .list("end_depots", std::move(depots))
      .set("capacity", detail::load_to_json(vehicle.capacity, file.load_kinds))
      .list("skills", detail::skills_to_json(vehicle.skills, file.skills))
      .window("shift", vehicle.shift)
      .list("breaks", std::move(breaks))
      .number("max_duration", vehicle.max_duration, infinity)
      .number("latest_start", vehicle.latest_start, infinity)
      .number("fixed_cost", vehicle.fixed_cost, 0)
      .flag("drives_when_unused", vehicle.drives_when_unused)
      .list("battery", detail::battery_to_json(vehicle.battery))
      .list("aboard", std::move(aboard))
      .list("committed", std::move(committed))
      .flag("locked", vehicle.locked)
      .done();
}

/// Every part of the problem must have its name. Ride limits are written as absolute ones, and promised
/// times as windows.
inline nlohmann::ordered_json to_json(const problem_file& file) {
  const auto& problem = file.problem;
  nlohmann::ordered_json vehicles, requests;
  for (const auto& vehicle : problem.vehicles)
    vehicles.push_back(vehicle_to_json(vehicle, file.vehicles[vehicles.size()], file));
  for (const auto& request : problem.requests)
    requests.push_back(request_to_json(request, file.requests[requests.size()], file));
  detail::json_object root;
  root.set("format", "routecast-problem")
      .set("version", problem_format_version)
      .text("name", file.name)
      .text("time_zero", file.time_zero)
      .set("weights", detail::json_object()
                          .number("driving", problem.weights.driving)
                          .number("excess_ride", problem.weights.excess_ride)
                          .flag("fewest_vehicles", problem.weights.fewest_vehicles)
                          .done())
      .list("load_kinds", file.load_kinds.all());
  detail::write_sites(file, root);
  root.list("vehicles", std::move(vehicles)).list("requests", std::move(requests));
  detail::write_map(file, root);
  return root.done();
}

inline std::string problem_to_json(const problem_file& file) { return json_lines(to_json(file), 2) + '\n'; }

}  // namespace routecast
