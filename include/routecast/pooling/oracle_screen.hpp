#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "routecast/cost/oracle.hpp"
#include "routecast/pooling/trip_screen.hpp"

namespace routecast {

/// The travel times between the nodes of a table.
struct table_legs {
  const trip_table* table = nullptr;
  double operator()(std::size_t from, std::size_t to) const { return table->leg(from, to); }
};

/// Adapts a CostOracle to a screen. The oracle ignores time windows and capacity: it estimates the shortest
/// path through the trip's stops, which is compared with the trip's limits on time, range and cost.
template <CostOracle<std::span<const ride<std::size_t>>, table_legs> Oracle>
struct oracle_screen {
  Oracle oracle{};
  /// A trip with more riders and requests than this is searched without calling the oracle.
  int most_jobs = 10;

  double operator()(const trip_candidate& candidate, double cutoff) const {
    if (!(candidate.lower < cutoff)) return 0;
    const trip_table& table = *candidate.table;
    const job_set jobs = candidate.requests() | table.aboard;
    if (candidate.inserted_cost() < cutoff || std::popcount(jobs) > most_jobs) return 1;

    std::array<ride<std::size_t>, max_trip_jobs> rides{};
    std::size_t count = 0;
    double latest_departure = -infinity;
    double service = 0;
    double driving_budget = cutoff - table.fixed_cost;
    for_each_bit(jobs, [&](std::size_t job) {
      const auto& pickup = table.nodes[2 * job];
      const auto& dropoff = table.nodes[2 * job + 1];
      const bool aboard = (table.aboard & job_bit(job)) != 0;
      rides[count++] = {aboard ? 2 * job + 1 : 2 * job, 2 * job + 1};
      const double deadline =
          std::min(dropoff.latest, pickup.latest + pickup.service + table.jobs[job].max_ride);
      latest_departure = std::max(latest_departure, deadline + dropoff.service);
      service += pickup.service + dropoff.service;
      driving_budget -= aboard ? 0 : table.bound_added_cost(job);
    });
    double max_driving = std::min(table.range, latest_departure - table.ready() - service);
    if (table.driving_weight > 0) max_driving = std::min(max_driving, driving_budget / table.driving_weight);

    const cost_estimate drive =
        oracle(std::span<const ride<std::size_t>>(rides.data(), count), table_legs{&table}, std::size_t{0});
    if (drive.lower > max_driving || drive.lower == infinity) return 0;
    if (drive.upper <= max_driving || drive.upper == infinity) return 1;
    return (max_driving - drive.lower) / (drive.upper - drive.lower);
  }
};

}  // namespace routecast
