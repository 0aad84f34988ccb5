#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/dispatch/chart.hpp"
#include "routecast/dispatch/simulate.hpp"
#include "routecast/guide/lookahead_weights.hpp"
#include "routecast/metric/point_grid.hpp"

namespace routecast {

/// A request that might be booked at `delay` from now, to be picked up within `max_wait_time` of that.
template <class Place>
struct probe {
  Place pickup{};
  Place dropoff{};
  double delay = 0;
  double max_wait_time = 0;
  double direct = 0;
  double max_ride = infinity;
  double service = 0;  ///< at each end
  std::int32_t seats = 1;
};

/// The distribution of future requests, estimated from recent bookings and, optionally, earlier days.
template <Metric M>
class demand_model {
 public:
  using place = typename M::place;

  demand_model() = default;

  demand_model(const M& travel, std::span<const booking<place>> earlier_days) {
    for (const auto& [time, request] : earlier_days) {
      if (auto observation = make_probe(travel, request, time); observation.direct < infinity)
        history_.assign(travel, history_.size(), std::move(observation));
    }
  }

  void observe(const Metric auto& travel, const request<place>& request, double now, std::size_t fleet_size) {
    last_change_.reset();
    probe<place> observation = make_probe(travel, request, now);
    if (observation.direct == infinity) return;
    const bool is_full = recent_.size() >= std::max<std::size_t>(fleet_size, 200);
    const std::size_t slot = is_full ? means_.observed % recent_.size() : recent_.size();
    last_change_ = {means_, slot, is_full ? std::optional(recent_.trips[slot]) : std::nullopt};
    auto& [observed, max_wait_time, work, gap, last_booking] = means_;
    // Arithmetic means at first, then exponential moving averages.
    const double weight =
        1 / static_cast<double>(std::min(++observed, std::max<std::size_t>(30, fleet_size / 4)));
    max_wait_time += weight * (observation.max_wait_time - max_wait_time);
    work += weight * (observation.direct + 2 * observation.service - work);
    gap +=
        weight *
        ((observed == 1 ? observation.direct / static_cast<double>(fleet_size) : now - last_booking) - gap);
    last_booking = now;
    recent_.assign(travel, slot, std::move(observation));
  }

  /// Undoes the latest `observe`.
  void forget_last(const Metric auto& travel) {
    auto change = std::exchange(last_change_, std::nullopt);
    if (!change) return;
    means_ = change->means;
    if (change->replaced) return recent_.assign(travel, change->slot, std::move(*change->replaced));
    recent_.starts.erase(change->slot);
    recent_.trips.pop_back();
  }

  /// Saves or restores what it has observed, through a `state_archive`.
  void transfer(auto& io) {
    io("observed", means_.observed)("patience", means_.max_wait_time)("work", means_.work)("gap", means_.gap);
    io("last_booking", means_.last_booking);
    std::vector<probe<place>> trips = std::exchange(recent_, {}).trips;
    io.list("recent", trips, [&](probe<place>& trip) {
      io.place("pickup", trip.pickup).place("dropoff", trip.dropoff)("patience", trip.max_wait_time);
      io("direct", trip.direct)("max_ride", trip.max_ride)("service", trip.service)("seats", trip.seats);
      recent_.assign(io.travel(), recent_.size(), trip);
    });
  }

  /// Returns whether the observations define a time scale, which sampling requires.
  bool known() const { return max_wait_time() > 0; }
  std::size_t known_trips() const { return recent_.size() + history_.size(); }
  /// Returns the mean time from booking to latest pickup: the unit of every time in look-ahead. It has a
  /// floor, or requests with no wait time would make every leg arbitrarily short.
  double max_wait_time() const { return std::max(means_.max_wait_time, means_.work / 4); }
  double last_booking() const { return means_.last_booking; }
  /// Returns how many vehicles the current booking rate would occupy, each carrying one request at a time.
  double vehicles_required() const { return means_.work / std::max(means_.gap, 1e-6 * max_wait_time()); }

  /// The trips to sample from: the fraction `share` of the known trips that start nearest to `centre`.
  struct area {
    const place& centre;
    double share;
  };

