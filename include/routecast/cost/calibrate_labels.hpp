// Fits a `label_calibration` to examples.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <span>
#include <vector>

#include "routecast/cost/calibrate.hpp"
#include "routecast/cost/label_calibration.hpp"

namespace routecast::detail {

/// For each number of requests, the indices of the examples that its statistics are estimated from.
using size_groups = std::array<std::vector<std::size_t>, max_predicted_requests + 1>;

/// Groups `examples` by size. A size with too few for a stable mean also takes those of the nearest sizes.
template <class Features>
size_groups group_examples_by_size(std::span<const training_example<Features>> examples) {
  constexpr std::size_t min_group_size = 20;
  size_groups by_size;
  for (std::size_t index = 0; index < examples.size(); ++index)
    by_size[examples[index].requests].push_back(index);
  size_groups groups = by_size;
  for (std::size_t size = 0; size < groups.size(); ++size) {
    auto& group = groups[size];
    const auto append = [&](const auto& indices) {
      group.insert(group.end(), indices.begin(), indices.end());
    };
    for (std::size_t distance = 1; distance < groups.size() && group.size() < min_group_size; ++distance) {
      if (distance <= size) append(by_size[size - distance]);
      if (size + distance < groups.size()) append(by_size[size + distance]);
    }
  }
  return groups;
}

/// Fits a baseline for each size. It is proportional to the anchor's length, so that it scales with the
/// travel times, unless a positive intercept halves the squared error, as a service time or a fixed fee does.
template <class Features>
label_calibration fit_baselines(std::span<const training_example<Features>> examples,
                                const size_groups& groups) {
  label_calibration result;
  for (std::size_t size = 0; size < groups.size(); ++size) {
    const auto count = static_cast<double>(groups[size].size());
    double mean_length = 0, mean_label = 0;
    for (const std::size_t index : groups[size]) {
      mean_length += examples[index].anchor_length / count;
      mean_label += examples[index].label / count;
    }
    double xx = 0, xy = 0, yy = 0;
    for (const std::size_t index : groups[size]) {
      const double x = examples[index].anchor_length - mean_length;
      const double y = examples[index].label - mean_label;
      xx += x * x;
      xy += x * y;
      yy += y * y;
    }
    // Of the line with that slope through the means.
    const auto compute_squared_error = [&](double slope) { return yy - 2 * slope * xy + slope * slope * xx; };
    const double ratio = mean_length > 0 ? mean_label / mean_length : 0;
    const double slope = xx > 0 ? std::clamp(xy / xx, 0.0, ratio) : 0;
    const bool has_intercept = ratio == 0 || 2 * compute_squared_error(slope) < compute_squared_error(ratio);
    result.slopes[size] = has_intercept ? slope : ratio;
    result.intercepts[size] = has_intercept ? mean_label - slope * mean_length : 0;
  }
  const auto lengths =
      std::ranges::minmax(examples | std::views::transform(&training_example<Features>::anchor_length));
  const double margin = 0.1 * (lengths.max - lengths.min) + 1e-9 * lengths.max;
  result.min_anchor_length = lengths.min - margin;
  result.max_anchor_length = lengths.max + margin;
  return result;
}

/// Sets the saving of each example: the share by which its label is below its baseline.
template <class Features>
void assign_savings(std::span<training_example<Features>> examples, const label_calibration& labels) {
  for (auto& example : examples) {
    const double baseline = labels.compute_baseline(example.requests, example.anchor_length);
    example.saving = baseline > 0 ? 1 - example.label / baseline : 0;
  }
}

/// Returns the root mean square of the savings for each size. Unlike savings on the optimum, they follow no
/// power law: a capacity changes nothing until the set exceeds it.
template <class Features>
auto compute_saving_scales(std::span<const training_example<Features>> examples, const size_groups& groups) {
  std::array<double, max_predicted_requests + 1> scales{};
  for (std::size_t size = 0; size < groups.size(); ++size) {
    double squares = 0;
    for (const std::size_t index : groups[size]) squares += examples[index].saving * examples[index].saving;
    scales[size] = negligible_saving + std::sqrt(squares / static_cast<double>(groups[size].size()));
  }
  return scales;
}

/// Rescales each size's baseline so that its predictions sum to its labels. `predicted_savings` has one entry
/// for each example. A model that is unbiased in the saving need not be so in the cost.
template <class Features>
void correct_bias(std::span<const training_example<Features>> examples, const size_groups& groups,
                  std::span<const double> predicted_savings, label_calibration& labels) {
  const label_calibration uncorrected = labels;
  for (std::size_t size = 0; size < groups.size(); ++size) {
    double label_sum = 0, prediction_sum = 0;
    for (const std::size_t index : groups[size]) {
      const auto& example = examples[index];
      label_sum += example.label;
      prediction_sum += uncorrected.compute_baseline(example.requests, example.anchor_length) *
                        std::max(0.0, 1 - predicted_savings[index]);
    }
    if (prediction_sum == 0) continue;
    labels.intercepts[size] *= label_sum / prediction_sum;
    labels.slopes[size] *= label_sum / prediction_sum;
  }
}

}  // namespace routecast::detail
