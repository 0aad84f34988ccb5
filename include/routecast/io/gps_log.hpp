// A log of positions, as in Uber's release for San Francisco: a row every few seconds of each trip.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/io/trip_file.hpp"

namespace routecast {

/// Reads the columns trip id, time, latitude and longitude: in that order, or under a header. A trip is
/// booked at its earliest point and goes to its latest, in whatever order the rows come.
inline trip_file read_gps_log(std::string_view text, const std::string& source,
                              const trip_options& options = {}) {
  enum column : std::uint8_t { id, time, place, place_lon };
  csv_table table(source, {{{"id", "trip_id", "trip", "ride_id"}},
                           {{"time", "timestamp", "datetime"}},
                           {{"lat", "latitude"}},
                           {{"lon", "longitude", "lng", "long"}}});
  struct point {
    std::size_t trip, line;
    double lat, lon;
  };
  std::vector<point> points;  // one for each row of `times`
  timestamp_column times(time, none, options.order, options.time_zone);
  std::vector<std::string> ids;
  std::unordered_map<std::string, std::size_t> number_of;
  detail::trip_collector collector(source, options.skip_bad_rows);
  const auto read_point = [&] {
    const auto position = collector.read_position(table, place);
    if (!position) return;
    const bool same_trip = !points.empty() && ids[points.back().trip] == table.text(id);
    const std::string name = same_trip ? "" : detail::read_id(table, id);
    times.read_row(table);
    const std::size_t trip =
        same_trip ? points.back().trip : number_of.emplace(name, ids.size()).first->second;
    if (trip == ids.size()) ids.push_back(name);
    points.push_back({trip, table.line(), position->lat(), position->lon()});
  };
  collector.read_rows(text, table, times, read_point, [](csv_table::cells row) {
    // Two cells of three suffice, so that a first row with one bad cell is not taken for a title.
    const auto degrees = [](std::string_view cell) {
      return cell.find_first_of(".,") != cell.npos && cell.find_first_not_of("+-.,0123456789eE") == cell.npos;
    };
    return int{row[time].find(':') != std::string_view::npos} + degrees(row[place]) +
               degrees(row[place_lon]) >=
           2;
  });

  struct ends {
    std::size_t first = none, last = none;
  };
  std::vector<ends> trips(ids.size());
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (!times.has_instant(row)) continue;
    auto& [first, last] = trips[points[row].trip];
    if (first == none || times[row] < times[first]) first = row;
    if (last == none || times[row] >= times[last]) last = row;
  }
  for (std::size_t trip = 0; trip < trips.size(); ++trip) {
    if (trips[trip].first == none) continue;
    const point& from = points[trips[trip].first];
    const point& to = points[trips[trip].last];
    if (&from == &to) {
      collector.skip(from.line, "is the only point of its trip in a GPS log");
    } else {
      collector.add({std::move(ids[trip]), 0, {from.lat, from.lon}, {to.lat, to.lon}}, from.line,
                    trips[trip].first);
    }
  }
  return std::move(collector).finish(times);
}

}  // namespace routecast
