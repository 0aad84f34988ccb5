#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>

#include "routecast/core/random.hpp"
#include "routecast/search/budget.hpp"
#include "routecast/search/stop/limits.hpp"

namespace routecast {

/// One thread's solution and random numbers. It is also the Observer of that thread's searches, which it
/// counts against its budget, and reports to the user's observer as one long search.
template <class Solution, class Watch>
struct alignas(64) search_worker {
  Solution solution;
  random_engine random;
  std::size_t index = 0;
  Watch* observer = nullptr;
  routecast::budget whole{{}, 0};   ///< the remaining budget of the solve
  routecast::budget budget{{}, 0};  ///< the remaining budget of this round
  std::size_t stagnation = unlimited;
  search_state overall{};
  plan_score lower_bound{.cost = -infinity};

  /// Whether the stagnation limit is reached, or the best solution is proven optimal.
  bool has_converged() const {
    return overall.since_best >= stagnation ||
           (overall.best.cost <= lower_bound.cost + 1e-12 * std::abs(overall.best.cost) &&
            overall.best.missing == lower_bound.missing && overall.best.vehicles == lower_bound.vehicles);
  }
  bool done() const { return budget.exhausted() || has_converged(); }

  /// A StopCriterion for a search that may cool over a part of the budget.
  struct stop_criterion {
    const search_worker* worker;
    any_of<iteration_limit, time_limit> part;

    bool operator()(const search_state& state) {
      return part(state) || worker->has_converged() || worker->whole.until().expired();
    }
    double progress(const search_state& state) const { return part.progress(state); }
    const routecast::deadline* deadline() const { return &worker->whole.until(); }
  };

  stop_criterion stop_after(const routecast::budget& part) const {
    return {this, any_of{iteration_limit{part.iterations()}, time_limit{part.until()}}};
  }

  void operator()(const search_state& state) {
    whole.deduct(1);
    budget.deduct(1);
    if (overall.iteration == 0)
      overall.initial = overall.best = state.initial;  // by the search's own objective
    const search_state before = std::exchange(overall, state);
    const bool is_new_best = worsening(state.best, before.best) < -1e-11 * std::abs(state.best.cost);
    overall.iteration = before.iteration + 1;
    overall.initial = before.initial;
    overall.best = is_new_best ? state.best : before.best;
    overall.since_best = is_new_best ? 0 : before.since_best + 1;
    if (!is_new_best && state.last_outcome == outcome::new_best) overall.last_outcome = outcome::improved;
    if (observer != nullptr) report();
  }

 private:
  void report() {
    if constexpr (!std::same_as<Watch, no_observer>) {
      if (whole.bounded()) overall.progress = whole.fraction_used();
      notify(*observer, overall, solution);
    }
  }
};

}  // namespace routecast
