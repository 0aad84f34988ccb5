// A dispatcher's notices, and the lateness of a booking.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "routecast/model/plan.hpp"
#include "routecast/model/request.hpp"
#include "routecast/route/graph_elements.hpp"

namespace routecast {

/// By how much each of a rider's limits is exceeded.
struct lateness {
  double pickup = 0;
  double dropoff = 0;
  double ride = 0;

  double total() const { return pickup + dropoff + ride; }
  friend bool operator==(const lateness&, const lateness&) = default;
};

/// Every accepted request ends in exactly one of the first four.
enum class notice_kind : std::uint8_t {
  delivered,
  cancelled,
  no_show,
  unserved,  ///< its vehicle has left service, and no other can serve it at any time
  put_off,   ///< it waits for another vehicle where its own has stopped
  moved,     ///< to this vehicle
  late,      ///< what is now expected; all zero if it is on time again
  joined,
  out_of_service,
  overtime,
  late_break,
  low_battery,   ///< under its reserve or final level
  recall,        ///< this vehicle's latest stop will not be made as it was given
  rule_violated  ///< no plan was found in which this vehicle keeps one of the user's constraints
};

constexpr std::string_view name_of(notice_kind kind) {
  return std::array{"delivered",  "cancelled",   "no_show", "unserved",       "put_off",
                    "moved",      "late",        "joined",  "out_of_service", "overtime",
                    "late_break", "low_battery", "recall",  "rule_violated"}[static_cast<std::size_t>(kind)];
}

constexpr bool ends_request(notice_kind kind) { return kind <= notice_kind::unserved; }

struct notice {
  notice_kind kind = notice_kind::delivered;
  vehicle_id vehicle = none;
  request_id request = none;
  lateness late{};                      ///< of a `late` or `delivered` request
  double amount = 0;                    ///< by which a vehicle misses a limit
  obstacle reason = obstacle::no_room;  ///< of an `unserved` request
  double time = 0;
  std::size_t after_stops = 0;  ///< how many stops of the same `fleet_news` precede it
  std::size_t rule = none;      ///< of `rule_violated`: the index among the `route_rules`
  friend bool operator==(const notice&, const notice&) = default;
};

/// Returns `limit` raised by `excess`, and by enough to survive rounding.
constexpr double relax_limit(double limit, double excess) {
  return excess > 0 ? limit + excess + reporting_tolerance : limit;
}

/// A booking from its arrival until its drop-off.
template <class Place>
struct open_request {
  request<Place> promise{};
  /// The promise, relaxed by `expected`. Later plans must keep it.
  request<Place> limits = promise;
  lateness expected{};
  lateness actual{};  ///< at the stops that its vehicle has departed for
  vehicle_id vehicle = none;

  void expect(const lateness& late) {
    expected = late;
    limits = promise;
    limits.pickup.window.latest = relax_limit(promise.pickup.window.latest, late.pickup);
    limits.dropoff.window.latest = relax_limit(promise.dropoff.window.latest, late.dropoff);
    limits.max_ride = relax_limit(promise.max_ride, late.ride);
  }
};

}  // namespace routecast
