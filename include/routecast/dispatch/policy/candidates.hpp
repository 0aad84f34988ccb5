// Selects the vehicles that are considered for a request.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/core/prefetch.hpp"
#include "routecast/dispatch/state/fleet_state.hpp"
#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// Returns, in no order, the vehicles on duty that could reach `pickup` in time with no other stop.
template <Metric M>
std::vector<vehicle_id> vehicles_in_reach(const fleet_store<M>& fleet,
                                          const visit<typename M::place>& pickup) {
  const fleet_index<M>& index = fleet.index();
  std::vector<vehicle_id> found;
  index.grid().for_each_in_reach(fleet.locate(pickup.place), fleet.now(), pickup.window.latest,
                                 [&](vehicle_id v, double /*soonest*/) {
                                   prefetch(std::span(&index[v], 1));
                                   found.push_back(v);
                                 });
  // No branch depends on a travel time, so that the cache misses of a table overlap.
  std::size_t kept_count = 0;
  for (const vehicle_id v : found) {
    // Without the triangle inequality, the way by a planned stop may be quicker than the direct one.
    const bool direct = is_triangular(fleet.setting().travel) || index[v].idle;
    const double leaves = index[v].leaves(fleet.now());
    if (leaves == infinity) continue;
    const double arrival = leaves + (direct ? fleet.travel(index[v].start, pickup.place) : 0);
    found[kept_count] = v;
    kept_count += arrival <= pickup.window.latest + feasibility_tolerance ? 1 : 0;
  }
  found.resize(kept_count);
  return found;
}

/// Returns, by id, up to `count` vehicles on duty that could reach `place` soonest. With `able_to_serve`, it
/// returns only those that may serve that request.
template <Metric M>
std::vector<vehicle_id> nearest_vehicles(const fleet_store<M>& fleet, const typename M::place& place,
                                         std::size_t count,
                                         const request<typename M::place>* able_to_serve = nullptr) {
  const auto arrival = [&](vehicle_id v) {
    const auto& vehicle = fleet.index()[v];
    if (able_to_serve != nullptr && !allows(vehicle, v, *able_to_serve)) return infinity;
    // A vehicle with no direct leg may still get there through its planned stops.
    return vehicle.leaves(fleet.now()) +
           std::min<double>(time_upper_bound, fleet.travel(vehicle.start, place));
  };
  point_grid::ranking ranked;
  fleet.index().grid().nearest(fleet.locate(place), fleet.now(), count, arrival, ranked);
  std::vector<vehicle_id> found(ranked.size());
  std::ranges::transform(ranked, found.begin(), [](const auto& entry) { return entry.second; });
  std::ranges::sort(found);
  return found;
}

/// Returns the `count` vehicles nearest to `request` and, if none of those may serve it, a few that may.
template <Metric M>
std::vector<vehicle_id> find_nearby_vehicles(const fleet_store<M>& fleet,
                                             const request<typename M::place>& request, std::size_t count) {
  std::vector<vehicle_id> found = nearest_vehicles(fleet, request.pickup.place, count);
  if (std::ranges::none_of(found, [&](vehicle_id v) { return fleet.vehicles()[v].may_serve(v, request); })) {
    for (const vehicle_id v : nearest_vehicles(fleet, request.pickup.place, 1 + count / 4, &request))
      found.insert(std::ranges::lower_bound(found, v), v);
  }
  return found;
}

/// A vehicle into whose route a request may fit, at an added cost of `bound` or more.
struct candidate {
  double bound = -infinity;
  vehicle_id vehicle = none;
  friend auto operator<=>(const candidate&, const candidate&) = default;
};

struct candidate_list {
  std::vector<candidate> ranked{};  ///< lowest bound first
  bool any_in_reach = false;        ///< if so, moving other requests may make an insertion feasible
};

/// Returns a superset of the vehicles whose order of stops has a feasible insertion of `request`.
template <Metric M>
candidate_list find_candidates(const fleet_store<M>& fleet, const request<typename M::place>& request,
                               const cost_weights& weights) {
  const double direct = fleet.travel(request.pickup.place, request.dropoff.place);
  const fleet_index<M>& index = fleet.index();
  std::vector<vehicle_id> near = vehicles_in_reach(fleet, request.pickup);
  std::erase_if(near, [&](vehicle_id v) { return !allows(index[v], v, request); });
  candidate_list found{.any_in_reach = !near.empty()};
  constexpr std::size_t ahead = 6;
  for (std::size_t k = 0; k < near.size(); ++k) {
    if (k + ahead < near.size()) index[near[k + ahead]].gaps.prefetch();
    const auto& vehicle = index[near[k]];
    const double bound = vehicle.has_gaps ? vehicle.gaps.bound_insertion_cost(fleet.setting(), request,
                                                                              direct, fleet.now(), weights)
                                          : -infinity;
    if (bound != infinity) found.ranked.push_back({bound > -infinity ? bound : -infinity, near[k]});
  }
  std::ranges::sort(found.ranked);
  return found;
}

}  // namespace routecast
