#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/stopwatch.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/metric/travel_cache.hpp"
#include "routecast/route/problem_graph.hpp"

namespace routecast {

/// A problem graph with its travel times. It refers to the problem, which must be valid and outlive it.
template <Metric M>
class instance : public problem_graph {
 public:
  using place = typename M::place;

  /// Whether `bound_travel` may be less than `travel`, to avoid calls of the metric.
  static constexpr bool has_travel_bounds = detail::Expensive<M> && LocatedMetric<M>;

  /// Above this node count, a table of travel times costs more in cache misses or calls than it saves.
  static constexpr std::size_t max_tabulated_nodes = has_travel_bounds ? 512
                                                     : std::derived_from<M, planar> && !detail::Expensive<M>
                                                         ? 400
                                                         : 1500;

  /// Spends at most `timeout` on tabulating travel times; without a table they are computed on demand, and
  /// an expensive metric's are cached.
  explicit instance(const problem<M>& problem, seconds timeout = seconds(infinity))
      : problem_graph(problem), problem_(&problem) {
    places_.reserve(node_count());
    for (const auto& request : problem.requests)
      places_.insert(places_.end(), {request.pickup.place, request.dropoff.place});
    for (const auto& vehicle : problem.vehicles) {
      places_.push_back(vehicle.start);
      for (const rider& rider : vehicle.aboard) places_[pickup_node(rider.request)] = vehicle.start;
    }
    for (const auto& station : problem.stations) places_.push_back(station.place);
    for (const auto& group : depot_groups()) places_.push_back(problem.depots[group.depots.front()].place);
    const stopwatch clock;
    if constexpr (detail::Expensive<M>) {
      if (!detail::is_known_cheap(problem.travel))
        cache_ = std::make_shared<const detail::travel_cache<M>>(problem.travel, places_);
    }
    if constexpr (has_travel_bounds) {
      for (const place& at : places_) locations_.push_back(problem.travel.locate(at));
    }
    for (request_id r = 0; r < request_count(); ++r) {
      const auto& request = problem.requests[r];
      const double direct = call_metric(pickup_node(r), dropoff_node(r));
      const bool may_be_aboard = this->request(r).pinned_to != none;
      set_direct_times(r, direct,
                       may_be_aboard ? problem.travel(request.pickup.place, request.dropoff.place) : direct);
    }
    tabulate(timeout - clock.elapsed());
    triangular_ = is_triangular(problem.travel) || table_is_triangular(timeout - clock.elapsed());
    tighten_windows(triangular_);
  }

  explicit instance(const problem<M>&&, seconds = {}) = delete;

  const problem<M>& source() const { return *problem_; }
  const place& place_of(node_id node) const { return places_[node]; }

  /// Whether adding a stop never saves time. Pruning that needs this is off without it.
  bool triangular() const { return triangular_; }

  [[gnu::always_inline]] double travel(node_id from, node_id to) const {
    return stride_ != 0 ? table_[from * stride_ + to] : measure(from, to);
  }

  /// The same as `travel`, but quicker when `to` stays fixed over many calls.
  [[gnu::always_inline]] double travel_into(node_id from, node_id to) const {
    return stride_ != 0 ? table_[transposed_ + to * stride_ + from] : measure(from, to);
  }

  /// Returns a lower bound on `travel` that does not call an expensive metric which has `locate`.
  [[gnu::always_inline]] double bound_travel(node_id from, node_id to) const {
    return has_travel_bounds && stride_ == 0 ? measure_straight_line(from, to) : travel(from, to);
  }

  /// The same for `travel_into`.
  [[gnu::always_inline]] double bound_travel_into(node_id from, node_id to) const {
    return has_travel_bounds && stride_ == 0 ? measure_straight_line(from, to) : travel_into(from, to);
  }

  /// Returns the travel time to the nearest usable station, even if it has no visits left.
  double travel_to_station(node_id from) const {
    double nearest = infinity;
    for (std::size_t s = 0; s < stations().size(); ++s) {
      if (problem_->stations[s].usable()) nearest = std::min(nearest, travel(from, station_node(s)));
    }
    return nearest;
  }

