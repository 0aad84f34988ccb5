// Ride pooling on a map: booked trips, and the parameters of the service.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "routecast/dispatch/simulate.hpp"
#include "routecast/metric/great_circle.hpp"

namespace routecast {

struct trip {
  std::string id;
  double booked = 0;  ///< minutes from the first booking
  lat_lon origin;
  lat_lon destination;
  std::int32_t passengers = 1;
};

inline constexpr double default_battery_capacity = 14.85;  ///< kWh

/// Times are in minutes and energy is in kWh.
struct service_terms {
  std::size_t vehicles = 10;
  std::int32_t seats = 15;
  double speed = 17;       ///< km/h along the great circle
  double max_wait = 15;    ///< from booking to pickup
  double max_detour = 10;  ///< by which a ride may exceed the direct drive
  double service = 0.5;    ///< at each pickup and drop-off
  /// The capacity. By default it is `default_battery_capacity` with stations, and unlimited without.
  std::optional<double> battery{};
  double drain = 0.0715;  ///< per minute driven
  std::vector<station<lat_lon>> stations{};
  /// Where all vehicles start. Without it they are spread over the trips' drop-offs.
  std::optional<lat_lon> depot{};

  double get_battery_capacity() const {
    return battery.value_or(stations.empty() ? infinity : default_battery_capacity);
  }
};

/// Returns up to `count` trips from index `first`, with times counted from the first of them.
inline std::vector<trip> run_of(std::span<const trip> trips, std::size_t first, std::size_t count) {
  const auto rest = trips.subspan(std::min(first, trips.size()));
  const auto part = rest.first(std::min(count, rest.size()));
  std::vector<trip> run(part.begin(), part.end());
  for (trip& trip : run) trip.booked -= part.front().booked;
  return run;
}

/// Returns `trips` as bookings under `travel`. `get_place(lat_lon)` converts a position.
template <Metric M>
std::vector<booking<typename M::place>> bookings_for(std::span<const trip> trips, const service_terms& terms,
                                                     const M& travel, auto&& get_place) {
  std::vector<booking<typename M::place>> bookings;
  bookings.reserve(trips.size());
  for (const trip& trip : trips) {
    const typename M::place origin = get_place(trip.origin), destination = get_place(trip.destination);
    bookings.push_back({trip.booked,
                        {.pickup = {origin, {trip.booked, trip.booked + terms.max_wait}, terms.service},
                         .dropoff = {destination, {}, terms.service},
                         .load = trip.passengers,
                         .max_ride = travel(origin, destination) + terms.max_detour}});
  }
  return bookings;
}

inline std::vector<booking<lat_lon>> bookings_for(std::span<const trip> trips, const service_terms& terms) {
  return bookings_for(trips, terms, great_circle{terms.speed}, std::identity{});
}

/// Returns the fleet of `terms` with `trips`, which are in booking order, under `travel`.
/// `get_place(lat_lon)` converts a position. Throws `input_error` for invalid terms.
template <Metric M>
scenario<M> make_scenario(std::span<const trip> trips, const service_terms& terms, M travel,
                          auto&& get_place) {
  const validator test("service terms");
  test.require(terms.vehicles > 0, "the fleet is empty");
  test.require(terms.vehicles <= max_vehicles, "{} vehicles are past the limit of {}", terms.vehicles,
               max_vehicles);
  test.require_amount("speed", terms.speed);
  test.require(terms.speed > 0, "speed must be > 0, got 0");
  test.require_load("seats", terms.seats);
  test.require_limit("max_wait", terms.max_wait);
  test.require_limit("max_detour", terms.max_detour);
  test.require_amount("service", terms.service);
  const battery battery{.capacity = terms.get_battery_capacity(), .drain = terms.drain};
  validate(battery, test);

  scenario<M> result{{.travel = std::move(travel), .weights = {0.75, 0.25}}};
  for (const auto& [place, rate, window, service, max_visits, plugs, taken] : terms.stations)
    result.setting.stations.push_back({get_place(place), rate, window, service, max_visits, plugs, taken});
  for (std::size_t v = 0; v < terms.vehicles; ++v) {
    const lat_lon spread = trips.empty() ? lat_lon{} : trips[v * trips.size() / terms.vehicles].destination;
    result.setting.vehicles.push_back(
        {.start = get_place(terms.depot.value_or(spread)), .capacity = terms.seats, .battery = battery});
  }
  const auto in_range = [&](const auto& station) {
    return std::ranges::any_of(result.setting.vehicles, [&](const auto& vehicle) {
      return station.usable() &&
             result.setting.travel(vehicle.start, station.place) * terms.drain <= battery.capacity;
    });
  };
  test.require(
      terms.stations.empty() || trips.empty() || std::ranges::any_of(result.setting.stations, in_range),
      "no station with a plug is within a full battery's range of the fleet; are its coordinates right?");
  result.bookings = bookings_for(trips, terms, result.setting.travel, get_place);
  return result;
}

/// The same along the great circle, at `terms.speed`.
inline scenario<great_circle> make_scenario(std::span<const trip> trips, const service_terms& terms) {
  return make_scenario(trips, terms, great_circle{terms.speed}, std::identity{});
}

}  // namespace routecast
