// Differential test of the insertion scans (`for_each_position` and `price`) against the kernel (`assign` and
// `route_evaluator`), at every position of every request in random routes.
#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "routecast/route/electric_route.hpp"
#include "routecast/route/pickup_delivery_route.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace insertion_scan {

constexpr double tolerance = 1e-7;

using instance_type = rc::instance<rc::matrix>;
using context_type = rc::route_context<rc::matrix>;
using position_key = std::pair<std::uint32_t, std::uint32_t>;

/// The numbers of positions that were compared, by kind.
struct case_counts {
  int feasible = 0;
  int infeasible = 0;
  int feasible_with_riders = 0;  ///< in a route that starts with riders aboard or a committed stop
  int feasible_pinned = 0;       ///< of a request that is aboard or committed
  int rejected_by_price = 0;     ///< offered by the scan, but infeasible
  int underestimated = 0;        ///< feasible, with an estimate below the exact cost
  int with_charging = 0;
  int missed_by_shortlist = 0;  ///< feasible, but priced at infinity
  int pruned = 0;               ///< by a finite cutoff
};

bool is_close(double actual, double expected) {
  return actual == expected || std::abs(actual - expected) <= tolerance;
}

/// Returns the cost of `path` according to `route_evaluator`, or infinity if it is infeasible.
double evaluate_path(const instance_type& instance, rc::vehicle_id v, const std::vector<rc::node_id>& path) {
  const rc::route_evaluation result = rc::route_evaluator(instance)(v, path);
  if (!result.feasible()) return rc::infinity;
  return instance.weights().driving * result.driving + instance.weights().excess_ride * result.excess_ride +
         instance.vehicle(v).fixed_cost;
}

/// Returns whether the pinned nodes come first and in rank order, which `route_evaluator` does not check.
bool has_pinned_prefix(const instance_type& instance, const std::vector<rc::node_id>& nodes) {
  return std::ranges::is_sorted(nodes, {}, [&](rc::node_id node) { return instance.node(node).rank; });
}

/// Returns the least cost of `nodes` over the vehicle's end depots, without charging stops.
double evaluate_without_charging(const instance_type& instance, rc::vehicle_id v,
                                 std::vector<rc::node_id> nodes) {
  if (!has_pinned_prefix(instance, nodes)) return rc::infinity;
  const auto groups = instance.groups_of(instance.vehicle(v).virtual_end_node);
  if (groups.empty()) return evaluate_path(instance, v, nodes);
  double min_cost = rc::infinity;
  nodes.emplace_back();
  for (const std::size_t group : groups) {
    nodes.back() = instance.depot_groups()[group].node;
    min_cost = std::min(min_cost, evaluate_path(instance, v, nodes));
  }
  return min_cost;
}

template <class Route>
class scan_checker {
 public:
  scan_checker(const instance_type& instance, rc::random_engine& random, case_counts& counts)
      : instance_(instance), context_(instance), random_(random), counts_(counts) {}

  /// Builds a route for vehicle `v` by insertions at random feasible positions, and checks each position.
  void check_vehicle(rc::vehicle_id v) {
    if (!route_.assign(context_, v, {})) return;
    std::vector<rc::request_id> requests(instance_.request_count());
    std::iota(requests.begin(), requests.end(), rc::request_id{0});
    random_.shuffle(requests);
    // Pinned requests usually come first, as in a solve. Otherwise they are inserted into longer routes.
    if (random_.chance(0.7))
      std::ranges::stable_partition(requests, [&](auto r) { return instance_.request(r).pinned_to == v; });
    for (const rc::request_id r : requests) {
      if (!instance_.allows(v, r)) continue;
      context_.free_sites.take(route_.sites());
      const std::vector<Route> candidates = check_request(r);
      context_.free_sites.release_sites(route_.sites());
      if (!candidates.empty()) route_ = candidates[random_.below(candidates.size())];
    }
  }

 private:
  static constexpr bool is_electric = std::same_as<Route, rc::electric_route>;

