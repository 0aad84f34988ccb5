#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

#include "routecast/core/random.hpp"
#include "routecast/road/segment_index.hpp"

namespace routecast {

struct street_options {
  std::size_t side = 90;      ///< the number of junctions along each side
  double block_metres = 150;  ///< between two junctions
  geo_point centre{45, 5};    ///< by default that of `synthetic_city`
  std::uint64_t seed = 1;
};

/// Returns a generated street network: a distorted grid, in which every 6th street is faster, and every 24th
/// and 96th faster again. Of the local streets, some are one-way and some blocks are missing. A few junctions
/// are therefore cut off.
/// @throws limit_error if it would have more than `max_road_nodes`.
inline road_graph generate_streets(const street_options& options = {}) {
  const std::size_t side = options.side;
  if (side > max_road_nodes || side * side > max_road_nodes)
    throw limit_error("side = {} gives more nodes than the limit of {}", side, max_road_nodes);
  random_engine random(options.seed);
  road_graph graph{.seconds = {{}}};
  const double degrees = options.block_metres / (1000 * earth_radius_km) * 180 / std::numbers::pi;
  const auto draw_offset = [&](std::size_t index) {
    return degrees *
           (static_cast<double>(index) - static_cast<double>(side - 1) / 2 + random.uniform(-0.25, 0.25));
  };
  const auto round_degrees = [](double value) { return std::round(value * 1e6) / 1e6; };
  for (std::size_t node = 0; node < side * side; ++node) {
    const double lat = options.centre.lat + draw_offset(node / side);
    const double lon =
        options.centre.lon + draw_offset(node % side) / std::cos(options.centre.lat * std::numbers::pi / 180);
    graph.nodes.push_back({round_degrees(lat), round_degrees(lon)});
  }
  const auto add_block = [&](std::size_t street, std::size_t from, std::size_t to) {
    const std::size_t index = street + 48 - side / 2 % 48;  // so that a fast street passes the centre
    const auto [category, km_per_hour] = index % 96 == 0   ? std::pair(road_class::motorway, 80.0)
                                         : index % 24 == 0 ? std::pair(road_class::primary, 45.0)
                                         : index % 6 == 0  ? std::pair(road_class::secondary, 30.0)
                                                           : std::pair(road_class::local, 17.0);
    const bool is_minor = category == road_class::local && street != 0 && street + 1 != side;
    if (is_minor && random.chance(0.12)) return;
    const double metres = std::round(detail::measure_metres(graph.nodes[from], graph.nodes[to]));
    const double seconds = std::round(36 * metres / (km_per_hour * random.uniform(0.8, 1.2))) / 10;
    const auto add_edge = [&](std::size_t tail, std::size_t head) {
      graph.edges.push_back({.from = static_cast<std::uint32_t>(tail),
                             .to = static_cast<std::uint32_t>(head),
                             .metres = metres,
                             .category = category});
      graph.seconds.front().push_back(seconds);
    };
    if (!is_minor || index % 6 != 2) add_edge(from, to);
    if (!is_minor || index % 6 != 4) add_edge(to, from);
  };
  for (std::size_t street = 0; street < side; ++street) {
    for (std::size_t k = 0; k + 1 < side; ++k) {
      add_block(street, street * side + k, street * side + k + 1);
      add_block(street, k * side + street, (k + 1) * side + street);
    }
  }
  return graph;
}

}  // namespace routecast
