#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast {

/// `move` is the arrival of an empty leg that serves nobody, and occurs only in live dispatch.
/// `rest` is a driver's break, which has no place of its own.
enum class stop_kind : std::uint8_t { start, pickup, dropoff, charge, end, move, rest };

constexpr std::string_view name_of(stop_kind kind) {
  return std::array{
      "start", "pickup", "dropoff", "charge", "end", "move", "break"}[static_cast<std::size_t>(kind)];
}

struct stop {
  stop_kind kind = stop_kind::start;
  std::size_t id = 0;  ///< of the vehicle, request, station, depot or vehicle's break, by kind
  double begin = 0;    ///< when service starts; charging follows service
  double charge_time = 0;
  friend bool operator==(const stop&, const stop&) = default;
};

/// A `start`, then the stops in order, then an `end` if the vehicle has end depots.
struct planned_route {
  vehicle_id vehicle = 0;
  std::vector<stop> stops{};
  friend bool operator==(const planned_route&, const planned_route&) = default;
};

/// What stands in the way of a route or a request, in the order in which they are tested.
enum class obstacle : std::uint8_t {
  capacity,
  unreachable,
  time_window,
  ride_limit,
  duration_limit,
  driver_break,
  battery,
  battery_reserve,
  skills,
  locked,
  no_room,
  too_costly,
  not_tried
};

constexpr std::string_view name_of(obstacle cause) {
  return std::array{"capacity",     "unreachable", "time_window",     "ride_limit", "duration_limit",
                    "driver_break", "battery",     "battery_reserve", "skills",     "locked",
                    "no_room",      "too_costly",  "not_tried"}[static_cast<std::size_t>(cause)];
}

/// Whether no plan at all can serve a request that meets this obstacle.
constexpr bool is_impossible(obstacle cause) { return cause < obstacle::no_room; }

constexpr std::string_view describe(obstacle cause) {
  return std::array{"it needs more room than any vehicle has",
                    "no vehicle has a way there and on",
                    "no vehicle can meet its time windows",
                    "its ride limit cannot be kept",
                    "it takes longer than any vehicle's duration limit",
                    "it cannot be fitted around a driver's break",
                    "no vehicle has the battery for it",
                    "no vehicle can serve it and keep its battery reserve",
                    "no vehicle that could serve it has the skills that it needs",
                    "a lock keeps it off every vehicle that could serve it",
                    "no room was found among the other requests",
                    "serving it costs more than its penalty",
                    "the solve was stopped before it was tried"}[static_cast<std::size_t>(cause)];
}

struct unserved_request {
  request_id request = 0;
  /// Any reason before `no_room` holds even for a vehicle that serves nothing else.
  obstacle reason = obstacle::no_room;
  friend bool operator==(const unserved_request&, const unserved_request&) = default;
};

struct plan {
  /// Weighted driving and excess ride time, fixed costs, and the penalties of optional requests left out,
  /// plus `custom_cost`.
  double objective = 0;
  std::vector<planned_route> routes{};  ///< of the vehicles that move
  std::vector<unserved_request> unserved{};
  /// Requests that the warm start served in a way that breaks a rule. They were planned afresh.
  std::vector<request_id> rejected_from_warm_start{};
  /// The part of `objective` that comes from the user's `RouteCost` objects or route type.
  double custom_cost = 0;
  friend bool operator==(const plan&, const plan&) = default;
};

}  // namespace routecast