  /// Fills `probes` with trips booked at equal intervals over the horizon. To generalise from few bookings,
  /// it reverses some trips, exchanges drop-offs and displaces pickups, at the rates in `weights`.
  void sample(const Metric auto& travel, area around, const lookahead_weights& weights,
              std::span<probe<place>> probes, random_engine& random) {
    recent_.find_nearest(travel, around, near_recent_);
    history_.find_nearest(travel, around, near_history_);
    constexpr double history_weight = 100;  // in recent bookings
    const double from_history =
        history_.size() == 0 ? 0
                             : history_weight / (history_weight + static_cast<double>(near_recent_.size()));
    double phase = random.uniform();
    for (std::size_t k = 0; k < probes.size(); ++k) {
      const bool is_historical = random.chance(from_history);
      const ranking& near = is_historical ? near_history_ : near_recent_;
      const auto& trips = (is_historical ? history_ : recent_).trips;
      // Steps of the golden ratio use the trips more evenly than independent draws.
      phase = std::fmod(phase + std::numbers::phi, 1);
      probe<place>& drawn = probes[k] =
          trips[near[static_cast<std::size_t>(phase * static_cast<double>(near.size()))].second];
      if (!is_historical && random.chance(weights.reversed)) std::swap(drawn.pickup, drawn.dropoff);
      const auto draw_dropoff = [&] { return trips[near[random.below(near.size())].second].dropoff; };
      const place dropoff = random.chance(weights.mixed) ? draw_dropoff() : drawn.dropoff;
      place pickup = drawn.pickup;
      // Biased outward, since the next booking may lie outside the area observed so far.
      if constexpr (ContinuousMetric<M>)
        pickup = travel.toward(pickup, draw_dropoff(), weights.scatter * random.uniform(-1, 0.25));
      set_endpoints(travel, pickup, dropoff, drawn);
      drawn.delay = weights.horizon * max_wait_time() * (static_cast<double>(k) + 0.5) /
                    static_cast<double>(probes.size());
    }
  }

 private:
  using ranking = point_grid::ranking;

  /// Trips with a spatial index of their pickups.
  struct trip_pool {
    std::vector<probe<place>> trips{};
    point_grid starts{};
    place centre{};

    std::size_t size() const { return trips.size(); }

    void assign(const Metric auto& travel, std::size_t slot, probe<place> trip) {
      if (trips.empty()) centre = trip.pickup;
      starts.set(slot, chart(travel, centre, trip.pickup));
      if (slot == trips.size()) trips.emplace_back();
      trips[slot] = std::move(trip);
    }

    void find_nearest(const Metric auto& travel, area around, ranking& near) const {
      const auto requested_count = static_cast<std::size_t>(around.share * static_cast<double>(size()));
      if (const std::size_t count = std::max<std::size_t>(50, requested_count); count < size()) {
        const auto get_travel_time = [&](std::size_t k) {
          return std::min(max_magnitude, travel(around.centre, trips[k].pickup));
        };
        return starts.nearest(chart(travel, centre, around.centre), 0, count, get_travel_time, near);
      }
      near.resize(size());
      for (std::size_t k = 0; k < size(); ++k) near[k] = {0, k};
    }
  };

  struct running_means {
    std::size_t observed = 0;
    double max_wait_time = 0;
    double work = 0;  // per request
    double gap = 0;   // between bookings
    double last_booking = 0;
  };

  /// The state before an observation.
  struct undo_record {
    running_means means;
    std::size_t slot;
    std::optional<probe<place>> replaced;
  };

  /// A request with no deadline gets twice its direct time as `max_wait_time`, to keep a finite time scale.
  static probe<place> make_probe(const Metric auto& travel, const request<place>& request, double booked) {
    const double direct = travel(request.pickup.place, request.dropoff.place);
    const double latest = std::min(request.pickup.window.latest, request.dropoff.window.latest - direct);
    const double max_wait_time = latest - std::max(booked, request.pickup.window.earliest);
    return {.pickup = request.pickup.place,
            .dropoff = request.dropoff.place,
            .max_wait_time = std::max(0.0, max_wait_time < max_magnitude ? max_wait_time : 2 * direct),
            .direct = direct,
            .max_ride = request.max_ride,
            .service = (request.pickup.service + request.dropoff.service) / 2,
            .seats = request.load[0]};
  }

  /// Sets the pickup and drop-off of `trip`, preserving `max_ride - direct`.
  static void set_endpoints(const Metric auto& travel, const place& pickup, const place& dropoff,
                            probe<place>& trip) {
    const double direct = travel(pickup, dropoff);
    if (direct == infinity) return;
    trip.pickup = pickup;
    trip.dropoff = dropoff;
    trip.max_ride += direct - std::exchange(trip.direct, direct);
  }

  trip_pool history_;
  trip_pool recent_;  // a ring buffer
  running_means means_;
  std::optional<undo_record> last_change_;
  ranking near_recent_, near_history_;
};

}  // namespace routecast
