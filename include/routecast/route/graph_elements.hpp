// The parts of a problem graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/model/vehicle.hpp"

namespace routecast {

/// Request r has nodes 2r and 2r + 1. Then come vehicle starts, stations, depots and virtual end nodes.
using node_id = std::uint32_t;

constexpr node_id pickup_node(request_id request) { return static_cast<node_id>(2 * request); }
constexpr node_id dropoff_node(request_id request) { return static_cast<node_id>(2 * request + 1); }
constexpr request_id request_of(node_id node) { return node / 2; }
constexpr bool is_pickup(node_id node) { return node % 2 == 0; }

/// Stands for an open-ended window. It is finite so that an unreachable leg still misses every window.
inline constexpr double time_upper_bound = 1e15;

/// By how much a time or an energy may exceed its limit.
inline constexpr double feasibility_tolerance = 1e-8;

/// The rounding error of a few operations. It exceeds `feasibility_tolerance` for timestamps, or joules.
constexpr double get_rounding_error(double magnitude) { return 1e-15 * magnitude; }

/// Lateness or a shortfall of energy under this is rounding error, and is not reported.
inline constexpr double reporting_tolerance = 1e-6;

/// Returns by how much `value` exceeds `limit`, or 0 if that is within `reporting_tolerance`.
constexpr double get_excess(double limit, double value) {
  return value > limit + reporting_tolerance ? value - limit : 0;
}

struct node {
  double earliest = 0;
  double latest = time_upper_bound;
  double service = 0;
  std::uint32_t rank = none;  ///< its index among the stops that must begin its vehicle's route
};

struct request_rules {
  routecast::load load;
  double direct = 0;              ///< drive from the pickup node to the drop-off node
  double baseline_ride_time = 0;  ///< the time between those nodes that counts as no excess
  double max_ride = infinity;
  double penalty = infinity;
  vehicle_id pinned_to = none;  ///< the vehicle that carries it, or is committed to
  vehicle_id locked_to = none;  ///< the only vehicle that may serve it; a pinned request is locked too
  skill_set needs = 0;
  std::size_t weight = 1;  ///< how many missing requests it counts as, if it is required and unserved
};

struct vehicle_rules {
  load capacity{};
  node_id start = 0;
  node_id virtual_end_node = 0;  ///< stands for the nearest of its end depots, or for stopping where it is
  double latest_end = time_upper_bound;
  double max_duration = infinity;
  double fixed_cost = 0;
  bool drives_when_unused = false;
  routecast::battery battery{};    ///< with levels counted from its reserve
  vehicle_id vehicle_type_id = 0;  ///< the first of the consecutive vehicles that equal it
  skill_set skills = 0;
  bool locked = false;
  bool is_relaxed = false;             ///< its limits may differ from those of its vehicle type
  std::vector<driver_break> breaks{};  ///< with windows narrowed to what the others allow
};

struct station_rules {
  double rate = 0;
  std::size_t max_visits = unlimited;
  std::size_t shared_plugs = unlimited;  ///< its plugs, if more vehicles than that may need one at once
  std::vector<time_window> taken{};

  bool shares_plugs() const { return shared_plugs != unlimited; }
};

/// Equivalent depots, which the search evaluates once.
struct depot_group {
  node_id node = 0;
  std::size_t max_vehicles = 0;
  std::vector<std::size_t> depots;
};

}  // namespace routecast
