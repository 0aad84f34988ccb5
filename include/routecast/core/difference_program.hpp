#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast::detail {

/// A linear program over constraints `x[to] - x[from] <= bound`, minimising a sum of terms
/// `x[later] - x[earlier]`. Solved through its dual, a minimum-cost flow, by successive shortest paths.
/// The constraints must be feasible, and must bound every variable above and below against variable 0.
class difference_program {
 public:
  void reset(std::size_t variables) {
    arcs_.clear();
    supply_.assign(variables, 0);
  }

  void constrain(std::size_t from, std::size_t to, double bound) { arcs_.push_back({from, to, bound}); }

  void minimise_gap(std::size_t earlier, std::size_t later) {
    ++supply_[later];
    --supply_[earlier];
  }

  /// Returns an optimum with `x[0] = 0`.
  std::span<const double> solve() {
    for (std::size_t source = 0; source < supply_.size(); ++source) {
      while (supply_[source] > 0) augment(source);
    }
    find_distances(0);
    return distance_;
  }

 private:
  struct arc {
    std::size_t from, to;
    double bound;
    int flow = 0;
  };

  void augment(std::size_t source) {
    find_distances(source);
    std::size_t sink = 0;
    while (supply_[sink] >= 0) ++sink;
    --supply_[source];
    ++supply_[sink];
    for (std::size_t at = sink, steps = 0; at != source && steps < supply_.size(); ++steps) {
      assert(distance_[at] < infinity);
      arc& last = arcs_[parent_arc_[at]];
      const bool forward = last.to == at;
      last.flow += forward ? 1 : -1;
      at = forward ? last.from : last.to;
    }
  }

  /// Bellman-Ford over the residual graph. The margin keeps rounding from making a cycle look negative.
  void find_distances(std::size_t source) {
    constexpr double margin = 1e-9;
    distance_.assign(supply_.size(), infinity);
    parent_arc_.resize(supply_.size());
    distance_[source] = 0;
    bool changed = true;
    const auto relax = [&](std::size_t from, std::size_t to, double length, std::size_t index) {
      if (distance_[from] + length + margin >= distance_[to] || to == source) return;
      distance_[to] = distance_[from] + length;
      parent_arc_[to] = index;
      changed = true;
    };
    for (std::size_t pass = 0; changed && pass <= supply_.size(); ++pass) {
      changed = false;
      for (std::size_t step = 0; step < arcs_.size(); ++step) {
        // Alternating the direction lets a chain converge in one pass, whichever way it points.
        const std::size_t index = pass % 2 == 0 ? step : arcs_.size() - 1 - step;
        const arc& arc = arcs_[index];
        relax(arc.from, arc.to, arc.bound, index);
        if (arc.flow > 0) relax(arc.to, arc.from, -arc.bound, index);
      }
    }
  }

  std::vector<arc> arcs_;
  std::vector<int> supply_;
  std::vector<double> distance_;
  std::vector<std::size_t> parent_arc_;
};

}  // namespace routecast::detail
