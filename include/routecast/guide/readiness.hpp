#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/guide/lookahead_weights.hpp"
#include "routecast/guide/probe_batch.hpp"
#include "routecast/search/plan_score.hpp"

namespace routecast {

/// Returns the route cost per vehicle, as a multiple of `max_wait_time`.
double compute_backlog(const auto& solution, double max_wait_time) {
  return solution.route_cost() / static_cast<double>(solution.routes().size()) / max_wait_time;
}

/// An Objective that adds an estimate of future cost to a plan's cost: a penalty for the sampled requests
/// that it could serve only at a high price, on few vehicles or not at all, and a penalty for each route that
/// ends late or far from them.
template <Metric M>
class readiness {
 public:
  using place = typename M::place;

  /// The solution's instance and `probes` must outlive it. `now` is in the problem's time.
  readiness(const auto& solution, std::span<const probe<place>, probe_count> probes, double now,
            const auto& demand, const lookahead_weights& weights)
      : weights_(weights),
        time_unit_(demand.max_wait_time()),
        origin_(solution.instance().time_origin()),
        now_(now - origin_),
        batch_(solution.instance(), probes, now_, weights.waiting),
        routes_(solution.routes().size()) {
    const auto known_count = static_cast<double>(demand.known_trips());
    weights_.coverage /= 1 + weights.crowding * compute_backlog(solution, time_unit_);
    weights_.worth *= known_count / (known_count + weights.doubt) * static_cast<double>(routes_.size());
  }

  plan_score operator()(const auto& solution) {
    plan_score result = solution.score();
    result.cost += get_coverage_penalty(sum_coverage_without(none, solution));
    for (const auto& cached : routes_) result.cost += cached.front().route_penalty;
    return result;
  }

  /// Returns the coverage of each probe, summed over all vehicles but `except`.
  probe_lanes sum_coverage_without(vehicle_id except, const auto& solution) {
    probe_lanes total{};
    for (const auto& route : solution.routes()) {
      if (route.vehicle() != except) add(evaluate_route(route).probe_coverage, total);
    }
    return total;
  }

  /// Returns the coverage penalty of `others` plus one empty vehicle that is at `at` from `time` on.
  double get_penalty_with_idle(probe_lanes others, const place& at, double time) const {
    add(prices_to_coverage(batch_.prices_when_free(batch_.get_times_to_pickups(at), time - origin_)), others);
    return get_coverage_penalty(others);
  }

 private:
  struct evaluated_route {
    std::vector<node_id> nodes{none};
    probe_lanes probe_coverage{};
    double route_penalty = 0;
  };

  static void add(const probe_lanes& part, probe_lanes& total) {
    for (std::size_t s = 0; s < probe_count; ++s) total[s] += part[s];
  }

  /// Uses eight partial sums, since a single sum cannot be vectorised without changing its rounding.
  template <class Term>
  static double compute_mean(const probe_lanes& values, Term term) {
    std::array<float, 8> sums{};
    for (std::size_t s = 0; s < probe_count; s += sums.size()) {
      for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += term(values[s + k]);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0) / probe_count;
  }

  /// The penalty is convex: each further vehicle that could serve a probe lowers it less.
  double get_coverage_penalty(const probe_lanes& probe_coverage) const {
    const auto coverage = static_cast<float>(weights_.coverage / 2);
    return weights_.worth * time_unit_ * compute_mean(probe_coverage, [&](float total) {
             return 1 / ((1 + coverage * total) * (1 + coverage * total));
           });
  }

  probe_lanes prices_to_coverage(probe_lanes prices) const {
    const auto slope = static_cast<float>(1 / (weights_.useless * time_unit_));
    for (float& price : prices) price = std::max(0.0F, 1 - slope * price);
    return prices;
  }

  double get_route_penalty(const stop_sequence& route) {
    const route_stop& last = route.stops()[route.nodes().size()];
    const auto max_distance = static_cast<float>(3 * time_unit_);
    const double remoteness = compute_mean(batch_.get_times_to_pickups(last.node),
                                           [&](float drive) { return std::min(drive, max_distance); });
    const double busy = last.early - now_;
    double wait_sum = 0;
    for (const route_stop& stop : route.stops().subspan(1, route.nodes().size()))
      wait_sum += is_pickup(stop.node) ? stop.early - now_ : 0;
    return weights_.remoteness * remoteness + weights_.busy * busy * busy / time_unit_ +
           weights_.pickup_wait * wait_sum;
  }

  /// Two routes are kept for each vehicle, so that an undone edit costs nothing.
  const evaluated_route& evaluate_route(const stop_sequence& route) {
    auto& [latest, previous] = routes_[route.vehicle()];
    if (!std::ranges::equal(route.nodes(), latest.nodes)) std::swap(latest, previous);
    if (!std::ranges::equal(route.nodes(), latest.nodes)) {
      latest.nodes.assign(route.nodes().begin(), route.nodes().end());
      latest.probe_coverage = prices_to_coverage(batch_.prices_in(route));
      latest.route_penalty = get_route_penalty(route);
    }
    return latest;
  }

  lookahead_weights weights_;
  double time_unit_;
  double origin_;
  double now_;  // in the instance's time
  probe_batch<M> batch_;
  std::vector<std::array<evaluated_route, 2>> routes_;
};

}  // namespace routecast
