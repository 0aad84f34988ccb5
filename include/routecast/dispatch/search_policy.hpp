#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "routecast/dispatch/greedy_policy.hpp"
#include "routecast/search/destroy/random_removal.hpp"
#include "routecast/search/destroy/shaw_removal.hpp"
#include "routecast/search/destroy/worst_removal.hpp"
#include "routecast/search/lns.hpp"
#include "routecast/search/repair/regret.hpp"
#include "routecast/search/select/uniform.hpp"

namespace routecast {

/// The limits of one search. The first three default to those of Bongiovanni, Kaspi, Cordeau and Geroliminis.
struct live_budget {
  std::size_t iterations = 100;
  std::size_t worse_in_a_row = 10;
  seconds time_limit{5};
  std::size_t vehicles = 24;  ///< how many of the nearest are searched

  auto stop() const {
    return any_of{iteration_limit{iterations}, worsening_limit{worse_in_a_row},
                  routecast::time_limit{time_limit}};
  }
};

/// Tries insertion and, if that fails, searches for a plan that serves the request.
template <class Search>
struct search_policy {
  Search search;
  live_budget budget{};

  template <Metric M, class Rules>
  bool answer(fleet_state<M, Rules>& fleet, request_id booking, random_engine& random) {
    const auto& request = fleet.request(booking);
    const candidate_list candidates = find_candidates(fleet, request, fleet.setting().weights);
    if (!candidates.any_in_reach) return false;
    if (greedy_policy::insert(fleet, booking, candidates)) return true;
    snapshot view(fleet, find_nearby_vehicles(fleet, request, budget.vehicles), std::array{booking});
    view.tabulate();
    const search_state result = search.improve(view.solution(), budget.stop(), random);
    if (!view.complete() || result.best.cost - result.initial.cost >= request.penalty) return false;
    view.apply(fleet);
    return true;
  }
};

/// Returns a search with the operators and annealing of Ropke and Pisinger (2006), and `selector`.
template <class Select>
auto classic_search(Select selector) {
  return lns{destroy{worst_removal{}, random_removal{}, shaw_removal{}},
             repair{greedy_insertion{}, regret<2>{}, regret<3>{}},
             std::move(selector),
             stepwise_annealing{},
             plan_cost{},
             removal_size{.least = 2, .most = 15, .most_fraction = 0.4}};
}

/// Searches with operators drawn uniformly.
inline auto random_policy(live_budget budget = {}) {
  return search_policy{classic_search(uniform{}), budget};
}

/// Searches with adaptive weights that react quickly, as a search this short needs.
inline auto alns_policy(live_budget budget = {}) {
  return search_policy{classic_search(roulette{{.reaction = 0.4, .period = 5}}), budget};
}

}  // namespace routecast
