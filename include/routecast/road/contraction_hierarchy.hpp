#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "routecast/road/turn_graph.hpp"

namespace routecast::detail {

/// A time that no fastest route may reach. Two that are lower add up to less than `unreachable_ticks`.
inline constexpr ticks overflow_ticks = (ticks{1} << 30U) - 1;
inline constexpr ticks unreachable_ticks = (ticks{1} << 31U) - 1;

/// Orders the vertices by importance, and adds shortcuts so that every fastest route first only rises in that
/// order and then only falls (Geisberger, Sanders, Schultes and Delling 2008).
class contraction_hierarchy {
 public:
  struct arc {
    std::uint32_t other;
    ticks time;
    std::uint32_t original_count;  // of the graph's arcs that it stands for
  };
  enum direction : std::uint8_t { forward, backward };

  /// `edge_times` is by road edge.
  contraction_hierarchy(const turn_graph& graph, std::span<const ticks> edge_times)
      : arcs_(graph.vertex_count()),
        depths_(arcs_.size()),
        times_(arcs_.size(), unreachable_ticks),
        is_target_(arcs_.size()) {
    for (const auto& [tail, head, edge] : graph.arcs()) {
      if (tail != head) add_arc(tail, {head, edge == none ? 0 : edge_times[edge], 1});
    }
    std::vector<float> priorities(arcs_.size());
    min_queue<float> queue;
    for (std::uint32_t v = 0; v < arcs_.size(); ++v) queue.emplace(priorities[v] = compute_priority(v), v);
    std::vector<std::uint32_t> neighbours;
    while (!queue.empty()) {
      const auto [priority, vertex] = queue.top();
      queue.pop();
      if (priority != priorities[vertex]) continue;
      priorities[vertex] = -1;
      contract(vertex, neighbours);
      for (const std::uint32_t other : neighbours) {
        depths_[other] = std::max(depths_[other], depths_[vertex] + 1);
        queue.emplace(priorities[other] = compute_priority(other), other);
      }
    }
    std::ranges::reverse(order_);
  }

  /// The vertices, from the most important.
  std::span<const std::uint32_t> order() const { return order_; }
  /// Returns the arcs from `vertex` to more important vertices or, `backward`, from those to it.
  std::span<const arc> get_upward_arcs(std::uint32_t vertex, direction side) const {
    return arcs_[vertex][side];
  }

 private:
  template <class Key>
  using min_queue = std::priority_queue<std::pair<Key, std::uint32_t>,
                                        std::vector<std::pair<Key, std::uint32_t>>, std::greater<>>;

  /// Adds an arc, or shortens the one that joins the same vertices.
  void add_arc(std::uint32_t tail, const arc& added) {
    const auto put = [](std::vector<arc>& list, const arc& entry) {
      const auto known = std::ranges::find(list, entry.other, &arc::other);
      if (known == list.end()) return list.push_back(entry);
      if (entry.time < known->time) *known = entry;
    };
    put(arcs_[tail][forward], added);
    put(arcs_[added.other][backward], {tail, added.time, added.original_count});
  }

  /// Runs Dijkstra's algorithm from `source` without `avoided`, until it settles the `target_count` targets,
  /// passes `max_time`, or has settled `max_settled` vertices.
  void search_witnesses(std::uint32_t source, std::uint32_t avoided, ticks max_time, std::size_t target_count,
                        std::size_t max_settled) {
    for (const std::uint32_t vertex : touched_) times_[vertex] = unreachable_ticks;
    touched_.assign(1, source);
    times_[source] = 0;
    heap_.assign(1, source);
    while (!heap_.empty() && max_settled > 0) {
      std::ranges::pop_heap(heap_, std::greater{});
      const auto vertex = static_cast<std::uint32_t>(heap_.back());
      const auto time = static_cast<ticks>(heap_.back() >> 32U);
      heap_.pop_back();
      if (time > times_[vertex]) continue;
      --max_settled;
      if (is_target_[vertex] != 0 && --target_count == 0) return;
      for (const arc& next : arcs_[vertex][forward]) {
        const ticks arrival = time + next.time;
        if (arrival > max_time || arrival >= times_[next.other] || next.other == avoided) continue;
        if (std::exchange(times_[next.other], arrival) == unreachable_ticks) touched_.push_back(next.other);
        heap_.push_back((std::uint64_t{arrival} << 32U) | next.other);
        std::ranges::push_heap(heap_, std::greater{});
      }
    }
  }

  /// Calls `visit(tail, arc)` for each shortcut that replaces `vertex`. A search that stops early only adds
  /// needless ones.
  void for_each_shortcut(std::uint32_t vertex, std::size_t max_settled, auto&& visit) {
    const auto& [outgoing, incoming] = arcs_[vertex];
    if (outgoing.empty()) return;
    const ticks longest = std::ranges::max(outgoing, {}, &arc::time).time;
    for (const arc& out : outgoing) is_target_[out.other] = 1;
    for (const arc& in : incoming) {
      search_witnesses(in.other, vertex, in.time + longest, outgoing.size(), max_settled);
      for (const arc& out : outgoing) {
        if (times_[out.other] > in.time + out.time)
          visit(in.other, arc{out.other, std::min(in.time + out.time, overflow_ticks),
                              in.original_count + out.original_count});
      }
    }
    for (const arc& out : outgoing) is_target_[out.other] = 0;
  }

  /// Vertices whose shortcuts are few and short go first, and those next to contracted ones later.
  float compute_priority(std::uint32_t vertex) {
    float added = 0, added_originals = 0, removed = 1, removed_originals = 1;
    for_each_shortcut(vertex, 40, [&](std::uint32_t /*tail*/, const arc& shortcut) {
      added += 1;
      added_originals += static_cast<float>(shortcut.original_count);
    });
    for (const std::vector<arc>& list : arcs_[vertex]) {
      removed += static_cast<float>(list.size());
      for (const arc& each : list) removed_originals += static_cast<float>(each.original_count);
    }
    return static_cast<float>(depths_[vertex]) / 4 + added / removed + added_originals / removed_originals;
  }

  /// Removes `vertex` from the graph, and lists its `neighbours`. It keeps its own arcs, which all go upward.
  void contract(std::uint32_t vertex, std::vector<std::uint32_t>& neighbours) {
    order_.push_back(vertex);
    shortcuts_.clear();
    for_each_shortcut(vertex, 500, [&](std::uint32_t tail, const arc& shortcut) {
      shortcuts_.emplace_back(tail, shortcut);
    });
    neighbours.clear();
    for (const direction side : {forward, backward}) {
      for (const arc& each : arcs_[vertex][side]) {
        std::erase_if(arcs_[each.other][1 - side],
                      [&](const arc& reverse) { return reverse.other == vertex; });
        if (std::ranges::count(neighbours, each.other) == 0) neighbours.push_back(each.other);
      }
    }
    for (const auto& [tail, shortcut] : shortcuts_) add_arc(tail, shortcut);
  }

  std::vector<std::array<std::vector<arc>, 2>> arcs_;  // by vertex and direction
  std::vector<std::uint32_t> depths_;
  std::vector<std::uint32_t> order_;
  std::vector<std::pair<std::uint32_t, arc>> shortcuts_;
  // Of the witness search.
  std::vector<ticks> times_;
  std::vector<std::uint8_t> is_target_;
  std::vector<std::uint32_t> touched_;
  std::vector<std::uint64_t> heap_;  // a time above a vertex
};

}  // namespace routecast::detail
