// Training a predictor, apart from predictor.hpp so that using one stays light.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/core/random.hpp"
#include "routecast/cost/calibrate.hpp"
#include "routecast/cost/calibrate_labels.hpp"
#include "routecast/cost/labelled_sets.hpp"
#include "routecast/cost/predictor.hpp"
#include "routecast/learn/learner.hpp"

namespace routecast {

struct fit_options {
  /// The share of sets like the training sets whose label lies in the interval.
  double coverage = 0.95;
  /// The share of the sets that the learner does not see, and that sizes the intervals.
  double calibration_share = 0.25;
  std::uint64_t seed = 0;
  /// For the features; 0 for one a core.
  std::size_t threads = 1;
};

namespace detail {

/// Measures each set, but for those that are empty, have no route or have a feature that is not finite.
/// Also returns whether the features find routes, to anchor the savings.
template <class Features, class Set, class Travel>
auto measure_examples(const Features& features, const labelled_sets<Set, Travel>& data, std::size_t threads) {
  data.check_starts();
  if (data.costs.size() != data.sets.size()) {
    throw input_error("there are {} sets but {} costs; label() works them out", data.sets.size(),
                      data.costs.size());
  }
  std::vector<training_example<Features>> examples(data.sets.size());
  parallel_for(examples.size(), threads, [&](std::size_t index, std::size_t) {
    if (!(data.costs[index] >= 0)) throw input_error("set {}: its cost is negative or not a number", index);
    if (std::ranges::empty(data.sets[index]) || data.costs[index] == infinity) return;
    const auto measured = measure_set(features, data.sets[index], data.travel, data.start(index));
    if (!all_finite(measured.row)) return;
    examples[index] = {std::ranges::size(data.sets[index]), measured};
  });
  const bool anchored =
      std::ranges::any_of(examples, [](const auto& e) { return e.measured.bounds.upper < infinity; });
  for (std::size_t index = 0; index < examples.size(); ++index) {
    auto& [requests, measured, saving, label, anchor_length] = examples[index];
    const double anchor = anchored ? measured.bounds.upper : 1;
    if (requests == 0) continue;
    label = data.costs[index];
    anchor_length = measured.unit * anchor;
    if (anchor == 0) continue;
    // A label from a search can be beaten. `assign_savings` replaces this for labels of any other kind.
    saving = 1 - std::min(label / measured.unit, measured.bounds.upper) / anchor;
  }
  std::erase_if(examples, [&](const auto& e) {
    return e.requests == 0 || (anchored && e.measured.bounds.upper == infinity);
  });
  return std::pair{std::move(examples), anchored};
}

}  // namespace detail

/// Trains `learner` on `features` of the sets, and calibrates the intervals on sets that it has not seen.
/// The labels may be any non-negative cost: see `cost_predictor` for those that are not what `label` gives.
/// `on_progress` goes to the learner, if it takes one.
template <Feature... Parts, Learner L, class Set, class Travel, class Progress = ignore_progress>
cost_predictor<features<Parts...>, fitted_model<L>> fit(const features<Parts...>& chosen, const L& learner,
                                                        const labelled_sets<Set, Travel>& data,
                                                        const fit_options& options = {},
                                                        Progress on_progress = {}) {
  using example = detail::training_example<features<Parts...>>;
  constexpr std::size_t width = features<Parts...>::width;
  if (!(options.coverage > 0 && options.coverage < 1 && options.calibration_share > 0 &&
        options.calibration_share < 1)) {
    throw input_error("the coverage and the calibration share must lie between 0 and 1");
  }
  auto [examples, anchored] = detail::measure_examples(chosen, data, options.threads);
  const double needed = std::ceil(2 / (1 - options.coverage) / options.calibration_share);
  if (static_cast<double>(examples.size()) < needed) {
    throw input_error("calibrating a {}% interval takes at least {} sets that have a route, not {}",
                      100 * options.coverage, needed, examples.size());
  }
  random_engine(options.seed).shuffle(examples);
  const auto held =
      static_cast<std::size_t>(options.calibration_share * static_cast<double>(examples.size()));
  const auto training = std::span<const example>(examples).subspan(held);

  calibration<width> calibrated{.anchored = anchored ? 1.0 : 0.0};
  auto& custom_labels = calibrated.custom_labels;
  detail::size_groups groups;
  if (detail::has_optimal_labels(data, options.threads)) {
    calibrated.typical_saving = detail::typical_savings(training);
  } else {
    groups = detail::group_examples_by_size(training);
    custom_labels = detail::fit_baselines(training, groups);
    detail::assign_savings(std::span(examples), *custom_labels);
    calibrated.typical_saving = detail::compute_saving_scales(training, groups);
  }
  detail::record_range(training, calibrated);
  dataset rows = dataset::zeros(training.size(), width);
  for (std::size_t index = 0; index < training.size(); ++index) {
    std::ranges::copy(training[index].measured.row, rows.row(index).begin());
    rows.targets(index) = training[index].saving / calibrated.typical_saving[training[index].requests];
  }
  auto model = [&] {
    if constexpr (requires { learner.fit(rows, on_progress); }) {
      return learner.fit(rows, on_progress);
    } else {
      return learner.fit(rows);
    }
  }();

  const auto predict_output = [&](example set) {
    calibrated.confine(set.requests, set.measured.row);
    const double output = model(set.measured.row);
    if (!std::isfinite(output)) throw input_error("the fitted model predicts {} for a labelled set", output);
    return output;
  };
  if (custom_labels) {
    std::vector<double> predicted_savings;
    predicted_savings.reserve(training.size());
    for (const example& set : training)
      predicted_savings.push_back(calibrated.typical_saving[set.requests] * predict_output(set));
    detail::correct_bias(training, groups, predicted_savings, *custom_labels);
    detail::assign_savings(std::span(examples), *custom_labels);
  }

  std::vector<std::pair<double, double>> outcomes;
  outcomes.reserve(held);
  for (const example& unseen : std::span(examples).first(held)) {
    const double scale = calibrated.typical_saving[unseen.requests];
    const double output = predict_output(unseen);
    outcomes.push_back(custom_labels ? std::pair(output, unseen.saving / scale)
                                     : std::pair(scale * output, unseen.saving));
  }
  detail::size_intervals(std::move(outcomes), options.coverage, calibrated);
  return {chosen, std::move(model), calibrated};
}

}  // namespace routecast
