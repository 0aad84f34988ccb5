#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "routecast/dispatch/policy/candidates.hpp"
#include "routecast/pooling/graph_limits.hpp"
#include "routecast/pooling/top_k_trip_selector.hpp"
#include "routecast/pooling/trip_rules.hpp"
#include "routecast/pooling/vehicle_table.hpp"

namespace routecast {

/// Whether requests that were accepted earlier may change vehicle.
enum class earlier_requests : std::uint8_t { may_move, stay };

/// The feasible pairs of a vehicle and a request, over new requests and those that no vehicle has departed
/// for. Any change to the fleet invalidates it.
template <Metric M, TripScreen Screen, class Rules>
class request_vehicle_graph {
 public:
  struct pooled_request {
    request_id id = 0;
    vehicle_id assigned_to = none;
    /// The saving from removing it from its vehicle; for a new request, its least added cost.
    double price = infinity;
  };

  /// A trip with one request that is not assigned to the vehicle, as the job after the assigned ones.
  struct edge {
    std::size_t request = 0;  ///< in `requests()`
    std::size_t rank = 0;     ///< among that request's edges
    pooled_trip trip{};
  };

  struct pooled_vehicle {
    vehicle_id id = 0;
    vehicle_table<M> table;
    std::size_t first_job = 0;            ///< the first that is not a rider aboard
    std::vector<std::size_t> requests{};  ///< indices into `requests()` of the jobs from `first_job` on
    stop_order planned{};                 ///< its itinerary
    /// Trips of its assigned requests: all of them first, then all but one, and none.
    std::vector<pooled_trip> trips{};
    timed_trip with_requests{}, without_requests{};
    std::vector<edge> edges{};
  };

  request_vehicle_graph(const fleet_state<M, Rules>& fleet, std::span<const request_id> waiting,
                        earlier_requests earlier, const graph_limits& limits,
                        top_k_trip_selector<Screen>& selector, random_engine& random)
      : fleet_(fleet),
        rules_(fleet),
        limits_(limits),
        selector_(selector),
        random_(random),
        vehicle_entries_(fleet.vehicles().size()) {
    for (const request_id id : waiting) requests_.push_back({id});
    for (vehicle_id v = 0; earlier == earlier_requests::may_move && v < fleet.vehicles().size(); ++v) {
      if (count_planned_pickups(v) > 0 && is_eligible(v)) add_vehicle(v);
    }
    for (std::size_t r = 0, count = requests_.size(); r < count; ++r) connect_request(r);
  }

  /// The `waiting` requests come first.
  std::span<const pooled_request> requests() const { return requests_; }
  std::deque<pooled_vehicle>& vehicles() { return vehicles_; }

  /// Resets `table` to vehicle `v` and its riders aboard, with space for `requests` more jobs.
  void reset_table(vehicle_table<M>& table, vehicle_id v, std::size_t requests) const {
    const auto& vehicle = fleet_.vehicles()[v];
    const double ready = vehicle.available_at(fleet_.now());
    table.reset(fleet_.setting(), vehicle.state, fleet_.now(), ready, vehicle.level_at(ready),
                vehicle.state.aboard.size() + requests,
                [&](request_id id) -> const auto& { return fleet_.request(id); });
    table.fleet_vehicle = v;
    if (!vehicle.must_return_to_depot()) table.stay_if_unused();
  }

 private:
  std::size_t count_planned_pickups(vehicle_id v) const {
    return static_cast<std::size_t>(
        std::ranges::count(fleet_.vehicles()[v].itinerary, stop_kind::pickup, &stop::kind));
  }

  bool is_eligible(vehicle_id v) const {
    const auto& vehicle = fleet_.vehicles()[v];
    return vehicle.is_on_duty(fleet_.now()) && std::ranges::all_of(vehicle.itinerary, serves_rider) &&
           !vehicle.has_planned_session() && vehicle.state.committed.empty() &&
           vehicle.state.aboard.size() + count_planned_pickups(v) < max_trip_jobs;
  }

  /// Adds the vehicle's assigned requests to its table and to `requests_`.
  void add_itinerary(pooled_vehicle& vehicle) {
    vehicle_table<M>& table = vehicle.table;
    for (const stop& stop : fleet_.vehicles()[vehicle.id].itinerary) {
      if (stop.kind == stop_kind::pickup) {
        vehicle.planned.push_back(2 * table.add(stop.id, fleet_.request(stop.id)));
        vehicle.requests.push_back(requests_.size());
        requests_.push_back({stop.id, vehicle.id});
      } else {
        const auto job =
            std::ranges::find(table.jobs.begin() + 1, table.jobs.end(), stop.id, &trip_table::job::request);
        vehicle.planned.push_back(2 * static_cast<std::size_t>(job - table.jobs.begin()) + 1);
      }
    }
  }

