#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/search/cross/route_crossover.hpp"
#include "routecast/search/cross/time_crossover.hpp"
#include "routecast/search/destroy/random_removal.hpp"
#include "routecast/search/destroy/segment_exchange.hpp"
#include "routecast/search/destroy/site_exchange.hpp"
#include "routecast/search/destroy/string_removal.hpp"
#include "routecast/search/evolution.hpp"
#include "routecast/search/lns.hpp"
#include "routecast/search/lower_bound.hpp"
#include "routecast/search/run_fleet_minimisation.hpp"
#include "routecast/search/select/fixed_odds.hpp"

namespace routecast {

/// Blink insertion, occasionally followed by chain insertion of the requests that remain unserved.
class thorough_insertion {
 public:
  void operator()(auto& solution, repair_task& task, random_engine& random) {
    blink_(solution, task, random);
    if (task.retried > 0 && random.chance(0.02)) chain_(solution, task, random);
  }

 private:
  blink_insertion blink_;
  chain_insertion chain_{2000};
};

namespace detail {

/// Operators that a user has added to the tuned search, with the weight of each.
template <class... Operators>
struct weighted_operators {
  std::tuple<Operators...> operators{};
  std::vector<double> weights{};

  template <class Operator>
  weighted_operators<Operators..., Operator> append(Operator added, double weight) const {
    if (!(weight >= 0 && weight < infinity))
      throw input_error("an operator's weight must be finite and >= 0, got {}", weight);
    std::vector<double> all_weights = weights;
    all_weights.push_back(weight);
    return {std::tuple_cat(operators, std::tuple<Operator>(std::move(added))), std::move(all_weights)};
  }

  /// Returns a `List` of the `built_in` operators, and then these.
  template <template <class...> class List, class... BuiltIn>
  List<BuiltIn..., Operators...> make_list(BuiltIn... built_in) const {
    return std::make_from_tuple<List<BuiltIn..., Operators...>>(
        std::tuple_cat(std::tuple<BuiltIn...>(std::move(built_in)...), operators));
  }

  std::vector<double> make_weights(std::vector<double> built_in) const {
    built_in.insert(built_in.end(), weights.begin(), weights.end());
    return built_in;
  }
};

}  // namespace detail

/// The tuned strategy behind `solve`: fleet minimisation, then evolution. Each `with_` member returns a copy
/// with one more part, which the evolution uses: `default_search{}.with_destroy(my_removal{}, 0.5)`.
///
/// An operator is drawn in proportion to its `weight`, so at 0 the plan is the default's. A weight that is
/// negative or not finite throws `input_error`.
template <class Destroys = detail::weighted_operators<>, class Repairs = detail::weighted_operators<>,
          class Crossovers = detail::weighted_operators<>, class Goal = plan_cost>
class default_search {
 public:
  default_search() = default;
  default_search(Destroys destroys, Repairs repairs, Crossovers crossovers, Goal objective)
      : destroys_(std::move(destroys)),
        repairs_(std::move(repairs)),
        crossovers_(std::move(crossovers)),
        objective_(std::move(objective)) {}

  /// Adds a `DestroyOperator`. The built-in ones weigh about 2.3 together.
  [[nodiscard]] auto with_destroy(auto destroy, double weight = 1) const {
    return routecast::default_search(destroys_.append(std::move(destroy), weight), repairs_, crossovers_,
                                     objective_);
  }

  /// Adds a `RepairOperator`. The built-in one weighs 1.
  [[nodiscard]] auto with_repair(auto repair, double weight = 1) const {
    return routecast::default_search(destroys_, repairs_.append(std::move(repair), weight), crossovers_,
                                     objective_);
  }

  /// Adds a `Crossover`. The built-in ones weigh 1.35 together.
  [[nodiscard]] auto with_crossover(auto crossover, double weight = 1) const {
    return routecast::default_search(destroys_, repairs_, crossovers_.append(std::move(crossover), weight),
                                     objective_);
  }

  /// Replaces the `Objective` by which solutions are kept.
  [[nodiscard]] auto with_objective(auto objective) const {
    return routecast::default_search(destroys_, repairs_, crossovers_, std::move(objective));
  }

  /// Runs on the budget of a `search_team`, and leaves the best solution with its workers.
  template <class Team>
  void operator()(Team& team) const {
    const problem_graph& graph = team.best().instance();
    const bool fewest = graph.weights().fewest_vehicles;
    team.score_start(objective_);
    // A route type or Objective of the user's may have costs that the bound does not know.
    if constexpr (is_built_in_route<typename Team::solution_type::route_type> &&
                  std::same_as<Goal, plan_cost>)
      team.set_lower_bound(detail::compute_lower_bound(team.best()));
    if (team.done()) return;
    team.in_epochs([&] {
      if (fewest || team.best().score().missing > 0)
        run_fleet_minimisation(team, make_fleet_search(), fewest ? 0.5 : 0.1);
      const plan_score start = team.best().score();
      for (auto& worker : team.workers())
        worker.solution.limit_fleet(fewest && start.missing == 0 ? start.vehicles : unlimited);
      evolution{make_cost_search(graph),
                crossovers_.template make_list<operator_list>(route_crossover{}, time_crossover{}),
                crossovers_.make_weights({1, 0.35}),
                {.max_penalty_divisor = fewest ? 10.0 : 1.0}}
          .improve(team);
      for (auto& worker : team.workers()) worker.solution.limit_fleet(unlimited);
    });
  }

 private:
  auto make_fleet_search() const {
    return fleet_minimisation{destroy{string_removal{8}, segment_exchange{}}, repair{thorough_insertion{}},
                              removal_size{2, 11}, fixed_odds{{3, 1}, {1}}, objective_};
  }

  auto make_cost_search(const problem_graph& graph) const {
    const auto requests = static_cast<double>(graph.request_count());
    // Ride limits couple neighbouring requests, so more must be removed at once.
    const auto max_removed =
        static_cast<std::size_t>(graph.has_ride_rules() ? 1 + std::sqrt(requests) : requests / 20);
    return lns{destroys_.template make_list<destroy>(string_removal{8}, segment_exchange{}, random_removal{},
                                                     site_exchange{}),
               repairs_.template make_list<repair>(thorough_insertion{}),
               fixed_odds{destroys_.make_weights({1, 1.3, 0.03, graph.has_site_choices() ? 0.05 : 0}),
                          repairs_.make_weights({1})},
               annealing{},
               objective_,
               removal_size{2, std::clamp<std::size_t>(max_removed, 8, 15)},
               15};
  }

  Destroys destroys_;
  Repairs repairs_;
  Crossovers crossovers_;
  Goal objective_;
};

}  // namespace routecast
