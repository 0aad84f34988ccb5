#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routecast/road/node_time_table.hpp"
#include "routecast/road/road_network.hpp"

namespace routecast {

/// A part of an edge that a route drives, between two fractions of its length.
struct route_step {
  std::uint32_t edge = 0;
  float from = 0;
  float to = 1;
};

struct road_route {
  double seconds = 0;
  double metres = 0;
  std::vector<route_step> steps{};
};

/// The minutes of the fastest route in one layer of a road network. Copies share the network.
class road_metric {
 public:
  using place = road_place;
  /// A vehicle may turn round where it stops, so a stop can save time next to a forbidden turn. The search
  /// ignores that, which may cost it an insertion but never makes a plan invalid.
  static constexpr bool triangular = true;
  static constexpr std::size_t cache_bytes = 0;  // a query is about as quick as a cache

  /// Indexes the layer, unless that is done already.
  explicit road_metric(std::shared_ptr<const road_network> network, std::size_t layer = 0)
      : network_(std::move(network)), layer_(&network_->get_layer(layer)) {}
  explicit road_metric(road_graph graph)
      : road_metric(std::make_shared<const road_network>(std::move(graph))) {}

  const road_network& network() const { return *network_; }

  /// Returns infinity if there is no route.
  [[gnu::always_inline]] double operator()(const place& from, const place& to) const {
    if (table_ && from.node != none && to.node != none)
      return to_minutes(widen(table_->get_time(from.node, to.node)));
    return query_labels(from, to);
  }

  /// Returns a copy that looks up the times between nodes in a table, if that takes at most 256 MiB. Filling
  /// the table pays after about as many queries as a thirtieth of its cells. No time or route changes.
  road_metric tabulate_nodes() const {
    road_metric copy = *this;
    if (!table_ && detail::node_time_table::fits(network_->graph().nodes.size()))
      copy.table_ = std::make_shared<const detail::node_time_table>(network_->graph(), network_->turns(),
                                                                    layer_->labels);
    return copy;
  }

  /// Returns the minutes between the nodes nearest to the two places, if they are in a table.
  [[gnu::always_inline]] std::optional<double> estimate_time(const place& from, const place& to) const {
    if (!table_ || !from.is_on_network() || !to.is_on_network()) return std::nullopt;
    return to_minutes(widen(table_->get_time(get_nearest_node(from), get_nearest_node(to))));
  }

  /// Returns whether `at` could be a place of this network.
  bool contains(const place& at) const {
    const road_graph& graph = network_->graph();
    return at.node != none
               ? at.node < graph.nodes.size() && at.edge == none
               : at.edge == none || (at.edge < graph.edges.size() && at.fraction >= 0 && at.fraction <= 1);
  }

  point locate(const place& at) const { return network_->locate(at); }

  /// Writes the time from `sources[i]` to `targets[j]` to `output[i * targets.size() + j]`.
  void fill_matrix(std::span<const place> sources, std::span<const place> targets,
                   std::span<double> output) const {
    std::vector<std::uint32_t> vertices;
    std::vector<std::pair<std::uint32_t, double>>
        columns;  // for each of those, its target and the time to it
    for (std::uint32_t j = 0; j < targets.size(); ++j) {
      for_each_terminal<false>(targets[j], [&](const terminal& entry) {
        vertices.push_back(entry.vertex);
        columns.emplace_back(j, entry.time);
      });
    }
    const bool has_only_nodes = std::ranges::all_of(targets, [](const place& at) { return at.node != none; });
    const detail::target_labels labels(layer_->labels, vertices);
    std::vector<detail::ticks> times(vertices.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const std::span<double> row = output.subspan(i * targets.size(), targets.size());
      if (has_only_nodes && sources[i].node != none) {
        labels.fill_row(sources[i].node, times);
        for (std::size_t j = 0; j < row.size(); ++j) row[j] = to_minutes(widen(times[j]));
        continue;
      }
      for (std::size_t j = 0; j < row.size(); ++j)
        row[j] = find_direct_connection(sources[i], targets[j]).time;
      for_each_terminal<true>(sources[i], [&](const terminal& exit) {
        labels.fill_row(exit.vertex, times);
        for (std::size_t k = 0; k < columns.size(); ++k)
          row[columns[k].first] =
              std::min(row[columns[k].first], exit.time + widen(times[k]) + columns[k].second);
      });
      for (double& cell : row) cell = to_minutes(cell);
    }
  }

  /// Returns the fastest route, if there is one.
  std::optional<road_route> find_route(const place& from, const place& to) const {
    road_route route;
    const double time = follow_route(from, to, [&](const route_step& step, double /*elapsed*/) {
      route.steps.push_back(step);
      route.metres += (step.to - step.from) * network_->graph().edges[step.edge].metres;
      return true;
    });
    route.seconds = time / detail::ticks_per_second;
    return time < infinity ? std::optional(std::move(route)) : std::nullopt;
  }

  /// Returns the first node of the fastest route that is `minutes` or more along it, or else `to`. A node
  /// with a forbidden turn is passed over, since a route from there would not know the turn.
  place advance(const place& from, const place& to, double minutes) const {
    place reached = to;
    follow_route(from, to, [&](const route_step& step, double elapsed) {
      const std::uint32_t node = network_->graph().edges[step.edge].to;
      const bool can_divert =
          step.to == 1 && to_minutes(elapsed) >= minutes && network_->turns().get_arrival(node) == node;
      if (can_divert && node != to.node) reached = network_->get_node_place(node);
      return !can_divert;
    });
    return reached;
  }

