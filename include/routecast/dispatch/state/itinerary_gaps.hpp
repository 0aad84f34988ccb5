#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/core/prefetch.hpp"
#include "routecast/dispatch/state/live_vehicle.hpp"
#include "routecast/model/problem.hpp"

namespace routecast::detail {

/// The time slack and residual capacity between the stops of an itinerary. They bound an insertion's cost far
/// faster than a snapshot is built, under the triangle inequality. Insertion plans charges and breaks again,
/// so they are left out.
template <Metric M>
class itinerary_gaps {
 public:
  using place = typename M::place;

  /// `request_of(id)` gives an open request.
  template <class RequestOf>
  void measure(const problem<M>& setting, const live_vehicle<place>& vehicle, RequestOf&& request_of) {
    const auto& state = vehicle.state;
    gaps_.assign(1, {state.start, vehicle.free_at(), 0, state.capacity, state.aboard.size()});
    for (const rider& rider : state.aboard) gaps_[0].room = gaps_[0].room - request_of(rider.request).load;
    end_depot_ = state.end_depots.empty() ? none : state.end_depots.front();
    waiting_ = 0;
    double planned = vehicle.free_at();
    for (const stop& stop : vehicle.itinerary) {
      if (!serves_rider(stop)) continue;
      const request<place>& request = request_of(stop.id);
      const bool boards = stop.kind == stop_kind::pickup;
      const visit<place>& next = boards ? request.pickup : request.dropoff;
      gap& last = gaps_.back();
      last.leg = setting.travel(last.from, next.place);
      last.due = next.window.latest;
      waiting_ += static_cast<double>(last.aboard) * std::max(0.0, stop.begin - planned - last.leg);
      planned = stop.begin + next.service;
      if (!boards) limit_ride(vehicle, stop.id, request.max_ride);
      gaps_.push_back({next.place, std::max(last.leaves + last.leg, next.window.earliest) + next.service,
                       last.elapsed + last.leg + next.service,
                       boards ? last.room - request.load : last.room + request.load,
                       boards ? last.aboard + 1 : last.aboard - 1, stop.id});
    }
    gaps_.back().leg = get_time_to_next(setting, gaps_.back().from, gaps_.size() - 1);
    gaps_.back().due = state.shift.latest;
    for (std::size_t k = gaps_.size() - 1; k-- > 0;) {
      const gap& next = gaps_[k + 1];
      const double service = next.elapsed - gaps_[k].elapsed - gaps_[k].leg;
      gaps_[k].due = std::min(gaps_[k].due, next.due - next.leg - service);
    }
    charging_detour_ = charging_detour(setting, vehicle);
  }

  /// Starts to fetch what `bound_insertion_cost` reads first.
  void prefetch() const {
    routecast::prefetch(std::span(gaps_).first(std::min<std::size_t>(4, gaps_.size())));
  }

  /// Returns a lower bound on the cost of inserting `request`, or infinity if no insertion is feasible.
  double bound_insertion_cost(const problem<M>& setting, const request<place>& request, double direct,
                              double now, const cost_weights& weights) const {
    const M& travel = setting.travel;
    const visit<place>& pickup = request.pickup;
    const visit<place>& dropoff = request.dropoff;
    // The cost of spending gap k on a drive that ends at `last`, and on service.
    const auto detour = [&](std::size_t k, double drive, const place& last, double service) {
      const gap& gap = gaps_[k];
      const double added = drive + get_time_to_next(setting, last, k) - gap.leg;
      const double spare = std::min(gap.ride_time_slack, gap.due - std::max(now, gap.leaves) - gap.leg);
      if (added + service > spare + margin) return infinity;
      return weights.driving * added +
             weights.excess_ride * static_cast<double>(gap.aboard) * (added + service);
    };
    double least = infinity;
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const double approach = travel(gaps_[i].from, pickup.place);
      if (std::max(now, gaps_[i].leaves) + approach > pickup.window.latest + margin) break;
      if (!request.load.fits_in(gaps_[i].room)) continue;
      const double boarding = detour(i, approach, pickup.place, pickup.service);
      if (boarding == infinity) continue;
      least = std::min(least, detour(i, approach + direct, dropoff.place, pickup.service + dropoff.service));
      if (i + 1 == gaps_.size()) break;
      const double head_start = travel(pickup.place, gaps_[i + 1].from) - gaps_[i].elapsed - gaps_[i].leg;
      for (std::size_t j = i + 1; j < gaps_.size() && request.load.fits_in(gaps_[j].room); ++j) {
        const double drive = travel(gaps_[j].from, dropoff.place);
        const double ride = head_start + gaps_[j].elapsed + drive;
        if (ride > request.max_ride + margin) break;
        least = std::min(least, boarding + detour(j, drive, dropoff.place, dropoff.service) +
                                    weights.excess_ride * (ride - direct));
      }
    }
    // A detour may absorb waiting time with riders aboard, or replace a detour to a station.
    return least - weights.excess_ride * waiting_ - weights.driving * charging_detour_;
  }

 private:
  /// From one stop to the next.
  struct gap {
    place from;
    double leaves = 0;   // at the earliest
    double elapsed = 0;  // driving and service until then
    load room{};
    std::size_t aboard = 0;
    request_id served = none;  // at `from`
    double leg = 0;
    double due = infinity;  // at the next stop
    double ride_time_slack = infinity;
  };

  static constexpr double margin = 10 * reporting_tolerance;

  /// Returns the travel time from `from` to the stop that ends gap k, or to the end depot after the last.
  double get_time_to_next(const problem<M>& setting, const place& from, std::size_t k) const {
    if (k + 1 < gaps_.size()) return setting.travel(from, gaps_[k + 1].from);
    return end_depot_ == none ? 0 : setting.travel(from, setting.depots[end_depot_].place);
  }

  /// The driving that the itinerary's charges add to the legs between its riders' stops.
  double charging_detour(const problem<M>& setting, const live_vehicle<place>& vehicle) const {
    double detour = 0;
    std::size_t k = 0;
    const place* here = &gaps_[0].from;
    for (const stop& stop : vehicle.itinerary) {
      if (serves_rider(stop)) here = &gaps_[++k].from;
      if (stop.kind != stop_kind::charge) continue;
      const place& station = setting.stations[stop.id].place;
      detour += setting.travel(*here, station) + get_time_to_next(setting, station, k) -
                get_time_to_next(setting, *here, k);
      here = &station;
    }
    return detour;
  }

  /// Applies `max_ride` to request `r`, whose drop-off ends the last gap.
  void limit_ride(const live_vehicle<place>& vehicle, request_id r, double max_ride) {
    gap& last = gaps_.back();
    const auto rider = std::ranges::find(vehicle.state.aboard, r, &rider::request);
    if (rider != vehicle.state.aboard.end()) {
      last.due = std::min(last.due, rider->boarded + max_ride);
      return;
    }
    const auto first = std::ranges::find(gaps_, r, &gap::served);
    const double spare = max_ride - (last.elapsed + last.leg - first->elapsed);
    for (auto on = first; on != gaps_.end(); ++on) on->ride_time_slack = std::min(on->ride_time_slack, spare);
  }

  std::vector<gap> gaps_;
  double waiting_ = 0;  // of all riders aboard, as planned
  double charging_detour_ = 0;
  std::size_t end_depot_ = none;
};

}  // namespace routecast::detail
