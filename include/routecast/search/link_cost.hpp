#pragma once

#include <algorithm>

#include "routecast/route/stop_sequence.hpp"

namespace routecast::detail {

/// Returns a lower bound on the travel time from `from` to `to`, plus twice the lateness at `to`.
double link_cost(const auto& instance, const route_stop& from, const route_stop& to) {
  const double drive = instance.bound_travel(from.node, to.node);
  return drive + 2 * std::max(0.0, from.early + from.service + drive - to.late);
}

}  // namespace routecast::detail
