// Random trips for one vehicle, and their optimum by brute force on the model's own types.
#pragma once

#include <algorithm>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/pooling/vehicle_table.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace test {

/// One vehicle, available at time 1, with the first requests aboard. With `has_late_windows`, some windows
/// are not yet open.
inline rc::problem<rc::euclidean> generate_trip_problem(rc::random_engine& random, std::size_t aboard,
                                                        std::size_t requests, bool has_late_windows) {
  const auto draw_point = [&] { return rc::point{random.uniform(0, 6), random.uniform(0, 6)}; };
  rc::problem<rc::euclidean> trip{
      .depots = {{draw_point(), {0, random.uniform(25, 60)}}},
      .weights = {random.uniform(0.1, 1), random.chance(0.2) ? 0 : random.uniform()}};
  auto& vehicle = trip.vehicles.emplace_back(draw_point(), static_cast<int>(aboard + random.between(1, 3)));
  vehicle.fixed_cost = random.uniform();
  if (random.chance(0.3)) vehicle.end_depots = {0};
  if (random.chance(0.3)) vehicle.battery = {.capacity = 2 * random.uniform(15, 30), .drain = 2};
  for (std::size_t r = 0; r < aboard + requests; ++r) {
    const double opens = has_late_windows && random.chance(0.5) ? random.uniform(0, 12) : 0;
    trip.requests.push_back({{draw_point(), {opens, opens + random.uniform(6, 25)}, random.uniform(0.2, 0.6)},
                             {draw_point(), {}, 0.4},
                             r >= aboard && random.chance(0.2) ? 2 : 1,
                             random.uniform(6, 22)});
    if (r < aboard) vehicle.aboard.push_back({r, 0});
  }
  return trip;
}

/// Request r is job r + 1.
inline rc::vehicle_table<rc::euclidean> make_table(const rc::problem<rc::euclidean>& trip) {
  const auto& vehicle = trip.vehicles[0];
  rc::vehicle_table<rc::euclidean> table;
  table.reset(trip, vehicle, 0, 1, vehicle.battery.initial_level(), trip.requests.size(),
              [&](rc::request_id r) -> const auto& { return trip.requests[r]; });
  for (std::size_t r = vehicle.aboard.size(); r < trip.requests.size(); ++r) table.add(r, trip.requests[r]);
  return table;
}

inline rc::job_set get_request_jobs(const rc::trip_table& table) {
  return (rc::job_bit(table.jobs.size()) - 2) & ~table.aboard;
}

/// Tries every order of the stops.
class brute_force_solver {
 public:
  explicit brute_force_solver(const rc::problem<rc::euclidean>& trip)
      : trip_(trip),
        vehicle_(trip.vehicles[0]),
        stage_(trip.requests.size()),
        boarded_(trip.requests.size()) {
    std::fill_n(stage_.begin(), vehicle_.aboard.size(), 1);
  }

  double find_min_cost() {
    return search_from(vehicle_.start, 1, 0, static_cast<int>(vehicle_.aboard.size())) + vehicle_.fixed_cost;
  }

 private:
  double search_from(rc::point here, double time, double driving, int load) {
    if (std::ranges::count(stage_, 2) == std::ssize(stage_)) {
      const double time_to_depot =
          vehicle_.end_depots.empty() ? 0 : trip_.travel(here, trip_.depots[0].place);
      const bool is_late =
          !vehicle_.end_depots.empty() && time + time_to_depot > trip_.depots[0].window.latest;
      const bool exceeds_range =
          (driving + time_to_depot) * vehicle_.battery.drain > vehicle_.battery.capacity;
      return is_late || exceeds_range ? rc::infinity : trip_.weights.driving * (driving + time_to_depot);
    }
    double best = rc::infinity;
    for (std::size_t r = 0; r < stage_.size(); ++r) {
      const auto& request = trip_.requests[r];
      const bool is_pickup = stage_[r] == 0;
      const auto& stop = is_pickup ? request.pickup : request.dropoff;
      const double leg = trip_.travel(here, stop.place);
      const double begin = std::max(time + leg, stop.window.earliest);
      const int carried = load + (is_pickup ? request.load[0] : -request.load[0]);
      if (stage_[r] == 2 || begin > stop.window.latest || carried > vehicle_.capacity[0]) continue;
      if (!is_pickup && begin - boarded_[r] > request.max_ride) continue;
      if (is_pickup) boarded_[r] = begin + stop.service;
      const double delay = is_pickup ? 0 : trip_.weights.excess_ride * (begin - get_ideal_dropoff(r));
      ++stage_[r];
      best = std::min(best, delay + search_from(stop.place, begin + stop.service, driving + leg, carried));
      --stage_[r];
    }
    return best;
  }

  double get_ideal_dropoff(std::size_t r) const {
    const auto& [pickup, dropoff] = std::tie(trip_.requests[r].pickup, trip_.requests[r].dropoff);
    if (r < vehicle_.aboard.size()) return 1 + trip_.travel(vehicle_.start, dropoff.place);
    return pickup.window.earliest + pickup.service + trip_.travel(pickup.place, dropoff.place);
  }

  const rc::problem<rc::euclidean>& trip_;
  const rc::vehicle<rc::point>& vehicle_;
  std::vector<int> stage_;  // 0 waiting, 1 aboard, 2 delivered
  std::vector<double> boarded_;
};

}  // namespace test
