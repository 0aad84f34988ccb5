// An order for a set's requests that depends on their travel times alone, so that a heuristic answers the
// same however the caller lists them, and in whatever unit.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "routecast/core/error.hpp"
#include "routecast/cost/leg_table.hpp"

namespace routecast::detail {

/// A set of at most `max_predicted_requests`, longest ride first.
template <RequestSet Set>
class canonical_order {
 public:
  template <class Travel>
  canonical_order(const Set& set, const Travel& travel, const optional_start<Set>& start)
      : set_(set), size_(std::ranges::size(set)) {
    if (size_ > max_predicted_requests) {
      // With no arguments, since compiling the formatter takes as long as compiling the predictor.
      static_assert(max_predicted_requests == 50);
      throw limit_error("a prediction takes at most 50 requests");
    }
    std::array<double, max_predicted_requests> rides;
    for (std::size_t index = 0; index < size_; ++index) {
      const auto& request = element(set, index);
      const auto& [pickup, dropoff] = read_ends(request);
      rides[index] = std::max(0.0, static_cast<double>(travel(pickup, dropoff)));  // NaN is refused later
    }
    // Ranking by counting has no branch to mispredict.
    std::array<std::uint8_t, max_predicted_requests> taken{};
    for (std::size_t index = 0; index < size_; ++index) {
      std::size_t rank = 0;
      for (std::size_t other = 0; other < size_; ++other) rank += rides[other] > rides[index] ? 1U : 0U;
      order_[rank + taken[rank]++] = static_cast<std::uint8_t>(index);
    }
    for (std::size_t first = 0, last = 1; last < size_; first = last++) {
      while (last < size_ && rides[order_[last]] >= rides[order_[last - 1]] * (1 - 1e-8)) ++last;
      if (last - first > 1) break_ties(first, last, travel, start);
    }
  }

  const std::uint8_t* indices() const { return order_.data(); }

 private:
  /// Tells equal rides apart by a sum over their legs to the other requests. Those already placed each have
  /// a weight of their own, which settles the rest of a symmetric pattern once one request is chosen.
  template <class Travel>
  [[gnu::cold]] void break_ties(std::size_t first, std::size_t last, const Travel& travel,
                                const optional_start<Set>& start) {
    const auto root = [&](const auto& from, const auto& to) {
      const auto time = static_cast<double>(travel(from, to));
      return time < infinity ? std::sqrt(time) : 0;
    };
    const auto signature = [&](std::size_t index, std::size_t placed) {
      const auto& request = element(set_, index);
      const auto& [pickup, dropoff] = read_ends(request);
      double sum = start ? 0.731 * root(*start, pickup) + 0.417 * root(*start, dropoff) : 0;
      for (std::size_t at = 0; at < size_; ++at) {
        const auto& other = element(set_, order_[at]);
        const auto& [from, to] = read_ends(other);
        sum += (1 + 0.3719 * static_cast<double>(std::min(at, placed))) *
               (root(pickup, from) + 1.319 * root(pickup, to) + 1.741 * root(dropoff, from) +
                2.297 * root(dropoff, to));
      }
      return sum;
    };
    for (; first + 1 < last; ++first) {
      std::size_t chosen = first;
      double highest = -1;
      for (std::size_t at = first; at < last; ++at) {
        if (const double value = signature(order_[at], first); value > highest * (1 + 1e-10)) {
          highest = value;
          chosen = at;
        }
      }
      std::swap(order_[first], order_[chosen]);
    }
  }

  const Set& set_;
  std::size_t size_;
  std::array<std::uint8_t, max_predicted_requests> order_;
};

/// Calls `use(table, order)` with the set in canonical order, tabulated on the stack.
template <RequestSet Set, class Travel, class Use>
auto with_canonical_table(const Set& set, const Travel& travel, const optional_start<Set>& start, Use use) {
  const canonical_order order(set, travel, start);
  std::array<double, leg_table::cells(max_predicted_requests)> storage;
  return use(leg_table(set, travel, {.start = start}, storage, order.indices()), order.indices());
}

}  // namespace routecast::detail
