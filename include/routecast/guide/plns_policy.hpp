#pragma once

#include <utility>
#include <vector>

#include "routecast/dispatch/search_policy.hpp"
#include "routecast/guide/predictive.hpp"
#include "routecast/guide/shipped_forests.hpp"

namespace routecast {

/// Returns forests fitted to San Francisco trips, for `published_features` and `classic_search`'s operators.
inline std::vector<forest> shipped_selector() {
  namespace shipped = shipped_forests;
  std::vector<forest> forests;
  for (const forest_view& view :
       {shipped::pair_0, shipped::pair_1, shipped::pair_2, shipped::pair_3, shipped::pair_4, shipped::pair_5,
        shipped::pair_6, shipped::pair_7, shipped::pair_8}) {
    forests.push_back({view.width,
                       {view.roots.begin(), view.roots.end()},
                       {view.links.begin(), view.links.end()},
                       {view.values.begin(), view.values.end()}});
  }
  return forests;
}

/// Predictive large neighbourhood search, with a forest for each of the nine pairs of operators.
/// `read_selector` in io/selector_file.hpp loads those that `routecast train-selector` wrote.
/// Throws `input_error` if `forests` has another size, or a forest has another number of features.
inline auto plns_policy(std::vector<forest> forests, live_budget budget) {
  auto search = classic_search(predictive(std::move(forests)));
  search.selector.check({search.destroy.size, search.repair.size});
  return search_policy{std::move(search), budget};
}

inline auto plns_policy(live_budget budget = {}) { return plns_policy(shipped_selector(), budget); }

}  // namespace routecast
