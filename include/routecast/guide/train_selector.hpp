#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "routecast/guide/labelled_row.hpp"
#include "routecast/learn/random_forest.hpp"
#include "routecast/learn/validation.hpp"

namespace routecast {

/// The four settings that Bongiovanni, Kaspi, Cordeau and Geroliminis tune.
inline grid<random_forest> selector_grid(const std::vector<std::size_t>& trees = {20, 60},
                                         const std::vector<std::size_t>& depths = {6, 16},
                                         std::uint64_t seed = 0) {
  return grid(random_forest{{.seed = seed, .threads = 1}})
      .vary(&forest_options::trees, trees)
      .vary(&forest_options::max_depth, depths)
      .vary(&forest_options::max_features, {7, 15})
      .vary(&forest_options::min_split, {2, 10});
}

struct selector_training {
  grid<random_forest> settings = selector_grid();
  std::size_t folds = 5;
  double test_share = 0.25;
  std::uint64_t seed = 0;
  std::size_t threads = 0;  ///< 0 uses every core; the result does not depend on it
};

/// What was learned for one pair of operators.
struct pair_training {
  std::size_t rows = 0;
  /// On held-out rows, with settings tuned on the others. A random split puts states of one search on
  /// both sides, so only the split by scenario says how the model does on new bookings.
  scores random_split, scenario_split;
  forest_options settings;  ///< the best over folds of whole scenarios
  forest model;             ///< with those settings, on every row
  std::vector<double> importances;
};

/// Tunes, tests and fits the forest of `pair` on its `rows`. Throws `input_error` if those differ in width,
/// or come from fewer than `2 * options.folds` scenarios.
inline pair_training train_pair(std::span<const labelled_row> rows, std::size_t pair,
                                const selector_training& options = {}) {
  std::vector<const labelled_row*> pair_rows;
  for (const labelled_row& row : rows) {
    if (row.pair == pair) pair_rows.push_back(&row);
  }
  dataset data = dataset::zeros(pair_rows.size(), pair_rows.empty() ? 0 : pair_rows[0]->features.size());
  std::vector<std::size_t> scenarios;
  for (const labelled_row* row : pair_rows) {
    detail::check_row(row->features.size(), data.inputs());
    std::ranges::copy(row->features, data.row(scenarios.size()).begin());
    data.targets(scenarios.size()) = row->improvement;
    scenarios.push_back(row->scenario);
  }
  if (const std::size_t scenario_count = std::set(scenarios.begin(), scenarios.end()).size();
      scenario_count < 2 * options.folds) {
    throw input_error(
        "pair {} has labels from {} scenarios, and tuning and testing need {}: label more trips", pair,
        scenario_count, 2 * options.folds);
  }
  const auto tune_and_test = [&](std::span<const std::size_t> groups) {
    const row_split split = group_split(groups, options.test_share, options.seed);
    std::vector<std::size_t> train_groups(split.train.size());
    std::ranges::transform(split.train, train_groups.begin(), [&](std::size_t row) { return groups[row]; });
    const dataset train = data.subset(split.train);
    const auto folds = group_folds(train_groups, options.folds, options.seed);
    const random_forest best = grid_search(options.settings, train, folds, options.threads).best;
    return std::pair(best, score(best.fit(train), data.subset(split.test)));
  };
  const scores by_row = tune_and_test(detail::row_numbers(data.size())).second;
  const auto [best, by_scenario] = tune_and_test(scenarios);
  forest_report report = best.fit_with_report(data);
  return {
      data.size(), by_row, by_scenario, best.options, std::move(report.model), std::move(report.importances)};
}

}  // namespace routecast
