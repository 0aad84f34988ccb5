#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string_view>

#include "routecast/pooling/trip_screen.hpp"

namespace routecast {

inline constexpr std::array<std::string_view, 20> trip_feature_names{"jobs",
                                                                     "requests",
                                                                     "fits",
                                                                     "best_margin",
                                                                     "best_lateness",
                                                                     "cheapest_margin",
                                                                     "cheapest_lateness",
                                                                     "bound_margin",
                                                                     "pickup_spare",
                                                                     "least_spare",
                                                                     "mean_spare",
                                                                     "ride_spare",
                                                                     "seats_left",
                                                                     "added_cost",
                                                                     "service",
                                                                     "delay_share",
                                                                     "parent_steps",
                                                                     "stops_passed",
                                                                     "stops_after",
                                                                     "direct"};

using trip_row = std::array<double, trip_feature_names.size()>;

/// Returns the features of `candidate` and `cutoff`, in the order of `trip_feature_names`. All are
/// dimensionless: times are relative to the mean time between stops, and a softsign maps them into (-1, 1).
inline trip_row trip_features(const trip_candidate& candidate, double cutoff) {
  const trip_table& table = *candidate.table;
  const pooled_trip& parent = candidate.parent->trip();
  const auto& job = table.jobs[candidate.job];
  const auto& pickup = table.nodes[2 * candidate.job];
  const auto& [best, cheapest] = candidate.inserted;
  const double jobs = std::popcount(candidate.requests() | table.aboard);
  const double stops = static_cast<double>(parent.order.nodes().size() + 2);
  const double step =
      1e-100 + pickup.service + (candidate.parent->driving() + std::min(job.direct, 1e13)) / stops;
  const double weight = 1e-100 + table.driving_weight + table.delay_weight * jobs / 2;

  // NaN, from a difference of two infinities, is mapped to the maximum.
  const auto softsign = [](double amount, double unit) {
    amount = std::max(-1e100, std::min(1e100, amount));
    return amount / (std::abs(amount) + unit);
  };
  const auto time = [&](double amount) { return softsign(amount, step); };
  const auto cost = [&](double amount) { return softsign(amount, step * weight); };
  const auto [min_slack, mean_slack] = candidate.parent->get_slack_summary(10 * step);
  return {softsign(jobs, 6),
          softsign(std::popcount(candidate.requests()), 3),
          best.fits() ? 1.0 : 0.0,
          cost(cutoff - best.cost),
          time(best.lateness),
          cost(cutoff - cheapest.cost),
          time(cheapest.lateness),
          cost((cutoff - candidate.lower) / 2),
          time((pickup.latest - table.get_earliest_pickup(candidate.job)) / 2),
          time(min_slack),
          time(mean_slack / 2),
          time((job.max_ride - job.direct) / 2),
          softsign(candidate.parent->get_min_free_seats() - job.load[0] + 0.5, 2),
          cost((cheapest.cost - parent.cost) / 2),
          pickup.service / step,
          table.delay_weight * jobs / 2 / weight,
          softsign(std::sqrt(static_cast<double>(parent.steps)), stops),
          softsign(cheapest.before_dropoff - cheapest.before_pickup, 3),
          softsign(stops - 2 - cheapest.before_dropoff, 2),
          time(job.direct / 4)};
}

}  // namespace routecast
