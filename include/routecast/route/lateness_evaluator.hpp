#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "routecast/model/plan.hpp"
#include "routecast/route/route_end.hpp"

namespace routecast::detail {

/// The amounts by which one route exceeds its limits. With each limit raised by its amount, it is feasible.
struct route_relaxation {
  struct stop_excess {
    double window = 0;
    double ride = 0;  ///< at a drop-off
  };
  std::vector<stop_excess> stops;  ///< by index in the route's nodes
  std::vector<double> breaks;
  double shift = 0;
  double duration = 0;
  routecast::battery battery;  ///< the vehicle's, with the highest limits that the route keeps
  double lateness = 0;         ///< the sum of those times, a request's multiplied by its weight
  double shortfall = 0;        ///< the energy under the reserve and the final level
};

/// Returns the end of a pickup's or drop-off's window in the problem, before any tightening or relaxation.
template <Metric M>
double get_deadline(const instance<M>& instance, node_id node) {
  const auto& source = instance.source();
  const vehicle_id v = instance.request(request_of(node)).pinned_to;
  if (v != none && instance.node(node).rank < source.vehicles[v].aboard.size()) return time_upper_bound;
  const auto& request = source.requests[request_of(node)];
  const double latest = (is_pickup(node) ? request.pickup : request.dropoff).window.latest;
  return std::min(latest - instance.time_origin(), time_upper_bound);
}

/// Computes the least `route_relaxation` of a path whose charges are given. Unlike time warp, lateness at one
/// stop delays the next.
template <Metric M>
class lateness_evaluator {
 public:
  explicit lateness_evaluator(const instance<M>& instance)
      : instance_(&instance), dropoff_index_(instance.request_count()) {}

  /// `path` is as for `route_evaluator`, and `schedule` is that evaluator's. With an empty `schedule`, the
  /// path has no stations, and the battery's limits are taken to hold. Returns false if a leg is missing.
  bool evaluate(vehicle_id v, std::span<const node_id> path, std::span<const stop> schedule,
                route_relaxation& result) {
    const instance<M>& instance = *instance_;
    const vehicle_rules& vehicle = instance.vehicle(v);
    const auto& source = instance.source().vehicles[v];
    result.stops.clear();
    result.breaks.assign(source.breaks.size(), 0);
    result.lateness = result.shortfall = result.shift = result.duration = 0;
    result.battery = source.battery;
    steps_.clear();

    duration_segment whole = duration_segment::at(instance.node(vehicle.start));
    whole.duration = schedule.empty() ? 0 : schedule.front().charge_time;
    double time = whole.earliest_end();
    double offset = 0;
    double break_end = 0;
    double level = source.battery.initial_level() + whole.duration * source.battery.plugged_rate;
    double lowest_level = source.battery.initial_level();
    node_id last = vehicle.start;
    // Returns when `node` begins. Its window is widened to include that time.
    const auto visit = [&](node_id node, duration_segment segment) {
      const double leg = instance.travel(last, node);
      if (!instance.is_virtual_end(node)) last = node;
      lowest_level = std::min(lowest_level, level -= leg * source.battery.drain);
      segment.earliest = std::max(segment.earliest, break_end);
      const double begin = std::max(time + leg, segment.earliest);
      segment.latest = std::max(segment.latest, begin);
      whole = whole.concatenate(leg, segment);
      time = begin + segment.duration;
      offset += leg + segment.duration;
      return begin;
    };

    std::size_t break_count = 0;
    std::size_t aboard_count = 0;
    auto charge = schedule.begin();
    for (const node_id node : path) {
      if (node == problem_graph::break_mark) {
        const double latest = source.breaks[break_count].window.latest - instance.time_origin();
        const driver_break& rest = vehicle.breaks[break_count];
        const double begin = std::max({time, break_end, rest.window.earliest});
        result.lateness += get_excess(0, result.breaks[break_count++] = std::max(0.0, begin - latest));
        whole = whole.concatenate(0, {0, std::clamp(latest, begin, time_upper_bound), rest.duration});
        time += rest.duration;
        break_end = begin + rest.duration;
      } else if (instance.is_request(node)) {
        const auto& [earliest, latest, service, rank] = instance.node(node);
        const double due = rank < source.aboard.size() ? latest : get_deadline(instance, node);
        const double begin = visit(node, {earliest, due, service});
        if (begin == infinity) return false;
        aboard_count = is_pickup(node) ? aboard_count + 1 : aboard_count - 1;
        const double start = offset - service;
        steps_.push_back(
            {node, start, begin - start, (aboard_count == 0 ? begin : std::max(begin, due)) - start});
        result.stops.push_back({std::max(0.0, begin - due)});
      } else if (instance.is_station(node)) {
        charge = std::ranges::find(charge + 1, schedule.end(), stop_kind::charge, &stop::kind);
        const double begin = charge->begin - instance.time_origin();
        visit(node, {begin, begin, instance.node(node).service + charge->charge_time});
        level += charge->charge_time * instance.stations()[charge->id].rate;
      }
    }
    const bool drives = !steps_.empty() || vehicle.drives_when_unused;
    if (drives) {
      const bool has_depot = !schedule.empty() && schedule.back().kind == stop_kind::end;
      const node_id end = has_depot ? path.back() : vehicle.virtual_end_node;
      if (visit(end, {instance.node(end).earliest, vehicle.latest_end}) == infinity) return false;
      result.shift = std::max(0.0, time - vehicle.latest_end);
      result.duration = std::max(0.0, whole.duration - vehicle.max_duration);
      result.lateness += get_excess(0, std::max(result.shift, result.duration));
    }
    evaluate_rides(result);
    if (!schedule.empty() && source.battery.limited()) relax_battery(lowest_level, level, last, result);
    if (!drives) result.shortfall = get_excess(lowest_level, source.battery.reserve);
    return true;
  }

