#pragma once

#include <cstddef>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast::detail {

/// A copy of the best solution seen. Updating it copies only the routes that have changed since.
template <class Solution>
class incumbent {
 public:
  explicit incumbent(const Solution& solution)
      : routes_(solution.routes().begin(), solution.routes().end()), stale_(routes_.size()) {}

  /// Commits the edits of `solution`. The caller must not commit it in any other way.
  void commit(Solution& solution) {
    for (const vehicle_id v : solution.edited_vehicles()) {
      if (!stale_[v]) stale_list_.push_back(v);
      stale_[v] = true;
    }
    solution.commit();
  }

  void update(const Solution& solution) {
    for (const vehicle_id v : stale_list_) {
      routes_[v] = solution.route(v);
      stale_[v] = false;
    }
    stale_list_.clear();
  }

  void restore(Solution& solution) const {
    if (!stale_list_.empty()) solution.restore(routes_);
  }

 private:
  std::vector<typename Solution::route_type> routes_;
  std::vector<bool> stale_;
  std::vector<vehicle_id> stale_list_;
};

}  // namespace routecast::detail
