#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

#include "routecast/dispatch/state/fleet_store.hpp"
#include "routecast/model/problem.hpp"
#include "routecast/pooling/trip_table.hpp"

namespace routecast {

/// Fills a `trip_table` from the model's vehicles and requests, which must outlive it.
template <Metric M>
class vehicle_table : public trip_table {
 public:
  using place = typename M::place;

  /// `fleet` finds the nearest station. It may be null unless a battery has `must_reach_station`.
  explicit vehicle_table(const fleet_store<M>* fleet = nullptr) : fleet_(fleet) {}

  /// Clears the table and sizes it for `max_jobs`. `vehicle` is available at `ready` with battery `level`,
  /// and ends at its first end depot, if any. `request_of(id)` returns the request of a rider aboard.
  template <class RequestOf>
  void reset(const problem<M>& setting, const vehicle<place>& vehicle, double now, double ready, double level,
             std::size_t max_jobs, RequestOf&& request_of) {
    setting_ = &setting;
    now_ = now;
    end_depot_ = vehicle.end_depots.empty() ? nullptr : &setting.depots[vehicle.end_depots.front()];
    const battery& battery = vehicle.battery;
    const bool drains = battery.limited() && battery.drain > 0;
    needs_station_ = drains && battery.must_reach_station;
    assert(fleet_ != nullptr || !needs_station_);
    const double min_final_level = std::max(battery.final_level, battery.reserve);
    range = drains ? (level - min_final_level) / battery.drain + tolerance : infinity;
    // A trip does not charge, so even without drain it cannot end above `level`.
    if (!drains && level + tolerance < min_final_level) range = -infinity;
    room = vehicle.capacity;
    fixed_cost = vehicle.fixed_cost;
    driving_weight = setting.weights.driving;
    delay_weight = setting.weights.excess_ride;

    double latest_end = std::min(vehicle.shift.latest, ready + vehicle.max_duration);
    if (end_depot_) latest_end = std::min(latest_end, end_depot_->window.latest);
    // The route lasts until the depot opens, however early the vehicle arrives.
    if (end_depot_ && latest_end < end_depot_->window.earliest) latest_end = -infinity;
    // A trip contains no break, so it must end early enough for all remaining breaks.
    for (auto next_break = vehicle.breaks.rbegin(); next_break != vehicle.breaks.rend(); ++next_break) {
      latest_end = std::min(latest_end - next_break->duration, next_break->window.latest);
      if (latest_end < next_break->window.earliest) latest_end = -infinity;
    }
    stride = 2 * max_jobs + 2;
    legs.resize(stride * stride);
    nodes.assign({{.earliest = ready - now}, {.latest = latest_end - now + tolerance}});
    jobs.assign(1, {});
    places_.assign({&vehicle.start, nullptr});
    legs[0] = 0;
    legs[1] = finite_or_zero(get_time_to_depot(vehicle.start));
    aboard = 0;
    for (const rider& rider : vehicle.aboard) add_rider_aboard(rider, request_of(rider.request));
  }

  /// Makes the empty order cost nothing, for a vehicle that drives to its end depot only if it is used.
  void stay_if_unused() { legs[1] = 0; }

  /// Appends `request` and returns its job index.
  std::size_t add(request_id id, const request<place>& request) {
    const double direct = setting_->travel(request.pickup.place, request.dropoff.place);
    // An earlier pickup would exceed `max_ride` while waiting for the drop-off window.
    const double earliest_pickup =
        std::max({request.pickup.window.earliest, now_,
                  request.dropoff.window.earliest - request.max_ride - request.pickup.service});
    add_node(request.pickup, earliest_pickup, request.pickup.window.latest);
    add_node(request.dropoff, request.dropoff.window.earliest, request.dropoff.window.latest);
    const double ideal = earliest_pickup - now_ + request.pickup.service + finite_or_zero(direct);
    jobs.push_back({id, request.load, direct, request.max_ride + tolerance, ideal});
    return jobs.size() - 1;
  }

  /// Returns whether the vehicle can end its route with no further stop. Without the triangle inequality, the
  /// end may be reachable only through its stops.
  bool can_end_at_start() const {
    const double time_to_depot = get_time_to_depot(*places_[0]);
    const double reserve = get_reserve_after(*places_[0]);
    return time_to_depot < infinity && ready() + time_to_depot <= nodes[1].latest &&
           time_to_depot + reserve <= range;
  }

  void remove_last_job() {
    jobs.pop_back();
    nodes.resize(2 * jobs.size());
    places_.resize(2 * jobs.size());
  }

 private:
  static constexpr double tolerance = 1e-9;

  /// For travel times that are only a cost baseline: an indirect path may exist without a direct one.
  static double finite_or_zero(double travel_time) { return travel_time < infinity ? travel_time : 0; }

  void add_rider_aboard(const rider& rider, const request<place>& request) {
    nodes.emplace_back();
    places_.push_back(nullptr);
    add_node(request.dropoff, request.dropoff.window.earliest,
             std::min(request.dropoff.window.latest, rider.boarded + request.max_ride));
    const double direct = leg(0, nodes.size() - 1);
    aboard |= job_bit(jobs.size());
    room = room - request.load;
    jobs.push_back({rider.request, request.load, 0, infinity, ready() + finite_or_zero(direct)});
  }

  void add_node(const visit<place>& visit, double earliest, double latest) {
    const std::size_t added = nodes.size();
    assert(added < stride && added / 2 <= max_trip_jobs);
    for (std::size_t other = 0; other < added; ++other) {
      if (places_[other] == nullptr) continue;
      const double outbound = legs[other * stride + added] = setting_->travel(*places_[other], visit.place);
      legs[added * stride + other] =
          SymmetricMetric<M> ? outbound : setting_->travel(visit.place, *places_[other]);
    }
    legs[added * stride + added] = 0;
    legs[added * stride + 1] = get_time_to_depot(visit.place);
    const double reserve = added % 2 == 1 ? get_reserve_after(visit.place) : 0;
    nodes.push_back({earliest - now_, latest - now_ + tolerance, visit.service, reserve});
    places_.push_back(&visit.place);
  }

  double get_time_to_depot(const place& from) const {
    return end_depot_ ? setting_->travel(from, end_depot_->place) : 0;
  }

  /// Returns the driving range that must remain at the end of a route whose last stop is at `last`.
  double get_reserve_after(const place& last) const {
    return needs_station_ ? fleet_->nearest_station(end_depot_ ? end_depot_->place : last).time : 0;
  }

  const fleet_store<M>* fleet_;
  const problem<M>* setting_ = nullptr;
  const depot<place>* end_depot_ = nullptr;
  std::vector<const place*> places_;  // by node; null for the end and for the pickup of a rider aboard
  double now_ = 0;
  bool needs_station_ = false;
};

}  // namespace routecast
