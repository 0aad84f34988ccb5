#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/metric/call_timer.hpp"
#include "routecast/metric/metric.hpp"
#include "routecast/metric/place_index.hpp"

namespace routecast {

/// A metric that asks `M` for each pair of places once, whatever places arrive. When the pairs fill
/// `get_cache_bytes<M>()`, it starts again from none. Copies share the cache, and threads take turns at it.
template <Metric M>
class cached_metric {
 public:
  using place = typename M::place;
  static constexpr bool triangular = TriangularMetric<M>;
  static constexpr bool symmetric = SymmetricMetric<M>;
  static constexpr std::size_t cache_bytes = get_cache_bytes<M>();

  explicit cached_metric(M metric) : cache_(std::make_shared<cache>(std::move(metric))) {}

  /// Returns the metric that it asks.
  const M& get_source() const { return cache_->metric; }

  /// Returns whether calls of the source have proved quicker than lookups, so that it is called directly.
  bool bypasses_cache() const { return cache_->timer.is_cheap(); }

  double operator()(const place& from, const place& to) const {
    return bypasses_cache() ? cache_->metric(from, to) : cache_->get_time(from, to);
  }

  /// Asks for the pairs that are not cached, in one batch for each source.
  void fill_matrix(std::span<const place> sources, std::span<const place> targets,
                   std::span<double> output) const
    requires BatchMetric<M>
  {
    const std::scoped_lock lock(cache_->mutex);
    std::vector<place> missing;
    std::vector<std::uint64_t> missing_keys;
    std::vector<double> times;
    auto cell = output.begin();
    for (const place& from : sources) {
      cache_->reserve(targets.size());
      missing.clear();
      missing_keys.clear();
      for (const place& to : targets) {
        const std::uint64_t key = cache_->make_key(from, to);
        if (cache_->times.contains(key)) continue;
        missing.push_back(to);
        missing_keys.push_back(key);
      }
      times.resize(missing.size());
      if (!missing.empty())
        cache_->metric.fill_matrix(std::span(&from, 1), std::span<const place>(missing), std::span(times));
      for (std::size_t k = 0; k < missing.size(); ++k) cache_->times.emplace(missing_keys[k], times[k]);
      for (const place& to : targets) *cell++ = cache_->times.at(cache_->make_key(from, to));
    }
  }

  bool is_triangular() const { return routecast::is_triangular(get_source()); }

  bool contains(const place& at) const
    requires requires(const M& metric) { metric.contains(at); }
  {
    return get_source().contains(at);
  }

  place toward(const place& from, const place& to, double fraction) const
    requires ContinuousMetric<M>
  {
    return get_source().toward(from, to, fraction);
  }

  place advance(const place& from, const place& to, double time) const
    requires NetworkMetric<M>
  {
    return get_source().advance(from, to, time);
  }
  point locate(const place& at) const
    requires LocatedMetric<M>
  {
    return get_source().locate(at);
  }

 private:
  struct cache {
    explicit cache(M source) : metric(std::move(source)) {}

    [[gnu::noinline]] double get_time(const place& from, const place& to) {
      const std::scoped_lock lock(mutex);
      reserve(1);
      const std::uint64_t key = make_key(from, to);
      if (const auto entry = times.find(key); entry != times.end()) return entry->second;
      const double time = timer.call_metric(metric, from, to);
      times.emplace(key, time);
      return time;
    }

    /// Empties the cache unless `pair_count` more pairs fit. A node of a hash table takes about 48 bytes more
    /// than its key.
    void reserve(std::size_t pair_count) {
      if ((times.size() + pair_count) * 56 + places.size() * (48 + sizeof(place)) <= cache_bytes) return;
      times.clear();
      places = {};
    }

    std::uint64_t make_key(const place& from, const place& to) {
      std::uint64_t first = places.get_index(from);
      std::uint64_t second = places.get_index(to);
      if (symmetric && second < first) std::swap(first, second);
      return (first << 32U) | second;
    }

    const M metric;
    detail::call_timer timer;
    std::mutex mutex;
    detail::place_index<place> places;
    std::unordered_map<std::uint64_t, double> times;
  };

  std::shared_ptr<cache> cache_;
};

namespace detail {

template <class M>
inline constexpr bool is_cached_metric = false;
template <class M>
inline constexpr bool is_cached_metric<cached_metric<M>> = true;

/// Whether a cache may keep a place after its request has ended. The target of a pointer or view may be freed
/// by then, and its address reused for another place.
template <class Place>
concept Retainable = Indexable<Place> && !std::is_pointer_v<Place> && !std::ranges::borrowed_range<Place>;

}  // namespace detail

/// The metric of a dispatcher's fleet, when its setting has the metric `M`.
template <Metric M>
using live_metric = std::conditional_t<detail::Expensive<M> && detail::Retainable<typename M::place> &&
                                           !detail::is_cached_metric<M>,
                                       cached_metric<M>, M>;

}  // namespace routecast
