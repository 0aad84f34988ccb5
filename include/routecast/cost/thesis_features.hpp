// The features of Daniele Bellan's thesis (TU Delft, 2018), chapters 7 and 8.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>

#include "routecast/core/bits.hpp"
#include "routecast/core/error.hpp"
#include "routecast/cost/feature.hpp"
#include "routecast/learn/regressor.hpp"

namespace routecast {

namespace detail {

/// Each request's progress along a route that is built from the front.
class route_progress {
 public:
  explicit route_progress(std::size_t requests) : unfinished_((std::uint64_t{1} << requests) - 1) {}

  bool done() const { return unfinished_ == 0; }

  route_progress after(std::size_t stop) const {
    route_progress next = *this;
    (stop % 2 == 0 ? next.picked_ : next.unfinished_) ^= std::uint64_t{1} << (stop / 2);
    return next;
  }

  template <class Visit>
  void for_each_next(Visit visit) const {
    for_each_bit(unfinished_, [&](std::size_t request) { visit(2 * request + ((picked_ >> request) & 1U)); });
  }

 private:
  std::uint64_t unfinished_;
  std::uint64_t picked_ = 0;
};

struct greedy_route {
  std::array<std::uint8_t, max_predicted_nodes> stops{};
  double length = infinity;

  /// Lengths that differ only by rounding count as equal, so that the unit does not choose between them.
  explicit greedy_route(const leg_table& table) {
    constexpr double clearly = 1 - 1e-11;
    std::array<std::uint8_t, max_predicted_nodes> trial{};
    for (std::size_t first = 0; first < table.requests(); ++first) {
      trial[0] = static_cast<std::uint8_t>(2 * first);
      std::size_t size = 1;
      for (auto state = route_progress(table.requests()).after(trial[0]); !state.done(); ++size) {
        std::size_t nearest = none;
        double shortest = infinity;
        state.for_each_next([&](std::size_t stop) {
          const double leg = table(trial[size - 1], stop);
          const bool nearer = nearest == none || leg < shortest * clearly;
          nearest = nearer ? stop : nearest;
          shortest = nearer ? leg : shortest;
        });
        trial[size] = static_cast<std::uint8_t>(nearest);
        state = state.after(nearest);
      }
      if (const double total = table.length(std::span(trial).first(size));
          first == 0 || total < length * clearly) {
        length = total;
        stops = trial;
      }
    }
  }
};

struct shortest_edges {
  double sum = 0;   ///< of the 2n - 1 shortest
  double mean = 0;  ///< of all

  explicit shortest_edges(const scaled_set& set) {
    std::array<double, max_predicted_requests * max_predicted_nodes> edges;
    auto last = edges.begin();
    for (std::size_t from = 0; from < set.stops(); ++from) {
      for (std::size_t to = 0; to < from; ++to) *last++ = std::min(set.table(from, to), set.table(to, from));
    }
    mean = std::accumulate(edges.begin(), last, 0.0) / static_cast<double>(last - edges.begin()) / set.unit;
    const auto cut = edges.begin() + static_cast<std::ptrdiff_t>(set.stops() - 1);
    std::nth_element(edges.begin(), cut, last);
    sum = std::accumulate(edges.begin(), cut, 0.0) / set.unit;
  }
};

}  // namespace detail

/// Every stop's x and y, for sets of exactly `Requests` requests whose places are `point`s.
template <std::size_t Requests>
struct coordinates {
  static constexpr std::string_view name = "coordinates";
  static constexpr bool needs_points = true;

