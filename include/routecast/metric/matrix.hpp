#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/metric/great_circle.hpp"

namespace routecast {

/// A square table of travel times; a place is a row number. Copies share the table.
class matrix {
 public:
  using place = std::size_t;

  matrix() = default;

  /// `times[from * size + to]`, with `infinity` where there is no way through.
  matrix(std::size_t size, std::vector<double> times)
      : size_(size), times_(std::make_shared<const std::vector<double>>(std::move(times))) {
    if (size > none) throw limit_error("a matrix may have at most {} places", none);
    if (times_->size() != size * size) {
      throw input_error("a matrix of {} places needs {} times, not {}", size, size * size, times_->size());
    }
    for (std::size_t cell = 0; cell < times_->size(); ++cell) {
      if (const double time = (*times_)[cell]; !(time >= 0)) {
        throw input_error("matrix row {}, column {}: travel time {} is not a number of at least 0",
                          cell / size, cell % size, time);
      }
    }
  }

  matrix(std::initializer_list<std::initializer_list<double>> rows) : matrix(rows.size(), flatten(rows)) {}

  /// One that stores positions, not times, and so can grow. It has no places until they are added.
  explicit matrix(great_circle between)
      : between_(between), positions_(std::make_shared<std::vector<lat_lon>>()) {}

  /// Gives a matrix of positions, and every copy of it, one more place. No other thread may be using them.
  place add(const lat_lon& position) {
    if (!positions_) throw input_error("a table of travel times cannot take a new place");
    positions_->push_back(position);
    return positions_->size() - 1;
  }

  /// What times a matrix of positions; null for a table.
  const great_circle* computed_by() const { return positions_ ? &between_ : nullptr; }

  bool is_triangular() const { return positions_ != nullptr; }

  /// Null for a table. It is valid until a place is added.
  const lat_lon* position(place at) const { return positions_ ? &(*positions_)[at] : nullptr; }

  std::size_t size() const { return positions_ ? positions_->size() : size_; }
  bool contains(place at) const { return at < size(); }
  double operator()(place from, place to) const {
    return times_ ? (*times_)[from * size_ + to] : between_((*positions_)[from], (*positions_)[to]);
  }

 private:
  static std::vector<double> flatten(std::initializer_list<std::initializer_list<double>> rows) {
    std::vector<double> times;
    for (const auto& row : rows) {
      if (row.size() != rows.size()) {
        throw input_error("matrix row {} has {} times, not {}", times.size() / rows.size(), row.size(),
                          rows.size());
      }
      times.insert(times.end(), row);
    }
    return times;
  }

  std::size_t size_ = 0;
  std::shared_ptr<const std::vector<double>> times_;
  great_circle between_;
  std::shared_ptr<std::vector<lat_lon>> positions_;
};

}  // namespace routecast
