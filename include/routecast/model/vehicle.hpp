#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/model/load.hpp"
#include "routecast/model/plan.hpp"
#include "routecast/model/request.hpp"

namespace routecast {

/// The default never runs out.
struct battery {
  double capacity = infinity;
  double drain = 0;         ///< energy per unit of driving time
  double level = infinity;  ///< at the start; `infinity` is full
  double final_level = 0;   ///< the least that may be left at the end
  /// Above zero, the vehicle starts plugged in, and may charge at this rate before it leaves.
  double plugged_rate = 0;
  /// The route must end with enough, on top of `final_level`, to drive to the nearest station.
  bool must_reach_station = false;
  double reserve = 0;  ///< the level never falls below it

  double initial_level() const { return std::min(level, capacity); }
  bool limited() const { return capacity < infinity; }
  friend bool operator==(const battery&, const battery&) = default;
};

/// A request whose pickup is already behind it.
struct rider {
  request_id request = 0;
  double boarded = 0;  ///< when pickup service ended
};

/// A pickup or drop-off that is promised to come next.
struct committed_stop {
  stop_kind kind = stop_kind::pickup;
  request_id request = 0;
};

/// A pause that is taken with nobody aboard: at a stop, or anywhere on the way to the next.
struct driver_break {
  time_window window{};  ///< when it may begin
  double duration = 0;
  friend bool operator==(const driver_break&, const driver_break&) = default;
};

/// A vehicle and its state. One already on the road has its present place and time as `start` and
/// `shift.earliest`.
template <class Place>
struct vehicle {
  Place start{};
  load capacity = load::largest();
  time_window shift{};  ///< the route starts and ends within it
  /// The depots where it may end. With none, the route ends at its last stop.
  std::vector<std::size_t> end_depots{};
  double max_duration = infinity;
  double latest_start = infinity;
  double fixed_cost = 0;            ///< paid if it serves any request
  bool drives_when_unused = false;  ///< it must reach an end depot even if it serves nothing
  routecast::battery battery{};
  std::vector<rider> aboard{};
  std::vector<committed_stop> committed{};
  skill_set skills = 0;
  std::vector<driver_break> breaks{};  ///< a route takes them all, in this order
  bool locked = false;                 ///< it serves only what is aboard, committed or locked to it
};

}  // namespace routecast
