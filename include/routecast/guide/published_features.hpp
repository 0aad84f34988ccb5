// The features of Table 1 in Bongiovanni, Kaspi, Cordeau and Geroliminis. Distances are travel times.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "routecast/guide/penalised_cost.hpp"
#include "routecast/guide/state_features.hpp"

namespace routecast {

namespace detail {

/// The mean and standard deviation of the finite values added; 0 if there were none.
class moments {
 public:
  void add(double value) {
    if (!std::isfinite(value)) return;
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  double mean() const { return count_ > 0 ? sum_ / count_ : 0; }
  double deviation() const {
    return count_ > 0 ? std::sqrt(std::max(0.0, squares_ / count_ - mean() * mean())) : 0;
  }
  std::array<double, 2> get_mean_and_deviation() const { return {mean(), deviation()}; }

 private:
  double count_ = 0, sum_ = 0, squares_ = 0;
};

inline moments summarise_distances(point from, std::span<const point> points) {
  moments result;
  for (const point to : points) result.add(euclidean{}(from, to));
  return result;
}

inline double percent_inside(const convex_hull& hull, std::span<const point> points) {
  moments inside;
  for (const point query : points) inside.add(hull.contains(query) ? 100 : 0);
  return inside.mean();
}

moments summarise_routes(const auto& moment, auto value_of) {
  moments result;
  for (const auto& route : moment.solution.routes()) result.add(static_cast<double>(value_of(route)));
  return result;
}

/// Returns the sampling stride that bounds the cost of a mean over all pairs of `count` items.
constexpr node_id get_pair_stride(std::size_t count) { return static_cast<node_id>(1 + count / 256); }

/// Returns the last pickup of a rider aboard, or the start. Those pickups lead the route once they are
/// served.
const auto& get_current_stop(const auto& moment, const auto& route) {
  const std::size_t aboard = moment.solution.instance().source().vehicles[route.vehicle()].aboard.size();
  return route.stops()[std::min(aboard, route.pinned_count())];
}

}  // namespace detail

// ---- Requests in the plan

struct request_spread {
  static constexpr std::array names{
      "requests", "radius_mean", "radius_std", "area", "dropoffs_in_pickup_hull", "pickups_in_dropoff_hull"};
  static constexpr bool ignores_routes = true;

  std::array<double, 6> operator()(const auto& moment) const {
    const plan_geometry& plan = moment.geometry;
    const detail::moments radius = detail::summarise_distances(plan.centroid, plan.stops);
    return {static_cast<double>(plan.pickups.size()),
            radius.mean(),
            radius.deviation(),
            plan.hull.area(),
            detail::percent_inside(plan.pickup_hull, plan.dropoffs),
            detail::percent_inside(plan.dropoff_hull, plan.pickups)};
  }
};

// ---- The new request: the first that is unserved. With none, each value is 0.

struct new_request_position {
  static constexpr std::array names{
      "has_new",           "new_in_hull", "new_to_centroid", "new_dropoff_to_stops", "vehicle_to_new_mean",
      "vehicle_to_new_std"};
  static constexpr bool ignores_routes = true;

  std::array<double, 6> operator()(const auto& moment) const {
    if (moment.solution.unserved().empty()) return {};
    const plan_geometry& plan = moment.geometry;
    const request_id r = std::ranges::min(moment.solution.unserved());
    const std::array ends{plan.map[pickup_node(r)], plan.map[dropoff_node(r)]};
    const detail::moments approach =
        detail::summarise_distances(ends[0], plan.vehicles(moment.solution.instance()));
    return {1,
            plan.hull.contains(ends[0]) && plan.hull.contains(ends[1]) ? 1.0 : 0.0,
            detail::summarise_distances(plan.centroid, ends).mean(),
            detail::summarise_distances(ends[1], plan.stops).mean(),
            approach.mean(),
            approach.deviation()};
  }
};

// ---- Vehicles

struct vehicle_spread {
  static constexpr std::array names{"vehicle_radius_mean", "vehicle_radius_std", "between_vehicles",
                                    "vehicles_in_pickup_hull", "vehicles_in_dropoff_hull"};
  static constexpr bool ignores_routes = true;

  std::array<double, 5> operator()(const auto& moment) const {
    const plan_geometry& plan = moment.geometry;
    const std::span<const point> vehicles = plan.vehicles(moment.solution.instance());
    const detail::moments radius = detail::summarise_distances(plan.centroid, vehicles);
    detail::moments between;
    const std::size_t stride = detail::get_pair_stride(vehicles.size());
    for (std::size_t a = 0; a < vehicles.size(); a += stride) {
      for (std::size_t b = 0; b < a; b += stride) between.add(euclidean{}(vehicles[a], vehicles[b]));
    }
    return {radius.mean(), radius.deviation(), between.mean(),
            detail::percent_inside(plan.pickup_hull, vehicles),
            detail::percent_inside(plan.dropoff_hull, vehicles)};
  }
};

// ---- Routes

struct fleet_use {
  static constexpr std::array names{"elapsed", "unused_vehicles", "empty_vehicles"};

