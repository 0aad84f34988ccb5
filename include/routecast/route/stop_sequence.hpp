#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/core/hash.hpp"
#include "routecast/route/duration_segment.hpp"
#include "routecast/route/instance.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast {

/// Where a request goes into a route: after which of its present stops. The start is stop 0.
struct positions {
  std::uint32_t pickup_after = 0;
  std::uint32_t dropoff_after = 0;
};

struct route_stop {
  node_id node = 0;
  std::uint32_t aboard = 0;  ///< requests on the leg after it
  double leg = 0;            ///< the drive to the next stop
  double service = 0;
  double early = 0;  ///< the earliest and latest beginning that the route's windows allow
  double late = 0;
  double ride_time_slack =
      infinity;            ///< how much longer the leg after it may take before a ride limit breaks
  routecast::load load{};  ///< on the leg after it
};

/// The part that every route type shares: the order of stops, their windows and loads, and the scan of
/// insertion positions. `stops()` runs from the vehicle's start to its virtual end node, without stations.
class stop_sequence {
 public:
  vehicle_id vehicle() const { return vehicle_; }
  std::span<const node_id> nodes() const { return nodes_; }
  std::span<const route_stop> stops() const { return stops_; }
  bool empty() const { return nodes_.empty(); }
  std::size_t request_count() const { return nodes_.size() / 2; }
  /// How many of the first nodes are riders aboard and committed stops, which stay where they are.
  std::size_t pinned_count() const { return pinned_; }
  double driving() const { return driving_; }
  double cost() const { return cost_ + rule_cost_; }

  /// The part of `cost` that comes from the user's `route_rules`. A solution sets it after each `assign`.
  double rule_cost() const { return rule_cost_; }
  void set_rule_cost(double cost) { rule_cost_ = cost; }

  const site_choice& sites() const { return sites_; }

  /// A hash of the nodes and the vehicle type.
  std::uint64_t fingerprint() const { return fingerprint_; }

  /// Writes to `result` the nodes with request `r` inserted at `at`.
  void nodes_with(request_id r, positions at, std::vector<node_id>& result) const {
    splice(r, at, 0, nodes_.size(), result);
  }

 protected:
  /// Rebuilds the stops; false if a window, a load or the order of pinned stops is broken.
  template <Metric M>
  bool rebuild_schedule(const instance<M>& instance, vehicle_id v, std::span<const node_id> nodes) {
    const vehicle_rules& vehicle = instance.vehicle(v);
    vehicle_ = v;
    nodes_.assign(nodes.begin(), nodes.end());
    stops_.resize(nodes.size() + 2);
    stops_[0] = {.node = vehicle.start, .early = instance.node(vehicle.start).earliest};
    driving_ = rule_cost_ = 0;
    pinned_ = 0;
    running_hash hash;
    hash.add(vehicle.vehicle_type_id);
    for (std::size_t k = 1; k <= nodes.size(); ++k) {
      route_stop& before = stops_[k - 1];
      const node_id id = nodes[k - 1];
      const node& node = instance.node(id);
      const load& load = instance.request(request_of(id)).load;
      driving_ += before.leg = instance.travel(before.node, id);
      route_stop& stop = stops_[k];
      hash.add(id);
      stop.node = id;
      stop.aboard = is_pickup(id) ? before.aboard + 1 : before.aboard - 1;
      stop.load = is_pickup(id) ? before.load + load : before.load - load;
      stop.service = node.service;
      stop.early = std::max(node.earliest, before.early + before.service + before.leg);
      stop.late = node.latest;
      if (stop.early > node.latest + feasibility_tolerance || !stop.load.fits_in(vehicle.capacity))
        return false;
      if (node.rank != none && (++pinned_ != k || (k > 1 && instance.node(before.node).rank > node.rank)))
        return false;
    }
    fingerprint_ = hash.value();
    if (!close(instance, vehicle)) return false;
    for (std::size_t k = nodes.size(); k > 0; --k) {
      stops_[k].late = std::min(stops_[k].late, stops_[k + 1].late - stops_[k].leg - stops_[k].service);
    }
    cost_ = instance.weights().driving * driving_ + (empty() ? 0 : vehicle.fixed_cost);
    return true;
  }

