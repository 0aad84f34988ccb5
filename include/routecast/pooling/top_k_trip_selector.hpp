#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/pooling/trip_screen.hpp"
#include "routecast/pooling/trip_search.hpp"

namespace routecast {

struct screening_options {
  /// The fraction of good trips that the screen may lose. A good trip is one that exact search would keep.
  double loss = 0.02;
  /// Also searches without the screen, to count every good trip that it loses. It changes no decision.
  bool shadow = false;
};

struct screening_counts {
  std::size_t candidates = 0;
  std::size_t searched = 0;
  std::size_t steps = 0;      ///< partial orders that those searches expanded
  std::size_t cut_short = 0;  ///< searches that reached their step limit
  std::size_t kept = 0;
  std::size_t kept_stops = 0;
  std::size_t good = 0;  ///< in shadow mode
  std::size_t lost = 0;  ///< of those

  double loss() const { return good == 0 ? 0 : static_cast<double>(lost) / static_cast<double>(good); }
};

/// Selects the k best candidate trips, searching only those that pass the screen.
///
/// It audits a sample of its calls by exact search, and raises or lowers the screen's threshold as the
/// observed loss is below or above `screening_options::loss`.
template <TripScreen Screen>
class top_k_trip_selector {
 public:
  struct selected_trip {
    std::size_t candidate = 0;
    double value = 0;  ///< the trip's cost minus the candidate's credit
    pooled_trip trip{};
  };

  top_k_trip_selector(Screen screen, const screening_options& options)
      : screen_(std::move(screen)), options_(options), threshold_(options.loss / 2) {}

  /// Returns up to `k` feasible trips, best first. Raises each candidate's `lower` to what its search proved.
  template <class Rules = no_trip_rules>
  std::span<const selected_trip> operator()(std::span<trip_candidate> candidates, std::size_t k,
                                            std::size_t search_steps, random_engine& random,
                                            Rules&& rules = {}) {
    rank_candidates(candidates);
    selected_.clear();
    skipped_.clear();
    for (const auto& [estimate, index] : ranking_) {
      trip_candidate& candidate = candidates[index];
      const double cutoff = get_cutoff(candidate, selected_, k);
      if (screen_(candidate, cutoff) <= threshold_) {
        skipped_.push_back(index);
        continue;
      }
      const pooled_trip trip = search_below(candidate, cutoff, search_steps, rules);
      ++counts_.searched;
      counts_.steps += trip.steps;
      counts_.cut_short += trip.optimal ? 0 : 1;
      if (trip.optimal) candidate.lower = std::max(candidate.lower, std::min(trip.cost, cutoff));
      insert_top_k({index, trip.cost - candidate.credit, trip}, selected_, k);
    }
    counts_.candidates += candidates.size();
    counts_.kept += selected_.size();
    for (const selected_trip& entry : selected_) counts_.kept_stops += entry.trip.order.nodes().size();
    audit(candidates, k, search_steps, random, rules);
    return selected_;
  }

  /// Searches one trip, with no screen.
  template <class Rules = no_trip_rules>
  pooled_trip search(const trip_table& table, job_set requests, const stop_order& initial_order,
                     std::size_t search_steps, Rules&& rules = {}) {
    return search_(table, requests, initial_order, infinity, search_steps, rules);
  }

  const screening_counts& counts() const { return counts_; }

  /// Saves or restores what the audits have learned.
  void transfer(auto& io) {
    io("threshold", threshold_)("audits", audit_count_)("allowed_so_far", allowed_loss_sum_);
  }

 private:
  bool is_decisive() const {
    if constexpr (requires { screen_.decisive(); }) {
      return screen_.decisive();
    } else if constexpr (requires { screen_.decisive; }) {
      return screen_.decisive;
    } else {
      return false;
    }
  }

  /// Sorts feasible insertions by cost and the rest by lateness, so that later searches have a low cutoff.
  void rank_candidates(std::span<trip_candidate> candidates) {
    ranking_.clear();
    for (trip_candidate& candidate : candidates) {
      const trip_insertion& best = candidate.insert().inserted.best;
      ranking_.emplace_back(best.fits() ? best.cost - candidate.credit : 1e30 * (1 + best.lateness),
                            ranking_.size());
    }
    std::ranges::sort(ranking_);
  }

  static double get_cutoff(const trip_candidate& candidate, const std::vector<selected_trip>& selected,
                           std::size_t k) {
    return selected.size() < k ? infinity : selected.back().value + candidate.credit - 1e-9;
  }

  static void insert_top_k(const selected_trip& entry, std::vector<selected_trip>& selected, std::size_t k) {
    if (entry.trip.cost == infinity) return;
    selected.insert(std::ranges::upper_bound(selected, entry.value, {}, &selected_trip::value), entry);
    if (selected.size() > k) selected.pop_back();
  }

  pooled_trip search_below(const trip_candidate& candidate, double cutoff, std::size_t steps, auto& rules) {
    const trip_insertion& at = candidate.inserted.best;
    const stop_order initial_order =
        candidate.inserted_cost() < cutoff
            ? candidate.parent->trip().order.with(candidate.job, at.before_pickup, at.before_dropoff)
            : stop_order{};
    return search_(*candidate.table, candidate.requests(), initial_order, cutoff, steps, rules);
  }

  /// Searches the skipped trips to count the lost ones: at random for tuning, and always in shadow mode.
  void audit(std::span<const trip_candidate> candidates, std::size_t k, std::size_t steps,
             random_engine& random, auto& rules) {
    // Audits are frequent at first, and cost little in a long run.
    const double probability = std::max(0.005, 10 / (40 + static_cast<double>(audit_count_)));
    const bool is_tuning =
        !is_decisive() && threshold_ > 0 && !candidates.empty() && random.chance(probability);
    if (!is_tuning && !options_.shadow) return;
    exact_ = selected_;
    for (const std::size_t index : skipped_) {
      const trip_candidate& candidate = candidates[index];
      const double cutoff = get_cutoff(candidate, exact_, k);
      if (!(candidate.lower < cutoff)) continue;
      const pooled_trip trip = search_below(candidate, cutoff, steps, rules);
      insert_top_k({index, trip.cost - candidate.credit, trip}, exact_, k);
    }
    const auto lost = static_cast<std::size_t>(std::ranges::count_if(
        exact_, [&](const selected_trip& good) { return std::ranges::count(skipped_, good.candidate) > 0; }));
    if (is_tuning) update_threshold(exact_.size(), lost);
    if (!options_.shadow) return;
    counts_.good += exact_.size();
    counts_.lost += lost;
  }

  void update_threshold(std::size_t good, std::size_t lost) {
    ++audit_count_;
    // The step shrinks as samples accumulate, with a floor so that the threshold tracks changing demand.
    const double allowed = options_.loss * static_cast<double>(good);
    allowed_loss_sum_ += allowed;
    const double step = std::max(0.05, 4 / (4 + allowed_loss_sum_)) * (allowed - static_cast<double>(lost));
    // Where searches are cheap, a high threshold would lose good trips and save almost no time.
    const double max_threshold = std::min(0.99, 5 * options_.loss);
    threshold_ = std::min(max_threshold, std::max(1e-12, threshold_ * std::exp(step)));
  }

  Screen screen_;
  screening_options options_;
  double threshold_;
  std::size_t audit_count_ = 0;
  double allowed_loss_sum_ = 0;  // over all audits, in trips
  screening_counts counts_;
  trip_search search_;
  std::vector<std::pair<double, std::size_t>> ranking_;
  std::vector<std::size_t> skipped_;
  std::vector<selected_trip> selected_, exact_;
};

}  // namespace routecast
