// Planning and dispatch under a metric that takes 20 µs a pair: `bench_expensive_metric
// [small|large|live]...`.
#include <atomic>
#include <cstdio>
#include <exception>
#include <routecast/dispatch.hpp>
#include <routecast/solve.hpp>
#include <string_view>

namespace rc = routecast;

namespace {

/// A street grid that is slower eastward, so that a straight line is on average three quarters of the time.
double compute_time(rc::point from, rc::point to) {
  return (to.x > from.x ? 1.1 : 1.0) * std::abs(to.x - from.x) + std::abs(to.y - from.y);
}

struct slow_metric {
  using place = rc::point;
  static constexpr std::size_t cache_bytes = rc::default_cache_bytes;  // also cached when it has no delay
  std::atomic<std::size_t>* pair_count;
  rc::seconds time_per_pair{20e-6};

  double operator()(rc::point from, rc::point to) const {
    ++*pair_count;
    for (const rc::stopwatch clock; clock.elapsed() < time_per_pair;) continue;
    return compute_time(from, to);
  }
};

struct located_metric : slow_metric {
  static rc::point locate(rc::point at) { return at; }
};

struct batch_metric : located_metric {
  void fill_matrix(std::span<const rc::point> sources, std::span<const rc::point> targets,
                   std::span<double> output) const {
    auto cell = output.begin();
    for (const rc::point from : sources) {
      for (const rc::point to : targets) *cell++ = (*this)(from, to);
    }
  }
};

struct continuous_metric : located_metric {
  static constexpr bool triangular = true;
  static rc::point toward(rc::point from, rc::point to, double fraction) {
    return rc::planar::toward(from, to, fraction);
  }
};

/// Returns a day of 10 hours in a square of 30 minutes, with a vehicle for every 12 requests.
template <class M>
rc::problem<M> make_day(M metric, std::size_t request_count, std::uint64_t seed) {
  rc::random_engine random(seed);
  const auto draw_point = [&] { return rc::point{random.uniform(0, 30), random.uniform(0, 30)}; };
  rc::problem<M> problem{metric};
  problem.vehicles.assign(request_count / 12, {.start = {15, 15}, .capacity = 4});
  for (std::size_t r = 0; r < request_count; ++r) {
    const double earliest = 35 + 600 * static_cast<double>(r) / static_cast<double>(request_count);
    problem.requests.push_back(
        {.pickup = {draw_point(), {earliest, earliest + 20}, 1}, .dropoff = {draw_point(), {}, 1}});
    auto& request = problem.requests.back();
    request.max_ride = compute_time(request.pickup.place, request.dropoff.place) + 20;
  }
  return problem;
}

template <class M>
void run_solve(std::string_view name, std::size_t request_count, double time_limit, double time_per_pair,
               std::uint64_t seed) {
  std::atomic<std::size_t> pair_count = 0;
  M metric{};
  static_cast<slow_metric&>(metric) = {&pair_count, rc::seconds(time_per_pair)};
  const rc::problem<M> problem = make_day(metric, request_count, seed);
  const rc::stopwatch clock;
  const rc::plan plan =
      rc::solve<rc::dial_a_ride_route>(problem, {.time_limit = rc::seconds(time_limit), .seed = seed});
  fmt::print("{}, {} requests, seed {}: cost {:.1f}, {} unserved, {} pairs, {:.1f} s", name, request_count,
             seed, plan.objective, plan.unserved.size(), pair_count.load(), clock.elapsed().count());
  fmt::print("{}\n", rc::check(problem, plan).valid() ? "" : ", INVALID");
}

template <class M>
void run_lookahead(std::string_view name, std::size_t request_count) {
  std::atomic<std::size_t> pair_count = 0;
  M metric{};
  static_cast<slow_metric&>(metric) = {&pair_count, rc::seconds(0)};
  rc::scenario<M> day{make_day(metric, request_count, 1)};
  day.setting.vehicles.resize(request_count / 20);
  for (const auto& request : std::exchange(day.setting.requests, {}))
    day.bookings.push_back({request.pickup.window.earliest, request});
  const std::size_t served_count = rc::simulate(day, rc::lookahead_policy<M>{}).served();
  fmt::print("look-ahead, {}: {} of {} served, {} pairs a booking\n", name, served_count, request_count,
             pair_count / request_count);
}

/// The same without a cache or estimates, for the service that those might cost.
struct uncached_metric : continuous_metric {
  static constexpr std::size_t cache_bytes = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  for (const std::string_view part : std::span(argv, static_cast<std::size_t>(argc))) {
    for (std::uint64_t seed = 1; seed <= 3 && part == "small"; ++seed) {
      run_solve<slow_metric>("no delay", 200, 10, 0, seed);
      run_solve<slow_metric>("20 µs", 200, 10, 20e-6, seed);
    }
    if (part == "large") {
      run_solve<located_metric>("locate", 2000, 30, 20e-6, 1);
      run_solve<batch_metric>("locate and fill_matrix", 2000, 30, 20e-6, 1);
    }
    for (const std::size_t request_count : {400U, 2000U}) {
      if (part != "live") break;
      run_lookahead<located_metric>("locate", request_count);
      run_lookahead<continuous_metric>("locate and toward", request_count);
      run_lookahead<uncached_metric>("the same, uncached", request_count);
    }
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
