#pragma once

#include <algorithm>

#include "routecast/search/accept/acceptance.hpp"

namespace routecast {

/// Accepts a candidate within `margin` of the best cost (Dueck 1993). The margin shrinks to 0 over the
/// budget; at 0 this is hill climbing.
struct record_to_record {
  double margin = 0.03;  ///< as a fraction of the best cost

  double allowance(const search_state& state, random_engine& /*random*/) const {
    return std::max(0.0, state.best.cost * (1 + margin * (1 - state.progress)) - state.current.cost);
  }
};

}  // namespace routecast
