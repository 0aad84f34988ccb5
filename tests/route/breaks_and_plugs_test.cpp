#include "make_plan.hpp"
#include "routecast/route/electric_route.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

constexpr std::size_t trip_count = 3;

test::problem make_problem_with_breaks(bool battery, rc::random_engine& random) {
  test::problem problem = test::random_problem(
      {.requests = trip_count, .vehicles = 1, .rides = true, .battery = battery}, random);
  auto& vehicle = problem.vehicles[0];
  vehicle.battery.must_reach_station = false;
  vehicle.battery.reserve = battery ? random.uniform(0, 10) : 0;
  vehicle.max_duration += 60;
  for (std::size_t r = 0; r < trip_count; ++r) {
    const double opens = 20 + 45.0 * static_cast<double>(r);
    problem.requests[r].pickup.window = {opens, opens + random.uniform(5, 40)};
    problem.requests[r].dropoff.window = {};
  }
  double opens = 0;
  for (std::size_t k = 1 + random.below(2); k > 0; --k) {
    opens += random.uniform(5, 80);
    vehicle.breaks.push_back({{opens, opens + random.uniform(0, 30)}, random.uniform(5, 25)});
    opens += vehicle.breaks.back().duration;
  }
  return problem;
}

/// The least driving over every order of the trips, the breaks and at most one charging stop.
double enumerate_min_driving_with_breaks(const rc::instance<rc::matrix>& instance) {
  enum step : std::uint8_t { trip, rest, charge };
  std::vector<step> steps(trip_count, trip);
  steps.insert(steps.end(), instance.vehicle(0).breaks.size(), rest);
  steps.push_back(charge);
  rc::route_evaluator evaluate(instance);
  double minimum = rc::infinity;
  const auto try_path = [&](const std::vector<rc::node_id>& path) {
    if (const auto result = evaluate(0, path); result.feasible()) minimum = std::min(minimum, result.driving);
  };
  do {
    for (std::size_t s = 0; s <= instance.stations().size(); ++s) {
      std::vector<rc::node_id> path;
      rc::request_id r = 0;
      for (const step next : steps) {
        if (next == rest) path.push_back(rc::problem_graph::break_mark);
        if (next == charge && s < instance.stations().size()) path.push_back(instance.station_node(s));
        if (next != trip) continue;
        path.insert(path.end(), {rc::pickup_node(r), rc::dropoff_node(r)});
        ++r;
      }
      const auto groups = instance.groups_of(instance.vehicle(0).virtual_end_node);
      if (groups.empty()) try_path(path);
      path.push_back(0);
      for (const std::size_t group : groups) {
        path.back() = instance.depot_groups()[group].node;
        try_path(path);
      }
    }
  } while (std::ranges::next_permutation(steps).found);
  return minimum;
}

}  // namespace

TEST_CASE("breaks and charging are placed as well as by enumeration, and the checker agrees") {
  rc::random_engine random(4);
  std::size_t infeasible = 0, with_both = 0;
  for (int trial = 0; trial < 600; ++trial) {
    INFO("trial " << trial);
    const test::problem problem = make_problem_with_breaks(trial % 3 != 0, random);
    const rc::instance instance(problem);
    const double expected = enumerate_min_driving_with_breaks(instance);
    rc::route_context context(instance);
    rc::electric_route route;
    if (!route.assign(context, 0, std::vector<rc::node_id>{0, 1, 2, 3, 4, 5})) {
      REQUIRE(expected == rc::infinity);
      ++infeasible;
      continue;
    }
    REQUIRE(test::faults(problem, test::make_plan(instance, {route})) == test::no_faults);
    REQUIRE(route.driving() + route.sites().detour <= expected + 1e-7);
    with_both += route.sites().charges.empty() ? 0U : 1U;
  }
  CHECK(infeasible > 50);
  CHECK(with_both > 50);
}

TEST_CASE("breaks are feasible exactly when a minute-by-minute simulation finds a schedule") {
  rc::random_engine random(5);
  std::size_t feasible = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const auto minutes = [&](std::size_t below) { return static_cast<double>(random.below(below)); };
    test::problem problem = test::on_a_line();
    const std::size_t pickup = random.below(30);
    const double first = minutes(30), second = first + 10 + minutes(30), due = minutes(70);
    const std::vector<rc::driver_break> breaks{{{first, first + minutes(6)}, 1 + minutes(10)},
                                               {{second, second + minutes(6)}, 1 + minutes(10)}};
    problem.requests = {{{pickup, {due / 2, due}}, {pickup + 10}}};
    problem.vehicles[0].breaks = breaks;
    // With the breaks fixed, the driver does best to drive in every other minute.
    const auto is_feasible = [&](double a, double b) {
      const auto rests = [&](double from, double to) {
        return (from < a + breaks[0].duration && a < to) || (from < b + breaks[1].duration && b < to);
      };
      double time = 0;
      for (std::size_t driven = 0; driven < pickup; ++time) driven += rests(time, time + 1) ? 0U : 1U;
      while (time < due / 2 || rests(time, time + 10)) time += 0.5;
      return a + breaks[0].duration <= b && time <= due;
    };
    bool expected = false;
    for (int a = 0; first + a <= breaks[0].window.latest; ++a) {
      for (int b = 0; second + b <= breaks[1].window.latest; ++b)
        expected |= is_feasible(first + a, second + b);
    }
    const rc::instance instance(problem);
    rc::route_context context(instance);
    INFO("trial " << trial);
    REQUIRE(rc::electric_route().assign(context, 0, std::vector<rc::node_id>{0, 1}) == expected);
    feasible += expected ? 1U : 0U;
  }
  CHECK((feasible > 100 && feasible < 300));
}

