#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/pooling/trip_table.hpp"

namespace routecast {

/// Finds the cheapest order of a trip's stops by branch and bound. It keeps working memory between calls.
///
/// A returned order is feasible under any metric. Optimality requires the triangle inequality.
class trip_search {
 public:
  /// Returns the cheapest order for `requests` that costs less than `cutoff`, or a trip of cost `infinity`.
  /// `incumbent` is an order to beat, and may be empty or infeasible. After `max_steps` expansions, returns
  /// the best order so far with `optimal` false.
  template <class Rules = no_trip_rules>
  pooled_trip operator()(const trip_table& table, job_set requests, const stop_order& incumbent = {},
                         double cutoff = infinity, std::size_t max_steps = unlimited, Rules&& rules = {}) {
    best_ = {.requests = requests};
    if ((requests | table.aboard) == 0) return {0, cost_of(table, {}, rules), {}, true};
    if (const double cost = incumbent.nodes().empty() ? infinity : cost_of(table, incumbent, rules);
        cost < cutoff) {
      best_.cost = cutoff = cost;
      best_.order = incumbent;
    }
    table_ = &table;
    bound_ = cutoff - tolerance;
    steps_left_ = max_steps;
    extend(make_root(requests), rules);
    best_.steps = max_steps - steps_left_;
    best_.optimal = steps_left_ > 0;
    return best_;
  }

 private:
  using node_set = std::uint64_t;
  static constexpr std::size_t max_nodes = 2 * max_trip_jobs + 2;
  static constexpr double tolerance = 1e-9;

  struct partial_order {
    std::size_t last = 0;
    node_set open = 0;  // the stops that may come next
    double time = 0;    // of departure from `last`
    double driving = 0;
    double cost = 0;
    double entry_sum = 0;  // of `min_entry_leg_` over the remaining stops
    load room{};
  };

  /// The stops that may come next, with bounds from the direct legs out of a partial order's last node.
  struct successor_bounds {
    std::array<std::uint8_t, max_trip_jobs> next;
    std::size_t count = 0;
    std::size_t farthest = 0;  // the one whose drop-off needs the most driving
    double max_driving = 0;    // to that drop-off
    std::size_t urgent = 0;    // the one with `min_slack`
    double min_slack = infinity;
    double arrivals = 0;  // the sum of the times until each drop-off
  };

  /// A fully expanded partial order, stored for dominance tests.
  struct label {
    node_set open = 0;
    std::uint64_t search_and_node = 0;
    double time = 0;
    double cost = 0;
    std::array<double, 4> slack{};  // of the requests picked up and not yet delivered
  };

  partial_order make_root(job_set requests) {
    const trip_table& table = *table_;
    partial_order start{.time = table.ready(), .cost = table.fixed_cost, .room = table.room};
    node_set stops = 0;
    min_service_ = infinity;
    may_wait_ = false;
    request_dropoffs_ = 0;
    for_each_bit(requests | table.aboard, [&](std::size_t job) {
      const bool aboard = (table.aboard & job_bit(job)) != 0;
      start.open |= node_set{aboard ? 2U : 1U} << 2 * job;
      stops |= node_set{aboard ? 2U : 3U} << 2 * job;
      request_dropoffs_ |= node_set{aboard ? 0U : 2U} << 2 * job;
      start.cost -= table.delay_weight * table.jobs[job].ideal;
      direct_[2 * job] = table.jobs[job].direct;
      direct_with_service_[2 * job] = table.jobs[job].direct + table.nodes[2 * job].service;
    });
    for_each_bit(stops, [&](std::size_t node) {
      deadline_[node] = table.nodes[node].latest;
      min_service_ = std::min(min_service_, table.nodes[node].service);
      may_wait_ |= table.nodes[node].earliest > table.ready();
      double entry = table.leg(0, node);
      for_each_bit(stops ^ node_set{1} << node,
                   [&](std::size_t from) { entry = std::min(entry, table.leg(from, node)); });
      start.entry_sum += min_entry_leg_[node] = entry;
    });
    ++search_id_;
    return start;
  }

  template <class Rules>
  void extend(const partial_order& state, Rules& rules) {
    if (steps_left_ == 0) return;
    --steps_left_;
    if (state.open == 0) return update_incumbent(state, rules);
    const trip_table& table = *table_;
    // Every remaining stop must be reachable in time, and direct legs bound the drop-off times from below.
    successor_bounds successors = bound_successors(state);
    if (successors.min_slack < -tolerance / 2) return;
    const auto riders = static_cast<double>(successors.count);
    const double delayed = state.cost + table.delay_weight * (successors.arrivals + riders * state.time +
                                                              min_service_ * riders * (riders - 1) / 2);
    const double driving = std::max(successors.max_driving, state.entry_sum);
    if (!(delayed + table.driving_weight * driving < bound_) || state.driving + driving > table.range) return;
    // Rules may depend on the whole order, so with them none dominates another.
    if (Rules::empty && successors.count > 2 && is_dominated(state, riders)) return;
    const std::size_t kept = filter_successors(state, bound_ - delayed, successors);
    for (std::size_t k = 0; k < kept; ++k) branch(state, successors.next[k], rules);
  }

  [[gnu::always_inline]] successor_bounds bound_successors(const partial_order& state) const {
    const double* legs = table_->legs_from(state.last);
    successor_bounds successors;
    for_each_bit(state.open, [&](std::size_t node) {
      const double slack = deadline_[node] - state.time - legs[node];
      successors.urgent = slack < successors.min_slack ? node : successors.urgent;
      successors.min_slack = std::min(successors.min_slack, slack);
      successors.farthest = legs[node] + direct_[node] >= successors.max_driving ? node : successors.farthest;
      successors.max_driving = std::max(successors.max_driving, legs[node] + direct_[node]);
      successors.arrivals += legs[node] + direct_with_service_[node];
      successors.next[successors.count++] = static_cast<std::uint8_t>(node);
    });
    return successors;
  }

