#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "routecast/model/route_rules.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/route/lateness_evaluator.hpp"

namespace routecast::detail {

/// A route type whose limits of time and energy are soft. It relaxes them on its own copy of the instance,
/// where `electric_route` then decides feasibility, sites and schedule. Loads and pinned stops stay hard.
///
/// Its cost adds a penalty. The weights put these in order, from the largest: an unreachable end depot,
/// violations of the user's constraints, energy under the battery's limits, and lateness.
class relaxed_route : public electric_route {
 public:
  template <Metric M>
  struct context;

  /// Returns the cost of a unit of lateness.
  static double get_lateness_weight(const problem_graph& graph) {
    const double weight = graph.weights().driving + graph.weights().excess_ride;
    return 1e5 * (weight > 0 ? weight : 1);
  }

  const route_relaxation& relaxation() const { return relaxation_; }
  /// Whether it exceeds a limit or violates a constraint.
  bool has_penalty() const { return penalty_ > 0 || violated_rule_ != none; }
  /// Whether it is empty, and its vehicle lacks the road or the energy to reach an end depot.
  bool is_stranded() const { return is_stranded_; }
  /// The index of the first of the user's constraints that it violates, or `none`.
  std::size_t violated_rule() const { return violated_rule_; }

  /// Adds the penalty for the result of the user's rules. Returns true: no violation makes it infeasible.
  bool accept_violations(const rule_result& result) {
    violated_rule_ = result.first_violated;
    set_rule_cost(result.cost + 1e7 * lateness_weight_ * static_cast<double>(result.violation_count));
    return true;
  }

  /// As for any route type. It may also return false if the lateness is over `max_lateness`, and does if the
  /// battery's limits cannot be kept and `relaxes_battery` is false.
  template <Metric M>
  bool assign(context<M>& context, vehicle_id v, std::span<const node_id> nodes,
              double max_lateness = time_upper_bound, bool relaxes_battery = true) {
    lateness_weight_ = get_lateness_weight(*context.instance);
    violated_rule_ = none;
    is_stranded_ = !relax_and_assign(context, v, nodes, max_lateness, relaxes_battery);
    if (is_stranded_ && !nodes.empty()) return false;
    if (is_stranded_) {
      context.relaxed->keep_at_start(v);
      electric_route::assign(context, v, nodes);
    }
    const double drain = context.instance->vehicle(v).battery.drain;
    penalty_ = relaxation_.lateness + 1e3 * relaxation_.shortfall / (drain > 0 ? drain : 1);
    cost_ += penalty_ = lateness_weight_ * (is_stranded_ ? 1e8 : penalty_);
    return true;
  }

  /// The estimate counts the request's own lateness, and the most by which it makes any other stop later.
  template <Metric M, class Visit>
  void for_each_position(const instance<M>& instance, request_id r, const double& cutoff,
                         Visit&& visit) const {
    const node_id p = pickup_node(r);
    const node_id d = dropoff_node(r);
    const node &pickup = instance.node(p), &dropoff = instance.node(d);
    const double pickup_due = get_deadline(instance, p);
    const double dropoff_due = get_deadline(instance, d);
    const double max_ride = instance.source().requests[r].max_ride;
    const double own_weight = lateness_weight_ * static_cast<double>(instance.request(r).weight);
    const load residual = instance.vehicle(vehicle()).capacity - instance.request(r).load;
    // New sites may avoid whatever the present ones add.
    const double base =
        -site_penalty_ - instance.weights().driving * sites_.detour - (is_stranded_ ? penalty_ : 0);
    const auto [first_pickup, last_pickup] = get_position_range(instance, pickup.rank);
    const auto [first_dropoff, last_dropoff] = get_position_range(instance, dropoff.rank);
    for (std::uint32_t i = first_pickup; i <= last_pickup; ++i) {
      if (base + lateness_weight_ * (pickup.earliest + pickup.service - stops_[i + 1].late) >= cutoff)
        continue;
      double detour = instance.bound_travel(stops_[i].node, p);
      double time = std::max(stops_[i].early + stops_[i].service + detour, pickup.earliest);
      const double pickup_cost = base + own_weight * get_excess(pickup_due, time);
      const double latest_boarding = std::max(time, pickup_due) + pickup.service;
      // `ride` is the driving and service before the drop-off, which begins at `begin`.
      const auto get_own_cost = [&](double begin, double ride) {
        return pickup_cost + own_weight * (get_excess(dropoff_due, begin) +
                                           get_excess(max_ride, std::max(ride, begin - latest_boarding)));
      };
      time += pickup.service;
      if (instance.triangular() && !(get_own_cost(time, 0) < cutoff)) return;
      double ride = 0;
      double push = 0;  // the most by which a stop after the pickup is made later than its limit
      node_id from = p;
      for (std::uint32_t j = i; j <= last_dropoff && stops_[j].load.fits_in(residual); ++j) {
        const route_stop& next = stops_[j + 1];
        const double drive = instance.bound_travel(from, d);
        const double onward = instance.bound_travel(d, next.node);
        const double begin = std::max(time + drive, dropoff.earliest);
        const double cost =
            get_own_cost(begin, ride + drive) +
            lateness_weight_ * std::max(push, get_excess(next.late, begin + dropoff.service + onward)) +
            instance.weights().driving * (detour + drive + onward - stops_[j].leg);
        if (j >= first_dropoff && cost < cutoff) visit(cost, positions{i, j});
        const double leg = j == i ? instance.bound_travel(p, next.node) : stops_[j].leg;
        time = std::max(time + leg, next.early);
        push = std::max(push, get_excess(next.late, time));
        if (!(get_own_cost(time, ride) + lateness_weight_ * push < cutoff)) break;
        time += next.service;
        ride += leg + next.service;
        detour += leg - stops_[j].leg;
        from = next.node;
      }
    }
  }

