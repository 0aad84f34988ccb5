#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stop_token>

#include "routecast/core/deadline.hpp"
#include "routecast/model/plan.hpp"

namespace routecast {

/// The search ends at whichever limit comes first. With none set, it runs a number of iterations that
/// grows with the problem. Without a time limit or stop request, equal options give equal plans.
struct solve_options {
  seconds time_limit{infinity};        ///< for the whole call, construction included
  std::size_t iterations = unlimited;  ///< on each thread
  std::size_t stagnation = unlimited;  ///< iterations without a better plan
  std::stop_token stop_token{};
  std::uint64_t seed = 1;
  std::size_t threads = 1;           ///< 0 for one per core
  const plan* warm_start = nullptr;  ///< only its order of stops is used
};

/// Returns the iteration count of a solve with `requests` requests whose options set no limit.
inline std::size_t default_iterations(std::size_t requests) {
  return std::clamp<std::size_t>(std::min<std::size_t>(10, requests) * requests * requests, 50, 100'000);
}

/// A deadline and an iteration count, which can be divided among phases.
class budget {
 public:
  budget(deadline until, std::size_t iterations)
      : until_(std::move(until)), initial_iterations_(iterations), iterations_(iterations) {}

  /// Returns whether it has a time limit or an iteration limit.
  bool bounded() const { return until_.timed() || iterations_ != unlimited; }
  bool exhausted() const { return iterations_ == 0 || until_.expired(); }
  const deadline& until() const { return until_; }
  std::size_t iterations() const { return iterations_; }

  /// Returns the greater of the fractions of time and of iterations used, from 0 to 1.
  double fraction_used() const {
    return std::max(until_.fraction_used(),
                    static_cast<double>(initial_iterations_ - iterations_) /
                        static_cast<double>(std::max<std::size_t>(1, initial_iterations_)));
  }

  /// Returns `fraction` of the remaining budget, starting now.
  budget share(double fraction) const {
    if (iterations_ == unlimited || fraction >= 1)
      return {until_.share(std::min(1.0, fraction)), iterations_};
    return {until_.share(fraction),
            static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(iterations_)))};
  }

  void deduct(std::size_t iterations) {
    if (iterations_ != unlimited) iterations_ -= std::min(iterations_, iterations);
  }

 private:
  deadline until_;
  std::size_t initial_iterations_;
  std::size_t iterations_;
};

}  // namespace routecast
