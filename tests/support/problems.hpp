// Small problems for tests, all on one metric type so that they share their compiled code.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/model/check.hpp"

namespace rc = routecast;

namespace test {

using problem = rc::problem<rc::matrix>;

/// Places 0 to 500 on a line, and one van at 0.
inline problem on_a_line() {
  static const rc::matrix line = [] {
    constexpr std::size_t size = 501;
    std::vector<double> times;
    for (std::size_t from = 0; from < size; ++from) {
      for (std::size_t to = 0; to < size; ++to)
        times.push_back(static_cast<double>(std::max(from, to) - std::min(from, to)));
    }
    return rc::matrix(size, std::move(times));
  }();
  return {.travel = line, .vehicles = {{.start = 0}}};
}

inline rc::request<std::size_t> trip(std::size_t from, std::size_t to) { return {{from}, {to}}; }

struct ingredients {
  std::size_t requests = 6;
  std::size_t vehicles = 2;
  bool rides = false;      ///< ride and duration limits, and a cost on excess ride time
  bool battery = false;    ///< with stations of different rates, and a choice of depots
  bool triangular = true;  ///< otherwise noisy, asymmetric and with holes
  bool live = false;       ///< riders aboard, a committed stop and an optional request
};

inline rc::matrix random_matrix(std::size_t size, bool triangular, rc::random_engine& random) {
  std::vector<double> x(size), y(size), times;
  for (std::size_t k = 0; k < size; ++k) {
    x[k] = random.uniform(0, 20);
    y[k] = random.uniform(0, 20);
  }
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t to = 0; to < size; ++to) {
      double time = std::hypot(x[from] - x[to], y[from] - y[to]);
      // The first few places are depots, which stay reachable.
      if (!triangular && from != to)
        time = from > 2 && to > 2 && random.chance(0.08) ? rc::infinity : time * random.uniform(0.3, 2);
      times.push_back(time);
    }
  }
  return {size, std::move(times)};
}

inline problem random_problem(const ingredients& with, rc::random_engine& random) {
  problem made{random_matrix(6 + 2 * with.requests, with.triangular, random)};
  const double horizon = 30.0 * static_cast<double>(with.requests) / static_cast<double>(with.vehicles) + 40;
  for (std::size_t r = 0; r < with.requests; ++r) {
    rc::request<std::size_t> request{
        {6 + 2 * r, {}, random.uniform(0, 2)}, {7 + 2 * r, {}, 1}, {1, random.chance(0.3) ? 1 : 0}};
    const double opens = random.uniform(20, horizon);
    (random.chance(0.5) ? request.pickup : request.dropoff).window = {opens, opens + random.uniform(5, 40)};
    if (with.rides) request.max_ride = random.uniform(25, 60);
    made.requests.push_back(request);
  }
  made.depots = {{0, {0, horizon + 150}}};
  if (with.rides) made.weights = {0.75, 0.25};
  if (with.battery) {
    made.depots = {{0, {0, horizon + 150}, 1}, {1, {0, horizon + 120}, with.vehicles}, {2, {}, 1}};
    for (std::size_t s = 3; s < 6; ++s)
      made.stations.push_back({s, random.uniform(0.5, 4), {}, random.uniform(0, 1), s - 2});
  }
  for (std::size_t v = 0; v < with.vehicles; ++v) {
    rc::vehicle<std::size_t> vehicle{.start = v % 3,
                                     .capacity = {3, 1},
                                     .shift = {random.uniform(0, 5)},
                                     .fixed_cost = random.uniform(0, 5)};
    if (random.chance(0.7))
      vehicle.end_depots = with.battery ? std::vector<std::size_t>{0, 1, 2} : std::vector<std::size_t>{0};
    if (with.rides && random.chance(0.5)) vehicle.max_duration = random.uniform(0.7, 1.2) * horizon + 40;
    if (with.battery)
      vehicle.battery = {60,
                         1,
                         random.uniform(45, 60),
                         random.uniform(0, 15),
                         random.chance(0.2) ? 2.0 : 0,
                         random.chance(0.2)};
    made.vehicles.push_back(vehicle);
  }
  if (with.live) {
    made.requests[0] = {{6}, {0}};
    made.requests[1] = {{0}, {1}};
    made.vehicles[0].aboard = {{0, 0}};
    made.vehicles[0].committed = {{rc::stop_kind::pickup, 1}};
    made.vehicles[0].battery.must_reach_station = false;
    made.vehicles[0].battery.final_level = 0;
    made.vehicles[0].end_depots.clear();
    made.requests[2].penalty = random.uniform(0, 30);
  }
  return made;
}

inline const std::string no_faults;

/// The checker's messages, so that a failed test shows them.
template <class M>
std::string faults(const rc::problem<M>& problem, const rc::plan& plan) {
  std::string text;
  for (const auto& violation : rc::check(problem, plan).violations) text += violation.message + "; ";
  return text;
}

}  // namespace test
