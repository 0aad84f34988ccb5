#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/route/route_end.hpp"
#include "routecast/route/site_memo.hpp"
#include "routecast/route/site_search.hpp"

namespace routecast::detail {

/// Chooses a route's charging stops, breaks and end depot for the least extra driving, from the sites that
/// are still free. It searches only if the route needs a stop and is not in the memo.
template <Metric M>
class site_planner {
 public:
  explicit site_planner(const instance<M>& instance)
      : instance_(&instance),
        shares_plugs_(std::ranges::any_of(instance.stations(), &station_rules::shares_plugs)),
        search_(instance, shares_plugs_) {}

  /// A route without its charging stops, breaks and end.
  struct route_summary {
    vehicle_id vehicle;
    duration_segment segment;  ///< from the start through `last`
    node_id last;
    std::size_t first_gap;  ///< no station may come before it
  };

  /// Whether there is a choice with a detour below `max_detour`. `fragments()` is called only if the
  /// route has to charge or rest.
  template <class Fragments>
  bool plan(const route_summary& route, const residual_capacities& free, double max_detour,
            Fragments&& fragments) {
    vehicle_ = &instance_->vehicle(route.vehicle);
    best_.detour = max_detour;
    const battery& battery = vehicle_->battery;
    const bool rests = !vehicle_->breaks.empty();
    if (!rests) {
      const bool is_final = finish_without_charging(route, free) || !battery.limited() ||
                            (battery.plugged_rate == 0 && !free.has_free_station());
      if (is_final) return best_.detour < max_detour;
    }
    const std::span<const fragment> all = fragments();
    const bool is_cacheable = !rests && !shares_plugs_ && !vehicle_->is_relaxed;
    const std::uint64_t key =
        is_cacheable ? site_memo::key(*instance_, route.vehicle, route.first_gap, all, free) : 0;
    if (!is_cacheable || !memo_.lookup(key, max_detour, best_)) {
      search_.improve(*vehicle_, all, route.first_gap, free, best_);
      if (is_cacheable) memo_.store(key, best_.detour < max_detour, best_);
    }
    return best_.detour < max_detour;
  }

  /// The last plan's choice, without the times at which it holds plugs.
  const site_choice& choice() const { return best_; }

  /// The same with those times, as a route must have it to take the sites.
  const site_choice& timed_choice() {
    if (std::ranges::any_of(best_.charges, [&](const auto& charge) { return is_shared(charge); }))
      time_plugs();
    return best_;
  }

 private:
  bool is_shared(const site_choice::charge& charge) const {
    return instance_->stations()[charge.station].shares_plugs();
  }

  bool finish_without_charging(const route_summary& route, const residual_capacities& free) {
    const battery& battery = vehicle_->battery;
    return try_ends(*instance_, *vehicle_, free, route.last, 0, best_, [&](const route_end& end) {
      const double energy = battery.drain * (route.segment.driving + end.drive) + end.energy_left;
      if (energy > battery.initial_level() + feasibility_tolerance) return false;
      const duration_segment whole = route.segment.concatenate(end.drive, end.closing);
      if (!whole.feasible() || whole.duration > vehicle_->max_duration + feasibility_tolerance) return false;
      best_.clear();
      best_.end = whole.earliest_end();
      return true;
    });
  }

  void time_plugs() {
    const std::span<const stage> route = search_.best_stages();
    double time = earliest_start(route, *vehicle_).value_or(route.front().segment.earliest);
    const std::vector<double> charging = charging_times(route, vehicle_->battery, time);
    auto charge = best_.charges.begin();
    for (std::size_t k = 0; k < route.size(); time += charging[k++]) {
      const stage& stage = route[k];
      time = std::max(time + stage.approach, stage.segment.earliest) + stage.segment.duration;
      if (k == 0 || stage.rate == 0) continue;
      if (is_shared(*charge)) {
        const node& station = instance_->node(instance_->station_node(charge->station));
        charge->plugged = {std::min(time - station.service, station.latest),
                           std::min(time + charging[k], stage.unplug_by)};
      }
      ++charge;
    }
  }

  const instance<M>* instance_;
  const vehicle_rules* vehicle_ = nullptr;
  bool shares_plugs_;
  site_search<M> search_;
  site_memo memo_;
  site_choice best_;
};

}  // namespace routecast::detail
