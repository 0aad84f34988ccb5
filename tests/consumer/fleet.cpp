#include "fleet.hpp"

#include <routecast/dispatch.hpp>
#include <routecast/solve.hpp>

namespace rc = routecast;

double planned_distance() {
  rc::problem<rc::euclidean> problem;
  problem.vehicles = {{.start = {0, 0}, .capacity = 4}};
  problem.requests = {{.pickup = {{1, 0}}, .dropoff = {{9, 0}}, .max_ride = 20},
                      {.pickup = {{2, 0}, {0, 15}}, .dropoff = {{7, 0}}, .load = 2}};
  const rc::plan plan = rc::solve(problem, {.iterations = 20, .threads = 2});
  return rc::check(problem, plan).valid() ? plan.objective : -1;
}

int accepted_bookings() {
  rc::problem<rc::euclidean> setting;
  setting.vehicles = {{.start = {0, 0}, .capacity = 4, .battery = {.capacity = 60, .drain = 1}}};
  setting.stations = {{.place = {5, 5}, .rate = 3, .plugs = 1}};
  rc::dispatcher dispatcher(setting, rc::lookahead_policy<rc::euclidean>{});
  int accepted = 0;
  for (const double x : {3, 20}) {
    accepted += dispatcher.book({.pickup = {{x, 0}, {0, 10}}, .dropoff = {{x, 4}}}).accepted ? 1 : 0;
  }
  dispatcher.finish();
  return accepted;
}
