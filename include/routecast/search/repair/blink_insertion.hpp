#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/search/repair/repair_operator.hpp"

namespace routecast {

/// Inserts requests one by one, in a randomly chosen order, each at its cheapest position. It skips each
/// position with probability `blink_rate` (Christiaens and Vanden Berghe 2020).
class blink_insertion {
 public:
  explicit blink_insertion(double blink_rate = 0.02) : blink_rate_(blink_rate) {}

  void operator()(auto& solution, repair_task& task, random_engine& random) {
    sort_requests(solution.instance(), task, random);
    const auto blink = [&] { return random.chance(blink_rate_); };
    for (std::size_t tried = 0; tried < queue_.size(); ++tried) {
      const std::size_t untried = queue_.size() - tried;
      const double max_cost = task.room(solution, untried);
      if (max_cost < 0 || task.out_of_time(untried)) return;
      const request_id r = queue_[tried].request;
      const double cutoff = std::min(max_cost, task.cutoff(solution.instance(), r));
      if (const auto best = solution.best_insertion(r, solution.distinct_vehicles(), cutoff, blink))
        solution.insert(r, best);
    }
  }

 private:
  enum class order : std::uint8_t { shuffled, longest, farthest, nearest, narrowest, earliest, latest };

  struct entry {
    int rank;
    double key;
    request_id request;
    friend auto operator<=>(const entry&, const entry&) = default;
  };

  static double get_sort_key(const auto& instance, request_id r, order by, random_engine& random) {
    const node& pickup = instance.node(pickup_node(r));
    const node& dropoff = instance.node(dropoff_node(r));
    const auto get_depot_distance = [&] {
      const node_id base = instance.vehicle(0).start;
      return instance.travel(base, pickup_node(r)) + instance.travel(base, dropoff_node(r));
    };
    switch (by) {
      case order::longest:
        return -instance.request(r).direct;
      case order::farthest:
        return -get_depot_distance();
      case order::nearest:
        return get_depot_distance();
      case order::narrowest:
        return pickup.latest - pickup.earliest + dropoff.latest - dropoff.earliest + random.uniform();
      case order::earliest:
        return pickup.earliest + feasibility_tolerance * random.uniform();
      case order::latest:
        return -dropoff.latest + feasibility_tolerance * random.uniform();
      case order::shuffled:
        break;
    }
    return random.uniform();
  }

  void sort_requests(const auto& instance, const repair_task& task, random_engine& random) {
    const auto by = static_cast<order>(random.weighted(std::array{6.0, 2.0, 2.0, 1.0, 3.0, 1.0, 1.0}));
    const bool retried_first = task.retried > 0 && random.chance(0.7);
    queue_.clear();
    for (const request_id r : task.requests) {
      const request_rules& request = instance.request(r);
      int rank = retried_first && queue_.size() < task.retried ? 0 : 1;
      if (request.penalty < infinity) rank += 2;
      // Riders aboard have one vehicle to choose from, and may not be left out.
      if (request.pinned_to != none) rank = -1;
      queue_.push_back({rank, get_sort_key(instance, r, by, random), r});
    }
    std::ranges::sort(queue_);
  }

  double blink_rate_;
  std::vector<entry> queue_;
};

}  // namespace routecast