  /// Only a request that is aboard or committed may add to the shortfall of energy.
  template <Metric M>
  double price(context<M>& context, request_id r, positions at, double cutoff) const {
    relaxed_route& candidate = context.candidate;
    const bool is_pinned = context.instance->request(r).pinned_to != none;
    nodes_with(r, at, context.candidate_nodes);
    context.free_sites.release_sites(sites_);
    const bool feasible = candidate.assign(context, vehicle(), context.candidate_nodes,
                                           std::min((cost_ + cutoff) / lateness_weight_, time_upper_bound),
                                           is_pinned || relaxation_.shortfall > 0);
    context.free_sites.take(sites_);
    context.priced_end = candidate.sites_.end;
    const bool adds_shortfall =
        !is_pinned && get_excess(relaxation_.shortfall, candidate.relaxation_.shortfall) > 0;
    const double added = candidate.cost_ - cost_;
    return feasible && !adds_shortfall && added < cutoff ? added : infinity;
  }

  /// Returns the route's schedule within its relaxed limits, which is empty if the vehicle does not move.
  template <Metric M>
  std::vector<stop> make_schedule(context<M>& context) const {
    if (is_stranded_ || !drives(*context.given)) return {};
    context.set_limits(vehicle(), nodes(), relaxation_, relaxation_.battery, 0);
    return context.scheduler_with_sites(vehicle(), path(*context.instance), sites_.charges).stops;
  }

 private:
  /// Lowers `amount`, at which `is_feasible()` holds, by bisection. The trials start at `step` and double.
  static void minimise(double& amount, double step, int bisection_count, auto& is_feasible) {
    double high = std::exchange(amount, 0);
    if (high == 0 || is_feasible()) return;
    for (double low = 0; bisection_count > 0; (is_feasible() ? high : low) = amount) {
      amount = std::min((low + high) / 2, std::max(step, 2 * low));
      if (amount == (low + high) / 2) --bisection_count;
    }
    amount = high;
  }

