#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/guide/published_features.hpp"
#include "routecast/learn/regressor.hpp"
#include "routecast/search/select/selector.hpp"

namespace routecast {

/// Pairs of operators are numbered `destroy * repairs + repair`.
inline operator_choice pair_choice(std::size_t pair, operator_menu menu) {
  return {pair / menu.repairs, pair % menu.repairs, menu.size};
}

/// Predicts each operator pair's improvement from the search state, and draws a pair in proportion to the
/// absolute value of its prediction (Bongiovanni, Kaspi, Cordeau and Geroliminis).
template <Regressor Model, class Features = published_features>
class predictive {
 public:
  /// `models` has one model for each pair, fitted to `features`. Throws `input_error` if their widths differ.
  explicit predictive(std::vector<Model> models, Features features = {})
      : models_(std::make_shared<const std::vector<Model>>(std::move(models))),
        features_(std::move(features)) {
    for (const Model& model : *models_) detail::check_row(Features::width, model.inputs());
  }

  operator_choice select(operator_menu menu, const auto& solution, const search_state& state,
                         random_engine& random) {
    check(menu);
    const std::span<const double> row = features_(solution, state, menu.size);
    weights_.clear();
    for (const Model& model : *models_) weights_.push_back(std::abs(model(row)));
    return pair_choice(random.weighted(weights_), menu);
  }

  void check(operator_menu menu) const {
    if (models_->size() == menu.destroys * menu.repairs) return;
    throw input_error("the selector has {} models, expected one for each of the {} pairs of operators",
                      models_->size(), menu.destroys * menu.repairs);
  }

 private:
  std::shared_ptr<const std::vector<Model>> models_;  // shared, as each search copies its selector
  Features features_;
  std::vector<double> weights_;
};

}  // namespace routecast
