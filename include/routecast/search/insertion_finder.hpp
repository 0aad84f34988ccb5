#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/route/route.hpp"
#include "routecast/search/insertion_memo.hpp"
#include "routecast/search/offer_queue.hpp"

namespace routecast::detail {

/// Finds a request's cheapest insertion among the routes that are passed to `scan_route`.
///
/// Where estimates are not exact, positions are queued until `price_offers` prices them, cheapest first. The
/// best estimate is usually feasible, so that needs few exact evaluations.
template <class R, Metric M>
class insertion_finder {
 public:
  /// The inputs and the result for one request. A position is skipped whenever `blink()` is true.
  /// `apply_rules(offer)` returns the offer with the cost of the user's rules added. The memo holds costs
  /// without them, which are lower bounds.
  template <class Blink, class ApplyRules>
  struct query {
    detail::context_of<R, M>& context;
    std::span<const R> routes;
    request_id request;
    Blink& blink;
    ApplyRules& apply_rules;
    insertion best;  ///< holds the cutoff until a cheaper insertion is found

    /// Takes an offer that is feasible and cheaper than `best` without the rules, if it still is with them.
    void accept(const insertion& offer) {
      if (const insertion priced = apply_rules(offer); priced.cost < best.cost) best = priced;
    }
  };

  explicit insertion_finder(const instance<M>& graph)
      : scans_until_memo_(graph.request_count() * (64 + graph.vehicle_count())),
        lower_bounds_(graph.vehicle_count()),
        are_prices_cacheable_(!graph.has_site_choices()) {
    if constexpr (decides_at_run_time) has_exact_estimates_ = R::has_exact_estimates(graph);
  }

  /// A committed route is likely to be scanned again, so it is scanned past the cutoff to tighten the memo.
  void scan_route(auto& query, vehicle_id v, bool is_committed) {
    const R& route = query.routes[v];
    if (memo_.get_lower_bound(query.request, route.fingerprint()) < query.best.cost)
      scan(query, route, is_committed && memo_.is_allocated());
  }

  void price_offers(auto& query) {
    if (!has_exact_estimates()) {
      while (!offers_.empty()) {
        const insertion offer = offers_.take_cheapest();
        const bool is_dominated = offer.cost >= query.best.cost - feasibility_tolerance;
        const double bound = is_dominated || query.blink() ? offer.cost : price(query, offer);
        lower_bounds_[offer.vehicle] = std::min(
            lower_bounds_[offer.vehicle], are_prices_cacheable_ ? std::max(bound, offer.cost) : offer.cost);
        if (is_dominated) break;
      }
      for (const insertion& offer : offers_.remaining())
        lower_bounds_[offer.vehicle] = std::min(lower_bounds_[offer.vehicle], offer.cost);
      offers_.clear();
      for (const vehicle_id v : scanned_) store_lower_bound(query, query.routes[v], lower_bounds_[v]);
      scanned_.clear();
    }
  }

 private:
  static constexpr bool decides_at_run_time =
      requires(const instance<M>& graph) { R::has_exact_estimates(graph); };

  bool has_exact_estimates() const {
    return decides_at_run_time ? has_exact_estimates_ : R::estimates_are_exact;
  }

  /// With `fewest_vehicles`, opening a route costs more than any other insertion.
  static double get_surcharge(const auto& query, const R& route) {
    return route.empty() && query.context.instance->weights().fewest_vehicles ? 1e9 : 0;
  }

  void scan(auto& query, const R& route, bool is_committed) {
    const double surcharge = get_surcharge(query, route);
    double limit = is_committed ? infinity : query.best.cost - surcharge;
    double lower_bound = limit + surcharge;
    route.for_each_position(*query.context.instance, query.request, limit,
                            [&](double estimate, positions at) {
                              const insertion offer{estimate + surcharge, route.vehicle(), at};
                              const bool may_improve = offer.cost < query.best.cost;
                              if (may_improve && !has_exact_estimates()) {
                                offers_.add(offer);
                                lower_bound = std::min(lower_bound, query.best.cost);
                              } else {
                                lower_bound = std::min(lower_bound, offer.cost);
                                if (may_improve && !query.blink()) query.accept(offer);
                              }
                              limit = std::max(lower_bound, query.best.cost) - surcharge;
                            });
    if (has_exact_estimates()) {
      store_lower_bound(query, route, lower_bound);
    } else {
      lower_bounds_[route.vehicle()] = lower_bound;
      scanned_.push_back(route.vehicle());
    }
  }

  /// Prices `offer` exactly, and returns a lower bound on its cost.
  double price(auto& query, const insertion& offer) {
    const R& route = query.routes[offer.vehicle];
    const double surcharge = get_surcharge(query, route);
    const double cost =
        surcharge + route.price(query.context, query.request, offer.at, query.best.cost - surcharge);
    if (!(cost < query.best.cost)) return query.best.cost;
    query.accept({cost, offer.vehicle, offer.at});
    return cost;
  }

  /// A short search, such as a dispatcher's, would spend longer clearing the memo than it saved.
  void store_lower_bound(const auto& query, const R& route, double lower_bound) {
    if (scans_until_memo_-- == 0) memo_.allocate(*query.context.instance);
    memo_.store(query.request, route.fingerprint(), lower_bound);
  }

  insertion_memo memo_;
  std::size_t scans_until_memo_;
  offer_queue offers_;
  std::vector<vehicle_id> scanned_;
  std::vector<double> lower_bounds_;  // by vehicle, for those in scanned_
  bool are_prices_cacheable_;         // false if they depend on other routes' sites
  bool has_exact_estimates_ = false;
};

}  // namespace routecast::detail
