// One set of rules for every test here, so that they share their compiled code, and an independent statement
// of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "../../examples/recipes/rules.hpp"
#include "support/problems.hpp"

namespace test {

/// Limits the end of a route, which a delay can violate with no remedy.
struct curfew {
  double latest_end = rc::infinity;
  bool is_feasible(const rc::timed_route& route) const { return route.end <= latest_end; }
};

struct rule_data {
  std::vector<rc::vehicle_id> rear_loaded_vehicles{};
  std::vector<std::pair<rc::request_id, rc::request_id>> separate_pairs{};
  std::size_t max_stops = rc::unlimited;
  double overtime_after = rc::infinity;
  double overtime_rate = 0;
  double latest_end = rc::infinity;

  auto make_rules() const {
    return rc::route_rules{recipes::lifo_loading{rear_loaded_vehicles},
                           recipes::separate_riders{separate_pairs}, recipes::stop_limit{max_stops},
                           recipes::overtime_cost{overtime_after, overtime_rate}, curfew{latest_end}};
  }

  /// Returns the names of the rules of order that the pickups and drop-offs among `stops` violate.
  std::string find_violations(rc::vehicle_id v, const std::vector<rc::stop>& stops) const {
    std::map<rc::request_id, std::size_t> pickups, dropoffs;  // their indices
    for (std::size_t k = 0; k < stops.size(); ++k) {
      if (stops[k].kind == rc::stop_kind::pickup) pickups[stops[k].id] = k;
      if (stops[k].kind == rc::stop_kind::dropoff) dropoffs[stops[k].id] = k;
    }
    std::string names;
    for (const auto& [first, first_dropoff] : dropoffs) {
      for (const auto& [second, second_pickup] : pickups) {
        const bool crosses = pickups.at(first) < second_pickup && second_pickup < first_dropoff &&
                             (!dropoffs.contains(second) || dropoffs.at(second) > first_dropoff);
        if (crosses && std::ranges::contains(rear_loaded_vehicles, v)) names += "lifo ";
      }
    }
    for (const auto& [first, second] : separate_pairs) {
      if (pickups.contains(first) && pickups.contains(second)) names += "pair ";
    }
    if (pickups.size() + dropoffs.size() > max_stops) names += "limit ";
    return names;
  }
};

}  // namespace test
