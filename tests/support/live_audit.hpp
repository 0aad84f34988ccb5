// Checks a dispatcher from outside: its plans with the plan checker, and what it did against what it said.
#pragma once

#include <map>
#include <set>
#include <string>

#include "routecast/dispatch/simulate.hpp"
#include "support/problems.hpp"

namespace test {

/// The plans of a fleet as a static problem and its plan, through the checker.
template <rc::Metric M>
std::string faults_of_plans(const rc::fleet_store<M>& fleet, std::size_t waiting_count = 0) {
  using enum rc::stop_kind;
  rc::problem<M> problem = fleet.setting();
  problem.vehicles.clear();
  for (auto& depot : problem.depots) depot = {depot.place, {depot.window.earliest}};
  for (auto& station : problem.stations) station.max_visits = rc::unlimited;
  std::map<rc::request_id, rc::request_id> own;
  const auto named = [&](rc::request_id r) {
    if (own.try_emplace(r, problem.requests.size()).second) problem.requests.push_back(fleet.request(r));
    return own[r];
  };
  rc::plan plan;
  std::size_t alighting = 0;
  for (const auto& live : fleet.vehicles()) {
    alighting += live.current_leg && live.current_leg->stop.kind == dropoff ? 1U : 0U;
    auto& vehicle = problem.vehicles.emplace_back();
    if (live.session && live.session->station != rc::none && !live.session->is_waiting())
      problem.stations[live.session->station].taken.push_back({live.session->begin, live.session->until});
    if (live.retired || (live.idle() && !live.must_return_to_depot())) continue;
    const double ready = live.ready_at(fleet.now());
    vehicle = live.state;
    vehicle.shift.earliest = ready;
    vehicle.battery.level = std::min(vehicle.battery.capacity, live.level_at(ready) + 1e-6);
    for (rc::rider& rider : vehicle.aboard) rider.request = named(rider.request);
    for (rc::committed_stop& stop : vehicle.committed) stop.request = named(stop.request);
    const double leaves = std::max(ready, std::min(fleet.get_departure(live).time, vehicle.shift.latest));
    const bool charges = vehicle.battery.plugged_rate > 0 && !live.idle();
    auto& stops = plan.routes.emplace_back(problem.vehicles.size() - 1).stops;
    stops.push_back({start, problem.vehicles.size() - 1, ready});
    if (charges) stops[0].charge_time = leaves - ready;
    if (!charges && !live.idle()) stops[0].begin = leaves;
    auto here = vehicle.start;
    double free = stops[0].begin + stops[0].charge_time;
    for (rc::stop stop : live.itinerary) {
      if (stop.kind == rest) stop.id -= live.breaks_taken;
      if (stop.kind != rest) here = fleet.place_of(live, stop);
      free = stop.begin + stop.charge_time;
      if (stop.kind == charge) free += problem.stations[stop.id].service;
      if (stop.kind == dropoff) free += fleet.request(stop.id).dropoff.service;
      if (rc::serves_rider(stop)) stop.id = named(stop.id);
      if (stop.kind == move) {  // to the checker, a request for nothing
        stops.push_back({pickup, problem.requests.size(), stop.begin});
        stop = {dropoff, problem.requests.size(), stop.begin};
        problem.requests.push_back(
            {.pickup = {here}, .dropoff = {here}, .load = 0, .locked_to = stops[0].id});
        vehicle.committed.clear();
      }
      stops.push_back(stop);
    }
    double rested = free;
    for (auto k = static_cast<std::size_t>(std::ranges::count(stops, rest, &rc::stop::kind));
         k < vehicle.breaks.size(); ++k) {
      stops.push_back({rest, k, std::max(rested, vehicle.breaks[k].window.earliest)});
      rested = stops.back().begin + vehicle.breaks[k].duration;
      free += vehicle.breaks[k].duration;
    }
    if (vehicle.end_depots.empty()) continue;
    const auto& home = problem.depots[vehicle.end_depots[0]];
    stops.push_back({end, vehicle.end_depots[0],
                     std::max({free + problem.travel(here, home.place), rested, home.window.earliest})});
    // An idle vehicle may have spent on its way to a station what it kept for that.
    if (live.idle())
      vehicle.battery.final_level -=
          live.charging_reserve * (vehicle.battery.final_level >= live.charging_reserve);
    if (live.idle()) vehicle.max_duration = vehicle.latest_start = rc::infinity;
  }
  std::string faults;
  for (const rc::violation& fault : rc::check(problem, plan).violations) {
    if (fault.broken == rc::rule::bookkeeping) continue;
    faults += fmt::format("vehicle {}, stop {}: {}; ",
                          fault.route == rc::none ? rc::none : plan.routes[fault.route].vehicle,
                          fault.position, fault.message);
  }
  if (own.size() + alighting + waiting_count != fleet.open_requests())
    faults += "an open request is in no itinerary; ";
  return faults;
}

/// Follows every rider from their answer to their end, by what the dispatcher says alone.
template <rc::Metric M>
class rider_accounts {
 public:
  using place = typename M::place;

