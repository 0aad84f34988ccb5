#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "routecast/dispatch/search_policy.hpp"
#include "routecast/dispatch/simulate.hpp"

namespace routecast {

namespace detail {

template <class Visit>
struct state_visiting_policy {
  Visit* visit;

  template <Metric M>
  bool answer(fleet_state<M>& fleet, request_id booking, random_engine& random) {
    const auto& pickup = fleet.request(booking).pickup;
    if (vehicles_in_reach(fleet, pickup).empty()) return false;
    snapshot view(fleet, nearest_vehicles(fleet, pickup.place, live_budget{}.vehicles), std::array{booking});
    view.tabulate();
    if (const insertion best = view.solution().best_insertion(0)) view.solution().insert(0, best);
    view.solution().commit();
    (*visit)(std::as_const(view.solution()));
    return greedy_policy::answer(fleet, booking, random);
  }
};

}  // namespace detail

/// Dispatches a scenario greedily, and at each booking that a vehicle could reach, calls `visit(solution)`
/// with the plan from which a live search would start. The booking is in it if it fits, and otherwise
/// unserved.
template <Metric M, class Visit>
void for_each_live_state(const scenario<M>& scenario, Visit visit) {
  simulate(scenario, detail::state_visiting_policy<Visit>{&visit});
}

}  // namespace routecast
