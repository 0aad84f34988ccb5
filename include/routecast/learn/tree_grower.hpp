#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/core/random.hpp"
#include "routecast/learn/forest.hpp"
#include "routecast/learn/row_order.hpp"
#include "routecast/learn/sorted_dataset.hpp"

namespace routecast {

struct tree_options {
  std::size_t max_depth = unlimited;
  /// The fewest distinct rows in a node that is split, and in a leaf.
  std::size_t min_split = 2;
  std::size_t min_leaf = 1;
  /// How many features each split tries, drawn at random from those that vary in its node.
  std::size_t max_features = unlimited;
  std::uint64_t seed = 0;
};

namespace detail {

struct grown_tree {
  std::vector<std::uint32_t> links;
  std::vector<double> values;
  /// For each feature, the squared error that its splits removed.
  std::vector<double> gains;
};

/// Grows CART regression trees (Breiman, Friedman, Olshen and Stone 1984), trying every threshold.
///
/// A node's rows fill the same range of each feature's sorted list, and a split partitions each range stably,
/// so nothing is sorted twice. A feature that is constant in a node is left stale, and so still looks
/// constant.
class tree_grower {
 public:
  tree_grower(const sorted_dataset& sorted, const tree_options& options)
      : sorted_(&sorted),
        options_(options),
        stride_(sorted.targets.size() + 1),
        lists_(stride_ * sorted.by_feature.size()),
        spare_(stride_),
        weighted_(stride_),
        goes_left_(stride_) {
    if (options.min_leaf == 0 || options.max_features == 0) {
      throw input_error("a tree's min_leaf and max_features must be above 0");
    }
  }

  /// `copies` says how many times each row counts.
  grown_tree grow(std::span<const std::uint32_t> copies, random_engine& random) {
    features_ = row_numbers(sorted_->by_feature.size());
    std::size_t rows = 0;
    for (const std::size_t feature : features_) {
      rows = 0;
      for (const ranked_row entry : sorted_->by_feature[feature]) {
        list(feature)[rows] = entry;
        rows += copies[entry.row] > 0;
      }
    }
    for (std::size_t row = 0; row < copies.size(); ++row) {
      weighted_[row] = {static_cast<double>(copies[row]), copies[row] * sorted_->targets[row]};
    }
    grown_tree tree{{0}, {0}, std::vector<double>(features_.size())};
    std::vector<node> open{{0, 0, rows, 0, 0}};
    while (!open.empty()) {
      const node at = open.back();
      open.pop_back();
      const cut best = splittable(at.size, at.depth) ? best_cut(at, random) : cut{};
      if (best.left == 0) {
        tree.values[at.index] = mean_target(at);
        continue;
      }
      const std::size_t child = tree.links.size();
      tree.links[at.index] =
          static_cast<std::uint32_t>((child - at.index) << tree_feature_bits | best.feature);
      tree.values[at.index] = threshold(at, best);
      tree.gains[best.feature] += best.gain;
      tree.links.resize(child + 2);
      tree.values.resize(child + 2);
      if (splittable(std::max(best.left, at.size - best.left), at.depth + 1)) partition(at, best);
      open.push_back({child + 1, at.first + best.left, at.size - best.left, at.depth + 1, best.feature});
      open.push_back({child, at.first, best.left, at.depth + 1, best.feature});
    }
    return tree;
  }

 private:
  struct node {
    std::size_t index;
    std::size_t first;
    std::size_t size;
    std::size_t depth;
    std::size_t fresh_feature;  // one whose list is not stale: the parent's
  };

  struct cut {
    double gain = -1;
    std::size_t feature = 0;
    std::size_t left = 0;  // the rows that go left; 0 for no cut
  };

  struct totals {
    double weight = 0;
    double sum = 0;

    void add(const totals& other) {
      weight += other.weight;
      sum += other.sum;
    }
  };

  ranked_row* list(std::size_t feature) { return &lists_[feature * stride_]; }
  std::span<ranked_row> rows_of(const node& at, std::size_t feature) {
    return {list(feature) + at.first, at.size};
  }
  static bool varies(std::span<const ranked_row> rows) { return rows.front().rank != rows.back().rank; }
  double target(ranked_row entry) const { return sorted_->data->target_span()[entry.row]; }

