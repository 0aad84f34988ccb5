#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace routecast {

/// The weights of look-ahead's objective, relative to a unit of driving. Times are multiples of the riders'
/// maximum wait time, and `backlog` is the route cost per vehicle in that unit, so the weights transfer
/// between cities. `tune_lookahead` fits them to a city's history.
struct lookahead_weights {
  // Terms of each route
  double excess_ride = 0.24;
  double busy = 1;             ///< on the squared time until it ends, which balances the load
  double pickup_wait = 0.015;  ///< on the time until each pickup
  double remoteness = 0.12;    ///< on the mean drive from its last stop to the likely pickups

  // Readiness for sampled requests
  double worth = 3.5;       ///< per vehicle, the penalty if no probe is covered
  double horizon = 2.1;     ///< the period over which the probes are booked
  double useless = 1.8;     ///< the insertion price at which coverage falls to 0
  double waiting = 0.075;   ///< the weight of the rider's wait in that price
  double coverage = 0.94;   ///< the coverage from one vehicle with a price of 0
  double crowding = 1.3;    ///< how fast coverage falls with backlog, as requests compete for vehicles
  double doubt = 7.7;       ///< the number of known trips at which `worth` is halved
  double reversed = 0.34;   ///< the fraction of recent trips that are sampled reversed
  double mixed = 0.5;       ///< the fraction that take another trip's drop-off
  double scatter = 0.55;    ///< pickup displacement, as a fraction of the way to a random drop-off
  double move_cost = 0.21;  ///< on the time spent repositioning

  // Declining: a request may add `always_worth + spare / (backlog^by_backlog * pressure^by_pressure)`
  double always_worth = 1.6;
  double spare = 1;
  double by_backlog = 0.65;
  double by_pressure = 0.35;

  friend bool operator==(const lookahead_weights&, const lookahead_weights&) = default;
};

/// Each weight with its name in files.
inline constexpr auto lookahead_weight_names =
    std::to_array<std::pair<std::string_view, double lookahead_weights::*>>({
        {"excess_ride", &lookahead_weights::excess_ride},
        {"busy", &lookahead_weights::busy},
        {"pickup_wait", &lookahead_weights::pickup_wait},
        {"remoteness", &lookahead_weights::remoteness},
        {"worth", &lookahead_weights::worth},
        {"horizon", &lookahead_weights::horizon},
        {"useless", &lookahead_weights::useless},
        {"waiting", &lookahead_weights::waiting},
        {"coverage", &lookahead_weights::coverage},
        {"crowding", &lookahead_weights::crowding},
        {"doubt", &lookahead_weights::doubt},
        {"reversed", &lookahead_weights::reversed},
        {"mixed", &lookahead_weights::mixed},
        {"scatter", &lookahead_weights::scatter},
        {"move_cost", &lookahead_weights::move_cost},
        {"always_worth", &lookahead_weights::always_worth},
        {"spare", &lookahead_weights::spare},
        {"by_backlog", &lookahead_weights::by_backlog},
        {"by_pressure", &lookahead_weights::by_pressure},
    });

}  // namespace routecast
