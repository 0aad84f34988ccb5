#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "routecast/dispatch/policy/subproblem.hpp"
#include "routecast/dispatch/state/fleet_state.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/route/evaluate.hpp"
#include "routecast/search/solution.hpp"

namespace routecast {

/// Some of the fleet at this moment, as a solution that any operator or search can work on.
/// The fleet changes only through `apply`, so a search that fails or throws leaves it as it was.
/// With `relaxed_route` as `R`, it has the limits that were promised, before any disruption relaxed them.
template <Metric M, class Rules = no_rules, class R = electric_route>
class snapshot {
 public:
  using place = typename M::place;
  using solution_type = routecast::solution<R, M, Rules>;

  /// Holds the fleet's `vehicles`, with `weights` if given. The bookings in `waiting` are its first requests,
  /// and start unserved.
  snapshot(const fleet_state<M, Rules>& fleet, std::vector<vehicle_id> vehicles,
           std::span<const request_id> waiting, std::optional<cost_weights> weights = {})
      : problem_(make_empty_problem(fleet)), ids_{.vehicles = std::move(vehicles)} {
    if (weights) problem_.weights = {weights->driving, weights->excess_ride};
    // A vehicle is left out if it is off duty, or if planning its sites again finds no feasible choice.
    for (std::size_t failed = 0; (failed = build(fleet, waiting)) != none;) {
      ids_.vehicles.erase(ids_.vehicles.begin() + static_cast<std::ptrdiff_t>(failed));
    }
  }

  snapshot(const snapshot&) = delete;
  snapshot& operator=(const snapshot&) = delete;

  solution_type& solution() { return *solution_; }
  const instance<M>& get_instance() const { return *instance_; }

  /// Returns the fleet's id of the solution's vehicle `v`.
  vehicle_id get_fleet_vehicle(vehicle_id v) const { return ids_.vehicles[v]; }

  /// Tabulates travel times, which pays for a search but not for one insertion. It skips an expensive metric,
  /// to spare calls, and one with travel bounds, which a table would replace.
  void tabulate() {
    const bool is_cheap =
        !instance<M>::has_travel_bounds && detail::is_known_cheap(instance_->source().travel);
    if (!detail::Expensive<M> || is_cheap) instance_->tabulate();
  }

  /// Whether the solution serves every request that was accepted or is waiting.
  bool complete() const { return solution_->unserved().empty(); }

  /// Returns the booking of one of the solution's requests, or `none` if the request stands for a waypoint.
  request_id get_booking(request_id r) const { return ids_.requests[r]; }

  /// Gives each vehicle whose route has changed its new itinerary.
  /// @throws std::logic_error unless the snapshot is `complete()`.
  void apply(fleet_state<M, Rules>& fleet) const {
    if (!complete()) throw std::logic_error("a snapshot must serve every request to be applied");
    route_evaluator evaluate(*instance_);
    apply(fleet, none, [&](const R& route) {
      if (route.empty()) return std::vector<stop>{};
      return evaluate(route.vehicle(), route.path(*instance_), route.sites().charges).stops;
    });
  }

  /// The same with the stops that `make_schedule(route)` returns. The fleet's vehicle `disrupted` counts as
  /// changed.
  void apply(fleet_state<M, Rules>& fleet, vehicle_id disrupted, auto&& make_schedule) const {
    std::vector<const R*> unchanged_holders;
    bool reserves_plug = false;
    for (const R& route : solution_->routes()) {
      const vehicle_id v = ids_.vehicles[route.vehicle()];
      if (v == disrupted || !std::ranges::equal(route.nodes(), original_[route.vehicle()])) {
        assign(fleet, route, make_schedule(route));
        reserves_plug |= !route.sites().charges.empty();
      } else if (fleet.index().plug_holders().contains(v)) {
        unchanged_holders.push_back(&route);
      }
    }
    if (!reserves_plug || unchanged_holders.empty() || !detail::are_plugs_overbooked(fleet)) return;
    // The solution planned the charges of unchanged routes again too, and one of those has moved.
    for (const R* route : unchanged_holders) assign(fleet, *route, make_schedule(*route));
  }

 private:
  static constexpr bool is_relaxed = !std::same_as<R, electric_route>;

  void assign(fleet_state<M, Rules>& fleet, const R& route, std::vector<stop> itinerary) const {
    if (itinerary.empty() && !route.empty()) throw std::logic_error("a live route cannot be scheduled");
    std::vector<place> waypoints;
    auto kept = itinerary.begin();
    for (stop stop : itinerary) {
      if (stop.kind == stop_kind::start || stop.kind == stop_kind::end) continue;
      if (serves_rider(stop) && ids_.requests[stop.id] == none) {
        // Both ends of a waypoint's request, one after the other, are a single stop.
        const auto& there = problem_.requests[stop.id].pickup.place;
        const bool repeats = kept != itinerary.begin() && kept[-1].kind == stop_kind::move;
        if (repeats && fleet.travel(waypoints.back(), there) == 0) continue;
        stop = {stop_kind::move, waypoints.size(), stop.begin};
        waypoints.push_back(there);
      } else if (serves_rider(stop)) {
        stop.id = ids_.requests[stop.id];
      }
      *kept++ = stop;
    }
    itinerary.erase(kept, itinerary.end());
    fleet.assign(ids_.vehicles[route.vehicle()], std::move(itinerary), std::move(waypoints));
  }