TEST_CASE("vehicles queue for shared plugs, and a released session is free again") {
  test::problem problem = test::on_a_line();
  const std::size_t plugs = GENERATE(1U, 2U);
  problem.stations = {{.place = 10, .rate = 1, .service = 2, .plugs = plugs}};
  problem.vehicles.assign(3 * plugs + 1, {.battery = {.capacity = 100, .drain = 1, .level = 15}});
  // Each needs 25, and so holds a plug for 27 from time 10 on. A third session ends at 91.
  problem.requests.assign(3 * plugs + 1, {{20, {0, 101}}, {40}});
  const rc::instance instance(problem);
  rc::route_context context(instance);
  std::vector<rc::electric_route> routes(3 * plugs);
  const auto assign = [&](rc::electric_route& route, std::size_t v) {
    return route.assign(context, v, std::vector{rc::pickup_node(v), rc::dropoff_node(v)});
  };
  for (std::size_t v = 0; v < routes.size(); ++v) {
    REQUIRE(assign(routes[v], v));
    context.free_sites.take(routes[v].sites());
  }
  rc::plan plan = test::make_plan(instance, routes);
  plan.unserved = {{routes.size()}};
  CHECK(test::faults(problem, plan) == test::no_faults);
  CHECK(plan.routes.back().stops[1].begin == 64);
  rc::electric_route last;
  CHECK_FALSE(assign(last, routes.size()));
  context.free_sites.release_sites(routes[plugs].sites());
  REQUIRE(assign(last, routes.size()));
  CHECK(last.sites().charges.at(0).plugged == rc::time_window{37, 64});
}

TEST_CASE("sessions that overlap by rounding leave the other plug free throughout") {
  rc::plug_calendar calendar;
  calendar.book(0, {10, 20 + 1e-9});
  calendar.book(0, {20, 30});
  calendar.book(1, {0, 100});
  CHECK(calendar.is_free(0, 2, {5, 35}));
  CHECK_FALSE(calendar.is_free(0, 1, {5, 35}));
  calendar.book(0, {12, 13});
  CHECK_FALSE(calendar.is_free(0, 2, {5, 35}));
  CHECK(calendar.is_free(0, 2, {13, 35}));
}

TEST_CASE("assign_with accepts given sites only if they are feasible") {
  test::problem problem = test::on_a_line();
  problem.stations = {{10, 1}, {0, 1}};
  problem.vehicles[0].battery = {.capacity = 100, .drain = 1, .level = 15};
  problem.vehicles[0].breaks = {{{0, 200}, 5}};
  problem.requests = {test::trip(20, 40)};
  const rc::instance instance(problem);
  rc::route_context context(instance);
  rc::electric_route route;
  const auto try_sites = [&](const rc::site_choice& sites) {
    return route.assign_with(context, 0, std::vector<rc::node_id>{0, 1}, sites);
  };
  CHECK_FALSE(try_sites({{{0, 0}}, {}}));
  CHECK_FALSE(try_sites({{{1, 0}}, {{0, 0}}}));
  CHECK_FALSE(try_sites({{{0, 0, {10, 34}}}, {{1, 1}}}));
  CHECK_FALSE(try_sites({{{0, 0}}, {{2, 1}}}));
  REQUIRE(try_sites({{{0, 0}, {0, 1}}, {{1, 2}}}));
  CHECK(route.cost() == 60);
  CHECK(test::faults(problem, test::make_plan(instance, {route})) == test::no_faults);
}

TEST_CASE("a charge that is too long for any free slot is split between two") {
  test::problem problem = test::on_a_line();
  problem.stations = {{.place = 10, .rate = 1, .plugs = 1, .taken = {{20, 30}}}};
  problem.vehicles[0].battery = {.capacity = 100, .drain = 1, .level = 15};
  problem.requests = {{{20, {0, 55}}, {40}}};
  const rc::instance instance(problem);
  rc::route_context context(instance);
  rc::electric_route route;
  REQUIRE(route.assign(context, 0, std::vector<rc::node_id>{0, 1}));
  REQUIRE(route.sites().charges.size() == 2);
  CHECK(route.sites().charges[0].plugged == rc::time_window{10, 20});
  CHECK(route.sites().charges[1].plugged == rc::time_window{30, 45});
  CHECK_FALSE(rc::residual_capacities(instance).can_reserve({{{0, 0, {30, rc::infinity}}}, {}}));
  const rc::plan plan = test::make_plan(instance, {route});
  CHECK(test::faults(problem, plan) == test::no_faults);
  problem.stations[0].taken = {{20, 31}};
  CHECK(rc::check(problem, plan).breaks(rc::rule::site_limit));
}
