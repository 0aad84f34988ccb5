#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/dispatch/simulate.hpp"

namespace routecast {

/// The requests whose direct drives take from `shortest` to `longest`.
struct length_band {
  double shortest = 0;
  double longest = 0;
  std::size_t requests = 0;
  std::size_t refused = 0;
};

struct run_summary {
  std::size_t requests = 0;
  std::size_t served = 0;
  double mean_wait = 0;    ///< from booking to pickup
  double mean_detour = 0;  ///< ride time beyond the direct drive
  double driving = 0;
  double charging = 0;
  std::size_t charges = 0;
  /// Vehicles that end with too little charge to drive two trips of the mean length.
  std::size_t flat_batteries = 0;
  seconds median_latency{};
  seconds latency_99{};                  ///< within which 99% of requests were answered
  std::vector<length_band> by_length{};  ///< the fifths of the requests, from the shortest trips up
};

/// `trips` holds each request's direct drive, and whether it was accepted.
inline std::vector<length_band> refusals_by_length(std::vector<std::pair<double, bool>> trips) {
  std::ranges::sort(trips);
  std::vector<length_band> bands(std::min<std::size_t>(5, trips.size()));
  for (std::size_t k = 0; k < trips.size(); ++k) {
    length_band& band = bands[k * bands.size() / trips.size()];
    if (band.requests++ == 0) band.shortest = trips[k].first;
    band.longest = trips[k].first;
    band.refused += trips[k].second ? 0U : 1U;
  }
  return bands;
}

template <Metric M>
run_summary summarise(const scenario<M>& scenario, const run_log<typename M::place>& log) {
  run_summary summary{.requests = log.replies.size()};
  if (summary.requests == 0) return summary;
  const auto direct = [&](const auto& request) {
    return scenario.setting.travel(request.pickup.place, request.dropoff.place);
  };
  // A trip with no direct way has no length to measure a detour against.
  const auto length = [&](const auto& request) { return direct(request) < infinity ? direct(request) : 0; };
  double mean_trip = 0;
  std::vector<std::pair<double, bool>> trips;
  for (const auto& booking : scenario.bookings) {
    trips.emplace_back(direct(booking.request), log.replies[trips.size()].accepted);
    mean_trip += length(booking.request) / static_cast<double>(summary.requests);
  }
  summary.by_length = refusals_by_length(std::move(trips));
  // A rider who changes vehicles is picked up twice, and one who does not show is never dropped off.
  std::vector<time_window> rides(summary.requests, {infinity, infinity});
  for (const auto& stops : log.vehicles) {
    for (std::size_t k = 1; k < stops.size(); ++k) {
      const stop& stop = stops[k].stop;
      const double leg = scenario.setting.travel(stops[k - 1].place, stops[k].place);
      summary.driving += stop.kind != stop_kind::start && leg < infinity ? leg : 0;
      summary.charging += stop.charge_time;
      summary.charges += stop.kind == stop_kind::charge ? 1U : 0U;
      if (stop.kind == stop_kind::pickup)
        rides[stop.id].earliest = std::min(rides[stop.id].earliest, stop.begin);
      if (stop.kind == stop_kind::dropoff) rides[stop.id].latest = stop.begin;
    }
    if (stops.back().vehicle >= scenario.setting.vehicles.size()) continue;
    const double drain = scenario.setting.vehicles[stops.back().vehicle].battery.drain;
    summary.flat_batteries += stops.back().battery_level < 2 * mean_trip * drain ? 1U : 0U;
  }
  for (request_id r = 0; r < rides.size(); ++r) {
    if (rides[r].latest == infinity) continue;
    const auto& [time, request] = scenario.bookings[r];
    ++summary.served;
    summary.mean_wait += rides[r].earliest - time;
    summary.mean_detour += rides[r].latest - rides[r].earliest - request.pickup.service - length(request);
  }
  summary.mean_wait /= static_cast<double>(std::max<std::size_t>(1, summary.served));
  summary.mean_detour =
      std::max(0.0, summary.mean_detour) / static_cast<double>(std::max<std::size_t>(1, summary.served));
  std::vector<seconds> latencies(summary.requests);
  std::ranges::transform(log.replies, latencies.begin(), [](const auto& reply) { return reply.latency; });
  std::ranges::sort(latencies);
  summary.median_latency = latencies[(latencies.size() - 1) / 2];
  summary.latency_99 = latencies[(99 * latencies.size() + 99) / 100 - 1];
  return summary;
}

}  // namespace routecast