  /// Returns the first vehicle whose itinerary is not feasible, or `none`.
  std::size_t build(const fleet_state<M, Rules>& fleet, std::span<const request_id> waiting) {
    problem_.requests.clear();
    problem_.vehicles.clear();
    ids_.requests.clear();
    ids_.histories.clear();
    original_.clear();
    for (const request_id booking : waiting) add_request(fleet, booking);
    for (const vehicle_id v : ids_.vehicles) {
      if (!add_vehicle(fleet, fleet.vehicles()[v])) return original_.size() - 1;
    }
    set_stations(fleet, problem_);
    if (fleet.record().plans_charges) return build_around_plugs(fleet);
    instance_.emplace(problem_, seconds(0));
    solution_.emplace(*instance_, &fleet.rules(), &ids_);
    for (vehicle_id v = 0; v < ids_.vehicles.size(); ++v) {
      if (!original_[v].empty() && !solution_->reroute(v, original_[v])) return v;
    }
    solution_->commit();
    return none;
  }

  /// Each vehicle's plugs are held for it until its own route is rebuilt.
  std::size_t build_around_plugs(const fleet_state<M, Rules>& fleet) {
    std::vector<site_choice> held(ids_.vehicles.size());
    for (auto& station : problem_.stations) station.taken.clear();
    detail::for_each_held_plug(fleet, none, [&](std::size_t s, time_window time, vehicle_id holder) {
      const vehicle_id v = holder == none ? held.size() : get_local_vehicle(holder);
      v == held.size() ? problem_.stations[s].taken.push_back(time) : held[v].charges.push_back({0, s, time});
    });
    const instance<M>& built = instance_.emplace(problem_, seconds(0));
    detail::context_of<R, M> context(built);
    for (site_choice& sites : held) {
      for (auto& charge : sites.charges)
        charge.plugged = {charge.plugged.earliest - built.time_origin(),
                          charge.plugged.latest - built.time_origin()};
      context.free_sites.take(sites);
    }
    solution_.emplace(built, &fleet.rules(), &ids_);
    std::vector<R> routes(ids_.vehicles.size());
    for (vehicle_id v = 0; v < ids_.vehicles.size(); ++v) {
      context.free_sites.release_sites(held[v]);
      if (!routes[v].assign(context, v, original_[v]) || !solution_->apply_rules(routes[v])) return v;
      context.free_sites.take(routes[v].sites());
    }
    solution_->restore(routes);
    return none;
  }

  /// Returns the solution's id of the fleet's vehicle `v`, or the vehicle count if it is not included.
  vehicle_id get_local_vehicle(vehicle_id v) const {
    return static_cast<vehicle_id>(std::ranges::find(ids_.vehicles, v) - ids_.vehicles.begin());
  }

  request_id add_request(const fleet_state<M, Rules>& fleet, request_id booking) {
    auto& request =
        problem_.requests.emplace_back(is_relaxed ? fleet.booking(booking).promise : fleet.request(booking));
    request.penalty = infinity;
    if (!is_relaxed) request.priority = 0;
    if (request.locked_to != none) request.locked_to = get_local_vehicle(request.locked_to);
    ids_.requests.push_back(booking);
    return ids_.requests.size() - 1;
  }

  /// Returns false if the vehicle cannot be included.
  bool add_vehicle(const fleet_state<M, Rules>& fleet, const live_vehicle<place>& live) {
    const vehicle_id v = problem_.vehicles.size();
    auto& vehicle = problem_.vehicles.emplace_back(is_relaxed ? make_unrelaxed_vehicle(live, fleet.now())
                                                              : make_available_vehicle(live, fleet.now()));
    const auto first_own = std::ssize(ids_.requests);
    const auto own = [&](request_id booking) {
      return static_cast<request_id>(
          std::find(ids_.requests.begin() + first_own, ids_.requests.end(), booking) - ids_.requests.begin());
    };
    if (!Rules::empty) ids_.histories.push_back(live.get_history());
    auto& nodes = original_.emplace_back();
    for (rider& rider : vehicle.aboard)
      nodes.push_back(pickup_node(rider.request = add_request(fleet, rider.request)));
    for (const stop& stop : live.itinerary) {
      if (stop.kind == stop_kind::pickup) nodes.push_back(pickup_node(add_request(fleet, stop.id)));
      if (stop.kind == stop_kind::dropoff) nodes.push_back(dropoff_node(own(stop.id)));
      if (stop.kind != stop_kind::move) continue;
      // A waypoint is a request with no load, whose pickup and drop-off are at one place.
      const visit<place> there{live.waypoints[stop.id]};
      nodes.insert(nodes.end(), {pickup_node(ids_.requests.size()), dropoff_node(ids_.requests.size())});
      problem_.requests.push_back(
          {.pickup = there, .dropoff = there, .load = 0, .max_ride = 0, .locked_to = v});
      ids_.requests.push_back(none);
    }
    for (committed_stop& stop : vehicle.committed) stop.request = own(stop.request);
    if (is_relaxed || live.retired || live.leaving) return is_relaxed;
    // An empty route counts as feasible, so a vehicle that reaches its depot only through stops keeps one.
    if (live.idle() || !live.must_return_to_depot() ||
        is_repositioning_feasible(fleet.setting(), live, live.state.start, 0, fleet.now(), false))
      return true;
    if (!nodes.empty()) problem_.requests[request_of(nodes.back())].locked_to = v;
    return !nodes.empty();
  }

  problem<M> problem_;
  detail::fleet_ids ids_;  // a waypoint's request is `none`
  std::vector<std::vector<node_id>> original_;
  std::optional<instance<M>> instance_;
  std::optional<solution_type> solution_;
};

}  // namespace routecast
