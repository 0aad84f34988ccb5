// The half of the plan checker that replays each route.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/model/check_report.hpp"
#include "routecast/model/visit_of.hpp"

namespace routecast::detail {

/// The violations found so far, and what the routes replayed so far have used.
class check_ledger {
 protected:
  template <class... Args>
  bool require(bool holds, rule broken, fmt::format_string<Args...> message, Args&&... args) {
    if (holds) return true;
    std::vector<entity_ref> related = list_entities(args...);
    report_.violations.push_back(
        {broken, fmt::format(message, std::forward<Args>(args)...), route_, position_, std::move(related)});
    return false;
  }

  /// It passes the tolerance for timestamps in milliseconds, say.
  static double rounding(double value) { return std::isfinite(value) ? 2e-15 * std::abs(value) : 0; }
  double allowance(double value) const { return tolerance_ + rounding(value); }
  bool at_most(double value, double limit) const { return value <= limit + allowance(limit); }

  double tolerance_ = 0;
  double ride_rounding_ = 0;  // of the excess ride time
  check_report report_;
  std::size_t route_ = none;
  std::size_t position_ = none;
  std::vector<bool> routed_;
  std::vector<bool> served_;
  std::vector<std::size_t> arrivals_;
  std::vector<std::vector<std::pair<double, double>>> sessions_;
  std::vector<double> route_ends_;  // by position in the plan
};

template <Metric M>
class route_checker : check_ledger {
 public:
  route_checker(const problem<M>& problem, double tolerance) : problem_(problem) {
    tolerance_ = tolerance;
    routed_.resize(problem.vehicles.size());
    served_.resize(problem.requests.size());
    arrivals_.resize(problem.depots.size());
    sessions_.resize(problem.stations.size());
  }

  check_ledger run(const plan& plan) && {
    route_ends_.resize(plan.routes.size());
    for (route_ = 0; route_ < plan.routes.size(); ++route_) replay(plan.routes[route_]);
    route_ = position_ = none;
    return std::move(static_cast<check_ledger&>(*this));
  }

 private:
  using place = typename M::place;

  struct progress {
    const routecast::vehicle<place>& vehicle;
    place here = vehicle.start;
    double free_at = 0;
    double level = vehicle.battery.initial_level();
    double used = 0;  // energy so far
    std::map<request_id, double> boarded{};
    std::array<std::int64_t, load::dimensions> carried{};
    std::size_t breaks_taken = 0;
    double rested = 0;  // since `free_at`
    double rests_until = 0;
  };

  bool has_left(const progress& state, double energy) const {
    return at_most(energy, state.level + rounding(state.used));
  }

  bool names_something(const stop& stop, const vehicle<place>& vehicle) const {
    if (stop.kind == stop_kind::rest) return stop.id < vehicle.breaks.size();
    if (stop.kind == stop_kind::charge) return stop.id < problem_.stations.size();
    if (stop.kind == stop_kind::end) return stop.id < problem_.depots.size();
    return stop.kind != stop_kind::move &&
           (stop.kind == stop_kind::start || stop.id < problem_.requests.size());
  }

  void replay(const planned_route& route) {
    position_ = none;
    const vehicle_id v = route.vehicle;
    if (!require(v < routed_.size(), rule::structure, "there is no such vehicle")) return;
    require(!routed_[v], rule::structure, "the vehicle has two routes");
    routed_[v] = true;
    if (!require(!route.stops.empty(), rule::structure, "the route has no stops")) return;
    progress state{problem_.vehicles[v]};
    for (const auto& [request, boarded] : state.vehicle.aboard) board(state, request, boarded);
    for (position_ = 0; position_ < route.stops.size(); ++position_) {
      const stop& stop = route.stops[position_];
      if (!require(names_something(stop, state.vehicle), rule::structure, "there is no such {} stop",
                   name_of(stop.kind)))
        continue;
      check_position(route, state.vehicle);
      if (stop.kind == stop_kind::rest) {
        rest(state, stop);
      } else {
        arrive(state, stop, visit_of(problem_, route, position_));
      }
      if (stop.kind == stop_kind::pickup) {
        check_assignment(problem_.requests[stop.id], route.vehicle, stop.id);
        board(state, stop.id, state.free_at);
      }
      if (stop.kind == stop_kind::dropoff) alight(state, stop);
      if (stop.kind == stop_kind::end) ++arrivals_[stop.id];
      charge(state, stop);
    }
    position_ = none;
    finish(state, route);
  }

