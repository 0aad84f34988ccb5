#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/random.hpp"
#include "routecast/learn/row_order.hpp"

namespace routecast {

/// Row numbers in ascending order, for `dataset::subset`. Neither side is empty.
struct row_split {
  std::vector<std::size_t> train;
  std::vector<std::size_t> test;
};

namespace detail {

/// The groups that rows belong to, numbered from 0 in a random order.
struct shuffled_groups {
  std::vector<std::size_t> of_row;
  std::vector<std::size_t> sizes;

  /// Throws unless there are enough to make so many `parts`.
  shuffled_groups(std::span<const std::size_t> names, std::size_t parts, std::uint64_t seed) {
    std::vector<std::size_t> distinct(names.begin(), names.end());
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (distinct.size() < parts) {
      throw input_error("cannot split {} rows or groups into {} parts", distinct.size(), parts);
    }
    auto order = row_numbers(distinct.size());
    random_engine(seed).shuffle(order);
    std::vector<std::size_t> number(order.size());
    for (std::size_t group = 0; group < order.size(); ++group) number[order[group]] = group;
    of_row.reserve(names.size());
    for (const std::size_t name : names)
      of_row.push_back(
          number[static_cast<std::size_t>(std::ranges::lower_bound(distinct, name) - distinct.begin())]);
    sizes.resize(order.size());
    for (const std::size_t group : of_row) ++sizes[group];
  }
};

template <class IsTest>
row_split split_where(std::size_t rows, IsTest is_test) {
  row_split split;
  for (std::size_t row = 0; row < rows; ++row) (is_test(row) ? split.test : split.train).push_back(row);
  return split;
}

inline std::size_t test_rows(std::size_t rows, double share) {
  if (!(share > 0 && share < 1)) throw input_error("the held-out share {} is not between 0 and 1", share);
  if (rows < 2) throw input_error("cannot split {} rows into 2 parts", rows);
  const auto wanted = static_cast<std::size_t>(std::round(share * static_cast<double>(rows)));
  return std::clamp<std::size_t>(wanted, 1, rows - 1);
}

}  // namespace detail

/// Holds out a random share of the rows.
inline row_split random_split(std::size_t rows, double test_share, std::uint64_t seed = 0) {
  const std::size_t wanted = detail::test_rows(rows, test_share);
  auto rank = detail::row_numbers(rows);
  random_engine(seed).shuffle(rank);
  return detail::split_where(rows, [&](std::size_t row) { return rank[row] < wanted; });
}

/// Holds out random whole groups until they have `test_share` of the rows. `groups` names each row's group.
inline row_split group_split(std::span<const std::size_t> groups, double test_share, std::uint64_t seed = 0) {
  const std::size_t wanted = detail::test_rows(groups.size(), test_share);
  const detail::shuffled_groups shuffled(groups, 2, seed);
  std::size_t held_groups = 0;
  for (std::size_t held_rows = 0; held_rows < wanted && held_groups + 1 < shuffled.sizes.size();)
    held_rows += shuffled.sizes[held_groups++];
  return detail::split_where(groups.size(),
                             [&](std::size_t row) { return shuffled.of_row[row] < held_groups; });
}

/// Splits that hold out each group exactly once, and about as many rows as each other.
inline std::vector<row_split> group_folds(std::span<const std::size_t> groups, std::size_t count,
                                          std::uint64_t seed = 0) {
  if (count < 2) throw input_error("cross-validation needs at least 2 folds, not {}", count);
  const detail::shuffled_groups shuffled(groups, count, seed);
  std::vector<std::size_t> fold_of(shuffled.sizes.size());
  std::vector<std::size_t> filled(count);
  for (const std::size_t group : detail::largest_first(shuffled.sizes)) {
    const auto emptiest = std::ranges::min_element(filled);
    *emptiest += shuffled.sizes[group];
    fold_of[group] = static_cast<std::size_t>(emptiest - filled.begin());
  }
  std::vector<row_split> folds(count);
  for (std::size_t fold = 0; fold < count; ++fold) {
    folds[fold] = detail::split_where(groups.size(),
                                      [&](std::size_t row) { return fold_of[shuffled.of_row[row]] == fold; });
  }
  return folds;
}

/// Splits that hold out each row exactly once.
inline std::vector<row_split> random_folds(std::size_t rows, std::size_t count, std::uint64_t seed = 0) {
  return group_folds(detail::row_numbers(rows), count, seed);
}

}  // namespace routecast
