// Reads a JSON problem whose travel times come from a road network.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "routecast/io/problem_json.hpp"
#include "routecast/road/road_metric.hpp"

namespace routecast {

struct road_problem {
  problem_file file;  ///< its matrix has the minutes between its places on the network
  std::vector<std::string>
      notes{};  ///< sentences on the places that were moved, or are not on a connected road
};

namespace detail {

/// Adds to `file` the listed places, and then those that are given by coordinates in line.
inline void read_all_positions(const json_input& root, problem_file& file) {
  read_positions(root, great_circle{}, file);
  const auto add_place = [&](const json_input& owner, const char* key) {
    const json_input place = owner[key];
    if (read_place(place, file) >= max_matrix_places)
      throw limit_error("{}: is past the limit of {} places in a problem on roads", place.where(),
                        max_matrix_places);
  };
  for (const char* sites : {"depots", "stations"}) {
    for (const json_input& site : root.items(sites)) add_place(site, "place");
  }
  for (const json_input& vehicle : root["vehicles"].items()) add_place(vehicle, "start");
  for (const json_input& request : root.items("requests")) {
    add_place(request["pickup"], "place");
    add_place(request["dropoff"], "place");
  }
  if (file.places.size() > max_matrix_places)
    throw limit_error("{}: has more entries than the limit of {} on roads", root["places"].where(),
                      max_matrix_places);
}

}  // namespace detail

/// Returns the problem in `root` with the times of `travel`, in place of any `matrix` or `km_per_hour`. Each
/// place is at the nearest point of a road within `max_snap_metres`; one that has none cannot be reached.
/// @throws input_error if the problem is invalid, and limit_error past `max_matrix_places`.
inline road_problem read_road_problem(const json_input& root, const road_metric& travel,
                                      double max_snap_metres = default_max_snap_metres) {
  std::vector<std::string> notes;
  problem_file result = detail::read_problem_with(root, [&](problem_file& file) {
    static_cast<void>(root.text("roads"));  // only its type is checked
    detail::read_all_positions(root, file);
    std::vector<road_place> places;
    double max_moved_metres = 0;
    for (std::size_t p = 0; p < file.places.size(); ++p) {
      const lat_lon& position = *file.problem.travel.position(p);
      const snapped_place snapped = travel.network().snap({position.lat(), position.lon()}, max_snap_metres);
      places.push_back(snapped.place);
      if (!snapped.is_too_far) max_moved_metres = std::max(max_moved_metres, snapped.metres);
      if (!snapped.is_connected)
        notes.push_back(fmt::format("Place \"{}\" is {}.", file.places[p], describe(snapped)));
    }
    if (max_moved_metres >= 1) notes.push_back(describe_snapping(max_moved_metres));
    std::vector<double> times(places.size() * places.size());
    travel.fill_matrix(places, places, times);
    file.problem.travel = matrix(places.size(), std::move(times));
  });
  return {std::move(result), std::move(notes)};
}

}  // namespace routecast
