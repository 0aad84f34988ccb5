#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <deque>
#include <utility>

#include "routecast/core/numbers.hpp"

namespace routecast::detail {

/// Limited-memory BFGS (Liu and Nocedal 1989). `loss(point, gradient)` returns a value and sets the gradient.
template <class Loss>
class lbfgs {
 public:
  lbfgs(Loss loss, Eigen::VectorXf start)
      : loss_(std::move(loss)), point_(std::move(start)), value_(loss_(point_, gradient_)) {}

  const Eigen::VectorXf& point() const { return point_; }

  /// Moves downhill, or returns false if it cannot.
  bool step() {
    if (search(direction())) return true;
    if (history_.empty()) return false;
    history_.clear();
    return search(direction());
  }

 private:
  static constexpr std::size_t memory = 20;

  struct correction {
    Eigen::VectorXf move;
    Eigen::VectorXf gradient_change;
    float curvature = 0;
    float share = 0;
  };

  Eigen::VectorXf direction() {
    Eigen::VectorXf way = -gradient_;
    if (history_.empty()) return way / std::max(1.0F, way.norm());
    for (auto past = history_.rbegin(); past != history_.rend(); ++past) {
      past->share = past->move.dot(way) / past->curvature;
      way -= past->share * past->gradient_change;
    }
    way *= history_.back().curvature / history_.back().gradient_change.squaredNorm();
    for (const correction& past : history_) {
      way += (past.share - past.gradient_change.dot(way) / past.curvature) * past.move;
    }
    return way;
  }

  /// Bisects for the weak Wolfe conditions, which can be met at a ReLU's kink where the strong ones cannot.
  bool search(const Eigen::VectorXf& way) {
    const double slope = gradient_.dot(way);
    if (!(slope < 0)) return false;
    Eigen::VectorXf point;
    Eigen::VectorXf gradient;
    double low = 0;
    double high = infinity;
    double length = 1;
    for (int trial = 0; trial < 25; ++trial) {
      point = point_ + static_cast<float>(length) * way;
      const double value = loss_(point, gradient);
      if (!(value < value_ + 1e-4 * length * slope)) {
        high = length;
      } else if (gradient.dot(way) < 0.9 * slope) {
        low = length;
      } else {
        remember({point - point_, gradient - gradient_});
        point_.swap(point);
        gradient_.swap(gradient);
        value_ = value;
        return true;
      }
      length = high < infinity ? (low + high) / 2 : 2 * length;
    }
    return false;
  }

  void remember(correction latest) {
    latest.curvature = latest.move.dot(latest.gradient_change);
    if (!(latest.curvature > 0)) return;
    if (history_.size() == memory) history_.pop_front();
    history_.push_back(std::move(latest));
  }

  Loss loss_;
  Eigen::VectorXf point_;
  Eigen::VectorXf gradient_;
  double value_;
  std::deque<correction> history_;
};

}  // namespace routecast::detail
