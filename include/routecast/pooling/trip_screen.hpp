// Screens, which decide whether a candidate trip gets an exact search.
#pragma once

#include <concepts>
#include <cstddef>

#include "routecast/pooling/trip_insertion.hpp"

namespace routecast {

/// A candidate for the trip graph: a parent trip and one more request.
struct trip_candidate {
  const trip_table* table = nullptr;
  const timed_trip* parent = nullptr;
  std::size_t job = 0;
  /// A lower bound on its cost, derived from its subtrips; `infinity` if it is infeasible.
  double lower = 0;
  /// Candidates are ranked by their cost minus this.
  double credit = 0;
  trip_insertions inserted{};

  /// Returns the candidate that adds `job` to `parent`, with the lower bound that `parent` implies.
  static trip_candidate of(const trip_table& table, const timed_trip& parent, std::size_t job) {
    const pooled_trip& smaller = parent.trip();
    return {&table, &parent, job, smaller.optimal ? smaller.cost + table.bound_added_cost(job) : -infinity,
            smaller.cost};
  }

  /// Fills in `inserted`, which screens rely on.
  trip_candidate& insert() {
    if (lower < infinity) inserted = parent->insert(*table, job);
    return *this;
  }

  job_set requests() const { return parent->trip().requests | job_bit(job); }

  /// Returns the cost of the cheapest feasible insertion into the parent's order, or `infinity`.
  double inserted_cost() const { return inserted.best.fits() ? inserted.best.cost : infinity; }
};

/// `screen(candidate, cutoff)` returns a score from 0 to 1: the higher, the more likely the trip has a
/// feasible order that costs less than `cutoff`, which may be `infinity`.
///
/// A trip with score 0 is always skipped, and one with 1 or NaN is always searched. Other scores are compared
/// with a threshold, which audits tune to `screening_options::loss`. A screen that returns only 0 or 1 can
/// disable the audits with a member `decisive`, or `decisive()`, that is true. Only the search accepts a
/// trip, so no screen can cause a constraint violation.
template <class S>
concept TripScreen = requires(const S& screen, const trip_candidate& candidate, double cutoff) {
  { screen(candidate, cutoff) } -> std::convertible_to<double>;
};

/// Searches every trip.
struct no_screen {
  static constexpr bool decisive = true;
  double operator()(const trip_candidate& /*candidate*/, double /*cutoff*/) const { return 1; }
};

/// Skips the trips that their lower bound rules out.
struct bounds_screen {
  static constexpr bool decisive = true;
  double operator()(const trip_candidate& candidate, double cutoff) const {
    return candidate.lower < cutoff ? 1 : 0;
  }
};

/// Skips a trip unless insertion beats `cutoff`, and so loses the trips that need their stops reordered.
struct heuristic_screen {
  static constexpr bool decisive = true;
  double operator()(const trip_candidate& candidate, double cutoff) const {
    return candidate.inserted_cost() < cutoff ? 1 : 0;
  }
};

}  // namespace routecast
