#pragma once

#include <utility>

#include "routecast/guide/rate_selector.hpp"
#include "routecast/guide/shipped_rates.hpp"
#include "routecast/guide/wide_search.hpp"

namespace routecast {

/// Returns the model fitted to San Francisco trips, for the operators of `wide_search`.
inline rate_model shipped_rate_model() {
  return {4, 4, {shipped_rates::factors.begin(), shipped_rates::factors.end()}};
}

/// Searches with the moves that gain most per microsecond. `read_rates` in io/selector_file.hpp loads the
/// model that `routecast train-rates` wrote. Throws `input_error` if `model` does not fit `wide_search`.
inline auto rate_policy(const rate_model& model, live_budget budget) {
  auto search = wide_search(rate_selector(model));
  model.check({search.destroy.size, search.repair.size});
  return search_policy{std::move(search), budget};
}

inline auto rate_policy(live_budget budget = {}) { return rate_policy(shipped_rate_model(), budget); }

}  // namespace routecast
