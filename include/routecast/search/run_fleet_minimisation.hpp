#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/search/budget.hpp"
#include "routecast/search/fleet_minimisation.hpp"

namespace routecast {

namespace detail {

/// The state that the workers of `run_fleet_minimisation` share: the absence counters and the best solution.
template <class Solution, class Memory>
class shared_minimisation_state {
 public:
  static constexpr std::size_t turn_length = 200;  // iterations

  shared_minimisation_state(const Memory& start, std::size_t workers)
      : leader_(start),
        absences_(start.absences),
        last_synced_(workers, absences_),
        shortfalls_(workers, unlimited) {}

  void exchange(std::size_t worker, Solution& solution, Memory& own) {
    for (request_id r = 0; r < absences_.size(); ++r)
      absences_[r] += own.absences[r] - last_synced_[worker][r];
    finished_ = finished_ || own.finished;
    if (get_rank(own) < get_rank(leader_)) {
      leader_ = own;
      routes_.assign(solution.routes().begin(), solution.routes().end());
      fleet_limit_ = solution.fleet_limit();
      idle_turns_ = 0;
    } else if (get_rank(leader_) < get_rank(own)) {
      own = leader_;
      solution.restore(routes_);
      solution.limit_fleet(fleet_limit_);
    } else {
      ++idle_turns_;
    }
    shortfalls_[worker] = own.shortfall;
    own.absences = last_synced_[worker] = absences_;
  }

  /// The limit on iterations without progress falls with the square of the unserved count.
  bool should_continue() const {
    constexpr double max_idle_iterations = 5000;  // per request, at one unserved request
    const std::size_t min_shortfall = std::ranges::min(shortfalls_);
    const double shortfall = min_shortfall == unlimited ? 0 : static_cast<double>(min_shortfall);
    return !finished_ && static_cast<double>(idle_turns_ * turn_length) * shortfall * shortfall <=
                             max_idle_iterations * static_cast<double>(absences_.size());
  }

 private:
  static auto get_rank(const Memory& memory) {
    return std::pair(memory.best_score.missing, memory.best_score.vehicles);
  }

  Memory leader_;
  std::vector<typename Solution::route_type> routes_;
  std::size_t fleet_limit_ = unlimited;
  std::vector<std::size_t> absences_;
  std::vector<std::vector<std::size_t>> last_synced_;  // by worker: the absences as of its last turn
  std::vector<std::size_t> shortfalls_;                // by worker
  std::size_t idle_turns_ = 0;
  bool finished_ = false;
};

}  // namespace detail

/// Runs the `fleet_minimisation` `search` on `team`, for at most `max_share` of its budget. Workers sum their
/// absence counters, and all continue from the first solution with fewer unserved requests or vehicles.
template <class Team, class Search>
void run_fleet_minimisation(Team& team, const Search& search, double max_share) {
  using solution = typename Team::solution_type;
  using memory = typename Search::template memory<solution>;
  std::vector searches(team.size(), search);
  std::vector memories(team.size(), memory(team.best(search.objective), search.objective));
  detail::shared_minimisation_state<solution, memory> shared(memories.front(), team.size());
  team.take_turns(
      max_share,
      [&](auto& worker) {
        shared.exchange(worker.index, worker.solution, memories[worker.index]);
        return shared.should_continue();
      },
      [&](auto& worker, auto announce) {
        const budget turn(worker.budget.until(), std::min(shared.turn_length, worker.budget.iterations()));
        announce(turn.iterations());
        searches[worker.index].advance(worker.solution, memories[worker.index], worker.stop_after(turn),
                                       worker.random, worker);
      });
  for (auto& worker : team.workers()) {
    memories[worker.index].conclude(worker.solution);
    // This phase ends in stagnation, which must not count against the cost minimisation that follows.
    worker.overall.since_best = 0;
  }
  team.agree(search.objective);
}

}  // namespace routecast
