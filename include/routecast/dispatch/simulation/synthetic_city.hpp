#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/dispatch/city.hpp"

namespace routecast {

/// A generated city, about 8 km across: a busy centre and a few districts, with two demand peaks a day.
class synthetic_city {
 public:
  explicit synthetic_city(std::uint64_t seed) : random_(seed) {
    for (std::size_t k = 1; k < districts_.size(); ++k)
      districts_[k] = {random_.uniform(-3, 3), random_.uniform(-3, 3)};
  }

  /// A 22 kW station with two plugs in each district.
  std::vector<station<lat_lon>> stations() const {
    std::vector<station<lat_lon>> result;
    result.reserve(districts_.size());
    for (const auto& [north, east] : districts_)
      result.push_back({.place = at(north, east), .rate = 22.0 / 60, .plugs = 2});
    return result;
  }

  /// Trips booked at whole seconds within `hours`, in order; the first is at time 0.
  std::vector<trip> trips(std::size_t count, double hours = 24) {
    std::vector<double> times;
    while (times.size() < count) {
      const double hour = times.empty() ? 0 : random_.uniform(0, hours);
      if (random_.chance(get_demand_rate(std::fmod(hour, 24)))) times.push_back(std::floor(3600 * hour) / 60);
    }
    std::ranges::sort(times);
    std::vector<trip> result;
    result.reserve(count);
    for (const double time : times) {
      result.push_back(
          {std::to_string(result.size() + 1), time, draw_place(), draw_place(), random_.chance(0.8) ? 1 : 2});
    }
    return result;
  }

 private:
  static lat_lon at(double km_north, double km_east) {
    const auto rounded = [](double degrees) { return std::round(degrees * 1e6) / 1e6; };
    return {rounded(45 + km_north / 111.2), rounded(5 + km_east / 78.6)};
  }

  static double get_demand_rate(double hour) {
    const auto peak = [&](double centre) { return std::exp(-(hour - centre) * (hour - centre) / 8); };
    return 0.2 + 0.6 * peak(8) + 0.8 * peak(18);
  }

  lat_lon draw_place() {
    const auto& [north, east] = districts_[random_.chance(0.3) ? 0 : random_.below(districts_.size())];
    const double km_north = north + 0.7 * random_.normal();
    return at(km_north, east + 0.7 * random_.normal());
  }

  random_engine random_;
  std::array<std::array<double, 2>, 5> districts_{};
};

}  // namespace routecast
