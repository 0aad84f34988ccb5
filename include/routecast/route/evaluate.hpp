#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routecast/model/plan.hpp"
#include "routecast/route/charging_schedule.hpp"
#include "routecast/route/fragment.hpp"
#include "routecast/route/route_end.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast {

struct route_evaluation {
  /// Set if the route is infeasible; the other members are then unspecified.
  std::optional<routecast::obstacle> obstacle;
  double driving = 0;
  double excess_ride = 0;     ///< the least possible
  std::vector<stop> stops{};  ///< a schedule that achieves it; an `end` names the first depot of its group
  double end = 0;             ///< when the last stop or break of that schedule is over

  bool feasible() const { return !obstacle; }
};

/// Decides exactly whether a sequence of stops is feasible, and schedules it, in linear time.
template <Metric M>
class route_evaluator {
 public:
  explicit route_evaluator(const instance<M>& instance) : instance_(&instance), scheduler_(instance) {}

  /// `nodes` follow the start of vehicle `v`: requests (each pickup before its drop-off), stations and break
  /// marks where it is empty, and lastly its depot, if any. `charges`, if given, has the plug times of each
  /// station visit.
  route_evaluation operator()(vehicle_id v, std::span<const node_id> nodes,
                              std::span<const site_choice::charge> charges = {}) {
    const vehicle_rules& vehicle = instance_->vehicle(v);
    route_evaluation result;
    result.obstacle = build_parts(vehicle, nodes, charges, result);
    if (result.obstacle) return result;
    build_stages(vehicle);
    if (std::ranges::any_of(charges, [](const auto& charge) { return charge.plugged.latest < infinity; }))
      widen_deadlines_by_tolerance();
    if (const auto start = detail::earliest_start(stages_, vehicle)) {
      write_stops(v, nodes, *start, result);
    } else {
      result.obstacle = find_obstacle(vehicle);
    }
    return result;
  }

 private:
  /// A fragment, station, break or depot, with the drive to it.
  struct part : detail::stage {
    std::size_t first = 0, end = 0;  // its nodes
    bool charges = false;
  };

