#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/learn/dataset.hpp"
#include "routecast/learn/scaler.hpp"

namespace routecast {

/// Keeps the distance between any two nodes of a tree within a link.
inline constexpr std::size_t max_tree_rows = 2'000'000;

namespace detail {

/// Rows with equal values of a feature have equal ranks.
struct ranked_row {
  std::uint32_t rank;
  std::uint32_t row;
};

/// A dataset sorted by each feature, once for all of its trees.
struct sorted_dataset {
  const dataset* data;
  std::vector<std::vector<ranked_row>> by_feature;
  /// Standardised, so that gains neither overflow nor cancel.
  std::vector<double> targets;

  explicit sorted_dataset(const dataset& source) : data(&source) {
    source.check();
    if (source.size() > max_tree_rows) {
      throw limit_error("the dataset has {} rows; the limit for trees is {}", source.size(), max_tree_rows);
    }
    const scaler scaling = standard_scaler(source.target_span(), 1);
    for (const double target : source.target_span()) targets.push_back(scaling(0, target));
    std::vector<std::pair<double, std::uint32_t>> column(source.size());
    for (std::size_t feature = 0; feature < source.inputs(); ++feature) {
      for (std::uint32_t row = 0; row < column.size(); ++row) column[row] = {source.row(row)[feature], row};
      std::sort(column.begin(), column.end());
      auto& order = by_feature.emplace_back(column.size());
      std::uint32_t rank = 0;
      for (std::size_t at = 0; at < column.size(); ++at) {
        rank += at > 0 && column[at].first != column[at - 1].first;
        order[at] = {rank, column[at].second};
      }
    }
  }
};

}  // namespace detail
}  // namespace routecast
