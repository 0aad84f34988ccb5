#pragma once

#include <algorithm>
#include <stop_token>
#include <utility>

#include "routecast/core/numbers.hpp"
#include "routecast/core/stopwatch.hpp"

namespace routecast {

/// A span of wall time that runs from construction, and that another thread may cut short.
class deadline {
 public:
  deadline() = default;
  explicit deadline(seconds limit, std::stop_token token = {}) : limit_(limit), token_(std::move(token)) {}

  bool timed() const { return limit_.count() < infinity; }
  bool expired() const { return token_.stop_requested() || (timed() && clock_.elapsed() >= limit_); }
  seconds remaining() const { return timed() ? std::max(seconds(0), limit_ - clock_.elapsed()) : limit_; }
  double fraction_used() const { return limit_ > seconds(0) ? std::min(1.0, clock_.elapsed() / limit_) : 1; }

  /// A deadline for the first part of the time that remains.
  deadline share(double fraction) const { return deadline(remaining() * fraction, token_); }

 private:
  stopwatch clock_;
  seconds limit_{infinity};
  std::stop_token token_;
};

}  // namespace routecast
