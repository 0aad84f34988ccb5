#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/road/road_graph.hpp"

namespace routecast::detail {

/// Times are whole numbers of these, so that equal routes have exactly equal times.
inline constexpr double ticks_per_second = 10'000;
using ticks = std::uint32_t;

/// Lists of items, one for each of some keys, stored contiguously.
template <class Item>
class adjacency_lists {
 public:
  adjacency_lists() = default;

  /// `for_each_item(add)` must call `add(key, item)` for the same items each time.
  adjacency_lists(std::size_t key_count, auto&& for_each_item) : starts_(key_count + 2) {
    for_each_item([&](std::size_t key, const Item& /*item*/) { ++starts_[key + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for_each_item([&](std::size_t key, const Item& item) { items_[starts_[key + 1]++] = item; });
  }

  std::span<const Item> operator[](std::size_t key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

/// The graph that routes are searched in, which has no forbidden turn. Its first vertices are the road nodes.
/// A node with a forbidden turn gets further vertices: one for each restricted edge into it, one for each
/// edge out of it, and one for arriving there.
class turn_graph {
 public:
  struct arc {
    std::uint32_t tail = 0;
    std::uint32_t head = 0;
    std::uint32_t edge = none;  ///< `none` for a turn, which takes no time
  };

  explicit turn_graph(const road_graph& graph)
      : arrivals_(graph.nodes.size()), vertex_count_(graph.nodes.size()) {
    std::iota(arrivals_.begin(), arrivals_.end(), 0U);
    arcs_.reserve(graph.edges.size());
    for (std::uint32_t e = 0; e < graph.edges.size(); ++e)
      arcs_.push_back({graph.edges[e].from, graph.edges[e].to, e});
    add_turns(graph);
    outgoing_ = {vertex_count_, [&](auto add) {
                   for (const arc& each : arcs_) add(each.tail, each);
                 }};
    find_main_component();
  }

  std::size_t vertex_count() const { return vertex_count_; }
  /// The first are those of the road edges, in their order.
  std::span<const arc> arcs() const { return arcs_; }
  std::span<const arc> get_outgoing(std::uint32_t vertex) const { return outgoing_[vertex]; }
  /// Returns the vertex at which a route to `node` ends. A route from it starts at vertex `node`.
  std::uint32_t get_arrival(std::uint32_t node) const { return arrivals_[node]; }
  /// Whether there is a route from `vertex` to the largest strongly connected component, and one from there.
  bool reaches_main_component(std::uint32_t vertex) const { return reaches_main_[vertex] != 0; }
  bool is_reached_from_main_component(std::uint32_t vertex) const { return is_reached_[vertex] != 0; }

 private:
  std::uint32_t add_vertex() { return static_cast<std::uint32_t>(vertex_count_++); }

  void add_turns(const road_graph& graph) {
    std::vector<forbidden_turn> forbidden = graph.forbidden_turns;
    std::ranges::sort(forbidden);
    const adjacency_lists<std::uint32_t> edges_from(graph.nodes.size(), [&](auto add) {
      for (std::uint32_t e = 0; e < graph.edges.size(); ++e) add(graph.edges[e].from, e);
    });
    for (const std::uint32_t entering : forbidden | std::views::transform(&forbidden_turn::from)) {
      const std::uint32_t node = graph.edges[entering].to;
      if (arcs_[entering].head != node) continue;
      if (arrivals_[node] == node) {
        arrivals_[node] = add_vertex();
        arcs_.push_back({node, arrivals_[node]});
        for (const std::uint32_t leaving : edges_from[node]) {
          arcs_[leaving].tail = add_vertex();
          arcs_.push_back({node, arcs_[leaving].tail});
        }
      }
      const std::uint32_t restricted = arcs_[entering].head = add_vertex();
      arcs_.push_back({restricted, arrivals_[node]});
      for (const std::uint32_t leaving : edges_from[node]) {
        if (!std::ranges::binary_search(forbidden, forbidden_turn{entering, leaving}))
          arcs_.push_back({restricted, arcs_[leaving].tail});
      }
    }
  }

  /// Marks the unmarked vertices that a depth-first search from `root` reaches, and appends them to
  /// `finished` in post-order. `next` is the end of an arc to go on from.
  static void search(const adjacency_lists<arc>& lists, std::uint32_t arc::* next, std::uint32_t root,
                     std::vector<std::uint8_t>& is_marked, std::vector<std::uint32_t>& finished) {
    if (std::exchange(is_marked[root], 1) != 0) return;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> stack{{root, 0}};
    while (!stack.empty()) {
      auto& [vertex, arc_index] = stack.back();
      if (arc_index == lists[vertex].size()) {
        finished.push_back(vertex);
        stack.pop_back();
      } else if (const std::uint32_t other = lists[vertex][arc_index++].*next;
                 std::exchange(is_marked[other], 1) == 0) {
        stack.emplace_back(other, 0);
      }
    }
  }

  /// Kosaraju's algorithm.
  void find_main_component() {
    const adjacency_lists<arc> incoming(vertex_count_, [&](auto add) {
      for (const arc& each : arcs_) add(each.head, each);
    });
    std::vector<std::uint8_t> is_marked(vertex_count_);
    std::vector<std::uint32_t> order;
    for (std::uint32_t v = 0; v < vertex_count_; ++v) search(outgoing_, &arc::head, v, is_marked, order);
    is_marked.assign(vertex_count_, 0);
    std::vector<std::uint32_t> members;
    std::pair<std::size_t, std::uint32_t> largest;  // its size and root
    for (const std::uint32_t root : order | std::views::reverse) {
      members.clear();
      search(incoming, &arc::tail, root, is_marked, members);
      largest = std::max(largest, {members.size(), root});
    }
    reaches_main_.resize(vertex_count_);
    is_reached_.resize(vertex_count_);
    search(incoming, &arc::tail, largest.second, reaches_main_, members);
    search(outgoing_, &arc::head, largest.second, is_reached_, members);
  }

  std::vector<arc> arcs_;
  adjacency_lists<arc> outgoing_;
  std::vector<std::uint32_t> arrivals_;  // by node
  std::vector<std::uint8_t> reaches_main_, is_reached_;
  std::size_t vertex_count_;
};

}  // namespace routecast::detail
