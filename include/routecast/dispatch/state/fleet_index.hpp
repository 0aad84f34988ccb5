#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "routecast/dispatch/chart.hpp"
#include "routecast/dispatch/state/itinerary_gaps.hpp"
#include "routecast/metric/point_grid.hpp"

namespace routecast {

/// Indices of the vehicles, so that no decision scans the fleet.
template <Metric M>
class fleet_index {
 public:
  using place = typename M::place;

  /// What a booking reads of each nearby vehicle. It is small, since a large fleet is bound by memory
  /// latency.
  struct summary {
    place start{};
    double available = 0;
    double latest_departure = 0;
    load capacity{};
    skill_set skills = 0;
    bool locked = false;
    bool idle = true;
    bool has_gaps = false;  ///< the metric is triangular, and the itinerary has no waypoint
    detail::itinerary_gaps<M> gaps{};
    std::int64_t discharge = 0;

    /// Returns when it could depart for a new request, or infinity if it is not on duty.
    double leaves(double now) const {
      return std::max(now, available) <= latest_departure ? std::max(now, available) : infinity;
    }
  };

  explicit fleet_index(place centre) : centre_(std::move(centre)) {}

  /// The vehicles in service, each where and when it is next free.
  const point_grid& grid() const { return grid_; }
  /// The subset that is idle, at no station, and not repositioning.
  const point_grid& get_idle_grid() const { return idle_; }
  point locate(const M& travel, const place& at) const { return chart(travel, centre_, at); }

  const summary& operator[](vehicle_id v) const { return entries_[v]; }

  /// The vehicles that have reserved a plug for a planned charge.
  const std::set<vehicle_id>& plug_holders() const { return plug_holders_; }

  /// Returns the sum of the batteries' depths of discharge.
  double get_total_discharge() const { return static_cast<double>(total_discharge_) / discharge_scale; }

  template <class RequestOf>
  void update(const problem<M>& setting, vehicle_id v, const live_vehicle<place>& vehicle,
              RequestOf&& request_of) {
    if (v >= entries_.size()) entries_.resize(v + 1);
    if (vehicle.retired) return erase(v);
    const battery& battery = vehicle.state.battery;
    const bool drains = battery.limited() && battery.capacity > 0;
    set_discharge(v, drains ? 1 - battery.level / battery.capacity : 0);
    plug_holders_.erase(v);
    if (vehicle.has_planned_session() ||
        std::ranges::count(vehicle.itinerary, stop_kind::charge, &stop::kind) > 0)
      plug_holders_.insert(v);
    const point at = locate(setting.travel, vehicle.state.start);
    grid_.set(v, at, vehicle.free_at());
    idle_.erase(v);
    if (vehicle.idle() && vehicle.heading.empty() && !vehicle.session) idle_.set(v, at, vehicle.free_at());
    summary& entry = entries_[v];
    entry.start = vehicle.state.start;
    entry.available = vehicle.available_at(0);
    entry.latest_departure = vehicle.latest_departure();
    entry.capacity = vehicle.state.capacity;
    entry.skills = vehicle.state.skills;
    entry.locked = vehicle.state.locked;
    entry.idle = vehicle.idle();
    entry.has_gaps = is_triangular(setting.travel) && vehicle.waypoints.empty();
    if (entry.has_gaps) entry.gaps.measure(setting, vehicle, request_of);
  }

  void erase(vehicle_id v) {
    if (v < entries_.size()) set_discharge(v, 0);
    grid_.erase(v);
    idle_.erase(v);
    plug_holders_.erase(v);
  }

 private:
  // Integer sums do not depend on their order, and do not drift.
  static constexpr double discharge_scale = 1e9;

  void set_discharge(vehicle_id v, double fraction) {
    total_discharge_ -=
        std::exchange(entries_[v].discharge, static_cast<std::int64_t>(fraction * discharge_scale));
    total_discharge_ += entries_[v].discharge;
  }

  place centre_;
  point_grid grid_;
  point_grid idle_;
  std::vector<summary> entries_;
  std::set<vehicle_id> plug_holders_;
  std::int64_t total_discharge_ = 0;
};

}  // namespace routecast
