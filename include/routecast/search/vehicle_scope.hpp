#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/route/problem_graph.hpp"

namespace routecast::detail {

/// The vehicles whose routes a search may edit: at first, all.
class vehicle_scope {
 public:
  explicit vehicle_scope(std::size_t vehicle_count)
      : is_in_scope_(vehicle_count, 1), vehicles_(vehicle_count) {
    std::iota(vehicles_.begin(), vehicles_.end(), vehicle_id{0});
  }

  bool contains(vehicle_id v) const { return is_in_scope_[v] != 0; }
  bool is_whole_fleet() const { return vehicles_.size() == is_in_scope_.size(); }

  void assign(std::span<const vehicle_id> vehicles) {
    for (const vehicle_id v : vehicles_) is_in_scope_[v] = 0;
    vehicles_.assign(vehicles.begin(), vehicles.end());
    for (const vehicle_id v : vehicles_) is_in_scope_[v] = 1;
    invalidate_distinct();
  }

  /// Returns the vehicles in use, and one unused vehicle of each type.
  std::span<const vehicle_id> list_distinct(const problem_graph& graph, const auto& routes) {
    if (!distinct_.empty()) return distinct_;
    vehicle_id last_type = none;
    for (const vehicle_id v : vehicles_) {
      const vehicle_id vehicle_type_id = graph.vehicle(v).vehicle_type_id;
      if (!routes[v].empty() || std::exchange(last_type, vehicle_type_id) != vehicle_type_id)
        distinct_.push_back(v);
    }
    return distinct_;
  }

  /// Must be called whenever a route is opened or emptied.
  void invalidate_distinct() { distinct_.clear(); }

 private:
  std::vector<std::uint8_t> is_in_scope_;
  std::vector<vehicle_id> vehicles_;
  std::vector<vehicle_id> distinct_;  // empty when it must be listed again
};

}  // namespace routecast::detail
