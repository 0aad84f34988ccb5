#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "routecast/core/error.hpp"

namespace routecast {

/// A fitted model: maps a row of `inputs()` features to one number.
///
/// A call allocates nothing and changes nothing, so any number of threads may share one model. A model may
/// also have `predict_rows(rows, predictions)`, a faster way through many rows, which `predict` then uses.
template <class R>
concept Regressor = requires(const R& model, std::span<const double> row) {
  { model.inputs() } -> std::convertible_to<std::size_t>;
  { model(row) } -> std::convertible_to<double>;
};

/// The most features in a row, and the most units in a layer: one row is predicted on the stack.
inline constexpr std::size_t max_model_width = 1000;

/// Each model is an aggregate of arrays, which it either owns or borrows from `constexpr` data.
template <class T>
using owned_array = std::vector<T>;
template <class T>
using borrowed_array = std::span<const T>;

namespace detail {

struct ignore_field {
  void operator()(const auto& /*name*/, const auto& /*member*/) const {}
};

}  // namespace detail

/// A model that can be saved and exported.
///
/// `kind` is the name of its owning type, and with `_view` added, of its borrowing type. `fields` calls
/// `visit(name, member)` on each member in order: a number, an enum, an array of numbers or another Storable.
/// `well_formed` is true only if predicting stays within the arrays and every number is finite.
template <class M>
concept Storable = requires(const M& model, detail::ignore_field visit) {
  M::kind;
  M::fields(model, visit);
  { model.inputs() } -> std::convertible_to<std::size_t>;
  { model.well_formed() } -> std::same_as<bool>;
};

namespace detail {

template <class Range>
bool all_finite(const Range& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](auto number) { return std::isfinite(number); });
}

inline bool has_nan(std::span<const double> row) {
  return std::any_of(row.begin(), row.end(), [](double value) { return std::isnan(value); });
}

/// Without fmt, which would treble the time to compile a file that only uses a model.
[[noreturn, gnu::noinline]] inline void refuse_row(std::size_t given, std::size_t inputs) {
  throw input_error(
      ("the model takes " + std::to_string(inputs) + " features, not " + std::to_string(given)).c_str());
}

inline void check_row(std::size_t given, std::size_t inputs) {
  if (given != inputs) refuse_row(given, inputs);
}

}  // namespace detail

/// Predicts rows that lie one after another. Unlike a call on one row, it may allocate working space.
template <Regressor Model>
void predict(const Model& model, std::span<const double> rows, std::span<double> predictions) {
  const std::size_t inputs = model.inputs();
  if (rows.size() != predictions.size() * inputs) {
    throw input_error("{} rows of {} features need {} numbers, not {}", predictions.size(), inputs,
                      predictions.size() * inputs, rows.size());
  }
  if constexpr (requires { model.predict_rows(rows, predictions); }) {
    model.predict_rows(rows, predictions);
  } else {
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      predictions[row] = model(rows.subspan(row * inputs, inputs));
    }
  }
}

}  // namespace routecast
