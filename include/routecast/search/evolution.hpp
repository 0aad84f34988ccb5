#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/model/validator.hpp"
#include "routecast/search/accept/annealing.hpp"
#include "routecast/search/budget.hpp"
#include "routecast/search/cross/crossover.hpp"
#include "routecast/search/operator_list.hpp"
#include "routecast/search/population.hpp"
#include "routecast/search/search_in_parts.hpp"
#include "routecast/search/solve_with.hpp"

namespace routecast {

/// Settings of `evolution`. Effort is the iteration count of all threads, divided by the request count.
struct evolution_options {
  double least_effort = 600;  ///< below it, the search anneals without crossover
  double member_effort = 32;  ///< the population size is sqrt(effort / member_effort)
  double max_members = 40;
  double initial_share = 0.22;  ///< minimum share of the budget for the initial population
  double initial_effort = 60;   ///< minimum for each initial member
  annealing initial{0.4, 0.1};
  /// Above 1, later initial members divide the search's `missing_penalty` by a random factor up to this. With
  /// a tight fleet, other good solutions can be reached only through incomplete ones.
  double max_penalty_divisor = 1;
  annealing child{0.2, 0.03};
  std::size_t iterations_per_new_edge = 44;
  double spacing = 0.65;        ///< initial minimum distance between members, relative to their diversity
  annealing in_parts{1, 0.03};  ///< over all rounds, if the fleet is divided and there is no crossover
};

/// A memetic search: it anneals an initial population, then repeatedly crosses two members, and improves each
/// child with a short search around its new edges. The minimum distance between members falls to 0 over the
/// budget. `Search` is an `lns` that accepts by `annealing`.
template <class Search, class... Crossovers>
struct evolution {
  Search search;
  operator_list<Crossovers...> crossovers;
  std::vector<double> odds = std::vector<double>(sizeof...(Crossovers), 1);  ///< the weight of each crossover
  evolution_options options{};

  /// Plans a problem, as `lns::solve` does, but threads share one population.
  template <class RouteType = simplest_route, Metric M, class Watch = no_observer>
  plan solve(const problem<M>& problem, const solve_options& limits = {}, Watch&& observer = {}) const {
    return solve<RouteType>(problem, no_rules{}, limits, observer);
  }

  /// The same under the user's `rules`.
  template <class RouteType = simplest_route, Metric M, class... Rules, class Watch = no_observer>
  plan solve(const problem<M>& problem, const route_rules<Rules...>& rules, const solve_options& limits = {},
             Watch&& observer = {}) const {
    return solve_with<RouteType>(problem, rules, limits, observer,
                                 [&](auto& team) { team.in_epochs([&] { improve(team); }); });
  }

  /// Runs on the budget of `team`, which must be bounded, and leaves the best solution with every worker.
  /// @throws input_error if `odds` has the wrong size, or one of `options` is out of range.
  template <class Team>
  void improve(Team& team) const {
    using solution = typename Team::solution_type;
    static_assert(
        (Crossover<Crossovers, solution> && ...),
        "a Crossover must be copyable, and callable as (solution&, span of routes, random_engine&)");
    static_assert(std::same_as<decltype(search.acceptance), annealing>,
                  "evolution needs an lns that accepts by annealing");
    validate_options();
    const std::size_t requests = team.best().instance().request_count();
    std::vector<evolution> copies(team.size(), *this);
    team.score_start(search.objective);
    // A short descent measures the iteration rate, and stabilises the cost per request that scales
    // temperatures.
    team.round(0.02, [&](auto& worker) {
      const budget part(worker.budget.until(), std::min(worker.budget.iterations(), 10 * requests));
      copies[worker.index].anneal(worker, part, {0.1, 0.03});
    });
    team.agree(search.objective);

    const auto threads = static_cast<double>(team.size());
    const double effort = team.iterations_left() * threads / static_cast<double>(requests);
    const bool uses_crossover = effort >= options.least_effort;
    if (const std::size_t parts = count_parts_per_worker(team); !uses_crossover && parts > 0)
      return anneal_in_parts(team, copies, parts);
    // Up to 10 requests converge within a few dozen iterations, so restarts help more than a long run.
    const double restart_count = requests <= 10 ? 10 : 1;
    const double member_count = std::min(options.max_members, std::sqrt(effort / options.member_effort));
    const double members_per_worker = uses_crossover ? std::ceil(member_count / threads) : restart_count;
    const double share =
        std::max(options.initial_share, options.initial_effort * members_per_worker * threads / effort);
    std::vector<population<typename solution::route_type>> own(team.size());
    team.round(uses_crossover ? share : 1, [&](auto& worker) {
      copies[worker.index].initialise_population(worker, static_cast<std::size_t>(members_per_worker),
                                                 own[worker.index]);
    });
    for (const auto& other : std::span(own).subspan(1)) own.front().merge(other);
    if (uses_crossover && own.front().size() > 1) run_generations(team, copies, own.front());
    team.workers().front().solution.restore(own.front().best().routes);
    team.agree(search.objective);
  }

 private:
  void validate_options() const {
    if (odds.size() != sizeof...(Crossovers))
      throw input_error("evolution.odds has size {}, expected {} (the crossover count)", odds.size(),
                        sizeof...(Crossovers));
    const validator check("evolution_options");
    check.require_value(options.least_effort > 0, "least_effort", options.least_effort, "> 0");
    check.require_value(options.member_effort > 0, "member_effort", options.member_effort, "> 0");
    check.require_value(options.max_members >= 1, "max_members", options.max_members, ">= 1");
    check.require_value(options.iterations_per_new_edge > 0, "iterations_per_new_edge", 0, "> 0");
  }

