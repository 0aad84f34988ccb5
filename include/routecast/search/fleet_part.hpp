#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// A larger part gives each request more routes to choose from, and a smaller one quicker iterations.
inline constexpr std::size_t vehicles_per_part = 100;

/// Some vehicles with their routes, and some unserved requests, to be searched apart from the rest.
struct fleet_part {
  std::vector<vehicle_id> vehicles{};  ///< in ascending order
  std::vector<request_id> waiting{};
};

/// Divides a solution into spatially clustered parts, which differ from one call to the next.
///
/// It needs no coordinates: each cut sorts by how much nearer one random stop is than another.
template <class Solution>
class fleet_divider {
 public:
  fleet_divider(const Solution& solution, random_engine& random) : solution_(solution), random_(random) {}

  /// Returns `count` parts, with about equal numbers of requests and of idle vehicles.
  std::vector<fleet_part> operator()(std::size_t count) {
    std::vector<item> work;
    std::vector<item> idle;
    for (const auto& route : solution_.routes()) {
      const vehicle_id v = route.vehicle();
      if (route.empty()) {
        idle.push_back({solution_.instance().vehicle(v).start, 1, v});
      } else {
        work.push_back({route.nodes()[random_.below(route.nodes().size())], route.request_count(), v});
      }
    }
    for (const request_id r : solution_.unserved()) work.push_back({pickup_node(r), 1, none});
    std::vector<fleet_part> parts(count);
    divide(work, idle, parts);
    return parts;
  }

 private:
  /// A vehicle or, if that is `none`, the request of `node`.
  struct item {
    node_id node;
    std::size_t weight;
    vehicle_id vehicle;
    double key = 0;
  };

  void divide(std::span<item> work, std::span<item> idle, std::span<fleet_part> parts) {
    if (parts.size() == 1 || work.empty()) return fill_part(parts.front(), work, idle);
    const auto draw = [&] { return work[random_.below(work.size())]; };
    const node_id pivot = draw().node;
    // Two pivots that are close together separate distant items poorly.
    const node_id far_pivot = std::ranges::max({draw(), draw(), draw(), draw()}, {}, [&](const item& i) {
                                return get_distance(i, pivot);
                              }).node;
    const std::size_t half = parts.size() / 2;
    const auto cut = [&](std::span<item> items) {
      std::size_t total = 0;
      for (item& entry : items) {
        entry.key = get_distance(entry, pivot) - get_distance(entry, far_pivot);
        total += entry.weight;
      }
      std::ranges::sort(items, {}, [](const item& i) { return std::tuple(i.key, i.node); });
      std::size_t first = 0;
      for (std::size_t weight = 0; weight < total * half / parts.size(); ++first)
        weight += items[first].weight;
      return first;
    };
    const std::size_t work_cut = cut(work);
    const std::size_t idle_cut = cut(idle);
    divide(work.first(work_cut), idle.first(idle_cut), parts.first(half));
    divide(work.subspan(work_cut), idle.subspan(idle_cut), parts.subspan(half));
  }

  /// Finite, so that differences can be sorted.
  double get_distance(const item& from, node_id to) const {
    return std::min(solution_.instance().bound_travel(from.node, to), 1e15);
  }

  static void fill_part(fleet_part& part, std::span<const item> work, std::span<const item> idle) {
    for (const auto items : {work, idle}) {
      for (const item& entry : items) {
        entry.vehicle == none ? part.waiting.push_back(request_of(entry.node))
                              : part.vehicles.push_back(entry.vehicle);
      }
    }
    std::ranges::sort(part.vehicles);
  }

  const Solution& solution_;
  random_engine& random_;
};

}  // namespace routecast
