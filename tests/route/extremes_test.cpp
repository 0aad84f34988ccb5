// Routes with many stops, and problems whose numbers are large.
#include <cmath>
#include <numeric>

#include "make_plan.hpp"

namespace {

struct units {
  double time;
  double energy;
  double origin;
};

/// The first vehicle's shift still opens at 0, so that no one origin keeps the times small.
void convert(test::problem& problem, const units& to) {
  const std::size_t size = problem.travel.size();
  std::vector<double> times(size * size);
  for (std::size_t cell = 0; cell < times.size(); ++cell)
    times[cell] = to.time * problem.travel(cell / size, cell % size);
  problem.travel = rc::matrix(size, std::move(times));
  const auto convert_window = [&](rc::time_window& window) {
    window = {to.origin + to.time * window.earliest, to.origin + to.time * window.latest};
  };
  const auto convert_visit = [&](auto& at) {
    convert_window(at.window);
    at.service *= to.time;
  };
  for (auto& request : problem.requests) {
    convert_visit(request.pickup);
    convert_visit(request.dropoff);
    request.max_ride *= to.time;
  }
  for (auto& depot : problem.depots) convert_window(depot.window);
  for (auto& station : problem.stations) {
    convert_visit(station);
    station.rate *= to.energy / to.time;
  }
  for (auto& vehicle : problem.vehicles) {
    convert_window(vehicle.shift);
    vehicle.max_duration *= to.time;
    rc::battery& battery = vehicle.battery;
    for (double* energy : {&battery.capacity, &battery.level, &battery.final_level}) *energy *= to.energy;
    for (double* rate : {&battery.drain, &battery.plugged_rate}) *rate *= to.energy / to.time;
  }
  problem.vehicles[0].shift.earliest = 0;
}

/// Appends each request to the first route that can take it.
rc::plan solve_first_fit(const rc::instance<rc::matrix>& instance) {
  rc::route_context context(instance);
  std::vector<rc::electric_route> routes(instance.vehicle_count());
  std::vector<rc::unserved_request> unserved;
  for (rc::request_id r = 0; r < instance.request_count(); ++r) {
    bool served = false;
    for (rc::vehicle_id v = 0; v < routes.size() && !served; ++v) {
      std::vector<rc::node_id> nodes(routes[v].nodes().begin(), routes[v].nodes().end());
      nodes.insert(nodes.end(), {rc::pickup_node(r), rc::dropoff_node(r)});
      context.free_sites.release_sites(routes[v].sites());
      rc::electric_route longer;
      served = longer.assign(context, v, nodes);
      if (served) routes[v] = longer;
      context.free_sites.take(routes[v].sites());
    }
    if (!served) unserved.push_back({r});
  }
  std::erase_if(routes, [](const auto& route) { return route.empty(); });
  rc::plan plan = test::make_plan(instance, routes);
  plan.unserved = unserved;
  return plan;
}

}  // namespace

TEST_CASE("every route that is accepted can be scheduled, in joules and in Unix time") {
  const units to =
      GENERATE(units{60, 3.6e6, 0}, units{60, 1, 1.7e9}, units{60, 3.6e6, 1.7e9}, units{6e4, 3.6e6, 1.7e12});
  rc::random_engine random(6);
  std::size_t charges = 0;
  for (int trial = 0; trial < 150; ++trial) {
    INFO("trial " << trial << ", origin " << to.origin << ", energy " << to.energy);
    test::problem problem =
        test::random_problem({.requests = 14, .vehicles = 3, .rides = true, .battery = true}, random);
    std::ranges::sort(problem.requests, {}, [](const auto& request) {
      return request.pickup.window.earliest + request.dropoff.window.earliest;
    });
    for (auto& station : problem.stations) {
      station.max_visits = rc::unlimited;
      station.plugs = 1;
    }
    if (trial % 2 == 1) problem.stations[0].rate *= 100;  // amplifies rounding errors in time by 100
    convert(problem, to);
    const rc::plan plan = solve_first_fit(rc::instance(problem));
    REQUIRE(test::faults(problem, plan) == test::no_faults);
    for (const auto& route : plan.routes)
      charges +=
          static_cast<std::size_t>(std::ranges::count(route.stops, rc::stop_kind::charge, &rc::stop::kind));
  }
  CHECK(charges > 300);
}

TEST_CASE("a slow charge after a fast one lasts no longer for a large timestamp") {
  const double start = GENERATE(0.0, 1.7e9, 1.7e12);
  rc::random_engine random(9);
  for (int trial = 0; trial < 50; ++trial) {
    CAPTURE(start, trial);
    const double first_leg = random.uniform(10, 90);
    const double last_leg = random.uniform(60, 90);
    // It fills up at the fast station, and is left with 50 at the slow one.
    const std::vector<rc::detail::stage> stages{rc::detail::stage{},
                                                {.approach = 7, .energy = first_leg, .rate = 500},
                                                {.approach = 7, .energy = 50, .rate = 1},
                                                {.approach = 7, .energy = last_leg}};
    const auto times = rc::detail::charging_times(stages, {.capacity = 100, .drain = 1}, start);
    REQUIRE(std::abs(times[1] - first_leg / 500) <=
            rc::feasibility_tolerance + rc::get_rounding_error(start));
    REQUIRE(std::abs(times[2] - (last_leg - 50)) <=
            rc::feasibility_tolerance + rc::get_rounding_error(start));
  }
}

TEST_CASE("a long route is scheduled with many breaks and charging stops") {
  constexpr std::size_t trips = 40;
  const std::size_t breaks = GENERATE(4U, 16U);
  const double capacity = GENERATE(90.0, rc::infinity);
  const double max_duration = GENERATE(2000.0, rc::infinity);
  CAPTURE(breaks, capacity, max_duration);
  rc::random_engine random(7);
  test::problem problem = test::on_a_line();
  problem.requests.resize(trips);
  for (auto& request : problem.requests) request = test::trip(random.below(20), random.below(20));
  problem.stations = {{25, 3}, {30, 4}};
  auto& vehicle = problem.vehicles[0];
  vehicle.battery = {.capacity = capacity, .drain = 1};
  vehicle.max_duration = max_duration;
  const double spacing = 14.0 * trips / static_cast<double>(breaks);
  for (double opens = 0; vehicle.breaks.size() < breaks; opens += spacing)
    vehicle.breaks.push_back({{opens, opens + 2 * spacing}, 5});
  std::vector<rc::node_id> nodes(2 * trips);
  std::iota(nodes.begin(), nodes.end(), 0U);
  const rc::instance instance(problem);
  rc::route_context context(instance);
  rc::electric_route route;
  REQUIRE(route.assign(context, 0, nodes));
  CHECK(test::faults(problem, test::make_plan(instance, {route})) == test::no_faults);
}
