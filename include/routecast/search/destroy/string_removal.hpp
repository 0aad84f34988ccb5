#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/route/problem_graph.hpp"
#include "routecast/search/destroy/destroy_operator.hpp"

namespace routecast {

/// Removes a string of at most `max_stops` consecutive stops from each of a few neighbouring routes, which
/// creates slack in the same area on all of them (Christiaens and Vanden Berghe 2020).
class string_removal {
 public:
  explicit string_removal(std::size_t max_stops = 10) : max_stops_(std::max<std::size_t>(1, max_stops)) {}

  void operator()(auto& solution, std::size_t size, random_engine& random) {
    // An unserved seed creates slack where that request needs it.
    const auto unserved = solution.unserved();
    const request_id seed = !unserved.empty() && random.chance(0.3) ? unserved[random.below(unserved.size())]
                                                                    : solution.draw_served(random);
    chosen_.clear();
    ruined_vehicles_.clear();
    for (const node_id node :
         solution.neighbours(random.chance(0.5) ? pickup_node(seed) : dropoff_node(seed))) {
      if (chosen_.size() >= size) break;
      const vehicle_id v = solution.vehicle_of(request_of(node));
      if (v == none || std::ranges::count(ruined_vehicles_, v) > 0) continue;
      ruined_vehicles_.push_back(v);
      select_string(solution.route(v).nodes(), solution.position_of(node) - 1, size, random);
    }
    solution.remove(chosen_);
  }

 private:
  void select_string(std::span<const node_id> nodes, std::size_t centre, std::size_t size,
                     random_engine& random) {
    const std::size_t length =
        random.between(1, std::min({nodes.size(), max_stops_, 2 * (size - chosen_.size())}));
    // A split string preserves a substring in its middle.
    const std::size_t preserved =
        length > 1 && random.chance(0.5) ? random.between(0, std::min(nodes.size() - length, max_stops_)) : 0;
    const std::size_t span = length + preserved;
    const std::size_t first =
        random.between(centre + 1 > span ? centre + 1 - span : 0, std::min(centre, nodes.size() - span));
    const std::size_t split = first + random.below(length);
    for (std::size_t k = first; k < first + span; ++k) {
      const request_id r = request_of(nodes[k]);
      if ((k <= split || k > split + preserved) && std::ranges::count(chosen_, r) == 0) chosen_.push_back(r);
    }
  }

  std::size_t max_stops_;
  std::vector<request_id> chosen_;
  std::vector<vehicle_id> ruined_vehicles_;
};

}  // namespace routecast
