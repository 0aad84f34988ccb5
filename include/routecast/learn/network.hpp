#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/learn/scaler.hpp"
#include "routecast/learn/simd.hpp"
#include "routecast/learn/unrolled.hpp"

namespace routecast {

enum class activation : std::uint8_t { relu, leaky_relu, sigmoid, tanh, identity };

/// The slope of leaky ReLU below zero.
inline constexpr float leaky_slope = 0.01F;

namespace detail {

/// Applies an activation in place. NaN stays NaN.
template <class Real>
void activate(activation function, std::span<xsimd::batch<Real>> units) {
  using lanes = xsimd::batch<Real>;
  const lanes zero(Real{0});
  const lanes one(Real{1});
  const auto sigmoid = [&](lanes x) { return one / (one + detail::exponential(-x)); };
  switch (function) {
    case activation::relu:
      for (lanes& x : units) x = xsimd::select(x < zero, zero, x);
      break;
    case activation::leaky_relu:
      for (lanes& x : units) x = xsimd::select(x < zero, x * lanes(Real{leaky_slope}), x);
      break;
    case activation::sigmoid:
      for (lanes& x : units) x = sigmoid(x);
      break;
    case activation::tanh:
      for (lanes& x : units) x = sigmoid(x + x) * (one + one) - one;
      break;
    case activation::identity:
      break;
  }
}

}  // namespace detail

/// A fitted multilayer perceptron with one linear output.
template <class Real, template <class> class Array>
struct basic_network {
  basic_scaler<Array> scaling;
  /// The units in each hidden layer.
  Array<std::uint32_t> hidden;
  /// Layer by layer, the output last. Each has a column for each unit, and rows for its inputs and then
  /// biases.
  Array<Real> weights;
  activation function = activation::relu;
  /// The prediction is `target_center + target_scale * output`.
  double target_center = 0;
  double target_scale = 1;

  constexpr std::size_t inputs() const { return scaling.inputs(); }

  /// One row, with a layer's units across the vector lanes.
  [[gnu::flatten]] double operator()(std::span<const double> row) const {
    detail::check_row(row.size(), inputs());
    std::array<Real, max_model_width + lanes::size> values;
    std::array<lanes, max_model_width / lanes::size + 1> sums;
    scaling.apply(row.data(), values.data());
    const Real* layer = weights.data();
    std::size_t width = inputs();
    for (const std::size_t units : hidden) {
      // The last vector reads on into the next row or layer, and those lanes go unused.
      const std::size_t vectors = (units + lanes::size - 1) / lanes::size;
      const Real* const next = layer + (width + 1) * units;
      std::size_t done = 0;
      if (static_cast<std::size_t>(weights.data() + weights.size() - next) >= lanes::size) {
        for (; done + 4 <= vectors; done += 4) sum_vectors<4>(layer, width, units, done, values, sums);
        for (; done < vectors; ++done) sum_vectors<1>(layer, width, units, done, values, sums);
      } else {
        sum_narrow_layer(layer, width, units, values, sums);
      }
      detail::activate<Real>(function, {sums.data(), vectors});
      for (std::size_t at = 0; at < vectors; ++at) sums[at].store_unaligned(&values[at * lanes::size]);
      layer = next;
      width = units;
    }
    return unscaled(std::transform_reduce(layer, layer + width, values.data(), layer[width]));
  }

  /// Many rows, with rows across the vector lanes. Equal to one row at a time up to rounding in `Real`.
  [[gnu::flatten]] void predict_rows(std::span<const double> rows, std::span<double> predictions) const {
    constexpr std::size_t tile = tile_vectors * lanes::size;
    std::size_t widest = inputs();
    for (const std::size_t units : hidden) widest = std::max(widest, units);
    std::vector<Real> staged(inputs() * tile);
    std::vector<lanes> values(widest * tile_vectors);
    std::vector<lanes> sums(widest * tile_vectors);
    for (std::size_t first = 0; first < predictions.size(); first += tile) {
      const std::size_t count = std::min(tile, predictions.size() - first);
      for (std::size_t row = 0; row < count; ++row) {
        scaling.apply(&rows[(first + row) * inputs()], &staged[row], tile);
      }
      std::size_t width = inputs();
      for (std::size_t at = 0; at < width * tile_vectors; ++at) {
        values[at] = lanes::load_unaligned(&staged[at * lanes::size]);
      }
      const Real* layer = weights.data();
      for (const std::size_t units : hidden) {
        std::size_t unit = 0;
        for (; unit + 4 <= units; unit += 4) sum_tile<4>(layer, width, units, unit, values, sums);
        for (; unit < units; ++unit) sum_tile<1>(layer, width, units, unit, values, sums);
        detail::activate<Real>(function, {sums.data(), units * tile_vectors});
        values.swap(sums);
        layer += (width + 1) * units;
        width = units;
      }
      sum_tile<1>(layer, width, 1, 0, values, sums);
      for (std::size_t at = 0; at < tile_vectors; ++at) sums[at].store_unaligned(&staged[at * lanes::size]);
      for (std::size_t row = 0; row < count; ++row) predictions[first + row] = unscaled(staged[row]);
    }
  }

