#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/pooling/partition.hpp"

namespace routecast::detail {

/// Improves a partition by ejection chains: a column enters, overlapping ones leave, and their rows are
/// covered in turn. Good prices leave few cheap columns, so chains with a positive gain branch little.
class ejection_chains {
 public:
  using cover = std::vector<std::uint32_t>;  ///< by row, its column

  explicit ejection_chains(const partition& problem) : problem_(problem), locked_(problem.rows) {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    ranked.reserve(problem.cost.size());
    for (std::uint32_t column = 0; column < problem.cost.size(); ++column)
      ranked.emplace_back(problem.cost[column], column);
    std::ranges::sort(ranked);
    by_cost_.reserve(ranked.size());
    for (const auto& entry : ranked) by_cost_.push_back(entry.second);
    columns_of_ = problem.rows_of.transpose(by_cost_, problem.rows);
  }

  /// Takes the `preferred` columns that fit, then the cheapest. A vehicle with none left stays `uncovered`.
  cover build_greedy_cover(const std::vector<std::uint32_t>& preferred) const {
    cover owner(problem_.rows, uncovered);
    for (const auto* columns : {&preferred, &by_cost_}) {
      for (const std::uint32_t column : *columns) {
        const auto rows = problem_.rows_of[column];
        if (!std::ranges::all_of(rows, [&](std::uint32_t row) { return owner[row] == uncovered; })) continue;
        for (const std::uint32_t row : rows) owner[row] = column;
      }
    }
    return owner;
  }

  /// Tries to replace each column that costs more than `min_cost`, in up to `steps` for each.
  void improve(cover& owner, double min_cost, std::size_t steps) {
    owner_ = std::move(owner);
    tolerance_ = 1e-6 * min_cost;
    for (std::size_t pass = 0, improved = 1; improved > 0 && pass < 8; ++pass) {
      improved = 0;
      for (std::uint32_t row = 0; row < problem_.rows; ++row) {
        const std::uint32_t column = owner_[row];
        if (column == uncovered || problem_.cost[column] <= min_cost) continue;
        if (replace_owner(row, steps)) ++improved;
      }
    }
    owner = std::move(owner_);
  }

  /// Splits the rows where the covers differ into connected components, and keeps the cheaper side of each.
  void merge_into(cover& feasible, const cover& other) const {
    std::vector<bool> seen(problem_.rows);
    std::vector<std::uint32_t> group;
    for (std::uint32_t first = 0; first < problem_.rows; ++first) {
      if (seen[first] || feasible[first] == other[first]) continue;
      group.assign(1, first);
      seen[first] = true;
      double gain = 0;
      for (std::size_t k = 0; k < group.size(); ++k) {
        const std::uint32_t row = group[k];
        for (const auto& [column, sign] : {std::pair{feasible[row], 1.0}, std::pair{other[row], -1.0}}) {
          if (column == uncovered) {
            gain = -infinity;
            continue;
          }
          if (problem_.rows_of[column].front() == row) gain += sign * problem_.cost[column];
          for (const std::uint32_t linked : problem_.rows_of[column]) {
            if (!seen[linked]) group.push_back(linked);
            seen[linked] = true;
          }
        }
      }
      for (const std::uint32_t row : group) feasible[row] = gain > 0 ? other[row] : feasible[row];
    }
  }

 private:
  static constexpr auto uncovered = static_cast<std::uint32_t>(none);

  /// Searches by iterative deepening for an improving chain that ejects the column of `row`, and applies it.
  bool replace_owner(std::uint32_t row, std::size_t steps) {
    hit_depth_limit_ = true;
    // A search that did not reach its depth limit would only be repeated under a higher one.
    for (std::size_t depth = 4; depth <= 32 && std::exchange(hit_depth_limit_, false); depth *= 2) {
      steps_left_ = steps;
      open_.assign(1, row);
      undo_log_.clear();
      if (cover_open_rows(eject(owner_[row]), 0, depth)) {
        for (const auto& change : undo_log_) locked_[change.first] = 0;
        return true;
      }
      undo(0);
    }
    return false;
  }

  /// Uncovers the rows of `column`, and returns the cost saved.
  double eject(std::uint32_t column) {
    for (const std::uint32_t row : problem_.rows_of[column]) {
      undo_log_.emplace_back(row, std::exchange(owner_[row], uncovered));
      open_.push_back(row);
    }
    return std::min(problem_.cost[column], 1e12);  // a refusal that is not allowed costs infinity
  }

  void undo(std::size_t size) {
    for (; undo_log_.size() > size; undo_log_.pop_back()) {
      owner_[undo_log_.back().first] = undo_log_.back().second;
      locked_[undo_log_.back().first] = 0;
    }
  }

  /// Covers `open_` from index `next` on, with up to `depth` more columns and a net cost below `gain`.
  bool cover_open_rows(double gain, std::size_t next, std::size_t depth) {
    while (next < open_.size() && owner_[open_[next]] != uncovered) ++next;
    if (next == open_.size()) return true;
    if (depth == 0) {
      hit_depth_limit_ = true;
      return false;
    }
    const std::size_t open_count = open_.size();
    const std::size_t log_size = undo_log_.size();
    for (const std::uint32_t column : columns_of_[open_[next]]) {
      if (steps_left_ == 0 || !(gain - problem_.cost[column] > tolerance_)) return false;
      --steps_left_;
      const auto rows = problem_.rows_of[column];
      if (std::ranges::any_of(rows, [&](std::uint32_t row) { return locked_[row] != 0; })) continue;
      double remaining_gain = gain - problem_.cost[column];
      for (const std::uint32_t row : rows) {
        if (owner_[row] != uncovered) remaining_gain += eject(owner_[row]);
        undo_log_.emplace_back(row, std::exchange(owner_[row], column));
        locked_[row] = 1;
      }
      if (remaining_gain > tolerance_ && cover_open_rows(remaining_gain, next, depth - 1)) return true;
      undo(log_size);
      open_.resize(open_count);
    }
    return false;
  }

  const partition& problem_;
  std::vector<std::uint32_t> by_cost_;
  packed_lists columns_of_;  // by row, cheapest first
  cover owner_;
  std::vector<std::uint8_t> locked_;                               // rows that the chain has covered
  std::vector<std::uint32_t> open_;                                // rows that it has uncovered
  std::vector<std::pair<std::uint32_t, std::uint32_t>> undo_log_;  // rows and their former columns
  std::size_t steps_left_ = 0;
  bool hit_depth_limit_ = false;
  double tolerance_ = 0;
};

}  // namespace routecast::detail