  std::optional<obstacle> build_parts(const vehicle_rules& vehicle, std::span<const node_id> nodes,
                                      std::span<const site_choice::charge> charges,
                                      route_evaluation& result) {
    parts_.clear();
    last_ = vehicle.start;
    resume_ = 0;
    std::size_t breaks_taken = 0;
    offsets_.assign(nodes.size(), 0);
    for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
      const node_id head = nodes[first];
      if (head == problem_graph::break_mark) {
        const driver_break& rest = vehicle.breaks.at(breaks_taken++);
        parts_.push_back({{0, detail::make_break_segment(rest)}, first, ++end});
        resume_ = detail::earliest_end_of(rest);
        continue;
      }
      part part{{instance_->travel(last_, head), duration_segment::at(instance_->node(head))}, first, ++end};
      if (instance_->is_request(head)) {
        load carried = instance_->request(request_of(head)).load;
        for (int aboard = 1; aboard > 0; ++end) {
          assert(end < nodes.size() && instance_->is_request(nodes[end]));
          if (!carried.fits_in(vehicle.capacity)) return obstacle::capacity;
          if (instance_->travel(nodes[end - 1], nodes[end]) == infinity) return obstacle::unreachable;
          const load& load = instance_->request(request_of(nodes[end])).load;
          carried = is_pickup(nodes[end]) ? carried + load : carried - load;
          aboard += is_pickup(nodes[end]) ? 1 : -1;
        }
        const fragment fragment = scheduler_.schedule(*instance_, nodes.subspan(first, end - first), true);
        if (!fragment.segment.feasible()) return scheduler_.cause();
        for (std::size_t k = first; k < end; ++k) offsets_[k] = scheduler_.offset(k - first);
        result.excess_ride += fragment.excess;
        part.segment = fragment.segment;
        part.end = end;
      }
      if (part.approach == infinity) return obstacle::unreachable;
      if (instance_->is_station(head)) {
        time_window plugged = charges.empty() ? time_window{} : charges.front().plugged;
        // A session that is exactly long enough must not fail by rounding.
        plugged.latest += feasibility_tolerance / 10;
        part.unplug_by = plugged.latest;
        part.rate = instance_->stations()[instance_->station_of(head)].rate;
        part.segment = detail::make_plug_in_segment(instance_->node(head), plugged);
        part.charges = true;
        charges = charges.subspan(charges.empty() ? 0 : 1);
      }
      part.segment.earliest = std::max(part.segment.earliest, std::exchange(resume_, 0));
      last_ = nodes[end - 1];
      result.driving += part.approach + part.segment.driving;
      parts_.push_back(part);
    }
    return std::nullopt;
  }

  void build_stages(const vehicle_rules& vehicle) {
    stages_.assign(
        {{0, duration_segment::at(instance_->node(vehicle.start)), 0, vehicle.battery.plugged_rate}});
    bool open = false;
    const auto append = [&](const detail::stage& next) {
      if (!open) stages_.push_back(next);
      detail::stage& last = stages_.back();
      if (open)
        last = {last.approach, last.segment.concatenate(next.approach, next.segment), 0, next.rate,
                next.unplug_by};
      last.energy = vehicle.battery.drain * (last.approach + last.segment.driving);
    };
    for (const part& part : parts_) {
      append(part);
      open = !part.charges;
    }
    append({0, duration_segment::make_route_end({.earliest = resume_}, vehicle)});
    stages_.back().energy += detail::get_final_energy(*instance_, vehicle.battery, last_);
  }

  /// Booked sessions have no energy slack, so each deadline is extended by its rounding error. Recovering
  /// that energy at a later, slower station would overlap the next vehicle's session.
  void widen_deadlines_by_tolerance() {
    for (detail::stage& stage : stages_) {
      stage.segment.latest += get_rounding_error(stage.segment.latest);
      stage.unplug_by += get_rounding_error(stage.unplug_by);
    }
  }

  obstacle find_obstacle(const vehicle_rules& vehicle) const {
    duration_segment whole = stages_.front().segment;
    for (const detail::stage& stage : std::span(stages_).subspan(1))
      whole = whole.concatenate(stage.approach, stage.segment);
    if (!whole.feasible()) return obstacle::time_window;
    return whole.duration > vehicle.max_duration + feasibility_tolerance ? obstacle::duration_limit
                                                                         : obstacle::battery;
  }

  stop stop_at(node_id node, double time) const {
    const double begin = instance_->time_origin() + time;
    if (instance_->is_request(node))
      return {is_pickup(node) ? stop_kind::pickup : stop_kind::dropoff, request_of(node), begin};
    if (instance_->is_station(node)) return {stop_kind::charge, instance_->station_of(node), begin};
    return {stop_kind::end, instance_->depot_groups()[instance_->group_of(node)].depots.front(), begin};
  }

  void write_stops(vehicle_id v, std::span<const node_id> nodes, double start,
                   route_evaluation& result) const {
    const auto charging = detail::charging_times(stages_, instance_->vehicle(v).battery, start);
    const std::size_t already_aboard = instance_->source().vehicles[v].aboard.size();
    std::size_t stage = 0;
    std::size_t breaks_taken = 0;
    result.stops.push_back({stop_kind::start, v, instance_->time_origin() + start, charging[stage]});
    double time = start + charging[stage];
    for (const part& part : parts_) {
      time = std::max(time + part.approach, part.segment.earliest);
      for (std::size_t k = part.first; k < part.end; ++k) {
        if (nodes[k] == problem_graph::break_mark) {
          const double begin = std::max(time, instance_->vehicle(v).breaks[breaks_taken].window.earliest);
          result.stops.push_back({stop_kind::rest, breaks_taken++, instance_->time_origin() + begin});
        } else if (instance_->node(nodes[k]).rank >= already_aboard) {
          result.stops.push_back(stop_at(nodes[k], time + offsets_[k]));
        }
      }
      time += part.segment.duration;
      if (part.charges) time += result.stops.back().charge_time = charging[++stage];
    }
    result.end = instance_->time_origin() + std::max(time, resume_);
  }

  const instance<M>* instance_;
  fragment_scheduler scheduler_;
  std::vector<part> parts_;
  std::vector<double> offsets_;  // of each node from the beginning of its part
  std::vector<detail::stage> stages_;
  node_id last_ = 0;   // of the parts so far, other than a break
  double resume_ = 0;  // if they end with a break, the earliest time of what follows
};

}  // namespace routecast
