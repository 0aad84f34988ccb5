#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace routecast {

inline constexpr double earth_radius_km = 6371.0088;

/// A place on Earth, in degrees. It carries its unit vector, so that a distance needs no trigonometry.
class lat_lon {
 public:
  lat_lon() : lat_lon(0, 0) {}
  lat_lon(double lat, double lon)
      : lat_(lat),
        lon_(lon),
        x_(std::cos(lat * radian) * std::cos(lon * radian)),
        y_(std::cos(lat * radian) * std::sin(lon * radian)),
        z_(std::sin(lat * radian)) {}

  double lat() const { return lat_; }
  double lon() const { return lon_; }

  double kilometres_to(const lat_lon& other) const {
    const double dx = x_ - other.x_;
    const double dy = y_ - other.y_;
    const double dz = z_ - other.z_;
    const double square = dx * dx + dy * dy + dz * dz;
    const double chord = std::sqrt(square);
    // Within 60 km, three terms of the arcsine's series are exact to rounding.
    if (square < 1e-4) return earth_radius_km * chord * (1 + square * (1.0 / 24 + square * (3.0 / 640)));
    return 2 * earth_radius_km * std::asin(std::min(chord / 2, 1.0));
  }

  /// The point of the great circle above that fraction of the chord.
  lat_lon toward(const lat_lon& other, double fraction) const {
    const double x = std::lerp(x_, other.x_, fraction);
    const double y = std::lerp(y_, other.y_, fraction);
    const double z = std::lerp(z_, other.z_, fraction);
    return {std::atan2(z, std::hypot(x, y)) / radian, std::atan2(y, x) / radian};
  }

  friend bool operator==(const lat_lon&, const lat_lon&) = default;

 private:
  static constexpr double radian = std::numbers::pi / 180;
  double lat_, lon_, x_, y_, z_;
};

/// Minutes along the great circle at a steady speed.
struct great_circle {
  using place = lat_lon;
  static constexpr bool symmetric = true;
  static constexpr bool triangular = true;
  double km_per_hour = 17;
  double operator()(const lat_lon& from, const lat_lon& to) const {
    return from.kilometres_to(to) * (60 / km_per_hour);
  }
  static lat_lon toward(const lat_lon& from, const lat_lon& to, double fraction) {
    return from.toward(to, fraction);
  }
};

}  // namespace routecast
