#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/route/stop_sequence.hpp"
#include "routecast/search/destroy/destroy_operator.hpp"
#include "routecast/search/link_cost.hpp"

namespace routecast {

/// Swaps segments between two neighbouring routes (CROSS exchange, Taillard et al. 1997), and removes the
/// requests that the cuts divide. Insertion alone would have to move each request of a long segment.
class segment_exchange {
 public:
  struct odds {
    double tail = 0.6;    ///< probability that the segments reach the ends of their routes
    double loaded = 0.5;  ///< probability that a cut may fall where riders are aboard
  };

  segment_exchange() = default;
  explicit segment_exchange(odds probabilities) : odds_(probabilities) {}

  void operator()(auto& solution, std::size_t size, random_engine& random) {
    const node_id seed = pickup_node(solution.draw_served(random)) + (random.chance(0.5) ? 1U : 0U);
    const vehicle_id a = solution.vehicle_of(request_of(seed));
    const vehicle_id b = select_partner(solution, seed, random);
    if (b == none) return;
    const auto& instance = solution.instance();
    const stop_sequence& first = solution.route(a);
    const stop_sequence& second = solution.route(b);
    const std::size_t near = find_low_load_cut(first, solution.position_of(seed) - random.below(2), random);
    const std::size_t far = random.chance(odds_.tail)
                                ? first.nodes().size()
                                : find_low_load_cut(first, random.below(first.nodes().size() + 1), random);
    const segment given{std::min(near, far), std::max(near, far)};
    if (given.first == given.end) return;
    segment taken{find_matching_cut(instance, first, given.first, second, 0, random), second.nodes().size()};
    if (given.end < first.nodes().size())
      taken.end = find_matching_cut(instance, first, given.end, second, taken.first, random);

    removed_.clear();
    if (const std::size_t radius = size / 4; radius > 0 && random.chance(0.5)) {
      for (const std::size_t cut : {given.first, given.end})
        mark_removed_near(first.nodes(), cut, radius, random);
      for (const std::size_t cut : {taken.first, taken.end})
        mark_removed_near(second.nodes(), cut, radius, random);
    }
    stop_counts_.resize(instance.request_count());
    splice(first.nodes(), given, second.nodes(), taken, nodes_a_);
    splice(second.nodes(), taken, first.nodes(), given, nodes_b_);
    solution.exchange(a, nodes_a_, b, nodes_b_);
  }

 private:
  /// Nodes [first, end) of a route. Cut k lies before node k, which is after stop k.
  struct segment {
    std::size_t first, end;
  };

  static vehicle_id select_partner(auto& solution, node_id near, random_engine& random) {
    const vehicle_id own = solution.vehicle_of(request_of(near));
    if (random.chance(0.1)) {
      const auto vehicles = solution.distinct_vehicles();
      const vehicle_id any = vehicles[random.below(vehicles.size())];
      if (any != own) return any;
    }
    for (const node_id node : solution.neighbours(near)) {
      const vehicle_id v = solution.vehicle_of(request_of(node));
      if (v != none && v != own && random.chance(0.3)) return v;
    }
    return none;
  }

  /// Returns the next cut from `cut`, in a random direction, that divides few requests.
  std::size_t find_low_load_cut(const stop_sequence& route, std::size_t cut, random_engine& random) const {
    const std::size_t max_aboard = random.chance(odds_.loaded) ? random.between(1, 2) : 0;
    const bool forward = random.chance(0.5);
    while (route.stops()[cut].aboard > max_aboard) cut = forward ? cut + 1 : cut - 1;
    return cut;
  }

  /// Returns the cut of `other`, from `min_cut` on, where crossing with `route` costs least. Lateness and
  /// divided requests count as driving.
  std::size_t find_matching_cut(const auto& instance, const stop_sequence& route, std::size_t route_cut,
                                const stop_sequence& other, std::size_t min_cut,
                                random_engine& random) const {
    const auto leg = route.stops().subspan(route_cut, 2);
    const auto stops = other.stops();
    const double per_rider =
        route.driving() / static_cast<double>(route.stops().size()) * random.exponential();
    std::size_t best = min_cut;
    double min_cost = infinity;
    for (std::size_t cut = min_cut; cut + 1 < stops.size(); ++cut) {
      if (stops[cut].aboard > 0 && odds_.loaded == 0) continue;
      const double cost = detail::link_cost(instance, leg[0], stops[cut + 1]) +
                          detail::link_cost(instance, stops[cut], leg[1]) - stops[cut].leg +
                          per_rider * stops[cut].aboard;
      if (cost < min_cost && !random.chance(0.1)) {
        min_cost = cost;
        best = cut;
      }
    }
    return best;
  }

  void mark_removed_near(std::span<const node_id> nodes, std::size_t cut, std::size_t radius,
                         random_engine& random) {
    if (cut == nodes.size()) return;
    const std::size_t first = cut - std::min(cut, random.between(0, radius));
    const std::size_t end = std::min(nodes.size(), cut + random.between(0, radius));
    for (std::size_t k = first; k < end; ++k) removed_.push_back(request_of(nodes[k]));
  }

  /// Writes `own` with segment `out` replaced by segment `in` of `other`, without removed or divided
  /// requests.
  void splice(std::span<const node_id> own, segment out, std::span<const node_id> other, segment in,
              std::vector<node_id>& nodes) {
    nodes.clear();
    for (const auto part :
         {own.first(out.first), other.subspan(in.first, in.end - in.first), own.subspan(out.end)})
      nodes.insert(nodes.end(), part.begin(), part.end());
    for (const node_id node : nodes) stop_counts_[request_of(node)] = 0;
    for (const node_id node : nodes) ++stop_counts_[request_of(node)];
    for (const request_id r : removed_) stop_counts_[r] = 0;
    std::erase_if(nodes, [&](node_id node) { return stop_counts_[request_of(node)] != 2; });
  }

  odds odds_;
  std::vector<request_id> removed_;
  std::vector<std::uint32_t> stop_counts_;  // by request: how many of its two stops a spliced route has
  std::vector<node_id> nodes_a_, nodes_b_;
};

}  // namespace routecast
