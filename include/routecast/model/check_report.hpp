#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "routecast/core/entity.hpp"
#include "routecast/core/numbers.hpp"

namespace routecast {

enum class rule : std::uint8_t {
  structure,  ///< ids exist, and each route runs from its start to one of its depots
  pairing,    ///< each request is served at most once, by one vehicle, pickup first
  commitment,
  travel_time,
  time_window,
  capacity,
  ride_limit,
  duration_limit,
  battery,
  charging,
  site_limit,   ///< station visits, plugs and depot places
  bookkeeping,  ///< the stated objective and list of unserved requests
  skills,
  lock,
  driver_break,
  route_constraint  ///< one of the user's `route_rules`
};

struct violation {
  rule broken = rule::structure;
  std::string message;
  std::size_t route = none;           ///< position in `plan::routes`, if it concerns one route
  std::size_t position = none;        ///< in that route's stops, if it concerns one stop
  std::vector<entity_ref> related{};  ///< the entities that `message` names, for `rename_entities`
};

struct check_report {
  std::vector<violation> violations;
  double objective = 0;  ///< recomputed
  double driving = 0;
  double excess_ride = 0;
  std::size_t vehicles_used = 0;
  std::size_t unserved = 0;
  std::size_t required_unserved = 0;

  bool valid() const { return violations.empty(); }
  bool breaks(rule broken) const { return std::ranges::count(violations, broken, &violation::broken) > 0; }
};

}  // namespace routecast
