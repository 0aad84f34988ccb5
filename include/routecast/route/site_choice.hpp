#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/route/plug_calendar.hpp"
#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// Where one route charges, takes its breaks and ends.
struct site_choice {
  struct charge {
    std::size_t after_fragment = 0;
    std::size_t station = 0;
    time_window plugged{};  ///< when it holds a plug, if the station shares them; otherwise unbounded
  };

  struct rest {
    std::size_t after_fragment = 0;
    std::size_t charges_before = 0;
  };

  std::vector<charge> charges;
  std::vector<rest> breaks;
  std::size_t depot_group = none;
  double detour = 0;  ///< driving beyond the route that never charges and ends at its nearest depot
  double end = 0;     ///< the earliest time at which the route ends with these sites

  /// Keeps the vectors' capacity, unlike assigning an empty choice.
  void clear() {
    charges.clear();
    breaks.clear();
    depot_group = none;
    detour = 0;
  }
};

/// The station visits, plug times and depot capacity that no route has reserved.
class residual_capacities {
 public:
  explicit residual_capacities(const problem_graph& graph) : stations_(graph.stations()) {
    for (const auto& station : stations_) {
      for (const time_window& taken : station.taken) calendar_.book(visits_.size(), taken);
      visits_.push_back(station.rate > 0 ? station.max_visits : 0);
    }
    for (const auto& group : graph.depot_groups()) depot_capacity_.push_back(group.max_vehicles);
  }

  std::size_t station_visits(std::size_t station) const { return visits_[station]; }
  std::size_t get_depot_capacity(std::size_t group) const { return depot_capacity_[group]; }
  bool has_free_station() const {
    return std::ranges::any_of(visits_, [](std::size_t visits) { return visits > 0; });
  }

  /// Calls `visit(slot)` for each maximal interval with a free plug that overlaps `requested`.
  template <class Visit>
  void for_each_slot(std::size_t station, const time_window& requested, Visit&& visit) const {
    calendar_.for_each_slot(station, stations_[station].shared_plugs, requested, visit);
  }

  bool can_reserve(const site_choice& choice) const {
    const auto is_free = [&](const site_choice::charge& charge) {
      const auto requested =
          std::ranges::count(choice.charges, charge.station, &site_choice::charge::station);
      const station_rules& station = stations_[charge.station];
      if (static_cast<std::size_t>(requested) > visits_[charge.station]) return false;
      // An unbounded session is never booked, so it would not reserve a shared plug.
      return !station.shares_plugs() ||
             (charge.plugged.latest < infinity &&
              calendar_.is_free(charge.station, station.shared_plugs, charge.plugged));
    };
    return std::ranges::all_of(choice.charges, is_free) &&
           (choice.depot_group == none || depot_capacity_[choice.depot_group] > 0);
  }

  void take(const site_choice& choice) {
    for (const auto& charge : choice.charges) {
      --visits_[charge.station];
      if (charge.plugged.latest < infinity) calendar_.book(charge.station, charge.plugged);
    }
    if (choice.depot_group != none) --depot_capacity_[choice.depot_group];
  }

  void release_sites(const site_choice& choice) {
    for (const auto& charge : choice.charges) {
      ++visits_[charge.station];
      if (charge.plugged.latest < infinity) calendar_.cancel(charge.station, charge.plugged);
    }
    if (choice.depot_group != none) ++depot_capacity_[choice.depot_group];
  }

 private:
  std::span<const station_rules> stations_;
  std::vector<std::size_t> visits_;
  std::vector<std::size_t> depot_capacity_;
  plug_calendar calendar_;
};

}  // namespace routecast
