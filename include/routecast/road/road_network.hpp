#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/road/label_builder.hpp"
#include "routecast/road/road_place.hpp"
#include "routecast/road/time_embedding.hpp"

namespace routecast {

/// A road graph with its indices. Threads may share it. Each layer of times is indexed on its first use.
/// `road_metric` answers queries on it.
class road_network {
 public:
  /// The times of one layer, and their index.
  struct layer {
    std::vector<detail::ticks> edge_times;
    detail::hub_labels labels;
  };

  /// Indexing uses `threads`, or with 0 one for each core.
  /// @throws input_error if `graph` is invalid, and limit_error if it is too large.
  explicit road_network(road_graph graph, std::size_t threads = 1)
      : graph_((validate(graph), std::move(graph))),
        turns_(graph_),
        opposites_(find_opposites(graph_)),
        segments_(graph_, [&](std::uint32_t e) { return e < opposites_[e]; }),
        locations_(detail::embed_in_time(graph_)),
        threads_(threads) {
    for (std::uint32_t node = 0; node < graph_.nodes.size(); ++node)
      nodes_by_position_.emplace_back(make_key(graph_.nodes[node]), node);
    std::ranges::sort(nodes_by_position_);
    for (std::size_t k = 0; k < layer_count(); ++k) {
      const auto equal = std::ranges::find(graph_.seconds, graph_.seconds[k]) - graph_.seconds.begin();
      slots_.push_back(std::cmp_equal(equal, k) ? std::make_shared<slot>()
                                                : slots_[static_cast<std::size_t>(equal)]);
    }
  }

  const road_graph& graph() const { return graph_; }
  const detail::turn_graph& turns() const { return turns_; }
  /// 1, or 24 for hourly times.
  std::size_t layer_count() const { return graph_.seconds.size(); }
  /// Returns the edge that runs the other way along the same road, or `none`.
  std::uint32_t get_opposite(std::uint32_t edge) const { return opposites_[edge]; }

  /// Returns layer `index`, after indexing it if need be. Equal layers are one object.
  /// @throws limit_error if a fastest route takes about `max_road_seconds` or more.
  const layer& get_layer(std::size_t index) const {
    return get_layer(index, [&](std::span<const detail::ticks> times) {
      return detail::label_builder::build(turns_, times, threads_);
    });
  }

  /// The same, with the labels that `make_labels(edge_times)` returns if the layer has none yet.
  const layer& get_layer(std::size_t index, auto&& make_labels) const {
    slot& target = *slots_.at(index);
    const std::scoped_lock lock(target.mutex);
    if (target.value.edge_times.empty()) {
      std::vector<detail::ticks> times(graph_.edges.size());
      // No edge takes no time, so that a fastest route has no cycle.
      std::ranges::transform(graph_.seconds[index], times.begin(), [](double seconds) {
        return static_cast<detail::ticks>(std::max(1.0, std::round(seconds * detail::ticks_per_second)));
      });
      target.value.labels = make_labels(std::span<const detail::ticks>(times));
      target.value.edge_times = std::move(times);
    }
    return target.value;
  }

  /// Indexes every layer now, several at once.
  void prepare() const {
    if (layer_count() == 1) return static_cast<void>(get_layer(0));
    parallel_for(layer_count(), threads_, [&](std::size_t index, std::size_t /*worker*/) {
      get_layer(index, [&](std::span<const detail::ticks> times) {
        return detail::label_builder::build(turns_, times, 1);
      });
    });
  }

  road_place get_node_place(std::uint32_t node) const { return {graph_.nodes[node], node}; }

  /// Returns the node at `position`, to six decimals, or else the nearest point of any road within
  /// `max_metres`. It never prefers a farther road for being connected.
  /// @throws input_error if `position` is not a latitude and a longitude.
  snapped_place snap(const geo_point& position, double max_metres = default_max_snap_metres) const {
    if (!(std::abs(position.lat) <= 90 && std::abs(position.lon) <= 180))
      throw input_error("{}, {} is not a latitude and a longitude", position.lat, position.lon);
    snapped_place result{{position}};
    for (const auto& [key, node] :
         std::ranges::equal_range(nodes_by_position_, make_key(position), {}, &keyed_node::first)) {
      if (!result.is_connected) result = {{position, node}, 0, false, is_connected(get_node_place(node))};
    }
    if (result.place.is_on_network()) return result;
    const auto [e, fraction, metres] = segments_.find_nearest(position);
    if (metres > max_metres) return {{position}, metres, true};
    // A point this near to a junction is the junction, or a one-way street would force a detour on it.
    constexpr double junction_metres = 1;
    const road_edge& edge = graph_.edges[e];
    road_place place{position, none, e, fraction};
    if (std::min(fraction, 1 - fraction) * edge.metres < junction_metres)
      place = {position, fraction < 0.5F ? edge.from : edge.to};
    return {place, metres, false, is_connected(place)};
  }

  /// Returns a point in a plane where no straight line is longer than the minutes between its ends.
  point locate(const road_place& place) const {
    if (place.edge == none) return place.node == none ? point{} : locations_[place.node];
    const road_edge& edge = graph_.edges[place.edge];
    return planar::toward(locations_[edge.from], locations_[edge.to], place.fraction);
  }

 private:
  using keyed_node = std::pair<std::uint64_t, std::uint32_t>;
  struct slot {
    std::mutex mutex;
    layer value;
  };

  static std::uint64_t make_key(const geo_point& position) {
    return static_cast<std::uint64_t>((std::llround(1e6 * position.lat) + 90'000'000) * 400'000'000 +
                                      std::llround(1e6 * position.lon) + 180'000'000);
  }

  static std::vector<std::uint32_t> find_opposites(const road_graph& graph) {
    const detail::adjacency_lists<std::uint32_t> edges_from(graph.nodes.size(), [&](auto add) {
      for (std::uint32_t e = 0; e < graph.edges.size(); ++e) add(graph.edges[e].from, e);
    });
    std::vector<std::uint32_t> opposites(graph.edges.size(), none);
    for (std::uint32_t e = 0; e < graph.edges.size(); ++e) {
      for (const std::uint32_t other : edges_from[graph.edges[e].to]) {
        if (other != e && opposites[e] == none && opposites[other] == none &&
            graph.edges[other].to == graph.edges[e].from &&
            std::ranges::equal(graph.get_shape(graph.edges[e]),
                               graph.get_shape(graph.edges[other]) | std::views::reverse)) {
          opposites[e] = other;
          opposites[other] = e;
        }
      }
    }
    return opposites;
  }

  bool is_connected(const road_place& place) const {
    if (place.node != none)
      return turns_.reaches_main_component(place.node) &&
             turns_.is_reached_from_main_component(turns_.get_arrival(place.node));
    bool can_leave = false, can_arrive = false;
    for (const std::uint32_t edge : {place.edge, opposites_[place.edge]}) {
      can_leave |= edge != none && turns_.reaches_main_component(turns_.arcs()[edge].head);
      can_arrive |= edge != none && turns_.is_reached_from_main_component(turns_.arcs()[edge].tail);
    }
    return can_leave && can_arrive;
  }

  road_graph graph_;
  detail::turn_graph turns_;
  std::vector<std::uint32_t> opposites_;  // by edge
  detail::segment_index segments_;
  std::vector<point> locations_;  // by node
  std::vector<keyed_node> nodes_by_position_;
  std::vector<std::shared_ptr<slot>> slots_;  // by layer
  std::size_t threads_;
};

}  // namespace routecast
