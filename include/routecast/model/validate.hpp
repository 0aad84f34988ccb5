#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/metric/place_index.hpp"
#include "routecast/model/problem.hpp"
#include "routecast/model/validator.hpp"

namespace routecast {

inline constexpr std::size_t max_requests = 1'000'000;
inline constexpr std::size_t max_vehicles = 100'000;
inline constexpr std::size_t max_breaks = 16;  ///< of one vehicle
inline constexpr std::uint32_t max_priority = 1'000'000;
template <Metric M>
void validate(const M& travel, const request<typename M::place>& request, const validator& test) {
  test.require_place("pickup.place", travel, request.pickup.place);
  test.require_place("dropoff.place", travel, request.dropoff.place);
  // Other metrics are tested at every call.
  if constexpr (TriangularMetric<M> && !detail::Expensive<M>) {
    const double direct = travel(request.pickup.place, request.dropoff.place);
    test.require(direct >= 0, "the travel time from pickup.place to dropoff.place must be >= 0, got {}",
                 direct);
  }
  test.require_window("pickup.window", request.pickup.window);
  test.require_window("dropoff.window", request.dropoff.window);
  test.require_amount("pickup.service", request.pickup.service);
  test.require_amount("dropoff.service", request.dropoff.service);
  test.require_load("load", request.load);
  test.require_limit("max_ride", request.max_ride);
  if (!request.required()) test.require_amount("penalty", request.penalty);
  test.require_value(request.priority <= max_priority, "priority", request.priority, "<= {}", max_priority);
  test.require_value(request.priority == 0 || request.required(), "priority", request.priority,
                     "0 for a request with a penalty");
}

inline void validate(const battery& battery, const validator& test) {
  test.require_limit("battery.capacity", battery.capacity);
  test.require_limit("battery.level", battery.level);
  test.require_amount("battery.drain", battery.drain);
  test.require_amount("battery.final_level", battery.final_level);
  test.require_amount("battery.plugged_rate", battery.plugged_rate);
  if (battery.level < infinity) {
    test.require_value(battery.limited(), "battery.level", battery.level,
                       "unset while battery.capacity is unlimited");
    test.require_value(battery.level <= battery.capacity, "battery.level", battery.level,
                       "<= battery.capacity ({})", battery.capacity);
  }
  test.require_value(battery.final_level <= battery.capacity, "battery.final_level", battery.final_level,
                     "<= battery.capacity ({})", battery.capacity);
  test.require_amount("battery.reserve", battery.reserve);
  test.require_value(battery.reserve <= battery.initial_level(), "battery.reserve", battery.reserve,
                     "<= battery.level ({})", battery.initial_level());
}

inline void validate(const std::vector<driver_break>& breaks, const time_window& shift,
                     const validator& test) {
  test.require(breaks.size() <= max_breaks, "breaks must have at most {} entries, got {}", max_breaks,
               breaks.size());
  double free = shift.earliest;
  for (std::size_t k = 0; k < breaks.size(); ++k) {
    const auto& [window, duration] = breaks[k];
    const std::string field = fmt::format("breaks[{}]", k);
    test.require_window(field + ".window", window);
    test.require_amount(field + ".duration", duration);
    test.require_value(duration > 0, field + ".duration", duration, "> 0");
    const double begin = std::max(free, window.earliest);
    free = begin + duration;
    test.require(begin <= window.latest && free <= shift.latest,
                 "{} with window [{}, {}] does not fit in the shift after the breaks before it", field,
                 window.earliest, window.latest);
  }
}

/// A vehicle on its own, apart from the depots, stations and requests that it names.
template <Metric M>
void validate(const M& travel, const vehicle<typename M::place>& vehicle, const validator& test) {
  test.require_place("start", travel, vehicle.start);
  test.require_load("capacity", vehicle.capacity);
  test.require_window("shift", vehicle.shift);
  test.require_limit("latest_start", vehicle.latest_start);
  test.require_value(vehicle.latest_start >= vehicle.shift.earliest, "latest_start", vehicle.latest_start,
                     ">= shift.earliest ({})", vehicle.shift.earliest);
  test.require_limit("max_duration", vehicle.max_duration);
  test.require_amount("fixed_cost", vehicle.fixed_cost);
  validate(vehicle.battery, test);
  validate(vehicle.breaks, vehicle.shift, test);
}

namespace detail {

/// Stands for a metric during validation, which asks only for the time from a place to itself. It asks an
/// expensive metric once for each place.
template <Metric M>
class self_travel_cache {
 public:
  using place = typename M::place;

