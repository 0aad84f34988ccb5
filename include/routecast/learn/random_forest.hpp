#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/learn/forest.hpp"
#include "routecast/learn/learner.hpp"
#include "routecast/learn/scores.hpp"
#include "routecast/learn/tree_grower.hpp"

namespace routecast {

struct forest_options {
  std::size_t trees = 100;
  /// As in `tree_options`.
  std::size_t max_depth = unlimited;
  std::size_t min_split = 2;
  std::size_t min_leaf = 1;
  std::size_t max_features = unlimited;
  std::uint64_t seed = 0;
  /// 0 uses every core. The forest does not depend on it.
  std::size_t threads = 0;
};

struct forest_report {
  forest model;
  /// Each feature's share of the squared error that splits removed, averaged over the trees.
  std::vector<double> importances;
  /// Each row as predicted by the trees that never saw it. Empty if every tree saw every row.
  std::optional<scores> out_of_bag;
};

/// Fits a random forest (Breiman 2001): each tree grows on its own bootstrap sample.
struct random_forest {
  forest_options options;

  /// `on_progress` is called after each tree, by one thread at a time.
  template <std::invocable<training_progress> Progress = ignore_progress>
  forest fit(const dataset& data, Progress on_progress = {}) const {
    return joined(grow(data, on_progress), data.inputs());
  }

  /// The same forest as `fit`, with its importances and out-of-bag error.
  template <std::invocable<training_progress> Progress = ignore_progress>
  forest_report fit_with_report(const dataset& data, Progress on_progress = {}) const {
    const auto trees = grow(data, on_progress);
    forest_report report{joined(trees, data.inputs()), std::vector<double>(data.inputs()), std::nullopt};
    for (const auto& tree : trees) {
      const auto shares = normalised(tree.gains);
      for (std::size_t feature = 0; feature < shares.size(); ++feature) {
        report.importances[feature] += shares[feature];
      }
    }
    report.importances = normalised(report.importances);
    report.out_of_bag = out_of_bag(report.model, data);
    return report;
  }

 private:
  /// How many times each row is drawn. A tree's stream starts with this, so it can be drawn again.
  static std::vector<std::uint32_t> bootstrap(std::size_t rows, random_engine& random) {
    std::vector<std::uint32_t> copies(rows);
    for (std::size_t draw = 0; draw < rows; ++draw) ++copies[random.below(rows)];
    return copies;
  }

  static std::vector<double> normalised(std::vector<double> parts) {
    const double total = std::accumulate(parts.begin(), parts.end(), 0.0);
    for (double& part : parts) part = total > 0 ? part / total : 0;
    return parts;
  }

  std::vector<detail::grown_tree> grow(const dataset& data, auto& on_progress) const {
    if (options.trees == 0) throw input_error("a forest needs at least one tree");
    const detail::sorted_dataset sorted(data);
    const tree_options limits{options.max_depth, options.min_split, options.min_leaf, options.max_features};
    const std::size_t threads = std::min(options.trees, thread_count(options.threads));
    std::vector<detail::tree_grower> growers;
    while (growers.size() < threads) growers.emplace_back(sorted, limits);
    std::vector<detail::grown_tree> trees(options.trees);
    std::mutex reporting;
    std::size_t done = 0;
    parallel_for(options.trees, threads, [&](std::size_t tree, std::size_t worker) {
      random_engine random(options.seed, tree);
      trees[tree] = growers[worker].grow(bootstrap(data.size(), random), random);
      const std::scoped_lock lock(reporting);
      on_progress(training_progress{++done, options.trees, std::numeric_limits<double>::quiet_NaN()});
    });
    return trees;
  }

  static forest joined(const std::vector<detail::grown_tree>& trees, std::size_t inputs) {
    std::size_t nodes = 0;
    for (const auto& tree : trees) nodes += tree.links.size();
    if (nodes > std::numeric_limits<std::uint32_t>::max()) {
      throw limit_error("the forest has {} nodes; the limit is 2^32", nodes);
    }
    forest model;
    model.width = static_cast<std::uint32_t>(inputs);
    model.links.reserve(nodes);
    model.values.reserve(nodes);
    for (const auto& tree : trees) {
      model.roots.push_back(static_cast<std::uint32_t>(model.links.size()));
      model.links.insert(model.links.end(), tree.links.begin(), tree.links.end());
      model.values.insert(model.values.end(), tree.values.begin(), tree.values.end());
    }
    return model;
  }

  std::optional<scores> out_of_bag(const forest& model, const dataset& data) const {
    std::vector<double> sums(data.size());
    std::vector<double> votes(data.size());
    for (std::size_t tree = 0; tree < model.trees(); ++tree) {
      random_engine random(options.seed, tree);
      const auto copies = bootstrap(data.size(), random);
      model.visit_leaves(tree, data.feature_span(), [&](std::size_t row, double leaf) {
        const double unseen = copies[row] == 0;
        sums[row] += unseen * leaf;
        votes[row] += unseen;
      });
    }
    std::vector<double> truth;
    std::vector<double> predictions;
    for (std::size_t row = 0; row < data.size(); ++row) {
      if (votes[row] == 0) continue;
      truth.push_back(data.targets(row));
      predictions.push_back(sums[row] / votes[row]);
    }
    if (truth.empty()) return std::nullopt;
    return score(truth, predictions);
  }
};

}  // namespace routecast