  template <Metric M>
  bool relax_and_assign(context<M>& context, vehicle_id v, std::span<const node_id> nodes,
                        double max_lateness, bool relaxes_battery) {
    site_penalty_ = 0;
    const vehicle_rules& vehicle = context.given->vehicle(v);
    const std::vector breaks(nodes.empty() ? vehicle.breaks.size() : 0, problem_graph::break_mark);
    if (nodes.empty() && !vehicle.drives_when_unused) {
      return context.evaluator.evaluate(v, breaks, std::array{stop{}}, relaxation_) &&
             electric_route::assign(context, v, nodes);
    }
    if (!context.evaluator.evaluate(v, nodes.empty() ? breaks : nodes, {}, relaxation_) ||
        relaxation_.lateness > max_lateness)
      return false;
    // That relaxation leaves out the time for charges and breaks. `margin` is added to every limit for them.
    const battery given = relaxation_.battery;
    double margin = 0, reserve_cut = 0, final_cut = 0;
    bool must_reach_station = given.must_reach_station;
    const auto is_feasible = [&] {
      battery relaxed = given;
      relaxed.reserve -= reserve_cut;
      relaxed.final_level = std::max(given.final_level, given.reserve) - final_cut;
      relaxed.must_reach_station = must_reach_station;
      context.set_limits(v, nodes, relaxation_, relaxed, margin);
      return relaxed.initial_level() >= relaxed.reserve - feasibility_tolerance &&
             electric_route::assign(context, v, nodes);
    };
    if (is_feasible()) return true;
    margin = max_lateness - relaxation_.lateness;
    if (!is_feasible()) {
      if (!given.limited() || !relaxes_battery) return false;
      reserve_cut = given.reserve;
      final_cut = std::max(given.final_level, given.reserve);
      must_reach_station = false;
      if (!is_feasible()) return false;
      minimise(reserve_cut, given.reserve / 64, 8, is_feasible);
      if (must_reach_station = given.must_reach_station; !is_feasible()) must_reach_station = false;
      minimise(final_cut, final_cut / 64, 8, is_feasible);
    }
    const double mean_leg = (stops_.back().early - stops_.front().early) / static_cast<double>(stops_.size());
    minimise(margin, mean_leg / 4 + reporting_tolerance, 3, is_feasible);
    if (!is_feasible()) return false;

    // With the sites known, most limits need less than the margin.
    const double lateness_without_sites = relaxation_.lateness;
    const std::vector<node_id> whole_path = path(*context.instance);
    const route_evaluation schedule = context.scheduler_with_sites(v, whole_path, sites_.charges);
    if (!schedule.feasible() || !context.evaluator.evaluate(v, whole_path, schedule.stops, relaxation_))
      return false;
    site_penalty_ = lateness_weight_ * (relaxation_.lateness - lateness_without_sites);
    return true;
  }

  route_relaxation relaxation_;
  double lateness_weight_ = 0;
  double penalty_ = 0;
  double site_penalty_ = 0;  // the part of it that charges and breaks add
  std::size_t violated_rule_ = none;
  bool is_stranded_ = false;
};

/// The `instance` of this context is a copy, whose limits are those of the route that was last assigned.
template <Metric M>
struct relaxed_route::context : route_context<M> {
  explicit context(const routecast::instance<M>& of)
      : context(of, std::make_unique<routecast::instance<M>>(of)) {}
  context(const routecast::instance<M>& of, std::unique_ptr<routecast::instance<M>> copy)
      : route_context<M>(*copy), given(&of), relaxed(std::move(copy)) {}

  /// Raises each limit of vehicle `v` and its `nodes` by `relaxation` and by `margin`.
  void set_limits(vehicle_id v, std::span<const node_id> route_nodes, const route_relaxation& relaxation,
                  const battery& relaxed_battery, double margin) {
    const auto& vehicle = given->source().vehicles[v];
    for (std::size_t k = 0; k < route_nodes.size(); ++k) {
      const node_id node = route_nodes[k];
      if (given->node(node).rank < vehicle.aboard.size()) continue;  // a pickup in the past
      relaxed->set_latest(node, get_deadline(*given, node) + relaxation.stops[k].window + margin);
      if (!is_pickup(node))
        relaxed->set_max_ride(request_of(node),
                              given->request(request_of(node)).max_ride + relaxation.stops[k].ride + margin);
    }
    std::vector<driver_break> breaks = vehicle.breaks;
    for (std::size_t k = 0; k < breaks.size(); ++k) breaks[k].window.latest += relaxation.breaks[k] + margin;
    vehicle_rules limits = given->vehicle(v);
    limits.latest_end += relaxation.shift + margin;
    limits.max_duration += relaxation.duration + margin;
    relaxed->set_vehicle(v, std::move(limits), relaxed_battery, std::move(breaks));
  }

  const routecast::instance<M>* given;
  std::unique_ptr<routecast::instance<M>> relaxed;
  lateness_evaluator<M> evaluator{*given};
  route_evaluator<M> scheduler_with_sites{*relaxed};
  relaxed_route candidate;
  std::vector<node_id> candidate_nodes;
};

}  // namespace routecast::detail
