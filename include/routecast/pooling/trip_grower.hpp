#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "routecast/pooling/graph_limits.hpp"
#include "routecast/pooling/top_k_trip_selector.hpp"

namespace routecast {

namespace detail {

/// A hash map from job sets to lower bounds on their cost. Open addressing avoids an allocation per entry.
class bounds_by_set {
 public:
  void reset(std::size_t max_size) { slots_.assign(std::bit_ceil(2 * max_size + 1), {}); }

  bool contains(job_set set) const { return slots_[find_slot(set)].set == set; }
  /// Returns `-infinity` for a set that is absent.
  double operator[](job_set set) const { return slots_[find_slot(set)].bound; }
  void assign(job_set set, double bound) { slots_[find_slot(set)] = {set, bound}; }

 private:
  static constexpr job_set empty_key = 1;  // there is no job 0

  struct slot {
    job_set set = empty_key;
    double bound = -infinity;
  };

  std::size_t find_slot(job_set set) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = ((set * std::uint64_t{0x9e3779b97f4a7c15U}) >> 40U) & mask;
    while (slots_[index].set != set && slots_[index].set != empty_key) index = (index + 1) & mask;
    return index;
  }

  std::vector<slot> slots_;
};

}  // namespace detail

/// The estimated value to the fleet of serving each job of a table.
using job_prices = std::array<double, max_trip_jobs + 1>;

/// Grows one vehicle's trips a request at a time, and keeps its working memory between calls.
///
/// A candidate is a kept trip and one more request that is pairwise compatible with all of its requests.
/// Candidates of one size are ranked by their cost minus the prices of their requests.
class trip_grower {
 public:
  /// Appends to `trips`, which holds the trips that are already known.
  template <class Screen, class Rules = no_trip_rules>
  void operator()(const trip_table& table, const job_prices& prices, std::vector<pooled_trip>& trips,
                  const graph_limits& limits, top_k_trip_selector<Screen>& selector, random_engine& random,
                  Rules&& rules = {}) {
    find_compatible_pairs(table);
    const std::size_t steps_before = selector.counts().steps;
    int largest = 0;
    for (const pooled_trip& trip : trips) largest = std::max(largest, std::popcount(trip.requests));
    previous_bounds_.reset(0);
    for (int size = 1; size <= largest + 1; ++size) {
      list_candidates(table, prices, trips, size);
      const bool over_budget = selector.counts().steps - steps_before >= limits.vehicle_steps;
      for (const auto& selected :
           selector(candidates_, limits.trips_kept, over_budget ? 0 : limits.search_steps, random, rules)) {
        trips.push_back(selected.trip);
        largest = std::max(largest, size);
      }
      for (const trip_candidate& candidate : candidates_)
        current_bounds_.assign(candidate.requests(), candidate.lower);
      std::swap(previous_bounds_, current_bounds_);
    }
  }

 private:
  void find_compatible_pairs(const trip_table& table) {
    requests_ = 0;
    for (std::size_t job = 1; job < table.jobs.size(); ++job) {
      if ((table.aboard & job_bit(job)) != 0) continue;
      compatible_jobs_[job] = 0;
      least_added_[job] = table.bound_added_cost(job);
      for_each_bit(requests_, [&](std::size_t other) {
        if (!table.can_pick_up_in_order(job, other) && !table.can_pick_up_in_order(other, job)) return;
        compatible_jobs_[job] |= job_bit(other);
        compatible_jobs_[other] |= job_bit(job);
      });
      requests_ |= job_bit(job);
    }
  }

  void list_candidates(const trip_table& table, const job_prices& prices, std::span<const pooled_trip> trips,
                       int size) {
    const auto get_size = [](const pooled_trip& trip) { return std::popcount(trip.requests); };
    const auto parent_count = static_cast<std::size_t>(std::ranges::count(trips, size - 1, get_size));
    if (parents_.size() < parent_count) parents_.resize(parent_count);
    current_bounds_.reset(trips.size() + parent_count * static_cast<std::size_t>(std::popcount(requests_)));
    for (const pooled_trip& trip : trips) {
      if (get_size(trip) == size) current_bounds_.assign(trip.requests, trip.optimal ? trip.cost : -infinity);
    }
    candidates_.clear();
    auto parent = parents_.begin();
    for (const pooled_trip& trip : trips) {
      if (get_size(trip) != size - 1) continue;
      job_set partners = requests_;
      double credit = 0;
      for_each_bit(trip.requests, [&](std::size_t job) {
        partners &= compatible_jobs_[job];
        credit += prices[job];
      });
      const std::size_t previous_count = candidates_.size();
      for_each_bit(partners, [&](std::size_t job) {
        const job_set set = trip.requests | job_bit(job);
        if (current_bounds_.contains(set)) return;
        current_bounds_.assign(set, -infinity);
        double lower = trip.optimal ? trip.cost + least_added_[job] : -infinity;
        for_each_bit(trip.requests, [&](std::size_t other) {
          lower = std::max(lower, previous_bounds_[set ^ job_bit(other)] + least_added_[other]);
        });
        candidates_.push_back({&table, &*parent, job, lower, credit + prices[job]});
      });
      if (candidates_.size() > previous_count) parent++->reset(table, trip);
    }
  }

  job_set requests_ = 0;
  std::array<job_set, max_trip_jobs + 1> compatible_jobs_{};
  std::array<double, max_trip_jobs + 1> least_added_{};
  detail::bounds_by_set previous_bounds_, current_bounds_;
  std::vector<timed_trip> parents_;
  std::vector<trip_candidate> candidates_;
};

}  // namespace routecast
