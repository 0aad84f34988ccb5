// A metric of one's own, and the town that every recipe works in.
#pragma once

#include <cmath>
#include <routecast/core/random.hpp>
#include <routecast/metric/planar.hpp>
#include <routecast/model/problem.hpp>
#include <stdexcept>

namespace recipes {

namespace rc = routecast;

/// A kilometre takes two minutes along a street, and one along an avenue.
struct street_grid {
  using place = rc::point;
  static constexpr bool triangular = true;

  double operator()(place from, place to) const {
    return 2 * std::abs(to.x - from.x) + std::abs(to.y - from.y);
  }
  static rc::point locate(place at) { return {2 * at.x, at.y}; }
};

/// Eight vans, and 40 requests whose pickup windows open `gap` minutes apart.
inline rc::problem<street_grid> town(double gap) {
  rc::random_engine random(1);
  const auto somewhere = [&] { return rc::point{random.uniform(0, 5), random.uniform(0, 5)}; };
  rc::problem<street_grid> problem;
  problem.vehicles.assign(8, {.start = {2, 2}, .capacity = 4});
  for (int k = 0; k < 40; ++k)
    problem.requests.push_back({.pickup = {somewhere(), {gap * k, gap * k + 15}}, .dropoff = {somewhere()}});
  return problem;
}

inline void expect(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

}  // namespace recipes
