// How much a rule slows the search: `bench_rules FILE...`, for benchmark files with coordinates.
#include "../examples/recipes/rules.hpp"

#include <cstdio>
#include <exception>
#include <routecast/io/read_benchmark.hpp>
#include <routecast/io/text_file.hpp>

namespace rc = routecast;

int main(int argc, char** argv) try {
  for (const char* path : std::span(argv + 1, argv + argc)) {
    const auto problem = std::get<0>(rc::read_benchmark(rc::read_file(path), path)).problem;
    std::array<double, 3> seconds{};
    // Rules that never bind leave the search's course alone, so the difference is their own time.
    const rc::route_rules constraint{recipes::stop_limit{10'000}};
    const rc::route_rules cost{recipes::overtime_cost{.after = 1e6}};
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      const auto measure = [&](const auto& rules) {
        const rc::stopwatch clock;
        rc::solve(problem, rules, {.iterations = 100'000, .seed = seed});
        return clock.elapsed().count();
      };
      seconds[0] += measure(rc::no_rules{});
      seconds[1] += measure(constraint);
      seconds[2] += measure(cost);
    }
    fmt::print("{}: {:.2f} s; stop_limit {:+.0f}%, overtime_cost {:+.0f}%\n", path, seconds[0] / 3,
               100 * (seconds[1] / seconds[0] - 1), 100 * (seconds[2] / seconds[0] - 1));
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
