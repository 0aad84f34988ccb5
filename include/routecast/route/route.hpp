#pragma once

#include <concepts>
#include <span>
#include <type_traits>
#include <vector>

#include "routecast/route/fragment.hpp"
#include "routecast/route/instance.hpp"
#include "routecast/route/site_planner.hpp"
#include "routecast/route/stop_sequence.hpp"

namespace routecast {

/// State that the routes of one solution share. Its buffers let pricing run without allocation.
template <Metric M>
struct route_context {
  explicit route_context(const routecast::instance<M>& of)
      : instance(&of), free_sites(of), scheduler(of), planner(of) {}

  const routecast::instance<M>* instance;
  residual_capacities free_sites;
  fragment_scheduler scheduler;
  detail::site_planner<M> planner;
  std::vector<node_id> nodes;
  std::vector<fragment> fragments;
  double priced_end = 0;  ///< the `site_choice::end` of the insertion that was last priced with sites
};

namespace detail {

/// A route type may name a class derived from `route_context<M>` as its `context<M>`.
template <class R, Metric M>
auto get_context_type() {
  if constexpr (requires { typename R::template context<M>; }) {
    return std::type_identity<typename R::template context<M>>{};
  } else {
    return std::type_identity<route_context<M>>{};
  }
}
template <class R, Metric M>
using context_of = decltype(get_context_type<R, M>())::type;

}  // namespace detail

/// One vehicle's pickups and drop-offs in order, with caches for pricing insertions.
///
/// - `supports` says whether the type enforces every rule of a graph.
/// - `assign` rebuilds every cache from scratch, and returns false if the order is infeasible; the route
///   may then only be assigned again. It chooses from `context.free_sites`, and does not change them.
/// - `for_each_position(instance, request, cutoff, visit)` calls `visit(estimate, positions)` for at least
///   the feasible positions whose estimated added cost is below `cutoff`, which `visit` may lower.
/// - `price` gives the exact added cost there, or infinity if that is infeasible or not below `cutoff`.
///   With `estimates_are_exact`, it need not be called.
/// - `sites` are the stations and depot that the route holds, and `path` is its nodes with those put in.
template <class R, class M>
concept Route =
    Metric<M> && std::derived_from<R, stop_sequence> && std::semiregular<R> &&
    requires(R route, const R fixed, detail::context_of<R, M> context, std::span<const node_id> nodes,
             request_id request, double cutoff, void (*visit)(double, positions)) {
      { R::estimates_are_exact } -> std::convertible_to<bool>;
      { R::supports(*context.instance) } -> std::same_as<bool>;
      { route.assign(context, vehicle_id{}, nodes) } -> std::same_as<bool>;
      { fixed.cost() } -> std::same_as<double>;
      fixed.for_each_position(*context.instance, request, cutoff, visit);
      { fixed.price(context, request, positions{}, cutoff) } -> std::same_as<double>;
      { fixed.sites() } -> std::convertible_to<const site_choice&>;
      { fixed.path(*context.instance) } -> std::same_as<std::vector<node_id>>;
    };

}  // namespace routecast
