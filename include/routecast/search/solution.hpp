#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/model/validator.hpp"
#include "routecast/route/route.hpp"
#include "routecast/route/rule_pricer.hpp"
#include "routecast/search/fleet_part.hpp"
#include "routecast/search/insertion_evaluator.hpp"
#include "routecast/search/neighbour_lists.hpp"
#include "routecast/search/plan_score.hpp"
#include "routecast/search/route_support.hpp"
#include "routecast/search/served_set.hpp"
#include "routecast/search/solution_totals.hpp"
#include "routecast/search/vehicle_scope.hpp"

namespace routecast {

/// The routes of a whole fleet, as operators see and edit them.
///
/// Every route is feasible and every cache is up to date at all times: an edit that would violate a
/// constraint returns false and changes nothing. `undo` reverts all edits since the last `commit`, in time
/// that depends only on the edited routes.
template <class R, Metric M, class Rules = no_rules>
  requires Route<R, M>
class solution {
 public:
  using route_type = R;
  using metric_type = M;
  using rules_type = Rules;

  /// Creates empty routes for `instance`, which must outlive the solution.
  /// @throws input_error if `R` does not support one of its rules, or a vehicle cannot reach an end depot.
  explicit solution(const routecast::instance<M>& instance)
    requires Rules::empty
      : solution(instance, nullptr, nullptr) {}

  /// The same with `route_rules`, which must outlive it.
  solution(const routecast::instance<M>& instance, const Rules& rules)
      : solution(instance, &rules, nullptr) {}
  solution(const routecast::instance<M>&, const Rules&&) = delete;

  /// For part of a live fleet: the rules see `ids`, which must outlive it too.
  solution(const routecast::instance<M>& instance, const Rules* rules, const detail::fleet_ids* ids)
      : context_(instance),
        rules_(instance, rules, ids),
        neighbours_(instance),
        evaluator_(instance),
        requests_(instance.request_count()),
        scope_(instance.vehicle_count()),
        routes_(instance.vehicle_count()),
        saved_(instance.vehicle_count()),
        edited_(instance.vehicle_count()),
        is_removed_(instance.request_count()) {
    detail::require_route_support<R>(instance);
    for (request_id r = 0; r < instance.request_count(); ++r) {
      totals_.add_unserved(instance.request(r), +1);
      max_request_weight_ = std::max(max_request_weight_, instance.request(r).weight);
    }
    assign_empty_routes();
    commit();
  }

  const routecast::instance<M>& instance() const { return *context_.instance; }
  std::span<const R> routes() const { return routes_; }
  const R& route(vehicle_id v) const { return routes_[v]; }

  /// Returns the vehicle that serves request `r`, or `none`.
  vehicle_id vehicle_of(request_id r) const { return requests_.vehicle_of(r); }
  /// Returns whether `r` has been in a route, or was priced while the solution was not confined to a part.
  bool was_tried(request_id r) const {
    return evaluator_.was_priced(r) || requests_.former_vehicle(r) != none;
  }

  /// The served and the unserved requests, in unspecified order. Any edit may reorder both lists.
  std::span<const request_id> served() const { return requests_.served(); }
  std::span<const request_id> unserved() const { return requests_.unserved(); }
  /// Returns the index of a served `node` in its route's `stops()`.
  std::size_t position_of(node_id node) const {
    const auto nodes = routes_[vehicle_of(request_of(node))].nodes();
    return 1 + static_cast<std::size_t>(std::ranges::find(nodes, node) - nodes.begin());
  }
  /// Returns the pickups and drop-offs nearest to `node` in travel time and time window, `node` first.
  std::span<const node_id> neighbours(node_id node) { return neighbours_.get_list(node); }

  std::size_t vehicles_used() const { return totals_.vehicles; }
  double route_cost() const { return totals_.route_cost; }
  plan_score score() const {
    return {totals_.stranded, totals_.missing, instance().weights().fewest_vehicles ? totals_.vehicles : 0,
            totals_.route_cost + totals_.penalties};
  }

  /// Returns a lower bound on the score after serving `count` more requests, under the triangle inequality.
  plan_score bound_after_serving(std::size_t count) const {
    return {totals_.stranded - std::min(totals_.stranded, count),
            totals_.missing - std::min(totals_.missing, count * max_request_weight_), score().vehicles,
            totals_.route_cost};
  }

