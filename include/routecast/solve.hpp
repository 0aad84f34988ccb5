// The front door for planning a fleet.
#pragma once

#include "routecast/metric/great_circle.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/model/check.hpp"
#include "routecast/search/default_search.hpp"

namespace routecast {

namespace detail {

/// Any `default_search`. A plain parameter of that type would make `solve(problem, {})` ambiguous.
template <class Search>
concept TunedSearch = requires(const Search& search) { search.with_objective(plan_cost{}); };

/// The call that `routecast::precompiled` holds for each built-in metric.
template <Metric M>
plan solve_with_defaults(const problem<M>& problem, const solve_options& options) {
  no_observer observer;
  return solve_with<simplest_route>(problem, no_rules{}, options, observer, default_search{});
}

#ifdef ROUTECAST_PRECOMPILED
extern template plan solve_with_defaults(const problem<euclidean>&, const solve_options&);
extern template plan solve_with_defaults(const problem<manhattan>&, const solve_options&);
extern template plan solve_with_defaults(const problem<great_circle>&, const solve_options&);
extern template plan solve_with_defaults(const problem<matrix>&, const solve_options&);
#endif

}  // namespace detail

#ifdef ROUTECAST_PRECOMPILED
extern template check_report check(const problem<euclidean>&, const plan&, double);
extern template check_report check(const problem<manhattan>&, const plan&, double);
extern template check_report check(const problem<great_circle>&, const plan&, double);
extern template check_report check(const problem<matrix>&, const plan&, double);
#endif

/// Plans a problem.
/// @tparam RouteType Naming a simpler one than the default shortens the compilation.
/// @param rules The user's constraints and costs, which hold for every route.
/// @param search The tuned search, with any parts that the user has added.
/// @param observer An `Observer`, called after every iteration.
/// @return The best plan found. A request that it does not serve is listed in it, with the reason.
/// @throws input_error if the problem or the options are malformed, or a vehicle has no feasible route for
///   its riders aboard or to a depot that it must reach.
template <class RouteType = simplest_route, Metric M, class... Rules, detail::TunedSearch Search,
          class Watch = no_observer>
plan solve(const problem<M>& problem, const route_rules<Rules...>& rules, const Search& search,
           const solve_options& options = {}, Watch&& observer = {}) {
  return solve_with<RouteType>(problem, rules, options, observer, search);
}

/// The same without `rules`, without `search`, or without either.
template <class RouteType = simplest_route, Metric M, detail::TunedSearch Search, class Watch = no_observer>
plan solve(const problem<M>& problem, const Search& search, const solve_options& options = {},
           Watch&& observer = {}) {
  return solve_with<RouteType>(problem, no_rules{}, options, observer, search);
}

template <class RouteType = simplest_route, Metric M, class... Rules, class Watch = no_observer>
plan solve(const problem<M>& problem, const route_rules<Rules...>& rules, const solve_options& options = {},
           Watch&& observer = {}) {
  return solve_with<RouteType>(problem, rules, options, observer, default_search{});
}

template <class RouteType = simplest_route, Metric M, class Watch = no_observer>
plan solve(const problem<M>& problem, const solve_options& options = {}, Watch&& observer = {}) {
  if constexpr (std::same_as<RouteType, simplest_route> && std::same_as<Watch, no_observer>) {
    return detail::solve_with_defaults(problem, options);
  } else {
    return solve_with<RouteType>(problem, no_rules{}, options, observer, default_search{});
  }
}

}  // namespace routecast
