#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <numeric>
#include <span>
#include <thread>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/metric/call_timer.hpp"
#include "routecast/metric/metric.hpp"
#include "routecast/metric/place_index.hpp"

namespace routecast::detail {

/// Throws `input_error` unless `time`, which a metric returned, is a number of at least 0.
inline double require_valid_time(double time) {
  if (!(time >= 0))
    throw input_error("the metric gave a travel time of {}, not a number of at least 0", time);
  return time;
}

/// The travel times among a fixed list of places, each asked of the metric on its first use. Threads share
/// it.
///
/// While a cell for every pair of distinct places fits in `get_cache_bytes<M>()`, no pair is asked for twice.
/// Otherwise it is a hash table of that size, in which a pair replaces any other in its slot.
template <Metric M>
class travel_cache {
 public:
  using place = typename M::place;

  /// `metric` must outlive it.
  travel_cache(const M& metric, std::span<const place> places) : metric_(&metric) {
    place_index<place> index;
    for (const place& at : places) {
      indices_.push_back(index.get_index(at));
      if (indices_.back() == places_.size()) places_.push_back(at);
    }
    if constexpr (LocatedMetric<M> && BatchMetric<M>) sort_places_in_space();
    constexpr std::size_t max_cells = std::max<std::size_t>(2, get_cache_bytes<M>() / sizeof(std::uint64_t));
    const std::size_t pair_count = places_.size() * places_.size();
    if (pair_count > max_cells) slot_count_ = std::bit_floor(max_cells / 2);
    // Unlike a vector's, the pages of this memory cost nothing until they are used.
    const std::size_t cell_count = std::max<std::size_t>(1, slot_count_ == 0 ? pair_count : 2 * slot_count_);
    cells_.reset(static_cast<std::uint64_t*>(std::calloc(cell_count, sizeof(std::uint64_t))));
    if (!cells_) throw std::bad_alloc();
  }

  /// Returns whether calls of the metric have proved quicker than lookups.
  bool is_metric_cheap() const { return timer_.is_cheap(); }

  /// Returns the time between two of the constructor's `places`, by their positions there.
  double get_time(std::size_t from_position, std::size_t to_position) const {
    const std::size_t from = indices_[from_position];
    const std::size_t to = indices_[to_position];
    if (from == to) return 0;
    if (slot_count_ != 0) return get_hashed_time(from, to);
    const std::uint64_t cell = get_cell(from, to).load(std::memory_order_relaxed);
    return decode(cell > pending ? cell : fetch(from, to));
  }

 private:
  // A known cell holds the complement of its time's bits, which has the top bit set.
  static constexpr std::uint64_t unknown = 0;
  static constexpr std::uint64_t pending = 1;  // a thread is asking the metric for it
  static std::uint64_t encode(double time) {
    return ~std::bit_cast<std::uint64_t>(require_valid_time(time) + 0.0);
  }
  static double decode(std::uint64_t cell) { return std::bit_cast<double>(~cell); }

  /// With `locate`, few pairs of a row are ever used, so a batch is only of targets that lie together.
  static constexpr std::size_t max_batch_size = !BatchMetric<M> ? 1 : LocatedMetric<M> ? 16 : none;

  struct free_memory {
    void operator()(std::uint64_t* cells) const { std::free(cells); }
  };

  std::atomic_ref<std::uint64_t> get_cell(std::size_t from, std::size_t to) const {
    if (SymmetricMetric<M> && to < from) std::swap(from, to);
    return std::atomic_ref(cells_[from * places_.size() + to]);
  }

  /// Returns a cell that was not known, after asking the metric or waiting for the thread that does.
  [[gnu::noinline]] std::uint64_t fetch(std::size_t from, std::size_t to) const {
    for (;; std::this_thread::yield()) {
      if (get_cell(from, to).load() == unknown) fetch_batch(from, to - to % max_batch_size);
      if (const std::uint64_t cell = get_cell(from, to).load(); cell > pending) return cell;
    }
  }

