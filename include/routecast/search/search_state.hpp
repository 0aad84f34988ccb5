#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "routecast/search/plan_score.hpp"

namespace routecast {

/// The indices of one iteration's destroy and repair operators, and the number of requests to remove.
struct operator_choice {
  std::size_t destroy = 0;
  std::size_t repair = 0;
  std::size_t size = 0;
};

enum class outcome : std::uint8_t { new_best, improved, unchanged, accepted_worse, rejected };

/// The state of a running search, as passed to selectors, acceptance rules, stop criteria and observers.
struct search_state {
  std::size_t iteration = 0;  ///< how many are complete
  double progress = 0;        ///< from 0 to 1 over the budget
  /// The first solution's weighted driving per request served: a natural unit for thresholds.
  double cost_per_request = 0;
  double temperature = 0;  ///< of the acceptance rule, if it has one

  plan_score initial{};
  plan_score current{};
  plan_score best{};

  operator_choice last_choice{};
  outcome last_outcome = outcome::unchanged;
  double last_gain = 0;  ///< by which the last iteration lowered the current cost
  std::size_t improvements = 0;
  std::size_t since_best = 0;
  std::size_t worse_in_a_row = 0;
};

/// Is called after every iteration. It may take the current solution as a second argument.
/// Of a solve's threads, only the calling one calls it.
template <class O, class Solution>
concept Observer =
    std::invocable<O&, const search_state&> || std::invocable<O&, const search_state&, const Solution&>;

template <class Solution, Observer<Solution> Watch>
void notify(Watch& observer, const search_state& state, const Solution& solution) {
  if constexpr (std::invocable<Watch&, const search_state&>) {
    observer(state);
  } else {
    observer(state, solution);
  }
}

struct no_observer {
  void operator()(const search_state& /*state*/) const {}
};

}  // namespace routecast