 private:
  static constexpr double minutes_per_tick = 1 / (60 * detail::ticks_per_second);

  /// A vertex at which a route from or to a place leaves or enters the turn graph. Times are in ticks.
  struct terminal {
    std::uint32_t vertex = none;
    double time = 0;
    route_step step{none};  // between the place and the vertex
  };
  /// A route along one edge has no vertices, and only the step of `exit`.
  struct connection {
    double time = infinity;
    terminal exit{}, entry{};
  };

  [[gnu::always_inline]] static double to_minutes(double time) { return time * minutes_per_tick; }
  [[gnu::always_inline]] static double widen(detail::ticks time) {
    return time < detail::unreachable_ticks ? static_cast<double>(static_cast<std::int32_t>(time)) : infinity;
  }

  [[gnu::always_inline]] std::uint32_t get_nearest_node(const place& at) const {
    if (at.node != none) return at.node;
    const road_edge& edge = network_->graph().edges[at.edge];
    return at.fraction < 0.5F ? edge.from : edge.to;
  }

  /// Returns the ticks between two vertices. The table has those from a node to a node's arrival.
  double get_vertex_time(std::uint32_t source, std::uint32_t target) const {
    const bool is_in_table = table_ && std::max(source, target) < network_->graph().nodes.size() &&
                             network_->turns().get_arrival(target) == target;
    return widen(is_in_table ? table_->get_time(source, target) : layer_->labels.get_time(source, target));
  }

  /// Each fraction has a whole time, so that the times of adjoining steps add up exactly.
  double get_step_time(const route_step& step) const {
    const double time = layer_->edge_times[step.edge];
    return std::round(time * step.to) - std::round(time * step.from);
  }

  /// Calls `visit(terminal)` for the ways out of `at` or, unless `IsExit`, into it.
  template <bool IsExit>
  void for_each_terminal(const place& at, auto&& visit) const {
    const detail::turn_graph& turns = network_->turns();
    if (at.node != none) visit(terminal{IsExit ? at.node : turns.get_arrival(at.node)});
    if (at.edge == none) return;
    for (const auto& [edge, fraction] :
         {std::pair(at.edge, at.fraction), std::pair(network_->get_opposite(at.edge), 1 - at.fraction)}) {
      if (edge == none) continue;
      const route_step step = IsExit ? route_step{edge, fraction, 1} : route_step{edge, 0, fraction};
      visit(terminal{IsExit ? turns.arcs()[edge].head : turns.arcs()[edge].tail, get_step_time(step), step});
    }
  }

  /// Returns the route that passes no node, if there is one.
  connection find_direct_connection(const place& from, const place& to) const {
    if (from.edge == none || from.edge != to.edge) return {from == to ? 0 : infinity};
    const route_step step = from.fraction <= to.fraction ? route_step{from.edge, from.fraction, to.fraction}
                                                         : route_step{network_->get_opposite(from.edge),
                                                                      1 - from.fraction, 1 - to.fraction};
    if (step.edge == none) return {};
    return {get_step_time(step), {none, get_step_time(step), step}};
  }

  /// It is out of line so that the table lookup is small enough to inline.
  [[gnu::noinline]] double query_labels(const place& from, const place& to) const {
    if (from.node == none || to.node == none) return to_minutes(find_connection(from, to).time);
    return to_minutes(widen(layer_->labels.get_time(from.node, network_->turns().get_arrival(to.node))));
  }

  connection find_connection(const place& from, const place& to) const {
    connection best = find_direct_connection(from, to);
    for_each_terminal<true>(from, [&](const terminal& exit) {
      for_each_terminal<false>(to, [&](const terminal& entry) {
        const double time = exit.time + get_vertex_time(exit.vertex, entry.vertex) + entry.time;
        if (time < best.time) best = {time, exit, entry};
      });
    });
    return best;
  }

  /// Calls `visit(step, ticks_at_its_end)` along the fastest route while that returns true, and returns the
  /// route's ticks. From each vertex it takes an arc that leaves exactly the remaining time, so the index
  /// stores no paths.
  double follow_route(const place& from, const place& to, auto&& visit) const {
    const auto [time, exit, entry] = find_connection(from, to);
    double elapsed = exit.time;
    if (time == infinity || (exit.step.edge != none && !visit(exit.step, elapsed))) return time;
    for (std::uint32_t vertex = exit.vertex; vertex != entry.vertex;) {
      const auto get_arc_time = [&](const auto& arc) {
        return arc.edge == none ? 0.0 : layer_->edge_times[arc.edge];
      };
      const auto arcs = network_->turns().get_outgoing(vertex);
      const auto next = std::ranges::find_if(arcs, [&](const auto& arc) {
        return elapsed + get_arc_time(arc) + get_vertex_time(arc.head, entry.vertex) + entry.time == time;
      });
      if (next == arcs.end()) throw input_error("the road network's index does not match its edges");
      elapsed += get_arc_time(*next);
      if (next->edge != none && !visit(route_step{next->edge}, elapsed)) return time;
      vertex = next->head;
    }
    if (entry.step.edge != none) visit(entry.step, time);
    return time;
  }

  std::shared_ptr<const road_network> network_;
  const road_network::layer* layer_;
  std::shared_ptr<const detail::node_time_table> table_{};
};

}  // namespace routecast
