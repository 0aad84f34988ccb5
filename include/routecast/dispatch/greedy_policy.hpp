#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "routecast/dispatch/dispatch_policy.hpp"
#include "routecast/dispatch/policy/candidates.hpp"
#include "routecast/dispatch/policy/snapshot.hpp"

namespace routecast {

/// Finds the cheapest insertion of `booking` that costs less than `cutoff`. It prices the `ranked` candidates
/// in groups, until the bounds of the rest rule them out.
template <Metric M, class Rules>
class cheapest_insertion {
 public:
  cheapest_insertion(const fleet_state<M, Rules>& fleet, request_id booking,
                     std::span<const candidate> ranked, const cost_weights& weights,
                     double cutoff = infinity) {
    for (std::size_t next = 0;;) {
      std::vector<vehicle_id> group;
      for (const std::size_t end = 4 * next + 1;
           next < ranked.size() && ranked[next].bound < cutoff - feasibility_tolerance;) {
        if (next >= end && ranked[next].bound > -infinity) break;
        group.push_back(ranked[next++].vehicle);
      }
      if (group.empty()) return;
      auto view = std::make_unique<snapshot<M, Rules>>(fleet, std::move(group), std::array{booking}, weights);
      if (const insertion offer = view->solution().best_insertion(0, cutoff)) {
        cutoff = offer.cost;
        best_ = offer;
        view_ = std::move(view);
      }
    }
  }

  /// Returns the fleet's vehicle for the insertion, or `none` if there is none.
  vehicle_id vehicle() const { return best_ ? view_->get_fleet_vehicle(best_.vehicle) : none; }

  bool apply(fleet_state<M, Rules>& fleet) {
    if (!best_ || !view_->solution().insert(0, best_)) return false;
    view_->apply(fleet);
    return true;
  }

 private:
  std::unique_ptr<snapshot<M, Rules>> view_;
  insertion best_;
};

/// Takes the insertion that adds least cost, and refuses if there is none.
struct greedy_policy {
  template <Metric M, class Rules>
  static bool answer(fleet_state<M, Rules>& fleet, request_id booking, random_engine& /*random*/) {
    return insert(fleet, booking, find_candidates(fleet, fleet.request(booking), fleet.setting().weights));
  }

  template <Metric M, class Rules>
  static bool insert(fleet_state<M, Rules>& fleet, request_id booking, const candidate_list& candidates) {
    return cheapest_insertion(fleet, booking, candidates.ranked, fleet.setting().weights,
                              fleet.request(booking).penalty)
        .apply(fleet);
  }
};

}  // namespace routecast
