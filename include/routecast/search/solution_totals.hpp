#pragma once

#include <cstddef>

#include "routecast/route/stop_sequence.hpp"

namespace routecast::detail {

/// The sums in a solution's score, updated incrementally.
struct solution_totals {
  std::size_t stranded = 0;
  std::size_t missing = 0;
  std::size_t vehicles = 0;
  double route_cost = 0;
  double penalties = 0;

  /// Adds (`sign` = +1) or subtracts (-1) a route.
  void add_route(const auto& route, int sign) {
    route_cost += sign * route.cost();
    if (!route.empty()) vehicles += static_cast<std::size_t>(sign);
  }

  /// Adds (`sign` = +1) or subtracts (-1) an unserved request.
  void add_unserved(const request_rules& request, int sign) {
    const auto step = static_cast<std::size_t>(sign);
    if (request.pinned_to != none) stranded += step;
    if (request.penalty == infinity) {
      missing += step * request.weight;
    } else {
      penalties += sign * request.penalty;
    }
  }
};

}  // namespace routecast::detail
