#pragma once

#include <cmath>
#include <numbers>

#include "routecast/search/accept/acceptance.hpp"

namespace routecast {

/// Simulated annealing that cools geometrically from `first` to `last` over the search's budget. Temperatures
/// are multiples of `search_state::cost_per_request`.
struct annealing {
  double first = 0.3;
  double last = 0.01;

  double temperature(const search_state& state) const {
    return state.cost_per_request * first * std::pow(last / first, state.progress);
  }
  static double allowance(const search_state& state, random_engine& random) {
    return state.temperature * random.exponential();
  }
};

/// Simulated annealing that cools by a factor each iteration (Ropke and Pisinger 2006).
struct stepwise_annealing {
  double even_odds = 0.05;  ///< at first, a solution worse by this fraction is accepted half the time
  double cooling = 0.99975;

  double temperature(const search_state& state) const {
    return even_odds * state.initial.cost / std::numbers::ln2 *
           std::pow(cooling, static_cast<double>(state.iteration));
  }
  static double allowance(const search_state& state, random_engine& random) {
    return annealing::allowance(state, random);
  }
};

}  // namespace routecast