  /// Adds vehicle `v`, with the trips of its assigned requests and the price of each.
  pooled_vehicle& add_vehicle(vehicle_id v) {
    pooled_vehicle& vehicle = vehicles_.emplace_back(v, vehicle_table<M>(&fleet_));
    vehicle_entries_[v] = &vehicle;
    vehicle_table<M>& table = vehicle.table;
    reset_table(table, v, count_planned_pickups(v) + 1);
    vehicle.first_job = table.jobs.size();
    add_itinerary(vehicle);
    const job_set assigned = job_bit(table.jobs.size()) - job_bit(vehicle.first_job);
    pooled_trip all = selector_.search(table, assigned, vehicle.planned, limits_.search_steps, rules_);
    // The current itinerary stays an option even if it fails here by rounding or needs a postponed pickup.
    if (all.cost == infinity) all = {assigned, drive_order(table, vehicle.planned).cost, vehicle.planned};
    vehicle.trips.push_back(all);
    vehicle.with_requests.reset(table, all);

    const auto cost_without = [&](job_set jobs) {
      const pooled_trip rest =
          selector_.search(table, assigned ^ jobs, all.order.without(jobs), limits_.search_steps, rules_);
      if (rest.order.nodes().empty() && !table.can_end_at_start()) return all.cost;
      if (rest.cost < infinity) vehicle.trips.push_back(rest);
      if (rest.cost < infinity && jobs == assigned) vehicle.without_requests.reset(table, rest);
      return std::min(rest.cost, all.cost);
    };
    for (std::size_t k = 0; k < vehicle.requests.size(); ++k)
      requests_[vehicle.requests[k]].price = all.cost - cost_without(job_bit(vehicle.first_job + k));
    if (vehicle.requests.size() > 1) cost_without(assigned);
    return vehicle;
  }

  /// Tries the vehicles with the earliest arrivals and, while a new request fits none, the next batch.
  void connect_request(std::size_t r) {
    collect_arrivals(r);
    const auto take_batch = [&](auto list) {
      return list.first(std::min(list.size(), limits_.vehicles_tried));
    };
    const auto first = take_batch(std::span(arrivals_));
    std::ranges::nth_element(arrivals_, arrivals_.begin() + std::ssize(first));
    std::ranges::sort(first);
    if (try_vehicles(r, first) || requests_[r].assigned_to != none) return;
    auto rest = std::span(arrivals_).subspan(first.size());
    std::ranges::sort(rest);
    while (!rest.empty() && !try_vehicles(r, take_batch(rest))) rest = rest.subspan(take_batch(rest).size());
  }

  /// Fills `arrivals_` with the arrival time at the pickup of each other vehicle that may serve request `r`.
  void collect_arrivals(std::size_t r) {
    const auto& request = fleet_.request(requests_[r].id);
    arrivals_.clear();
    for (const vehicle_id v : vehicles_in_reach(fleet_, request.pickup)) {
      const auto& vehicle = fleet_.vehicles()[v];
      if (v == requests_[r].assigned_to || !vehicle.may_serve(v, request)) continue;
      const double arrival =
          vehicle.available_at(fleet_.now()) + fleet_.travel(vehicle.state.start, request.pickup.place);
      // A vehicle with many edges ranks last, or requests at one place would all pick the same few vehicles.
      const bool is_saturated =
          vehicle_entries_[v] != nullptr && vehicle_entries_[v]->edges.size() >= max_trip_jobs;
      arrivals_.emplace_back(arrival + (is_saturated ? max_magnitude : 0), v);
    }
  }

  /// Returns whether any vehicle in `ranked` can serve request `r` in addition to its assigned requests.
  bool try_vehicles(std::size_t r, std::span<const std::pair<double, vehicle_id>> ranked) {
    const request_id id = requests_[r].id;
    const auto& request = fleet_.request(id);
    tried_.clear();
    for (const auto& [arrival, v] : ranked) {
      if (vehicle_entries_[v] == nullptr && !is_eligible(v)) continue;
      tried_.push_back(vehicle_entries_[v] == nullptr ? &add_vehicle(v) : vehicle_entries_[v]);
      tried_.back()->table.add(id, request);
    }
    const double least_added = add_edges(r, &pooled_vehicle::with_requests, limits_.vehicles_kept);
    if (requests_[r].assigned_to == none) requests_[r].price = least_added;
    add_edges(r, &pooled_vehicle::without_requests, limits_.vehicles_kept / 2);
    for (pooled_vehicle* vehicle : tried_) vehicle->table.remove_last_job();
    return least_added < infinity;
  }

  /// Adds edges to the `count` vehicles where `r` adds least to `trip`, and returns the least added cost.
  double add_edges(std::size_t r, timed_trip pooled_vehicle::* trip, std::size_t count) {
    candidates_.clear();
    owners_.clear();
    for (pooled_vehicle* vehicle : tried_) {
      if ((vehicle->*trip).trip().cost == infinity || count == 0) continue;
      candidates_.push_back(
          trip_candidate::of(vehicle->table, vehicle->*trip, vehicle->table.jobs.size() - 1));
      owners_.push_back(vehicle);
    }
    const auto selected = selector_(candidates_, count, limits_.search_steps, random_, rules_);
    for (std::size_t rank = 0; rank < selected.size(); ++rank)
      owners_[selected[rank].candidate]->edges.push_back({r, rank, selected[rank].trip});
    return selected.empty() ? infinity : selected.front().value;
  }

  const fleet_state<M, Rules>& fleet_;
  detail::trip_rules<M, Rules> rules_;
  const graph_limits& limits_;
  top_k_trip_selector<Screen>& selector_;
  random_engine& random_;
  std::vector<pooled_request> requests_;
  std::deque<pooled_vehicle> vehicles_;
  std::vector<pooled_vehicle*> vehicle_entries_;  // by vehicle
  std::vector<std::pair<double, vehicle_id>> arrivals_;
  std::vector<pooled_vehicle*> tried_, owners_;
  std::vector<trip_candidate> candidates_;
};

}  // namespace routecast
