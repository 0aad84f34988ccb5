#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "routecast/road/hub_labels.hpp"

namespace routecast::detail {

/// The time between every two nodes of a small network. Nodes that are close on the map have close indices,
/// and the cells are in square tiles of a memory page, each made of square tiles of a cache line. The short
/// drives from and to one place, which a dispatcher asks for, then share few pages and lines.
class node_time_table {
 public:
  static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

  static bool fits(std::size_t node_count) { return node_count * node_count * sizeof(ticks) <= max_bytes; }

  node_time_table(const road_graph& graph, const turn_graph& turns, const hub_labels& labels)
      : offsets_(graph.nodes.size()) {
    const auto count = static_cast<std::uint32_t>(graph.nodes.size());
    const std::uint32_t padded_count = (count + page_side - 1) / page_side * page_side;
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    sort_by_bisection(graph, order);
    std::vector<std::uint32_t> arrivals(count);
    std::vector<std::uint32_t> columns(count);
    for (std::uint32_t k = 0; k < count; ++k) {
      const std::uint32_t in_line = k % line_side;
      const std::uint32_t in_page = k % page_side - in_line;
      const std::uint32_t page = k - k % page_side;
      columns[k] = page * page_side + in_page * line_side + in_line;
      offsets_[order[k]] = {page * padded_count + in_page * page_side + in_line * line_side, columns[k]};
      arrivals[k] = turns.get_arrival(order[k]);
    }
    lines_.resize(std::size_t{padded_count} * padded_count / line_size);
    const target_labels targets(labels, arrivals);
    std::vector<ticks> row(count);
    for (const std::uint32_t node : order) {
      targets.fill_row(node, row);
      for (std::uint32_t k = 0; k < count; ++k) {
        const std::uint32_t cell = offsets_[node].row + columns[k];
        lines_[cell / line_size].times[cell % line_size] = row[k];
      }
    }
  }

  [[gnu::always_inline]] ticks get_time(std::uint32_t from, std::uint32_t to) const {
    const std::uint32_t cell = offsets_[from].row + offsets_[to].column;
    return lines_[cell / line_size].times[cell % line_size];
  }

 private:
  static constexpr std::uint32_t line_side = 4;
  static constexpr std::uint32_t line_size = line_side * line_side;
  static constexpr std::uint32_t page_side = 32;

  struct alignas(64) cache_line {
    std::array<ticks, line_size> times;
  };
  /// A cell's index is the sum of its source's `row` and its target's `column`.
  struct node_offsets {
    std::uint32_t row;
    std::uint32_t column;
  };

  /// Halves `nodes` along the longer side of their box, and then each half.
  static void sort_by_bisection(const road_graph& graph, std::span<std::uint32_t> nodes) {
    if (nodes.size() < 4) return;
    const auto project = [&](double geo_point::* axis) {
      return [&, axis](std::uint32_t node) { return graph.nodes[node].*axis; };
    };
    const auto measure_extent = [&](double geo_point::* axis) {
      const auto [low, high] = std::ranges::minmax(nodes, {}, project(axis));
      return graph.nodes[high].*axis - graph.nodes[low].*axis;
    };
    const bool is_tall = measure_extent(&geo_point::lat) > measure_extent(&geo_point::lon);
    std::ranges::nth_element(nodes, nodes.begin() + std::ssize(nodes) / 2, {},
                             project(is_tall ? &geo_point::lat : &geo_point::lon));
    sort_by_bisection(graph, nodes.first(nodes.size() / 2));
    sort_by_bisection(graph, nodes.subspan(nodes.size() / 2));
  }

  std::vector<node_offsets> offsets_;
  std::vector<cache_line> lines_;
};

}  // namespace routecast::detail