  /// Asks for the unknown times from `from` to the batch of places that begins at `first`.
  void fetch_batch(std::size_t from, std::size_t first) const {
    std::vector<std::size_t> claimed;
    claimed.reserve(std::min(places_.size(), max_batch_size));
    for (std::size_t to = first; to < std::min(places_.size(), first + max_batch_size); ++to) {
      std::uint64_t expected = unknown;
      if (to != from && get_cell(from, to).compare_exchange_strong(expected, pending)) claimed.push_back(to);
    }
    try {
      if constexpr (BatchMetric<M>) {
        std::vector<place> targets;
        targets.reserve(claimed.size());
        for (const std::size_t to : claimed) targets.push_back(places_[to]);
        std::vector<double> times(claimed.size());
        if (!claimed.empty())
          metric_->fill_matrix(std::span(&places_[from], 1), std::span<const place>(targets),
                               std::span(times));
        for (std::size_t k = 0; k < claimed.size(); ++k) get_cell(from, claimed[k]).store(encode(times[k]));
      } else {
        for (const std::size_t to : claimed)
          get_cell(from, to).store(encode(timer_.call_metric(*metric_, places_[from], places_[to])));
      }
    } catch (...) {
      for (const std::size_t to : claimed)
        get_cell(from, to).store(unknown);  // or a waiting thread would hang
      throw;
    }
  }

  /// A slot holds a cell, and that cell XOR its key, so a slot that two threads have mixed matches no key
  /// (Hyatt and Mann 2002).
  double get_hashed_time(std::size_t from, std::size_t to) const {
    const std::uint64_t key = (from * places_.size() + to) * 0x9e3779b97f4a7c15U;
    const std::size_t slot = (key >> 32U) & (slot_count_ - 1);
    const std::atomic_ref value(cells_[2 * slot]);
    const std::atomic_ref check(cells_[2 * slot + 1]);
    std::uint64_t cell = value.load(std::memory_order_relaxed);
    if (cell == unknown || (cell ^ check.load(std::memory_order_relaxed)) != key) {
      cell = encode(timer_.call_metric(*metric_, places_[from], places_[to]));
      value.store(cell, std::memory_order_relaxed);
      check.store(cell ^ key, std::memory_order_relaxed);
    }
    return decode(cell);
  }

  /// Renumbers the places in the order of a k-d tree whose leaves are the batches.
  void sort_places_in_space() {
    std::vector<std::pair<point, std::uint32_t>> order;
    order.reserve(places_.size());
    for (std::uint32_t k = 0; k < places_.size(); ++k) order.emplace_back(metric_->locate(places_[k]), k);
    split_at_median(order, &point::x, &point::y);
    std::vector<place> sorted;
    sorted.reserve(order.size());
    std::vector<std::uint32_t> new_indices(order.size());
    for (const auto& [location, index] : order) {
      new_indices[index] = static_cast<std::uint32_t>(sorted.size());
      sorted.push_back(places_[index]);
    }
    places_ = std::move(sorted);
    for (std::uint32_t& index : indices_) index = new_indices[index];
  }

  static void split_at_median(std::span<std::pair<point, std::uint32_t>> items, double point::* axis,
                              double point::* next_axis) {
    if (items.size() <= max_batch_size) return;
    const std::size_t half = (items.size() / max_batch_size + 1) / 2 * max_batch_size;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const auto& item) { return item.first.*axis; });
    split_at_median(items.first(half), next_axis, axis);
    split_at_median(items.subspan(half), next_axis, axis);
  }

  const M* metric_;
  mutable call_timer timer_;
  std::vector<place> places_;           // distinct
  std::vector<std::uint32_t> indices_;  // in `places_`, by position in the constructor's list
  std::size_t slot_count_ = 0;          // 0 if there is a cell for every pair
  std::unique_ptr<std::uint64_t[], free_memory> cells_;
};

}  // namespace routecast::detail
