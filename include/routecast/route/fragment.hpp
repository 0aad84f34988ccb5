#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/core/difference_program.hpp"
#include "routecast/route/duration_segment.hpp"
#include "routecast/route/instance.hpp"

namespace routecast {

/// The stops from one moment when the vehicle is empty to the next (Su, Dupin and Puchinger 2023).
/// Its least excess ride time does not depend on the rest of the route.
struct fragment {
  duration_segment segment;
  node_id first = 0;
  node_id last = 0;
  double excess = 0;   ///< least total excess ride time
  double waiting = 0;  ///< the part of `excess` that is waiting time
};

/// Schedules one fragment exactly, and reuses its buffers between calls.
///
/// A stop's `delay` is its time less the driving and service before it in the fragment. Delays never fall
/// along the fragment, and a ride grows by the rise in delay across it.
class fragment_scheduler {
 public:
  explicit fragment_scheduler(const problem_graph& graph) : pickup_index_(graph.request_count()) {}

  /// `nodes` pairs every pickup with a later drop-off. Without `least_excess`, waiting is not minimised. An
  /// infeasible fragment has an infeasible `segment`.
  template <Metric M>
  fragment schedule(const instance<M>& instance, std::span<const node_id> nodes, bool least_excess) {
    fragment result{duration_segment::make_infeasible(), nodes.front(), nodes.back()};
    if (stops_.size() < nodes.size()) stops_.resize(2 * nodes.size());
    size_ = nodes.size();
    double elapsed = 0;
    double driving = 0;
    double low = -time_upper_bound;
    double high = time_upper_bound;
    std::uint32_t aboard = 0;
    for (std::uint32_t k = 0; k < size_; ++k) {
      const node& node = instance.node(nodes[k]);
      const double leg = k == 0 ? 0 : instance.travel(nodes[k - 1], nodes[k]);
      elapsed += leg;
      driving += leg;
      timed_stop& stop = stops_[k];
      low = std::max(low, node.earliest - elapsed);
      high = std::min(high, node.latest - elapsed);
      stop = {.offset = elapsed, .min_delay = low, .max_delay = node.latest - elapsed};
      if (low > stop.max_delay + feasibility_tolerance) return fail(result, obstacle::time_window);
      const request_id r = request_of(nodes[k]);
      if (is_pickup(nodes[k])) {
        pickup_index_[r] = k;
        stop.aboard = ++aboard;
      } else {
        timed_stop& pickup = stops_[pickup_index_[r]];
        const double ride = elapsed - pickup.offset - instance.node(pickup_node(r)).service;
        pickup.dropoff = k;
        pickup.ride_slack = instance.request(r).max_ride - ride;
        if (pickup.ride_slack < -feasibility_tolerance) return fail(result, obstacle::ride_limit);
        result.excess += ride - instance.request(r).baseline_ride_time;
        stop.aboard = --aboard;
      }
      elapsed += node.service;
    }
    waits_ = low > high + feasibility_tolerance;
    if (!waits_) {
      result.segment = {low, std::max(low, high), elapsed, driving};
      return result;
    }
    // It must begin by `high` and cannot end before `low`; any wider span only lengthens rides.
    if (!find_earliest_delays(high)) return fail(result, obstacle::ride_limit);
    if (least_excess) minimise_waiting(high, low);
    result.waiting = sum_waiting();
    result.excess += result.waiting;
    result.segment = {high, high, elapsed + low - high, driving};
    return result;
  }

  /// Returns the start of stop `k` of the last fragment, relative to the fragment's start.
  double offset(std::size_t k) const {
    return stops_[k].offset + (waits_ ? stops_[k].delay - stops_[0].delay : 0);
  }

  /// Calls `visit(pickup, dropoff, ride_slack)` with the positions of each ride in the last fragment, and the
  /// time that its limit leaves beyond driving and service.
  template <class Visit>
  void for_each_ride(Visit&& visit) const {
    for (std::size_t k = 0; k < size_; ++k) {
      if (stops_[k].dropoff != 0) visit(k, std::size_t{stops_[k].dropoff}, stops_[k].ride_slack);
    }
  }

  /// Why the last fragment was infeasible.
  obstacle cause() const { return cause_; }

