// A road network as plain data. `road_network` prepares it for queries.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"

namespace routecast {

inline constexpr std::size_t max_road_nodes = 2'000'000;
inline constexpr std::size_t max_road_edges = 6'000'000;
inline constexpr std::size_t max_node_degree = 200;  ///< of the edges into a node, and of those out of it
inline constexpr double max_road_seconds = 100'000;  ///< of an edge, and about that of a fastest route
inline constexpr std::size_t hours_per_day = 24;

/// A position in degrees.
struct geo_point {
  double lat = 0;
  double lon = 0;
  friend bool operator==(const geo_point&, const geo_point&) = default;
};

enum class road_class : std::uint8_t { motorway, trunk, primary, secondary, tertiary, local };
inline constexpr std::array<std::string_view, 6> road_class_names{"motorway",  "trunk",    "primary",
                                                                  "secondary", "tertiary", "local"};

/// One direction of a road between two nodes.
struct road_edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double metres = 0;
  std::uint32_t first_point = 0;  ///< of its bends, in `road_graph::shape_points`
  std::uint32_t point_count = 0;
  road_class category = road_class::local;
};

/// A vehicle on edge `from` may not continue on edge `to`.
struct forbidden_turn {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  friend auto operator<=>(const forbidden_turn&, const forbidden_turn&) = default;
};

struct road_graph {
  std::vector<geo_point> nodes{};
  std::vector<road_edge> edges{};
  /// Travel times by layer, and then by edge. There is one layer, or one for each hour from midnight.
  std::vector<std::vector<double>> seconds{};
  std::vector<geo_point> shape_points{};
  std::vector<forbidden_turn> forbidden_turns{};

  /// Returns the bends of `edge`, in order.
  std::span<const geo_point> get_shape(const road_edge& edge) const {
    return std::span(shape_points).subspan(edge.first_point, edge.point_count);
  }
};

/// @throws input_error unless every index, position, length and time of `graph` is valid.
/// @throws limit_error if it is past one of the limits above.
inline void validate(const road_graph& graph) {
  if (graph.nodes.size() > max_road_nodes || graph.edges.size() > max_road_edges) {
    throw limit_error("the road network has {} nodes and {} edges, and the limits are {} and {}",
                      graph.nodes.size(), graph.edges.size(), max_road_nodes, max_road_edges);
  }
  if (graph.edges.empty()) throw input_error("the road network has no edges");
  if (graph.seconds.size() != 1 && graph.seconds.size() != hours_per_day)
    throw input_error("seconds must have 1 or 24 layers, got {}", graph.seconds.size());
  for (const auto* points : {&graph.nodes, &graph.shape_points}) {
    for (const auto& [lat, lon] : *points) {
      if (!(std::abs(lat) <= 90 && std::abs(lon) <= 180))
        throw input_error("{}, {} is not a latitude and a longitude", lat, lon);
    }
  }
  std::vector<std::array<std::size_t, 2>> degrees(graph.nodes.size());
  for (std::size_t e = 0; e < graph.edges.size(); ++e) {
    const road_edge& edge = graph.edges[e];
    if (edge.from >= graph.nodes.size() || edge.to >= graph.nodes.size())
      throw input_error("edges[{}] joins nodes {} and {}, of {}", e, edge.from, edge.to, graph.nodes.size());
    if (!(edge.metres >= 0 && edge.metres < infinity))
      throw input_error("edges[{}].metres must be finite and >= 0, got {}", e, edge.metres);
    if (std::size_t{edge.first_point} + edge.point_count > graph.shape_points.size() ||
        edge.category > road_class::local)
      throw input_error("edges[{}] has a shape or a category that does not exist", e);
    if (++degrees[edge.from][0] > max_node_degree || ++degrees[edge.to][1] > max_node_degree)
      throw limit_error("edges[{}] is past the limit of {} edges at one node", e, max_node_degree);
  }
  for (const std::vector<double>& layer : graph.seconds) {
    if (layer.size() != graph.edges.size())
      throw input_error("a layer of seconds has size {}, expected {} (the edge count)", layer.size(),
                        graph.edges.size());
    for (const double seconds : layer) {
      if (!(seconds >= 0 && seconds <= max_road_seconds))
        throw input_error("an edge's seconds must be from 0 to {}, got {}", max_road_seconds, seconds);
    }
  }
  for (const auto& [from, to] : graph.forbidden_turns) {
    if (from >= graph.edges.size() || to >= graph.edges.size() ||
        graph.edges[from].to != graph.edges[to].from)
      throw input_error("a forbidden turn is from edge {} to edge {}, which do not meet", from, to);
  }
}

/// Multiplies speeds, by hour and then by road class.
using traffic_profile = std::array<std::array<double, road_class_names.size()>, hours_per_day>;

/// Gives `graph` hourly times: its own, at the speeds of `profile`.
/// @throws input_error if the graph is invalid or already has hourly times.
inline void apply_traffic(road_graph& graph, const traffic_profile& profile) {
  validate(graph);
  if (graph.seconds.size() != 1) throw input_error("the road network already has hourly times");
  graph.seconds.assign(hours_per_day, std::vector(graph.seconds.front()));
  for (std::size_t hour = 0; hour < hours_per_day; ++hour) {
    for (std::size_t e = 0; e < graph.edges.size(); ++e)
      graph.seconds[hour][e] /= profile[hour][static_cast<std::size_t>(graph.edges[e].category)];
  }
}

}  // namespace routecast
