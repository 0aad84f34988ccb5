#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "routecast/route/stop_sequence.hpp"
#include "routecast/search/cross/crossover.hpp"
#include "routecast/search/link_cost.hpp"

namespace routecast {

/// Joins one parent's routes before a random time to the other's after it. With long routes and tight time
/// windows, the two periods are nearly independent subproblems, and each parent may have solved one.
class time_crossover {
 public:
  void operator()(auto& solution, const auto& donor, random_engine& random) {
    if (solution.served().empty()) return;
    const node_id seed = pickup_node(solution.served()[random.below(solution.served().size())]);
    const double cut_time =
        solution.route(solution.vehicle_of(request_of(seed))).stops()[solution.position_of(seed)].early;
    const std::vector current(solution.routes().begin(), solution.routes().end());
    const auto& instance = solution.instance();
    cut(current, cut_time, heads_);
    cut(donor, cut_time, tails_);
    match_routes(instance);
    for (const split_route& head : heads_) solution.reroute(head.vehicle, {});
    seen_.assign(instance.request_count(), 0);
    for (const split_route& head : heads_) {
      const split_route& tail = head.partner != none ? tails_[head.partner] : head;
      join_routes(solution, head, tail, random);
    }
  }

 private:
  static constexpr std::size_t max_links_per_head = 32;

  /// A route, and the number of its nodes before the cut time.
  struct split_route {
    vehicle_id vehicle;
    std::span<const node_id> nodes;
    std::span<const route_stop> stops;
    std::size_t cut;
    std::size_t partner = none;
  };

  static void cut(const auto& routes, double cut_time, std::vector<split_route>& pieces) {
    pieces.clear();
    for (const auto& route : routes) {
      if (route.empty()) continue;
      std::size_t cut = route.pinned_count();
      while (cut < route.nodes().size() && route.stops()[cut + 1].early < cut_time) ++cut;
      pieces.push_back({route.vehicle(), route.nodes(), route.stops(), cut});
    }
  }

  /// Pairs heads with tails greedily: by the riders that they have in common, then by the link between them.
  void match_routes(const auto& instance) {
    tail_of_.assign(2 * instance.request_count(), none);
    for (std::size_t t = 0; t < tails_.size(); ++t) {
      for (const node_id node : tails_[t].nodes.subspan(tails_[t].cut)) tail_of_[node] = t;
    }
    links_.clear();
    for (std::size_t h = 0; h < heads_.size(); ++h) {
      const split_route& head = heads_[h];
      const std::size_t first = links_.size();
      const route_stop& from = head.stops[head.cut];
      for (std::size_t t = 0; t < tails_.size(); ++t)
        links_.emplace_back(0, detail::link_cost(instance, from, tails_[t].stops[tails_[t].cut + 1]), h, t);
      for (const node_id node : head.nodes.first(head.cut)) {
        if (is_pickup(node) && tail_of_[node + 1] != none) --std::get<0>(links_[first + tail_of_[node + 1]]);
      }
      const auto current = std::span(links_).subspan(first);
      const std::size_t kept = std::min(current.size(), max_links_per_head);
      std::ranges::partial_sort(current, current.begin() + static_cast<std::ptrdiff_t>(kept));
      links_.resize(first + kept);
    }
    std::ranges::sort(links_);
    for (const auto& [riders, cost, h, t] : links_) {
      if (heads_[h].partner != none || tails_[t].partner != none) continue;
      heads_[h].partner = t;
      tails_[t].partner = h;
    }
  }

  /// Leaves out the requests that the cut divides, and then those nearest to it until the route is feasible.
  void join_routes(auto& solution, const split_route& head, const split_route& tail, random_engine& random) {
    nodes_.assign(head.nodes.begin(), head.nodes.begin() + static_cast<std::ptrdiff_t>(head.cut));
    for (const node_id node : nodes_) seen_[request_of(node)] |= is_pickup(node) ? 1U : 2U;
    std::size_t junction = nodes_.size();
    for (const node_id node : tail.nodes.subspan(tail.cut)) {
      const unsigned end = is_pickup(node) ? 1 : 2;
      if ((seen_[request_of(node)] & end) == 0) nodes_.push_back(node);
      seen_[request_of(node)] |= end;
    }
    const auto drop = [&](auto&& should_drop) {
      junction -= static_cast<std::size_t>(
          std::count_if(nodes_.begin(), nodes_.begin() + static_cast<std::ptrdiff_t>(junction), should_drop));
      std::erase_if(nodes_, should_drop);
    };
    drop([&](node_id node) {
      const request_id r = request_of(node);
      return seen_[r] != 3 || solution.vehicle_of(r) != none || !solution.instance().allows(head.vehicle, r);
    });
    for (const auto nodes : {head.nodes, tail.nodes}) {
      for (const node_id node : nodes) seen_[request_of(node)] = 0;
    }
    while (!solution.reroute(head.vehicle, nodes_) && !nodes_.empty()) {
      const request_id r =
          request_of(nodes_[std::min(nodes_.size() - 1, junction - std::min(junction, random.below(2)))]);
      drop([&](node_id node) { return request_of(node) == r; });
    }
  }

  std::vector<split_route> heads_, tails_;
  std::vector<std::size_t> tail_of_;  // by node
  std::vector<std::tuple<int, double, std::size_t, std::size_t>> links_;
  std::vector<unsigned> seen_;  // by request: bit 0 for its pickup, bit 1 for its drop-off
  std::vector<node_id> nodes_;
};

}  // namespace routecast