 private:
  /// A pickup or drop-off. Its delay is its time less its `offset`, as in `fragment_scheduler`.
  struct step {
    node_id node;
    double offset;  // the driving and service before it
    double min_delay, max_delay;
  };

  /// Finds the latest schedule that adds no lateness to a window, since that has the shortest rides.
  void evaluate_rides(route_relaxation& result) {
    for (bool changed = true; std::exchange(changed, false);) {
      double max_delay = infinity;
      for (std::size_t k = steps_.size(); k-- > 0;) {
        step& current = steps_[k];
        const request_id r = request_of(current.node);
        current.max_delay = max_delay = std::min(max_delay, current.max_delay);
        if (!is_pickup(current.node)) {
          dropoff_index_[r] = k;
          continue;
        }
        step& dropoff = steps_[dropoff_index_[r]];
        const double slack = instance_->request(r).max_ride + instance_->node(current.node).service -
                             (dropoff.offset - current.offset);
        const double limit = std::max(dropoff.min_delay, max_delay + std::max(0.0, slack));
        changed |= limit < dropoff.max_delay - feasibility_tolerance;
        dropoff.max_delay = std::min(dropoff.max_delay, limit);
        result.stops[dropoff_index_[r]].ride = std::max(0.0, dropoff.max_delay - max_delay - slack);
      }
    }
    for (std::size_t k = 0; k < steps_.size(); ++k) {
      result.lateness += static_cast<double>(instance_->request(request_of(steps_[k].node)).weight) *
                         (get_excess(0, result.stops[k].window) + get_excess(0, result.stops[k].ride));
    }
  }

  void relax_battery(double lowest_level, double last_level, node_id last, route_relaxation& result) const {
    battery& battery = result.battery;
    const double to_station =
        std::min(2 * battery.capacity, get_final_energy(*instance_, battery, last) - battery.final_level);
    battery.final_level = std::max(battery.final_level, battery.reserve);
    result.shortfall =
        get_excess(lowest_level, battery.reserve) + get_excess(last_level, battery.final_level + to_station);
    const auto lower = [](double limit, double level) {
      return level < limit - feasibility_tolerance ? std::max(0.0, level - reporting_tolerance) : limit;
    };
    battery.must_reach_station &= last_level >= to_station - feasibility_tolerance;
    battery.final_level =
        lower(battery.final_level, last_level - (battery.must_reach_station ? to_station : 0));
    battery.reserve = std::min(battery.final_level, lower(battery.reserve, lowest_level));
  }

  const instance<M>* instance_;
  std::vector<step> steps_;
  std::vector<std::size_t> dropoff_index_;  // in `steps_`, by request
};

}  // namespace routecast::detail
