#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "routecast/model/route_rules.hpp"
#include "routecast/route/graph_elements.hpp"

namespace routecast::detail {

/// The part of a live vehicle's route that can no longer change.
struct route_history {
  double start = infinity;  ///< when the vehicle first moved
  std::vector<service_stop> stops{};
};

/// Applies `route_rules` to one route after another, and keeps its working memory between them.
template <class Rules>
class rule_evaluator {
 public:
  /// `rules` must outlive it.
  explicit rule_evaluator(const Rules* rules) : rules_(rules) {}

  /// Starts a route of `vehicle` with the stops of `history`, if that is not null.
  void begin_route(vehicle_id vehicle, const route_history* history) {
    vehicle_ = vehicle;
    start_ = history != nullptr ? history->start : infinity;
    stop_count_ = history != nullptr ? history->stops.size() : 0;
    if (history != nullptr) stops_ = history->stops;
  }

  void add_stop(bool is_pickup, request_id request) {
    if (stops_.size() == stop_count_) stops_.emplace_back();
    stops_[stop_count_++] = {is_pickup ? stop_kind::pickup : stop_kind::dropoff, request};
  }

  /// Adds the stops of `nodes`, whose requests have the user's ids. It is quicker than `add_stop` for each.
  void add_nodes(std::span<const node_id> nodes) {
    const std::size_t first = std::exchange(stop_count_, stop_count_ + nodes.size());
    if (stops_.size() < stop_count_) stops_.resize(2 * stop_count_);
    service_stop* const added = stops_.data() + first;
    for (std::size_t k = 0; k < nodes.size(); ++k)
      added[k] = {is_pickup(nodes[k]) ? stop_kind::pickup : stop_kind::dropoff, request_of(nodes[k])};
  }

  /// Evaluates the route, whose stops after the history are driven from `start` to `end`.
  rule_result evaluate(double start, double end) const {
    if (stop_count_ == 0) return {};
    return rules_->evaluate({{vehicle_, {stops_.data(), stop_count_}}, std::min(start_, start), end});
  }

 private:
  const Rules* rules_;
  vehicle_id vehicle_ = 0;
  double start_ = infinity;
  std::vector<service_stop> stops_;  // the first `stop_count_` are the route's
  std::size_t stop_count_ = 0;
};

}  // namespace routecast::detail