  /// No insertion opens a new route once `vehicles` are in use.
  void limit_fleet(std::size_t vehicles) { fleet_limit_ = vehicles; }
  std::size_t fleet_limit() const { return fleet_limit_; }

  /// Until `release`, only the part's routes can be edited, and only its requests are listed as served,
  /// unserved or neighbours. The score is still that of the whole.
  void confine_to(const fleet_part& part) {
    scope_.assign(part.vehicles);
    requests_.hide_all();
    for (const request_id r : part.waiting) requests_.show(r);
    for (const vehicle_id v : part.vehicles) {
      for (const node_id node : routes_[v].nodes()) {
        if (is_pickup(node)) requests_.show(request_of(node));
      }
    }
    neighbours_.restrict_to(requests_.shown());
  }

  void release() {
    scope_ = detail::vehicle_scope(routes_.size());
    requests_.hide_all();
    for (request_id r = 0; r < instance().request_count(); ++r) requests_.show(r);
    neighbours_.restrict_to({});
  }

  /// Restricts `draw_served` to `requests`. An empty list removes the restriction.
  void focus_on(std::vector<request_id> requests) { focus_ = std::move(requests); }

  /// Returns a random served request, as the seed of an operator. At least one must be served.
  request_id draw_served(random_engine& random) const {
    const request_id r = focus_.empty() ? none : focus_[random.below(focus_.size())];
    return r != none && vehicle_of(r) != none ? r : served()[random.below(served().size())];
  }

  // ---- Pricing

  /// Returns the cheapest insertion of the unserved request `r` into `vehicles` that costs less than
  /// `cutoff`, or a false `insertion` if there is none. A position is skipped whenever `blink()` returns
  /// true.
  template <class Vehicles, class Blink>
  insertion best_insertion(request_id r, const Vehicles& vehicles, double cutoff, Blink&& blink) {
    return evaluator_.find_cheapest(
        {context_, rules_, scope_, routes_, edited_, totals_.vehicles < fleet_limit_}, r,
        requests_.former_vehicle(r), vehicles, cutoff, blink);
  }

  auto all_vehicles() const { return std::views::iota(vehicle_id{0}, routes_.size()); }

  /// Returns the vehicles in use, and one unused vehicle of each type. Any edit may invalidate the list.
  std::span<const vehicle_id> distinct_vehicles() { return scope_.list_distinct(instance(), routes_); }

  /// The same over all vehicles, without blinks.
  insertion best_insertion(request_id r, double cutoff = infinity) {
    return best_insertion(r, distinct_vehicles(), cutoff, detail::never_blink{});
  }

  /// The same for the route of vehicle `v` alone.
  insertion best_insertion_into(vehicle_id v, request_id r, double cutoff = infinity) {
    return best_insertion(r, std::views::iota(v, v + 1), cutoff, detail::never_blink{});
  }

  /// Returns the cost of the route of vehicle `v` with `nodes`, or infinity if that is infeasible.
  double cost_of(vehicle_id v, std::span<const node_id> nodes) {
    return build_route(scratch_, v, nodes) ? scratch_.cost() : infinity;
  }

  /// Returns the cost that removing the served request `r` would save, or -infinity if that is infeasible.
  double saving(request_id r) {
    const R& route = routes_[vehicle_of(r)];
    nodes_.clear();
    for (const node_id node : route.nodes()) {
      if (request_of(node) != r) nodes_.push_back(node);
    }
    return route.cost() - cost_of(route.vehicle(), nodes_);
  }

  // ---- Editing

  /// Applies `insertion` for the unserved request `r`. Returns false only if another route has reserved a
  /// site that it needs since it was priced.
  bool insert(request_id r, const insertion& insertion) {
    assert(vehicle_of(r) == none);
    routes_[insertion.vehicle].nodes_with(r, insertion.at, nodes_);
    if (!replace_route(insertion.vehicle, nodes_)) return false;
    set_vehicle(r, insertion.vehicle);
    return true;
  }

