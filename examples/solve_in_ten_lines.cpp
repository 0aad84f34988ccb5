// Plans two riders on one van.
#include <routecast/solve.hpp>

namespace rc = routecast;

int main() try {
  rc::problem<rc::euclidean> problem;
  problem.vehicles = {{.start = {0, 0}, .capacity = 4}};
  problem.requests = {{.pickup = {{1, 0}}, .dropoff = {{9, 0}}, .max_ride = 20},
                      {.pickup = {{2, 1}, {5, 15}}, .dropoff = {{7, 1}}, .load = 2}};
  const rc::plan plan = rc::solve(problem);
  for (const rc::stop& stop : plan.routes[0].stops) {
    fmt::print("{:5.1f}  {} {}\n", stop.begin, name_of(stop.kind), stop.id);
  }
  return plan.unserved.empty() && rc::check(problem, plan).valid() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