  std::array<double, 3> operator()(const auto& moment) const {
    const auto unused = [](const auto& route) { return route.empty(); };
    const auto empty = [&](const auto& route) { return detail::get_current_stop(moment, route).aboard == 0; };
    const double now = moment.solution.instance().time_origin();
    return {now < infinity ? now : 0, 100 * detail::summarise_routes(moment, unused).mean(),
            100 * detail::summarise_routes(moment, empty).mean()};
  }
};

/// In the first dimension of the load. A vehicle's future load is its mean over the legs that remain.
struct vehicle_loads {
  static constexpr std::array names{"load_mean", "load_std", "future_load_mean", "future_load_std"};

  std::array<double, 4> operator()(const auto& moment) const {
    detail::moments present, future;
    for (const auto& route : moment.solution.routes()) {
      const auto* stop = &detail::get_current_stop(moment, route);
      present.add(stop->load[0]);
      detail::moments legs;
      for (; stop != &route.stops().end()[-2]; ++stop) legs.add(stop->load[0]);
      future.add(legs.mean());
    }
    return {present.mean(), present.deviation(), future.mean(), future.deviation()};
  }
};

/// A tour lasts from the start to the last stop, waits and service included. Its edges are the legs left.
struct route_sizes {
  static constexpr std::array names{"route_requests_mean", "route_requests_std", "driving_mean",
                                    "driving_std",         "tour_mean",          "tour_std",
                                    "edges_mean",          "edges_std"};

  std::array<double, 8> operator()(const auto& moment) const {
    detail::moments requests, driving, tour, edges;
    for (const auto& route : moment.solution.routes()) {
      const auto& last = route.stops().end()[-2];
      requests.add(static_cast<double>(route.request_count()));
      driving.add(route.driving());
      tour.add(last.early + last.service - route.stops().front().early);
      edges.add(static_cast<double>(&last - &detail::get_current_stop(moment, route)));
    }
    return {requests.mean(), requests.deviation(), driving.mean(), driving.deviation(),
            tour.mean(),     tour.deviation(),     edges.mean(),   edges.deviation()};
  }
};

/// Over the requests served, with each stop as early as it can be.
struct excess_rides {
  static constexpr std::array names{"excess_mean", "excess_std"};

  std::array<double, 2> operator()(const auto& moment) const {
    detail::moments excess;
    for (const auto& route : moment.solution.routes()) {
      const auto stops = route.stops().subspan(1, route.nodes().size());
      for (auto pickup = stops.begin(); pickup != stops.end(); ++pickup) {
        if (!is_pickup(pickup->node)) continue;
        const request_id r = request_of(pickup->node);
        const auto dropoff =
            std::find_if(pickup, stops.end(), [&](const auto& stop) { return stop.node == dropoff_node(r); });
        excess.add(dropoff->early - pickup->early - pickup->service -
                   moment.solution.instance().request(r).baseline_ride_time);
      }
    }
    return excess.get_mean_and_deviation();
  }
};

/// The initial levels of the limited batteries.
struct battery_levels {
  static constexpr std::array names{"battery_mean", "battery_std"};
  static constexpr bool ignores_routes = true;

  std::array<double, 2> operator()(const auto& moment) const {
    const problem_graph& graph = moment.solution.instance();
    const auto level = [&](const auto& route) {
      return graph.vehicle(route.vehicle()).battery.initial_level();
    };
    return detail::summarise_routes(moment, level).get_mean_and_deviation();
  }
};

/// The legs that the plan drives between its stops.
struct planned_legs {
  static constexpr std::array names{"leg_mean", "leg_std"};

  std::array<double, 2> operator()(const auto& moment) const {
    detail::moments legs;
    for (const auto& route : moment.solution.routes()) {
      for (const auto* stop = &detail::get_current_stop(moment, route); stop != &route.stops().end()[-2];
           ++stop)
        legs.add(stop->leg);
    }
    return legs.get_mean_and_deviation();
  }
};

/// The travel time between each two stops of the requests.
struct possible_legs {
  static constexpr std::array names{"matrix_mean", "matrix_std"};
  static constexpr bool ignores_routes = true;

  std::array<double, 2> operator()(const auto& moment) const {
    const auto& instance = moment.solution.instance();
    const node_id stride =
        detail::get_pair_stride(2 * instance.request_count()) | 1U;  // odd, to include drop-offs
    detail::moments legs;
    for (node_id from = 0; instance.is_request(from); from += stride) {
      for (node_id to = 0; to < from; to += stride) legs.add(instance.travel(from, to));
    }
    return legs.get_mean_and_deviation();
  }
};

// ---- The search

struct search_history {
  static constexpr std::array names{"temperature", "gain_on_initial", "gain_on_best", "destroy_size",
                                    "non_improving"};

  std::array<double, 5> operator()(const auto& moment) const {
    const search_state& state = moment.state;
    const auto failures = static_cast<double>(state.iteration - state.improvements);
    return {state.temperature, percent_gain(state.initial, state.current, state),
            percent_gain(state.best, state.current, state), static_cast<double>(moment.size),
            100 * failures / std::max(1.0, static_cast<double>(state.iteration))};
  }
};

using published_features =
    state_features<request_spread, new_request_position, vehicle_spread, fleet_use, vehicle_loads,
                   route_sizes, excess_rides, battery_levels, planned_legs, possible_legs, search_history>;

}  // namespace routecast
