// Cheapest insertion at full precision.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "routecast/cost/leg_table.hpp"

namespace routecast::detail {

/// A route through some of a table's requests, in the caller's storage. It knows of no capacity or riders.
class partial_route {
 public:
  using node = std::uint16_t;

  /// `storage` has room for every stop, and holds `size` of them already.
  partial_route(const leg_table& table, std::span<node> storage, std::size_t size = 0)
      : table_(table),
        stops_(storage.data()),
        size_(size),
        barrier_(std::min(1e6 * table.longest_finite_leg() + 1e-200, largest_leg)),
        margin_(1e-11 * std::min(table.longest_finite_leg(), 1e6 * table.short_leg())) {}

  std::span<const node> stops() const { return {stops_, size_}; }

  /// A leg with no way through counts as very long, so that fewer of them is better.
  double length() const {
    double total = 0;
    for (std::size_t gap = 0; gap <= size_; ++gap) total += leg(before(gap), after(gap));
    return total;
  }

  void remove(std::size_t request) {
    const auto belongs = [request](node stop) { return stop / 2U == request; };
    size_ = static_cast<std::size_t>(std::remove_if(stops_, stops_ + size_, belongs) - stops_);
  }

  /// Bits of `overlooked` rule out gaps: 2g for the pickup and 2g + 1 for the drop-off, modulo 64.
  void insert(std::size_t request, std::uint64_t overlooked = 0) {
    const std::size_t pickup = 2 * request;
    const std::size_t dropoff = pickup + 1;
    double best = infinity;
    double best_pickup = infinity;
    std::size_t best_pickup_gap = 0;
    std::size_t pickup_gap = 0;
    std::size_t dropoff_gap = 0;
    for (std::size_t gap = 0; gap <= size_; ++gap) {
      const std::size_t from = before(gap);
      const std::size_t to = after(gap);
      const double old = leg(from, to);
      const double to_pickup = (overlooked >> (2 * gap % 64)) % 2 == 1 ? infinity : leg(from, pickup);
      const double from_dropoff = (overlooked >> ((2 * gap + 1) % 64)) % 2 == 1 ? infinity : leg(dropoff, to);
      const double together = to_pickup + leg(pickup, dropoff) + from_dropoff - old;
      const double apart = best_pickup + leg(from, dropoff) + from_dropoff - old;
      if (const double cost = std::min(together, apart); cost < best - margin_) {
        best = cost;
        pickup_gap = apart < together - margin_ ? best_pickup_gap : gap;
        dropoff_gap = gap;
      }
      if (const double alone = to_pickup + leg(pickup, to) - old; alone < best_pickup - margin_) {
        best_pickup = alone;
        best_pickup_gap = gap;
      }
    }
    std::copy_backward(stops_ + dropoff_gap, stops_ + size_, stops_ + size_ + 2);
    std::copy_backward(stops_ + pickup_gap, stops_ + dropoff_gap, stops_ + dropoff_gap + 1);
    stops_[pickup_gap] = static_cast<node>(pickup);
    stops_[dropoff_gap + 1] = static_cast<node>(dropoff);
    size_ += 2;
  }

  /// Moves each request of a whole route to its best place, until that no longer shortens it.
  void polish() {
    for (double previous = infinity, now = length(); now < previous * (1 - 1e-9); now = length()) {
      previous = now;
      for (std::size_t request = 0; request < table_.requests(); ++request) {
        remove(request);
        insert(request);
      }
    }
  }

 private:
  /// Callers mark closed roads with numbers up to the largest there is, and their sums must stay finite.
  static constexpr double largest_leg = 1e300;

  double leg(std::size_t from, std::size_t to) const { return std::min(table_(from, to), barrier_); }
  std::size_t before(std::size_t gap) const { return gap == 0 ? table_.depot() : stops_[gap - 1]; }
  std::size_t after(std::size_t gap) const { return gap == size_ ? table_.depot() : stops_[gap]; }

  const leg_table& table_;
  node* stops_;
  std::size_t size_;
  double barrier_;  // what a leg with no way through counts as
  // A later gap must win by more than rounding, or ties would go one way or the other with the unit. The
  // longest leg cannot set that alone, since it may be a closed road.
  double margin_;
};

}  // namespace routecast::detail