  std::map<position_key, double> collect_estimates(rc::request_id r, double cutoff) const {
    std::map<position_key, double> estimates;
    route_.for_each_position(instance_, r, cutoff, [&](double estimate, rc::positions at) {
      REQUIRE(estimates.emplace(position_key{at.pickup_after, at.dropoff_after}, estimate).second);
    });
    return estimates;
  }

  /// Assigns the route with `r` inserted at `at` to `result`, and checks that against `route_evaluator`.
  /// Returns the added cost, or infinity if the position is infeasible.
  double compute_added_cost(rc::request_id r, rc::positions at, Route& result) {
    const rc::vehicle_id v = route_.vehicle();
    std::vector<rc::node_id> nodes;
    route_.nodes_with(r, at, nodes);
    context_type context(instance_);  // a new one, so that no cached site choice is shared with `price`
    const double cost = result.assign(context, v, nodes) ? result.cost() : rc::infinity;
    const double cost_without_charging = evaluate_without_charging(instance_, v, nodes);
    CAPTURE(cost, cost_without_charging);
    if constexpr (is_electric) {
      if (instance_.triangular()) REQUIRE(cost <= cost_without_charging + tolerance);
      if (cost < rc::infinity) REQUIRE(is_close(cost, evaluate_path(instance_, v, result.path(instance_))));
    } else {
      REQUIRE(is_close(cost, cost_without_charging));
    }
    return cost - route_.cost();
  }

  /// Returns whether `route` combines several charging stops from more than 15 pairs of a gap and a station.
  /// `price` then searches only a shortlist of the pairs, whereas `assign` falls back on all of them.
  bool may_exceed_shortlist(const Route& route) const {
    const auto stops = route.stops().first(route.nodes().size() + 1);
    const auto gap_count = static_cast<std::size_t>(std::ranges::count(stops, 0U, &rc::route_stop::aboard));
    return route.sites().charges.size() > 1 && gap_count * instance_.stations().size() > 15;
  }

  void check_price(rc::request_id r, rc::positions at, double expected, const Route& result) {
    const double price = route_.price(context_, r, at, rc::infinity);
    CAPTURE(price);
    if (price == rc::infinity && expected < rc::infinity && may_exceed_shortlist(result)) {
      ++counts_.missed_by_shortlist;
      return;
    }
    REQUIRE(is_close(price, expected));
    if (expected == rc::infinity) return;
    REQUIRE(route_.price(context_, r, at, expected - 0.01) == rc::infinity);
    // Without the triangle inequality a detour to a station can be negative, which the cutoff test ignores.
    if (!is_electric || instance_.triangular())
      REQUIRE(is_close(route_.price(context_, r, at, expected + 0.01), expected));
  }

  /// Checks that a finite cutoff prunes only the positions whose estimate is not below it.
  void check_cutoff(rc::request_id r, const std::map<position_key, double>& estimates) {
    const double cutoff = random_.uniform(0, 40);
    const auto below_cutoff = collect_estimates(r, cutoff);
    for (const auto& [key, estimate] : estimates) {
      CAPTURE(cutoff, key.first, key.second, estimate);
      if (estimate < cutoff) REQUIRE(below_cutoff.contains(key));
      counts_.pruned += below_cutoff.contains(key) ? 0 : 1;
    }
  }

