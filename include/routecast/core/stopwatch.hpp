#pragma once

#include <chrono>

namespace routecast {

/// Wall time. Converts from any `std::chrono` duration, such as `2s` or `50ms`.
using seconds = std::chrono::duration<double>;

class stopwatch {
 public:
  seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace routecast
