// A city's earlier trips, as look-ahead uses them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "routecast/dispatch/city.hpp"
#include "routecast/guide/demand.hpp"

namespace routecast {

/// Returns a demand model of `history`. Trips that start more than `4 * terms.max_wait` from every vehicle,
/// such as another city's, are dropped: they would only draw vehicles away. `get_place(lat_lon)` converts a
/// position.
template <Metric M, class GetPlace = std::identity>
demand_model<M> demand_from(std::span<const trip> history, const service_terms& terms,
                            const problem<M>& setting, GetPlace get_place = {}) {
  auto bookings = bookings_for(history, terms, setting.travel, get_place);
  std::erase_if(bookings, [&](const auto& earlier) {
    return std::ranges::none_of(setting.vehicles, [&](const auto& vehicle) {
      return setting.travel(vehicle.start, earlier.request.pickup.place) <= 4 * terms.max_wait;
    });
  });
  return {setting.travel, bookings};
}

/// Splits `day` into runs of consecutive trips, and appends each to `episodes` twice: with the whole fleet
/// and with five eighths of it, so that tuning includes overload even if the day had little.
inline void add_episodes(std::span<const trip> day, service_terms terms,
                         std::vector<scenario<great_circle>>& episodes) {
  const std::size_t fleet = terms.vehicles;
  const std::size_t length = std::min(day.size(), std::max<std::size_t>(100, 6 * fleet));
  for (std::size_t first = 0; length > 0 && first + length <= day.size(); first += length) {
    const std::vector<trip> run = run_of(day, first, length);
    for (const std::size_t vehicles : {fleet, (5 * fleet + 7) / 8}) {
      terms.vehicles = vehicles;
      episodes.push_back(make_scenario(run, terms));
    }
  }
}

}  // namespace routecast
