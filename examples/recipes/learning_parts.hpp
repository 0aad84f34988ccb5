// A learner, its model and a cost oracle of one's own. predict_cost.cpp shows a feature.
#pragma once

#include <optional>
#include <routecast/cost/oracle.hpp>
#include <routecast/learn/learner.hpp>
#include <span>
#include <utility>
#include <vector>

#include "town.hpp"

namespace recipes {

/// A multiple of its one feature.
struct proportion {
  double factor = 0;

  static std::size_t inputs() { return 1; }
  double operator()(std::span<const double> row) const { return factor * row[0]; }
};

/// Fits a line through the origin.
struct least_squares {
  static proportion fit(const rc::dataset& data) {
    data.check();
    if (data.inputs() != 1) throw rc::input_error("least_squares takes one feature");
    double products = 0;
    double squares = 0;
    for (std::size_t k = 0; k < data.size(); ++k) {
      products += data.row(k)[0] * data.targets(k);
      squares += data.row(k)[0] * data.row(k)[0];
    }
    return {squares > 0 ? products / squares : 0};
  }
};
static_assert(rc::Learner<least_squares>);

struct parcel {
  rc::point shop, door;
};
inline auto ends_of(const parcel& it) { return std::pair{it.shop, it.door}; }

/// Carries the parcels one at a time, as listed: a real route, and so a proven upper bound.
struct one_at_a_time {
  rc::cost_estimate operator()(std::span<const parcel> parcels, const auto& travel,
                               std::optional<rc::point> at = {}) const {
    double length = 0;
    for (const auto& [shop, door] : parcels) {
      length += (at ? travel(*at, shop) : 0) + travel(shop, door);
      at = door;
    }
    return rc::cost_estimate::within(length, 0, length);
  }
};
static_assert(rc::CostOracle<one_at_a_time, std::vector<parcel>, street_grid>);

inline void fit_with_own_learner() {
  const rc::dataset rides{.features = {{1.0}, {2.0}, {4.0}}, .targets = {3.0, 6.0, 12.0}};
  const proportion minutes = least_squares::fit(rides);
  expect(rc::predict(minutes, rides) == std::vector{3.0, 6.0, 12.0}, "the model misses the line");
}

inline void estimate_with_own_oracle() {
  const std::vector<parcel> parcels{{{0, 0}, {1, 0}}, {{1, 1}, {1, 4}}};
  expect(one_at_a_time{}(parcels, street_grid{}).cost == 2 + 1 + 3, "the free route's length is wrong");
  expect(one_at_a_time{}(parcels, street_grid{}, rc::point{0, 5}).cost == 5 + 6, "the start is not counted");
}

}  // namespace recipes