  bool well_formed() const {
    std::size_t width = inputs();
    std::size_t needed = 0;
    for (const std::size_t units : hidden) {
      if (units == 0 || units > max_model_width) return false;
      needed += (std::exchange(width, units) + 1) * units;
    }
    return scaling.well_formed() && weights.size() == needed + width + 1 && detail::all_finite(weights) &&
           function <= activation::identity && std::isfinite(target_center) && std::isfinite(target_scale);
  }

  static constexpr std::string_view kind = std::is_same_v<Real, float> ? "network" : "double_network";
  static void fields(auto& self, auto&& visit) {
    visit("scaling", self.scaling);
    visit("hidden", self.hidden);
    visit("weights", self.weights);
    visit("function", self.function);
    visit("target_center", self.target_center);
    visit("target_scale", self.target_scale);
  }

 private:
  using lanes = xsimd::batch<Real>;

  /// Three vectors of rows by four units fill the 16 registers of AVX2.
  static constexpr std::size_t tile_vectors = 3;

  double unscaled(Real output) const { return target_center + target_scale * output; }

  template <std::size_t Count>
  static void sum_vectors(const Real* layer, std::size_t width, std::size_t units, std::size_t first,
                          const auto& values, auto& sums) {
    const auto weights_of = [&](std::size_t input, std::size_t at) {
      return lanes::load_unaligned(layer + input * units + (first + at) * lanes::size);
    };
    std::array<lanes, Count> total;
    detail::unrolled<Count>([&](auto at) { total[at] = weights_of(width, at); });
    for (std::size_t input = 0; input < width; ++input) {
      const lanes value(values[input]);
      detail::unrolled<Count>(
          [&](auto at) { total[at] = xsimd::fma(value, weights_of(input, at), total[at]); });
    }
    detail::unrolled<Count>([&](auto at) { sums[first + at] = total[at]; });
  }

  /// For a layer so near the end of `weights` that a whole vector would read past it.
  static void sum_narrow_layer(const Real* layer, std::size_t width, std::size_t units, const auto& values,
                               auto& sums) {
    for (std::size_t first = 0; first < units; first += lanes::size) {
      std::array<Real, lanes::size> total{};
      for (std::size_t unit = first; unit < std::min(units, first + lanes::size); ++unit) {
        Real& sum = total[unit - first] = layer[width * units + unit];
        for (std::size_t input = 0; input < width; ++input)
          sum += values[input] * layer[input * units + unit];
      }
      sums[first / lanes::size] = lanes::load_unaligned(total.data());
    }
  }

  template <std::size_t Units>
  static void sum_tile(const Real* layer, std::size_t width, std::size_t units, std::size_t first,
                       const std::vector<lanes>& values, std::vector<lanes>& sums) {
    constexpr std::size_t count = Units * tile_vectors;
    const Real* const biases = layer + width * units + first;
    const lanes* value = values.data();
    std::array<lanes, count> total;
    detail::unrolled<count>([&](auto at) { total[at] = lanes(biases[at / tile_vectors]); });
    for (const Real* weight = layer + first; weight != biases; weight += units, value += tile_vectors) {
      detail::unrolled<count>([&](auto at) {
        total[at] = xsimd::fma(lanes(weight[at / tile_vectors]), value[at % tile_vectors], total[at]);
      });
    }
    lanes* const out = &sums[first * tile_vectors];
    detail::unrolled<count>([&](auto at) { out[at] = total[at]; });
  }
};

/// What `mlp` fits: features and target are scaled in double precision, and the layers run in single.
using network = basic_network<float, owned_array>;
using network_view = basic_network<float, borrowed_array>;

/// Double precision throughout, for weights that were fitted that way elsewhere.
using double_network = basic_network<double, owned_array>;
using double_network_view = basic_network<double, borrowed_array>;

}  // namespace routecast
