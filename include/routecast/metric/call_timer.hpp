#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "routecast/metric/metric.hpp"

namespace routecast::detail {

/// Measures whether the calls of a metric take less time than lookups in a cache would. Threads share it.
/// A metric returns the same time on every call, so the answer changes only speed, never a result.
class call_timer {
 public:
  static constexpr std::uint64_t sample_size = 256;
  static constexpr std::chrono::nanoseconds lookup_duration{100};

  /// Returns whether the mean duration in any one sample was under `lookup_duration`.
  bool is_cheap() const { return is_cheap_.load(std::memory_order_relaxed); }

  /// Returns `metric(from, to)`, and records its duration unless `M` is always cached.
  template <Metric M>
  double call_metric(const M& metric, const typename M::place& from, const typename M::place& to) {
    if constexpr (AlwaysCached<M>) {
      return metric(from, to);
    } else {
      using clock = std::chrono::steady_clock;
      const auto before = clock::now();  // the interval up to `start` is the clock's own overhead
      const auto start = clock::now();
      const double time = metric(from, to);
      record_call((clock::now() - start) - (start - before));
      return time;
    }
  }

  void record_call(std::chrono::nanoseconds duration) {
    total_nanoseconds_ += std::max<std::int64_t>(0, duration.count());
    if (++call_count_ % sample_size != 0) return;
    if (std::chrono::nanoseconds(total_nanoseconds_.exchange(0)) <
        std::int64_t{sample_size} * lookup_duration)
      is_cheap_ = true;
  }

 private:
  std::atomic<std::int64_t> total_nanoseconds_ = 0;  // of the current sample
  std::atomic<std::uint64_t> call_count_ = 0;
  std::atomic<bool> is_cheap_ = false;
};

/// Returns whether `metric` is a `cached_metric` that has stopped using its cache.
template <Metric M>
bool is_known_cheap([[maybe_unused]] const M& metric) {
  if constexpr (requires { metric.bypasses_cache(); }) return metric.bypasses_cache();
  return false;
}

}  // namespace routecast::detail