  bool splittable(std::size_t size, std::size_t depth) const {
    return size >= options_.min_split && size / 2 >= options_.min_leaf && depth < options_.max_depth;
  }

  /// Exact where the targets are all equal.
  double mean_target(const node& at) {
    const auto rows = rows_of(at, at.fresh_feature);
    totals gaps;
    for (const ranked_row entry : rows) {
      const double weight = weighted_[entry.row].weight;
      gaps.add({weight, weight * (target(entry) - target(rows[0]))});
    }
    return target(rows[0]) + gaps.sum / gaps.weight;
  }

  cut best_cut(const node& at, random_engine& random) {
    const auto members = rows_of(at, at.fresh_feature);
    cut best;
    if (std::ranges::all_of(members, [&](ranked_row entry) { return target(entry) == target(members[0]); })) {
      return best;
    }
    totals all;
    for (const ranked_row entry : members) all.add(weighted_[entry.row]);
    // Every feature that tells two rows apart does so equally well.
    std::size_t tries = at.size == 2 ? 1 : options_.max_features;
    for (std::size_t drawn = 0; drawn < features_.size() && tries > 0; ++drawn) {
      std::swap(features_[drawn], features_[drawn + random.below(features_.size() - drawn)]);
      const auto rows = rows_of(at, features_[drawn]);
      if (!varies(rows)) continue;
      scan(rows, features_[drawn], all, best);
      --tries;
    }
    best.gain *= all.weight;
    return best;
  }

  void scan(std::span<const ranked_row> rows, std::size_t feature, totals all, cut& best) const {
    const totals* const weighted = weighted_.data();
    const double mean = all.sum / all.weight;
    const std::size_t last = rows.size() - options_.min_leaf;
    totals left;
    cut found = best;
    std::size_t count = 1;
    for (; count < options_.min_leaf; ++count) left.add(weighted[rows[count - 1].row]);
    for (; count <= last; ++count) {
      left.add(weighted[rows[count - 1].row]);
      const double excess = left.sum - left.weight * mean;
      const double balance = left.weight * (all.weight - left.weight);
      if (excess * excess > found.gain * balance && rows[count - 1].rank != rows[count].rank) {
        found = {excess * excess / balance, feature, count};
      }
    }
    best = found;
  }

  /// Halfway between the two sides: in single precision if that is as good, since it exports in half the
  /// text. Between adjacent numbers, halfway may round to the higher, which would then go left too.
  double threshold(const node& at, const cut& best) {
    const auto rows = rows_of(at, best.feature);
    const double low = sorted_->data->row(rows[best.left - 1].row)[best.feature];
    const double high = sorted_->data->row(rows[best.left].row)[best.feature];
    const double middle = std::midpoint(low, high);
    if (middle == high) return low;
    if (std::abs(middle) < std::numeric_limits<float>::max()) {
      const double brief = static_cast<float>(middle);
      if (std::abs(brief - middle) < (high - low) / 64) return brief;
    }
    return middle;
  }

  void partition(const node& at, const cut& best) {
    const auto chosen = rows_of(at, best.feature);
    std::uint8_t* const goes_left = goes_left_.data();
    for (std::size_t place = 0; place < at.size; ++place) goes_left[chosen[place].row] = place < best.left;
    for (std::size_t feature = 0; feature < features_.size(); ++feature) {
      const auto rows = rows_of(at, feature);
      if (feature == best.feature || !varies(rows)) continue;
      ranked_row* left = rows.data();
      ranked_row* right = spare_.data();
      // Writing both sides and advancing one avoids a branch that cannot be predicted.
      for (const ranked_row entry : rows) {
        const std::size_t side = goes_left[entry.row];
        *left = entry;
        *right = entry;
        left += side;
        right += 1 - side;
      }
      std::copy_n(spare_.data(), at.size - best.left, rows.data() + best.left);
    }
  }

  const sorted_dataset* sorted_;
  tree_options options_;
  std::size_t stride_;
  std::vector<ranked_row> lists_;
  std::vector<ranked_row> spare_;
  std::vector<totals> weighted_;
  std::vector<std::uint8_t> goes_left_;
  std::vector<std::size_t> features_;
};

}  // namespace detail
}  // namespace routecast
