#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>

#include "routecast/cost/calibration.hpp"
#include "routecast/cost/canonical_order.hpp"
#include "routecast/cost/feature.hpp"
#include "routecast/cost/oracle.hpp"
#include "routecast/cost/quick_exact.hpp"
#include "routecast/learn/regressor.hpp"

namespace routecast {

namespace detail {

template <class Features>
struct measured_set {
  typename Features::row row;
  cost_bounds bounds;  ///< in `unit`s
  double unit;
};

/// The one way from a set to a model's row, in training and in use.
template <class Features, RequestSet Set, class Travel>
measured_set<Features> measure_set(const Features& features, const Set& set, const Travel& travel,
                                   const optional_start<Set>& start) {
  return with_canonical_table(
      set, travel, start, [&](const leg_table& table, [[maybe_unused]] const std::uint8_t* order) {
        measured_set<Features> result;
        result.unit = table.longest_finite_leg() > 0 ? table.longest_finite_leg() : 1;
        if constexpr (Features::needs_points) {
          static_assert(std::convertible_to<place_of<Set>, point>, "a feature needs places that are points");
          std::array<point, max_predicted_nodes> storage;
          const auto points = std::span(storage).first(table.depot());
          for (std::size_t index = 0; index < table.requests(); ++index)
            std::tie(points[2 * index], points[2 * index + 1]) = read_ends(element(set, order[index]));
          const point corner{std::ranges::min(points, {}, &point::x).x,
                             std::ranges::min(points, {}, &point::y).y};
          for (point& at : points) at = {(at.x - corner.x) / result.unit, (at.y - corner.y) / result.unit};
          result.row = features({table, result.unit, points}, result.bounds);
        } else {
          result.row = features({table, result.unit}, result.bounds);
        }
        return result;
      });
}

}  // namespace detail

/// A CostOracle that corrects its features with a fitted model. Made by `fit`, or read from a file.
///
/// It takes up to `max_predicted_requests`, allocates nothing, and uses about 160 KB of stack. The estimate
/// and interval lie within the bounds that the features proved. For a set unlike those it was calibrated on,
/// the interval is those bounds, and `calibrated` is false.
///
/// If it was fitted to labels other than the unconstrained optimum, it predicts those. It is then never
/// exact, and its only proven bounds are 0 and `infinity`.
template <class Features, Regressor Model>
struct cost_predictor {
  Features features;
  Model model;
  routecast::calibration<Features::width> calibration;

  /// Whether the training labels were the unconstrained optimum, which exact solvers and bounds apply to.
  constexpr bool predicts_optimum() const { return !calibration.custom_labels; }

  /// Exact where that is as quick and `predicts_optimum()`, and otherwise `learned`.
  template <RequestSet Set, TravelTimeFor<Set> Travel>
  cost_estimate operator()(const Set& set, const Travel& travel,
                           const optional_start<Set>& start = {}) const {
    if (std::ranges::size(set) <= max_quick_exact_requests && predicts_optimum())
      return detail::quick_exact_estimate(set, travel, start);
    return learned(set, travel, start);
  }

  /// The model's answer, however small the set.
  template <RequestSet Set, TravelTimeFor<Set> Travel>
  cost_estimate learned(const Set& set, const Travel& travel, const optional_start<Set>& start = {}) const {
    if (std::ranges::empty(set)) return predicts_optimum() ? cost_estimate::exactly(0) : cost_estimate{};
    return estimate(std::ranges::size(set), detail::measure_set(features, set, travel, start));
  }

 private:
  cost_estimate estimate(std::size_t requests, detail::measured_set<Features> set) const {
    const double anchor = calibration.anchored > 0 ? set.bounds.upper : 1;
    if (calibration.custom_labels)
      return estimate_label(*calibration.custom_labels, requests, set.unit * anchor, set.row);
    const auto cost_at = [&](double saving) {
      return set.unit * std::min(set.bounds.upper, std::max(set.bounds.lower, anchor * (1 - saving)));
    };
    const double lower = set.unit * set.bounds.lower;
    const double upper = set.unit * set.bounds.upper;
    if (anchor == infinity) return cost_estimate::within(infinity, lower, upper);
    const bool familiar = calibration.confine(requests, set.row);
    const double saving = calibration.typical_saving[requests] * model(set.row);
    if (std::isnan(saving)) return cost_estimate::within(cost_at(0), lower, upper);
    if (!familiar) return cost_estimate::within(cost_at(saving), lower, upper);
    const std::size_t bin = calibration.bin_of(saving);
    return cost_estimate::within(cost_at(saving), cost_at(saving + calibration.most_error[bin]),
                                 cost_at(saving + calibration.least_error[bin]), true);
  }

  cost_estimate estimate_label(const label_calibration& labels, std::size_t requests, double anchor_length,
                               typename Features::row& row) const {
    if (anchor_length == infinity) return {.cost = infinity};
    const double baseline = labels.compute_baseline(requests, anchor_length);
    const auto compute_cost = [&](double output) {
      return std::max(0.0, baseline * (1 - calibration.typical_saving[requests] * output));
    };
    const bool is_in_range = calibration.confine(requests, row) && baseline > 0 &&
                             anchor_length >= labels.min_anchor_length &&
                             anchor_length <= labels.max_anchor_length;
    const double output = model(row);
    if (!std::isfinite(output)) return {.cost = baseline};
    if (!is_in_range) return {.cost = compute_cost(output)};
    const std::size_t bin = calibration.bin_of(output);
    return cost_estimate::within(compute_cost(output), compute_cost(output + calibration.most_error[bin]),
                                 compute_cost(output + calibration.least_error[bin]), true);
  }
};

}  // namespace routecast
