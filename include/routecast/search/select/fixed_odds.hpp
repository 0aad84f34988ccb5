#pragma once

#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/search/select/selector.hpp"

namespace routecast {

/// Draws each operator in proportion to a constant weight. `select` throws `input_error` unless there is one
/// weight for each operator.
struct fixed_odds {
  std::vector<double> destroy;
  std::vector<double> repair;

  operator_choice select(operator_menu menu, const auto& /*solution*/, const search_state& /*state*/,
                         random_engine& random) const {
    if (destroy.size() != menu.destroys || repair.size() != menu.repairs) {
      throw input_error(
          "fixed_odds has {} destroy and {} repair weights, expected {} and {} (the operator counts)",
          destroy.size(), repair.size(), menu.destroys, menu.repairs);
    }
    return {random.weighted(destroy), random.weighted(repair), menu.size};
  }
};

}  // namespace routecast