  /// Checks every position of request `r`, and returns the route that each feasible one gives.
  std::vector<Route> check_request(rc::request_id r) {
    const auto estimates = collect_estimates(r, rc::infinity);
    std::vector<Route> candidates;
    for (std::uint32_t i = 0; i <= route_.nodes().size(); ++i) {
      for (std::uint32_t j = i; j <= route_.nodes().size(); ++j) {
        Route result;
        const double expected = compute_added_cost(r, {i, j}, result);
        const auto offer = estimates.find({i, j});
        const double estimate = offer == estimates.end() ? rc::infinity : offer->second;
        CAPTURE(route_.vehicle(), r, i, j, expected, estimate);
        // `price` requires a position that the scan offers: it does not check loads or pinned stops again.
        if (estimate < rc::infinity || Route::estimates_are_exact) check_price(r, {i, j}, expected, result);
        if (Route::estimates_are_exact) REQUIRE(is_close(estimate, expected));
        if (expected == rc::infinity) {
          ++counts_.infeasible;
          counts_.rejected_by_price += estimate < rc::infinity ? 1 : 0;
          continue;
        }
        REQUIRE(estimate < rc::infinity);
        if (!is_electric) REQUIRE(estimate <= expected + tolerance);
        ++counts_.feasible;
        counts_.feasible_with_riders += route_.pinned_count() > 0 ? 1 : 0;
        counts_.feasible_pinned += instance_.request(r).pinned_to != rc::none ? 1 : 0;
        counts_.underestimated += estimate < expected - tolerance ? 1 : 0;
        counts_.with_charging += result.sites().charges.empty() ? 0 : 1;
        candidates.push_back(std::move(result));
      }
    }
    check_cutoff(r, estimates);
    return candidates;
  }

  const instance_type& instance_;
  context_type context_;
  rc::random_engine& random_;
  case_counts& counts_;
  Route route_;
};

/// Checks the scans on random problems. In half of them, vehicle 0 has two riders aboard and a committed
/// stop.
template <class Route>
case_counts check_scans(test::ingredients with, int trial_count) {
  rc::random_engine random(23);
  case_counts counts;
  for (int trial = 0; trial < trial_count; ++trial) {
    CAPTURE(with.triangular, trial);
    with.live = trial % 2 == 0;
    test::problem problem = test::random_problem(with, random);
    if (with.live) {
      problem.requests[3].pickup.window = {};
      problem.vehicles[0].aboard.push_back({3, 0});
    }
    const instance_type instance(problem);
    REQUIRE(instance.triangular() == with.triangular);
    REQUIRE(Route::supports(instance));
    scan_checker<Route> checker(instance, random, counts);
    for (rc::vehicle_id v = 0; v < instance.vehicle_count(); ++v) checker.check_vehicle(v);
  }
  CHECK(counts.feasible > 1000);
  CHECK(counts.infeasible > 10'000);
  CHECK(counts.feasible_with_riders > 200);
  CHECK(counts.feasible_pinned > 100);
  CHECK(counts.pruned > 500);
  return counts;
}

TEST_CASE("pickup_delivery_route offers exactly the feasible positions, at the kernel's cost") {
  check_scans<rc::pickup_delivery_route>({.requests = 10, .triangular = GENERATE(true, false)}, 50);
}

TEST_CASE("dial_a_ride_route offers every feasible position with a lower bound, and prices it exactly") {
  const case_counts counts = check_scans<rc::dial_a_ride_route>(
      {.requests = 10, .rides = true, .triangular = GENERATE(true, false)}, 60);
  CHECK(counts.rejected_by_price > 30);
  CHECK(counts.underestimated > 50);
}

TEST_CASE("electric_route offers every feasible position, and prices it exactly within its shortlist") {
  const case_counts counts = check_scans<rc::electric_route>(
      {.requests = 10, .rides = true, .battery = true, .triangular = GENERATE(true, false)}, 60);
  CHECK(counts.rejected_by_price > 200);
  CHECK(counts.with_charging > 500);
  CHECK(counts.missed_by_shortlist < counts.with_charging / 50);
}

TEST_CASE("a cutoff does not prune a rider aboard whose excess ride time is negative") {
  test::problem problem = test::on_a_line();
  problem.weights = {1, 1};
  problem.requests = {test::trip(0, 100)};
  problem.vehicles = {{.start = 90, .aboard = {{0, 0}}}};
  const instance_type instance(problem);
  context_type context(instance);
  rc::dial_a_ride_route route;
  REQUIRE(route.assign(context, 0, {}));
  std::vector<double> estimates;
  route.for_each_position(instance, 0, -1,
                          [&](double estimate, rc::positions) { estimates.push_back(estimate); });
  CHECK(estimates == std::vector<double>{10 + (10 - 100)});
}

}  // namespace insertion_scan
