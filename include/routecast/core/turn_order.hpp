#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast {

/// Lets threads use something that they share, one at a time.
///
/// If the order must repeat, turns go by the work that each thread has announced, and not by who comes first.
/// A thread then waits only for one that has fallen behind.
class turn_order {
 public:
  turn_order(std::size_t threads, bool repeatable) : due_(threads), repeatable_(repeatable) {}

  /// The thread has this much to do before its next turn. `unlimited` says that it takes no more, as each
  /// thread must in the end.
  void announce(std::size_t thread, std::size_t work) {
    const std::scoped_lock lock(mutex_);
    due_[thread] += std::min(work, unlimited - due_[thread]);
    changed_.notify_all();
  }

  /// After a failure, no thread waits for another.
  void abandon() {
    const std::scoped_lock lock(mutex_);
    repeatable_ = false;
    changed_.notify_all();
  }

  /// The turn lasts as long as the lock.
  [[nodiscard]] std::unique_lock<std::mutex> take(std::size_t thread) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !repeatable_ || &*std::ranges::min_element(due_) == &due_[thread]; });
    return lock;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::size_t> due_;
  bool repeatable_;
};

}  // namespace routecast
