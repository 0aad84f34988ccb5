// A long search for one vehicle's route, where the exact solver would take too long.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "routecast/core/deadline.hpp"
#include "routecast/core/error.hpp"
#include "routecast/core/random.hpp"
#include "routecast/cost/insertion.hpp"
#include "routecast/learn/row_order.hpp"

namespace routecast {

/// The table of legs takes 128 MB at this size.
inline constexpr std::size_t max_searched_requests = 2000;

/// The search cools over whichever limit it meets first. Without a time limit, a seed repeats exactly.
struct annealing_budget {
  std::size_t steps = 20000;
  seconds time_limit{infinity};
  std::uint64_t seed = 1;
  std::stop_token stop_token{};  ///< a stop request ends the search with the best route so far
};

namespace detail {

inline void require_search_limit(std::size_t requests) {
  if (requests <= max_searched_requests) return;
  throw limit_error("{} requests are past the limit of {} for one route", requests, max_searched_requests);
}

/// The requests of a stretch of the route and a few others, in a random order.
inline void choose_removals(std::span<const partial_route::node> stops, random_engine& random,
                            std::vector<std::size_t>& chosen) {
  chosen.clear();
  const std::size_t stretch = random.between(1, std::min<std::size_t>(stops.size(), 12));
  const std::size_t first = random.below(stops.size() - stretch + 1);
  for (const std::size_t stop : stops.subspan(first, stretch)) chosen.push_back(stop / 2);
  for (std::size_t others = random.below(3); others > 0; --others)
    chosen.push_back(random.below(stops.size() / 2));
  std::sort(chosen.begin(), chosen.end());
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  random.shuffle(chosen);
}

/// Removes some requests and inserts them again at each step, and anneals.
inline std::vector<partial_route::node> anneal(const leg_table& table, const annealing_budget& budget) {
  const deadline time(budget.time_limit);
  const std::size_t requests = table.requests();
  random_engine random(budget.seed);
  std::vector<partial_route::node> trial(2 * requests);
  partial_route route(table, trial);
  std::vector<std::size_t> removed = row_numbers(requests);
  random.shuffle(removed);
  for (const std::size_t request : removed) route.insert(request);
  auto current = trial;
  auto best = trial;
  double current_length = route.length();
  double best_length = current_length;
  for (std::size_t step = 0; step < budget.steps && requests > 1; ++step) {
    const double progress =
        std::max(static_cast<double>(step) / static_cast<double>(budget.steps), time.fraction_used());
    if (progress >= 1 || budget.stop_token.stop_requested()) break;
    choose_removals(trial, random, removed);
    for (const std::size_t request : removed) route.remove(request);
    // Some steps overlook a quarter of the gaps, to reach routes that no cheapest insertion builds.
    const bool blinking = random.chance(0.2);
    for (const std::size_t request : removed) {
      const std::uint64_t half = blinking ? random.bits() : 0;
      route.insert(request, half & random.bits());
    }

    const double mean_leg = best_length / static_cast<double>(2 * requests);
    const double temperature = 0.8 * mean_leg * std::pow(0.05, progress);
    if (const double length = route.length(); length < current_length + temperature * random.exponential()) {
      current = trial;
      current_length = length;
    }
    std::copy(current.begin(), current.end(), trial.begin());
    if (current_length < best_length * (1 - 1e-12)) {
      best = current;
      best_length = current_length;
    }
  }
  return best;
}

}  // namespace detail

/// A short route, not proven shortest, for sets past the exact solver's limit.
/// A cost of `infinity` means that the search found no way through, not that there is none.
template <RequestSet Set, TravelTimeFor<Set> Travel>
costed_route searched_route(const Set& set, const Travel& travel, const path_ends<place_of<Set>>& ends = {},
                            const annealing_budget& budget = {}) {
  detail::require_search_limit(std::ranges::size(set));
  std::vector<double> storage;
  const leg_table table(set, travel, {.start = ends.start, .end = ends.end}, storage);
  return table.route(detail::anneal(table, budget));
}

}  // namespace routecast
