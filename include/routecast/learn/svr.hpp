#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/learn/kernel_machine.hpp"
#include "routecast/learn/learner.hpp"
#include "routecast/learn/smo.hpp"

namespace routecast {

/// Training takes time that grows with at least the square of the rows.
inline constexpr std::size_t max_svr_rows = 200'000;

/// These apply to the standardised features and target, and so do not depend on units.
struct svr_options {
  /// The bound on each row's coefficient: higher fits more closely.
  double c = 1;
  /// Errors up to this cost nothing.
  double epsilon = 0.1;
  /// The kernel is `exp(-gamma * squared distance)`. 0 takes one over the number of features.
  double gamma = 0;
  /// The largest violation of the optimality conditions that is left.
  double tolerance = 1e-3;
  /// The most memory for kept rows of the kernel. The model does not depend on it.
  std::size_t cache_bytes = std::size_t{512} << 20U;
};

/// Fits an epsilon-insensitive support vector regression with a radial basis function kernel.
struct svr {
  svr_options options;

  kernel_machine fit(const dataset& data) const {
    check(data);
    const std::size_t inputs = data.inputs();
    const scaler target = standard_scaler(data.target_span(), 1);
    kernel_machine model;
    model.scaling = standard_scaler(data.feature_span(), inputs);
    model.gamma = options.gamma > 0 ? options.gamma : 1 / static_cast<double>(inputs);

    std::vector<double> points(detail::whole_blocks(data.size()) * inputs);
    std::vector<double> residuals(data.size());
    for (std::size_t row = 0; row < data.size(); ++row) {
      model.scaling.apply(data.row(row).data(), &points[detail::blocked_offset(row, inputs)], kernel_block);
      residuals[row] = -target(0, data.targets(row));
    }
    detail::smo dual({std::move(points), inputs, model.gamma, options.cache_bytes / 2},
                     std::vector<double>(data.size()), std::move(residuals), options.c, options.epsilon);
    std::size_t steps_left = 20'000'000;
    dual.solve(options.tolerance, steps_left);

    std::vector<std::size_t> support;
    for (std::size_t row = 0; row < data.size(); ++row) {
      if (dual.coefficients()[row] == 0) continue;
      support.push_back(row);
      model.coefficients.push_back(dual.coefficients()[row] * target.scale[0]);
    }
    model.coefficients.resize(detail::whole_blocks(support.size()));
    model.vectors = dual.kernel().points(support);
    model.intercept = target.center[0] + target.scale[0] * dual.intercept();
    return model;
  }

 private:
  void check(const dataset& data) const {
    data.check();
    if (data.size() > max_svr_rows) {
      throw limit_error("the dataset has {} rows; the limit for an SVR is {}", data.size(), max_svr_rows);
    }
    if (!(options.c > 0 && options.tolerance > 0 && options.epsilon >= 0 && options.gamma >= 0) ||
        !std::isfinite(options.c + options.tolerance + options.epsilon + options.gamma)) {
      throw input_error(
          "an SVR needs c and tolerance above 0, and epsilon and gamma of at least 0, all finite");
    }
  }
};

}  // namespace routecast
