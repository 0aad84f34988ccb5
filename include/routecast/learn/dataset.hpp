#pragma once

#if __has_include(<xtensor/containers/xtensor.hpp>)
#include <xtensor/containers/xtensor.hpp>
#else
#include <xtensor/xtensor.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/learn/regressor.hpp"

namespace routecast {

/// Rows of features, each with the number to predict from it.
struct dataset {
  /// Rows lie one after another, whatever default layout the caller has given xtensor.
  using feature_table = xt::xtensor<double, 2, xt::layout_type::row_major>;

  feature_table features;
  xt::xtensor<double, 1> targets;

  static dataset zeros(std::size_t rows, std::size_t inputs) {
    return {feature_table({rows, inputs}, 0.0),
            xt::xtensor<double, 1>(xt::xtensor<double, 1>::shape_type{rows}, 0.0)};
  }

  std::size_t size() const { return features.shape()[0]; }
  std::size_t inputs() const { return features.shape()[1]; }

  std::span<double> row(std::size_t index) { return {features.data() + index * inputs(), inputs()}; }
  std::span<const double> row(std::size_t index) const {
    return {features.data() + index * inputs(), inputs()};
  }

  /// Every row, one after another.
  std::span<const double> feature_span() const { return {features.data(), features.size()}; }
  std::span<const double> target_span() const { return {targets.data(), targets.size()}; }

  /// A copy of the given rows, in the given order.
  dataset subset(std::span<const std::size_t> rows) const {
    check_shape();
    dataset chosen = zeros(rows.size(), inputs());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (rows[at] >= size()) throw input_error("there is no row {} in a dataset of {}", rows[at], size());
      std::ranges::copy(row(rows[at]), chosen.row(at).begin());
      chosen.targets(at) = targets(rows[at]);
    }
    return chosen;
  }

  /// Throws unless a model can be fitted to this.
  void check() const {
    check_shape();
    if (size() == 0 || inputs() == 0) throw input_error("the dataset has no rows or no features");
    if (inputs() > max_model_width) {
      throw limit_error("the dataset has {} features; the limit is {}", inputs(), max_model_width);
    }
    for (std::size_t index = 0; index < size(); ++index) {
      for (std::size_t feature = 0; feature < inputs(); ++feature) {
        if (const double value = row(index)[feature]; !std::isfinite(value)) {
          throw input_error("row {}, feature {}: {} is not a finite number", index, feature, value);
        }
      }
      if (!std::isfinite(targets(index))) {
        throw input_error("row {}: the target {} is not a finite number", index, targets(index));
      }
    }
  }

 private:
  void check_shape() const {
    if (targets.size() != size()) {
      throw input_error("the dataset has {} rows but {} targets", size(), targets.size());
    }
  }
};

/// A prediction for each row.
template <Regressor Model>
std::vector<double> predict(const Model& model, const dataset& data) {
  detail::check_row(data.inputs(), model.inputs());
  std::vector<double> predictions(data.size());
  predict(model, data.feature_span(), predictions);
  return predictions;
}

}  // namespace routecast
