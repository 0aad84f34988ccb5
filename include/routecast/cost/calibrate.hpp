// Works out a `calibration` from examples.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/cost/predictor.hpp"

namespace routecast::detail {

/// The saving is as in `calibration`.
template <class Features>
struct training_example {
  std::size_t requests = 0;
  measured_set<Features> measured{};
  double saving = 0;
  /// Both in the unit of the caller.
  double label = 0, anchor_length = 0;
};

/// The least scale of the savings, so that rounding errors are not magnified into training targets.
inline constexpr double negligible_saving = 3e-3;

/// Savings grow with the set. Fitting a power law to them, and training on what is left, keeps the large
/// sets from drowning out the small ones.
template <class Features>
auto typical_savings(std::span<const training_example<Features>> examples) {
  std::array<double, max_predicted_requests + 1> squares{}, counts{}, typical{};
  for (const auto& example : examples) {
    squares[example.requests] += example.saving * example.saving;
    counts[example.requests] += 1;
  }
  double x = 0, y = 0, xx = 0, xy = 0;
  for (std::size_t size = 1; size < counts.size(); ++size) {
    if (counts[size] == 0) continue;
    const double weight = counts[size] / static_cast<double>(examples.size());
    const double log_size = std::log(static_cast<double>(size));
    const double log_saving = std::log(negligible_saving + std::sqrt(squares[size] / counts[size]));
    x += weight * log_size;
    y += weight * log_saving;
    xx += weight * log_size * log_size;
    xy += weight * log_size * log_saving;
  }
  const double slope = xx - x * x > 1e-9 ? (xy - x * y) / (xx - x * x) : 0;
  for (std::size_t size = 1; size < typical.size(); ++size)
    typical[size] = std::exp(y + slope * (std::log(static_cast<double>(size)) - x));
  return typical;
}

/// Notes the sizes and, with a margin, the feature values that the model is trained on.
template <class Features>
void record_range(std::span<const training_example<Features>> examples,
                  calibration<Features::width>& result) {
  const auto sizes =
      std::ranges::minmax(examples | std::views::transform(&training_example<Features>::requests));
  result.fewest_requests = static_cast<double>(sizes.min);
  result.most_requests = static_cast<double>(sizes.max);
  for (std::size_t at = 0; at < Features::width; ++at) {
    const auto column = [at](const auto& example) { return example.measured.row[at]; };
    const auto values = std::ranges::minmax(examples | std::views::transform(column));
    const double margin = 0.1 * (values.max - values.min) + 1e-9 * std::abs(values.max);
    result.lowest[at] = values.min - margin;
    result.highest[at] = values.max + margin;
  }
}

/// Split conformal prediction within bins (Vovk's Mondrian form). Each outcome is a predicted saving and
/// the true one.
template <std::size_t Width>
void size_intervals(std::vector<std::pair<double, double>> outcomes, double coverage,
                    calibration<Width>& result) {
  std::sort(outcomes.begin(), outcomes.end());
  const auto least_in_bin = static_cast<std::size_t>(20 / (1 - coverage));
  const std::size_t bins = std::clamp<std::size_t>(outcomes.size() / least_in_bin, 1, result.bins);
  result.cuts.fill(std::numeric_limits<float>::max());
  std::size_t begin = 0;
  for (std::size_t bin = 0; begin < outcomes.size(); ++bin) {
    std::size_t end = std::min(outcomes.size(), begin + outcomes.size() / bins);
    while (end < outcomes.size() && outcomes[end].first == outcomes[end - 1].first) ++end;
    if (outcomes.size() - end < outcomes.size() / bins) end = outcomes.size();
    if (end < outcomes.size()) result.cuts[bin] = outcomes[end - 1].first;
    std::vector<double> errors;
    std::size_t at_anchor = 0;
    for (; begin < end; ++begin) {
      errors.push_back(outcomes[begin].second - outcomes[begin].first);
      at_anchor += outcomes[begin].second < 1e-6 ? 1U : 0U;
    }
    std::sort(errors.begin(), errors.end());
    const double misses = (1 - coverage) * static_cast<double>(errors.size() + 1);
    // Where the route found is often the optimum, the interval reaches up to it, and misses only below.
    const bool one_sided =
        result.anchored > 0 && !result.custom_labels && static_cast<double>(at_anchor) > misses / 2;
    const auto beyond =
        std::clamp<std::size_t>(static_cast<std::size_t>(one_sided ? misses : misses / 2), 1, errors.size());
    result.least_error[bin] = one_sided ? -1 : errors[beyond - 1];
    result.most_error[bin] = errors[errors.size() - beyond];
  }
}

}  // namespace routecast::detail
