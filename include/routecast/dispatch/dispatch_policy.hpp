#pragma once

#include <concepts>
#include <span>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/dispatch/state/fleet_state.hpp"
#include "routecast/metric/cached_metric.hpp"

namespace routecast {

/// Gives each booking its final answer at once. `answer` returns true only after it has applied a snapshot
/// that serves the request; otherwise every itinerary must still serve what it did.
template <class P, class M, class Rules = no_rules>
concept InstantPolicy =
    requires(P policy, fleet_state<live_metric<M>, Rules>& fleet, request_id booking, random_engine& random) {
      { policy.answer(fleet, booking, random) } -> std::same_as<bool>;
    };

/// Lets bookings wait for the next multiple of `interval()`. `decide` then returns those that it has put in
/// itineraries, which must still serve what they did. The others are refused.
template <class P, class M, class Rules = no_rules>
concept BatchPolicy = requires(P policy, fleet_state<live_metric<M>, Rules>& fleet,
                               std::span<const request_id> waiting, random_engine& random) {
  { policy.interval() } -> std::convertible_to<double>;
  { policy.decide(fleet, waiting, random) } -> std::same_as<std::vector<request_id>>;
};

/// Four members are optional. `errand(fleet, vehicle, random)` directs an idle vehicle, instead of
/// `idle_charging`; with no new bookings it must eventually stop every vehicle. `improve(fleet, random)` uses
/// the time between bookings. A policy that stores bookings has `forget_last_booking(fleet)`, for when
/// `answer` throws, and `transfer(archive)`, to be saved.
template <class P, class M, class Rules = no_rules>
concept DispatchPolicy = Metric<M> && (InstantPolicy<P, M, Rules> || BatchPolicy<P, M, Rules>);

}  // namespace routecast
