#pragma once

#include <vector>

#include "routecast/metric/metric.hpp"
#include "routecast/model/request.hpp"
#include "routecast/model/sites.hpp"
#include "routecast/model/vehicle.hpp"

namespace routecast {

/// What a plan costs. Serving every required request always comes first.
struct cost_weights {
  double driving = 1;
  double excess_ride = 0;        ///< ride time beyond the direct drive
  bool fewest_vehicles = false;  ///< use as few vehicles as possible, whatever the cost
};

/// A fleet and its work. All times are in the metric's unit.
template <Metric M>
struct problem {
  using place = typename M::place;

  M travel{};
  std::vector<request<place>> requests{};
  std::vector<vehicle<place>> vehicles{};
  std::vector<depot<place>> depots{};
  std::vector<station<place>> stations{};
  cost_weights weights{};
};

template <Metric M>
problem(M) -> problem<M>;

}  // namespace routecast