  /// Moves the unpruned stops to the front of `successors.next`, nearest first, and returns their count.
  ///
  /// Each stop comes before or after `farthest`, and in either case its detour must cost less than
  /// `budget`. A stop that comes next must also leave time to reach `urgent`.
  [[gnu::always_inline]] std::size_t filter_successors(const partial_order& state, double budget,
                                                       successor_bounds& successors) const {
    const trip_table& table = *table_;
    const std::size_t count = successors.count;
    const std::size_t farthest = successors.farthest;
    const std::size_t urgent = successors.urgent;
    const double max_driving = successors.max_driving;
    const double* legs = table.legs_from(state.last);
    const double* from_farthest = table.legs_from(farthest);
    std::size_t kept = 0;
    double later_delay = 0;
    double later_driving = max_driving;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t node = successors.next[k];
      const double* from_node = table.legs_from(node);
      const double departure = state.time + legs[node] + table.nodes[node].service;
      const double detour = legs[node] + from_node[farthest] - legs[farthest];
      if (node != farthest &&
          (table.driving_weight * (max_driving + detour) + table.delay_weight * detour >= budget ||
           departure + from_node[farthest] > deadline_[farthest] + tolerance / 2)) {
        const double via_farthest = legs[farthest] + from_farthest[node];
        later_delay += via_farthest - legs[node];
        later_driving = std::max(later_driving, via_farthest + direct_[node]);
        if (state.time + via_farthest + min_service_ > deadline_[node] + tolerance / 2 ||
            table.driving_weight * later_driving + table.delay_weight * later_delay >= budget) {
          return 0;
        }
        continue;
      }
      if (urgent != 0 && node != urgent && departure + from_node[urgent] > deadline_[urgent] + tolerance / 2)
        continue;
      if (node % 2 == 0 && !table.jobs[node / 2].load.fits_in(state.room)) continue;
      std::size_t slot = kept++;
      for (; slot > 0 && legs[successors.next[slot - 1]] > legs[node]; --slot)
        successors.next[slot] = successors.next[slot - 1];
      successors.next[slot] = static_cast<std::uint8_t>(node);
    }
    return kept;
  }

  void branch(const partial_order& from, std::size_t node, auto& rules) {
    const trip_table& table = *table_;
    const auto& job = table.jobs[node / 2];
    const double leg = table.leg(from.last, node);
    const double begin = std::max(from.time + leg, table.nodes[node].earliest);
    if (begin > deadline_[node]) return;
    partial_order to{node,
                     from.open ^ node_set{1} << node,
                     begin + table.nodes[node].service,
                     from.driving + leg,
                     from.cost + table.driving_weight * leg,
                     from.entry_sum - min_entry_leg_[node]};
    if (node % 2 == 0) {
      to.open |= node_set{2} << node;
      to.room = from.room - job.load;
      deadline_[node + 1] = std::min(table.nodes[node + 1].latest, to.time + job.max_ride);
    } else {
      to.cost += table.delay_weight * begin;
      to.room = from.room + job.load;
    }
    path_.push_back(node);
    extend(to, rules);
    path_.pop_back();
  }

  void update_incumbent(const partial_order& state, auto& rules) {
    if (!(state.cost + table_->driving_weight * table_->leg(state.last, 1) < bound_)) return;
    const double cost = cost_of(*table_, path_, rules);
    if (cost == infinity) return;
    best_.cost = cost;
    best_.order = path_;
    bound_ = cost - tolerance;
  }

  /// Returns whether a stored order of the same stops is no worse in time, cost and slack; if not, may store
  /// this one. Where the vehicle may wait, earlier is not always better, so nothing dominates.
  bool is_dominated(const partial_order& state, double riders) {
    const node_set carried = state.open & request_dropoffs_;
    if (may_wait_ || path_.nodes().size() < 3 || std::popcount(carried) > 4) return false;
    label entry{state.open, search_id_ * max_nodes + state.last, state.time,
                state.cost + table_->delay_weight * riders * state.time};
    std::size_t count = 0;
    for_each_bit(carried, [&](std::size_t node) { entry.slack[count++] = deadline_[node] - state.time; });
    label& stored =
        labels_[((state.open + state.last) * 0x9e3779b97f4a7c15U + state.last * 0x51ed270b00000000U) >> 54U];
    if (stored.open == entry.open && stored.search_and_node == entry.search_and_node &&
        stored.cost <= entry.cost) {
      bool dominates = stored.time <= entry.time;
      for (std::size_t k = 0; k < entry.slack.size(); ++k)
        dominates &= stored.slack[k] >= entry.slack[k] - tolerance / 8;
      return dominates;
    }
    stored = entry;
    return false;
  }

  const trip_table* table_ = nullptr;
  std::array<double, max_nodes> deadline_{};             // a drop-off's is set by its pickup on `path_`
  std::array<double, max_nodes> min_entry_leg_{};        // into each stop
  std::array<double, max_nodes> direct_{};               // travel time to the drop-off; 0 from a drop-off
  std::array<double, max_nodes> direct_with_service_{};  // including the pickup's service
  node_set request_dropoffs_ = 0;                        // not those of riders aboard
  double min_service_ = 0;
  bool may_wait_ = false;
  std::vector<label> labels_ = std::vector<label>(1024);
  std::uint64_t search_id_ = 0;
  stop_order path_;
  pooled_trip best_;
  double bound_ = infinity;
  std::size_t steps_left_ = 0;
};

}  // namespace routecast
