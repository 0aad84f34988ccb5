// Dispatch policies of one's own, and the two parts of batch pooling.
#pragma once

#include <algorithm>
#include <array>
#include <ranges>
#include <routecast/dispatch/greedy_policy.hpp>
#include <routecast/pooling.hpp>
#include <span>
#include <utility>
#include <vector>

#include "town.hpp"

namespace recipes {

/// Offers each booking only to the vehicle that could come soonest.
struct nearest_only {
  static bool answer(auto& fleet, rc::request_id booking, rc::random_engine& /*random*/) {
    const auto& request = fleet.request(booking);
    rc::snapshot view(fleet, rc::nearest_vehicles(fleet, request.pickup.place, 1, &request),
                      std::array{booking});
    const rc::insertion offer = view.solution().best_insertion(0, request.penalty);
    if (!offer || !view.solution().insert(0, offer)) return false;
    view.apply(fleet);
    return true;
  }
};

/// Gathers bookings for two minutes, and answers the latest first.
struct latest_first {
  static double interval() { return 2; }

  static auto decide(auto& fleet, std::span<const rc::request_id> waiting, rc::random_engine& random) {
    std::vector<rc::request_id> accepted;
    for (const rc::request_id booking : waiting | std::views::reverse) {
      if (rc::greedy_policy::answer(fleet, booking, random)) accepted.push_back(booking);
    }
    return accepted;
  }
};

/// Searches for a better order only if plain insertion comes within a tenth of the cutoff.
struct near_miss_screen {
  static constexpr bool decisive = true;

  double operator()(const rc::trip_candidate& candidate, double cutoff) const {
    return candidate.lower < cutoff && 0.9 * candidate.inserted_cost() < cutoff ? 1 : 0;
  }
};

/// Goes through the options once, and takes each that lowers the total.
struct one_pass_assigner {
  rc::assignment operator()(const rc::assignment_problem& problem) const {
    rc::assignment best = problem.start;
    for (std::size_t option = 0; option < problem.options.size(); ++option) {
      rc::assignment trial = best;
      trial[problem.options[option].vehicle] = option;
      if (problem.total(trial) < problem.total(best)) best = trial;
    }
    return best;
  }
};

/// The town's requests, each booked as its window opens.
inline rc::scenario<street_grid> rush_hour() {
  rc::scenario<street_grid> day{town(0.5)};
  for (const auto& request : std::exchange(day.setting.requests, {}))
    day.bookings.push_back({request.pickup.window.earliest, request});
  return day;
}

/// Counts the riders that the vans really set down.
inline void expect_most_delivered(const rc::run_log<rc::point>& log, const char* policy) {
  std::size_t delivered = 0;
  for (const auto& stops : log.vehicles) {
    for (const auto& driven : stops) delivered += driven.stop.kind == rc::stop_kind::dropoff ? 1U : 0U;
  }
  fmt::print("{}: {} of {} delivered\n", policy, delivered, log.replies.size());
  expect(delivered == log.served(), "an accepted rider was not delivered");
  expect(2 * delivered > log.replies.size(), "most riders were refused");
}

inline void dispatch_with_own_policies() {
  expect_most_delivered(rc::simulate(rush_hour(), nearest_only{}), "nearest only");
  expect_most_delivered(rc::simulate(rush_hour(), latest_first{}), "latest first");
}

inline void pool_with_own_parts() {
  const rc::batch_policy<street_grid, near_miss_screen, one_pass_assigner> policy({.interval = 2});
  expect_most_delivered(rc::simulate(rush_hour(), policy), "own screen and assigner");
}

}  // namespace recipes
