#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/pooling/assignment.hpp"
#include "routecast/pooling/request_vehicle_graph.hpp"
#include "routecast/pooling/trip_grower.hpp"

namespace routecast {

/// The feasible trips of each vehicle, as an assignment problem (Alonso-Mora et al. 2017) whose first
/// requests are `waiting`. Any change to the fleet invalidates it.
template <Metric M, TripScreen Screen, class Rules = no_rules>
class trip_graph {
 public:
  trip_graph(const fleet_state<M, Rules>& fleet, std::span<const request_id> waiting,
             earlier_requests earlier, const graph_limits& limits, top_k_trip_selector<Screen>& selector,
             random_engine& random)
      : fleet_(fleet), graph_(fleet, waiting, earlier, limits, selector, random), table_(&fleet) {
    const double max_price = price_refusals();
    trip_grower grow;
    detail::trip_rules rules(fleet);
    for (auto& vehicle : graph_.vehicles()) {
      link_requests(vehicle);
      if (!vehicle.edges.empty()) {
        job_prices prices{};
        fill_table(vehicle);
        for (std::size_t job = vehicle.first_job; const std::size_t r : vehicle.requests)
          prices[job++] = std::min(max_price, graph_.requests()[r].price);
        grow(table_, prices, vehicle.trips, limits, selector, random, rules);
      }
      add_options(vehicle);
    }
  }

  const assignment_problem& problem() const { return problem_; }

  /// Returns whether some vehicle can serve `waiting[request]` in addition to its assigned requests.
  bool is_insertable(std::size_t request) const { return graph_.requests()[request].price < infinity; }

  /// Returns the new itinerary of each vehicle that `chosen` changes.
  std::vector<std::pair<vehicle_id, std::vector<stop>>> itineraries(const assignment& chosen) {
    std::vector<std::pair<vehicle_id, std::vector<stop>>> changes;
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      const auto& vehicle = graph_.vehicles()[k];
      const stop_order& order = vehicle.trips[chosen[k] - problem_.start[k]].order;
      if (order == vehicle.planned) continue;
      fill_table(vehicle);
      auto& itinerary = changes.emplace_back(vehicle.id, std::vector<stop>{}).second;
      drive_order(table_, order, [&](std::size_t node, double begin) {
        itinerary.push_back({node % 2 == 0 ? stop_kind::pickup : stop_kind::dropoff,
                             table_.jobs[node / 2].request, fleet_.now() + begin});
      });
    }
    return changes;
  }

 private:
  using pooled_vehicle = typename request_vehicle_graph<M, Screen, Rules>::pooled_vehicle;

  /// Sets the refusal costs, and returns the largest cost that one request adds. Refusing a required request
  /// costs at least four times that, and more than refusing every optional one.
  double price_refusals() {
    double max_added = 0;
    for (const auto& vehicle : graph_.vehicles()) {
      const double min_cost = std::ranges::min(vehicle.trips, {}, &pooled_trip::cost).cost;
      for (const auto& edge : vehicle.edges) max_added = std::max(max_added, edge.trip.cost - min_cost);
    }
    if (max_added == 0) max_added = 1;
    double base_cost = 4 * max_added;
    for (const auto& pooled : graph_.requests()) {
      const auto& request = fleet_.request(pooled.id);
      if (pooled.assigned_to == none && !request.required()) base_cost += request.penalty;
    }
    for (const auto& pooled : graph_.requests()) {
      const auto& request = fleet_.request(pooled.id);
      const double refusal = request.required() ? base_cost * (1.0 + request.priority) : request.penalty;
      problem_.refusal.push_back(pooled.assigned_to == none ? refusal : infinity);
    }
    return max_added;
  }

  /// Makes a job of each request with an edge to `vehicle`, up to `max_trip_jobs`, and a trip of each edge.
  void link_requests(pooled_vehicle& vehicle) const {
    std::ranges::sort(vehicle.edges, {}, [&](const auto& edge) {
      return std::tuple(graph_.requests()[edge.request].assigned_to != none, edge.rank, edge.request,
                        edge.trip.requests);
    });
    const std::size_t edge_job = vehicle.first_job + vehicle.requests.size();
    for (const auto& edge : vehicle.edges) {
      const auto found = std::ranges::find(vehicle.requests, edge.request);
      const std::size_t job = vehicle.first_job + static_cast<std::size_t>(found - vehicle.requests.begin());
      if (job > max_trip_jobs) continue;
      if (found == vehicle.requests.end()) vehicle.requests.push_back(edge.request);
      pooled_trip& trip = vehicle.trips.emplace_back(edge.trip);
      trip.requests = (trip.requests ^ job_bit(edge_job)) | job_bit(job);
      for (std::uint8_t& node : trip.order.nodes()) {
        if (node / 2U == edge_job) node = static_cast<std::uint8_t>(2 * job + node % 2U);
      }
    }
  }

  void fill_table(const pooled_vehicle& vehicle) {
    graph_.reset_table(table_, vehicle.id, vehicle.requests.size());
    for (const std::size_t r : vehicle.requests)
      table_.add(graph_.requests()[r].id, fleet_.request(graph_.requests()[r].id));
  }

  void add_options(const pooled_vehicle& vehicle) {
    const std::size_t vehicle_index = problem_.start.size();
    problem_.start.push_back(problem_.options.size());
    for (const pooled_trip& trip : vehicle.trips) {
      members_.clear();
      for_each_bit(trip.requests, [&](std::size_t job) {
        members_.push_back(static_cast<std::uint32_t>(vehicle.requests[job - vehicle.first_job]));
      });
      problem_.add(vehicle_index, trip.cost, members_);
    }
  }

  const fleet_state<M, Rules>& fleet_;
  request_vehicle_graph<M, Screen, Rules> graph_;
  vehicle_table<M> table_;
  assignment_problem problem_;
  std::vector<std::uint32_t> members_;
};

}  // namespace routecast
