#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "routecast/route/problem_graph.hpp"
#include "routecast/search/destroy/destroy_operator.hpp"

namespace routecast {

/// The weights of the terms of the relatedness measure. A higher `bias` makes the choice less random.
struct shaw_options {
  double distance = 9;
  double time = 3;
  double load = 2;
  double bias = 6;
};

/// Removes requests that are similar in location, time and load, and so are easy to exchange (Shaw 1997, with
/// the weights of Ropke and Pisinger 2006).
class shaw_removal {
 public:
  shaw_removal() = default;
  explicit shaw_removal(shaw_options options) : options_(options) {}

  void operator()(auto& solution, std::size_t size, random_engine& random) {
    const auto& instance = solution.instance();
    const auto served = solution.served();
    chosen_.assign({served[random.below(served.size())]});
    const scales scale = compute_scales(solution, pickup_node(chosen_.front()));
    ranked_.clear();
    for (const request_id r : served) {
      if (r != chosen_.front()) ranked_.emplace_back(0, r);
    }
    while (chosen_.size() < size) {
      const request_id reference = chosen_[random.below(chosen_.size())];
      const auto get_distance = [&](node_id a, node_id b) {
        return scale.distance * instance.bound_travel(a, b) + scale.time * std::abs(times_[a] - times_[b]);
      };
      const double reference_load = instance.request(reference).load[0];
      for (auto& [key, r] : ranked_) {
        key = get_distance(pickup_node(reference), pickup_node(r)) +
              get_distance(dropoff_node(reference), dropoff_node(r)) +
              scale.load * std::abs(reference_load - instance.request(r).load[0]);
      }
      chosen_.push_back(take_biased(ranked_, options_.bias, random));
    }
    solution.remove(chosen_);
  }

 private:
  struct scales {
    double distance, time, load;
  };

  /// Records each stop's time, and returns scales that make each term's range about its weight.
  scales compute_scales(const auto& solution, node_id seed) {
    const auto& instance = solution.instance();
    times_.resize(2 * instance.request_count());
    scales largest{feasibility_tolerance, feasibility_tolerance, 1};
    for (const auto& route : solution.routes()) {
      for (const auto& stop : route.stops().subspan(1, route.nodes().size())) {
        times_[stop.node] = stop.early;
        const double distance = instance.bound_travel(seed, stop.node);
        largest = {std::max(largest.distance, distance < infinity ? distance : 0),
                   std::max(largest.time, stop.early),
                   std::max<double>(largest.load, instance.request(request_of(stop.node)).load[0])};
      }
    }
    // The distance scale must be positive, or an unreachable pair's key would be NaN.
    return {std::max(options_.distance, feasibility_tolerance) / largest.distance,
            options_.time / largest.time, options_.load / largest.load};
  }

  shaw_options options_;
  std::vector<double> times_;  // by node
  std::vector<request_id> chosen_;
  std::vector<std::pair<double, request_id>> ranked_;
};

}  // namespace routecast
