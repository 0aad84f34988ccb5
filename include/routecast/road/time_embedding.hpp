#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <queue>
#include <utility>
#include <vector>

#include "routecast/metric/planar.hpp"
#include "routecast/road/segment_index.hpp"
#include "routecast/road/turn_graph.hpp"

namespace routecast::detail {

/// Lowers each of `values` to the least of any node's value plus the time between the two. The values at the
/// ends of an edge then differ by at most its time. `neighbours` has both directions of each edge.
inline void limit_slopes(const adjacency_lists<std::pair<std::uint32_t, double>>& neighbours,
                         std::vector<double>& values) {
  using entry = std::pair<double, std::uint32_t>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> queue;
  const auto relax_edges = [&](std::uint32_t node) {
    for (const auto& [other, time] : neighbours[node]) {
      if (values[node] + time < values[other]) queue.emplace(values[other] = values[node] + time, other);
    }
  };
  for (std::uint32_t node = 0; node < values.size(); ++node) relax_edges(node);
  while (!queue.empty()) {
    const auto [value, node] = queue.top();
    queue.pop();
    if (value == values[node]) relax_edges(node);
  }
}

/// Returns a point for each node, such that no straight line is longer than the minutes of a route between
/// its ends, in any layer. Dividing the map by the highest speed would do that too, but one fast road or
/// wrong time would then weaken every bound. Here the map is at the median speed, and shrinks only around
/// faster roads.
inline std::vector<point> embed_in_time(const road_graph& graph) {
  std::vector<double> minutes = graph.seconds.front();
  for (const std::vector<double>& layer : graph.seconds)
    std::ranges::transform(minutes, layer, minutes.begin(),
                           [](double a, double b) { return std::min(a, b); });
  std::vector<double> paces(minutes.size());  // minutes for each metre
  for (std::size_t e = 0; e < minutes.size(); ++e) {
    minutes[e] = std::floor(minutes[e] * ticks_per_second) / (60 * ticks_per_second);
    paces[e] = minutes[e] / std::max(1.0, graph.edges[e].metres);
  }
  const auto median = paces.begin() + std::ssize(paces) / 2;
  std::ranges::nth_element(paces, median);
  const adjacency_lists<std::pair<std::uint32_t, double>> neighbours(graph.nodes.size(), [&](auto add) {
    for (std::size_t e = 0; e < minutes.size(); ++e) {
      add(graph.edges[e].from, {graph.edges[e].to, minutes[e]});
      add(graph.edges[e].to, {graph.edges[e].from, minutes[e]});
    }
  });

  constexpr double radian = std::numbers::pi / 180;
  const geo_point centre = graph.nodes[graph.edges.front().from];
  std::vector<point> points(graph.nodes.size());
  for (double point::* const axis : {&point::x, &point::y}) {
    // The mean of the nearest functions below and above the coordinate whose slopes are limited.
    for (const double sign : {1.0, -1.0}) {
      std::vector<double> values(points.size());
      std::ranges::transform(graph.nodes, values.begin(), [&](const geo_point& at) {
        const double degrees = axis == &point::y
                                   ? at.lat - centre.lat
                                   : std::remainder(at.lon - centre.lon, 360) * std::cos(centre.lat * radian);
        return sign * *median * 1000 * earth_radius_km * radian * degrees;
      });
      limit_slopes(neighbours, values);
      for (std::size_t node = 0; node < points.size(); ++node) points[node].*axis += sign * values[node] / 2;
    }
  }
  // Each axis alone is a bound, so together they overstate no edge by more than the square root of 2.
  double stretch = 1;
  for (std::size_t e = 0; e < minutes.size(); ++e) {
    if (minutes[e] > 0)
      stretch =
          std::max(stretch, euclidean{}(points[graph.edges[e].from], points[graph.edges[e].to]) / minutes[e]);
  }
  stretch = std::min(stretch, std::numbers::sqrt2) * 1.001;
  for (point& at : points) at = {at.x / stretch, at.y / stretch};
  return points;
}

}  // namespace routecast::detail
