#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <latch>
#include <thread>
#include <vector>

namespace routecast {

/// The number of threads to use when `requested` were asked for; 0 asks for one a core.
inline std::size_t thread_count(std::size_t requested) {
  return requested > 0 ? requested : std::max<std::size_t>(1, std::thread::hardware_concurrency());
}

/// Calls `work(index, worker)` for each index below `count`, with `worker < thread_count(threads)`.
/// The caller is worker 0, and worker k begins with index k. The first exception ends the hand-out of
/// indices, and is rethrown.
template <class Work>
void parallel_for(std::size_t count, std::size_t threads, Work&& work) {
  const std::size_t workers = std::min(count, thread_count(threads));
  std::atomic<std::size_t> next = workers;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto guarded = [&](auto&& step) {
    try {
      step();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  // Work may wait for other work, so none starts unless every thread could.
  std::latch started(1);
  const auto drain = [&](std::size_t worker) {
    started.wait();
    guarded([&] {
      for (std::size_t index = worker; index < count && !failed; index = next++) work(index, worker);
    });
  };
  {
    std::vector<std::jthread> others;
    guarded([&] {
      for (std::size_t worker = 1; worker < workers; ++worker) others.emplace_back(drain, worker);
    });
    started.count_down();
    drain(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace routecast
