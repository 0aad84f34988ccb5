#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/dispatch/state/fleet_index.hpp"
#include "routecast/dispatch/state/notice.hpp"
#include "routecast/dispatch/state/station_index.hpp"
#include "routecast/dispatch/state/vehicle_timing.hpp"

namespace routecast {

/// The changes to a fleet since the last `take_news`.
template <class Place>
struct fleet_news {
  std::vector<driven_stop<Place>> stops{};  ///< each vehicle's in order
  std::vector<notice> notices{};
  std::vector<vehicle_id> replanned{};  ///< those that were given a new itinerary
};

/// The mutable state of a fleet.
template <class Place>
struct fleet_record {
  double now = 0;
  double empty_leg = infinity;
  bool plans_charges = false;  ///< whether an insertion may add charging stops to an itinerary
  std::vector<live_vehicle<Place>> vehicles{};
  std::unordered_map<request_id, open_request<Place>> requests{};
  std::vector<std::vector<vehicle_id>> queues{};  ///< by station: the vehicles with a top-up session there
  fleet_news<Place> news{};
};

/// Stores a fleet's record, indices and event queue. `undo` reverts every edit since `commit`, in time that
/// depends only on what was edited.
template <Metric M>
class fleet_store {
 public:
  using place = typename M::place;
  using live = live_vehicle<place>;

  /// The setting gives the metric, depots, stations and weights.
  fleet_store(problem<M> setting, fleet_record<place> record)
      : setting_(std::move(setting)),
        record_(std::move(record)),
        index_(record_.vehicles.at(0).state.start),
        stations_(setting_, record_.vehicles[0].state.start) {
    record_.queues.resize(setting_.stations.size());
    for (vehicle_id v = 0; v < vehicles().size(); ++v) index_vehicle(v);
    commit();
  }

  const problem<M>& setting() const { return setting_; }
  const fleet_record<place>& record() const { return record_; }
  const fleet_index<M>& index() const { return index_; }
  const station_index<M>& stations() const { return stations_; }
  double travel(const place& from, const place& to) const { return setting_.travel(from, to); }
  point locate(const place& at) const { return index_.locate(setting_.travel, at); }
  double now() const { return record_.now; }
  std::span<const live> vehicles() const { return record_.vehicles; }
  /// The vehicles that have not retired.
  std::size_t in_service() const { return index_.grid().size(); }
  bool can_charge() const { return !stations_.empty(); }

  std::size_t open_requests() const { return record_.requests.size(); }
  bool is_open(request_id id) const { return record_.requests.contains(id); }
  const open_request<place>& booking(request_id id) const { return record_.requests.at(id); }
  /// Returns the open request `id`, with its limits as they are relaxed.
  const routecast::request<place>& request(request_id id) const { return booking(id).limits; }

  /// Returns the place of a pickup or drop-off.
  const place& place_of(const stop& stop) const {
    return stop.kind == stop_kind::pickup ? request(stop.id).pickup.place : request(stop.id).dropoff.place;
  }

  /// Returns the place of any stop in the vehicle's itinerary, other than a break.
  const place& place_of(const live& vehicle, const stop& stop) const {
    if (stop.kind == stop_kind::charge) return setting_.stations[stop.id].place;
    return stop.kind == stop_kind::move ? vehicle.waypoints[stop.id] : place_of(stop);
  }

  /// Returns the vehicles with a top-up at `station`: charging, waiting or driving there.
  std::span<const vehicle_id> get_queue(std::size_t station) const { return record_.queues[station]; }

  /// Returns the usable station nearest to `from`, with the travel time.
  timed_station nearest_station(const place& from) const {
    return stations_.soonest(setting_.travel, from, 0, [&](std::size_t s, double /*least*/) {
      return travel(from, setting_.stations[s].place);
    });
  }

  /// Returns whether idle vehicle `v` could drive to `to`, take its breaks, and reach a station or its depot.
  bool can_reposition(vehicle_id v, const place& to, bool to_charge = false) const {
    const auto& state = vehicles()[v].state;
    const bool needs_station = state.end_depots.empty() && state.battery.must_reach_station;
    return is_repositioning_feasible(setting_, vehicles()[v], to,
                                     needs_station ? nearest_station(to).time : 0, now(), to_charge);
  }

  /// Returns where the first leg ends, if the drive is split into legs of about `leg`. A long drive has
  /// longer legs, so that their count is logarithmic in its length.
  std::optional<place> get_leg_end(const place& from, const place& to, [[maybe_unused]] double leg) const {
    if constexpr (NetworkMetric<M>) {
      const place there = setting_.travel.advance(from, to, leg);
      if (travel(there, to) > 0) return there;
    } else if constexpr (ContinuousMetric<M>) {
      constexpr double least_share = 1.0 / 128;
      if (const double drive = travel(from, to); drive > 1.5 * leg) {
        const place there = setting_.travel.toward(from, to, std::max(leg / drive, least_share));
        if (travel(there, to) < drive) return there;  // otherwise the leg is lost in rounding
      }
    }
    return std::nullopt;
  }

  departure get_departure(const live& vehicle) const {
    double leg = 0;
    if (!vehicle.idle()) {
      leg = travel(vehicle.state.start, place_of(vehicle, vehicle.itinerary[count_next_breaks(vehicle)]));
    } else if (vehicle.must_return_to_depot()) {
      leg = travel(vehicle.state.start, get_end_depot(setting_, vehicle).place);
    }
    return compute_departure(vehicle, leg, now());
  }

