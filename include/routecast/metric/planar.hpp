#pragma once

#include <cmath>

namespace routecast {

struct point {
  double x = 0;
  double y = 0;
  friend bool operator==(const point&, const point&) = default;
};

/// What both planar metrics share.
struct planar {
  using place = point;
  static constexpr bool symmetric = true;
  static constexpr bool triangular = true;

  static point toward(const point& from, const point& to, double fraction) {
    return {from.x + fraction * (to.x - from.x), from.y + fraction * (to.y - from.y)};
  }
};

/// Straight lines in the plane, at unit speed.
struct euclidean : planar {
  double operator()(const point& from, const point& to) const {
    const double dx = from.x - to.x;
    const double dy = from.y - to.y;
    return std::sqrt(dx * dx + dy * dy);
  }
};

/// A street grid along the axes, at unit speed.
struct manhattan : planar {
  double operator()(const point& from, const point& to) const {
    return std::abs(from.x - to.x) + std::abs(from.y - to.y);
  }
};

}  // namespace routecast
