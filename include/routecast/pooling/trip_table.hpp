// One vehicle and its candidate requests as flat arrays, so that trip search is independent of the metric.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "routecast/core/bits.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/model/load.hpp"

namespace routecast {

/// A job is a rider aboard or a request. Job j, from 1, is bit j of a set, with nodes 2j and 2j + 1 for its
/// pickup and drop-off. Node 0 is where the vehicle starts, and node 1 is where it ends.
using job_set = std::uint32_t;
inline constexpr std::size_t max_trip_jobs = 31;

constexpr job_set job_bit(std::size_t job) { return job_set{1} << job; }

/// Times are relative to the time of the decision.
///
/// A trip costs `driving_weight` for each unit of driving, and `delay_weight` for each unit by which a
/// drop-off comes after its `ideal` time. Each stop begins as early as it can.
struct trip_table {
  struct node {
    double earliest = 0;
    double latest = infinity;
    double service = 0;
    double reserve = 0;  ///< the driving range that must remain if this is the last stop
  };
  struct job {
    request_id request = 0;
    routecast::load load{};
    double direct = 0;  ///< travel time from pickup to drop-off
    double max_ride = infinity;
    double ideal = 0;
  };

  vehicle_id fleet_vehicle = none;  ///< `none` unless the table describes a live vehicle
  std::vector<node> nodes{};
  std::vector<job> jobs{};
  std::vector<double> legs{};
  std::size_t stride = 0;

  job_set aboard = 0;
  load room{};              ///< residual capacity, given the riders aboard
  double range = infinity;  ///< the driving time that the battery allows
  double fixed_cost = 0;
  double driving_weight = 1;
  double delay_weight = 0;

  double ready() const { return nodes[0].earliest; }
  const double* legs_from(std::size_t from) const { return &legs[from * stride]; }
  double leg(std::size_t from, std::size_t to) const { return legs[from * stride + to]; }

  /// Returns when the pickup of `job` could begin if it were the first stop.
  double get_earliest_pickup(std::size_t job) const {
    return std::max(ready() + leg(0, 2 * job), nodes[2 * job].earliest);
  }

  /// Returns a lower bound on the cost that `job` adds to any trip (its own delay); infinity if unreachable.
  double bound_added_cost(std::size_t job) const {
    const double pickup = get_earliest_pickup(job);
    if (pickup > nodes[2 * job].latest) return infinity;
    return delay_weight * (pickup + nodes[2 * job].service + jobs[job].direct - jobs[job].ideal);
  }

  /// Returns whether the vehicle could be on time at the pickup of job `second` after that of job `first`.
  bool can_pick_up_in_order(std::size_t first, std::size_t second) const {
    return get_earliest_pickup(first) + nodes[2 * first].service + leg(2 * first, 2 * second) <=
           nodes[2 * second].latest;
  }
};

/// The nodes of a trip in the order driven, without the start and the end.
class stop_order {
 public:
  std::span<const std::uint8_t> nodes() const { return {nodes_.data(), size_}; }
  std::span<std::uint8_t> nodes() { return {nodes_.data(), size_}; }
  void push_back(std::size_t node) { nodes_[size_++] = static_cast<std::uint8_t>(node); }
  void pop_back() { --size_; }

  /// Returns a copy with `job`'s pickup after `before_pickup` stops and its drop-off after `before_dropoff`.
  stop_order with(std::size_t job, std::size_t before_pickup, std::size_t before_dropoff) const {
    stop_order result;
    for (std::size_t k = 0; k <= size_; ++k) {
      if (k == before_pickup) result.push_back(2 * job);
      if (k == before_dropoff) result.push_back(2 * job + 1);
      if (k < size_) result.push_back(nodes_[k]);
    }
    return result;
  }

  stop_order without(job_set jobs) const {
    stop_order result;
    for (const std::size_t node : nodes()) {
      if ((jobs & job_bit(node / 2)) == 0) result.push_back(node);
    }
    return result;
  }

  friend bool operator==(const stop_order& a, const stop_order& b) {
    return std::ranges::equal(a.nodes(), b.nodes());
  }

 private:
  std::array<std::uint8_t, 2 * max_trip_jobs> nodes_{};
  std::uint8_t size_ = 0;
};

/// A set of requests that a vehicle serves in addition to its riders aboard, with their stop order.
struct pooled_trip {
  job_set requests = 0;
  double cost = infinity;
  stop_order order{};
  bool optimal = false;   ///< no order costs less
  std::size_t steps = 0;  ///< the number of partial orders that the search expanded
};

struct driven_order {
  double cost = 0;
  double driving = 0;
  bool feasible = true;
  double end = 0;  ///< arrival time at node 1
};

/// Schedules `order`, checks every constraint of `table`, and calls `on_stop(node, begin)` for each stop.
template <class OnStop>
driven_order drive_order(const trip_table& table, const stop_order& order, OnStop&& on_stop) {
  std::array<double, max_trip_jobs + 1> boarding_times;
  driven_order result;
  load room = table.room;
  double time = table.ready();
  double delay = 0;
  std::size_t previous = 0;
  for (const std::size_t node : order.nodes()) {
    const auto& job = table.jobs[node / 2];
    result.driving += table.leg(previous, node);
    const double begin = std::max(time + table.leg(previous, node), table.nodes[node].earliest);
    on_stop(node, begin);
    time = begin + table.nodes[node].service;
    result.feasible &= begin <= table.nodes[node].latest;
    if (node % 2 == 0) {
      result.feasible &= job.load.fits_in(room);
      room = room - job.load;
      boarding_times[node / 2] = time;
    } else {
      result.feasible &=
          (table.aboard & job_bit(node / 2)) != 0 || begin <= boarding_times[node / 2] + job.max_ride;
      room = room + job.load;
      delay += begin - job.ideal;
    }
    previous = node;
  }
  result.driving += table.leg(previous, 1);
  result.end = time + table.leg(previous, 1);
  result.cost = table.driving_weight * result.driving + table.delay_weight * delay;
  if (previous == 0) return result;  // an empty order is always feasible
  result.cost += table.fixed_cost;
  result.feasible &= result.driving < infinity && result.end <= table.nodes[1].latest &&
                     result.driving + table.nodes[previous].reserve <= table.range;
  return result;
}

inline driven_order drive_order(const trip_table& table, const stop_order& order) {
  return drive_order(table, order, [](std::size_t /*node*/, double /*begin*/) {});
}

/// Stands for no user rules; see `detail::trip_rules`.
struct no_trip_rules {
  static constexpr bool empty = true;
};

/// Returns the cost of `order`, or `infinity` if it violates a constraint of `table` or one of `rules`.
template <class Rules = no_trip_rules>
double cost_of(const trip_table& table, const stop_order& order, Rules&& rules = {}) {
  const driven_order driven = drive_order(table, order);
  if (!driven.feasible) return infinity;
  if constexpr (!std::remove_cvref_t<Rules>::empty) return driven.cost + rules(table, order, driven.end);
  return driven.cost;
}

}  // namespace routecast