  std::map<rc::notice_kind, std::size_t> told;

  void accept(rc::request_id r, const rc::request<place>& request) { riders_[r] = {request}; }
  std::size_t open() const { return riders_.size(); }

  /// `log` has the news already.
  std::string faults(const rc::fleet_news<place>& news, const rc::run_log<place>& log) {
    using enum rc::notice_kind;
    std::string faults;
    for (const rc::notice& notice : news.notices) {
      ++told[notice.kind];
      if (notice.request == rc::none || notice.kind == recall) continue;
      if (!riders_.contains(notice.request)) return "a notice of a request that is not open";
      account& rider = riders_[notice.request];
      if (notice.kind == late) rider.warned = notice.late;
      if (notice.kind == put_off) {
        const double boarded =
            latest(log, notice.vehicle, rc::stop_kind::pickup, notice.request, rider.boarded);
        auto& arrival = rider.promise.dropoff.window;
        arrival.latest = std::max(
            arrival.earliest,
            std::min(arrival.latest, boarded + rider.promise.pickup.service + rider.promise.max_ride));
        rider.promise.pickup.window = {notice.time, notice.time};
        rider.warned = {};
      }
      if (notice.kind == delivered) faults += faults_of_ride(notice, rider, log);
      if (rc::ends_request(notice.kind)) riders_.erase(notice.request);
    }
    return faults;
  }

  /// For a rider who is aboard from the start.
  void board(rc::request_id r, double time) { riders_[r].boarded = time - riders_[r].promise.pickup.service; }

 private:
  struct account {
    rc::request<place> promise{};
    rc::lateness warned{};
    double boarded = -1;
  };

  static double latest(const rc::run_log<place>& log, rc::vehicle_id v, rc::stop_kind kind, rc::request_id r,
                       double otherwise) {
    for (const auto& driven : log.vehicles[v]) {
      if (driven.stop.kind == kind && driven.stop.id == r) otherwise = driven.stop.begin;
    }
    return otherwise;
  }

  static std::string faults_of_ride(const rc::notice& notice, const account& rider,
                                    const rc::run_log<place>& log) {
    const auto& promise = rider.promise;
    const double on = latest(log, notice.vehicle, rc::stop_kind::pickup, notice.request, rider.boarded);
    const double off = latest(log, notice.vehicle, rc::stop_kind::dropoff, notice.request, -1);
    if (on < promise.pickup.window.earliest - 1e-5 ||
        off < std::max(on, promise.dropoff.window.earliest) - 1e-5)
      return fmt::format("request {} is served early, or not at all; ", notice.request);
    const rc::lateness late{std::max(0.0, on - promise.pickup.window.latest),
                            std::max(0.0, off - promise.dropoff.window.latest),
                            std::max(0.0, off - on - promise.pickup.service - promise.max_ride)};
    if (std::abs(late.total() - notice.late.total()) > 1e-4)
      return fmt::format("request {} is late by {}, not {}; ", notice.request, late.total(),
                         notice.late.total());
    if (std::max({late.pickup - rider.warned.pickup, late.dropoff - rider.warned.dropoff,
                  late.ride - rider.warned.ride}) > 1e-3)
      return fmt::format("request {} is later than was told; ", notice.request);
    return "";
  }

  std::map<rc::request_id, account> riders_;
};

/// Whether the stops could have been driven one after another, and on the plugs that there are. A move is
/// exempt from its travel time, since a report may have put the vehicle there.
template <rc::Metric M>
std::string faults_of_driving(const rc::problem<M>& setting, const rc::run_log<typename M::place>& log) {
  using enum rc::stop_kind;
  std::string faults;
  std::multiset<std::tuple<std::size_t, double, int>> plugs;
  for (const auto& stops : log.vehicles) {
    for (std::size_t k = 1, from = 0; k < stops.size(); ++k) {
      const auto& [v, stop, place, level] = stops[k];
      const double leg =
          stop.kind == move || stop.kind == start ? 0 : setting.travel(stops[from].place, place);
      const double free = stop.kind == start ? 0 : stops[from].stop.begin + stops[from].stop.charge_time;
      if (stop.begin < free + leg - 1e-5)
        faults += fmt::format("vehicle {} is at its stop {} too soon; ", v, k);
      if (stop.kind != rest) from = k;
      if (stop.kind != charge || stop.charge_time < 1e-4) continue;
      plugs.insert({{stop.id, stop.begin + 1e-5, 1},
                    {stop.id, stop.begin + setting.stations[stop.id].service + stop.charge_time - 1e-5, -1}});
    }
  }
  int in_use = 0;
  for (const auto& [s, time, change] : plugs) {
    in_use += change;
    if (std::cmp_greater(in_use, setting.stations[s].plugs)) faults += fmt::format("no plug at {}; ", time);
  }
  return faults;
}

}  // namespace test
