#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/cost/label_calibration.hpp"
#include "routecast/cost/leg_table.hpp"

namespace routecast {

/// What turns a model's output into a cost and an interval, for rows of `Width` features.
///
/// The model predicts the *saving*: the share by which the optimum is below an anchor. The anchor is the best
/// route that the features found or, for features that find none, the longest leg.
template <std::size_t Width>
struct calibration {
  static constexpr std::size_t bins = 12;

  /// 1 if the anchor is a route, else 0.
  double anchored = 0;
  /// For each number of requests, the saving that an output of 1 stands for.
  std::array<double, max_predicted_requests + 1> typical_saving{};

  /// The sizes and feature values that the model has been seen to handle.
  double fewest_requests = 0, most_requests = 0;
  std::array<double, Width> lowest{}, highest{};

  /// Conformal limits of the true saving less the predicted one, in bins of the predicted one.
  std::array<double, bins - 1> cuts{};
  std::array<double, bins> least_error{}, most_error{};

  /// Present if the training labels were not the unconstrained optimum. The cuts and limits above are then in
  /// units of `typical_saving`, since the error of such labels differs widely between sizes.
  std::optional<label_calibration> custom_labels{};

  constexpr std::size_t bin_of(double saving) const {
    std::size_t bin = 0;
    for (const double cut : cuts) bin += saving > cut ? 1U : 0U;
    return bin;
  }

  /// Moves a row into the range of the training rows, since a model may do anything outside it.
  /// Returns whether the set was in range already.
  bool confine(std::size_t requests, std::array<double, Width>& row) const {
    const auto size = static_cast<double>(requests);
    std::size_t inside = 0;
    for (std::size_t at = 0; at < Width; ++at) {
      const double confined = std::min(highest[at], std::max(lowest[at], row[at]));
      inside += confined == row[at] ? 1U : 0U;
      row[at] = confined;
    }
    return inside == Width && size >= fewest_requests && size <= most_requests;
  }

  /// For a model file or header.
  std::vector<double> numbers() const {
    std::vector<double> all;
    const auto append = [&](double number) { all.push_back(number); };
    for_each_number(*this, append);
    if (custom_labels) for_each_label_number(*custom_labels, append);
    return all;
  }

  static constexpr calibration from_numbers(std::span<const double> numbers) {
    calibration result;
    std::size_t next = 0;
    bool valid = true;
    const auto read_next = [&](double& number) {
      number = next < numbers.size() ? numbers[next] : 0;
      valid = valid && number > -infinity && number < infinity;
      ++next;
    };
    for_each_number(result, read_next);
    if (next < numbers.size()) {
      label_calibration labels;
      for_each_label_number(labels, read_next);
      result.custom_labels = std::optional(labels);
    }
    if (next != numbers.size() || !valid) throw input_error("the calibration does not belong to this model");
    return result;
  }

 private:
  static constexpr void for_each_number(auto& self, auto visit) {
    const auto visit_all = [&](auto&... lists) { (std::for_each(lists.begin(), lists.end(), visit), ...); };
    visit(self.anchored);
    visit(self.fewest_requests);
    visit(self.most_requests);
    visit_all(self.typical_saving, self.lowest, self.highest, self.cuts, self.least_error, self.most_error);
  }

  static constexpr void for_each_label_number(auto& labels, auto visit) {
    visit(labels.min_anchor_length);
    visit(labels.max_anchor_length);
    std::for_each(labels.intercepts.begin(), labels.intercepts.end(), visit);
    std::for_each(labels.slopes.begin(), labels.slopes.end(), visit);
  }
};

}  // namespace routecast
