#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/route/site_choice.hpp"
#include "routecast/search/destroy/destroy_operator.hpp"

namespace routecast {

/// Transfers one route's station visit or end depot to another, which insertion never does while the first
/// still needs it. Random requests are removed from both until they are feasible with the remaining sites.
class site_exchange {
 public:
  void operator()(auto& solution, std::size_t size, random_engine& random) {
    const std::size_t vehicles = solution.routes().size();
    if (vehicles < 2) return;
    const vehicle_id source = solution.vehicle_of(solution.draw_served(random));
    const vehicle_id target = (source + 1 + random.below(vehicles - 1)) % vehicles;
    const site_choice& held = solution.route(source).sites();
    offered_.charges.clear();
    offered_.depot_group = none;
    if (!held.charges.empty() && random.chance(0.7)) {
      offered_.charges.push_back(held.charges[random.below(held.charges.size())]);
    } else if (solution.instance().depot_groups().size() > 1) {
      offered_.depot_group = held.depot_group;
    }
    source_nodes_.assign(solution.route(source).nodes().begin(), solution.route(source).nodes().end());
    target_nodes_.assign(solution.route(target).nodes().begin(), solution.route(target).nodes().end());
    for (std::size_t removed_count = 0; removed_count <= size; ++removed_count) {
      if (solution.exchange(source, source_nodes_, target, target_nodes_, offered_)) return;
      remove_random_request(random.chance(0.6) ? source_nodes_ : target_nodes_, random);
    }
  }

 private:
  static void remove_random_request(std::vector<node_id>& nodes, random_engine& random) {
    if (nodes.empty()) return;
    const request_id r = request_of(nodes[random.below(nodes.size())]);
    std::erase_if(nodes, [&](node_id node) { return request_of(node) == r; });
  }

  site_choice offered_;
  std::vector<node_id> source_nodes_, target_nodes_;
};

}  // namespace routecast
