#pragma once

#include <cstddef>
#include <utility>

#include "routecast/learn/dataset.hpp"
#include "routecast/learn/regressor.hpp"

namespace routecast {

/// Settings that can fit a Regressor to a dataset.
///
/// The same settings and data give the same model on any number of threads. The model takes raw features,
/// and refers to neither the learner nor the data. Unusable settings or data throw `input_error`.
template <class L>
concept Learner = requires(const L& learner, const dataset& data) {
  { learner.fit(data) } -> Regressor;
};

template <Learner L>
using fitted_model = decltype(std::declval<const L&>().fit(std::declval<const dataset&>()));

/// Passed to the callback of `fit(data, on_progress)` after each epoch, iteration or tree.
struct training_progress {
  std::size_t done = 0;
  /// An upper limit: early stopping ends short of it.
  std::size_t total = 0;
  /// The lowest RMSE so far on the rows that decide when to stop, or NaN if the learner tracks none.
  double rmse = 0;
};

struct ignore_progress {
  void operator()(const training_progress& /*progress*/) const {}
};

}  // namespace routecast
