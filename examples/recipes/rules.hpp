// Constraints and costs of one's own, which hold in planning, live dispatch and checking.
#pragma once

#include <algorithm>
#include <routecast/solve.hpp>
#include <utility>
#include <vector>

namespace recipes {

namespace rc = routecast;

/// On rear-loaded vehicles, the last request that was loaded is unloaded first.
struct lifo_loading {
  std::vector<rc::vehicle_id> rear_loaded_vehicles;

  bool is_feasible(const rc::route_sequence& route) const {
    if (std::ranges::count(rear_loaded_vehicles, route.vehicle) == 0) return true;
    thread_local std::vector<rc::request_id> stack;  // reused, so that no call allocates
    stack.clear();
    for (const auto& stop : route.stops) {
      if (stop.is_pickup()) {
        stack.push_back(stop.request);
      } else if (stack.back() == stop.request) {
        stack.pop_back();
      } else {
        return false;
      }
    }
    return true;
  }
};

/// The two riders of a pair never use the same vehicle.
struct separate_riders {
  std::vector<std::pair<rc::request_id, rc::request_id>> pairs;

  bool is_feasible(const rc::route_sequence& route) const {
    const auto is_served = [&](rc::request_id request) {
      return std::ranges::count(route.stops, request, &rc::service_stop::request) > 0;
    };
    return std::ranges::none_of(pairs,
                                [&](auto pair) { return is_served(pair.first) && is_served(pair.second); });
  }
};

/// No vehicle makes more pickups and drop-offs than this.
struct stop_limit {
  std::size_t max_stops = 20;

  bool is_feasible(const rc::route_sequence& route) const { return route.stops.size() <= max_stops; }
};

/// Each minute by which a route lasts longer than `after` costs `per_minute`.
struct overtime_cost {
  double after = 480;
  double per_minute = 1;

  double get_cost(const rc::timed_route& route) const {
    return per_minute * std::max(0.0, route.duration() - after);
  }
};

}  // namespace recipes
