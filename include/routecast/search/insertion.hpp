#pragma once

#include "routecast/route/stop_sequence.hpp"

namespace routecast {

/// The added cost, vehicle and positions of a request. It converts to false if no insertion was found.
struct insertion {
  double cost = infinity;
  vehicle_id vehicle = none;
  positions at{};

  explicit operator bool() const { return vehicle != none; }
};

}  // namespace routecast
