#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "routecast/route/stop_sequence.hpp"
#include "routecast/search/repair/repair_operator.hpp"

namespace routecast {

/// Inserts several requests at once, as one chain of stops where a vehicle is empty.
///
/// With unreachable legs or without the triangle inequality, one request's stops can be the only path to
/// another's, so that neither is feasible alone. Under a triangular metric this does nothing.
class chain_insertion {
 public:
  explicit chain_insertion(std::size_t max_steps = 20'000) : max_steps_(max_steps) {}

  void operator()(auto& solution, repair_task& task, random_engine& random) {
    if (solution.instance().triangular()) return;
    random.shuffle(task.requests);
    const std::size_t vehicles = solution.routes().size();
    const std::size_t first = random.below(vehicles);
    steps_ = 0;
    for (std::size_t k = 0; k < vehicles && steps_ < max_steps_; ++k) {
      vehicle_ = (first + k) % vehicles;
      for (gap_ = solution.route(vehicle_).pinned_count(); gap_ <= solution.route(vehicle_).nodes().size();
           ++gap_) {
        const route_stop from = solution.route(vehicle_).stops()[gap_];
        chain_.clear();
        if (from.aboard == 0) extend(solution, task, from.node, from.early + from.service, 0);
      }
    }
  }

 private:
  /// Extends the chain depth first, checking only time windows; `insert_chain` checks the other rules.
  bool extend(auto& solution, const repair_task& task, node_id at, double time, std::size_t aboard) {
    const auto& instance = solution.instance();
    if (aboard == 0 && chain_.size() > 2 && insert_chain(solution, task, at, time)) return true;
    for (const request_id r : task.requests) {
      if (++steps_ > max_steps_) return false;
      const auto visited = std::ranges::count(chain_, r, request_of);
      if (visited == 2 || solution.vehicle_of(r) != none) continue;
      const node_id next = visited == 0 ? pickup_node(r) : dropoff_node(r);
      const node& node = instance.node(next);
      const double begin = std::max(node.earliest, time + instance.travel(at, next));
      if (begin > node.latest + feasibility_tolerance) continue;
      chain_.push_back(next);
      if (extend(solution, task, next, begin + node.service, visited == 0 ? aboard + 1 : aboard - 1))
        return true;
      chain_.pop_back();
    }
    return false;
  }

  bool insert_chain(auto& solution, const repair_task& task, node_id at, double time) {
    const auto& route = solution.route(vehicle_);
    const route_stop& next = route.stops()[gap_ + 1];
    if (time + solution.instance().travel(at, next.node) > next.late + feasibility_tolerance) return false;
    steps_ += route.nodes().size();
    nodes_.assign(route.nodes().begin(), route.nodes().end());
    nodes_.insert(nodes_.begin() + static_cast<std::ptrdiff_t>(gap_), chain_.begin(), chain_.end());
    double max_cost = 0;
    for (const node_id node : chain_) max_cost += task.cutoff(solution.instance(), request_of(node)) / 2;
    return solution.cost_of(vehicle_, nodes_) - route.cost() < max_cost && solution.reroute(vehicle_, nodes_);
  }

  std::size_t max_steps_;
  std::size_t steps_ = 0;
  vehicle_id vehicle_ = 0;
  std::size_t gap_ = 0;
  std::vector<node_id> chain_;
  std::vector<node_id> nodes_;
};

}  // namespace routecast
