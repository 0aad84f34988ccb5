#pragma once

#include <concepts>
#include <cstddef>
#include <map>
#include <vector>

#include "routecast/metric/matrix.hpp"
#include "routecast/metric/quickest_ways.hpp"
#include "routecast/route/instance.hpp"

namespace routecast::detail {

/// Builds the problem of one request on one vehicle, with shortest-path travel times. Without the triangle
/// inequality, only a request that is infeasible there is infeasible in every route.
template <Metric M>
class single_request_problems {
 public:
  explicit single_request_problems(const instance<M>& instance) : instance_(&instance) {}

  problem<matrix> operator()(vehicle_id v, request_id r) {
    const problem<M>& source = instance_->source();
    const auto& vehicle = source.vehicles[v];
    const auto& request = source.requests[r];
    const vehicle_rules& rules = instance_->vehicle(v);
    std::vector<node_id> nodes{rules.start, pickup_node(r), dropoff_node(r)};
    problem<matrix> single;
    single.requests.push_back({{1, request.pickup.window, request.pickup.service},
                               {2, request.dropoff.window, request.dropoff.service},
                               request.load,
                               request.max_ride});
    single.vehicles.push_back({.capacity = vehicle.capacity,
                               .shift = vehicle.shift,
                               .max_duration = vehicle.max_duration,
                               .latest_start = vehicle.latest_start,
                               .battery = vehicle.battery,
                               .breaks = vehicle.breaks});
    for (std::size_t s = 0; s < source.stations.size() && vehicle.battery.limited(); ++s) {
      const auto& at = source.stations[s];
      single.stations.push_back({nodes.size(), at.rate, at.window, at.service, at.max_visits, at.plugs});
      nodes.push_back(instance_->station_node(s));
    }
    const std::size_t origins = nodes.size();
    for (const std::size_t g : instance_->groups_of(rules.virtual_end_node)) {
      const depot_group& group = instance_->depot_groups()[g];
      single.vehicles[0].end_depots.push_back(single.depots.size());
      single.depots.push_back({nodes.size(), source.depots[group.depots.front()].window, group.max_vehicles});
      nodes.push_back(group.node);
    }
    // Travel from a depot matters only for `must_reach_station`.
    single.travel = make_matrix(nodes, vehicle.battery.must_reach_station ? nodes.size() : origins);
    return single;
  }

 private:
  matrix make_matrix(const std::vector<node_id>& nodes, std::size_t origins) {
    if (location_of_.empty()) find_locations();
    std::vector<double> times(nodes.size() * nodes.size());
    for (std::size_t from = 0; from < origins; ++from) {
      const std::vector<double>& row = get_shortest_times(location_of_[nodes[from]]);
      for (std::size_t to = 0; to < nodes.size() && !row.empty(); ++to)
        times[from * nodes.size() + to] = row[location_of_[nodes[to]]];
    }
    return {nodes.size(), std::move(times)};
  }

  /// Nodes with the same integer place share one location.
  void find_locations() {
    std::map<std::size_t, std::size_t> indices;
    for (node_id node = 0; node < instance_->node_count() && !instance_->is_virtual_end(node); ++node) {
      std::size_t key = node;
      if constexpr (std::integral<typename M::place>)
        key = static_cast<std::size_t>(instance_->place_of(node));
      const auto [location, added] = indices.try_emplace(key, representatives_.size());
      if (added) representatives_.push_back(node);
      location_of_.push_back(location->second);
    }
    shortest_times_.resize(representatives_.size());
  }

  /// Empty once the work budget is used up; travel times then count as 0, a lower bound.
  const std::vector<double>& get_shortest_times(std::size_t location) {
    if (const std::size_t work = representatives_.size() * representatives_.size() / 2;
        shortest_times_[location].empty() && work <= work_left_) {
      work_left_ -= work;
      shortest_times_[location] =
          quickest_ways(representatives_.size(), location, [&](std::size_t from, std::size_t to) {
            return instance_->travel(representatives_[from], representatives_[to]);
          });
    }
    return shortest_times_[location];
  }

  const instance<M>* instance_;
  std::vector<node_id> representatives_;
  std::vector<std::size_t> location_of_;             // by node
  std::vector<std::vector<double>> shortest_times_;  // by location
  std::size_t work_left_ = 20'000'000;
};

}  // namespace routecast::detail
