#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/route/fragment.hpp"

namespace routecast::detail {

/// The legs of a route on which the vehicle is empty, and so may charge or rest.
/// Gap g lies after fragment g, and fragment 0 is the vehicle's start.
template <Metric M>
class route_gaps {
 public:
  explicit route_gaps(const instance<M>& instance) : instance_(&instance) {}

  /// Keeps references to both arguments.
  void assign(const vehicle_rules& vehicle, std::span<const fragment> fragments) {
    vehicle_ = &vehicle;
    fragments_ = fragments;
    last_drive_ = instance_->travel(fragments.back().last, vehicle.virtual_end_node);
    latest_end_ = duration_segment::make_route_end(instance_->node(vehicle.virtual_end_node), vehicle).latest;
    suffixes_.resize(size());
    suffixes_.back() = fragments.back().segment;
    for (std::size_t k = size() - 1; k-- > 1;) {
      suffixes_[k] =
          fragments[k].segment.concatenate(instance_->travel(before(k), after(k)), suffixes_[k + 1]);
    }
  }

  const vehicle_rules& vehicle() const { return *vehicle_; }
  std::size_t size() const { return fragments_.size(); }
  bool is_last(std::size_t gap) const { return gap + 1 == size(); }
  node_id before(std::size_t gap) const { return fragments_[gap].last; }
  node_id after(std::size_t gap) const {
    return is_last(gap) ? vehicle_->virtual_end_node : fragments_[gap + 1].first;
  }
  const duration_segment& get_segment_before(std::size_t gap) const { return fragments_[gap].segment; }

  /// All the fragments after a gap other than the last.
  const duration_segment& onward(std::size_t gap) const { return suffixes_[gap + 1]; }

  /// The latest arrival at the node after `gap`.
  double due(std::size_t gap) const {
    if (is_last(gap)) return latest_end_;
    return std::min(onward(gap).latest, latest_end_ - last_drive_ - onward(gap).duration);
  }

  /// A lower bound, from a node in the gap and with no further detour.
  double energy_to_finish(node_id from, std::size_t gap) const {
    double driving = instance_->travel(from, after(gap));
    if (!is_last(gap)) driving += onward(gap).driving + last_drive_;
    return vehicle_->battery.drain * driving + vehicle_->battery.final_level;
  }

  /// Appends the fragment after `gap` to `run`, which holds those between gaps `first` and `gap`.
  void extend_segment(duration_segment& run, std::size_t first, std::size_t gap) const {
    const duration_segment& next = fragments_[gap + 1].segment;
    run = gap == first ? next
                       : run.concatenate(instance_->travel(before(gap), fragments_[gap + 1].first), next);
  }

 private:
  const instance<M>* instance_;
  const vehicle_rules* vehicle_ = nullptr;
  std::span<const fragment> fragments_;
  std::vector<duration_segment> suffixes_;  // [k] joins fragments k to the last
  double last_drive_ = 0;
  double latest_end_ = 0;
};

}  // namespace routecast::detail