  void check_position(const planned_route& route, const vehicle<place>& vehicle) {
    const stop& stop = route.stops[position_];
    if (position_ == 0) {
      require(stop.kind == stop_kind::start && stop.id == route.vehicle, rule::structure,
              "is not the vehicle's start");
    } else if (position_ + 1 == route.stops.size() && !vehicle.end_depots.empty()) {
      require(stop.kind == stop_kind::end && std::ranges::count(vehicle.end_depots, stop.id) > 0,
              rule::structure, "is not one of the vehicle's end depots");
    } else {
      require(stop.kind != stop_kind::start && stop.kind != stop_kind::end, rule::structure,
              "is a depot in mid-route");
    }
  }

  void check_assignment(const request<place>& request, vehicle_id v, request_id r) {
    const auto& vehicle = problem_.vehicles[v];
    require((request.needs & ~vehicle.skills) == 0, rule::skills,
            "the vehicle lacks a skill that the request needs");
    require(request.locked_to == none || request.locked_to == v, rule::lock, "the request is locked to {}",
            vehicle_ref(request.locked_to));
    require(!vehicle.locked || request.locked_to == v ||
                std::ranges::count(vehicle.committed, r, &committed_stop::request) > 0,
            rule::lock, "the vehicle is locked against other requests");
  }

  /// The drive to the next stop may be split around a break.
  void rest(progress& state, const stop& stop) {
    const auto& [window, duration] = state.vehicle.breaks[stop.id];
    require(stop.id == state.breaks_taken++, rule::driver_break, "is not the vehicle's next break");
    require(state.boarded.empty(), rule::driver_break, "is a break with riders aboard");
    const double free = std::max(state.free_at, state.rests_until);
    require(at_most(free, stop.begin), rule::driver_break,
            "begins at {:.10g}, before the driver is free at {:.10g}", stop.begin, free);
    require(at_most(window.earliest, stop.begin) && at_most(stop.begin, window.latest), rule::driver_break,
            "begins at {:.10g}, outside its window [{}, {}]", stop.begin, window.earliest, window.latest);
    state.rested += duration;
    state.rests_until = stop.begin + duration;
  }

  void arrive(progress& state, const stop& stop, const visit<place>& visit) {
    const auto& [there, window, service] = visit;
    const double leg = problem_.travel(state.here, there);
    if (require(leg < infinity, rule::travel_time, "there is no way here from the stop before")) {
      const double arrival =
          std::max(state.free_at + std::exchange(state.rested, 0) + leg, state.rests_until);
      require(at_most(arrival, stop.begin), rule::travel_time,
              "begins at {:.10g}, before the vehicle can arrive at {:.10g}", stop.begin, arrival);
      report_.driving += leg;
      state.level -= leg * state.vehicle.battery.drain;
      state.used += leg * state.vehicle.battery.drain;
    }
    require(at_most(window.earliest, stop.begin) && at_most(stop.begin, window.latest), rule::time_window,
            "begins at {:.10g}, outside its window [{}, {}]", stop.begin, window.earliest, window.latest);
    if (require(has_left(state, 0), rule::battery, "the battery is empty on arrival ({:.6g})", state.level)) {
      require(has_left(state, state.vehicle.battery.reserve), rule::battery,
              "the battery level {:.6g} is below the reserve of {}", state.level,
              state.vehicle.battery.reserve);
    }
    state.here = there;
    state.free_at = stop.begin + service;
  }

  void board(progress& state, request_id r, double time) {
    require(!served_[r], rule::pairing, "the request is picked up twice");
    served_[r] = true;
    if (!state.boarded.emplace(r, time).second) return;
    for (std::size_t d = 0; d < load::dimensions; ++d) {
      state.carried[d] += problem_.requests[r].load[d];
      require(state.carried[d] <= state.vehicle.capacity[d], rule::capacity,
              "a load of {} is over the capacity of {}", state.carried[d], state.vehicle.capacity[d]);
    }
  }