  /// Records vehicle `v` in the undo log. The caller must call `refresh(v)` after modifying it.
  live& edit(vehicle_id v) {
    if (v < committed_.vehicles) old_vehicles_.try_emplace(v, record_.vehicles[v]);
    return record_.vehicles[v];
  }

  void refresh(vehicle_id v) {
    reschedule(v);
    reindex(v);
  }

  /// Replaces vehicle `v`, or adds it if `v` is the vehicle count.
  void put_vehicle(vehicle_id v, live vehicle) {
    if (v == vehicles().size()) record_.vehicles.push_back(vehicle);
    vehicle.due = vehicles()[v].due;
    edit(v) = std::move(vehicle);
    refresh(v);
  }

  open_request<place>& edit_booking(request_id id) {
    old_requests_.emplace_back(id, booking(id));
    return record_.requests.at(id);
  }

  void open(request_id id, const routecast::request<place>& request) {
    old_requests_.emplace_back(id, std::nullopt);
    record_.requests.emplace(id, open_request<place>{request});
  }

  void forget(request_id id) {
    edit_booking(id);
    record_.requests.erase(id);
  }

  std::vector<vehicle_id>& edit_queue(std::size_t station) {
    old_queues_.try_emplace(station, record_.queues[station]);
    return record_.queues[station];
  }

  /// Splits empty drives into legs of about `time`, so that they can be diverted. It needs a
  /// `ContinuousMetric`.
  void split_empty_legs(double time) { record_.empty_leg = time; }

  void emit(const driven_stop<place>& stop) { record_.news.stops.push_back(stop); }

  void emit(notice news) {
    news.time = now();
    news.after_stops = record_.news.stops.size();
    record_.news.notices.push_back(news);
  }

  /// Returns the changes since the last call, and commits.
  fleet_news<place> take_news() {
    fleet_news<place> news = std::exchange(record_.news, {});
    std::ranges::sort(news.replanned);
    news.replanned.erase(std::unique(news.replanned.begin(), news.replanned.end()), news.replanned.end());
    commit();
    return news;
  }

  void commit() {
    old_vehicles_.clear();
    old_queues_.clear();
    old_requests_.clear();
    const auto& [stops, notices, replanned] = record_.news;
    committed_ = {now(),        record_.empty_leg, vehicles().size(),
                  stops.size(), notices.size(),    replanned.size()};
  }

  void undo() {
    record_.now = committed_.now;
    record_.empty_leg = committed_.empty_leg;
    record_.news.stops.resize(committed_.stops);
    record_.news.notices.resize(committed_.notices);
    record_.news.replanned.resize(committed_.replanned);
    for (auto& [station, queue] : old_queues_) record_.queues[station] = std::move(queue);
    for (; !old_requests_.empty(); old_requests_.pop_back()) {
      auto& [id, old] = old_requests_.back();
      record_.requests.erase(id);
      if (old) record_.requests.emplace(id, std::move(*old));
    }
    for (; vehicles().size() > committed_.vehicles; record_.vehicles.pop_back()) {
      events_.erase({vehicles().back().due, vehicles().size() - 1});
      index_.erase(vehicles().size() - 1);
    }
    for (auto& [v, old] : old_vehicles_) {
      events_.erase({vehicles()[v].due, v});
      record_.vehicles[v] = std::move(old);
    }
    for (const auto& entry : old_vehicles_) index_vehicle(entry.first);
    commit();
  }

 protected:
  /// Moves the clock to the first event before `time` and returns its vehicle; `none` if there is none.
  vehicle_id next_event(double time) {
    if (events_.empty() || events_.begin()->first >= time) return none;
    record_.now = std::max(now(), events_.begin()->first);
    return events_.begin()->second;
  }

  void set_clock(double time) { record_.now = time; }
  void mark_replanned(vehicle_id v) { record_.news.replanned.push_back(v); }

  void reschedule(vehicle_id v) {
    live& vehicle = edit(v);
    const double due = next_due(vehicle);
    events_.erase({vehicle.due, v});
    vehicle.due = due;
    if (due < infinity) events_.emplace(due, v);
  }

 private:
  struct savepoint {
    double now, empty_leg;
    std::size_t vehicles, stops, notices, replanned;
  };

  double next_due(const live& vehicle) const {
    if (vehicle.current_leg) return vehicle.current_leg->stop.begin;
    double due = vehicle.idle() && !vehicle.retired ? vehicle.next_errand_time : infinity;
    if (const auto& session = vehicle.session)
      due = session->is_waiting() ? std::max(session->begin, vehicle.free_at()) : session->until;
    return std::min(due, get_departure(vehicle).time);
  }

  void reindex(vehicle_id v) {
    index_.update(setting_, v, vehicles()[v], [&](request_id r) -> const auto& { return request(r); });
  }

  void index_vehicle(vehicle_id v) {
    if (vehicles()[v].due < infinity) events_.emplace(vehicles()[v].due, v);
    reindex(v);
  }

  problem<M> setting_;
  fleet_record<place> record_;
  fleet_index<M> index_;
  station_index<M> stations_;
  std::set<std::pair<double, vehicle_id>> events_;  // each vehicle's next

  savepoint committed_{};
  std::map<vehicle_id, live> old_vehicles_;
  std::map<std::size_t, std::vector<vehicle_id>> old_queues_;
  std::vector<std::pair<request_id, std::optional<open_request<place>>>> old_requests_;  // oldest first
};

}  // namespace routecast
