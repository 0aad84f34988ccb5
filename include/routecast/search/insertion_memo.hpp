#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/route/problem_graph.hpp"

namespace routecast::detail {

/// Lower bounds on each request's insertion cost, in the routes that were recently scanned for it.
///
/// A search undoes most of its edits and revisits the same routes, so most scans would repeat an earlier one.
/// Routes are keyed by their fingerprints, so no entry can become stale.
class insertion_memo {
 public:
  bool is_allocated() const { return !entries_.empty(); }

  void allocate(const problem_graph& graph) {
    constexpr std::size_t max_entries = std::size_t{1} << 22U;
    const std::size_t max_row_length =
        std::bit_floor(std::max<std::size_t>(1, max_entries / graph.request_count()));
    row_length_ =
        std::min(max_row_length, std::bit_ceil(std::max<std::size_t>(256, 4 * graph.vehicle_count())));
    entries_.resize(row_length_ * graph.request_count());
  }

  /// Returns a lower bound on the cost of inserting `r` into the route, or -infinity if none is stored.
  double get_lower_bound(request_id r, std::uint64_t fingerprint) const {
    if (!is_allocated()) return -infinity;
    const entry& stored = entries_[get_index(r, fingerprint)];
    return stored.tag == tag(fingerprint) ? stored.lower_bound : -infinity;
  }

  void store(request_id r, std::uint64_t fingerprint, double lower_bound) {
    if (!is_allocated()) return;
    constexpr double max_magnitude = 1e30;
    const double clamped = std::clamp(lower_bound, -max_magnitude, max_magnitude);
    // Rounding to a float must not raise it.
    entries_[get_index(r, fingerprint)] = {
        tag(fingerprint),
        static_cast<float>(lower_bound == infinity ? infinity : clamped - 1e-7 * std::abs(clamped))};
  }

 private:
  struct entry {
    std::uint32_t tag = 0;
    float lower_bound = static_cast<float>(-infinity);
  };

  static std::uint32_t tag(std::uint64_t fingerprint) {
    return static_cast<std::uint32_t>(fingerprint >> 32U);
  }
  std::size_t get_index(request_id r, std::uint64_t fingerprint) const {
    return r * row_length_ + (fingerprint & (row_length_ - 1));
  }

  std::vector<entry> entries_;
  std::size_t row_length_ = 0;
};

}  // namespace routecast::detail
