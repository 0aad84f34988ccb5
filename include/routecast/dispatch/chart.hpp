#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

#include "routecast/metric/great_circle.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/metric/metric.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// Returns `place` in the plane of a `LocatedMetric`, with least distortion at `centre`. A metric without
/// geometry maps every place to one point, which prunes nothing.
template <Metric M>
point chart(const M& travel, const typename M::place& centre, const typename M::place& place) {
  if constexpr (LocatedMetric<M>) {
    return travel.locate(place);
  } else if constexpr (std::same_as<M, euclidean> || std::same_as<M, manhattan>) {
    return place;
  } else if constexpr (std::same_as<M, great_circle>) {
    // The orthographic projection, which shortens every distance on the globe.
    constexpr double radian = std::numbers::pi / 180;
    const double lat = place.lat() * radian;
    const double middle = centre.lat() * radian;
    const double east = (place.lon() - centre.lon()) * radian;
    const double radius = earth_radius_km * 60 / travel.km_per_hour;
    return {radius * std::cos(lat) * std::sin(east),
            radius * (std::cos(middle) * std::sin(lat) - std::sin(middle) * std::cos(lat) * std::cos(east))};
  } else if constexpr (std::same_as<M, matrix>) {
    const great_circle* between = travel.computed_by();
    return between != nullptr ? chart(*between, *travel.position(centre), *travel.position(place)) : point{};
  } else {
    return {};
  }
}

}  // namespace routecast
