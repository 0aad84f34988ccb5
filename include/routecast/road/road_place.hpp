#pragma once

#include <cstdint>
#include <string>

#include "routecast/road/road_graph.hpp"

namespace routecast {

/// A position with its point on one road network, from `road_network::snap`. One with neither a node nor an
/// edge is off the network, and has no route to or from any other.
struct road_place {
  geo_point position{};  ///< as it was given
  std::uint32_t node = none;
  std::uint32_t edge = none;  ///< if it is between two nodes
  float fraction = 0;         ///< of that edge's length

  double lat() const { return position.lat; }
  double lon() const { return position.lon; }
  bool is_on_network() const { return node != none || edge != none; }
  friend bool operator==(const road_place&, const road_place&) = default;
};

/// What `road_network::snap` found for a position.
struct snapped_place {
  road_place place{};
  double metres = 0;          ///< from the position to the nearest road
  bool is_too_far = false;    ///< then `place` is off the network
  bool is_connected = false;  ///< it has routes to and from the largest connected part of the network
};

/// Returns where a position that is not connected lies, as in "312 m from the nearest road".
inline std::string describe(const snapped_place& snapped) {
  if (snapped.is_too_far) return fmt::format("{:.0f} m from the nearest road", snapped.metres);
  return fmt::format("{:.0f} m from a road that is cut off from the rest of the network", snapped.metres);
}

/// Returns the note for positions that snapping has moved by up to `max_metres`.
inline std::string describe_snapping(double max_metres) {
  return fmt::format("Positions are moved to the nearest point of a road, by up to {:.0f} m.", max_metres);
}

/// How far a position may be from a road, unless the caller sets another limit.
inline constexpr double default_max_snap_metres = 250;

}  // namespace routecast
