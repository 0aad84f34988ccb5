#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/learn/kernel_matrix.hpp"

namespace routecast::detail {

/// Sequential minimal optimisation, choosing pairs as Fan, Chen and Lin (2005) do.
///
/// Minimises `b'Kb / 2 - y'b + epsilon * sum(|b|)` over coefficients b in [-c, c], keeping their sum.
/// Each step raises one coefficient and lowers another.
class smo {
 public:
  /// `residuals` are `Kb - y` at the starting coefficients.
  smo(kernel_matrix kernel, std::vector<double> coefficients, std::vector<double> residuals, double c,
      double epsilon)
      : kernel_(std::move(kernel)),
        coefficients_(std::move(coefficients)),
        residuals_(std::move(residuals)),
        to_raise_(kernel_.size(), infinity),
        to_lower_(kernel_.size(), -infinity),
        c_(c),
        epsilon_(epsilon) {
    residuals_.resize(kernel_.size());
    for (std::size_t index = 0; index < coefficients_.size(); ++index) set(index, coefficients_[index]);
  }

  /// Steps until no pair's slopes differ by more than `tolerance`. Throws when `steps_left` runs out.
  void solve(double tolerance, std::size_t& steps_left) {
    for (std::size_t step = 1;; ++step) {
      const auto [raised, least] = cheapest_to_raise();
      const double* const raised_row = kernel_.row(raised);
      const auto [lowered, most] = best_to_lower(raised_row, least);
      intercept_ = -(least + most) / 2;
      if (most - least <= tolerance) return;
      if (steps_left-- == 0) throw input_error("the SVR did not converge: lower c, or raise the tolerance");
      if (step % 200 == 0 && solve_unsettled(least, most, tolerance, steps_left)) continue;
      move_pair(raised, raised_row, lowered);
    }
  }

  const kernel_matrix& kernel() const { return kernel_; }
  const std::vector<double>& coefficients() const { return coefficients_; }
  double intercept() const { return intercept_; }

 private:
  using lanes = double_lanes;
  using found = std::pair<std::size_t, double>;

  /// The greatest of a stream of vectors, and its position: the first, if there are several.
  struct running_max {
    lanes value = lanes(-infinity);
    lanes first = lanes(0.0);

    void add(lanes candidate, std::size_t position) {
      const lanes here(static_cast<double>(static_cast<std::ptrdiff_t>(position)));
      first = xsimd::select(candidate > value, here, first);
      value = xsimd::max(value, candidate);
    }

    found result() const {
      const auto values = unpacked(value);
      const auto firsts = unpacked(first);
      found best{0, -infinity};
      for (std::size_t lane = 0; lane < lanes::size; ++lane) {
        const std::size_t position = static_cast<std::size_t>(firsts[lane]) + lane;
        if (values[lane] > best.second || (values[lane] == best.second && position < best.first)) {
          best = {position, values[lane]};
        }
      }
      return best;
    }
  };

  static constexpr double least_curvature = 1e-12;

  static lanes load(const double* values) { return lanes::load_unaligned(values); }

  void set(std::size_t index, double value) {
    coefficients_[index] = value;
    to_raise_[index] = value >= c_ ? infinity : value >= 0 ? epsilon_ : -epsilon_;
    to_lower_[index] = value <= -c_ ? -infinity : value > 0 ? epsilon_ : -epsilon_;
  }

  /// The coefficient with the least slope upward, and that slope.
  [[gnu::flatten]] found cheapest_to_raise() const {
    running_max steepest;
    for (std::size_t at = 0; at < residuals_.size(); at += lanes::size) {
      steepest.add(-(load(&residuals_[at]) + load(&to_raise_[at])), at);
    }
    const auto [index, descent] = steepest.result();
    return {index, -descent};
  }

  /// The partner that gains most, and the greatest slope of any coefficient that can be lowered.
  [[gnu::flatten]] found best_to_lower(const double* raised_row, double least) const {
    running_max gain;
    lanes most(-infinity);
    for (std::size_t at = 0; at < residuals_.size(); at += lanes::size) {
      const lanes slope = load(&residuals_[at]) + load(&to_lower_[at]);
      const lanes gap = xsimd::max(slope - lanes(least), lanes(0.0));
      gain.add(gap * gap / xsimd::max(lanes(1.0) - load(raised_row + at), lanes(least_curvature)), at);
      most = xsimd::max(most, slope);
    }
    return {gain.result().first, std::ranges::max(unpacked(most))};
  }

  /// A coefficient stops at 0, where its slope changes.
  void move_pair(std::size_t raised, const double* raised_row, std::size_t lowered) {
    const double up = coefficients_[raised];
    const double down = coefficients_[lowered];
    const double ceiling = up < 0 ? 0 : c_;
    const double floor = down > 0 ? 0 : -c_;
    const double gap = (residuals_[lowered] + to_lower_[lowered]) - (residuals_[raised] + to_raise_[raised]);
    const double curvature = 2 * std::max(1 - raised_row[lowered], least_curvature);
    const double step = std::min({gap / curvature, ceiling - up, down - floor});
    set(raised, step == ceiling - up ? ceiling : up + step);
    set(lowered, step == down - floor ? floor : down - step);
    add_to_residuals(raised_row, step);
    add_to_residuals(kernel_.row(lowered), -step);
  }

  [[gnu::flatten]] void add_to_residuals(const double* row, double change) {
    const std::span<double> residuals = residuals_;
    for (std::size_t at = 0; at < residuals.size(); at += lanes::size) {
      xsimd::fma(lanes(change), load(row + at), load(&residuals[at])).store_unaligned(&residuals[at]);
    }
  }

  /// Shrinking: if most coefficients are in no violating pair, takes the rest as a smaller problem.
  bool solve_unsettled(double least, double most, double tolerance, std::size_t& steps_left) {
    std::vector<std::size_t> active;
    std::vector<double> coefficients;
    std::vector<double> residuals;
    for (std::size_t index = 0; index < coefficients_.size(); ++index) {
      const double residual = residuals_[index];
      if (residual + to_raise_[index] > most && residual + to_lower_[index] < least) continue;
      active.push_back(index);
      coefficients.push_back(coefficients_[index]);
      residuals.push_back(residual);
    }
    if (2 * active.size() > coefficients_.size()) return false;
    smo part(kernel_.subset(active), std::move(coefficients), std::move(residuals), c_, epsilon_);
    // The rest will have moved by the time that the gap is much smaller, so there is no use in going further.
    part.solve(std::max(tolerance, (most - least) / 4), steps_left);
    for (std::size_t place = 0; place < active.size(); ++place) {
      const double change = part.coefficients_[place] - coefficients_[active[place]];
      if (change == 0) continue;
      set(active[place], part.coefficients_[place]);
      add_to_residuals(kernel_.row(active[place]), change);
    }
    return true;
  }

  kernel_matrix kernel_;
  std::vector<double> coefficients_;
  std::vector<double> residuals_;
  // Added to a residual, these give the objective's slope just above and just below the coefficient.
  // They are infinite at a bound, and for padding.
  std::vector<double> to_raise_;
  std::vector<double> to_lower_;
  double c_;
  double epsilon_;
  double intercept_ = 0;
};

}  // namespace routecast::detail