  /// Removes `requests` from their routes, and returns the number removed. Without the triangle inequality a
  /// shorter route can be infeasible; it then keeps its requests. `requests` must not be `served()` itself.
  std::size_t remove(std::span<const request_id> requests) {
    const std::size_t served_before = served().size();
    for (const request_id r : requests) is_removed_[r] = 1;
    for (const request_id r : requests) {
      const vehicle_id v = vehicle_of(r);
      if (std::exchange(is_removed_[r], 0) == 0 || v == none) continue;
      nodes_.clear();
      removed_.assign({r});
      for (const node_id node : routes_[v].nodes()) {
        const request_id other = request_of(node);
        if (is_removed_[other] == 0 && other != r) nodes_.push_back(node);
        if (is_removed_[other] != 0 && is_pickup(node)) removed_.push_back(other);
      }
      const bool feasible = replace_route(v, nodes_);
      for (const request_id removed : removed_) {
        is_removed_[removed] = 0;
        if (feasible) set_vehicle(removed, none);
      }
    }
    return served_before - served().size();
  }

  bool remove(request_id r) { return remove(std::span(&r, 1)) == 1; }

  /// Replaces the route of vehicle `v` by `nodes`, and returns whether that is feasible. Each request in
  /// `nodes` must be served by `v` or unserved, with its pickup first. Requests that are omitted become
  /// unserved.
  bool reroute(vehicle_id v, std::span<const node_id> nodes) {
    if (!may_serve(v, nodes) || !build_route(scratch_, v, nodes)) return false;
    for (const node_id node : routes_[v].nodes()) set_vehicle(request_of(node), none);
    install_route(scratch_);
    for (const node_id node : routes_[v].nodes()) set_vehicle(request_of(node), v);
    return true;
  }

  /// Reroutes `a` and `b` at once, so that they can exchange requests, stations and depots, and returns
  /// whether that is feasible. `a` chooses its sites first, from the free ones and those of both, except
  /// `excluded`.
  bool exchange(vehicle_id a, std::span<const node_id> nodes_a, vehicle_id b,
                std::span<const node_id> nodes_b, const site_choice& excluded = {}) {
    if (!may_serve(a, nodes_a) || !may_serve(b, nodes_b)) return false;
    residual_capacities& free = context_.free_sites;
    free.release_sites(routes_[a].sites());
    free.release_sites(routes_[b].sites());
    free.take(excluded);
    bool feasible = assign(scratch_, a, nodes_a);
    free.release_sites(excluded);
    if (feasible) {
      free.take(scratch_.sites());
      feasible = assign(second_scratch_, b, nodes_b);
      free.release_sites(scratch_.sites());
    }
    free.take(routes_[a].sites());
    free.take(routes_[b].sites());
    if (!feasible) return false;
    for (const vehicle_id v : {a, b}) {
      for (const node_id node : routes_[v].nodes()) set_vehicle(request_of(node), none);
    }
    install_route(scratch_);
    install_route(second_scratch_);
    for (const vehicle_id v : {a, b}) {
      for (const node_id node : routes_[v].nodes()) set_vehicle(request_of(node), v);
    }
    return true;
  }

  /// The vehicles edited since the last commit, and each one's route as it was then.
  std::span<const vehicle_id> edited_vehicles() const { return edits_; }
  const R& committed_route(vehicle_id v) const { return edited_[v] != 0 ? saved_[v] : routes_[v]; }

  void commit() {
    for (const vehicle_id v : edits_) edited_[v] = 0;
    edits_.clear();
    committed_totals_ = totals_;
  }

  void undo() {
    for (const vehicle_id v : edits_) {
      for (const node_id node : routes_[v].nodes()) requests_.set(request_of(node), none);
      context_.free_sites.release_sites(routes_[v].sites());
      if (routes_[v].empty() != saved_[v].empty()) scope_.invalidate_distinct();
      std::swap(routes_[v], saved_[v]);
    }
    for (const vehicle_id v : edits_) {
      for (const node_id node : routes_[v].nodes()) requests_.set(request_of(node), v);
      context_.free_sites.take(routes_[v].sites());
    }
    totals_ = committed_totals_;
    commit();
  }

  /// Prepares a route that was assigned elsewhere for `restore`. Returns false if it violates a constraint.
  bool apply_rules(R& route) { return rules_.apply(route); }

