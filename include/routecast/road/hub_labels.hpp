#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/road/contraction_hierarchy.hpp"

namespace routecast::detail {

/// The time between a vertex and a hub, which is numbered by importance.
struct hub_entry {
  std::uint32_t hub;
  ticks time;
};

/// For each vertex, the times to or from some hubs. Every fastest route has a hub that is in the forward
/// label of its source and the backward label of its target (Abraham, Delling, Goldberg and Werneck 2012).
///
/// The most important hubs are in most labels, so they are stored as a dense row, on which loops vectorise.
struct label_set {
  static constexpr std::size_t dense_count = 64;
  struct alignas(64) dense_row {
    std::array<ticks, dense_count> times;
  };

  std::vector<dense_row> dense;          ///< by vertex
  std::vector<std::uint32_t> starts{0};  ///< in `sparse`, by vertex
  std::vector<hub_entry> sparse;         ///< by rising hub for each vertex

  std::span<const hub_entry> get_sparse(std::uint32_t vertex) const {
    return {sparse.data() + starts[vertex], sparse.data() + starts[vertex + 1]};
  }

  /// Returns whether queries on `vertex_count` vertices stay within its arrays.
  bool is_well_formed(std::size_t vertex_count) const {
    return dense.size() == vertex_count && starts.size() == vertex_count + 1 &&
           std::ranges::is_sorted(starts) && starts.back() == sparse.size();
  }
};

struct hub_labels {
  label_set forward;
  label_set backward;

  /// Returns the time of the fastest route, or at least `unreachable_ticks` if there is none.
  ticks get_time(std::uint32_t source, std::uint32_t target) const {
    const std::span<const hub_entry> out = forward.get_sparse(source);
    const std::span<const hub_entry> in = backward.get_sparse(target);
    const auto& to_hubs = forward.dense[source].times;
    const auto& from_hubs = backward.dense[target].times;
    ticks time = unreachable_ticks;
    for (std::size_t hub = 0; hub < label_set::dense_count; ++hub)
      time = std::min(time, to_hubs[hub] + from_hubs[hub]);
    // A merge with no branch on the data, which would be mispredicted half the time.
    for (std::size_t i = 0, j = 0; i < out.size() && j < in.size();) {
      const hub_entry first = out[i];
      const hub_entry second = in[j];
      time = std::min(time, (first.time + second.time) | (first.hub == second.hub ? 0 : ~ticks{0}));
      i += first.hub <= second.hub ? 1 : 0;
      j += second.hub <= first.hub ? 1 : 0;
    }
    return time;
  }
};

/// The labels of some targets, grouped by hub, so that one source reaches them all at once.
class target_labels {
 public:
  /// `labels` must outlive it.
  target_labels(const hub_labels& labels, std::span<const std::uint32_t> targets)
      : forward_(&labels.forward), count_(targets.size()), dense_(label_set::dense_count * count_) {
    std::size_t entry_count = 0;
    for (std::size_t k = 0; k < count_; ++k) {
      for (std::size_t hub = 0; hub < label_set::dense_count; ++hub)
        dense_[hub * count_ + k] = labels.backward.dense[targets[k]].times[hub];
      entry_count += labels.backward.get_sparse(targets[k]).size();
    }
    mask_ = static_cast<std::uint32_t>(
        std::bit_ceil(std::min(entry_count, labels.backward.dense.size()) + 1) - 1);
    buckets_ = {std::size_t{mask_} + 1, [&](auto add) {
                  for (std::uint32_t k = 0; k < count_; ++k) {
                    for (const auto& [hub, time] : labels.backward.get_sparse(targets[k]))
                      add(hub & mask_, {hub, time, k});
                  }
                }};
  }

  /// Writes the time from `source` to each target, as `hub_labels::get_time` returns it.
  void fill_row(std::uint32_t source, std::span<ticks> row) const {
    std::ranges::fill(row, unreachable_ticks);
    ticks* const times = row.data();
    const std::size_t count = count_;
    for (std::size_t hub = 0; hub < label_set::dense_count; ++hub) {
      const ticks to_hub = forward_->dense[source].times[hub];
      if (to_hub == unreachable_ticks) continue;
      const ticks* const from_hub = dense_.data() + hub * count;
      for (std::size_t k = 0; k < count; ++k) times[k] = std::min(times[k], to_hub + from_hub[k]);
    }
    for (const auto [hub, to_hub] : forward_->get_sparse(source)) {
      for (const bucket_entry& entry : buckets_[hub & mask_]) {
        if (entry.hub == hub) times[entry.target] = std::min(times[entry.target], to_hub + entry.time);
      }
    }
  }

 private:
  struct bucket_entry {
    std::uint32_t hub;
    ticks time;
    std::uint32_t target;
  };

  const label_set* forward_;
  std::size_t count_;
  std::vector<ticks> dense_;  // by hub, then by target
  adjacency_lists<bucket_entry> buckets_;
  std::uint32_t mask_ = 0;
};

}  // namespace routecast::detail
