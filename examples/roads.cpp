// Plans a ride on a generated street network, and prints its route.
#include <cstdio>
#include <exception>
#include <routecast/roads.hpp>
#include <routecast/solve.hpp>

namespace rc = routecast;

int main() try {
  const rc::road_metric roads(rc::generate_streets({.side = 30}));
  const auto snap = [&](double lat, double lon) { return roads.network().snap({lat, lon}).place; };
  rc::problem<rc::road_metric> problem{.travel = roads};
  problem.vehicles = {{.start = snap(45, 5), .capacity = 4}};
  problem.requests = {{.pickup = {snap(45.01, 5.01)}, .dropoff = {snap(44.99, 4.98)}}};
  const rc::plan plan = rc::solve(problem);
  const auto route = roads.find_route(problem.requests[0].pickup.place, problem.requests[0].dropoff.place);
  if (!route || !plan.unserved.empty() || !rc::check(problem, plan).valid()) return 1;
  fmt::print("{:.1f} minutes of driving; the ride is {:.0f} m along {} edges\n", plan.objective,
             route->metres, route->steps.size());
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
