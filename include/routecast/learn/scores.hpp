#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

#include "routecast/core/error.hpp"

namespace routecast {

/// How far predictions are from the truth.
struct scores {
  double mae = 0;
  double rmse = 0;
  /// RMSE over the magnitude of the mean true value.
  double relative_rmse = 0;
  /// The share of variance explained. For a constant truth: 1 if every prediction is right, and otherwise 0.
  double r2 = 0;
};

inline scores score(std::span<const double> truth, std::span<const double> predictions) {
  if (truth.empty() || truth.size() != predictions.size()) {
    throw input_error("cannot score {} predictions against {} true values", predictions.size(), truth.size());
  }
  const auto count = static_cast<double>(truth.size());
  const auto add_gap = [&](double sum, double value) { return sum + (value - truth[0]); };
  const double mean = truth[0] + std::accumulate(truth.begin(), truth.end(), 0.0, add_gap) / count;
  double absolute = 0;
  double squared = 0;
  double variation = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    const double error = predictions[row] - truth[row];
    absolute += std::abs(error);
    squared += error * error;
    variation += (truth[row] - mean) * (truth[row] - mean);
  }
  if (squared == 0) return {.r2 = 1};
  const double rmse = std::sqrt(squared / count);
  return {absolute / count, rmse, rmse / std::abs(mean), variation > 0 ? 1 - squared / variation : 0};
}

}  // namespace routecast
