#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// A spatial index of numbered points, each of which can move at up to unit speed from its `ready` time. An
/// update takes amortised constant time. The cells are rebuilt as the points spread, which changes no result.
class point_grid {
 public:
  using ranking = std::vector<std::pair<double, std::size_t>>;

  static constexpr std::size_t few = 32;  ///< as many as are quicker to scan

  std::size_t size() const { return size_; }

  void set(std::size_t id, point at, double ready = 0) {
    erase(id);
    if (id >= slots_.size()) slots_.resize(id + 1);
    put({at, ready, id});
    ++size_;
    if (++moves_ > 8 * size_at_rebuild_ + few || size_ > 2 * size_at_rebuild_ + few) rebuild_cells();
  }

  void erase(std::size_t id) {
    if (id >= slots_.size() || slots_[id].cell == none) return;
    const slot old = std::exchange(slots_[id], {});
    auto& cell = cells_[old.cell];
    if (old.position + 1 < cell.size()) slots_[(cell[old.position] = cell.back()).id] = old;
    cell.pop_back();
    --size_;
  }

  /// Calls `visit(id, arrival)` for each point that could reach `to` by `latest`, departing from `now`.
  template <class Visit>
  void for_each_in_reach(point to, double now, double latest, Visit&& visit) const {
    const double radius = latest - now + margin;
    if (!(radius >= 0)) return;  // NaN once the clock is at infinity
    const std::size_t first = column_of(to.x - radius);
    const std::size_t last = column_of(to.x + radius);
    for (std::size_t row = row_of(to.y - radius), top = row_of(to.y + radius); row <= top; ++row) {
      for (std::size_t column = first; column <= last; ++column) {
        for (const entry& item : cells_[row * columns_ + column]) {
          const double arrival = std::max(now, item.ready) + euclidean{}(item.at, to) - margin;
          if (arrival <= latest) visit(item.id, arrival);
        }
      }
    }
  }

  /// Writes to `found` the `count` points that arrive first, and before `by`, in order. `arrival_of(id)` is
  /// at least the straight-line arrival, or infinity to exclude the point.
  template <class Arrival>
  void nearest(point to, double now, std::size_t count, Arrival&& arrival_of, ranking& found,
               double by = infinity) const {
    found.clear();
    double done = -infinity;
    for (double radius = side_; done < by; radius *= 1.5) {
      const double latest =
          radius < side_ * static_cast<double>(columns_ + rows_) ? std::min(by, now + radius) : by;
      for_each_in_reach(to, now, latest, [&](std::size_t id, double soonest) {
        if (soonest <= done) return;
        if (const double arrival = arrival_of(id); arrival < by) found.emplace_back(arrival, id);
      });
      done = latest;
      const auto certain = std::ranges::count_if(found, [&](const auto& one) { return one.first <= done; });
      if (static_cast<std::size_t>(certain) >= count) break;
    }
    const auto end = found.begin() + static_cast<std::ptrdiff_t>(std::min(count, found.size()));
    std::nth_element(found.begin(), end, found.end());
    found.erase(end, found.end());
    std::ranges::sort(found);
  }

 private:
  struct entry {
    point at;
    double ready;
    std::size_t id;
  };

  struct slot {
    std::size_t cell = none;
    std::size_t position = 0;
  };

  static constexpr std::size_t per_cell = 4;
  static constexpr double margin = 1e-6;  // for rounding in the chart

  /// The outer cells reach to infinity.
  std::size_t get_cell_index(double offset, std::size_t steps) const {
    return static_cast<std::size_t>(std::clamp(offset / side_, 0.0, static_cast<double>(steps - 1)));
  }
  std::size_t column_of(double x) const { return get_cell_index(x - corner_.x, columns_); }
  std::size_t row_of(double y) const { return get_cell_index(y - corner_.y, rows_); }
  std::size_t cell_of(point at) const { return row_of(at.y) * columns_ + column_of(at.x); }

  void put(const entry& item) {
    const std::size_t cell = cell_of(item.at);
    slots_[item.id] = {cell, cells_[cell].size()};
    cells_[cell].push_back(item);
  }

  /// Returns the start and length of one coordinate's range, without the outliers.
  static std::pair<double, double> extent(std::vector<entry>& items, double point::* axis) {
    const auto at_rank = [&](std::size_t rank) {
      const auto nth = items.begin() + static_cast<std::ptrdiff_t>(rank);
      std::ranges::nth_element(items, nth, {}, [&](const entry& item) { return item.at.*axis; });
      return nth->at.*axis;
    };
    const double low = at_rank(items.size() / 100);
    return {low, at_rank(items.size() - 1 - items.size() / 100) - low};
  }

  void rebuild_cells() {
    moves_ = 0;
    size_at_rebuild_ = size_;
    if (size_ <= few) return;
    std::vector<entry> items;
    items.reserve(size_);
    for (const auto& cell : cells_) items.insert(items.end(), cell.begin(), cell.end());
    const auto [left, width] = extent(items, &point::x);
    const auto [bottom, height] = extent(items, &point::y);
    const double wanted = static_cast<double>(size_) / per_cell;
    corner_ = {left, bottom};
    const auto set_side = [&, across = width, up = height](double side) {
      side_ = std::max(side, margin);
      columns_ = 1 + static_cast<std::size_t>(across / side_);
      rows_ = 1 + static_cast<std::size_t>(up / side_);
    };
    set_side(std::max(std::sqrt(width * height / wanted), std::max(width, height) / wanted));
    // A city fills only part of its bounds, so the cells shrink with the mean occupancy of a point's cell.
    std::vector<double> counts(columns_ * rows_);
    double occupancy = 0;
    for (const entry& item : items) occupancy += 2 * counts[cell_of(item.at)]++ / static_cast<double>(size_);
    set_side(side_ / std::sqrt(std::clamp(occupancy / (2 * per_cell), 1.0, 16.0)));
    cells_.resize(columns_ * rows_);
    for (auto& cell : cells_) cell.clear();
    for (const entry& item : items) put(item);
  }

  std::vector<std::vector<entry>> cells_ = std::vector<std::vector<entry>>(1);  // row by row
  std::vector<slot> slots_;                                                     // by id
  point corner_;
  double side_ = 1;
  std::size_t columns_ = 1;
  std::size_t rows_ = 1;
  std::size_t size_ = 0;
  std::size_t size_at_rebuild_ = 0;
  std::size_t moves_ = 0;  // since then
};

}  // namespace routecast
