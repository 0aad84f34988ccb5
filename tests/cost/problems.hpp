// Random problems, and answers to them that share no code with the solvers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/cost/request_set.hpp"
#include "routecast/metric/matrix.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace test {

/// Asymmetric and non-metric. The last two places are the start and the end.
struct matrix_problem {
  rc::matrix times;
  std::vector<rc::ride<std::size_t>> requests;
  std::vector<rc::rider_aboard<std::size_t>> riders;
  rc::path_ends<std::size_t> ends;
  double capacity = rc::infinity;

  matrix_problem(std::size_t count, std::size_t aboard, double blocked, rc::random_engine& random) {
    const std::size_t places = 2 * count + aboard + 2;
    std::vector<double> cells(places * places);
    for (double& cell : cells)
      cell = random.chance(blocked) ? rc::infinity : static_cast<double>(random.below(1000));
    times = {places, cells};
    const auto load = [&] { return static_cast<double>(random.between(1, 3)); };
    for (std::size_t at = 0; at < count; ++at) requests.push_back({at, count + at, load()});
    for (std::size_t at = 0; at < aboard; ++at) riders.push_back({2 * count + at, load()});
    if (random.chance(0.5)) ends.start = places - 2;
    if (random.chance(0.5)) ends.end = places - 1;
  }

  rc::route_terms<std::size_t> terms() const { return {ends.start, ends.end, capacity, riders}; }

  /// Infinite unless the stops serve everyone, in order and within the capacity.
  double cost_of(const std::vector<rc::request_stop>& stops) const {
    std::vector<int> stage(requests.size());
    stage.resize(requests.size() + riders.size(), 1);
    double load = 0;
    for (const auto& rider : riders) load += rider.load;
    double cost = 0;
    auto at = ends.start;
    for (const auto [job, pickup] : stops) {
      if (load > capacity || stage.at(job)++ != (pickup ? 0 : 1)) return rc::infinity;
      const auto ride = job < requests.size()
                            ? requests[job]
                            : rc::ride<std::size_t>{0, riders[job - requests.size()].dropoff,
                                                    riders[job - requests.size()].load};
      const std::size_t place = pickup ? ride.pickup : ride.dropoff;
      load += pickup ? ride.load : -ride.load;
      cost += at ? times(*at, place) : 0;
      at = place;
    }
    if (std::ranges::count(stage, 2) != std::ssize(stage)) return rc::infinity;
    return cost + (at && ends.end ? times(*at, *ends.end) : 0);
  }

  double brute_force() const {
    std::vector<std::size_t> jobs(requests.size() + riders.size());
    std::iota(jobs.begin(), jobs.end(), std::size_t{0});
    for (std::size_t job = 0; job < requests.size(); ++job) jobs.push_back(job);
    std::ranges::sort(jobs);
    double best = rc::infinity;
    std::vector<rc::request_stop> stops;
    do {
      stops.clear();
      for (auto job = jobs.begin(); job != jobs.end(); ++job)
        stops.push_back({*job, *job < requests.size() && std::find(jobs.begin(), job, *job) == job});
      best = std::min(best, cost_of(stops));
    } while (std::next_permutation(jobs.begin(), jobs.end()));
    return best;
  }
};

}  // namespace test