  /// Whether the vehicle moves at all.
  bool drives(const problem_graph& graph) const {
    return !empty() || graph.vehicle(vehicle_).drives_when_unused;
  }

  /// Returns the path of a route whose virtual end node stands for at most one depot group.
  std::vector<node_id> path_to_only_depot(const problem_graph& graph) const {
    std::vector<node_id> path = nodes_;
    const auto groups = graph.groups_of(stops_.back().node);
    if (!groups.empty()) path.push_back(graph.depot_groups()[groups.front()].node);
    return path;
  }

  /// Writes to `result` the nodes [first, end) with request `r` inserted at `at`.
  void splice(request_id r, positions at, std::size_t first, std::size_t end,
              std::vector<node_id>& result) const {
    result.resize(end - first + 2);
    node_id* out = result.data();
    for (std::size_t k = first;; *out++ = nodes_[k++]) {
      if (k == at.pickup_after) *out++ = pickup_node(r);
      if (k == at.dropoff_after) *out++ = dropoff_node(r);
      if (k == end) return;
    }
  }

  /// Visits the positions that keep every window and load. With `Rides` it also rules out most that break
  /// a ride limit, and the estimate counts the excess ride time that driving and service add. Those positions
  /// are then priced exactly, so lower bounds on travel times will do.
  template <bool Rides, Metric M, class Visit>
  void scan(const instance<M>& instance, request_id r, double base_cost, const double& cutoff,
            Visit&& visit) const {
    const request_rules& request = instance.request(r);
    const vehicle_rules& vehicle = instance.vehicle(vehicle_);
    const node_id p = pickup_node(r);
    const node_id d = dropoff_node(r);
    const node pickup = instance.node(p);
    const node dropoff = instance.node(d);
    const route_stop* const stops = stops_.data();
    // A stop can save time unless the metric is triangular, and then most pruning is unsound.
    const bool prune = instance.triangular();
    const double per_drive = instance.weights().driving;
    const double per_ride = instance.weights().excess_ride;
    const load residual_capacity = vehicle.capacity - request.load;
    const double max_ride = request.max_ride + feasibility_tolerance;
    if (empty()) base_cost += vehicle.fixed_cost;

    const auto travel = [&](node_id from, node_id to) __attribute__((always_inline)) {
      return Rides ? instance.bound_travel(from, to) : instance.travel(from, to);
    };
    const auto travel_into = [&](node_id from, node_id to) __attribute__((always_inline)) {
      return Rides ? instance.bound_travel_into(from, to) : instance.travel_into(from, to);
    };

    const auto added = [&](const route_stop& stop, double detour, double service) {
      if constexpr (!Rides) return per_drive * detour;
      if constexpr (routecast::instance<M>::has_travel_bounds && TriangularMetric<M>)
        detour = std::max(detour, 0.0);
      if (prune && detour + service > stop.ride_time_slack + feasibility_tolerance) return infinity;
      return per_drive * detour + per_ride * stop.aboard * (detour + service);
    };
    const auto [first_pickup, last_pickup] = get_position_range(instance, pickup.rank);
    const auto [first_dropoff, last_dropoff] = get_position_range(instance, dropoff.rank);
    std::uint32_t i = first_pickup;
    const auto closes = [&](std::uint32_t k) {
      return prune ? stops[k].late : instance.node(stops[k].node).latest;
    };
    while (i <= last_pickup && closes(i + 1) + feasibility_tolerance < pickup.earliest + pickup.service) ++i;
    for (; i <= last_pickup; ++i) {
      const route_stop& before = stops[i];
      const double ready = before.early + before.service;
      if (ready > pickup.latest + feasibility_tolerance) return;
      const double to_pickup = travel_into(before.node, p);
      const bool too_late = ready + to_pickup > pickup.latest + feasibility_tolerance;
      if (too_late && prune) return;
      if (too_late || !before.load.fits_in(residual_capacity)) continue;
      const double boarded = std::max(ready + to_pickup, pickup.earliest) + pickup.service;
      const double onward = travel(p, stops[i + 1].node);
      const double pickup_cost = base_cost + added(before, to_pickup + onward - before.leg, pickup.service);
      if (prune && (boarded + onward > stops[i + 1].late + feasibility_tolerance || !(pickup_cost < cutoff)))
        continue;
      const double latest_boarding =
          std::min(pickup.latest + pickup.service, prune ? stops[i + 1].late - onward : infinity);

      // Offers the drop-off after stop j, which it reaches at `arrival` after riding for `ride`.
      const auto offer = [&](std::uint32_t j, double arrival, double ride, double cost_before, double drive,
                             double service) {
        const double begin = std::max(arrival, dropoff.earliest);
        if (begin > dropoff.latest + feasibility_tolerance) return;
        if (Rides && std::max(ride, begin - latest_boarding) > max_ride) return;
        const double away = travel(d, stops[j + 1].node);
        if (begin + dropoff.service + away > stops[j + 1].late + feasibility_tolerance) return;
        double cost = cost_before + added(stops[j], drive + away - stops[j].leg, service);
        if constexpr (Rides) cost += per_ride * (ride - request.baseline_ride_time);
        if (cost < cutoff) visit(cost, positions{i, j});
      };
      if (i >= first_dropoff) {
        offer(i, boarded + request.direct, request.direct, base_cost, to_pickup + request.direct,
              pickup.service + dropoff.service);
      }
      double time = boarded + onward;
      double ride = onward;
      for (std::uint32_t j = i + 1; j <= last_dropoff; ++j) {
        const route_stop& stop = stops[j];
        time = std::max(time, prune ? stop.early : instance.node(stop.node).earliest);
        if (time > closes(j) + feasibility_tolerance || !stop.load.fits_in(residual_capacity)) break;
        time += stop.service;
        ride += stop.service;
        if (time > dropoff.latest + feasibility_tolerance || (Rides && ride > max_ride)) break;
        if (j >= first_dropoff && dropoff.earliest <= stops[j + 1].late + feasibility_tolerance) {
          const double drive = travel_into(stop.node, d);
          offer(j, time + drive, ride + drive, pickup_cost, drive, dropoff.service);
        }
        time += stop.leg;
        ride += stop.leg;
      }
    }
  }

