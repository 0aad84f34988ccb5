// Generated regression problems.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "routecast/core/random.hpp"
#include "routecast/learn/dataset.hpp"
#include "routecast/learn/scores.hpp"

namespace test {

/// Friedman's first problem (1991), whose spread is 4.9. Features past the fifth play no part.
inline routecast::dataset friedman(std::size_t rows, std::uint64_t seed, double noise = 0,
                                   std::size_t inputs = 6) {
  routecast::random_engine random(seed);
  auto data = routecast::dataset::zeros(rows, inputs);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto x = data.row(row);
    for (double& value : x) value = random.uniform();
    data.targets(row) = 10 * std::sin(std::numbers::pi * x[0] * x[1]) + 20 * (x[2] - 0.5) * (x[2] - 0.5) +
                        10 * x[3] + 5 * x[4] + noise * random.normal();
  }
  return data;
}

double rmse(const routecast::Regressor auto& model, const routecast::dataset& data) {
  return routecast::score(data.target_span(), routecast::predict(model, data)).rmse;
}

}  // namespace test
