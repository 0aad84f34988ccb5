// Differential tests of `probe_batch::prices_in` against `route_evaluator` at every insertion position.
#include "routecast/guide/probe_batch.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/search/solution.hpp"
#include "support/test.hpp"

namespace guide_kernel_agreement {

namespace rc = routecast;
using matrix_problem = rc::problem<rc::matrix>;
using probe_array = std::array<rc::probe<std::size_t>, rc::probe_count>;

constexpr double now = 100;
constexpr double float_tolerance = 1e-4;
constexpr std::size_t place_count = 24;

/// Each option makes the prices inexact. The defaults give riders aboard with ride limits, loads, deadlines,
/// a shift end, and a battery or a service time at probes.
struct generator_options {
  bool has_planned_ride_limits = false;  ///< on requests that are in the route and not yet aboard
  bool has_battery_and_service = false;
  bool has_late_windows = false;    ///< and no ride limits in the route
  bool has_booking_delays = false;  ///< and no shift end
  bool has_end_depot = false;
  double waiting_weight = 0;
};

/// Returns an asymmetric matrix that obeys the triangle inequality.
rc::matrix generate_matrix(rc::random_engine& random) {
  std::array<rc::point, place_count> points{};
  for (rc::point& point : points) point = {random.uniform(0, 8), random.uniform(0, 8)};
  std::vector<double> times;
  for (const rc::point from : points) {
    for (const rc::point to : points)
      times.push_back(rc::euclidean{}(from, to) + 0.3 * std::max(0.0, to.y - from.y));
  }
  return {place_count, std::move(times)};
}

/// Returns a problem with one vehicle and up to five requests, of which the first may be aboard.
matrix_problem generate_problem(const generator_options& options, rc::random_engine& random) {
  matrix_problem problem{generate_matrix(random)};
  const auto draw_limit = [&](double offset, double least, double most) {
    return random.chance(0.5) ? offset + random.uniform(least, most) : rc::infinity;
  };
  const auto draw_visit = [&] {
    const double earliest = options.has_late_windows && random.chance(0.5) ? now + random.uniform(0, 30) : 0;
    return rc::visit<std::size_t>{random.below(place_count),
                                  {earliest, draw_limit(std::max(now, earliest), 10, 45)},
                                  random.uniform(0, 1)};
  };
  rc::vehicle<std::size_t> vehicle{.start = random.below(place_count),
                                   .capacity = static_cast<int>(random.between(2, 4)),
                                   .shift = {now + random.uniform(0, 2)}};
  if (!options.has_booking_delays) vehicle.shift.latest = draw_limit(now, 20, 55);
  if (options.has_battery_and_service || random.chance(0.3)) {
    vehicle.battery = {.capacity = 100,
                       .drain = 2,
                       .level = random.uniform(40, 100),
                       .final_level = random.uniform(0, 10),
                       .reserve = random.uniform(0, 10)};
  }
  if (options.has_end_depot) {
    problem.depots = {{random.below(place_count), {0, draw_limit(now, 30, 60)}}};
    vehicle.end_depots = {0};
  }
  const std::size_t aboard_count = random.below(3);
  for (rc::request_id r = 0, count = aboard_count + random.below(4); r < count; ++r) {
    auto& request = problem.requests.emplace_back(draw_visit(), draw_visit(), 1);
    if (r < aboard_count) vehicle.aboard.push_back({r, now - random.uniform(0, 3)});
    if (options.has_planned_ride_limits || (r < aboard_count && !options.has_late_windows))
      request.max_ride = draw_limit(0, 10, 30);
  }
  problem.vehicles = {vehicle};
  return problem;
}

/// Returns random probes, and appends the equivalent requests to `problem`.
probe_array append_probes(const generator_options& options, matrix_problem& problem,
                          rc::random_engine& random) {
  const bool has_service = options.has_battery_and_service || !problem.vehicles[0].battery.limited();
  probe_array probes{};
  for (auto& probe : probes) {
    probe = {.pickup = random.below(place_count),
             .dropoff = random.below(place_count),
             .delay = options.has_booking_delays ? random.uniform(0, 15) : 0,
             .max_wait_time = random.uniform(2, 30),
             .service = has_service ? random.uniform(0, 1) : 0,
             .seats = static_cast<int>(random.between(1, 3))};
    probe.direct = problem.travel(probe.pickup, probe.dropoff);
    probe.max_ride = probe.direct + random.uniform(0.1, 12);
    const rc::time_window window{now + probe.delay, now + probe.delay + probe.max_wait_time};
    problem.requests.push_back({{probe.pickup, window, probe.service},
                                {probe.dropoff, {}, probe.service},
                                probe.seats,
                                probe.max_ride});
  }
  return probes;
}

/// Returns a random route through the first `request_count` requests, led by the pickups of riders aboard.
std::vector<rc::node_id> generate_route(std::size_t aboard_count, std::size_t request_count,
                                        rc::random_engine& random) {
  std::vector<rc::node_id> nodes;
  std::vector<rc::request_id> requests;
  for (rc::request_id r = 0; r < request_count; ++r) {
    if (r < aboard_count) nodes.push_back(rc::pickup_node(r));
    requests.insert(requests.end(), r < aboard_count ? 1 : 2, r);
  }
  random.shuffle(requests);
  for (const rc::request_id r : requests) {
    const bool has_boarded = std::ranges::count(nodes, rc::pickup_node(r)) > 0;
    nodes.push_back(has_boarded ? rc::dropoff_node(r) : rc::pickup_node(r));
  }
  return nodes;
}

/// Returns the least driving that request `r` adds to `route` without its end depot, or infinity.
double find_min_added_driving(rc::route_evaluator<rc::matrix>& evaluate, const rc::stop_sequence& route,
                              rc::request_id r) {
  double min_driving = rc::infinity;
  std::vector<rc::node_id> nodes;
  for (auto i = static_cast<std::uint32_t>(route.pinned_count()); i <= route.nodes().size(); ++i) {
    for (std::uint32_t j = i; j <= route.nodes().size(); ++j) {
      route.nodes_with(r, {i, j}, nodes);
      const rc::route_evaluation evaluation = evaluate(0, nodes);
      if (evaluation.feasible()) min_driving = std::min(min_driving, evaluation.driving);
    }
  }
  return min_driving - evaluate(0, route.nodes()).driving;
}

/// The numbers of probes by the outcome of their comparison with the kernel.
struct comparison_counts {
  int equal = 0;       ///< with a finite price
  int infeasible = 0;  ///< for both
  int too_high = 0;    ///< including `never` for a feasible probe
  int too_low = 0;     ///< including a finite price for an infeasible probe
};

comparison_counts compare_with_kernel(const generator_options& options, int route_count) {
  rc::random_engine random(1);
  comparison_counts counts;
  while (route_count > 0) {
    matrix_problem problem = generate_problem(options, random);
    const std::size_t planned_count = problem.requests.size();
    const auto nodes = generate_route(problem.vehicles[0].aboard.size(), planned_count, random);
    const probe_array probes = append_probes(options, problem, random);
    const rc::instance instance(problem, rc::seconds(0));
    rc::solution<rc::electric_route, rc::matrix> solution(instance);
    if (!nodes.empty() && !solution.reroute(0, nodes)) continue;
    --route_count;

    rc::probe_batch batch(instance, probes, now - instance.time_origin(), options.waiting_weight);
    const rc::probe_lanes prices = batch.prices_in(solution.route(0));
    rc::route_evaluator evaluate(instance);
    for (std::size_t index = 0; index < rc::probe_count; ++index) {
      const double driving = find_min_added_driving(evaluate, solution.route(0), planned_count + index);
      const double expected = driving + 2 * probes[index].service;
      const double actual = prices[index] == decltype(batch)::never ? rc::infinity : prices[index];
      if (actual > expected + float_tolerance) {
        ++counts.too_high;
      } else if (actual < expected - float_tolerance) {
        ++counts.too_low;
      } else {
        ++(expected < rc::infinity ? counts.equal : counts.infeasible);
      }
    }
  }
  return counts;
}

TEST_CASE("prices_in equals the kernel's cheapest insertion on an open route that never waits") {
  const comparison_counts counts = compare_with_kernel({}, 150);
  CHECK(counts.too_low == 0);
  CHECK(counts.too_high == 0);
  CHECK(counts.equal > 5000);
  CHECK(counts.infeasible > 5000);
}

TEST_CASE("where prices_in is inexact, it is an upper bound on the cheapest insertion in the open route") {
  generator_options options;
  SECTION("ride limits of riders who have yet to board") { options.has_planned_ride_limits = true; }
  SECTION("service time, which counts against the battery") { options.has_battery_and_service = true; }
  SECTION("waiting in a route without ride limits") { options.has_late_windows = true; }
  SECTION("later bookings without a shift end") { options.has_booking_delays = true; }
  SECTION("an end depot") { options.has_end_depot = true; }
  SECTION("a weight on the rider's wait") { options.waiting_weight = 0.075; }
  const comparison_counts counts = compare_with_kernel(options, 60);
  CHECK(counts.too_low == 0);
  CHECK(counts.too_high > 0);
  CHECK(counts.equal + counts.too_high > 2000);
  CHECK(counts.infeasible > 1000);
}

}  // namespace guide_kernel_agreement