  /// Returns the added cost of a position under windows and loads alone, or infinity if it is infeasible or
  /// not below `cutoff`.
  template <Metric M>
  double price_by_scan(const instance<M>& instance, request_id r, positions at, double cutoff) const {
    double price = infinity;
    scan<false>(instance, r, 0, cutoff, [&](double cost, positions offered) {
      if (offered.pickup_after == at.pickup_after && offered.dropoff_after == at.dropoff_after) price = cost;
    });
    return price;
  }

  struct range {
    std::uint32_t first, last;
  };

  /// The stops after which a node of this rank may go.
  range get_position_range(const problem_graph& graph, std::uint32_t rank) const {
    if (rank == none) return {pinned_, static_cast<std::uint32_t>(nodes_.size())};
    std::uint32_t before = 0;
    while (before < pinned_ && graph.node(nodes_[before]).rank < rank) ++before;
    return {before, before};
  }

  std::vector<route_stop> stops_;
  double cost_ = 0;
  site_choice sites_;

 private:
  template <Metric M>
  bool close(const instance<M>& instance, const vehicle_rules& vehicle) {
    const duration_segment closing =
        duration_segment::make_route_end(instance.node(vehicle.virtual_end_node), vehicle);
    route_stop& last = stops_[nodes_.size()];
    const bool moves = drives(instance);
    driving_ += last.leg = moves ? instance.travel(last.node, vehicle.virtual_end_node) : 0;
    const double arrival = std::max(closing.earliest, last.early + last.service + last.leg);
    stops_.back() = {.node = vehicle.virtual_end_node, .early = arrival, .late = closing.latest};
    return !moves || arrival <= closing.latest + feasibility_tolerance;
  }

  vehicle_id vehicle_ = 0;
  std::vector<node_id> nodes_;
  std::uint32_t pinned_ = 0;
  double driving_ = 0;
  double rule_cost_ = 0;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace routecast
