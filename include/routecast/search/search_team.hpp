#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/core/turn_order.hpp"
#include "routecast/search/search_worker.hpp"

namespace routecast {

/// The threads of one solve, which spend its budget together in rounds.
///
/// Each worker has its own random engine, and shared state is accessed only in a fixed turn order, so without
/// a time limit the result does not depend on thread scheduling. Only the first worker is observed.
template <class Solution, class Watch>
class search_team {
 public:
  using solution_type = Solution;
  using worker = search_worker<Solution, Watch>;

  search_team(Solution start, const solve_options& options, const deadline& until, Watch& observer)
      : remaining_(until, options.iterations) {
    if (!remaining_.bounded() && options.stagnation == unlimited && !options.stop_token.stop_possible())
      remaining_ = {until, default_iterations(start.instance().request_count())};
    const search_state state{.initial = start.score(), .current = start.score(), .best = start.score()};
    workers_.reserve(thread_count(options.threads));
    workers_.push_back(
        {std::move(start), random_engine(), 0, nullptr, remaining_, remaining_, options.stagnation, state});
    while (size() < thread_count(options.threads)) workers_.push_back(workers_.front());
    for (std::size_t k = 0; k < size(); ++k) {
      workers_[k].index = k;
      workers_[k].random = random_engine(options.seed, k + 1);
    }
    workers_.front().observer = &observer;
  }

  std::size_t size() const { return workers_.size(); }
  std::span<worker> workers() { return workers_; }
  /// Returns the workers' solution that `objective` scores lowest.
  template <Objective<Solution> Goal = plan_cost>
  Solution& best(Goal objective = {}) {
    if (size() == 1) return workers_.front().solution;
    return std::ranges::min_element(workers_, {}, [&](worker& w) { return objective(w.solution); })->solution;
  }

  /// Before the first iteration, scores the first solution by `objective`, for the observer and the
  /// stagnation limit to compare with.
  template <Objective<Solution> Goal>
  void score_start(Goal objective) {
    if (workers_.front().overall.iteration > 0) return;
    const plan_score score = objective(workers_.front().solution);
    for (worker& worker : workers_) worker.overall = {.initial = score, .current = score, .best = score};
  }

  /// Ends the search as soon as a solution scores `bound`, which must be a lower bound on every score.
  void set_lower_bound(const plan_score& bound) {
    for (worker& worker : workers_) worker.lower_bound = bound;
  }

  bool done() const { return remaining_.exhausted() || workers_.front().has_converged(); }

  /// Calls `search()` once if the budget is bounded. Otherwise calls it repeatedly, doubling the iterations.
  template <class Search>
  void in_epochs(Search&& search) {
    if (remaining_.bounded()) return search();
    for (std::size_t length = default_iterations(best().instance().request_count()); !done(); length *= 2) {
      const budget unbounded = std::exchange(remaining_, {remaining_.until(), length});
      search();
      remaining_ = unbounded;
    }
  }

  /// Returns each worker's remaining iterations; under a time limit, an estimate from the rate so far.
  double iterations_left() const {
    const double counted =
        remaining_.iterations() == unlimited ? infinity : static_cast<double>(remaining_.iterations());
    if (!remaining_.until().timed()) return counted;
    const auto completed = static_cast<double>(workers_.front().overall.iteration + 1);
    return std::min(counted, completed * remaining_.until().remaining() / clock_.elapsed());
  }

  /// Calls `job(worker)` on every thread, each with `share` of the remaining budget.
  template <class Job>
  void round(double share, Job&& job) {
    const budget part = remaining_.share(share);
    const std::size_t before = workers_.front().overall.iteration;
    parallel_for(size(), size(), [&](std::size_t k, std::size_t /*thread*/) {
      workers_[k].budget = part;
      job(workers_[k]);
    });
    search_state shared = workers_.front().overall;
    for (const worker& worker : workers_) {
      shared.iteration = std::max(shared.iteration, worker.overall.iteration);
      shared.best = std::min(shared.best, worker.overall.best);
      shared.since_best = std::min(shared.since_best, worker.overall.since_best);
    }
    for (worker& worker : workers_) worker.overall = shared;
    remaining_.deduct(std::max<std::size_t>(1, shared.iteration - before));
  }

  /// Runs a round of tasks that read and update shared state. `exchange(worker)` runs on one thread at a
  /// time, before and after each task, and returns whether to continue. `task(worker, announce)` calls
  /// `announce` with its iteration count, as early as it can.
  template <class Exchange, class Task>
  void take_turns(double share, Exchange&& exchange, Task&& task) {
    turn_order turns(size(), !remaining_.until().timed());
    plan_score best_score = workers_.front().overall.best;
    const auto take_turn = [&](worker& own) {
      const auto turn = turns.take(own.index);
      if (best_score < own.overall.best) own.overall.since_best = 0;
      best_score = own.overall.best = std::min(best_score, own.overall.best);
      return exchange(own);
    };
    round(share, [&](worker& own) {
      try {
        while (take_turn(own) && !own.done())
          task(own, [&](std::size_t iterations) { turns.announce(own.index, iterations); });
      } catch (...) {
        turns.abandon();
        throw;
      }
      turns.announce(own.index, unlimited);
    });
  }

  /// Gives every worker the solution that `objective` scores lowest.
  template <Objective<Solution> Goal = plan_cost>
  void agree(const Goal& objective = {}) {
    const Solution& chosen = best(objective);
    for (worker& worker : workers_) {
      if (&worker.solution != &chosen) worker.solution.restore(chosen.routes());
    }
  }

 private:
  std::vector<worker> workers_;
  budget remaining_;
  stopwatch clock_;
};

}  // namespace routecast
