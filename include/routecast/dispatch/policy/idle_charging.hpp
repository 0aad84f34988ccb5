#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/dispatch/state/fleet_state.hpp"

namespace routecast {

/// Sends an idle vehicle with a low battery to the station where it can charge soonest. It stays available
/// there unless it arrived under `low`, since it would then soon have to drive back.
struct idle_charging {
  // Each is a fraction of the battery's capacity.
  double below = 0.95;   ///< under which it drives to a station
  double low = 0.35;     ///< under which it is then unavailable
  double release = 0.6;  ///< at which it is available again

  template <Metric M>
  errand<typename M::place> operator()(const fleet_store<M>& fleet, vehicle_id v) const {
    const battery& battery = fleet.vehicles()[v].state.battery;
    if (!battery.limited() || battery.level >= below * battery.capacity) return {};
    const bool held = battery.level < low * battery.capacity;
    return {.charge_at = best_station(fleet, v), .release_level = held ? release * battery.capacity : 0};
  }

  /// Returns the best station for vehicle `v`, or `none` if it can reach none.
  template <Metric M>
  static std::size_t best_station(const fleet_store<M>& fleet, vehicle_id v) {
    const auto& state = fleet.vehicles()[v].state;
    const auto get_half_full_time = [&](std::size_t s, double soonest) {
      const auto& station = fleet.setting().stations[s];
      const double arrival = fleet.now() + fleet.travel(state.start, station.place);
      const double begin = std::max({arrival, station.window.earliest, estimate_free_plug(fleet, s)});
      // Counting the time to half fill it lets a fast station win from a little farther away.
      const double ready = begin + (state.battery.capacity - state.battery.level) / (2 * station.rate);
      const bool is_suitable =
          ready <= soonest && begin <= station.window.latest && fleet.can_reposition(v, station.place, true);
      return is_suitable ? ready : infinity;
    };
    return fleet.stations()
        .soonest(fleet.setting().travel, state.start, fleet.now(), get_half_full_time)
        .station;
  }

 private:
  /// Returns when station `s` has a free plug, if every vehicle in its queue charges until it is full.
  template <Metric M>
  static double estimate_free_plug(const fleet_store<M>& fleet, std::size_t s) {
    const auto& station = fleet.setting().stations[s];
    if (fleet.get_queue(s).size() < station.plugs) return 0;
    std::vector<double> free(station.plugs, fleet.now());
    for (const vehicle_id v : fleet.get_queue(s)) {
      const auto& vehicle = fleet.vehicles()[v];
      double& plug = *std::ranges::min_element(free);
      plug = std::max(plug, vehicle.free_at()) +
             (vehicle.state.battery.capacity - vehicle.level_at(fleet.now())) / station.rate;
    }
    return std::ranges::min(free);
  }
};

}  // namespace routecast
