#pragma once

#include <algorithm>
#include <vector>

#include "routecast/search/destroy/destroy_operator.hpp"

namespace routecast {

/// Removes requests at random.
class random_removal {
 public:
  void operator()(auto& solution, std::size_t size, random_engine& random) {
    // Floyd's sampling, whose time does not depend on the number served.
    const auto served = solution.served();
    chosen_.clear();
    for (std::size_t last = served.size() - size; last < served.size(); ++last) {
      const request_id drawn = served[random.below(last + 1)];
      chosen_.push_back(std::ranges::count(chosen_, drawn) == 0 ? drawn : served[last]);
    }
    solution.remove(chosen_);
  }

 private:
  std::vector<request_id> chosen_;
};

}  // namespace routecast