  /// Fills the table, unless the instance is too large or that takes longer than `timeout`.
  void tabulate(seconds timeout = seconds(infinity)) {
    const std::size_t size = node_count();
    if (stride_ != 0 || size > max_tabulated_nodes || timeout <= seconds(0)) return;
    const stopwatch clock;
    std::vector<double> table;
    table.reserve(2 * size * size);
    std::vector<double>
        batch;  // among `places_`. An expensive metric's batches go through its cache instead.
    if constexpr (BatchMetric<M> && !detail::Expensive<M>) {
      batch.resize(places_.size() * places_.size());
      problem_->travel.fill_matrix(std::span<const place>(places_), std::span<const place>(places_),
                                   std::span(batch));
    }
    for (node_id from = 0; from < size; ++from) {
      if (clock.elapsed() > timeout) return;
      node_id to = 0;
      for (; !batch.empty() && !is_virtual_end(from) && to < places_.size(); ++to)
        table.push_back(detail::require_valid_time(batch[from * places_.size() + to]));
      for (; to < size; ++to) table.push_back(is_virtual_end(from) ? 0 : measure(from, to));
    }
    // A symmetric table is its own transpose, except for the rows of virtual end nodes.
    transposed_ = is_symmetric(table) ? 0 : size * size;
    table.resize(transposed_ + size * size);
    for (std::size_t to = transposed_ == 0 ? places_.size() : 0; to < size; ++to) {
      for (std::size_t from = 0; from < size; ++from)
        table[transposed_ + to * size + from] = table[from * size + to];
    }
    table_ = std::move(table);
    stride_ = size;
  }

 private:
  double call_metric(node_id from, node_id to) const {
    if constexpr (detail::Expensive<M>) {
      if (cache_ && !cache_->is_metric_cheap()) return cache_->get_time(from, to);
    }
    if constexpr (TriangularMetric<M> && !detail::Expensive<M>) {
      return problem_->travel(places_[from], places_[to]);
    } else {
      return detail::require_valid_time(problem_->travel(places_[from], places_[to]));
    }
  }

  double measure_straight_line(node_id from, node_id to) const {
    return is_virtual_end(to) ? measure_to_end(from, to) : euclidean{}(locations_[from], locations_[to]);
  }

  double measure(node_id from, node_id to) const {
    return is_virtual_end(to) ? measure_to_end(from, to) : call_metric(from, to);
  }

  [[gnu::noinline]] double measure_to_end(node_id from, node_id virtual_end_node) const {
    double nearest = groups_of(virtual_end_node).empty() ? 0 : infinity;
    for (const std::size_t group : groups_of(virtual_end_node)) {
      nearest = std::min(nearest, call_metric(from, depot_groups()[group].node));
    }
    return nearest;
  }

  bool is_symmetric(const std::vector<double>& table) const {
    for (std::size_t from = 0; from < places_.size(); ++from) {
      for (std::size_t to = 0; to < from; ++to) {
        if (table[from * node_count() + to] != table[to * node_count() + from]) return false;
      }
    }
    return true;
  }

  /// A cubic test, so only for small tables. A stop's service time counts toward the detour through it.
  bool table_is_triangular(seconds timeout) const {
    constexpr std::size_t max_tested_nodes = 400;
    if (stride_ == 0 || stride_ > max_tested_nodes) return false;
    const stopwatch clock;
    for (node_id via = 0; is_request(via); ++via) {
      const double* const onward = &table_[via * stride_];
      for (node_id from = 0; from < places_.size(); ++from) {
        const double* const direct = &table_[from * stride_];
        const double inbound = direct[via] + node(via).service + feasibility_tolerance / 100;
        std::size_t shortcuts = 0;
        for (std::size_t to = 0; to < stride_; ++to) shortcuts += inbound + onward[to] < direct[to] ? 1U : 0U;
        if (shortcuts > 0) return false;
      }
      if (clock.elapsed() > timeout) return false;
    }
    return true;
  }

  const problem<M>* problem_;
  std::vector<place> places_;                             // except the virtual end nodes
  std::vector<point> locations_;                          // of the same, with `has_travel_bounds`
  std::shared_ptr<const detail::travel_cache<M>> cache_;  // of an expensive metric
  std::vector<double> table_;  // by origin, then again by destination unless symmetric
  std::size_t stride_ = 0;     // 0 while there is no table
  std::size_t transposed_ = 0;
  bool triangular_ = false;
};

}  // namespace routecast
