#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "routecast/core/prefetch.hpp"
#include "routecast/learn/regressor.hpp"
#include "routecast/learn/unrolled.hpp"

namespace routecast {

/// A node's link holds its feature in this many low bits, and the distance to its left child above them.
inline constexpr unsigned tree_feature_bits = 10;
static_assert(max_model_width <= 1U << tree_feature_bits);

/// Fitted regression trees, whose predictions are averaged. A single tree is a forest of one.
///
/// A row goes left if its feature is at most the node's threshold. A row with a NaN in it gives NaN.
template <template <class> class Array>
struct basic_forest {
  std::uint32_t width = 0;
  /// Each tree's first node.
  Array<std::uint32_t> roots;
  /// For each node; 0 marks a leaf. A right child follows its left sibling.
  Array<std::uint32_t> links;
  /// For each node, its threshold, or for a leaf, its prediction.
  Array<double> values;

  constexpr std::size_t inputs() const { return width; }
  constexpr std::size_t trees() const { return roots.size(); }

  double operator()(std::span<const double> row) const {
    detail::check_row(row.size(), inputs());
    double sum = 0;
    for (std::size_t first = 0; first < trees(); first += walks) {
      const std::size_t count = std::min(walks, trees() - first);
      const auto leaves = descend([&](std::size_t walk) { return roots[first + std::min(walk, count - 1)]; },
                                  [&](std::size_t) { return row.data(); });
      for (std::size_t walk = 0; walk < count; ++walk) sum += values[leaves[walk]];
    }
    return mean(sum, row);
  }

  /// Equal, to the bit, to one row at a time.
  void predict_rows(std::span<const double> rows, std::span<double> predictions) const {
    // Enough rows to repay bringing a tree into the cache, and few enough to stay there themselves.
    constexpr std::size_t block = 16384;
    for (std::size_t first = 0; first < predictions.size(); first += block) {
      const auto sums = predictions.subspan(first, std::min(block, predictions.size() - first));
      std::fill(sums.begin(), sums.end(), 0.0);
      for (std::size_t tree = 0; tree < trees(); ++tree) {
        visit_leaves(tree, rows.subspan(first * width, sums.size() * width),
                     [&](std::size_t row, double leaf) { sums[row] += leaf; });
      }
      for (std::size_t row = 0; row < sums.size(); ++row) {
        sums[row] = mean(sums[row], rows.subspan((first + row) * width, width));
      }
    }
  }

  /// Calls `visit(row, prediction)` with one tree's prediction for each of `rows`.
  void visit_leaves(std::size_t tree, std::span<const double> rows, auto&& visit) const {
    const std::size_t total = rows.size() / width;
    const std::size_t root = roots[tree];
    const std::size_t end = tree + 1 < trees() ? roots[tree + 1] : links.size();
    // Fetching a tree in order is far quicker than missing the cache at each node, if most will be reached.
    if (root < end && end - root < 8 * total) {
      prefetch(std::span(links).subspan(root, end - root));
      prefetch(std::span(values).subspan(root, end - root));
    }
    for (std::size_t first = 0; first < total; first += walks) {
      const std::size_t count = std::min(walks, total - first);
      if (first + 3 * walks <= total) prefetch(rows.subspan((first + 2 * walks) * width, walks * width));
      const auto leaves =
          descend([&](std::size_t) { return roots[tree]; },
                  [&](std::size_t walk) { return &rows[(first + std::min(walk, count - 1)) * width]; });
      for (std::size_t walk = 0; walk < count; ++walk) visit(first + walk, values[leaves[walk]]);
    }
  }

  bool well_formed() const {
    for (std::size_t node = 0; node < links.size(); ++node) {
      const std::size_t distance = links[node] >> tree_feature_bits;
      if (links[node] == 0) continue;
      if (distance == 0 || node + distance + 1 >= links.size() || (links[node] & feature_mask) >= width) {
        return false;
      }
    }
    return width > 0 && width <= max_model_width && trees() > 0 && values.size() == links.size() &&
           *std::max_element(roots.begin(), roots.end()) < links.size() && detail::all_finite(values);
  }

  static constexpr std::string_view kind = "forest";
  static void fields(auto& self, auto&& visit) {
    visit("width", self.width);
    visit("roots", self.roots);
    visit("links", self.links);
    visit("values", self.values);
  }

 private:
  static constexpr std::uint32_t feature_mask = (1U << tree_feature_bits) - 1;
  static constexpr std::size_t walks = 8;

  double mean(double sum, std::span<const double> row) const {
    return detail::has_nan(row) ? std::numeric_limits<double>::quiet_NaN()
                                : sum / static_cast<double>(trees());
  }

  /// The leaves of several walks, taken a level at a time: with no branch on the data, their loads overlap.
  [[gnu::flatten]] std::array<std::uint32_t, walks> descend(auto root_of, auto row_of) const {
    std::array<std::uint32_t, walks> nodes;
    std::array<const double*, walks> rows;
    detail::unrolled<walks>([&](auto walk) {
      nodes[walk] = root_of(walk);
      rows[walk] = row_of(walk);
    });
    const std::uint32_t* const link_of = links.data();
    const double* const value_of = values.data();
    for (std::uint32_t moved = 1; moved != 0;) {
      moved = 0;
      detail::unrolled<walks>([&](auto walk) {
        const std::uint32_t link = link_of[nodes[walk]];
        const std::uint32_t right = rows[walk][link & feature_mask] > value_of[nodes[walk]];
        // A leaf stays where it is.
        nodes[walk] += (link >> tree_feature_bits) + (right & (link != 0));
        moved |= link;
      });
    }
    return nodes;
  }
};

using forest = basic_forest<owned_array>;
using forest_view = basic_forest<borrowed_array>;

}  // namespace routecast
