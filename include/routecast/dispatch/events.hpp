// The events that a dispatcher accepts.
#pragma once

#include <optional>
#include <variant>

#include "routecast/model/request.hpp"
#include "routecast/model/vehicle.hpp"

namespace routecast {

/// Only time has passed.
struct tick {};

/// Withdraws a request. It is valid until the rider has boarded.
struct cancellation {
  request_id request = 0;
};

/// The rider was not there, though the plan may have them aboard by now.
struct no_show {
  request_id request = 0;
};

/// The vehicle is delayed by `length`: on its current leg, or at its current place.
struct delay {
  vehicle_id vehicle = 0;
  double length = 0;
};

/// The vehicle is here now, and has not reached the stop that it was driving to.
template <class Place>
struct position_report {
  vehicle_id vehicle = 0;
  Place place{};
  std::optional<double> battery_level{};
};

/// The vehicle leaves service at `place`, which is estimated if absent. Its riders wait there.
template <class Place>
struct breakdown {
  vehicle_id vehicle = 0;
  std::optional<Place> place{};
};

template <class Place>
struct vehicle_joins {
  routecast::vehicle<Place> vehicle{};
  vehicle_id as = none;  ///< the id of one whose service has ended; by default a new one
};

/// The vehicle delivers the riders aboard, releases its other requests, and drives to its end depot.
struct vehicle_leaves {
  vehicle_id vehicle = 0;
};

/// A `request` is a booking, for now or in advance.
template <class Place>
using event = std::variant<tick, request<Place>, cancellation, no_show, delay, position_report<Place>,
                           breakdown<Place>, vehicle_joins<Place>, vehicle_leaves>;

template <class Place>
struct timed_event {
  double time = 0;
  routecast::event<Place> event{};
};

}  // namespace routecast
