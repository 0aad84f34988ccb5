#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "routecast/metric/great_circle.hpp"
#include "routecast/road/road_graph.hpp"

namespace routecast::detail {

/// Returns the metres between two positions along the great circle.
inline double measure_metres(const geo_point& from, const geo_point& to) {
  return 1000 * lat_lon(from.lat, from.lon).kilometres_to({to.lat, to.lon});
}

/// Returns the nodes and bends of `edge`, in order.
inline std::vector<geo_point> get_polyline(const road_graph& graph, const road_edge& edge) {
  std::vector<geo_point> points{graph.nodes[edge.from]};
  points.insert(points.end(), graph.get_shape(edge).begin(), graph.get_shape(edge).end());
  points.push_back(graph.nodes[edge.to]);
  return points;
}

/// A bounding-volume hierarchy of the straight pieces of roads. It works in three dimensions, so that neither
/// the poles nor the antimeridian are special.
class segment_index {
 public:
  struct nearest_point {
    std::uint32_t edge = none;
    float fraction = 0;  ///< of the edge's length
    double metres = infinity;
  };

  /// Indexes the edges for which `is_indexed(edge)` holds, of which there must be one.
  segment_index(const road_graph& graph, auto&& is_indexed) : origin_(to_space(graph.nodes.front())) {
    for (std::uint32_t e = 0; e < graph.edges.size(); ++e) {
      if (!is_indexed(e)) continue;
      const std::size_t first = segments_.size();
      vector3 from = to_local(graph.nodes[graph.edges[e].from]);
      float length = 0;
      const auto add = [&](const geo_point& point) {
        const vector3 to = to_local(point);
        const float start =
            std::exchange(length, length + std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]));
        segments_.push_back({std::exchange(from, to), to, e, start, length});
      };
      std::ranges::for_each(graph.get_shape(graph.edges[e]), add);
      add(graph.nodes[graph.edges[e].to]);
      for (segment& piece : std::span(segments_).subspan(first)) {
        piece.start /= std::max(length, 1e-6F);
        piece.end /= std::max(length, 1e-6F);
      }
    }
    boxes_.resize(4 * (segments_.size() / leaf_size + 1));
    build(1, segments_);
  }

  /// Returns the point of an indexed edge that is nearest to `position`.
  nearest_point find_nearest(const geo_point& position) const {
    nearest_point best;  // with the squared chord for now
    search(1, segments_, to_local(position), best);
    const double diameter = 2000 * earth_radius_km;
    best.metres = diameter * std::asin(std::min(1.0, std::sqrt(best.metres) / diameter));
    return best;
  }

 private:
  using vector3 = std::array<float, 3>;
  static constexpr std::size_t leaf_size = 8;

  struct segment {
    vector3 from, to;
    std::uint32_t edge;
    float start, end;  // fractions of the edge
  };
  struct box {
    vector3 low, high;

    void include(const vector3& point) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
    double get_squared_distance(const vector3& point) const {
      double sum = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double gap = point[axis] - std::clamp(point[axis], low[axis], high[axis]);
        sum += gap * gap;
      }
      return sum;
    }
  };

  static std::array<double, 3> to_space(const geo_point& position) {
    constexpr double radian = std::numbers::pi / 180;
    const double from_axis = 1000 * earth_radius_km * std::cos(position.lat * radian);
    return {from_axis * std::cos(position.lon * radian), from_axis * std::sin(position.lon * radian),
            1000 * earth_radius_km * std::sin(position.lat * radian)};
  }

  /// Offsets from a node of the network keep centimetres in single precision.
  vector3 to_local(const geo_point& position) const {
    const auto [x, y, z] = to_space(position);
    return {static_cast<float>(x - origin_[0]), static_cast<float>(y - origin_[1]),
            static_cast<float>(z - origin_[2])};
  }

  /// Box k has the children 2k and 2k + 1, each with half of its segments.
  void build(std::size_t k, std::span<segment> segments) {
    box bounds{segments.front().from, segments.front().from};
    for (const segment& piece : segments) {
      bounds.include(piece.from);
      bounds.include(piece.to);
    }
    boxes_[k] = bounds;
    if (segments.size() <= leaf_size) return;
    const std::size_t axis =
        std::ranges::max({0U, 1U, 2U}, {}, [&](std::size_t a) { return bounds.high[a] - bounds.low[a]; });
    const std::size_t half = segments.size() / 2;
    std::ranges::nth_element(segments, segments.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const segment& piece) { return piece.from[axis] + piece.to[axis]; });
    build(2 * k, segments.first(half));
    build(2 * k + 1, segments.subspan(half));
  }

  void search(std::size_t k, std::span<const segment> segments, const vector3& point,
              nearest_point& best) const {
    if (boxes_[k].get_squared_distance(point) > best.metres) return;
    if (segments.size() <= leaf_size) {
      for (const segment& piece : segments) project(piece, point, best);
      return;
    }
    const std::array halves{segments.first(segments.size() / 2), segments.subspan(segments.size() / 2)};
    const std::size_t nearer =
        boxes_[2 * k + 1].get_squared_distance(point) < boxes_[2 * k].get_squared_distance(point) ? 1 : 0;
    search(2 * k + nearer, halves[nearer], point, best);
    search(2 * k + 1 - nearer, halves[1 - nearer], point, best);
  }

  /// Ties go to the lower edge, so that the result does not depend on the standard library's `nth_element`.
  static void project(const segment& piece, const vector3& point, nearest_point& best) {
    double along = 0, squared_length = 0, squared_distance = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double step = piece.to[axis] - piece.from[axis];
      along += step * (point[axis] - piece.from[axis]);
      squared_length += step * step;
    }
    const double share = squared_length > 0 ? std::clamp(along / squared_length, 0.0, 1.0) : 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double gap = point[axis] - std::lerp(double{piece.from[axis]}, double{piece.to[axis]}, share);
      squared_distance += gap * gap;
    }
    if (std::pair(squared_distance, piece.edge) < std::pair(best.metres, best.edge))
      best = {piece.edge, std::lerp(piece.start, piece.end, static_cast<float>(share)), squared_distance};
  }

  std::array<double, 3> origin_;
  std::vector<segment> segments_;
  std::vector<box> boxes_;
};

}  // namespace routecast::detail
