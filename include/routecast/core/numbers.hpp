#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "routecast/core/requirements.hpp"

namespace routecast {

/// No limit on a time, an amount or a cost; as a travel time, no way through.
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// No limit on a count.
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Requests, vehicles, stations and depots are named by their position in the problem's lists.
using request_id = std::size_t;
using vehicle_id = std::size_t;

/// The id or position of nothing.
inline constexpr std::size_t none = std::numeric_limits<std::uint32_t>::max();

}  // namespace routecast
