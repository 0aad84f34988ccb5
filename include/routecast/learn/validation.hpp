#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"
#include "routecast/core/parallel.hpp"
#include "routecast/learn/learner.hpp"
#include "routecast/learn/scores.hpp"
#include "routecast/learn/split.hpp"

namespace routecast {

template <Regressor Model>
scores score(const Model& model, const dataset& data) {
  return score(data.target_span(), predict(model, data));
}

/// Every combination of the listed settings of a learner.
template <Learner L>
class grid {
 public:
  explicit grid(L base) : candidates_{std::move(base)} {}

  /// Crosses the grid with values of one member of the learner's `options`.
  template <class Options, class Value>
  [[nodiscard]] grid vary(Value Options::* setting,
                          const std::vector<std::type_identity_t<Value>>& values) const {
    if (values.empty()) throw input_error("a grid needs at least one value for each setting");
    grid crossed = *this;
    crossed.candidates_.clear();
    for (const L& candidate : candidates_) {
      for (const Value& value : values) crossed.candidates_.emplace_back(candidate).options.*setting = value;
    }
    return crossed;
  }

  /// The setting that was added last changes fastest.
  const std::vector<L>& candidates() const { return candidates_; }

 private:
  std::vector<L> candidates_;
};

template <Learner L>
struct grid_result {
  /// The first candidate with the lowest RMSE, still to be fitted to all of the data.
  L best;
  scores best_scores;
  /// In the order of `grid::candidates`.
  std::vector<scores> all_scores;
};

/// Scores a learner on the held-out rows of all folds together. Folds share `threads`; 0 uses every core.
template <Learner L>
scores cross_validate(const L& learner, const dataset& data, std::span<const row_split> folds,
                      std::size_t threads = 0) {
  data.check();
  std::vector<std::vector<double>> by_fold(folds.size());
  parallel_for(folds.size(), threads, [&](std::size_t fold, std::size_t /*worker*/) {
    by_fold[fold] = predict(learner.fit(data.subset(folds[fold].train)), data.subset(folds[fold].test));
  });
  std::vector<double> truth;
  std::vector<double> predictions;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (const std::size_t row : folds[fold].test) truth.push_back(data.targets(row));
    predictions.insert(predictions.end(), by_fold[fold].begin(), by_fold[fold].end());
  }
  return score(truth, predictions);
}

/// Cross-validates each candidate on the same folds. `on_progress` is called after each candidate.
template <Learner L, std::invocable<training_progress> Progress = ignore_progress>
grid_result<L> grid_search(const grid<L>& settings, const dataset& data, std::span<const row_split> folds,
                           std::size_t threads = 0, Progress on_progress = {}) {
  const std::vector<L>& candidates = settings.candidates();
  std::vector<scores> all;
  std::size_t best = 0;
  for (const L& candidate : candidates) {
    all.push_back(cross_validate(candidate, data, folds, threads));
    if (all.back().rmse < all[best].rmse || std::isnan(all[best].rmse)) best = all.size() - 1;
    on_progress(training_progress{all.size(), candidates.size(), all[best].rmse});
  }
  return {candidates[best], all[best], all};
}

}  // namespace routecast
