// The part of a `calibration` for labels that are not the unconstrained optimum.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "routecast/cost/leg_table.hpp"

namespace routecast {

/// Maps the anchor's length to a baseline for the caller's labels, such as optima under a capacity, or fares.
/// The saving is then relative to that baseline. The features' bounds say nothing about such labels.
struct label_calibration {
  /// For each number of requests, the baseline is `intercepts + slopes * anchor_length`.
  std::array<double, max_predicted_requests + 1> intercepts{}, slopes{};
  /// The anchor lengths of the training sets, with a margin. Labels need not scale with the travel times.
  double min_anchor_length = 0, max_anchor_length = 0;

  constexpr double compute_baseline(std::size_t request_count, double anchor_length) const {
    return std::max(0.0, intercepts[request_count] + slopes[request_count] * anchor_length);
  }
};

}  // namespace routecast
