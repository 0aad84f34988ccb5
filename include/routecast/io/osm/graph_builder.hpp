#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routecast/io/osm/car_profile.hpp"
#include "routecast/road/segment_index.hpp"
#include "routecast/road/turn_graph.hpp"

namespace routecast {

inline constexpr std::size_t max_osm_way_nodes = 30'000'000;  ///< over all the roads of an extract

namespace detail {

/// Turns the ways, nodes and turn restrictions of OpenStreetMap into a `road_graph`. Add the ways and
/// restrictions, call `end_ways`, and then give it the nodes.
class osm_graph_builder {
 public:
  using osm_id = std::int64_t;

  struct restriction {
    std::vector<osm_id> from_ways{}, to_ways{};
    osm_id via_node = 0;
    bool is_mandatory = false;  ///< it forbids every other turn
  };

  void add_way(osm_id id, const car_way& profile, const auto& node_ids) {
    ways_.push_back({id, profile, references_.size(), 0});
    for (const osm_id node : node_ids) references_.push_back(node);
    ways_.back().end = references_.size();
    if (references_.size() > max_osm_way_nodes)
      throw limit_error("its roads have more nodes than the limit of {}; cut a smaller extract",
                        max_osm_way_nodes);
  }

  void add_restriction(restriction added) { restrictions_.push_back(std::move(added)); }

  void end_ways() {
    std::vector<osm_id> sorted = references_;
    std::ranges::sort(sorted);
    for (const osm_id id : sorted) {
      if (!nodes_.empty() && nodes_.back().id == id) nodes_.back().is_junction = true;
      if (nodes_.empty() || nodes_.back().id != id) nodes_.push_back({id});
    }
  }

  /// A road ends before a node that `is_barrier`, as it does before one that the extract lacks.
  void set_node(osm_id id, const geo_point& position, const auto& is_barrier) {
    if (node* const found = find_node(id); found != nullptr && !is_barrier()) found->position = position;
  }

  road_graph finish() && {
    graph_.seconds.resize(1);
    std::vector<node*> run;
    for (const way& road : ways_) {
      for (std::size_t k = road.begin; k <= road.end; ++k) {
        node* const next = k < road.end ? find_node(references_[k]) : nullptr;
        const bool exists = next != nullptr && next->position;
        if (exists) run.push_back(next);
        if (exists && !next->is_junction) continue;
        if (run.size() > 1) add_road(road, run);
        run.assign(exists ? 1 : 0, next);
      }
    }
    add_forbidden_turns();
    return std::move(graph_);
  }

 private:
  struct way {
    osm_id id;
    car_way profile;
    std::size_t begin, end;  // in `references_`
  };
  struct node {
    osm_id id;
    std::optional<geo_point> position{};
    std::uint32_t index = none;  // in the graph
    bool is_junction = false;
  };

  node* find_node(osm_id id) {
    const auto found = std::ranges::lower_bound(nodes_, id, {}, &node::id);
    return found != nodes_.end() && found->id == id ? &*found : nullptr;
  }

  void add_road(const way& road, std::span<node* const> run) {
    std::vector<geo_point> points;
    double metres = 0;
    for (const node* each : run) {
      points.push_back(each->position.value_or(geo_point{}));
      if (points.size() > 1) metres += measure_metres(points[points.size() - 2], points.back());
    }
    for (const auto& [end, position] :
         {std::pair(run.front(), points.front()), std::pair(run.back(), points.back())}) {
      if (end->index != none) continue;
      end->index = static_cast<std::uint32_t>(graph_.nodes.size());
      graph_.nodes.push_back(position);
    }
    std::pair ends(run.front()->index, run.back()->index);
    for (const double speed : {road.profile.forward_speed, road.profile.backward_speed}) {
      if (speed > 0) {
        graph_.edges.push_back({ends.first, ends.second, metres,
                                static_cast<std::uint32_t>(graph_.shape_points.size()),
                                static_cast<std::uint32_t>(points.size() - 2), road.profile.category});
        graph_.shape_points.insert(graph_.shape_points.end(), points.begin() + 1, points.end() - 1);
        graph_.seconds.front().push_back(3.6 * metres / speed);
        edge_ways_.push_back(road.id);
      }
      std::swap(ends.first, ends.second);
      std::ranges::reverse(points);
    }
  }

  void add_forbidden_turns() {
    const auto group_edges = [&](std::uint32_t road_edge::* end) {
      return adjacency_lists<std::uint32_t>(graph_.nodes.size(), [&](auto add) {
        for (std::uint32_t e = 0; e < graph_.edges.size(); ++e) add(graph_.edges[e].*end, e);
      });
    };
    const auto edges_into = group_edges(&road_edge::to);
    const auto edges_from = group_edges(&road_edge::from);
    for (const restriction& rule : restrictions_) {
      const node* const via = find_node(rule.via_node);
      if (via == nullptr || via->index == none) continue;
      if (edges_into[via->index].size() + edges_from[via->index].size() > 2 * max_node_degree)
        continue;  // `validate` refuses it
      for (const std::uint32_t entering : edges_into[via->index]) {
        if (std::ranges::count(rule.from_ways, edge_ways_[entering]) == 0) continue;
        // From a way onto itself, a ban means the U-turn, and an obligation means going on.
        const auto is_named = [&](std::uint32_t leaving) {
          const bool is_u_turn = graph_.edges[leaving].to == graph_.edges[entering].from;
          return std::ranges::count(rule.to_ways, edge_ways_[leaving]) > 0 &&
                 (edge_ways_[leaving] != edge_ways_[entering] || is_u_turn != rule.is_mandatory);
        };
        // An obligation to turn onto a road that is closed or outside the extract would forbid every turn.
        if (std::ranges::none_of(edges_from[via->index], is_named)) continue;
        for (const std::uint32_t leaving : edges_from[via->index]) {
          if (is_named(leaving) != rule.is_mandatory) graph_.forbidden_turns.push_back({entering, leaving});
        }
      }
    }
  }

  std::vector<way> ways_;
  std::vector<osm_id> references_;
  std::vector<node> nodes_;  // by rising id
  std::vector<restriction> restrictions_;
  road_graph graph_;
  std::vector<osm_id> edge_ways_;
};

}  // namespace detail
}  // namespace routecast
