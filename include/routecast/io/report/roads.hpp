// Adds streets to a report, and makes its routes follow them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "routecast/io/report/report_data.hpp"
#include "routecast/road/timed_routes.hpp"

namespace routecast {

inline constexpr std::size_t max_report_streets = 100'000;

namespace detail {

/// Returns one edge of each road that has an end near the box around `places`, the most important first.
inline std::vector<std::uint32_t> select_streets(const road_network& network,
                                                 std::span<const report_place> places) {
  point low{infinity, infinity};
  point high{-infinity, -infinity};
  for (const report_place& place : places) {
    low = {std::min(low.x, place.at.x), std::min(low.y, place.at.y)};
    high = {std::max(high.x, place.at.x), std::max(high.y, place.at.y)};
  }
  const double margin = 0.005 + std::max(high.x - low.x, high.y - low.y) / 2;  // in degrees
  const road_graph& graph = network.graph();
  const auto is_near = [&](std::uint32_t node) {
    const auto [lat, lon] = graph.nodes[node];
    return low.x - margin <= lon && lon <= high.x + margin && low.y - margin <= lat && lat <= high.y + margin;
  };
  std::vector<std::uint32_t> edges;
  for (std::uint32_t e = 0; e < graph.edges.size(); ++e) {
    if (e < network.get_opposite(e) && (is_near(graph.edges[e].from) || is_near(graph.edges[e].to)))
      edges.push_back(e);
  }
  std::ranges::stable_sort(edges, {}, [&](std::uint32_t e) { return graph.edges[e].category; });
  edges.resize(std::min(edges.size(), max_report_streets));
  return edges;
}

}  // namespace detail

/// Gives `report` the streets around its places, and the path of each leg under `travel`.
/// @throws input_error unless the report's places have a latitude and a longitude.
inline void add_roads(report_data& report, const road_metric& travel) {
  if (report.map != map_kind::earth)
    throw input_error("a report on roads needs places with a latitude and a longitude");
  const road_network& network = travel.network();
  std::map<std::pair<double, double>, std::size_t> point_indices;
  const auto index_points = [&](const std::vector<geo_point>& polyline) {
    std::vector<std::size_t> indices;
    for (const auto& [lat, lon] : polyline) {
      const auto [entry, is_new] = point_indices.try_emplace({lon, lat}, report.road_points.size());
      if (is_new) report.road_points.push_back({lon, lat});
      indices.push_back(entry->second);
    }
    return indices;
  };
  for (const std::uint32_t e : detail::select_streets(network, report.places))
    report.streets.push_back(index_points(detail::get_polyline(network.graph(), network.graph().edges[e])));
  for (report_vehicle& vehicle : report.vehicles) {
    road_place previous;
    for (report_stop& stop : vehicle.stops) {
      if (stop.kind == stop_kind::rest) continue;
      const point& at = report.places[stop.place].at;
      const road_place place = network.snap({at.y, at.x}, infinity).place;
      if (stop.kind != stop_kind::start) {
        if (const auto route = travel.find_route(previous, place))
          stop.path = index_points(get_polyline(network.graph(), *route));
      }
      previous = place;
    }
  }
}

}  // namespace routecast
