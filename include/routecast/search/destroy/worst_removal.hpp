#pragma once

#include <utility>
#include <vector>

#include "routecast/search/destroy/destroy_operator.hpp"

namespace routecast {

/// Removes, one at a time, the requests whose removal saves most (Ropke and Pisinger 2006). A higher `bias`
/// makes the choice less random.
class worst_removal {
 public:
  explicit worst_removal(double bias = 3) : bias_(bias) {}

  void operator()(auto& solution, std::size_t size, random_engine& random) {
    ranked_.clear();
    for (const request_id r : solution.served()) ranked_.emplace_back(-solution.saving(r), r);
    for (std::size_t removed = 1; removed <= size; ++removed) {
      const request_id worst = take_biased(ranked_, bias_, random);
      const vehicle_id changed = solution.vehicle_of(worst);
      if (!solution.remove(worst) || removed == size) continue;
      for (auto& [key, r] : ranked_) {
        if (solution.vehicle_of(r) == changed) key = -solution.saving(r);
      }
    }
  }

 private:
  double bias_;
  std::vector<std::pair<double, request_id>> ranked_;
};

}  // namespace routecast
