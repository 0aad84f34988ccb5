#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/dispatch/policy/idle_charging.hpp"
#include "routecast/metric/point_grid.hpp"
#include "routecast/pooling/priced_assigner.hpp"

namespace routecast {

/// Sends idle vehicles to where riders were refused, one to each, with the least driving in all.
template <Metric M>
class rebalancer {
 public:
  using place = typename M::place;

  /// Under a `ContinuousMetric`, vehicles move in legs of about `leg`, and can be diverted after each.
  explicit rebalancer(double leg) : leg_(leg) {}

  template <class Rules>
  static void send(fleet_state<M, Rules>& fleet, std::span<const place> refused) {
    if (refused.empty()) return;
    std::vector<vehicle_id> spare;
    for (vehicle_id v = 0; v < fleet.vehicles().size(); ++v) {
      if (can_go(fleet, v)) spare.push_back(v);
    }
    if (spare.empty()) return;
    const assignment_problem problem = matching(fleet, spare, refused);
    const assignment chosen = priced_assigner{}(problem);
    for (std::size_t k = 0; k < spare.size(); ++k) {
      for (const std::uint32_t r : problem.requests_of(chosen[k])) fleet.call(spare[k], refused[r]);
    }
  }

  /// Returns the next leg of vehicle `v`. With no heading or a low battery, `idle_charging` decides.
  errand<place> get_errand(const fleet_store<M>& fleet, vehicle_id v) const {
    const errand<place> charging = idle_charging{}(fleet, v);
    if (fleet.vehicles()[v].heading.empty()) return charging;
    const place& target = fleet.vehicles()[v].heading.front();
    const place& here = fleet.vehicles()[v].state.start;
    if (fleet.travel(here, target) == 0 || needs_charge(charging) || !fleet.can_reposition(v, target))
      return charging;
    const auto part = fleet.get_leg_end(here, target, leg_);
    return {.move_to = part.value_or(target), .keeps_heading = part.has_value()};
  }

 private:
  static constexpr std::size_t choices = 8;

  static bool needs_charge(const errand<place>& charging) {
    return charging.charge_at != none && charging.release_level > 0;
  }

  /// With no station, what a vehicle spends on moving is taken from later riders.
  static bool can_go(const fleet_store<M>& fleet, vehicle_id v) {
    const auto& vehicle = fleet.vehicles()[v];
    const battery& battery = vehicle.state.battery;
    return vehicle.idle() && vehicle.is_on_duty(fleet.now()) && !vehicle.state.locked && !vehicle.session &&
           vehicle.heading.empty() && (fleet.can_charge() || battery.level >= 0.7 * battery.capacity);
  }

  /// Offers each place its nearest few vehicles, or else the nearest that earlier places left free.
  static assignment_problem matching(const fleet_store<M>& fleet, std::span<const vehicle_id> spare,
                                     std::span<const place> refused) {
    assignment_problem problem;
    for (std::size_t k = 0; k < spare.size(); ++k) problem.start.push_back(problem.add(k, 0, {}));
    point_grid all;
    for (std::size_t k = 0; k < spare.size(); ++k)
      all.set(k, fleet.locate(fleet.vehicles()[spare[k]].state.start));
    point_grid free = all;
    point_grid::ranking offers;
    point_grid::ranking farther;
    const auto is_free = [&](const auto& offer) {
      return problem.requests_of(problem.start[offer.second]).empty();
    };
    double longest = 0;
    for (std::uint32_t r = 0; r < refused.size(); ++r) {
      const auto drive_of = [&](std::size_t k) {
        if (!fleet.can_reposition(spare[k], refused[r])) return infinity;
        return fleet.travel(fleet.vehicles()[spare[k]].state.start, refused[r]);
      };
      const point at = fleet.locate(refused[r]);
      all.nearest(at, 0, choices, drive_of, offers);
      if (offers.size() == choices && free.size() > 0 && std::ranges::none_of(offers, is_free)) {
        free.nearest(at, 0, 1, drive_of, farther);
        offers.insert(offers.end(), farther.begin(), farther.end());
      }
      bool matched = false;
      for (const auto& offer : offers) {
        const auto& [drive, k] = offer;
        const std::size_t option = problem.add(k, drive, std::array{r});
        longest = std::max(longest, drive);
        if (matched || !is_free(offer)) continue;
        problem.start[k] = option;
        free.erase(k);
        matched = true;
      }
    }
    problem.refusal.assign(refused.size(), 2 * longest);
    return problem;
  }

  double leg_;
};

}  // namespace routecast
