#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "routecast/pooling/learned_screen.hpp"

namespace routecast {

enum class screen_kind : std::uint8_t { none, bounds, heuristic, learned };

inline constexpr std::array<std::string_view, 4> screen_names{"none", "bounds", "heuristic", "learned"};

/// One of the four built-in screens, selected at run time.
struct chosen_screen {
  screen_kind kind = screen_kind::heuristic;

  bool decisive() const { return kind != screen_kind::learned; }

  double operator()(const trip_candidate& candidate, double cutoff) const {
    if (kind == screen_kind::none) return no_screen{}(candidate, cutoff);
    if (kind == screen_kind::bounds) return bounds_screen{}(candidate, cutoff);
    if (kind == screen_kind::heuristic) return heuristic_screen{}(candidate, cutoff);
    return learned_screen{}(candidate, cutoff);
  }
};

}  // namespace routecast
