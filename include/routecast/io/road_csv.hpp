// The CSV files of a road network, of its traffic, and of pairs of positions to route between.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/io/trip_file.hpp"
#include "routecast/io/wall_clock.hpp"
#include "routecast/road/road_graph.hpp"

namespace routecast {

namespace detail {

inline geo_point read_geo_point(csv_table& table, std::size_t lat_column) {
  const lat_lon position = read_place(table, lat_column);
  return {position.lat(), position.lon()};
}

/// Returns the number in `column`, which must be from 0 to `max_value`.
inline double read_bounded(csv_table& table, std::size_t column, double max_value) {
  const double value = table.number(column);
  if (value < 0 || value > max_value)
    throw table.error(column, fmt::format("is not from 0 to {}", max_value));
  return value;
}

}  // namespace detail

/// Reads a network from the text of its `nodes.csv` and `edges.csv`, which `nodes_source` and `edges_source`
/// name in errors.
/// @throws input_error with the file and line of a bad row.
inline road_graph read_road_tables(std::string_view nodes_text, const std::string& nodes_source,
                                   std::string_view edges_text, const std::string& edges_source) {
  road_graph graph;
  std::unordered_map<std::string, std::uint32_t> indices;
  csv_table nodes(nodes_source,
                  {{{"id", "node", "node_id"}}, {{"lat", "latitude"}}, {{"lon", "longitude", "lng"}}},
                  max_road_nodes);
  nodes.for_each_row(nodes_text, [&] {
    if (nodes.text(0).empty() || !indices.emplace(nodes.text(0), graph.nodes.size()).second)
      throw nodes.error(0, "is the id of an earlier node too");
    graph.nodes.push_back(detail::read_geo_point(nodes, 1));
  });

  enum column : std::uint8_t { from, to, metres, category, seconds, first_hour };
  std::vector<csv_column> columns{{{"from", "source"}},
                                  {{"to", "target"}},
                                  {{"metres", "meters"}},
                                  {{"class"}, false},
                                  {{"seconds"}, false}};
  std::array<std::string, hours_per_day> hour_names;
  for (std::size_t hour = 0; hour < hours_per_day; ++hour)
    columns.push_back({{hour_names[hour] = fmt::format("seconds_{:02}", hour)}, false});
  csv_table edges(edges_source, std::move(columns), max_road_edges);
  const auto read_node = [&](column end) {
    const auto found = indices.find(std::string(edges.text(end)));
    if (found == indices.end()) throw edges.error(end, fmt::format("is not an id in {}", nodes_source));
    return found->second;
  };
  const auto count_layers = [&]() -> std::size_t {
    std::size_t hour_count = 0;
    for (std::size_t hour = 0; hour < hours_per_day; ++hour)
      hour_count += edges.has(first_hour + hour) ? 1U : 0U;
    if (hour_count == (edges.has(seconds) ? 0 : hours_per_day)) return edges.has(seconds) ? 1 : hours_per_day;
    throw input_error(
        "{}: must have either the column seconds, or seconds_00 to seconds_23; it has {} and {} of the hours",
        edges_source, edges.has(seconds) ? "seconds" : "no seconds", hour_count);
  };
  edges.for_each_row(edges_text, [&] {
    if (graph.seconds.empty()) graph.seconds.resize(count_layers());
    road_edge& edge = graph.edges.emplace_back(
        road_edge{read_node(from), read_node(to), detail::read_bounded(edges, metres, 1e8)});
    if (!edges.text(category).empty()) {
      const auto* const name = std::ranges::find(road_class_names, detail::name_key(edges.text(category)));
      if (name == road_class_names.end())
        throw edges.error(category, fmt::format("is not one of {}", fmt::join(road_class_names, ", ")));
      edge.category = static_cast<road_class>(name - road_class_names.begin());
    }
    for (std::size_t layer = 0; layer < graph.seconds.size(); ++layer)
      graph.seconds[layer].push_back(detail::read_bounded(
          edges, edges.has(seconds) ? std::size_t{seconds} : first_hour + layer, max_road_seconds));
  });
  if (graph.edges.empty()) throw input_error("{}: has no edges", edges_source);
  return graph;
}

/// Reads a row for each hour whose speeds differ: its `hour`, and a factor in the column of each road class.
/// The column `all` stands for the classes that have none. Any other factor is 1.
/// @throws input_error with the line of a bad row.
inline traffic_profile read_traffic(std::string_view text, const std::string& source) {
  std::vector<csv_column> columns;
  columns.reserve(road_class_names.size() + 2);
  for (const std::string_view name : road_class_names) columns.push_back({{name}, false});
  const std::size_t all = columns.size();
  const std::size_t hour_column = all + 1;
  columns.insert(columns.end(), {{{"all"}, false}, {{"hour"}}});
  traffic_profile profile;
  for (auto& factors : profile) factors.fill(1);
  std::array<bool, hours_per_day> is_given{};
  bool has_factor = false;
  csv_table table(source, std::move(columns));
  table.for_each_row(text, [&] {
    const std::size_t hour = table.whole(hour_column, hours_per_day - 1);
    if (std::exchange(is_given[hour], true)) throw table.error(hour_column, "has an earlier row too");
    for (std::size_t category = 0; category < all; ++category) {
      const std::size_t column = table.text(category).empty() ? all : category;
      if (table.text(column).empty()) continue;
      const double factor = profile[hour][category] = table.number(column, 10);
      if (factor < 0.01 || factor > 10) throw table.error(column, "is not a factor on speed from 0.01 to 10");
      has_factor = true;
    }
  });
  if (!has_factor)
    throw input_error("{}: has no factor in a column all, {}", source, fmt::join(road_class_names, ", "));
  return profile;
}

struct route_query {
  geo_point origin;
  geo_point destination;
  std::optional<double> departure;  ///< in minutes after midnight
  std::size_t line = 0;
};

/// Reads the columns `origin_lat,origin_lon,dest_lat,dest_lon`, and `departure` if there is one: minutes
/// after midnight, a time of day, or a date with a time.
/// @throws input_error with the line of a bad row.
inline std::vector<route_query> read_route_queries(std::string_view text, const std::string& source) {
  enum column : std::uint8_t { origin, origin_lon, destination, destination_lon, departure };
  csv_table table(source,
                  {{{"origin_lat", "origin_latitude", "from_lat", "pickup_lat"}},
                   {{"origin_lon", "origin_longitude", "origin_lng", "from_lon", "pickup_lon"}},
                   {{"dest_lat", "dest_latitude", "destination_lat", "to_lat", "dropoff_lat"}},
                   {{"dest_lon", "dest_longitude", "dest_lng", "destination_lon", "to_lon", "dropoff_lon"}},
                   {{"departure", "departure_time"}, false}},
                  max_trip_rows);
  std::vector<route_query> queries;
  table.for_each_row(text, [&] {
    route_query& query = queries.emplace_back(route_query{
        detail::read_geo_point(table, origin), detail::read_geo_point(table, destination), {}, table.line()});
    if (table.text(departure).empty()) return;
    if (table.text(departure).find(':') == std::string_view::npos) {
      // A greater number is more likely a spreadsheet's serial date or a Unix time.
      query.departure = detail::read_bounded(table, departure, 2 * hours_per_day * 60);
    } else if (const auto clock = wall_clock::starting_at(table.text(departure))) {
      query.departure = std::fmod(clock->start, 86'400) / 60;
    } else {
      throw table.error(
          departure,
          "is not minutes after midnight, a time such as 08:30, or a date such as 2030-01-07T08:30");
    }
  });
  return queries;
}

}  // namespace routecast
