// How the caller's own requests are read, and the terms on which one vehicle serves them.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast {

/// A request for callers who have no type of their own.
template <class Place>
struct ride {
  Place pickup;
  Place dropoff;
  double load = 1;
};

namespace detail {

/// Has its two ends as members `pickup` and `dropoff`.
template <class R>
concept NamesPickup = requires(const R& request) { request.pickup, request.dropoff; };

/// Has them only as `origin` and `destination`.
template <class R>
concept NamesOrigin = !NamesPickup<R> && requires(const R& request) { request.origin, request.destination; };

template <NamesPickup R>
auto ends_of(const R& request) {
  if constexpr (requires { request.pickup.place, request.pickup.window; }) {  // the library's own request
    return std::tie(request.pickup.place, request.dropoff.place);
  } else {
    return std::tie(request.pickup, request.dropoff);
  }
}

template <NamesOrigin R>
auto ends_of(const R& request) {
  return std::tie(request.origin, request.destination);
}

template <class Place>
auto ends_of(const std::pair<Place, Place>& request) {
  return std::tie(request.first, request.second);
}

/// Looks `ends_of` up both here and beside the caller's type.
template <class R>
auto read_ends(const R& request) -> decltype(ends_of(request)) {
  return ends_of(request);
}

template <class R>
double load_of(const R& request) {
  if constexpr (requires { static_cast<double>(request.load); }) {
    return static_cast<double>(request.load);
  } else if constexpr (requires { static_cast<double>(request.load[0]); }) {
    return static_cast<double>(request.load[0]);
  } else {
    return 1;
  }
}

}  // namespace detail

/// A random-access range of the caller's requests.
///
/// A request has members `pickup` and `dropoff`, or `origin` and `destination`, or is a pair of places, or
/// has a function `ends_of(request)` beside its type that returns such a pair. Its `load` member, if it has
/// one, counts against a capacity, by its first dimension; otherwise it takes one seat. Nothing else about
/// a request counts: time windows do not.
template <class Set>
concept RequestSet = std::ranges::random_access_range<const Set> && std::ranges::sized_range<const Set> &&
                     requires(const Set& set) { detail::read_ends(*std::ranges::begin(set)); };

namespace detail {

template <class Range>
decltype(auto) element(const Range& range, std::size_t index) {
  return std::ranges::begin(range)[static_cast<std::ranges::range_difference_t<const Range>>(index)];
}

}  // namespace detail

template <RequestSet Set>
using place_of = std::remove_cvref_t<
    std::tuple_element_t<0, decltype(detail::read_ends(*std::ranges::begin(std::declval<const Set&>())))>>;

/// Where a route begins, or nothing for wherever suits it.
template <RequestSet Set>
using optional_start = std::optional<place_of<Set>>;

/// A Metric, or any callable with a Metric's contract, over the places of a set.
template <class Travel, class Set>
concept TravelTimeFor = RequestSet<Set> && requires(const Travel& travel, const place_of<Set>& place) {
  { travel(place, place) } -> std::convertible_to<double>;
};

/// Someone who was picked up before the route begins.
template <class Place>
struct rider_aboard {
  Place dropoff;
  double load = 1;
};

/// By default a route starts and ends wherever suits it, empty, with room for everyone.
template <class Place>
struct route_terms {
  std::optional<Place> start{};
  std::optional<Place> end{};
  double capacity = infinity;
  std::span<const rider_aboard<Place>> aboard{};
};

/// The part of `route_terms` that the heuristics take too.
template <class Place>
struct path_ends {
  std::optional<Place> start{};
  std::optional<Place> end{};
};

/// `request` is a position in the set. Riders aboard are numbered on from the last request.
struct request_stop {
  std::size_t request = 0;
  bool pickup = true;
  friend bool operator==(const request_stop&, const request_stop&) = default;
};

/// The cost includes the legs from a fixed start and to a fixed end. With no route it is `infinity`.
struct costed_route {
  double cost = infinity;
  std::vector<request_stop> stops{};
};

}  // namespace routecast
