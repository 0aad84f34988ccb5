// Lists of positions, to go through a collection in another order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <vector>

namespace routecast::detail {

inline std::vector<std::size_t> row_numbers(std::size_t rows) {
  std::vector<std::size_t> numbers(rows);
  std::iota(numbers.begin(), numbers.end(), std::size_t{0});
  return numbers;
}

/// The positions of `sizes` from the largest to the smallest. Equal ones stay in order.
template <class Size>
std::vector<std::size_t> largest_first(const std::vector<Size>& sizes) {
  std::vector<std::size_t> order = row_numbers(sizes.size());
  std::ranges::sort(
      order, [&](std::size_t a, std::size_t b) { return std::tie(sizes[b], a) < std::tie(sizes[a], b); });
  return order;
}

}  // namespace routecast::detail