  std::array<double, 4 * Requests> operator()(const scaled_set& set) const {
    if (set.points.size() != 2 * Requests) {
      throw input_error("these coordinates are for sets of {} requests, not {}", Requests, set.size());
    }
    std::array<double, 4 * Requests> values;
    for (std::size_t stop = 0; stop < 2 * Requests; ++stop) {
      values[2 * stop] = set.points[stop].x;
      values[2 * stop + 1] = set.points[stop].y;
    }
    return values;
  }
};

/// G: the shortest of the nearest-feasible-neighbour routes from each pickup.
struct greedy_length {
  static constexpr std::string_view name = "greedy_length";
  double operator()(const scaled_set& set, cost_bounds& bounds) const {
    return bounds.at_most(detail::greedy_route(set.table).length / set.unit);
  }
};

/// L: a route has 2n - 1 edges, so is no shorter than the 2n - 1 shortest.
struct edge_bound {
  static constexpr std::string_view name = "edge_bound";
  double operator()(const scaled_set& set, cost_bounds& bounds) const {
    return bounds.at_least(detail::shortest_edges(set).sum);
  }
};

/// L times the mean edge. Despite its name it is no bound, though L is.
struct weighted_edge_bound {
  static constexpr std::string_view name = "weighted_edge_bound";
  double operator()(const scaled_set& set, cost_bounds& bounds) const {
    const detail::shortest_edges edges(set);
    return bounds.at_least(edges.sum) * edges.mean;
  }
};

/// MLNS: the greedy route with its last n + 2 stops in the best order found within `work` partial orders.
struct mlns_length {
  std::size_t work = 100'000;

  std::string name() const { return fmt::format("mlns_length({})", work); }

  double operator()(const scaled_set& set, cost_bounds& bounds) const {
    const detail::greedy_route greedy(set.table);
    tail_search search{set.table, greedy.length, work};
    detail::route_progress state(set.size());
    std::size_t at = set.table.depot();
    double length = 0;
    for (std::size_t position = 0; position + 2 < set.size(); ++position) {
      length += set.table(at, greedy.stops[position]);
      state = state.after(at = greedy.stops[position]);
    }
    search.extend(state, at, length);
    return bounds.at_most(search.best / set.unit);
  }

 private:
  struct tail_search {
    const leg_table& table;
    double best;
    std::size_t work_left;

    void extend(detail::route_progress state, std::size_t at, double length) {
      if (!(length < best * (1 - 1e-11)) || work_left == 0) return;
      --work_left;
      if (state.done()) best = std::min(best, length + table(at, table.depot()));
      state.for_each_next(
          [&](std::size_t stop) { extend(state.after(stop), stop, length + table(at, stop)); });
    }
  };
};

/// n.
struct request_count {
  static constexpr std::string_view name = "request_count";
  double operator()(const scaled_set& set) const { return static_cast<double>(set.size()); }
};

/// The mean optimum in the unit square, as alpha * sqrt(n) + beta. The defaults are the thesis's fit.
struct mean_length {
  double alpha = 1.54;
  double beta = -0.9254;

  /// Least squares, over sets of at least two different sizes.
  static mean_length fitted(std::span<const std::size_t> sizes, std::span<const double> optima) {
    if (sizes.size() != optima.size() ||
        std::all_of(sizes.begin(), sizes.end(), [&](std::size_t size) { return size == sizes[0]; })) {
      throw input_error("fitting the mean length needs an optimum for each set, and two different sizes");
    }
    if (!detail::all_finite(optima)) throw input_error("fitting the mean length needs a route for each set");
    double roots = 0, squares = 0, lengths = 0, products = 0;
    for (std::size_t set = 0; set < sizes.size(); ++set) {
      const auto size = static_cast<double>(sizes[set]);
      roots += std::sqrt(size);
      squares += size;
      lengths += optima[set];
      products += std::sqrt(size) * optima[set];
    }
    const auto count = static_cast<double>(sizes.size());
    const double slope = (count * products - roots * lengths) / (count * squares - roots * roots);
    return {slope, (lengths - slope * roots) / count};
  }

  std::string name() const { return fmt::format("mean_length({}, {})", alpha, beta); }
  double operator()(const scaled_set& set) const {
    return alpha * std::sqrt(static_cast<double>(set.size())) + beta;
  }
};

}  // namespace routecast
