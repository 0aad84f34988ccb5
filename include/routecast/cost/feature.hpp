#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/cost/leg_table.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// What a feature sees: 1 to `max_predicted_requests` requests, and the legs between their stops, in `unit`s.
///
/// A predictor takes the longest leg as the unit and puts the requests in an order of its own, so no feature
/// can depend on the caller's unit or order. Stop 2r is request r's pickup, and 2r + 1 its drop-off.
struct scaled_set {
  const leg_table& table;
  double unit = 1;
  /// Each stop's position, in units from the lowest corner; given only to a feature that `needs_points`.
  std::span<const point> points{};

  std::size_t size() const { return table.requests(); }
  std::size_t stops() const { return 2 * size(); }
  double leg(std::size_t from, std::size_t to) const { return table(from, to) / unit; }
  double ride(std::size_t request) const { return leg(2 * request, 2 * request + 1); }

  /// Zero if the start is free.
  double from_start(std::size_t stop) const { return leg(table.depot(), stop); }
};

/// What has been proved of the optimum, in the set's units.
struct cost_bounds {
  double lower = 0;
  double upper = infinity;

  /// Each returns its argument, for the feature to return in turn.
  double at_least(double bound) {
    lower = std::max(lower, bound);
    return bound;
  }
  double at_most(double route_length) {
    upper = std::min(upper, route_length);
    return route_length;
  }
};

namespace detail {

template <class F>
  requires std::invocable<const F&, const scaled_set&, cost_bounds&> ||
           std::invocable<const F&, const scaled_set&>
auto measure(const F& feature, const scaled_set& set, cost_bounds& bounds) {
  const auto values = [&] {
    if constexpr (std::invocable<const F&, const scaled_set&>) {
      return feature(set);
    } else {
      return feature(set, bounds);
    }
  };
  if constexpr (std::is_arithmetic_v<decltype(values())>) {
    return std::array{static_cast<double>(values())};
  } else {
    return values();
  }
}

template <class F>
using measures_of = decltype(measure(std::declval<const F&>(), std::declval<const scaled_set&>(),
                                     std::declval<cost_bounds&>()));

/// Asks for `scaled_set::points`, with `static constexpr bool needs_points = true`.
template <class F>
concept NeedsPoints = requires { requires F::needs_points; };

}  // namespace detail

/// Measures a set: `feature(set)` gives a number or a `std::array<double, N>`.
///
/// A feature that finds a route or proves a bound takes a `cost_bounds&` too, and reports it there. It gives
/// the same values on every call and changes no state; if it allocates nothing, neither does its predictor.
/// One that reads `scaled_set::points` has `static constexpr bool needs_points = true`.
/// To be saved in a model file it has a `name`, or a `name()` that spells out its settings.
template <class F>
concept Feature = requires {
  requires std::same_as<detail::measures_of<F>,
                        std::array<double, std::tuple_size_v<detail::measures_of<F>>>>;
};

/// Features side by side, as one row for a model.
template <Feature... Parts>
class features {
 public:
  static constexpr std::size_t width = (std::tuple_size_v<detail::measures_of<Parts>> + ...);
  static constexpr bool needs_points = (detail::NeedsPoints<Parts> || ...);
  using row = std::array<double, width>;

  constexpr features() = default;
  constexpr explicit features(Parts... parts) : parts_(std::move(parts)...) {}

  row operator()(const scaled_set& set, cost_bounds& bounds) const {
    row values;
    auto next = values.begin();
    const auto append = [&](const auto& measures) {
      next = std::copy(measures.begin(), measures.end(), next);
    };
    std::apply([&](const Parts&... part) { (append(detail::measure(part, set, bounds)), ...); }, parts_);
    return values;
  }

  /// One for each column.
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    std::apply([&](const Parts&... part) { (append_names(part, all), ...); }, parts_);
    return all;
  }

 private:
  template <class Part>
  static void append_names(const Part& part, std::vector<std::string>& all) {
    std::string name;
    if constexpr (requires { part.name(); }) {
      name = part.name();
    } else {
      name = part.name;
    }
    constexpr std::size_t count = std::tuple_size_v<detail::measures_of<Part>>;
    for (std::size_t at = 0; at < count; ++at)
      all.push_back(count == 1 ? name : fmt::format("{}[{}]", name, at));
  }

  std::tuple<Parts...> parts_;
};

}  // namespace routecast