  explicit self_travel_cache(const M& metric) : metric_(&metric) {}

  double operator()(const place& at, const place& /*same*/) const {
    const std::size_t known_count = places_.size();
    return places_.get_index(at) < known_count ? 0 : (*metric_)(at, at);
  }

  bool contains(const place& at) const {
    if constexpr (requires { metric_->contains(at); }) return metric_->contains(at);
    return true;
  }

 private:
  const M* metric_;
  mutable place_index<place> places_;
};

/// Riders aboard and committed stops name each request on one vehicle only, pickup before drop-off.
template <Metric M>
void validate_live_state(const problem<M>& problem) {
  std::vector<vehicle_id> carrier(problem.requests.size(), none);
  std::vector<bool> delivered(problem.requests.size());
  for (vehicle_id v = 0; v < problem.vehicles.size(); ++v) {
    const validator test{vehicle_ref(v)};
    const auto& vehicle = problem.vehicles[v];
    const auto board = [&](request_id r) {
      test.require(r < carrier.size(), "there is no request {}", r);
      test.require(carrier[r] == none, "{} is already aboard or committed to {}", request_ref(r),
                   vehicle_ref(carrier[r]));
      carrier[r] = v;
      const auto& request = problem.requests[r];
      test.require(request.locked_to == none || request.locked_to == v, "{} is locked to {}", request_ref(r),
                   vehicle_ref(request.locked_to));
      test.require((request.needs & ~vehicle.skills) == 0, "skills lacks one that {} needs", request_ref(r));
    };
    for (const auto& [r, boarded] : vehicle.aboard) {
      board(r);
      test.require_amount("aboard.boarded", boarded);
      test.require(boarded <= vehicle.shift.earliest, "{} boards after shift.earliest ({}), at {}",
                   request_ref(r), vehicle.shift.earliest, boarded);
    }
    for (const auto& [kind, r] : vehicle.committed) {
      if (kind == stop_kind::pickup) {
        board(r);
        continue;
      }
      test.require(kind == stop_kind::dropoff, "only pickups and drop-offs can be committed");
      test.require(r < carrier.size() && carrier[r] == v && !delivered[r],
                   "{} is not aboard at its committed drop-off", request_ref(r));
      delivered[r] = true;
    }
  }
}

}  // namespace detail

/// Throws `input_error`, naming the part and the cause, unless the problem is well formed.
/// A request that merely cannot be served is well formed.
template <Metric M>
void validate(const problem<M>& problem) {
  if (problem.requests.size() > max_requests || problem.vehicles.size() > max_vehicles) {
    throw limit_error("a problem may have at most {} requests and {} vehicles", max_requests, max_vehicles);
  }
  const std::conditional_t<detail::Expensive<M>, detail::self_travel_cache<M>, const M&> travel(
      problem.travel);
  const validator whole("problem");
  whole.require(!problem.vehicles.empty(), "the fleet is empty");
  whole.require_amount("weights.driving", problem.weights.driving);
  whole.require_amount("weights.excess_ride", problem.weights.excess_ride);
  for (std::size_t d = 0; d < problem.depots.size(); ++d) {
    const validator test{depot_ref(d)};
    test.require_place("place", travel, problem.depots[d].place);
    test.require_window("window", problem.depots[d].window);
  }
  for (std::size_t s = 0; s < problem.stations.size(); ++s) {
    const validator test{station_ref(s)};
    test.require_place("place", travel, problem.stations[s].place);
    test.require_window("window", problem.stations[s].window);
    test.require_amount("rate", problem.stations[s].rate);
    test.require_amount("service", problem.stations[s].service);
    for (const time_window& taken : problem.stations[s].taken) test.require_window("taken", taken);
  }
  for (request_id r = 0; r < problem.requests.size(); ++r) {
    const validator test{request_ref(r)};
    validate(travel, problem.requests[r], test);
    const vehicle_id v = problem.requests[r].locked_to;
    test.require(v == none || v < problem.vehicles.size(), "there is no vehicle {}", v);
  }
  for (vehicle_id v = 0; v < problem.vehicles.size(); ++v) {
    const validator test{vehicle_ref(v)};
    const auto& vehicle = problem.vehicles[v];
    validate(travel, vehicle, test);
    test.require(!vehicle.battery.must_reach_station ||
                     std::ranges::any_of(problem.stations, &station<typename M::place>::usable),
                 "there is no station to reach");
    for (const std::size_t d : vehicle.end_depots)
      test.require(d < problem.depots.size(), "there is no depot {}", d);
  }
  detail::validate_live_state(problem);
}

}  // namespace routecast
