#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <string_view>

#include "routecast/learn/scaler.hpp"
#include "routecast/learn/simd.hpp"
#include "routecast/learn/unrolled.hpp"

namespace routecast {

/// Support vectors are stored in blocks of this many, feature by feature, to fill vectors of any width.
inline constexpr std::size_t kernel_block = 8;

namespace detail {

using double_lanes = xsimd::batch<double>;
static_assert(kernel_block % double_lanes::size == 0);

constexpr std::size_t whole_blocks(std::size_t count) {
  return (count + kernel_block - 1) / kernel_block * kernel_block;
}

/// Where a point's first feature is; the rest follow at strides of `kernel_block`.
constexpr std::size_t blocked_offset(std::size_t point, std::size_t inputs) {
  return (point - point % kernel_block) * inputs + point % kernel_block;
}

/// Calls `visit(first, kernels)` with the RBF kernel between `row` and each vector of points.
[[gnu::flatten]] void for_each_kernel(std::span<const double> points, std::span<const double> row,
                                      double gamma, auto&& visit) {
  const std::size_t count = points.size() / row.size();
  constexpr std::size_t parts = kernel_block / double_lanes::size;
  constexpr std::size_t chunk = 16 * kernel_block;
  // Two short loops overlap their chains of dependent steps far better than one long loop does.
  std::array<double_lanes, chunk / double_lanes::size> distances;
  for (std::size_t first = 0; first < count; first += chunk) {
    std::size_t filled = 0;
    for (std::size_t block = first; block < std::min(count, first + chunk); block += kernel_block) {
      const double* point = &points[block * row.size()];
      std::array<double_lanes, parts> squared;
      squared.fill(double_lanes(0.0));
      for (const double value : row) {
        unrolled<parts>([&](auto part) {
          const auto gap =
              double_lanes::load_unaligned(point + part * double_lanes::size) - double_lanes(value);
          squared[part] = xsimd::fma(gap, gap, squared[part]);
        });
        point += kernel_block;
      }
      unrolled<parts>([&](auto part) { distances[filled++] = squared[part]; });
    }
    for (std::size_t at = 0; at < filled; ++at) {
      visit(first + at * double_lanes::size, exponential(distances[at] * double_lanes(-gamma)));
    }
  }
}

inline std::array<double, double_lanes::size> unpacked(double_lanes lanes) {
  std::array<double, double_lanes::size> values;
  lanes.store_unaligned(values.data());
  return values;
}

}  // namespace detail

/// A fitted support vector regression. It predicts
/// `intercept + sum(coefficient * exp(-gamma * |scaled row - vector|^2))`.
template <template <class> class Array>
struct basic_kernel_machine {
  basic_scaler<Array> scaling;
  /// Scaled, and in blocks of `kernel_block`.
  Array<double> vectors;
  /// One for each vector; 0 for those that only fill the last block.
  Array<double> coefficients;
  double gamma = 1;
  double intercept = 0;

  constexpr std::size_t inputs() const { return scaling.inputs(); }

  double operator()(std::span<const double> row) const {
    using lanes = detail::double_lanes;
    detail::check_row(row.size(), inputs());
    // A kernel would carry the NaN through, but a model of a constant has none.
    if (coefficients.empty() && detail::has_nan(row)) return std::numeric_limits<double>::quiet_NaN();
    std::array<double, max_model_width> scaled;
    scaling.apply(row.data(), scaled.data());
    lanes sum(0.0);
    detail::for_each_kernel(vectors, {scaled.data(), inputs()}, gamma, [&](std::size_t first, lanes kernels) {
      sum = xsimd::fma(kernels, lanes::load_unaligned(&coefficients[first]), sum);
    });
    const auto parts = detail::unpacked(sum);
    return std::accumulate(parts.begin(), parts.end(), intercept);
  }

  bool well_formed() const {
    return scaling.well_formed() && coefficients.size() % kernel_block == 0 &&
           vectors.size() == coefficients.size() * inputs() && detail::all_finite(vectors) &&
           detail::all_finite(coefficients) && gamma >= 0 && std::isfinite(gamma) && std::isfinite(intercept);
  }

  static constexpr std::string_view kind = "kernel_machine";
  static void fields(auto& self, auto&& visit) {
    visit("scaling", self.scaling);
    visit("vectors", self.vectors);
    visit("coefficients", self.coefficients);
    visit("gamma", self.gamma);
    visit("intercept", self.intercept);
  }
};

using kernel_machine = basic_kernel_machine<owned_array>;
using kernel_machine_view = basic_kernel_machine<borrowed_array>;

}  // namespace routecast
