#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/route/route.hpp"

namespace routecast {

/// Adds ride limits, a duration limit and the cost of excess ride time.
///
/// An insertion merges the fragments that it touches into one. Only that is scheduled; cached summaries of
/// the fragments before and after it price the rest.
class dial_a_ride_route : public stop_sequence {
 public:
  static constexpr bool estimates_are_exact = false;

  static bool supports(const problem_graph& graph) { return !graph.has_site_choices(); }

  /// The least total excess ride time, if that has a cost.
  double excess_ride() const { return summaries_.back().excess_through; }

  template <Metric M>
  bool assign(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes) {
    const instance<M>& instance = *context.instance;
    if (!rebuild_schedule(instance, v, nodes) || !build_fragments(context)) return false;
    cost_ += instance.weights().excess_ride * excess_ride();
    return !drives(instance) || can_end(instance, summaries_.back().through, fragments_.back().last);
  }

  template <Metric M, class Visit>
  void for_each_position(const instance<M>& instance, request_id r, const double& cutoff,
                         Visit&& visit) const {
    // A rider aboard who is ahead of the direct travel time has a negative excess ride time. The cost of the
    // pickup alone is then no lower bound, so the scan must not prune by it.
    const bool is_ahead = instance.request(r).direct < instance.request(r).baseline_ride_time;
    // A detour may replace time that riders now spend waiting, and so add less than its length.
    scan<true>(instance, r, -instance.weights().excess_ride * waiting_, is_ahead ? infinity : cutoff, visit);
  }

  template <Metric M>
  double price(route_context<M>& context, request_id r, positions at, double cutoff) const {
    const double added = evaluate_change(context, r, at).cost - cost_;
    return added < cutoff ? added : infinity;
  }

  std::vector<node_id> path(const problem_graph& graph) const { return path_to_only_depot(graph); }

 protected:
  /// The route with fragments [first, end) replaced by one.
  struct change {
    routecast::fragment fragment;
    std::size_t first, end;
    duration_segment segment{};  // from the start through `last`
    node_id last = 0;
    double cost = infinity;  // of the whole route
  };

  struct summary {
    duration_segment through;  // from the start through this fragment
    duration_segment onward;   // from this fragment through the last
    double excess_through = 0;
    std::uint32_t end = 0;  // its last stop, which is also one past its last node
  };

  template <Metric M>
  change evaluate_change(route_context<M>& context, request_id r, positions at) const {
    const instance<M>& instance = *context.instance;
    const std::size_t first = fragment_of_[at.pickup_after] + (stops_[at.pickup_after].aboard == 0 ? 1U : 0U);
    const std::size_t end = fragment_of_[at.dropoff_after] + 1;
    const summary& before = summaries_[first - 1];
    splice(r, at, before.end, summaries_[end - 1].end, context.nodes);
    change change{context.scheduler.schedule(instance, context.nodes, instance.weights().excess_ride > 0),
                  first, end};
    const fragment& scheduled = change.fragment;
    if (!scheduled.segment.feasible()) return change;
    change.segment = before.through.concatenate(instance.travel(fragments_[first - 1].last, scheduled.first),
                                                scheduled.segment);
    change.last = scheduled.last;
    if (end < fragments_.size()) {
      change.segment = change.segment.concatenate(instance.travel(scheduled.last, fragments_[end].first),
                                                  summaries_[end].onward);
      change.last = fragments_.back().last;
    }
    if (!can_end(instance, change.segment, change.last)) return change;
    const vehicle_rules& rules = instance.vehicle(vehicle());
    const double excess =
        before.excess_through + scheduled.excess + excess_ride() - summaries_[end - 1].excess_through;
    change.cost = instance.weights().driving *
                      (change.segment.driving + instance.travel(change.last, rules.virtual_end_node)) +
                  instance.weights().excess_ride * excess + rules.fixed_cost;
    return change;
  }

  std::vector<fragment> fragments_;  // the first is the start alone
  std::vector<summary> summaries_;
  std::vector<std::uint32_t> fragment_of_;  // by stop

 private:
  template <Metric M>
  bool can_end(const instance<M>& instance, const duration_segment& prefix, node_id last) const {
    const vehicle_rules& rules = instance.vehicle(vehicle());
    const duration_segment whole =
        prefix.concatenate(instance.travel(last, rules.virtual_end_node),
                           duration_segment::make_route_end(instance.node(rules.virtual_end_node), rules));
    return whole.feasible() && whole.duration <= rules.max_duration + feasibility_tolerance;
  }

  template <Metric M>
  bool build_fragments(route_context<M>& context) {
    const instance<M>& instance = *context.instance;
    const node_id start = stops_[0].node;
    fragments_.assign({{duration_segment::at(instance.node(start)), start, start}});
    summaries_.assign({{fragments_[0].segment, {}}});
    fragment_of_.resize(nodes().size() + 1);
    waiting_ = 0;
    for (std::uint32_t first = 0, end = 1; end <= nodes().size(); ++end) {
      fragment_of_[end] = static_cast<std::uint32_t>(fragments_.size());
      stops_[end].ride_time_slack = infinity;
      if (stops_[end].aboard > 0) continue;
      const fragment scheduled = context.scheduler.schedule(instance, nodes().subspan(first, end - first),
                                                            instance.weights().excess_ride > 0);
      if (!scheduled.segment.feasible()) return false;
      context.scheduler.for_each_ride([&](std::size_t pickup, std::size_t dropoff, double ride_slack) {
        for (std::size_t k = first + 1 + pickup; k <= first + dropoff; ++k)
          stops_[k].ride_time_slack = std::min(stops_[k].ride_time_slack, ride_slack);
      });
      const summary& before = summaries_.back();
      summaries_.push_back({before.through.concatenate(stops_[first].leg, scheduled.segment),
                            scheduled.segment, before.excess_through + scheduled.excess, end});
      fragments_.push_back(scheduled);
      waiting_ += scheduled.waiting;
      first = end;
    }
    for (std::size_t k = fragments_.size() - 1; k-- > 1;) {
      summaries_[k].onward =
          fragments_[k].segment.concatenate(stops_[summaries_[k].end].leg, summaries_[k + 1].onward);
    }
    return true;
  }

  double waiting_ = 0;
};

}  // namespace routecast
