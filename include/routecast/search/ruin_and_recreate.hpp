#pragma once

#include <algorithm>
#include <cstddef>

#include "routecast/search/operator_list.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// How many requests an iteration removes: uniformly from `least` to the smaller of the two upper bounds.
struct removal_size {
  std::size_t least = 1;
  std::size_t most = 30;
  double most_fraction = 0.55;  ///< of the requests served; never pushes the upper bound below four

  std::size_t draw(std::size_t served, random_engine& random) const {
    const auto by_fraction = static_cast<std::size_t>(most_fraction * static_cast<double>(served));
    const std::size_t high = std::min({most, served, std::max<std::size_t>(4, by_fraction)});
    return random.between(std::min(least, high), high);
  }
};

/// Applies the operators of `choice`, and leaves the edits uncommitted. The repair gets the removed requests
/// and a sample of those already unserved, so a long backlog does not slow each iteration.
template <class Solution, class Destroy, class Repair>
void ruin_and_recreate(Solution& solution, Destroy& destroy, Repair& repair, operator_choice choice,
                       repair_task& task, random_engine& random) {
  const auto backlog = solution.unserved();
  task.retried = std::min(backlog.size(), std::max<std::size_t>(10, choice.size));
  const std::size_t first = backlog.size() > task.retried ? random.below(backlog.size()) : 0;
  task.requests.clear();
  for (std::size_t k = 0; k < task.retried; ++k)
    task.requests.push_back(backlog[(first + k) % backlog.size()]);

  if (!solution.served().empty()) {
    destroy.apply(choice.destroy, solution, std::clamp<std::size_t>(choice.size, 1, solution.served().size()),
                  random);
  }
  task.retried -= std::erase_if(task.requests, [&](request_id r) { return solution.vehicle_of(r) != none; });
  for (const vehicle_id v : solution.edited_vehicles()) {
    for (const node_id node : solution.committed_route(v).nodes()) {
      if (is_pickup(node) && solution.vehicle_of(request_of(node)) == none)
        task.requests.push_back(request_of(node));
    }
  }
  task.eagerness = std::max(1.0, 0.4 / (1 - random.uniform()));  // mostly 1, with a long tail
  repair.apply(choice.repair, solution, task, random);
}

}  // namespace routecast
