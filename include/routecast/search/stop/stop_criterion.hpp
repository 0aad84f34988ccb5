#pragma once

#include <algorithm>
#include <concepts>
#include <tuple>
#include <utility>

#include "routecast/core/deadline.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// `stop(state)` is called before each iteration, and returns whether the search should end.
///
/// An optional `progress(state)` returns the fraction of the budget used, from 0 to 1, for cooling schedules.
/// An optional `deadline()` lets it interrupt a long repair.
template <class S>
concept StopCriterion = requires(S stop, const search_state& state) {
  { stop(state) } -> std::convertible_to<bool>;
};

inline constexpr double unknown_progress = -1;

double progress_of(const StopCriterion auto& stop, const search_state& state) {
  if constexpr (requires { stop.progress(state); }) return stop.progress(state);
  return unknown_progress;
}

const deadline* deadline_of(const StopCriterion auto& stop) {
  if constexpr (requires { stop.deadline(); }) return stop.deadline();
  return nullptr;
}

/// Stops as soon as any of its criteria does.
template <StopCriterion... Criteria>
class any_of {
 public:
  explicit any_of(Criteria... criteria) : criteria_(std::move(criteria)...) {}

  bool operator()(const search_state& state) {
    return std::apply([&](auto&... each) { return (each(state) || ...); }, criteria_);
  }

  double progress(const search_state& state) const {
    return std::apply([&](const auto&... each) { return std::max({progress_of(each, state)...}); },
                      criteria_);
  }

  /// Returns the first deadline among the criteria, or null.
  const routecast::deadline* deadline() const {
    const routecast::deadline* found = nullptr;
    std::apply([&](const auto&... each) { ((found = found != nullptr ? found : deadline_of(each)), ...); },
               criteria_);
    return found;
  }

 private:
  std::tuple<Criteria...> criteria_;
};

}  // namespace routecast
