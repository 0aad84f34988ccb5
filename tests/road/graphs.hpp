// Random road graphs, and Dijkstra's algorithm as their independent answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <queue>
#include <set>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/road/road_graph.hpp"

namespace rc = routecast;

namespace test {

/// Returns a graph with one-way, two-way and parallel edges, loops, and often several components. Its times
/// are tenths of a second.
inline rc::road_graph make_random_graph(rc::random_engine& random, std::size_t node_count,
                                        double forbidden_share) {
  rc::road_graph graph{.seconds = {{}}};
  for (std::size_t node = 0; node < node_count; ++node)
    graph.nodes.push_back({random.uniform(45, 45.02), random.uniform(5, 5.02)});
  const auto add_edge = [&](std::uint32_t from, std::uint32_t to) {
    graph.edges.push_back({from, to, random.uniform(50, 900)});
    graph.seconds[0].push_back(static_cast<double>(1 + random.below(900)) / 10);
  };
  for (std::size_t k = 0; k < 3 * node_count / 2; ++k) {
    const auto from = static_cast<std::uint32_t>(random.below(node_count));
    const auto to = static_cast<std::uint32_t>(random.below(node_count));
    add_edge(from, to);
    if (random.chance(0.6)) add_edge(to, from);
  }
  for (std::uint32_t from = 0; from < graph.edges.size(); ++from) {
    for (std::uint32_t to = 0; to < graph.edges.size(); ++to) {
      if (graph.edges[from].to == graph.edges[to].from && random.chance(forbidden_share))
        graph.forbidden_turns.push_back({from, to});
    }
  }
  return graph;
}

/// Returns the seconds from `source` to every node. The search is over edges, so it sees every turn.
inline std::vector<double> run_dijkstra(const rc::road_graph& graph, std::uint32_t source,
                                        std::size_t layer = 0) {
  std::vector<std::vector<std::uint32_t>> edges_from(graph.nodes.size());
  for (std::uint32_t e = 0; e < graph.edges.size(); ++e) edges_from[graph.edges[e].from].push_back(e);
  const std::set forbidden(graph.forbidden_turns.begin(), graph.forbidden_turns.end());
  using entry = std::pair<double, std::uint32_t>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> queue;
  std::vector<bool> is_settled(graph.edges.size());
  std::vector<double> seconds(graph.nodes.size(), rc::infinity);
  seconds[source] = 0;
  for (const std::uint32_t e : edges_from[source]) queue.emplace(graph.seconds[layer][e], e);
  while (!queue.empty()) {
    const auto [time, e] = queue.top();
    queue.pop();
    if (is_settled[e]) continue;
    is_settled[e] = true;
    const std::uint32_t node = graph.edges[e].to;
    seconds[node] = std::min(seconds[node], time);
    for (const std::uint32_t next : edges_from[node]) {
      if (!forbidden.contains({e, next})) queue.emplace(time + graph.seconds[layer][next], next);
    }
  }
  return seconds;
}

/// Returns whether two times are both infinite, or within `tolerance`.
inline bool is_near(double actual, double expected, double tolerance = 1e-6) {
  return actual == expected || std::abs(actual - expected) <= tolerance;
}

}  // namespace test
