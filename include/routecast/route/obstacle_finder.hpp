#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/route/evaluate.hpp"
#include "routecast/route/route.hpp"
#include "routecast/route/single_request_problem.hpp"

namespace routecast {
namespace detail {

/// Tries a request as the only one of a vehicle's route.
template <class R, Metric M>
class single_request_check {
 public:
  explicit single_request_check(const instance<M>& instance) : context_(instance), evaluate_(instance) {}

  obstacle operator()(vehicle_id v, request_id r) {
    const instance<M>& instance = *context_.instance;
    const node_id pickup = pickup_node(r), dropoff = dropoff_node(r);
    if (route_.assign(context_, v, std::array{pickup, dropoff})) return obstacle::no_room;
    const auto groups = instance.groups_of(instance.vehicle(v).virtual_end_node);
    if (groups.empty()) return find_path_obstacle(v, {pickup, dropoff});
    obstacle result = obstacle::capacity;
    for (const std::size_t group : groups)
      result =
          std::max(result, find_path_obstacle(v, {pickup, dropoff, instance.depot_groups()[group].node}));
    return result;
  }

 private:
  obstacle find_path_obstacle(vehicle_id v, const std::vector<node_id>& nodes) {
    obstacle outcome = evaluate_(v, nodes).obstacle.value_or(obstacle::no_room);
    const std::size_t breaks = context_.instance->vehicle(v).breaks.size();
    if (outcome < obstacle::battery || breaks == 0) return outcome;
    outcome = obstacle::driver_break;
    for (std::size_t before = 0; before <= breaks; ++before) {
      std::vector<node_id> path = nodes;
      path.insert(path.begin() + 2, breaks - before, problem_graph::break_mark);
      path.insert(path.begin(), before, problem_graph::break_mark);
      outcome = std::max(outcome, evaluate_(v, path).obstacle.value_or(obstacle::no_room));
    }
    return outcome;
  }

  route_context<M> context_;
  route_evaluator<M> evaluate_;
  R route_;
};

}  // namespace detail

/// Finds why requests are unserved, by trying each alone on each vehicle type.
template <class R, Metric M>
class obstacle_finder {
 public:
  explicit obstacle_finder(const instance<M>& instance)
      : instance_(&instance), check_alone_(instance), make_single_request_problem_(instance) {
    for (vehicle_id v = 0; v < instance.vehicle_count(); ++v) {
      if (instance.vehicle(v).vehicle_type_id == v) vehicle_types_.push_back(v);
    }
  }

  /// Returns the greatest obstacle of request `r` over all vehicles. The total work is bounded, to protect
  /// the time limit; once it is used up, the result is the inconclusive `no_room`.
  obstacle operator()(request_id r) {
    obstacle restriction = obstacle::skills;
    allowed_.clear();
    if (!consume_work_budget(vehicle_types_.size() / full_check_work)) return obstacle::no_room;
    for (const vehicle_id v : vehicle_types_) {
      if (!instance_->allows(v, r)) {
        restriction = std::max(restriction, get_restriction(v, r));
        continue;
      }
      allowed_.emplace_back(v, check_direct_feasibility(v, r));
      if (allowed_.back().second.cause == obstacle::no_room) return obstacle::no_room;
    }
    if (allowed_.empty()) return restriction;
    obstacle result = obstacle::capacity;
    for (const auto& [v, outcome] : allowed_) {
      result =
          std::max(result, outcome.is_final ? outcome.cause : check_with_shortest_paths(v, r, outcome.cause));
      // An infeasible ride limit is the same on every vehicle.
      if (result == obstacle::no_room || result == obstacle::ride_limit) return result;
    }
    // Skills or a lock are the cause if an excluded vehicle is feasible.
    for (const vehicle_id v : vehicle_types_) {
      if (!instance_->allows(v, r) && get_restriction(v, r) > result &&
          check_direct_feasibility(v, r).cause == obstacle::no_room && work_left_ > 0)
        result = get_restriction(v, r);
    }
    return result;
  }

 private:
  static constexpr std::size_t full_check_work = 20;  // in quick checks

  struct check_result {
    obstacle cause;
    bool is_final = true;
  };

  obstacle get_restriction(vehicle_id v, request_id r) const {
    return (instance_->request(r).needs & ~instance_->vehicle(v).skills) != 0 ? obstacle::skills
                                                                              : obstacle::locked;
  }

  bool consume_work_budget(std::size_t work) {
    work_left_ -= std::min(work, work_left_);
    return work_left_ > 0;
  }

  check_result check_direct_feasibility(vehicle_id v, request_id r) {
    const vehicle_rules& vehicle = instance_->vehicle(v);
    if (!consume_work_budget(1)) return {obstacle::no_room};
    if (!instance_->request(r).load.fits_in(vehicle.capacity)) return {obstacle::capacity};
    const double approach = instance_->triangular() ? instance_->travel(vehicle.start, pickup_node(r)) : 0;
    if (approach == infinity) return {obstacle::unreachable};
    if (instance_->node(vehicle.start).earliest + approach >
            instance_->node(pickup_node(r)).latest + feasibility_tolerance ||
        instance_->node(dropoff_node(r)).earliest > vehicle.latest_end + feasibility_tolerance)
      return {obstacle::time_window};
    if (!consume_work_budget(full_check_work)) return {obstacle::no_room};
    const obstacle outcome = check_alone_(v, r);
    return {outcome,
            instance_->triangular() && !(outcome == obstacle::battery && vehicle.battery.reserve > 0)};
  }

  /// Checks with shortest paths instead of direct travel times, and then without the reserve.
  obstacle check_with_shortest_paths(vehicle_id v, request_id r, [[maybe_unused]] obstacle outcome) {
    const vehicle_rules& vehicle = instance_->vehicle(v);
    const std::size_t sites = instance_->groups_of(vehicle.virtual_end_node).size() +
                              (vehicle.battery.limited() ? instance_->stations().size() : 0);
    if (!consume_work_budget(3 * full_check_work + sites * sites / 10)) return obstacle::no_room;
    if constexpr (!TriangularMetric<M>) {
      return find_obstacle_in(make_single_request_problem_(v, r));
    } else if constexpr (std::copy_constructible<M>) {
      const problem<M>& source = instance_->source();
      problem<M> single{
          source.travel, {source.requests[r]}, {source.vehicles[v]}, source.depots, source.stations};
      single.vehicles[0].aboard.clear();
      single.vehicles[0].committed.clear();
      return find_obstacle_in(std::move(single));
    } else {
      return outcome;
    }
  }

  template <Metric N>
  static obstacle find_obstacle_in(problem<N> single) {
    const auto check = [&] {
      const instance instance(single, seconds(0));
      return detail::single_request_check<R, N>(instance)(0, 0);
    };
    const obstacle outcome = check();
    if (outcome != obstacle::battery || std::exchange(single.vehicles[0].battery.reserve, 0) == 0)
      return outcome;
    return check() == obstacle::no_room ? obstacle::battery_reserve : outcome;
  }

  const instance<M>* instance_;
  detail::single_request_check<R, M> check_alone_;
  detail::single_request_problems<M> make_single_request_problem_;
  std::vector<vehicle_id> vehicle_types_;  // the first vehicle of each
  std::vector<std::pair<vehicle_id, check_result>> allowed_;
  std::size_t work_left_ = 1'000'000 + 40 * instance_->request_count();
};

}  // namespace routecast
