#pragma once

#include "routecast/search/select/selector.hpp"

namespace routecast {

/// Draws the destroy and repair operators uniformly at random.
struct uniform {
  static operator_choice select(operator_menu menu, const auto& /*solution*/, const search_state& /*state*/,
                                random_engine& random) {
    return {random.below(menu.destroys), random.below(menu.repairs), menu.size};
  }
};

}  // namespace routecast
