#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "routecast/dispatch/city.hpp"
#include "routecast/road/road_metric.hpp"

namespace routecast {

/// Converts positions to places at which a vehicle can arrive and leave again. Any other is off the network.
struct road_snapper {
  const road_network* network;
  double max_metres = default_max_snap_metres;

  road_place operator()(const lat_lon& position) const {
    const snapped_place snapped = network->snap({position.lat(), position.lon()}, max_metres);
    return snapped.is_connected ? snapped.place : road_place{snapped.place.position};
  }
};

struct road_scenario : scenario<road_metric> {
  std::vector<std::string> notes{};  ///< sentences on the positions that are not on a connected road
};

/// Returns the fleet of `terms` with `trips` on roads, each position at the nearest point of a road within
/// `max_snap_metres`. A trip with an end that has no such point, or only one that is cut off from the
/// network, is listed in the notes, and will be refused as unreachable. No vehicle starts at such a drop-off.
/// @throws input_error for invalid terms, a depot or station with no such point, or if no trip has both.
inline road_scenario make_road_scenario(std::span<const trip> trips, const service_terms& terms,
                                        const road_metric& travel,
                                        double max_snap_metres = default_max_snap_metres) {
  validator("service terms").require_limit("max_snap_metres", max_snap_metres);
  double max_moved = 0;
  const auto find_fault = [&](const lat_lon& position) {
    const snapped_place snapped = travel.network().snap({position.lat(), position.lon()}, max_snap_metres);
    if (snapped.is_connected) max_moved = std::max(max_moved, snapped.metres);
    return snapped.is_connected ? "" : describe(snapped);
  };
  for (std::size_t s = 0; s < terms.stations.size(); ++s) {
    if (const std::string fault = find_fault(terms.stations[s].place); !fault.empty())
      throw input_error("station {} is {}", s, fault);
  }
  if (const std::string fault = terms.depot ? find_fault(*terms.depot) : ""; !fault.empty())
    throw input_error("the depot is {}", fault);

  std::vector<std::size_t> usable;
  std::string examples;
  for (std::size_t k = 0; k < trips.size(); ++k) {
    const std::string origin = find_fault(trips[k].origin);
    const std::string fault = origin.empty() ? find_fault(trips[k].destination) : origin;
    if (fault.empty()) {
      usable.push_back(k);
    } else if (k - usable.size() < 10) {
      examples += fmt::format(" Trip {} {} {}.", trips[k].id, origin.empty() ? "ends" : "starts", fault);
    }
  }
  if (usable.empty() && !trips.empty())
    throw input_error("no trip has both ends on the road network.{}", examples);

  // A vehicle that would start off the network starts at the drop-off of the next trip that is on it.
  std::vector<trip> starts;
  for (std::size_t v = 0; v < std::min(terms.vehicles, max_vehicles) && !trips.empty(); ++v) {
    const auto next = std::ranges::lower_bound(usable, v * trips.size() / terms.vehicles);
    starts.push_back(trips[next == usable.end() ? usable.back() : *next]);
  }
  const road_snapper snap{&travel.network(), max_snap_metres};
  road_scenario result{make_scenario(starts, terms, travel.tabulate_nodes(), snap)};
  result.bookings = bookings_for(trips, terms, travel, snap);
  if (max_moved >= 1) result.notes.push_back(describe_snapping(max_moved));
  if (usable.size() < trips.size())
    result.notes.push_back(
        fmt::format("{} of {} trips are refused for an end that is off the road network.{}",
                    trips.size() - usable.size(), trips.size(), examples));
  return result;
}

}  // namespace routecast
