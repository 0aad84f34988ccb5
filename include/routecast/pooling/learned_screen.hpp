#pragma once

#include <algorithm>

#include "routecast/cost/oracle.hpp"
#include "routecast/learn/regressor.hpp"
#include "routecast/pooling/shipped_trip_model.hpp"
#include "routecast/pooling/trip_features.hpp"

namespace routecast {

/// A screen that predicts the cost of a trip with riders aboard, time windows, capacity and delay. `model`
/// maps `trip_features` to a probability, and is called only if neither bounds nor insertion decide.
template <Regressor Model>
struct trip_predictor {
  Model model;

  /// Returns the probability that the trip is feasible and costs less than `cost`; 0 only if that is proven.
  double chance_below(const trip_candidate& candidate, double cost) const {
    if (!(candidate.lower < cost)) return 0;
    if (candidate.inserted_cost() < cost) return 1;
    return std::clamp(static_cast<double>(model(trip_features(candidate, cost))), 1e-6, 1 - 1e-6);
  }

  /// Returns the median cost, between the lower bound and the cost of insertion, or `infinity` for a trip
  /// that is more likely than not to be infeasible.
  cost_estimate estimate(const trip_candidate& candidate) const {
    const double upper = candidate.inserted_cost();
    double low = std::max(0.0, candidate.lower);
    double high = std::min(upper, 2 * candidate.inserted.best.cost);
    if (chance_below(candidate, upper) < 0.5 || high == infinity)
      return cost_estimate::within(upper, low, upper);
    for (int halving = 0; halving < 8; ++halving) {
      const double middle = (low + high) / 2;
      (chance_below(candidate, middle) < 0.5 ? low : high) = middle;
    }
    return cost_estimate::within(high, std::max(0.0, candidate.lower), upper);
  }

  /// Returns the probability per unit of search effort, estimated from the parent's steps, so that the
  /// allowed loss is spent on the most expensive searches.
  double operator()(const trip_candidate& candidate, double cutoff) const {
    const double chance = chance_below(candidate, cutoff);
    return chance == 1 ? 1 : chance / (1 + static_cast<double>(candidate.parent->trip().steps) / 16);
  }
};

/// A `trip_predictor` with the shipped network, which was fitted to generated cities.
struct learned_screen : trip_predictor<network_view> {
  constexpr learned_screen() : trip_predictor{shipped_trip_model::model} {}
};

}  // namespace routecast
