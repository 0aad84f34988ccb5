#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/guide/plan_geometry.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// The input of a feature: a search at the time of choosing operators.
template <class Solution>
struct search_moment {
  const Solution& solution;
  const search_state& state;
  std::size_t size;  ///< how many requests are about to be removed
  const plan_geometry& geometry;
};

/// Describes a search with a few finite numbers, one for each of its static `names`.
///
/// One that depends only on the instance and on which requests are served can say so with
/// `static constexpr bool ignores_routes = true`, and is then computed only when those change.
template <class F, class Solution>
concept StateFeature = std::copyable<F> && requires(const F feature, const search_moment<Solution>& moment) {
  { feature(moment) } -> std::same_as<std::array<double, F::names.size()>>;
};

namespace detail {

/// A StateFeature whose `ignores_routes` is true.
template <class F>
concept IgnoresRoutes = requires { requires F::ignores_routes; };

}  // namespace detail

/// Concatenates features: `state_features{request_spread{}, my_feature{}}`. It caches values between calls,
/// so each search needs its own copy.
template <class... Features>
class state_features {
 public:
  static constexpr std::size_t width = (Features::names.size() + ...);

  state_features() = default;
  explicit state_features(Features... features) : features_(std::move(features)...) {}

  static std::vector<std::string> names() {
    std::vector<std::string> all;
    (all.insert(all.end(), Features::names.begin(), Features::names.end()), ...);
    return all;
  }

  /// Returns these features followed by `more`.
  template <class... More>
  state_features<Features..., More...> with(More... more) const {
    return std::apply(
        [&](const auto&... existing) { return state_features<Features..., More...>(existing..., more...); },
        features_);
  }

  /// Returns the feature row for a removal of `size` requests. It is valid until the next call.
  template <class Solution>
  std::span<const double> operator()(const Solution& solution, const search_state& state, std::size_t size) {
    static_assert((StateFeature<Features, Solution> && ...),
                  "a StateFeature must be callable as (search_moment), and return one double per name");
    const bool has_changed = geometry_.map.empty() || !std::ranges::equal(unserved_, solution.unserved());
    if (has_changed) {
      unserved_.assign(solution.unserved().begin(), solution.unserved().end());
      geometry_.refresh(solution);
    }
    const search_moment<Solution> moment{solution, state, size, geometry_};
    double* next = row_.data();
    const auto write = [&]<class F>(const F& feature) {
      if (has_changed || !detail::IgnoresRoutes<F>) std::ranges::copy(feature(moment), next);
      next += F::names.size();
    };
    std::apply([&](const auto&... each) { (write(each), ...); }, features_);
    return row_;
  }

 private:
  std::tuple<Features...> features_;
  plan_geometry geometry_;
  std::vector<request_id> unserved_;
  std::array<double, width> row_{};
};

}  // namespace routecast
