#pragma once

#include <algorithm>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/model/validator.hpp"
#include "routecast/search/fleet_part.hpp"
#include "routecast/search/repair/blink_insertion.hpp"
#include "routecast/search/repair/chain_insertion.hpp"

namespace routecast {

/// Inserts the riders aboard and committed requests of vehicle `v`. Returns false if no sequence that it
/// tries is feasible.
template <class Solution>
bool insert_pinned_requests(Solution& solution, vehicle_id v, random_engine& random) {
  const auto& vehicle = solution.instance().source().vehicles[v];
  std::vector<node_id> prefix;
  prefix.reserve(vehicle.aboard.size() + vehicle.committed.size());
  for (const auto& rider : vehicle.aboard) prefix.push_back(pickup_node(rider.request));
  for (const auto& [kind, r] : vehicle.committed)
    prefix.push_back(kind == stop_kind::pickup ? pickup_node(r) : dropoff_node(r));
  if (std::ranges::all_of(prefix, [&](node_id node) { return solution.vehicle_of(request_of(node)) == v; }))
    return true;

  std::vector<request_id> pinned;
  std::vector<node_id> dropoffs;
  for (const node_id node : prefix) {
    if (!is_pickup(node)) continue;
    pinned.push_back(request_of(node));
    if (std::ranges::count(prefix, node + 1) == 0) dropoffs.push_back(node + 1);
  }
  constexpr int max_attempts = 200;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    solution.reroute(v, {});
    const auto try_insert = [&](request_id r) {
      const auto best = solution.best_insertion_into(v, r);
      return best && solution.insert(r, best);
    };
    if (std::ranges::all_of(pinned, try_insert)) return true;
    solution.undo();
    // With unreachable legs, the whole sequence may be feasible although no part of it is.
    std::vector<node_id> nodes = prefix;
    nodes.insert(nodes.end(), dropoffs.begin(), dropoffs.end());
    if (solution.reroute(v, nodes)) return true;
    random.shuffle(pinned);
    random.shuffle(dropoffs);
  }
  return false;
}

/// Inserts every unserved request that fits, until the deadline `until`, and commits.
/// @throws input_error if no route is found for a vehicle's riders aboard and committed requests.
template <class Solution>
void construct(Solution& solution, const deadline& until, random_engine& random) {
  for (const vehicle_id v : solution.all_vehicles()) {
    solution.commit();
    if (!insert_pinned_requests(solution, v, random)) {
      validator{vehicle_ref(v)}.fail(
          "no route was found that serves its riders aboard and committed stops within their limits");
    }
  }
  const auto insert_with = [&](auto repair) {
    repair_task task{.requests = {solution.unserved().begin(), solution.unserved().end()}, .until = &until};
    repair(solution, task, random);
  };
  // Trying every request in every route of a large fleet would take quadratic time.
  const std::size_t parts =
      std::min(solution.routes().size(), solution.unserved().size()) / vehicles_per_part;
  if (parts > 1) {
    for (const fleet_part& part : fleet_divider(solution, random)(parts)) {
      solution.confine_to(part);
      insert_with(blink_insertion{0});
    }
    solution.release();
  }
  insert_with(blink_insertion{0});
  insert_with(chain_insertion{});
  solution.commit();
}

}  // namespace routecast
