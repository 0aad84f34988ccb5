#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/route/rule_pricer.hpp"
#include "routecast/search/insertion_finder.hpp"
#include "routecast/search/vehicle_scope.hpp"

namespace routecast::detail {

/// The blink predicate that skips no position.
struct never_blink {
  bool operator()() const { return false; }
};

/// Finds a request's cheapest insertion into a solution. It selects the routes that `insertion_finder`
/// scans, and adds the cost of the user's rules. It holds no reference to the solution, so both can be
/// copied.
template <class R, Metric M, class Rules>
class insertion_evaluator {
 public:
  /// The parts of a solution that one query uses.
  struct solution_view {
    context_of<R, M>& context;
    rule_pricer<R, M, Rules>& rules;
    vehicle_scope& scope;
    std::span<const R> routes;
    std::span<const std::uint8_t> is_edited;  ///< by vehicle, since the last commit
    bool is_below_fleet_limit;
  };

  explicit insertion_evaluator(const instance<M>& instance)
      : finder_(instance), is_priced_(instance.request_count()) {}

  /// Returns whether request `r` has been priced with the whole fleet in scope.
  bool was_priced(request_id r) const { return is_priced_[r] != 0; }

  /// Implements `solution::best_insertion`. `former` is the vehicle that last served `r`, or `none`.
  template <class Vehicles, class Blink>
  insertion find_cheapest(const solution_view& view, request_id r, vehicle_id former,
                          const Vehicles& vehicles, double cutoff, Blink& blink) {
    const instance<M>& instance = *view.context.instance;
    std::optional<bool> covers_scope;  // computed at the first offer to an empty route
    const auto add_rule_cost = [&](const insertion& offer) {
      if constexpr (Rules::empty) {
        return offer;
      } else {
        if (!view.routes[offer.vehicle].empty()) return price_rules(view, r, offer, offer.vehicle);
        if (!covers_scope) covers_scope = is_distinct_list(view, vehicles);
        list_unused_vehicles(view, offer.vehicle, vehicles, *covers_scope);
        return select_unused_vehicle(view, r, offer);
      }
    };
    typename insertion_finder<R, M>::template query<Blink, decltype(add_rule_cost)> query{
        view.context, view.routes, r, blink, add_rule_cost, {cutoff}};
    if (view.scope.is_whole_fleet()) is_priced_[r] = 1;
    const auto scan_route = [&](vehicle_id v) {
      if (instance.allows(v, r)) finder_.scan_route(query, v, view.is_edited[v] == 0);
    };
    // The former route usually gives an upper bound that prunes most of the others.
    if (former == none || !view.scope.contains(former) || view.routes[former].empty() ||
        !contains(vehicles, former)) {
      former = none;
    } else {
      scan_route(former);
      finder_.price_offers(query);
    }
    const bool may_open_route = view.is_below_fleet_limit || instance.request(r).pinned_to != none;
    vehicle_id last_type = none;
    for (const vehicle_id v : vehicles) {
      if (!view.scope.contains(v)) continue;
      if (view.routes[v].empty()) {
        const vehicle_id type = instance.vehicle(v).vehicle_type_id;
        if (!may_open_route || std::exchange(last_type, type) == type) continue;
      }
      if (v != former) scan_route(v);
    }
    finder_.price_offers(query);
    return query.best ? query.best : insertion{};
  }

 private:
  static bool contains(const auto& vehicles, vehicle_id v) {
    return std::ranges::find(vehicles, v) != std::ranges::end(vehicles);
  }

  /// Returns whether `vehicles` equals `solution::distinct_vehicles()`, which represents the whole scope.
  template <class Vehicles>
  static bool is_distinct_list(const solution_view& view, const Vehicles& vehicles) {
    if constexpr (std::ranges::contiguous_range<Vehicles>) {
      return std::ranges::equal(vehicles, view.scope.list_distinct(*view.context.instance, view.routes));
    } else {
      return false;
    }
  }

  /// Returns `offer` moved to vehicle `v`, with the rules' cost added.
  static insertion price_rules(const solution_view& view, request_id r, const insertion& offer,
                               vehicle_id v) {
    return {offer.cost + view.rules.price_insertion(view.context, view.routes[v], r, offer.at), v, offer.at};
  }

  /// Lists the unused vehicles that `first` represents: itself, and the later ones of its type in the query.
  void list_unused_vehicles(const solution_view& view, vehicle_id first, const auto& vehicles,
                            bool covers_scope) {
    const instance<M>& instance = *view.context.instance;
    const vehicle_id type = instance.vehicle(first).vehicle_type_id;
    unused_.clear();
    for (vehicle_id v = first; v < view.routes.size() && instance.vehicle(v).vehicle_type_id == type; ++v) {
      if (view.routes[v].empty() && view.scope.contains(v) && (covers_scope || contains(vehicles, v)))
        unused_.push_back(v);
    }
  }

  /// Returns `offer` on the cheapest of `unused_`, since rules may distinguish vehicles of one type. Ties are
  /// broken pseudo-randomly, because the rules may favour one vehicle for requests that are inserted later.
  insertion select_unused_vehicle(const solution_view& view, request_id r, const insertion& offer) {
    insertion best;
    const std::size_t first = random_engine(tie_break_seed_++).below(unused_.size());
    for (std::size_t k = 0; k < unused_.size() && best.cost > offer.cost; ++k) {
      const insertion priced = price_rules(view, r, offer, unused_[(first + k) % unused_.size()]);
      if (priced.cost < best.cost) best = priced;
    }
    return best;
  }

  insertion_finder<R, M> finder_;
  std::vector<std::uint8_t> is_priced_;  // by request
  std::vector<vehicle_id> unused_;
  std::uint64_t tie_break_seed_ = 0;
};

}  // namespace routecast::detail
