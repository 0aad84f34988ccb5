#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "routecast/route/instance.hpp"

namespace routecast::detail {

/// For each pickup and drop-off, the nearest others by travel time and time window. Lists are built lazily.
template <Metric M>
class neighbour_lists {
 public:
  static constexpr std::size_t max_length = 200;

  explicit neighbour_lists(const instance<M>& instance) : instance_(&instance) {}

  /// Nearest first, beginning with the node itself.
  std::span<const node_id> get_list(node_id from) {
    lists_.resize(2 * instance_->request_count());
    if (lists_[from].empty()) build_list(from);
    return lists_[from];
  }

  /// Restricts later lists to the stops of `requests`. An empty list removes the restriction.
  void restrict_to(std::span<const request_id> requests) {
    for (const node_id node : listed_) lists_[node].clear();
    listed_.clear();
    subset_.assign(requests.begin(), requests.end());
  }

 private:
  void build_list(node_id from) {
    const node& origin = instance_->node(from);
    ranked_.clear();
    for (std::size_t k = 0; k < (subset_.empty() ? lists_.size() : 2 * subset_.size()); ++k) {
      const auto to = static_cast<node_id>(subset_.empty() ? k : pickup_node(subset_[k / 2]) + k % 2);
      const node& destination = instance_->node(to);
      const double window_gap =
          std::max({0.0, destination.earliest - origin.latest, origin.earliest - destination.latest});
      ranked_.emplace_back(to == from ? -1 : instance_->bound_travel(from, to) + time_weight * window_gap,
                           to);
    }
    const std::size_t length = subset_.empty() ? max_length : short_length;
    const auto end = ranked_.begin() + static_cast<std::ptrdiff_t>(std::min(length, ranked_.size()));
    std::nth_element(ranked_.begin(), end, ranked_.end());
    std::sort(ranked_.begin(), end);
    for (auto entry = ranked_.begin(); entry != end; ++entry) lists_[from].push_back(entry->second);
    listed_.push_back(from);
  }

  static constexpr std::size_t short_length = 40;  // for restricted lists, which are short-lived
  static constexpr double time_weight = 0.2;

  const instance<M>* instance_;
  std::vector<std::vector<node_id>> lists_;
  std::vector<node_id> listed_;
  std::vector<request_id> subset_;
  std::vector<std::pair<double, node_id>> ranked_;
};

}  // namespace routecast::detail