  void alight(progress& state, const stop& stop) {
    const auto rider = state.boarded.extract(stop.id);
    if (!require(!rider.empty(), rule::pairing, "is a drop-off of a request that is not aboard")) return;
    const auto& request = problem_.requests[stop.id];
    for (std::size_t d = 0; d < load::dimensions; ++d) state.carried[d] -= request.load[d];
    const double ride = stop.begin - rider.mapped();
    require(at_most(stop.begin, rider.mapped() + request.max_ride), rule::ride_limit,
            "a ride of {:.10g} is over the limit of {}", ride, request.max_ride);
    const double direct = problem_.travel(request.pickup.place, request.dropoff.place);
    ride_rounding_ += rounding(stop.begin);
    report_.excess_ride += direct < infinity ? ride - direct : ride;
  }

  void charge(progress& state, const stop& stop) {
    const battery& battery = state.vehicle.battery;
    double rate = stop.kind == stop_kind::start ? battery.plugged_rate : 0;
    if (stop.kind == stop_kind::charge) {
      rate = problem_.stations[stop.id].rate;
      sessions_[stop.id].emplace_back(stop.begin, state.free_at + stop.charge_time);
    } else if (stop.charge_time == 0) {
      return;
    }
    require(rate > 0 || stop.kind == stop_kind::charge, rule::charging, "charges where there is no station");
    require(state.boarded.empty(), rule::charging, "charges with riders aboard");
    if (!require(stop.charge_time >= 0, rule::charging, "the charging time is {}", stop.charge_time)) return;
    state.level = std::min(battery.capacity, state.level + rate * stop.charge_time);
    state.free_at += stop.charge_time;
  }

  void finish(const progress& state, const planned_route& route) {
    const auto& vehicle = state.vehicle;
    require(route.stops.size() > 1 || vehicle.end_depots.empty(), rule::structure,
            "the route has no end depot");
    require(state.boarded.empty(), rule::pairing, "the route ends with {} still aboard",
            state.boarded.size());
    require(state.breaks_taken >= vehicle.breaks.size(), rule::driver_break,
            "the driver takes {} of {} breaks", state.breaks_taken, vehicle.breaks.size());
    const double end = route_ends_[route_] = std::max(state.free_at, state.rests_until);
    require(at_most(end, vehicle.shift.latest), rule::time_window,
            "the route ends at {:.10g}, after its shift ends at {}", end, vehicle.shift.latest);
    const double start = route.stops.front().begin;
    require(at_most(end, start + vehicle.max_duration), rule::duration_limit,
            "the route lasts {:.10g}, over the limit of {}", end - start, vehicle.max_duration);
    double needed = std::max(vehicle.battery.final_level, vehicle.battery.reserve);
    if (vehicle.battery.must_reach_station && vehicle.battery.drain > 0) {
      double nearest = infinity;
      for (const auto& station : problem_.stations) {
        if (station.usable()) nearest = std::min(nearest, problem_.travel(state.here, station.place));
      }
      needed += nearest * vehicle.battery.drain;
    }
    require(has_left(state, needed), rule::battery, "the final battery level {:.6g} is below {:.6g}",
            state.level, needed);
    std::size_t k = 1;
    for (const auto& [kind, request] : vehicle.committed) {
      while (k < route.stops.size() && route.stops[k].kind == stop_kind::rest) ++k;
      require(k < route.stops.size() && route.stops[k].kind == kind && route.stops[k].id == request,
              rule::commitment, "stop {} is not the committed {} of {}", k, name_of(kind),
              request_ref(request));
      ++k;
    }
    if (std::ranges::count(route.stops, stop_kind::dropoff, &stop::kind) > 0) {
      ++report_.vehicles_used;
      report_.objective += vehicle.fixed_cost;
    }
  }

  const problem<M>& problem_;
};

}  // namespace routecast::detail
