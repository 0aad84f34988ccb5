// The parts of the `lns` that recovery runs on relaxed routes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/route/relaxed_route.hpp"
#include "routecast/search/accept/record_to_record.hpp"
#include "routecast/search/destroy/string_removal.hpp"
#include "routecast/search/lns.hpp"
#include "routecast/search/repair/blink_insertion.hpp"
#include "routecast/search/select/uniform.hpp"

namespace routecast::detail {

/// Returns whether moving a request could lower a penalty of `solution`.
bool has_removable_penalty(const auto& solution) {
  return std::ranges::any_of(solution.routes(),
                             [](const auto& route) { return route.has_penalty() && !route.empty(); });
}

/// Removes strings of stops around a late request. In a route whose penalty is not a request's, any will do.
class late_request_removal {
 public:
  void operator()(auto& solution, std::size_t size, random_engine& random) {
    std::vector<request_id> late;
    for (const auto& route : solution.routes()) {
      if (!route.has_penalty() || route.empty()) continue;
      const std::size_t count_before = late.size();
      for (std::size_t k = 0; k < route.nodes().size(); ++k) {
        const auto [window, ride] = route.relaxation().stops[k];
        if (get_excess(0, window + ride) > 0) late.push_back(request_of(route.nodes()[k]));
      }
      if (late.size() == count_before || random.chance(0.2))
        late.push_back(request_of(route.nodes()[random.below(route.nodes().size())]));
    }
    solution.focus_on(std::move(late));
    remove_strings_(solution, size, random);
  }

 private:
  string_removal remove_strings_{6};
};

/// An Objective that adds a charge for each changed route and each request on another vehicle than at first.
/// The charge is far above any saving in driving, so only a lower penalty pays for a change.
class change_penalised_cost {
 public:
  static constexpr bool at_least_route_cost = true;

  explicit change_penalised_cost(const auto& solution) {
    const problem_graph& graph = solution.instance();
    double mean_driving = 0;  // for each request
    for (const auto& route : solution.routes()) {
      fingerprints_.push_back(route.fingerprint());
      mean_driving += route.driving() / static_cast<double>(solution.served().size());
      change_cost_ = std::max(change_cost_, graph.vehicle(route.vehicle()).fixed_cost);
    }
    change_cost_ += relaxed_route::get_lateness_weight(graph) * mean_driving / 1000;
    for (request_id r = 0; r < graph.request_count(); ++r) vehicles_.push_back(solution.vehicle_of(r));
  }

  plan_score operator()(const auto& solution) const {
    plan_score score = solution.score();
    for (const auto& route : solution.routes()) {
      if (route.fingerprint() == fingerprints_[route.vehicle()]) continue;
      const auto is_moved = [&](node_id node) {
        return is_pickup(node) && vehicles_[request_of(node)] != route.vehicle();
      };
      score.cost += change_cost_ * static_cast<double>(1 + std::ranges::count_if(route.nodes(), is_moved));
    }
    return score;
  }

 private:
  double change_cost_ = 0;
  std::vector<std::uint64_t> fingerprints_;  // by vehicle
  std::vector<vehicle_id> vehicles_;         // by request
};

/// Lowers the penalties of `solution`, until `stagnation` iterations gain nothing. It keeps to the requests
/// that are served.
void minimise_penalties(auto& solution, std::size_t stagnation, random_engine& random) {
  fleet_part whole_fleet;
  for (const vehicle_id v : solution.all_vehicles()) whole_fleet.vehicles.push_back(v);
  solution.confine_to(whole_fleet);
  const auto is_finished = [&](const search_state& state) {
    return state.since_best >= stagnation || state.iteration >= 3 * stagnation ||
           !has_removable_penalty(solution);
  };
  lns{destroy{late_request_removal{}},
      repair{blink_insertion{0.15}},
      uniform{},
      record_to_record{0},
      change_penalised_cost(solution),
      removal_size{1, 5}}
      .improve(solution, is_finished, random);
}

}  // namespace routecast::detail
