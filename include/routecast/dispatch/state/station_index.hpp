#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/chart.hpp"
#include "routecast/metric/point_grid.hpp"
#include "routecast/model/problem.hpp"

namespace routecast {

struct timed_station {
  double time = infinity;
  std::size_t station = none;
};

/// A spatial index of a setting's usable stations.
template <Metric M>
class station_index {
 public:
  using place = typename M::place;

  station_index(const problem<M>& setting, place centre) : centre_(std::move(centre)) {
    for (std::size_t s = 0; s < setting.stations.size(); ++s) {
      if (!setting.stations[s].usable()) continue;
      usable_.push_back(s);
      grid_.set(s, chart(setting.travel, centre_, setting.stations[s].place));
    }
  }

  bool empty() const { return usable_.empty(); }
  bool few() const { return usable_.size() <= point_grid::few; }

  /// Returns the station with the least finite `time_of(station, min_time)`. That time is at least `leaves`
  /// plus the travel time from `from`, and may be infinity if it is over `min_time`.
  template <class TimeOf>
  timed_station soonest(const M& travel, const place& from, double leaves, TimeOf&& time_of) const {
    timed_station best;
    const auto consider = [&](std::size_t s) {
      const double time = time_of(s, best.time);
      if (time < infinity && std::pair(time, s) < std::pair(best.time, best.station)) best = {time, s};
      return time;
    };
    if (few()) {
      std::ranges::for_each(usable_, consider);
    } else {
      point_grid::ranking found;
      grid_.nearest(chart(travel, centre_, from), leaves, 1, consider, found);
    }
    return best;
  }

 private:
  place centre_;
  std::vector<std::size_t> usable_;
  point_grid grid_;
};

}  // namespace routecast