  void anneal(auto& worker, const budget& part, annealing temperatures) {
    search.acceptance = temperatures;
    search.improve(worker.solution, worker.stop_after(part), worker.random, worker);
  }

  /// Returns the number of fleet parts for each worker, or 0 if the fleet should not be divided.
  std::size_t count_parts_per_worker(auto& team) const {
    const std::size_t routes = team.best().vehicles_used();
    const std::size_t parts = std::max<std::size_t>(1, routes / (vehicles_per_part * team.size()));
    return parts * team.size() > 1 && routes >= vehicles_per_part / 4 * team.size() ? parts : 0;
  }

  void anneal_in_parts(auto& team, std::vector<evolution>& copies, std::size_t parts) const {
    const auto requests = static_cast<double>(team.best().instance().request_count());
    const double effort = team.iterations_left() * static_cast<double>(team.size()) / requests;
    const double rounds = std::ceil(std::sqrt(effort));
    for (double round = 0; round < rounds && !team.done(); ++round) {
      const auto at = [&](double step) {
        return options.in_parts.temperature({.progress = step / rounds, .cost_per_request = 1});
      };
      search_in_parts(
          team, 1 / (rounds - round), parts,
          [&](auto& worker, const budget& part) {
            copies[worker.index].anneal(worker, part, {at(round), at(round + 1) * 0.3});
          },
          search.objective);
    }
  }

  /// The route structure freezes at a temperature that still perturbs details, so each run ends with a
  /// quench.
  void initialise_population(auto& worker, std::size_t count, auto& members) {
    const std::vector start(worker.solution.routes().begin(), worker.solution.routes().end());
    const double penalty = search.missing_penalty;
    for (; count > 0 && (members.size() == 0 || !worker.done()); --count) {
      worker.solution.restore(start);
      if (members.size() + worker.index > 0) reconstruct(worker);
      budget own = worker.budget.share(1 / static_cast<double>(count));
      const std::size_t before = worker.overall.iteration;
      anneal(worker, own.share(0.94), options.initial);
      own.deduct(worker.overall.iteration - before);
      anneal(worker, own.share(1), {options.initial.last / 2, options.initial.last / 10});
      members.add(worker.solution, search.objective);
      if (options.max_penalty_divisor > 1)
        search.missing_penalty = penalty / std::pow(options.max_penalty_divisor, worker.random.uniform());
    }
    search.missing_penalty = penalty;
  }

  /// Annealing seldom changes the overall structure of its start, so a shared start would give similar
  /// members.
  void reconstruct(auto& worker) {
    auto& solution = worker.solution;
    const plan_score before = solution.score();
    solution.remove(std::vector(solution.served().begin(), solution.served().end()));
    insert_unserved(worker);
    if (solution.score().stranded > 0 || solution.score().missing > before.missing) solution.undo();
  }

  void insert_unserved(auto& worker) {
    repair_task task{.until = &worker.whole.until()};
    task.requests.assign(worker.solution.unserved().begin(), worker.solution.unserved().end());
    search.repair.apply(0, worker.solution, task, worker.random);
  }

  template <class R>
  void run_generations(auto& team, std::vector<evolution>& copies, population<R>& members) const {
    using handle = typename population<R>::handle;
    const std::size_t count = members.size();
    const double spacing = options.spacing * members.diversity();
    std::vector<std::pair<handle, handle>> parents(team.size());
    team.take_turns(
        1,
        [&](auto& worker) {
          if (parents[worker.index].first)
            members.add(worker.solution, copies[worker.index].search.objective);
          members.select_survivors(count, spacing * (1 - worker.budget.fraction_used()));
          parents[worker.index] = members.draw_parents(worker.random);
          return true;
        },
        [&](auto& worker, auto announce) {
          const auto& [first_parent, second_parent] = parents[worker.index];
          copies[worker.index].make_child(worker, *first_parent, *second_parent, announce);
        });
  }

  void make_child(auto& worker, const auto& first_parent, const auto& second_parent, auto announce) {
    auto& child = worker.solution;
    child.restore(first_parent.routes);
    crossovers.apply(worker.random.weighted(odds), child, std::span(second_parent.routes), worker.random);
    insert_unserved(worker);

    std::vector<request_id> focus = find_new_edges(child, first_parent.next, second_parent.next);
    const std::size_t length =
        std::min(options.iterations_per_new_edge * (2 + focus.size() / 2), worker.budget.iterations());
    child.focus_on(std::move(focus));
    announce(length);
    anneal(worker, {deadline(), length}, options.child);
    child.focus_on({});
  }

  /// Returns the requests at both ends of each edge of `child` that neither parent has.
  static std::vector<request_id> find_new_edges(const auto& child, const std::vector<node_id>& first_parent,
                                                const std::vector<node_id>& second_parent) {
    std::vector<request_id> requests;
    for (const auto& route : child.routes()) {
      for (std::size_t k = 1; k < route.nodes().size(); ++k) {
        const node_id from = route.nodes()[k - 1];
        const node_id to = route.nodes()[k];
        if (first_parent[from] != to && second_parent[from] != to)
          requests.insert(requests.end(), {request_of(from), request_of(to)});
      }
    }
    return requests;
  }
};

}  // namespace routecast
