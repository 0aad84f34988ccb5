#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/learn/dataset.hpp"
#include "routecast/learn/network.hpp"
#include "routecast/learn/simd.hpp"

namespace routecast::detail {

/// A scaled dataset with a column for each row: its features, a constant 1 for the biases, then its target.
inline Eigen::MatrixXf scaled_samples(const dataset& data, const network& model) {
  const auto inputs = static_cast<Eigen::Index>(data.inputs());
  Eigen::MatrixXf samples(inputs + 2, static_cast<Eigen::Index>(data.size()));
  for (std::size_t row = 0; row < data.size(); ++row) {
    float* const sample = &samples(0, static_cast<Eigen::Index>(row));
    model.scaling.apply(data.row(row).data(), sample);
    sample[inputs] = 1;
    sample[inputs + 1] = static_cast<float>((data.targets(row) - model.target_center) / model.target_scale);
  }
  return samples;
}

/// The loss of a network's weights, and its gradient. The weights are laid out as in `network`.
class backpropagation {
 public:
  using samples_ref = Eigen::Ref<const Eigen::MatrixXf>;

  backpropagation(const network& shape, double l2) : function_(shape.function), l2_(static_cast<float>(l2)) {
    auto width = static_cast<Eigen::Index>(shape.inputs());
    const auto add_layer = [&](Eigen::Index units) {
      layers_.push_back({size_, width, units, Eigen::MatrixXf::Ones(units + 1, chunk), {units, chunk}});
      size_ += (width + 1) * units;
      width = units;
    };
    for (const Eigen::Index units : shape.hidden) add_layer(units);
    add_layer(1);
  }

  /// Uniform within the bound of Glorot and Bengio (2010).
  Eigen::VectorXf initial_weights(random_engine& random) const {
    Eigen::VectorXf weights(size_);
    for (const layer& at : layers_) {
      const double bound = std::sqrt(6 / static_cast<double>(at.width + at.units));
      for (float& weight : weights.segment(at.offset, (at.width + 1) * at.units)) {
        weight = static_cast<float>(random.uniform(-bound, bound));
      }
    }
    return weights;
  }

  double mean_squared_error(const Eigen::VectorXf& weights, const samples_ref& samples) {
    double squared = 0;
    for (Eigen::Index first = 0; first < samples.cols(); first += chunk) {
      squared += forward(weights, samples.middleCols(first, std::min(chunk, samples.cols() - first)));
    }
    return squared / static_cast<double>(samples.cols());
  }

  /// Half of the mean squared error plus half of `l2` times the squared weights, biases aside.
  double loss(const Eigen::VectorXf& weights, const samples_ref& samples, Eigen::VectorXf& gradient) {
    gradient.setZero(size_);
    double squared = 0;
    for (Eigen::Index first = 0; first < samples.cols(); first += chunk) {
      const samples_ref part = samples.middleCols(first, std::min(chunk, samples.cols() - first));
      squared += forward(weights, part);
      backward(weights, part, gradient);
    }
    gradient *= 1 / static_cast<float>(samples.cols());
    double penalty = 0;
    for (const layer& at : layers_) {
      const auto penalised = weights.segment(at.offset, at.width * at.units);
      gradient.segment(at.offset, penalised.size()) += l2_ * penalised;
      penalty += l2_ * penalised.squaredNorm();
    }
    return (squared / static_cast<double>(samples.cols()) + penalty) / 2;
  }

 private:
  /// Rows at a time: few enough that every layer's values stay in cache.
  static constexpr Eigen::Index chunk = 128;

  struct layer {
    Eigen::Index offset;
    Eigen::Index width;
    Eigen::Index units;
    Eigen::MatrixXf values;  // ends in a row of ones, which the next layer's biases multiply
    Eigen::MatrixXf errors;  // the loss's derivative by each unit's sum

    Eigen::Map<const Eigen::MatrixXf> in(const Eigen::VectorXf& all) const {
      return {all.data() + offset, units, width + 1};
    }
    Eigen::Map<Eigen::MatrixXf> in(Eigen::VectorXf& all) const {
      return {all.data() + offset, units, width + 1};
    }
  };

  samples_ref input_of(std::size_t index, const samples_ref& samples) const {
    if (index == 0) return samples.topRows(samples.rows() - 1);
    return layers_[index - 1].values.leftCols(samples.cols());
  }

  /// Returns the sum of squared errors.
  double forward(const Eigen::VectorXf& weights, const samples_ref& samples) {
    const Eigen::Index count = samples.cols();
    for (std::size_t index = 0; index + 1 < layers_.size(); ++index) {
      layer& at = layers_[index];
      at.values.topLeftCorner(at.units, count).noalias() = at.in(weights)*input_of(index, samples);
      activate(Eigen::Map<Eigen::ArrayXf>(at.values.data(), at.values.rows() * count));
      at.values.row(at.units).setOnes();
    }
    layer& last = layers_.back();
    Eigen::Map<Eigen::VectorXf> errors(last.errors.data(), count);
    errors.noalias() = input_of(layers_.size() - 1, samples).transpose() * weights.tail(last.width + 1);
    errors -= samples.row(samples.rows() - 1).transpose();
    return errors.squaredNorm();
  }

  void backward(const Eigen::VectorXf& weights, const samples_ref& samples, Eigen::VectorXf& gradient) {
    const Eigen::Index count = samples.cols();
    const layer& last = layers_.back();
    const Eigen::Map<const Eigen::VectorXf> output_errors(last.errors.data(), count);
    gradient.tail(last.width + 1).noalias() += input_of(layers_.size() - 1, samples) * output_errors;
    for (std::size_t index = layers_.size() - 1; index-- > 0;) {
      layer& at = layers_[index];
      const layer& next = layers_[index + 1];
      auto errors = at.errors.leftCols(count);
      if (&next == &last) {
        errors.noalias() = weights.segment(last.offset, last.width) * output_errors.transpose();
      } else {
        errors.noalias() = next.in(weights).leftCols(at.units).transpose() * next.errors.leftCols(count);
      }
      multiply_by_slope(at, count);
      at.in(gradient).noalias() += errors * input_of(index, samples).transpose();
    }
  }

  void activate(Eigen::Map<Eigen::ArrayXf> x) const {
    if (function_ == activation::relu) x = x.max(0.0F);
    if (function_ == activation::leaky_relu) x = x.max(leaky_slope * x);
    if (function_ == activation::sigmoid) x = x.logistic();
    if (function_ == activation::tanh) x = x.tanh();
  }

  /// Each activation's slope follows from its value.
  void multiply_by_slope(layer& at, Eigen::Index count) const {
    auto errors = at.errors.leftCols(count).array();
    const auto y = at.values.topLeftCorner(at.units, count).array();
    // 1 where y is positive and 0 elsewhere: Eigen 3.4 vectorises this, and not select().
    const auto positive = (y * 1e30F).min(1.0F).max(0.0F);
    if (function_ == activation::relu) errors *= positive;
    if (function_ == activation::leaky_relu) errors *= positive.max(leaky_slope);
    if (function_ == activation::sigmoid) errors *= y * (1 - y);
    if (function_ == activation::tanh) errors *= 1 - y * y;
  }

  activation function_;
  float l2_;
  Eigen::Index size_ = 0;
  std::vector<layer> layers_;
};

}  // namespace routecast::detail
