#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace routecast::detail {

/// Calls `work` with each constant below `Count`, so that arrays indexed by it can stay in registers.
template <std::size_t Count, class Work>
[[gnu::always_inline]] inline void unrolled(Work&& work) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (work(std::integral_constant<std::size_t, Index>{}), ...);
  }(std::make_index_sequence<Count>{});
}

}  // namespace routecast::detail
