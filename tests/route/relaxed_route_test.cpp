// The route type that prices lateness, against `electric_route`, the plan checker and a direct simulation.
#include "routecast/route/relaxed_route.hpp"

#include <map>

#include "support/problems.hpp"
#include "support/test.hpp"

namespace relaxed_routes {

using rc::detail::relaxed_route;
using context_type = relaxed_route::context<rc::matrix>;

/// Returns a problem with one vehicle, which for odd `variant` has a break.
test::problem make_problem(int variant, rc::random_engine& random) {
  test::problem problem = test::random_problem({.requests = 4,
                                                .vehicles = 1,
                                                .rides = (variant & 2) != 0,
                                                .battery = (variant & 4) != 0,
                                                .triangular = (variant & 8) == 0},
                                               random);
  auto& vehicle = problem.vehicles[0];
  if ((variant & 1) != 0) vehicle.breaks = {{{50, 50 + random.uniform(0, 40)}, 15}};
  vehicle.shift.latest = random.uniform(150, 260);
  if (vehicle.battery.limited()) vehicle.battery.reserve = random.uniform(0, 25);
  for (auto& depot : problem.depots) depot.window = {};  // these are not relaxed
  for (auto& request : problem.requests) request.priority = random.chance(0.3) ? 2 : 0;
  return problem;
}

/// Returns the stops of the first `count` requests, roughly in the order of their windows.
std::vector<rc::node_id> make_order(const test::problem& problem, std::size_t count,
                                    rc::random_engine& random) {
  std::vector<std::pair<double, rc::node_id>> keyed;
  const double noise = random.chance(0.5) ? 1 : 60;
  for (rc::request_id r = 0; r < count; ++r) {
    const auto& request = problem.requests[r];
    const double time =
        request.pickup.window.earliest + request.dropoff.window.earliest + random.uniform(0, noise);
    keyed.insert(keyed.end(),
                 {{time, rc::pickup_node(r)}, {time + random.uniform(0.1, noise), rc::dropoff_node(r)}});
  }
  std::ranges::sort(keyed);
  std::vector<rc::node_id> nodes(keyed.size());
  std::ranges::transform(keyed, nodes.begin(), [](const auto& entry) { return entry.second; });
  return nodes;
}

test::problem apply_relaxation(test::problem problem, const relaxed_route& route) {
  const rc::detail::route_relaxation& relaxation = route.relaxation();
  for (std::size_t k = 0; k < route.nodes().size(); ++k) {
    auto& request = problem.requests[rc::request_of(route.nodes()[k])];
    (rc::is_pickup(route.nodes()[k]) ? request.pickup : request.dropoff).window.latest +=
        relaxation.stops[k].window;
    request.max_ride += relaxation.stops[k].ride;
  }
  auto& vehicle = problem.vehicles[0];
  for (std::size_t k = 0; k < vehicle.breaks.size(); ++k)
    vehicle.breaks[k].window.latest += relaxation.breaks[k];
  vehicle.shift.latest += relaxation.shift;
  vehicle.max_duration += relaxation.duration;
  vehicle.battery = relaxation.battery;
  return problem;
}

/// Returns the weighted lateness when every stop begins as early as it can. It ignores ride limits.
double simulate_lateness(const test::problem& problem, const std::vector<rc::node_id>& nodes) {
  const auto& vehicle = problem.vehicles[0];
  double time = vehicle.shift.earliest;
  double lateness = 0;
  std::size_t place = vehicle.start;
  for (const rc::node_id node : nodes) {
    const auto& request = problem.requests[rc::request_of(node)];
    const auto& visit = rc::is_pickup(node) ? request.pickup : request.dropoff;
    time = std::max(time + problem.travel(std::exchange(place, visit.place), visit.place),
                    visit.window.earliest);
    lateness += (1.0 + request.priority) * std::max(0.0, time - visit.window.latest);
    time += visit.service;
  }
  if (!vehicle.end_depots.empty()) time += problem.travel(place, problem.depots[0].place);
  return lateness + std::max(0.0, time - vehicle.shift.latest);
}

TEST_CASE("a relaxed route has a penalty only if it is infeasible, and its relaxation makes it feasible") {
  rc::random_engine random(21);
  std::map<std::string, int> counts;
  for (int trial = 0; trial < 1600; ++trial) {
    INFO("trial " << trial);
    const test::problem problem = make_problem(trial % 16, random);
    const rc::instance instance(problem);
    const std::vector<rc::node_id> nodes = make_order(problem, 4, random);
    rc::route_context strict_context(instance);
    rc::electric_route strict;
    const bool is_feasible = strict.assign(strict_context, 0, nodes);
    context_type context(instance);
    relaxed_route route;
    if (!route.assign(context, 0, nodes)) {
      REQUIRE_FALSE(is_feasible);
      continue;
    }
    // Without the triangle inequality, `electric_route` can miss a station that is a shortcut. The checker
    // decides those cases below.
    if (is_feasible || trial % 16 < 12) REQUIRE(route.has_penalty() == !is_feasible);
    if (is_feasible) REQUIRE(route.cost() == Approx(strict.cost()));
    if (trial % 8 == 0)
      REQUIRE(route.relaxation().lateness == Approx(simulate_lateness(problem, nodes)).margin(1e-5));
    const rc::plan plan{.routes = {{0, route.make_schedule(context)}}};
    for (const rc::violation& violation : rc::check(apply_relaxation(problem, route), plan).violations) {
      INFO(violation.message);
      REQUIRE(violation.broken == rc::rule::bookkeeping);
    }
    const auto& relaxation = route.relaxation();
    counts["feasible"] += is_feasible ? 1 : 0;
    counts["window"] +=
        std::ranges::any_of(relaxation.stops, [](auto stop) { return stop.window > 0; }) ? 1 : 0;
    counts["ride"] += std::ranges::any_of(relaxation.stops, [](auto stop) { return stop.ride > 0; }) ? 1 : 0;
    counts["break"] += !relaxation.breaks.empty() && relaxation.breaks[0] > 0 ? 1 : 0;
    counts["shift"] += relaxation.shift > 0 ? 1 : 0;
    counts["duration"] += relaxation.duration > 0 ? 1 : 0;
    counts["energy"] += relaxation.shortfall > 0 ? 1 : 0;
    counts["late with a charge"] += relaxation.lateness > 0 && !route.sites().charges.empty() ? 1 : 0;
  }
  for (const auto& [kind, count] : counts) {
    INFO(kind);
    CHECK(count >= 20);
  }
}

TEST_CASE("a relaxed route's scan offers every position, with a lower bound on its lateness") {
  rc::random_engine random(22);
  int late_count = 0;
  int pruned_count = 0;
  for (int trial = 0; trial < 240; ++trial) {
    INFO("trial " << trial);
    const test::problem problem = make_problem(trial % 4, random);
    const rc::instance instance(problem);
    context_type context(instance);
    relaxed_route route;
    if (!route.assign(context, 0, make_order(problem, 3, random))) continue;
    const double weight = relaxed_route::get_lateness_weight(instance);
    const double cutoff = weight * random.uniform(0, 60);
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> estimates;
    route.for_each_position(*context.instance, 3, cutoff, [&](double estimate, rc::positions at) {
      estimates[{at.pickup_after, at.dropoff_after}] = estimate;
    });
    for (std::uint32_t i = 0; i <= 6; ++i) {
      for (std::uint32_t j = i; j <= 6; ++j) {
        // The estimate leaves out the cost of ride time, which is far below this share of a unit of lateness.
        const double upper = route.price(context, 3, {i, j}, rc::infinity) + weight / 100;
        const auto offered = estimates.find({i, j});
        REQUIRE((offered == estimates.end() ? cutoff : offered->second) <= upper);
        late_count += offered != estimates.end() && offered->second > weight ? 1 : 0;
        pruned_count += offered == estimates.end() && upper < rc::infinity ? 1 : 0;
      }
    }
  }
  CHECK(late_count > 200);
  CHECK(pruned_count > 1000);
}

}  // namespace relaxed_routes
