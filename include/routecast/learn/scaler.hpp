#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

#include "routecast/learn/regressor.hpp"

namespace routecast {

/// Maps each feature to `(value - center) / scale`. Every model holds one, and so takes raw features.
template <template <class> class Array>
struct basic_scaler {
  Array<double> center;
  Array<double> scale;

  constexpr std::size_t inputs() const { return center.size(); }

  constexpr double operator()(std::size_t feature, double value) const {
    return (value - center[feature]) / scale[feature];
  }

  /// Writes a scaled row to `scaled[0]`, `scaled[stride]` and so on.
  template <class Real>
  constexpr void apply(const double* row, Real* scaled, std::size_t stride = 1) const {
    for (std::size_t feature = 0; feature < inputs(); ++feature) {
      scaled[feature * stride] = static_cast<Real>((*this)(feature, row[feature]));
    }
  }

  bool well_formed() const {
    return inputs() > 0 && inputs() <= max_model_width && scale.size() == inputs() &&
           detail::all_finite(center) && detail::all_finite(scale) &&
           std::find(scale.begin(), scale.end(), 0.0) == scale.end();
  }

  static constexpr std::string_view kind = "scaler";
  static void fields(auto& self, auto&& visit) {
    visit("center", self.center);
    visit("scale", self.scale);
  }
};

using scaler = basic_scaler<owned_array>;
using scaler_view = basic_scaler<borrowed_array>;

/// Gives each feature of `rows`, which lie one after another, mean 0 and variance 1.
/// A constant feature keeps its scale.
inline scaler standard_scaler(std::span<const double> rows, std::size_t inputs) {
  if (inputs == 0 || rows.empty() || rows.size() % inputs != 0) {
    throw input_error("{} numbers do not make rows of {} features", rows.size(), inputs);
  }
  const std::size_t count = rows.size() / inputs;
  scaler fitted{owned_array<double>(inputs), owned_array<double>(inputs)};
  // Welford's update stays accurate where the mean dwarfs the spread.
  for (std::size_t row = 0; row < count; ++row) {
    const double share = 1 / static_cast<double>(row + 1);
    for (std::size_t feature = 0; feature < inputs; ++feature) {
      const double value = rows[row * inputs + feature];
      const double gap = value - fitted.center[feature];
      fitted.center[feature] += gap * share;
      fitted.scale[feature] += gap * (value - fitted.center[feature]);
    }
  }
  for (std::size_t feature = 0; feature < inputs; ++feature) {
    const double spread = std::sqrt(fitted.scale[feature] / static_cast<double>(count));
    if (!std::isfinite(spread)) {
      throw input_error("column {} has a value that is not finite, or is too large to scale", feature);
    }
    const bool only_rounding = spread <= 1e-14 * std::abs(fitted.center[feature]);
    fitted.scale[feature] = only_rounding ? 1 : spread;
  }
  return fitted;
}

}  // namespace routecast
