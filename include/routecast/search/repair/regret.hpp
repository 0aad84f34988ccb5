#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/search/repair/repair_operator.hpp"
#include "routecast/search/solution.hpp"

namespace routecast {

/// Regret-K insertion: inserts next the request whose best route has the greatest advantage over its next K -
/// 1 (Ropke and Pisinger 2006). After each insertion, only the route that changed is priced again.
template <std::size_t K>
  requires(K >= 1)
class regret {
 public:
  void operator()(auto& solution, repair_task& task, random_engine& /*random*/) {
    const auto& instance = solution.instance();
    vehicle_count_ = solution.routes().size();
    table_.resize(task.requests.size() * vehicle_count_);
    const auto price = [&](std::size_t row, vehicle_id v) {
      const request_id r = task.requests[row];
      table_[row * vehicle_count_ + v] = solution.best_insertion_into(v, r, task.cutoff(instance, r));
    };
    candidates_.clear();
    for (std::size_t row = 0; row < task.requests.size(); ++row) {
      if (task.out_of_time(row)) return;
      for (vehicle_id v = 0; v < vehicle_count_; ++v) price(row, v);
      candidates_.push_back(make_candidate(instance.request(task.requests[row]), row));
    }
    // Under a triangular metric, a request that does not fit a route will not fit it once that has grown.
    const auto is_unservable = [&](request_id r) {
      return instance.triangular() && instance.request(r).penalty == infinity;
    };
    for (;;) {
      std::erase_if(candidates_, [&](const candidate& it) {
        return it.vehicle == none && is_unservable(task.requests[it.row]);
      });
      if (candidates_.empty() || task.hopeless(solution, candidates_.size())) return;
      const auto next = std::ranges::min_element(candidates_);
      const vehicle_id v = next->vehicle;
      if (v == none) return;
      insertion& chosen = table_[next->row * vehicle_count_ + v];
      if (!solution.insert(task.requests[next->row], chosen)) {
        chosen = {};
        *next = make_candidate(instance.request(task.requests[next->row]), next->row);
        continue;
      }
      candidates_.erase(next);
      for (candidate& other : candidates_) {
        const request_id r = task.requests[other.row];
        if (!table_[other.row * vehicle_count_ + v] && is_unservable(r)) continue;
        price(other.row, v);
        other = make_candidate(instance.request(r), other.row);
      }
    }
  }

 private:
  /// Ordered so that the request to insert next is the least.
  struct candidate {
    int priority_class = 3;
    std::size_t feasible_route_count = 0;
    double negated_regret = 0;
    double cost = infinity;
    std::size_t row = 0;
    vehicle_id vehicle = none;
    friend auto operator<=>(const candidate&, const candidate&) = default;
  };

  candidate make_candidate(const request_rules& request, std::size_t row) const {
    std::array<double, K> cheapest{};
    cheapest.fill(infinity);
    candidate result{.row = row};
    for (const insertion& offer : std::span(table_).subspan(row * vehicle_count_, vehicle_count_)) {
      if (offer.cost >= cheapest.back()) continue;
      if (offer.cost < cheapest[0]) result.vehicle = offer.vehicle;
      double cost = offer.cost;
      for (double& kept : cheapest) {
        if (cost < kept) std::swap(cost, kept);
      }
    }
    if (result.vehicle == none) return result;
    result.priority_class = request.pinned_to != none ? 0 : 1 + static_cast<int>(request.penalty < infinity);
    result.cost = cheapest[0];
    for (; result.feasible_route_count < K && cheapest[result.feasible_route_count] < infinity;
         ++result.feasible_route_count) {
      result.negated_regret -= cheapest[result.feasible_route_count] - cheapest[0];
    }
    return result;
  }

  std::size_t vehicle_count_ = 0;
  std::vector<insertion> table_;  // by the task's request, then by vehicle
  std::vector<candidate> candidates_;
};

/// Inserts next the request that is cheapest to insert.
using greedy_insertion = regret<1>;

}  // namespace routecast
