#pragma once

#include <cstddef>
#include <span>

namespace routecast {

/// Has the processor load these while it does other work.
template <class T>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] std::span<T> items) {
#ifdef __GNUC__
  constexpr std::size_t cache_line = 64;
  const auto bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += cache_line) {
    __builtin_prefetch(&bytes[at]);
    asm volatile("");  // or else g++ takes the loop to have no effect, and drops it
  }
#endif
}

}  // namespace routecast
