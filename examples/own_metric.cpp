// Routes over one's own type of place: a porter in a hospital, whose lift is slower going up.
#include <routecast/solve.hpp>

namespace rc = routecast;

struct room {
  int floor = 0;
  double metres_from_lift = 0;
};

int main() try {
  const auto seconds_between = [](const room& from, const room& to) {
    if (from.floor == to.floor) return std::abs(from.metres_from_lift - to.metres_from_lift);
    const int floors = to.floor - from.floor;
    return from.metres_from_lift + 30 + (floors > 0 ? 8 * floors : -5 * floors) + to.metres_from_lift;
  };
  rc::problem problem{rc::metric_of<room>(seconds_between)};
  problem.vehicles = {{.start = {0, 0}, .capacity = {4, 1}}};  // four boxes and one wheelchair
  problem.requests = {{.pickup = {{3, 40}}, .dropoff = {{0, 25}}, .load = {0, 1}},
                      {.pickup = {{2, 10}}, .dropoff = {{1, 60}}, .load = {0, 1}},
                      {.pickup = {{0, 5}}, .dropoff = {{3, 35}}, .load = {3, 0}}};

  const rc::plan plan = rc::solve<rc::pickup_delivery_route>(problem);
  fmt::print("all done after {} seconds\n", plan.objective);
  return plan.unserved.empty() && rc::check(problem, plan).valid() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
