// The problem of assigning one trip to each vehicle.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"

namespace routecast {

/// For each vehicle, the index of its chosen option.
using assignment = std::vector<std::size_t>;

/// Each vehicle takes exactly one of its options, and each request is in at most one chosen option. The total
/// is the cost of the chosen options plus the refusal cost of each request that is in none.
struct assignment_problem {
  struct option {
    std::size_t vehicle = 0;
    double cost = 0;
    std::size_t first = 0;  ///< of its requests, in `members`
    std::size_t count = 0;
  };

  /// The cost of not serving each request. A request with `infinity` must be served.
  std::vector<double> refusal{};
  std::vector<option> options{};
  std::vector<std::uint32_t> members{};
  /// A feasible assignment, which also gives the number of vehicles.
  assignment start{};

  /// Adds an option in which `vehicle` serves `requests` at a finite `cost`, and returns its index.
  std::size_t add(std::size_t vehicle, double cost, std::span<const std::uint32_t> requests) {
    options.push_back({vehicle, cost, members.size(), requests.size()});
    members.insert(members.end(), requests.begin(), requests.end());
    return options.size() - 1;
  }

  std::span<const std::uint32_t> requests_of(std::size_t option) const {
    return std::span(members).subspan(options[option].first, options[option].count);
  }

  /// Returns the total cost of `chosen`, or `infinity` if it is infeasible.
  double total(const assignment& chosen) const {
    if (chosen.size() != start.size()) return infinity;
    std::vector<bool> served(refusal.size());
    double sum = 0;
    for (std::size_t vehicle = 0; vehicle < chosen.size(); ++vehicle) {
      if (chosen[vehicle] >= options.size() || options[chosen[vehicle]].vehicle != vehicle) return infinity;
      sum += options[chosen[vehicle]].cost;
      for (const std::uint32_t request : requests_of(chosen[vehicle])) {
        if (request >= served.size() || served[request]) return infinity;
        served[request] = true;
      }
    }
    for (std::size_t request = 0; request < served.size(); ++request)
      sum += served[request] ? 0 : refusal[request];
    return sum;
  }

  /// Throws `input_error` for an invalid cost or index, a repeated request, or an infeasible `start`.
  void check() const {
    for (std::size_t request = 0; request < refusal.size(); ++request) {
      if (!(refusal[request] > -infinity))
        throw input_error("refusal[{}] must be > -infinity, got {}", request, refusal[request]);
    }
    std::vector<std::size_t> last_option(refusal.size(), none);
    for (std::size_t index = 0; index < options.size(); ++index) {
      const auto& [vehicle, cost, first, count] = options[index];
      if (vehicle >= start.size())
        throw input_error("options[{}].vehicle must be < start.size(), got {}", index, vehicle);
      if (!std::isfinite(cost)) throw input_error("options[{}].cost must be finite, got {}", index, cost);
      if (first > members.size() || count > members.size() - first)
        throw input_error("options[{}]: first + count exceeds members.size() = {}", index, members.size());
      for (const std::uint32_t request : requests_of(index)) {
        if (request >= refusal.size())
          throw input_error("options[{}]: request must be < refusal.size(), got {}", index, request);
        if (std::exchange(last_option[request], index) == index)
          throw input_error("options[{}] contains request {} twice", index, request);
      }
    }
    if (!std::isfinite(total(start))) throw input_error("start is not a feasible assignment");
  }
};

/// `assigner(problem)` returns a feasible assignment whose total is no more than that of `problem.start`, and
/// the same one each time. The built-in ones throw `input_error` for a problem that fails its `check`.
template <class A>
concept Assigner = requires(const A& assigner, const assignment_problem& problem) {
  { assigner(problem) } -> std::same_as<assignment>;
};

}  // namespace routecast
