#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "routecast/cost/leg_table.hpp"

namespace routecast::detail {

/// A leg table rounded to bytes, so that a whole row fits in a vector register or two.
class byte_legs {
 public:
  /// What a leg of `unit` rounds to: two of them add up within a byte.
  static constexpr double steps_per_unit = 120;

  byte_legs(const leg_table& table, double unit) : nodes_(table.nodes()) {
    const double scale = steps_per_unit / unit;
    const double* legs = table.legs().data();
    const std::size_t nodes = nodes_;
    // Just over a half, so that legs on a grid do not sit on the edge and round by their unit.
    for (std::size_t leg = 0; leg < nodes * nodes; ++leg)
      rows_[leg] = static_cast<std::uint8_t>(static_cast<int>(std::min(legs[leg] * scale + 0.500317, 255.0)));
    std::fill_n(&rows_[nodes * nodes], overrun, 0);
    int difference = 0;
    for (std::size_t from = 0; from + 1 < nodes; ++from) {
      for (std::size_t to = 0; to < from; ++to)
        difference |= rows_[from * nodes + to] ^ rows_[to * nodes + from];
    }
    symmetric_ = difference == 0;
    if (symmetric_) return;
    for (std::size_t from = 0; from < nodes; ++from) {
      for (std::size_t to = 0; to < nodes; ++to) columns_[to * nodes + from] = rows_[from * nodes + to];
    }
    std::fill_n(&columns_[nodes * nodes], overrun, 0);
  }

  std::size_t nodes() const { return nodes_; }
  std::size_t depot() const { return nodes_ - 1; }

  /// Between stops; the depot does not count.
  bool symmetric() const { return symmetric_; }

  const std::uint8_t* from(std::size_t node) const { return &rows_[node * nodes_]; }
  const std::uint8_t* to(std::size_t node) const { return &(symmetric_ ? rows_ : columns_)[node * nodes_]; }

 private:
  static constexpr std::size_t overrun = 16;  // a look-up loads whole chunks
  std::size_t nodes_;
  bool symmetric_;
  std::array<std::uint8_t, max_predicted_nodes * max_predicted_nodes + overrun> rows_, columns_;
};

}  // namespace routecast::detail
