#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/learn/adam.hpp"
#include "routecast/learn/backpropagation.hpp"
#include "routecast/learn/lbfgs.hpp"
#include "routecast/learn/learner.hpp"
#include "routecast/learn/network.hpp"
#include "routecast/learn/split.hpp"

namespace routecast {

enum class optimizer : std::uint8_t { adam, lbfgs };

struct mlp_options {
  /// The units in each hidden layer. With no layer, the model is linear.
  std::vector<std::size_t> hidden = {64};
  activation function = activation::relu;
  optimizer solver = optimizer::adam;
  /// The most passes of Adam over the data, or iterations of L-BFGS.
  std::size_t epochs = 500;
  /// Rows in a step of Adam; at most a sixteenth of the data, so that a small set gets enough steps.
  std::size_t batch = 128;
  /// Adam's first step size. It halves whenever a quarter of `patience` passes with no improvement.
  double learning_rate = 0.01;
  /// The penalty on squared weights, beside the mean squared error of the scaled target.
  double l2 = 1e-6;
  /// The rows held out to decide when to stop. With 0, or under 50 rows, the training error decides.
  double validation_share = 0.1;
  /// Stops after this many epochs with no improvement, or five times as many iterations of L-BFGS.
  std::size_t patience = 20;
  /// The share by which the mean squared error must fall to count as an improvement.
  double tolerance = 1e-3;
  std::uint64_t seed = 0;
};

namespace detail {

/// Keeps the best weights seen, and counts the epochs since they last improved enough.
struct early_stopping {
  Eigen::VectorXf best;
  double tolerance = 0;
  double best_error = infinity;
  double error_to_beat = infinity;
  std::size_t stale = 0;

  void observe(const Eigen::VectorXf& weights, double error) {
    if (error < best_error) {
      best = weights;
      best_error = error;
    }
    stale = error < error_to_beat ? 0 : stale + 1;
    if (stale == 0) error_to_beat = error * (1 - tolerance);
  }
};

}  // namespace detail

/// Fits a multilayer perceptron by least squares. It standardises the features and the target itself.
struct mlp {
  mlp_options options;

  template <std::invocable<training_progress> Progress = ignore_progress>
  network fit(const dataset& data, Progress on_progress = {}) const {
    check_options();
    data.check();
    if (options.validation_share == 0 || data.size() < 50) return fit(data, data, on_progress);
    const row_split split = random_split(data.size(), options.validation_share, options.seed);
    return fit(data.subset(split.train), data.subset(split.test), on_progress);
  }

  /// Returns the weights that did best on the caller's own validation rows.
  template <std::invocable<training_progress> Progress = ignore_progress>
  network fit(const dataset& train, const dataset& validation, Progress on_progress = {}) const {
    check_options();
    train.check();
    validation.check();
    detail::check_row(validation.inputs(), train.inputs());
    network model = unfitted(train);
    Eigen::MatrixXf samples = detail::scaled_samples(train, model);
    const Eigen::MatrixXf held_out = detail::scaled_samples(validation, model);
    detail::backpropagation net(model, options.l2);
    random_engine random(options.seed, 1);
    detail::early_stopping stopping{net.initial_weights(random), options.tolerance};
    const auto end_epoch = [&](std::size_t epoch, const Eigen::VectorXf& weights) {
      stopping.observe(weights, net.mean_squared_error(weights, held_out));
      on_progress(
          training_progress{epoch, options.epochs, model.target_scale * std::sqrt(stopping.best_error)});
      return stopping.stale;
    };
    if (options.solver == optimizer::adam) {
      run_adam(net, samples, stopping.best, random, end_epoch);
    } else {
      run_lbfgs(net, samples, stopping.best, end_epoch);
    }
    if (!std::isfinite(stopping.best_error)) throw input_error("training diverged: lower the learning rate");
    model.weights.assign(stopping.best.data(), stopping.best.data() + stopping.best.size());
    // The scaler gives a target that is constant, or only rounded differently, a scale of 1, which would let
    // the network's error through. Any other scale is within the range.
    const auto [lowest, highest] = std::ranges::minmax(train.target_span());
    model.target_scale = std::min(model.target_scale, highest - lowest);
    return model;
  }

 private:
  void check_options() const {
    if (options.epochs == 0 || options.batch == 0 || options.patience == 0 || !(options.learning_rate > 0)) {
      throw input_error("an MLP's epochs, batch, patience and learning rate must be above 0");
    }
    if (!(options.l2 >= 0) || !std::isfinite(options.l2 + options.learning_rate)) {
      throw input_error("an MLP's l2 must be at least 0, and that and its learning rate finite");
    }
    for (const double share : {options.validation_share, options.tolerance}) {
      if (!(share >= 0 && share < 1)) {
        throw input_error("an MLP's validation share and tolerance must be from 0 to below 1, not {}", share);
      }
    }
    for (const std::size_t units : options.hidden) {
      if (units == 0 || units > max_model_width) {
        throw limit_error("a layer has {} units; it needs 1 to {}", units, max_model_width);
      }
    }
  }

  network unfitted(const dataset& train) const {
    const scaler target = standard_scaler(train.target_span(), 1);
    network model{.scaling = standard_scaler(train.feature_span(), train.inputs()),
                  .hidden = {},
                  .weights = {},
                  .function = options.function,
                  .target_center = target.center[0],
                  .target_scale = target.scale[0]};
    for (const std::size_t units : options.hidden) model.hidden.push_back(static_cast<std::uint32_t>(units));
    return model;
  }

  /// Each epoch is judged by the mean of its steps' weights, which cancels most of a large step's noise.
  void run_adam(detail::backpropagation& net, const Eigen::MatrixXf& samples, Eigen::VectorXf weights,
                random_engine& random, const auto& end_epoch) const {
    const auto rows = static_cast<std::size_t>(samples.cols());
    const std::size_t steps = std::min(rows, std::max<std::size_t>(16, (rows - 1) / options.batch + 1));
    auto order = detail::row_numbers(rows);
    detail::adam descent(weights.size());
    Eigen::MatrixXf batch(samples.rows(), static_cast<Eigen::Index>(rows / steps + 1));
    Eigen::VectorXf gradient;
    Eigen::VectorXf mean = weights;
    double rate = options.learning_rate;
    for (std::size_t epoch = 1; epoch <= options.epochs; ++epoch) {
      random.shuffle(order);
      for (std::size_t step = 0; step < steps; ++step) {
        Eigen::Index count = 0;
        for (std::size_t at = step; at < rows; at += steps) {
          batch.col(count++) = samples.col(static_cast<Eigen::Index>(order[at]));
        }
        net.loss(weights, batch.leftCols(count), gradient);
        descent.step(weights, gradient, rate);
        mean += (weights - mean) * (1 / static_cast<float>(step + 1));
      }
      const std::size_t stale = end_epoch(epoch, mean);
      if (stale >= options.patience) return;
      if (stale > 0 && stale % std::max<std::size_t>(1, options.patience / 4) == 0) rate /= 2;
    }
  }

  void run_lbfgs(detail::backpropagation& net, const Eigen::MatrixXf& samples, const Eigen::VectorXf& start,
                 const auto& end_epoch) const {
    const auto loss = [&](const Eigen::VectorXf& weights, Eigen::VectorXf& gradient) {
      return net.loss(weights, samples, gradient);
    };
    detail::lbfgs descent(loss, start);
    for (std::size_t epoch = 1; epoch <= options.epochs; ++epoch) {
      const bool moved = descent.step();
      if (end_epoch(epoch, descent.point()) / 5 >= options.patience || !moved) return;
    }
  }
};

}  // namespace routecast
