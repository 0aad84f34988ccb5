#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

#include "routecast/core/numbers.hpp"
#include "routecast/core/requirements.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// Gives the travel time from one place to another, in any unit.
///
/// Times are never negative or NaN, are 0 from a place to itself, and are the same on every call, which may
/// come from several threads at once. They may be asymmetric, may break the triangle inequality, and are
/// `infinity` where there is no way through. A metric that obeys the triangle inequality can say so with
/// `static constexpr bool triangular = true`, which allows more pruning, and one that is the same both ways
/// with `symmetric`.
template <class M>
concept Metric =
    requires { typename M::place; } && requires(const M& metric, const typename M::place& place) {
      { metric(place, place) } -> std::convertible_to<double>;
    };

/// Adding a stop never saves time.
template <class M>
concept TriangularMetric = Metric<M> && requires { requires M::triangular; };

/// Whether it is a TriangularMetric, or knows at run time that it is as good as one.
template <Metric M>
bool is_triangular(const M& travel) {
  if constexpr (requires { travel.is_triangular(); }) return travel.is_triangular();
  return TriangularMetric<M>;
}

/// A drive takes as long as the way back.
template <class M>
concept SymmetricMetric = Metric<M> && requires { requires M::symmetric; };

/// Has places everywhere: `toward(from, to, fraction)` is about that far along a quickest way, and
/// back the other way for a fraction below 0.
template <class M>
concept ContinuousMetric = Metric<M> && requires(const M& metric, const typename M::place& place) {
  { metric.toward(place, place, 0.5) } -> std::same_as<typename M::place>;
};

/// Has routes through nodes, at which a vehicle can be diverted. `advance(from, to, time)` is the first node
/// that is at least `time` along the quickest way, or `to` if there is none.
template <class M>
concept NetworkMetric = Metric<M> && requires(const M& metric, const typename M::place& place) {
  { metric.advance(place, place, 0.5) } -> std::same_as<typename M::place>;
};

/// Can be indexed in space: `locate(place)` is a point in a plane where no straight line is longer than the
/// travel time between its ends.
template <class M>
concept LocatedMetric = Metric<M> && requires(const M& metric, const typename M::place& place) {
  { metric.locate(place) } -> std::same_as<point>;
};

/// Computes many times at once: `fill_matrix(sources, targets, output)` writes the time from `sources[i]` to
/// `targets[j]` to `output[i * targets.size() + j]`. Several threads may call it at once.
template <class M>
concept BatchMetric =
    Metric<M> && requires(const M& metric, std::span<const typename M::place> places,
                          std::span<double> output) { metric.fill_matrix(places, places, output); };

/// It holds every pair of 5,792 places.
inline constexpr std::size_t default_cache_bytes = std::size_t{256} << 20U;

struct great_circle;
class matrix;

namespace detail {

template <class M>
concept DeclaresCacheBytes = requires { requires M::cache_bytes != none; };

/// A metric whose cache is used however quick its calls are.
template <class M>
concept AlwaysCached = DeclaresCacheBytes<M> || BatchMetric<M>;

}  // namespace detail

/// Returns the memory that a solve or a dispatcher may use to cache the times of `M`. A metric can set it
/// with `static constexpr std::size_t cache_bytes`, to 0 for no cache.
template <Metric M>
constexpr std::size_t get_cache_bytes() {
  if constexpr (detail::DeclaresCacheBytes<M>) return M::cache_bytes;
  const bool is_built_in = std::same_as<M, euclidean> || std::same_as<M, manhattan> ||
                           std::same_as<M, great_circle> || std::same_as<M, matrix>;
  return is_built_in ? 0 : default_cache_bytes;
}

namespace detail {

/// A metric whose times are cached, and whose `locate` spares calls.
template <class M>
concept Expensive = Metric<M> && get_cache_bytes<M>() > 0;

}  // namespace detail

/// Any callable over the caller's own place type, as a Metric. Made by `metric_of`.
template <class Place, class Callable, std::size_t CacheBytes = none>
struct callable_metric {
  using place = Place;
  static constexpr std::size_t cache_bytes = CacheBytes;
  Callable callable;
  double operator()(const Place& from, const Place& to) const {
    return static_cast<double>(callable(from, to));
  }
};

/// Returns `callable(from, to)` as a Metric with that `cache_bytes`; `none` leaves it undeclared.
template <class Place, std::size_t CacheBytes = none, std::invocable<const Place&, const Place&> Callable>
callable_metric<Place, Callable, CacheBytes> metric_of(Callable callable) {
  return {std::move(callable)};
}

}  // namespace routecast
