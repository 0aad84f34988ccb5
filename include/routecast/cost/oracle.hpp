// "What would it cost to serve these requests together?"
#pragma once

#include <algorithm>
#include <concepts>
#include <span>

#include "routecast/cost/request_set.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// `lower <= cost <= upper`, in the unit of the travel times.
struct cost_estimate {
  double cost = 0;
  double lower = 0;
  double upper = infinity;
  /// The cost is the optimum, and so are both ends.
  bool exact = false;
  /// The ends are a prediction, and hold the optimum as often as the model was calibrated to.
  /// If false, they are proven.
  bool calibrated = false;

  static constexpr cost_estimate exactly(double cost) { return {cost, cost, cost, true}; }

  /// Widened by more than the rounding of any solver in single precision, so that its optimum is inside too.
  static constexpr cost_estimate within(double cost, double lower, double upper, bool calibrated = false) {
    return {cost, std::min(lower, cost) * (1 - 2e-6), std::max(upper, cost) * (1 + 2e-6), false, calibrated};
  }
};

/// Estimates the length of the shortest route that serves a set of requests, from a fixed start if given.
///
/// `oracle(set, travel)` and `oracle(set, travel, start)` change nothing, so threads may share an oracle.
/// No route exists if `lower` is `infinity`; an infinite `cost` alone means only that none was found.
/// A predictor fitted to the caller's own labels estimates those instead of the length.
/// A set past the oracle's limit of size throws `limit_error`.
template <class O, class Set = std::span<const ride<point>>, class Travel = euclidean>
concept CostOracle =
    TravelTimeFor<Travel, Set> &&
    requires(const O& oracle, const Set& set, const Travel& travel, const place_of<Set>& start) {
      { oracle(set, travel) } -> std::same_as<cost_estimate>;
      { oracle(set, travel, start) } -> std::same_as<cost_estimate>;
    };

}  // namespace routecast
