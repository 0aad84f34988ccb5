#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/route/dial_a_ride_route.hpp"
#include "routecast/route/evaluate.hpp"

namespace routecast {

/// Adds a battery with partial charging, driver breaks, and a choice of end depot.
///
/// Charging stops and breaks are not part of the sequence that operators edit. They are chosen again, with
/// the depot, for every sequence that is assigned or priced, so they never block an insertion.
class electric_route : public dial_a_ride_route {
 public:
  static bool supports(const problem_graph& /*graph*/) { return true; }

  template <Metric M>
  bool assign(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes) {
    if (!dial_a_ride_route::assign(context, v, nodes)) return false;
    if (!drives(*context.instance)) {
      sites_.clear();
      return true;
    }
    const auto fragments = [&] { return std::span(fragments_); };
    if (!context.planner.plan(
            {v, summaries_.back().through, fragments_.back().last, fragment_of_[pinned_count()]},
            context.free_sites, infinity, fragments)) {
      return false;
    }
    sites_ = context.planner.timed_choice();
    cost_ += context.instance->weights().driving * sites_.detour;
    return true;
  }

  /// Like `assign`, with the given free `sites`. It restores a feasible route that the site search may miss.
  template <Metric M>
  bool assign_with(route_context<M>& context, vehicle_id v, std::span<const node_id> nodes,
                   const site_choice& sites) {
    const instance<M>& instance = *context.instance;
    if (!dial_a_ride_route::assign(context, v, nodes) || !drives(instance)) return false;
    const auto groups = instance.groups_of(instance.vehicle(v).virtual_end_node);
    const auto from_gap = [&](std::size_t first) {
      return [&, first](const auto& stop) {
        return stop.after_fragment >= first && stop.after_fragment < fragments_.size();
      };
    };
    if (sites.breaks.size() != instance.vehicle(v).breaks.size() ||
        !std::ranges::all_of(sites.breaks, from_gap(0)) ||
        !std::ranges::all_of(sites.charges, from_gap(fragment_of_[pinned_count()])) ||
        (groups.empty() ? sites.depot_group != none : std::ranges::count(groups, sites.depot_group) == 0))
      return false;
    sites_ = sites;
    const route_evaluation schedule = route_evaluator(instance)(v, path(instance), sites_.charges);
    sites_.detour = schedule.driving - driving();
    sites_.end = schedule.end - instance.time_origin();
    cost_ += instance.weights().driving * sites_.detour;
    return schedule.feasible();
  }

  template <Metric M>
  double price(route_context<M>& context, request_id r, positions at, double cutoff) const {
    const change change = evaluate_change(context, r, at);
    const double added = change.cost - cost_;
    if (!(added < cutoff)) return infinity;
    const auto fragments = [&] {
      const auto all = std::span(fragments_);
      const auto after = all.subspan(change.end);
      context.fragments.assign(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(change.first));
      context.fragments.push_back(change.fragment);
      context.fragments.insert(context.fragments.end(), after.begin(), after.end());
      return std::span(context.fragments);
    };
    const double weight = context.instance->weights().driving;
    // A detour can be negative without the triangle inequality, and then a bound would change the choice.
    const double max_detour = weight > 0 && context.instance->triangular()
                                  ? std::min((cutoff - added) / weight, time_upper_bound)
                                  : infinity;
    // No station comes before the last pinned stop, wherever the change leaves that.
    std::size_t first_gap = fragment_of_[pinned_count()];
    if (context.instance->request(r).pinned_to != none) {
      first_gap = first_gap < change.end ? change.first : first_gap + change.first + 1 - change.end;
    }
    context.free_sites.release_sites(sites_);
    const bool planned = context.planner.plan({vehicle(), change.segment, change.last, first_gap},
                                              context.free_sites, max_detour, fragments);
    context.free_sites.take(sites_);
    context.priced_end = context.planner.choice().end;
    const double cost = planned ? added + weight * context.planner.choice().detour : infinity;
    return cost < cutoff ? cost : infinity;
  }

  std::vector<node_id> path(const problem_graph& graph) const {
    std::vector<node_id> path;
    std::size_t copied = 0;
    const auto add = [&](std::size_t fragment, node_id node) {
      while (copied < summaries_[fragment].end) path.push_back(nodes()[copied++]);
      path.push_back(node);
    };
    auto rest = sites_.breaks.begin();
    for (std::size_t k = 0; k <= sites_.charges.size(); ++k) {
      for (; rest != sites_.breaks.end() && rest->charges_before == k; ++rest)
        add(rest->after_fragment, problem_graph::break_mark);
      if (k < sites_.charges.size())
        add(sites_.charges[k].after_fragment, graph.station_node(sites_.charges[k].station));
    }
    while (copied < nodes().size()) path.push_back(nodes()[copied++]);
    if (sites_.depot_group != none) path.push_back(graph.depot_groups()[sites_.depot_group].node);
    return path;
  }
};

}  // namespace routecast
