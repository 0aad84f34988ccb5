#pragma once

#include <cstddef>
#include <stop_token>
#include <utility>

#include "routecast/search/stop/stop_criterion.hpp"

namespace routecast {

/// Stops after `iterations` iterations.
struct iteration_limit {
  std::size_t iterations = unlimited;

  bool operator()(const search_state& state) const { return state.iteration >= iterations; }
  double progress(const search_state& state) const {
    return iterations == unlimited ? unknown_progress
                                   : static_cast<double>(state.iteration) / static_cast<double>(iterations);
  }
};

/// Stops when the time since its construction is up, or when a stop is requested.
class time_limit {
 public:
  explicit time_limit(routecast::deadline until) : until_(std::move(until)) {}
  explicit time_limit(seconds limit) : until_(limit) {}
  explicit time_limit(std::stop_token token) : until_(seconds(infinity), std::move(token)) {}

  bool operator()(const search_state& /*state*/) const { return until_.expired(); }
  double progress(const search_state& /*state*/) const {
    return until_.timed() ? until_.fraction_used() : unknown_progress;
  }
  const routecast::deadline* deadline() const { return &until_; }

 private:
  routecast::deadline until_;
};

/// Stops after `iterations` iterations without a new best solution.
struct stagnation_limit {
  std::size_t iterations = unlimited;
  bool operator()(const search_state& state) const { return state.since_best >= iterations; }
};

/// Stops after `iterations` consecutive candidates were worse than the current solution.
struct worsening_limit {
  std::size_t iterations = unlimited;
  bool operator()(const search_state& state) const { return state.worse_in_a_row >= iterations; }
};

}  // namespace routecast
