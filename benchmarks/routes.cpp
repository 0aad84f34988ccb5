// Microbenchmarks of insertion and route evaluation, on searched plans of each route type.
#include <string>
#include <variant>
#include <vector>

#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/routing.hpp"
#include "support.hpp"

namespace {

/// The least mean time over several passes, each of which returns how many calls it made.
double microseconds_each(auto&& pass) {
  double least = rc::infinity;
  for (const rc::stopwatch all; all.elapsed() < rc::seconds(0.2);) {
    const rc::stopwatch clock;
    const auto calls = static_cast<double>(pass());
    least = std::min(least, 1e6 * clock.elapsed().count() / calls);
  }
  return least;
}

template <class Route>
void measure(const std::string& name) {
  const std::string path = bench::data(name + ".txt");
  const auto problem = std::get<0>(rc::read_benchmark(rc::read_file(path), path)).problem;
  const rc::instance instance(problem);
  rc::solution<Route, rc::euclidean> solution(instance);
  rc::random_engine random(1);
  rc::construct(solution, {}, random);
  rc::lns search{rc::destroy{rc::string_removal{}}, rc::repair{rc::blink_insertion{}}, rc::uniform{}};
  search.removal = {2, 12};
  const double iteration = microseconds_each(
      [&] { return search.improve(solution, rc::iteration_limit{2000}, random).iteration; });

  std::vector<Route> used;
  for (const Route& route : solution.routes()) {
    if (!route.empty()) used.push_back(route);
  }
  double checksum = 0;  // keeps the work from being optimised away
  const double rebuild = microseconds_each([&] {
    for (const Route& route : used) checksum += solution.cost_of(route.vehicle(), route.nodes());
    return used.size();
  });
  rc::route_evaluator<rc::euclidean> evaluate(instance);
  const double schedule = microseconds_each([&] {
    for (const Route& route : used) checksum += evaluate(route.vehicle(), route.path(instance)).driving;
    return used.size();
  });
  const double scan = microseconds_each([&] {
    for (const rc::request_id r : solution.served()) {
      for (const Route& route : used) {
        if (route.vehicle() == solution.vehicle_of(r)) continue;
        route.for_each_position(instance, r, rc::infinity,
                                [&](double cost, rc::positions /*at*/) { checksum += cost; });
      }
    }
    return solution.served().size() * (used.size() - 1);
  });
  if (!(checksum < rc::infinity)) throw std::logic_error("a searched route was infeasible");
  fmt::print("| `{}` | {} | {:.2f} | {:.2f} | {:.2f} | {:.0f} |\n", name,
             2 * solution.served().size() / used.size(), scan, rebuild, schedule, iteration);
}

void run(const bench::words& /*arguments*/) {
  bench::print_headings(
      {"File", "Stops a route", "Scan, µs", "Rebuild, µs", "Schedule, µs", "Iteration, µs"});
  measure<rc::pickup_delivery_route>("pdptw/lr104");
  measure<rc::pickup_delivery_route>("pdptw/lr2_10_5");
  measure<rc::dial_a_ride_route>("darp/pr10");
  measure<rc::electric_route>("eadarp/r/a8-96-0.4");
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