  /// Restores a copy of `routes()` from a solution of the same instance, and commits.
  void restore(std::span<const R> routes) {
    undo();
    for (const R& route : routes_) {
      for (const node_id node : route.nodes()) requests_.set(request_of(node), none);
      context_.free_sites.release_sites(route.sites());
    }
    routes_.assign(routes.begin(), routes.end());
    scope_.invalidate_distinct();
    for (const R& route : routes_) {
      for (const node_id node : route.nodes()) requests_.set(request_of(node), route.vehicle());
    }
    // Recomputed, so that rounding errors do not accumulate over many restores.
    totals_ = {};
    for (const R& route : routes_) add_to_totals(route);
    for (request_id r = 0; r < instance().request_count(); ++r) {
      if (vehicle_of(r) == none) totals_.add_unserved(instance().request(r), +1);
    }
    commit();
  }

 private:
  bool assign(R& route, vehicle_id v, std::span<const node_id> nodes) {
    return route.assign(context_, v, nodes) && rules_.apply(route);
  }

  /// Vehicles compete for end depots, so one that finds none is assigned first in the next attempt.
  void assign_empty_routes() {
    std::vector<vehicle_id> order(routes_.size());
    std::iota(order.begin(), order.end(), vehicle_id{0});
    for (std::size_t attempt = 0;; ++attempt) {
      context_.free_sites = residual_capacities(instance());
      totals_.route_cost = 0;
      const auto failed = std::ranges::find_if(order, [&](vehicle_id v) {
        if (!assign(routes_[v], v, {})) return true;
        add_to_totals(routes_[v]);
        return false;
      });
      if (failed == order.end()) return;
      if (failed == order.begin() || attempt > 2 * order.size()) {
        validator{vehicle_ref(*failed)}.fail("cannot reach a free end depot, even with no requests");
      }
      std::rotate(order.begin(), failed, failed + 1);
    }
  }

  void add_to_totals(const R& route) {
    context_.free_sites.take(route.sites());
    totals_.add_route(route, +1);
  }

  bool may_serve(vehicle_id v, std::span<const node_id> nodes) const {
    const bool opens_route = routes_[v].empty() && !nodes.empty();
    return scope_.contains(v) && !(opens_route && totals_.vehicles >= fleet_limit_) &&
           std::ranges::all_of(nodes, [&](node_id node) { return instance().allows(v, request_of(node)); });
  }

  /// Assigns `nodes` to the scratch `route`, which may reuse the sites of vehicle `v`'s current route.
  bool build_route(R& route, vehicle_id v, std::span<const node_id> nodes) {
    context_.free_sites.release_sites(routes_[v].sites());
    const bool feasible = assign(route, v, nodes);
    context_.free_sites.take(routes_[v].sites());
    return feasible;
  }

  /// Swaps a built route in, so that nothing is copied for `undo`.
  void install_route(R& built) {
    const vehicle_id v = built.vehicle();
    R& route = routes_[v];
    context_.free_sites.release_sites(route.sites());
    totals_.add_route(route, -1);
    if (route.empty() != built.empty()) scope_.invalidate_distinct();
    std::swap(route, built);
    if (std::exchange(edited_[v], 1) == 0) {
      std::swap(saved_[v], built);
      edits_.push_back(v);
    }
    add_to_totals(route);
  }

  bool replace_route(vehicle_id v, std::span<const node_id> nodes) {
    if (!scope_.contains(v) || !build_route(scratch_, v, nodes)) return false;
    install_route(scratch_);
    return true;
  }

  void set_vehicle(request_id r, vehicle_id v) {
    if ((vehicle_of(r) == none) != (v == none))
      totals_.add_unserved(instance().request(r), v == none ? +1 : -1);
    requests_.set(r, v);
  }

  detail::context_of<R, M> context_;
  detail::rule_pricer<R, M, Rules> rules_;
  detail::neighbour_lists<M> neighbours_;
  detail::insertion_evaluator<R, M, Rules> evaluator_;
  detail::served_set requests_;
  detail::vehicle_scope scope_;
  std::vector<R> routes_;
  detail::solution_totals totals_;
  std::size_t max_request_weight_ = 1;
  std::size_t fleet_limit_ = unlimited;
  std::vector<request_id> focus_;

  std::vector<R> saved_;  // as of the last commit, for the vehicles in edits_
  std::vector<std::uint8_t> edited_;
  std::vector<vehicle_id> edits_;
  detail::solution_totals committed_totals_;

  R scratch_, second_scratch_;
  std::vector<node_id> nodes_;
  std::vector<std::uint8_t> is_removed_;  // by request; all zero between calls
  std::vector<request_id> removed_;
};

}  // namespace routecast
