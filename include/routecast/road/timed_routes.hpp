// Fastest routes by departure time, and their geometry.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "routecast/road/road_metric.hpp"

namespace routecast {

/// Returns the fastest route for a departure at `minutes` after midnight, if there is one.
///
/// Layer h holds for a departure at h:30. Between two such times the seconds are interpolated linearly, and
/// the steps and metres are those of the nearer. The day wraps at midnight.
inline std::optional<road_route> find_route(const std::shared_ptr<const road_network>& network,
                                            const road_place& from, const road_place& to, double minutes) {
  if (!std::isfinite(minutes)) throw input_error("the departure must be finite, got {}", minutes);
  if (network->layer_count() == 1) return road_metric(network).find_route(from, to);
  const double hours = std::fmod(minutes / 60 - 0.5, hours_per_day) + hours_per_day;
  const auto earlier = static_cast<std::size_t>(hours);
  const double share = hours - std::floor(hours);
  const std::size_t nearer = share < 0.5 ? 0 : 1;
  std::optional route = road_metric(network, (earlier + nearer) % hours_per_day).find_route(from, to);
  if (!route || share == 0) return route;
  const double other = 60 * road_metric(network, (earlier + 1 - nearer) % hours_per_day)(from, to);
  route->seconds = std::lerp(route->seconds, other, std::min(share, 1 - share));
  return route;
}

/// Returns the points of `route`, from its start to its end on the road. A route with no step has none.
inline std::vector<geo_point> get_polyline(const road_graph& graph, const road_route& route) {
  std::vector<geo_point> polyline;
  for (const route_step& step : route.steps) {
    const std::vector<geo_point> points = detail::get_polyline(graph, graph.edges[step.edge]);
    std::vector<double> offsets{0};
    for (std::size_t k = 1; k < points.size(); ++k)
      offsets.push_back(offsets.back() + detail::measure_metres(points[k - 1], points[k]));
    const auto get_point = [&](double offset) -> geo_point {
      const auto k = static_cast<std::size_t>(
          std::lower_bound(offsets.begin() + 1, offsets.end() - 1, offset) - offsets.begin());
      if (offset <= offsets[k - 1] || offset >= offsets[k])
        return points[offset <= offsets[k - 1] ? k - 1 : k];
      const lat_lon between = lat_lon(points[k - 1].lat, points[k - 1].lon)
                                  .toward({points[k].lat, points[k].lon},
                                          (offset - offsets[k - 1]) / (offsets[k] - offsets[k - 1]));
      return {between.lat(), between.lon()};
    };
    const double begin = step.from * offsets.back();
    const double end = step.to * offsets.back();
    if (polyline.empty()) polyline.push_back(get_point(begin));
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (begin < offsets[k] && offsets[k] < end) polyline.push_back(points[k]);
    }
    polyline.push_back(get_point(end));
  }
  return polyline;
}

}  // namespace routecast
