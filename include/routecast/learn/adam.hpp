#pragma once

#include <Eigen/Core>
#include <cmath>

namespace routecast::detail {

/// Adam (Kingma and Ba 2015), with its usual decay rates.
class adam {
 public:
  explicit adam(Eigen::Index size) : mean_(Eigen::ArrayXf::Zero(size)), square_(mean_) {}

  void step(Eigen::VectorXf& weights, const Eigen::VectorXf& gradient, double rate) {
    mean_ = 0.9F * mean_ + 0.1F * gradient.array();
    square_ = 0.999F * square_ + 0.001F * gradient.array().square();
    ++steps_;
    const double corrected = rate * std::sqrt(1 - std::pow(0.999, steps_)) / (1 - std::pow(0.9, steps_));
    weights.array() -= static_cast<float>(corrected) * mean_ / (square_.sqrt() + 1e-8F);
    if (std::fmod(steps_, 64) != 0) return;
    // A dead unit's numbers decay into subnormals, which many processors take far longer to multiply.
    for (Eigen::Index at = 0; at < weights.size(); ++at) {
      if (std::abs(weights[at]) < 1e-10F) weights[at] = 0;
      if (std::abs(mean_[at]) < 1e-20F) mean_[at] = 0;
      if (square_[at] < 1e-30F) square_[at] = 0;
    }
  }

 private:
  Eigen::ArrayXf mean_;
  Eigen::ArrayXf square_;
  double steps_ = 0;
};

}  // namespace routecast::detail
