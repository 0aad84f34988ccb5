#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/route/problem_graph.hpp"
#include "routecast/search/cross/crossover.hpp"

namespace routecast {

/// Takes a few of the donor's routes whole, in place of those that they overlap most (after Nagata and
/// Kobayashi 2010). Each further route is the one that best covers what the earlier ones displaced.
class route_crossover {
 public:
  void operator()(auto& solution, const auto& donor, random_engine& random) {
    donor_of_.assign(solution.instance().request_count(), none);
    for (const auto& route : donor) {
      for (const node_id node : route.nodes()) donor_of_[request_of(node)] = route.vehicle();
    }
    select_replacements(solution, donor, random);
    for (const auto& [from, to] : replacements_) solution.reroute(to, {});
    for (const auto& [from, to] : replacements_) {
      requests_.clear();
      for (const node_id node : donor[from].nodes()) requests_.push_back(request_of(node));
      solution.remove(requests_);
      if (std::ranges::all_of(requests_, [&](request_id r) { return solution.vehicle_of(r) == none; }))
        solution.reroute(to, donor[from].nodes());
    }
  }

 private:
  struct replacement {
    vehicle_id from, to;
  };

  void select_replacements(const auto& solution, const auto& donor, random_engine& random) {
    replacements_.clear();
    if (solution.served().empty()) return;
    const std::size_t count =
        random.between(1, std::clamp<std::size_t>(solution.vehicles_used() * 3 / 5, 1, 15));
    displaced_.assign(donor.size(), 0);
    vehicle_id from = none;
    // A route that both have would change nothing.
    for (std::size_t attempt = 0; attempt < donor.size(); ++attempt) {
      const request_id r = solution.served()[random.below(solution.served().size())];
      from = donor_of_[r];
      if (from != none &&
          !std::ranges::equal(donor[from].nodes(), solution.route(solution.vehicle_of(r)).nodes()))
        break;
    }
    while (from != none && replacements_.size() < count) {
      const vehicle_id to = find_most_overlapped(solution, donor[from], random);
      if (to == none) return;
      replacements_.push_back({from, to});
      for (const node_id node : solution.route(to).nodes()) {
        if (donor_of_[request_of(node)] != none)
          displaced_[donor_of_[request_of(node)]] += random.uniform(0.5, 1);
      }
      displaced_[from] = -infinity;
      from = find_max(displaced_);
    }
  }

  /// Returns the vehicle that shares most requests with `route`, among the unselected ones that may serve it.
  vehicle_id find_most_overlapped(const auto& solution, const auto& route, random_engine& random) {
    overlap_.assign(solution.routes().size(), 0);
    overlap_[route.vehicle()] = feasibility_tolerance;
    for (const node_id node : route.nodes()) {
      const vehicle_id v = solution.vehicle_of(request_of(node));
      if (v != none) overlap_[v] += random.uniform(0.9, 1);
    }
    for (const replacement& replacement : replacements_) overlap_[replacement.to] = 0;
    for (vehicle_id v = 0; v < overlap_.size(); ++v) {
      const auto is_disallowed = [&](node_id node) {
        return !solution.instance().allows(v, request_of(node));
      };
      if (overlap_[v] > 0 && std::ranges::any_of(route.nodes(), is_disallowed)) overlap_[v] = 0;
    }
    return find_max(overlap_);
  }

  static vehicle_id find_max(const std::vector<double>& by_vehicle) {
    const auto found = std::ranges::max_element(by_vehicle);
    return *found > 0 ? static_cast<vehicle_id>(found - by_vehicle.begin()) : none;
  }

  std::vector<vehicle_id> donor_of_;  // by request
  std::vector<replacement> replacements_;
  std::vector<double> displaced_, overlap_;
  std::vector<request_id> requests_;
};

}  // namespace routecast
