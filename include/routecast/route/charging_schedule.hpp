// The start time and charging times of a route whose stations are already chosen.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "routecast/route/state_of_charge_function.hpp"

namespace routecast::detail {

/// Returns the segment for connecting at `station`, within a `slot` in which a plug is free.
inline duration_segment make_plug_in_segment(const node& station, const time_window& slot) {
  return {std::max(station.earliest, slot.earliest), std::min(station.latest, slot.latest - station.service),
          station.service, 0};
}

/// A break may be taken anywhere along a leg. That is the same as spending its time before the leg, however
/// early, and beginning the next stop no sooner than `earliest_end_of` it.
inline duration_segment make_break_segment(const driver_break& rest) {
  return {0, rest.window.latest, rest.duration, 0};
}
inline double earliest_end_of(const driver_break& rest) { return rest.window.earliest + rest.duration; }

/// Returns the earliest start that satisfies `vehicle.max_duration`, if the route is feasible.
inline std::optional<double> earliest_start(std::span<const stage> stages, const vehicle_rules& vehicle) {
  const auto compute_overrun = [&](double start) {
    state_of_charge_function soc(start, vehicle.battery.initial_level());
    for (const stage& stage : stages) {
      if (!soc.advance(stage)) return infinity;
      soc.charge(stage, vehicle.battery.capacity);
    }
    return soc.earliest() - start - vehicle.max_duration;
  };
  double start = stages.front().segment.earliest;
  double overrun = compute_overrun(start);
  if (overrun == infinity) return std::nullopt;
  // The overrun is convex and piecewise linear in the start, so secant steps never pass its first root.
  for (double step = overrun;
       overrun > feasibility_tolerance + get_rounding_error(start + vehicle.max_duration);) {
    const double next = compute_overrun(start + step);
    if (next > overrun - feasibility_tolerance / 100) return std::nullopt;
    start += step;
    step *= next / (overrun - next);
    overrun = next;
  }
  return start;
}

/// Returns the minimal charging time after each stage of a feasible route, preferring faster stations.
inline std::vector<double> charging_times(std::span<const stage> stages, const battery& battery,
                                          double start) {
  std::vector<double> times(stages.size());
  if (!battery.limited()) return times;
  std::vector<state_of_charge_function> arrivals;
  state_of_charge_function soc(start, battery.initial_level());
  for (const stage& stage : stages) {
    soc.advance(stage);
    arrivals.push_back(soc);
    soc.charge(stage, battery.capacity);
  }
  double deadline = soc.earliest();
  double needed = 0;
  for (std::size_t k = stages.size(); k-- > 0;) {
    const stage& stage = stages[k];
    if (stage.rate > 0) {
      deadline = std::min({deadline, stage.unplug_by, arrivals[k].get_time_at_rate(stage.rate)});
      // Time that a large timestamp rounds off a faster charge would take much longer to recover here.
      const double rounding = std::max(0.0, get_rounding_error(deadline) / 2 - feasibility_tolerance / 10);
      const double arrival_level = std::min(needed, arrivals[k].level_at(deadline + rounding));
      times[k] = (needed - arrival_level) / stage.rate;
      needed = arrival_level;
    }
    deadline = std::min(deadline - stage.segment.duration, stage.segment.latest) - stage.approach;
    needed += stage.energy;
  }
  return times;
}

}  // namespace routecast::detail
