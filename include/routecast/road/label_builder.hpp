#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/road/hub_labels.hpp"

namespace routecast::detail {

/// Computes hub labels from the top of a contraction hierarchy down. A vertex's label merges those of its
/// upward neighbours, less the hubs that are reached as quickly through a more important one.
class label_builder {
 public:
  /// The result is the same on any number of `threads`.
  /// @throws limit_error if a fastest route takes about `max_road_seconds` or more.
  static hub_labels build(const turn_graph& graph, std::span<const ticks> edge_times, std::size_t threads) {
    label_builder builder(graph, edge_times);
    std::vector<workspace> workspaces(thread_count(threads),
                                      {std::vector(graph.vertex_count(), unreachable_ticks)});
    for (const std::vector<std::uint32_t>& level : builder.group_by_level()) {
      parallel_for(
          2 * level.size(), level.size() < 16 ? 1 : threads, [&](std::size_t task, std::size_t worker) {
            builder.compute_label(level[task / 2], static_cast<direction>(task % 2), workspaces[worker]);
          });
    }
    return {builder.pack(direction::forward), builder.pack(direction::backward)};
  }

 private:
  using direction = contraction_hierarchy::direction;

  struct workspace {
    std::vector<ticks> times;  // by hub
    std::vector<std::uint32_t> hubs{};
    std::vector<hub_entry> label{};
  };

  label_builder(const turn_graph& graph, std::span<const ticks> edge_times) : hierarchy_(graph, edge_times) {
    for (auto& side : labels_) side.resize(graph.vertex_count());
  }

  /// Returns the hubs in groups, each of which needs only the labels of earlier groups.
  std::vector<std::vector<std::uint32_t>> group_by_level() const {
    std::vector<std::vector<std::uint32_t>> groups;
    std::vector<std::uint32_t> levels(hierarchy_.order().size());
    for (std::uint32_t hub = 0; hub < levels.size(); ++hub) {
      const std::uint32_t vertex = hierarchy_.order()[hub];
      for (const direction side : {direction::forward, direction::backward}) {
        for (const auto& arc : hierarchy_.get_upward_arcs(vertex, side))
          levels[vertex] = std::max(levels[vertex], levels[arc.other] + 1);
      }
      if (levels[vertex] == groups.size()) groups.emplace_back();
      groups[levels[vertex]].push_back(hub);
    }
    return groups;
  }

  void compute_label(std::uint32_t own_hub, direction side, workspace& work) {
    const std::uint32_t vertex = hierarchy_.order()[own_hub];
    work.hubs.clear();
    for (const auto& arc : hierarchy_.get_upward_arcs(vertex, side)) {
      for (const auto& [hub, time] : labels_[side][arc.other]) {
        if (work.times[hub] == unreachable_ticks) work.hubs.push_back(hub);
        work.times[hub] = std::min({work.times[hub], arc.time + time, overflow_ticks});
      }
    }
    std::ranges::sort(work.hubs);
    work.label.clear();
    for (const std::uint32_t hub : work.hubs) {
      const ticks time = work.times[hub];
      const std::span<const hub_entry> opposite = labels_[1 - side][hierarchy_.order()[hub]];
      const auto is_as_quick = [&](const hub_entry& via) { return work.times[via.hub] + via.time <= time; };
      // The last entry is the hub itself, and those just before it are the likeliest to be on the way.
      if (std::any_of(opposite.rbegin() + 1, opposite.rend(), is_as_quick)) continue;
      if (time == overflow_ticks)
        throw limit_error("a fastest route takes longer than the limit of {} seconds", max_road_seconds);
      work.label.push_back({hub, time});
    }
    for (const std::uint32_t hub : work.hubs) work.times[hub] = unreachable_ticks;
    work.label.push_back({own_hub, 0});
    labels_[side][vertex] = work.label;
  }

  label_set pack(direction side) {
    std::size_t sparse_count = 0;
    const auto is_sparse = [](const hub_entry& entry) { return entry.hub >= label_set::dense_count; };
    for (const auto& label : labels_[side])
      sparse_count += static_cast<std::size_t>(std::ranges::count_if(label, is_sparse));
    if (sparse_count > none)
      throw limit_error("the road network's index is past the limit of {} entries", none);
    label_set packed;
    packed.dense.reserve(labels_[side].size());
    packed.sparse.reserve(sparse_count);
    for (const std::vector<hub_entry>& label : std::exchange(labels_[side], {})) {
      auto& row = packed.dense.emplace_back().times;
      row.fill(unreachable_ticks);
      for (const hub_entry& entry : label) {
        if (is_sparse(entry)) {
          packed.sparse.push_back(entry);
        } else {
          row[entry.hub] = entry.time;
        }
      }
      packed.starts.push_back(static_cast<std::uint32_t>(packed.sparse.size()));
    }
    return packed;
  }

  contraction_hierarchy hierarchy_;
  std::array<std::vector<std::vector<hub_entry>>, 2> labels_;  // by direction and vertex
};

}  // namespace routecast::detail
