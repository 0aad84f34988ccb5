#pragma once

#include <algorithm>

#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// A summary of consecutive stops (Vidal et al. 2013): started within [`earliest`, `latest`], they take
/// `duration`, which is their minimum.
struct duration_segment {
  double earliest = 0;
  double latest = time_upper_bound;
  double duration = 0;
  double driving = 0;

  static duration_segment at(const node& node) { return {node.earliest, node.latest, node.service, 0}; }

  /// The end of a vehicle's route at a depot or virtual end node.
  static duration_segment make_route_end(const node& node, const vehicle_rules& vehicle) {
    return {node.earliest, std::min(node.latest, vehicle.latest_end), 0, 0};
  }

  static duration_segment make_infeasible() { return {time_upper_bound, -time_upper_bound, 0, 0}; }

  /// Once false, it stays so through every later `concatenate`.
  bool feasible() const { return earliest <= latest + feasibility_tolerance; }
  double earliest_end() const { return earliest + duration; }

  /// Returns this segment, followed by travel time `drive` and `next`.
  duration_segment concatenate(double drive, const duration_segment& next) const {
    if (!feasible() || !next.feasible() || drive > time_upper_bound) return make_infeasible();
    const double offset = duration + drive;
    const double wait = std::max(0.0, next.earliest - offset - latest);
    return {std::max(earliest, std::min(latest, next.earliest - offset)),
            std::min(latest, next.latest - offset), offset + wait + next.duration,
            driving + drive + next.driving};
  }
};

}  // namespace routecast
