#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/model/plan.hpp"
#include "routecast/model/problem.hpp"

namespace routecast {

/// The ids that a benchmark file gives to the things that a plan visits.
struct node_labels {
  std::vector<std::int64_t> starts;  ///< by vehicle
  std::vector<std::int64_t> pickups;
  std::vector<std::int64_t> dropoffs;
  std::vector<std::int64_t> stations;
  std::vector<std::int64_t> depots;

  const std::vector<std::int64_t>& of(stop_kind kind) const {
    if (kind == stop_kind::pickup) return pickups;
    if (kind == stop_kind::dropoff) return dropoffs;
    if (kind == stop_kind::charge) return stations;
    return kind == stop_kind::end ? depots : starts;
  }
};

/// A published instance, set up by its family's conventions.
template <Metric M>
struct benchmark {
  routecast::problem<M> problem;
  node_labels labels;
};

}  // namespace routecast