 private:
  struct timed_stop {
    double offset = 0;     // driving and service before it
    double min_delay = 0;  // bounds on its delay
    double max_delay = 0;
    double delay = 0;
    double ride_slack = 0;      // at a pickup: how much waiting its ride limit leaves
    std::uint32_t dropoff = 0;  // at a pickup: the position of its drop-off
    std::uint32_t aboard = 0;   // requests on the leg after it
  };

  std::span<timed_stop> stops() { return {stops_.data(), size_}; }

  fragment fail(const fragment& result, obstacle cause) {
    cause_ = cause;
    return result;
  }

  /// Computes the least delays that satisfy every ride limit. A limit only ever delays an earlier stop, so
  /// one backward pass suffices.
  bool find_earliest_delays(double first_delay) {
    for (timed_stop& stop : stops()) stop.delay = std::max(stop.min_delay, first_delay);
    for (std::size_t k = size_; k-- > 0;) {
      if (stops_[k].dropoff == 0) continue;
      const double needed = stops_[stops_[k].dropoff].delay - stops_[k].ride_slack;
      for (std::size_t later = k; later < size_ && stops_[later].delay < needed; ++later) {
        if (needed > stops_[later].max_delay + feasibility_tolerance) return false;
        stops_[later].delay = needed;
      }
    }
    return true;
  }

  void minimise_waiting(double first_delay, double last_delay) {
    double max_delay = last_delay;
    for (std::size_t k = size_; k-- > 0;) {
      max_delay = std::min(max_delay, stops_[k].max_delay);
      stops_[k].min_delay = stops_[k].delay;
      stops_[k].max_delay = std::max(max_delay, stops_[k].min_delay);
    }
    assign_waiting_to_emptiest_legs(first_delay, last_delay);
    const auto too_long = [&](const timed_stop& stop) {
      return stop.dropoff != 0 &&
             stops_[stop.dropoff].delay - stop.delay > stop.ride_slack + feasibility_tolerance;
    };
    if (std::ranges::any_of(stops(), too_long)) solve_with_ride_limits();
  }

  /// Optimal if no ride limit binds: each slice of delay goes on the emptiest leg that can take it.
  void assign_waiting_to_emptiest_legs(double level, double last_delay) {
    std::size_t assigned = 0;  // stops before this have their delay
    std::size_t first = 0;     // the legs that can take the slice above `level` are [first, last)
    std::size_t last = 0;
    while (level < last_delay) {
      while (first + 2 < size_ && stops_[first + 1].max_delay <= level) ++first;
      while (last + 1 < size_ && stops_[last].min_delay <= level) ++last;
      std::size_t emptiest = first;
      for (std::size_t leg = first + 1; leg < last; ++leg) {
        if (stops_[leg].aboard < stops_[emptiest].aboard) emptiest = leg;
      }
      while (assigned <= emptiest) stops_[assigned++].delay = level;
      level = std::min(stops_[first + 1].max_delay, stops_[last].min_delay);
    }
    while (assigned < size_) stops_[assigned++].delay = last_delay;
  }

  void solve_with_ride_limits() {
    const double origin = stops_[0].min_delay;
    program_.reset(size_);
    for (std::size_t k = 0; k < size_; ++k) {
      const timed_stop& stop = stops_[k];
      if (k > 0) {
        program_.constrain(k, k - 1, 0);
        program_.constrain(0, k, stop.max_delay - origin);
        program_.constrain(k, 0, origin - stop.min_delay);
      }
      if (stop.dropoff == 0) continue;
      program_.minimise_gap(k, stop.dropoff);
      // The earliest delays are feasible to within rounding; this makes them exactly so.
      if (stop.ride_slack < infinity) {
        program_.constrain(k, stop.dropoff,
                           std::max(stop.ride_slack, stops_[stop.dropoff].min_delay - stop.min_delay));
      }
    }
    const auto delays = program_.solve();
    for (std::size_t k = 0; k < size_; ++k) stops_[k].delay = origin + delays[k];
  }

  double sum_waiting() const {
    double total = 0;
    for (std::size_t k = 0; k + 1 < size_; ++k)
      total += stops_[k].aboard * (stops_[k + 1].delay - stops_[k].delay);
    return total;
  }

  std::vector<std::uint32_t> pickup_index_;  // by request
  std::vector<timed_stop> stops_;
  std::size_t size_ = 0;
  bool waits_ = false;
  obstacle cause_ = obstacle::time_window;
  detail::difference_program program_;
};

}  // namespace routecast
