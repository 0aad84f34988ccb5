#pragma once

#include <cstddef>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/model/request.hpp"

namespace routecast {

/// Where an empty vehicle may charge, at a steady rate and for any time.
template <class Place>
struct station {
  Place place{};
  double rate = 0;  ///< energy per unit of time
  time_window window{};
  double service = 0;                  ///< time to plug in
  std::size_t max_visits = unlimited;  ///< across the whole fleet, in one plan
  std::size_t plugs = unlimited;       ///< vehicles that can charge at once
  std::vector<time_window> taken{};    ///< each a time when a vehicle outside the problem holds a plug

  bool usable() const { return rate > 0 && plugs > 0; }
};

/// Where routes may end.
template <class Place>
struct depot {
  Place place{};
  time_window window{};
  std::size_t max_vehicles = unlimited;
};

}  // namespace routecast
