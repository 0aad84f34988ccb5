// Solving, warm starts and exact route evaluation.
#include <numeric>
#include <sstream>

#include "job.hpp"
#include "routecast/routing.hpp"

namespace bench {
namespace {

double time_solve(const words& given) {
  const rc::problem_file file = read_problem(given.at(0));
  const rc::solve_options options{.iterations = std::stoul(given.at(1))};
  return seconds_each([&] { return rc::solve(file.problem, options); });
}

double time_warm_start(const words& paths) {
  const rc::problem_file file = read_problem(paths.at(0));
  const rc::plan plan = read_plan(paths.at(1), file);
  return seconds_each([&] { return rc::solve(file.problem, {.iterations = 0, .warm_start = &plan}); });
}

/// With default options, on a file with a problem on each line.
double time_small_solves(const words& given) {
  const std::string& figure = given.at(1);
  std::istringstream lines(rc::read_file(given.at(0)));
  std::vector<double> times;
  for (std::string line; std::getline(lines, line);) {
    const rc::problem_file file = parse_problem(line);
    const auto once = [&] { return seconds_for(1, [&] { return rc::solve(file.problem); }); };
    if (figure == "first call") return once();
    // The worst is to be that of a problem, and not that of an interrupt.
    times.push_back(figure == "worst" ? std::min(once(), once()) : once());
  }
  if (figure == "worst") return std::ranges::max(times);
  return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
}

double time_composed_search(const words& paths) {
  const rc::problem_file file = read_problem(paths.at(0));
  const rc::lns search{rc::destroy{rc::shaw_removal{}, rc::worst_removal{}}, rc::repair{rc::regret<2>{}},
                       rc::roulette{}, rc::annealing{}};
  return seconds_each([&] { return search.solve<rc::dial_a_ride_route>(file.problem, {.iterations = 100}); });
}

double time_evaluation(const words& paths) {
  const rc::problem_file file = read_problem(paths.at(0));
  const rc::instance instance(file.problem);
  rc::solution<rc::electric_route, rc::matrix> solution(instance);
  rc::load_warm_start(solution, read_plan(paths.at(1), file));
  rc::route_evaluator evaluate(instance);
  return seconds_each([&] {
    double excess = 0;
    for (const rc::electric_route& route : solution.routes())
      excess += evaluate(route.vehicle(), route.path(instance), route.sites().charges).excess_ride;
    return excess;
  });
}

}  // namespace

job_list planning_jobs() {
  return {{"solve", time_solve},
          {"warm-start", time_warm_start},
          {"solve-small", time_small_solves},
          {"lns", time_composed_search},
          {"evaluate", time_evaluation}};
}

}  // namespace bench
