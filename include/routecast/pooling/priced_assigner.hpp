#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "routecast/pooling/ejection_chains.hpp"

namespace routecast {

/// The default Assigner, a heuristic. It prices the requests by the linear relaxation, rounds that at three
/// temperatures, improves each result by ejection chains, and merges their best components.
struct priced_assigner {
  std::size_t sweeps = 20;         ///< at each temperature of the pricing
  std::size_t chain_steps = 3000;  ///< per attempt to replace an expensive option

  assignment operator()(const assignment_problem& problem) const {
    detail::partition partition(problem);
    // Temperatures and thresholds are fractions of the largest finite magnitude of a cost, or of the mean.
    double max_cost = 0;
    for (const double cost : partition.cost)
      max_cost = std::max(max_cost, cost < infinity ? std::abs(cost) : 0);
    if (max_cost == 0) return problem.start;
    double mean_cost = 0;
    for (std::size_t option = 0; option < problem.options.size(); ++option)
      mean_cost += std::abs(partition.cost[option]) / static_cast<double>(problem.options.size());
    if (mean_cost == 0) mean_cost = max_cost;
    partition.price(max_cost / 4, mean_cost / 400, sweeps);

    detail::ejection_chains chains(partition);
    // `start` covers every vehicle, so only refusals can complete it.
    auto best = chains.build_greedy_cover({problem.start.begin(), problem.start.end()});
    for (const double temperature : {mean_cost / 10, mean_cost / 3, mean_cost}) {
      auto rounded = chains.build_greedy_cover(partition.dive(temperature, 2 * sweeps));
      chains.improve(rounded, mean_cost / 50, chain_steps / 40);
      chains.merge_into(best, rounded);
    }
    chains.improve(best, mean_cost / 4, chain_steps);
    chains.improve(best, mean_cost / 200, chain_steps / 10);
    return {best.begin(), best.begin() + std::ssize(problem.start)};
  }
};

}  // namespace routecast
