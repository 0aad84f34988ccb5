#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "routecast/metric/planar.hpp"
#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// The smallest convex polygon around some points. It may be a segment, a point or nothing.
class convex_hull {
 public:
  convex_hull() = default;

  /// Andrew's monotone chain.
  explicit convex_hull(std::vector<point> points) {
    std::ranges::sort(points, [](point a, point b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() == 1) vertices_ = points;
    for (int side = 0; side < 2 && points.size() > 1; ++side) {
      const std::size_t first = vertices_.size();
      for (const point next : points) {
        while (vertices_.size() >= first + 2 &&
               cross_product(vertices_.end()[-2], vertices_.back(), next) <= 0)
          vertices_.pop_back();
        vertices_.push_back(next);
      }
      vertices_.pop_back();
      std::ranges::reverse(points);
    }
  }

  double area() const {
    double doubled_area = 0;
    for (std::size_t k = 2; k < vertices_.size(); ++k)
      doubled_area += cross_product(vertices_[0], vertices_[k - 1], vertices_[k]);
    return doubled_area / 2;
  }

  /// The boundary counts as inside.
  bool contains(point query) const {
    constexpr double tolerance = 1e-6;
    if (vertices_.empty()) return false;
    point from = vertices_.back();
    if (vertices_.size() < 3) {
      const euclidean distance;
      return distance(from, query) + distance(query, vertices_[0]) <=
             distance(from, vertices_[0]) + tolerance;
    }
    for (const point to : vertices_) {
      if (cross_product(from, to, query) < -tolerance) return false;
      from = to;
    }
    return true;
  }

 private:
  /// Positive if `c` is to the left of the line from `a` to `b`.
  static double cross_product(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  }

  std::vector<point> vertices_;  // anticlockwise
};

/// Returns an embedding of the request nodes and vehicle starts in which distances approximate travel times
/// (FastMap: Faloutsos and Lin 1995). Euclidean travel is reproduced exactly, up to a rigid motion. Other
/// metrics need no coordinates.
std::vector<point> map_of(const auto& instance) {
  std::vector<point> points(2 * instance.request_count() + instance.vehicle_count());
  for (double point::* const axis : {&point::x, &point::y}) {
    // The square of the travel time, less the part that the first axis explains.
    const auto get_residual = [&](node_id a, node_id b) {
      const double time = std::min(instance.travel(a, b), instance.travel(b, a));
      const double along = axis == &point::y ? points[a].x - points[b].x : 0;
      return time < infinity ? time * time - along * along : 0;
    };
    const auto farthest_from = [&](node_id from) {
      node_id farthest = from;
      double max_residual = 0;
      for (node_id to = 0; to < points.size(); ++to) {
        if (const double square = get_residual(from, to); square > max_residual)
          std::tie(farthest, max_residual) = std::tuple(to, square);
      }
      return farthest;
    };
    const node_id a = farthest_from(0);
    const node_id b = farthest_from(a);
    const double base = a == b ? 0 : get_residual(a, b);
    if (base < feasibility_tolerance) break;
    for (node_id k = 0; k < points.size(); ++k)
      points[k].*axis = (get_residual(a, k) + base - get_residual(b, k)) / (2 * std::sqrt(base));
  }
  return points;
}

/// Where a solution's served requests lie, in units of travel time.
struct plan_geometry {
  std::vector<point> map;  ///< by node
  std::vector<point> pickups, dropoffs, stops;
  point centroid;
  convex_hull pickup_hull, dropoff_hull, hull;

  /// Every call must be for the same instance.
  void refresh(const auto& solution) {
    if (map.empty()) map = map_of(solution.instance());
    pickups.clear();
    dropoffs.clear();
    for (request_id r = 0; r < solution.instance().request_count(); ++r) {
      if (solution.vehicle_of(r) == none) continue;
      pickups.push_back(map[pickup_node(r)]);
      dropoffs.push_back(map[dropoff_node(r)]);
    }
    stops = pickups;
    stops.insert(stops.end(), dropoffs.begin(), dropoffs.end());
    centroid = {};
    const auto count = static_cast<double>(stops.size());
    for (const point stop : stops) centroid = {centroid.x + stop.x / count, centroid.y + stop.y / count};
    pickup_hull = convex_hull(pickups);
    dropoff_hull = convex_hull(dropoffs);
    hull = convex_hull(stops);
  }

  std::span<const point> vehicles(const problem_graph& graph) const {
    return std::span(map).last(graph.vehicle_count());
  }
};

}  // namespace routecast
