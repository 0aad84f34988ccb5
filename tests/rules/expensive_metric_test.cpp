// A metric of the user's is asked for each pair of places once, and caching changes no result.
#include <map>
#include <mutex>
#include <set>

#include "routecast/dispatch.hpp"
#include "routecast/solve.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace expensive_metric {

struct call_log {
  std::mutex mutex;
  std::set<std::array<double, 4>> pairs;
  std::size_t call_count = 0;
  std::size_t batched_count = 0;  ///< of those
  std::size_t batch_count = 0;
};

/// A street grid that is slower eastward.
template <std::size_t CacheBytes>
struct logged_metric {
  using place = rc::point;
  static constexpr std::size_t cache_bytes = CacheBytes;
  call_log* log;

  double operator()(rc::point from, rc::point to) const {
    const std::scoped_lock lock(log->mutex);
    log->pairs.insert({from.x, from.y, to.x, to.y});
    ++log->call_count;
    return compute_time(from, to);
  }

  static double compute_time(rc::point from, rc::point to) {
    return (to.x > from.x ? 1.1 : 1.0) * std::abs(to.x - from.x) + std::abs(to.y - from.y);
  }
};

struct full_metric : logged_metric<rc::default_cache_bytes> {
  static rc::point locate(rc::point at) { return at; }

  void fill_matrix(std::span<const rc::point> sources, std::span<const rc::point> targets,
                   std::span<double> output) const {
    auto cell = output.begin();
    for (const rc::point from : sources) {
      for (const rc::point to : targets) *cell++ = (*this)(from, to);
    }
    const std::scoped_lock lock(log->mutex);
    log->batched_count += output.size();
    ++log->batch_count;
  }
};

/// Places lie on a coarse grid, so that many stops share one.
template <class M>
rc::problem<M> make_day(M metric, std::size_t request_count) {
  rc::random_engine random(1);
  const auto draw_point = [&] {
    const auto x = static_cast<double>(random.below(30));
    return rc::point{x, static_cast<double>(random.below(30))};
  };
  rc::problem<M> problem{metric};
  problem.depots = {{{15, 15}}};
  problem.vehicles.assign(request_count / 8, {.start = {15, 15}, .capacity = 4, .end_depots = {0}});
  for (std::size_t r = 0; r < request_count; ++r) {
    const double earliest = 35 + 600 * static_cast<double>(r) / static_cast<double>(request_count);
    problem.requests.push_back(
        {.pickup = {draw_point(), {earliest, earliest + 20}}, .dropoff = {draw_point()}, .max_ride = 80});
  }
  return problem;
}

TEST_CASE("a solve on two threads asks for each pair once, in batches, and for few of them with locate") {
  for (const std::size_t request_count : {40U, 600U}) {
    call_log log;
    const auto problem = make_day(full_metric{{&log}}, request_count);
    const rc::plan plan = rc::solve(problem, {.iterations = 50, .threads = 2});
    std::set<std::pair<double, double>> places;
    for (const auto& pair : log.pairs) places.emplace(pair[0], pair[1]);
    CHECK(log.call_count == log.pairs.size());
    CHECK(log.call_count - log.batched_count == places.size());  // validation asks for each place to itself
    CHECK(log.batched_count > 8 * log.batch_count);
    if (request_count == 600) CHECK(log.pairs.size() < places.size() * places.size() / 2);
    CHECK(plan.unserved.empty());
    CHECK(test::faults(problem, plan) == test::no_faults);
  }
}

TEST_CASE("lower bounds from locate lose no insertion") {
  call_log log;
  auto problem = make_day(full_metric{{&log}}, 60);
  problem.weights = {0.75, 0.25};
  const rc::instance bounded(problem, rc::seconds(0));
  const rc::instance tabulated(problem);
  REQUIRE(bounded.bound_travel(0, 3) < tabulated.bound_travel(0, 3));
  rc::solution<rc::simplest_route, full_metric> solution(bounded), expected(tabulated);
  for (rc::request_id r = 0; r < 60; ++r) {
    const rc::insertion offer = expected.best_insertion(r);
    REQUIRE(solution.best_insertion(r).cost == Approx(offer.cost));
    if (offer) REQUIRE((solution.insert(r, offer) && expected.insert(r, offer)));
  }
}

TEMPLATE_TEST_CASE_SIG(
    "an instance's cache gives the metric's times at any size, and keeps a part-filled table", "",
    ((std::size_t CacheBytes), CacheBytes), 1024, rc::default_cache_bytes) {
  call_log log;
  const auto problem = make_day(logged_metric<CacheBytes>{&log}, 40);
  rc::instance instance(problem, rc::seconds(0));
  rc::random_engine random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    if (trial == 4000) instance.tabulate();
    const auto from = static_cast<rc::node_id>(random.below(80));
    const auto to = static_cast<rc::node_id>(random.below(80));
    REQUIRE(instance.travel(from, to) ==
            problem.travel.compute_time(instance.place_of(from), instance.place_of(to)));
  }
  CHECK((log.call_count == log.pairs.size()) == (CacheBytes > 1024));
}

TEST_CASE("a failing metric throws again on the next call, and a bad time is refused") {
  rc::problem problem{rc::metric_of<int>([](int from, int to) {
    if (from == 1 && to == 0) throw std::runtime_error("no answer");
    return from == 2 && to == 0 ? -1 : std::abs(to - from);
  })};
  problem.vehicles = {{.start = 0}};
  problem.requests = {{.pickup = {1}, .dropoff = {2}}};
  const rc::instance instance(problem, rc::seconds(0));
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK_THROWS_WITH(instance.travel(0, 2), "no answer");
    CHECK_THROWS_WITH(instance.travel(1, 2), test::contains_substring("a travel time of -1"));
  }
}

TEST_CASE("a live cache that overflows still gives the metric's times") {
  call_log log;
  const rc::cached_metric cached(logged_metric<20'000>{&log});
  rc::random_engine random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const rc::point from{static_cast<double>(random.below(20)), 0};
    const rc::point to{static_cast<double>(random.below(20)), 1};
    REQUIRE(cached(from, to) == logged_metric<0>::compute_time(from, to));
  }
  CHECK(log.call_count > log.pairs.size());
  CHECK(log.call_count < 2500);
}

TEST_CASE("look-ahead asks for each pair once, and for under 10,000 a booking") {
  call_log log;
  rc::scenario<full_metric> day{make_day(full_metric{{&log}}, 80)};
  for (const auto& request : std::exchange(day.setting.requests, {}))
    day.bookings.push_back({request.pickup.window.earliest, request});
  CHECK(rc::simulate(day, rc::lookahead_policy<full_metric>({.iterations = 20})).served() > 60);
  CHECK(log.call_count == log.pairs.size());
  CHECK(log.call_count < 80 * std::size_t{10'000});
}

TEST_CASE("a metric is cheap once a whole sample of its calls is quicker than lookups") {
  using timer_type = rc::detail::call_timer;
  constexpr auto quick = timer_type::lookup_duration / 10;
  timer_type timer;
  timer.record_call(std::chrono::milliseconds(1));
  timer.record_call(-std::chrono::seconds(1));  // the thread was preempted while reading the clock
  for (std::uint64_t call = 2; call < 2 * timer_type::sample_size - 1; ++call) timer.record_call(quick);
  CHECK_FALSE(timer.is_cheap());
  timer.record_call(quick);
  CHECK(timer.is_cheap());
}

TEST_CASE("a callable gives the same results whether it is cached or called directly") {
  const auto run = [](call_log* log) {
    // With a log each call takes at least 1 µs.
    const auto metric = rc::metric_of<rc::point>([log](rc::point from, rc::point to) {
      if (log == nullptr) return logged_metric<0>::compute_time(from, to);
      for (const rc::stopwatch clock; clock.elapsed() < rc::seconds(1e-6);) continue;
      return logged_metric<0>{log}(from, to);
    });
    rc::scenario<std::remove_const_t<decltype(metric)>> day{make_day(metric, 80)};
    for (const auto& request : std::exchange(day.setting.requests, {}))
      day.bookings.push_back({request.pickup.window.earliest, request});
    rc::dispatcher live(day.setting, rc::lookahead_policy<decltype(day.setting.travel)>({.iterations = 20}));
    std::vector<double> times;
    for (const auto& [time, request] : day.bookings) {
      for (const auto& driven : live.advance_to(time)) times.push_back(driven.stop.begin);
      live.book(request);
    }
    return times;
  };
  call_log log;
  const std::vector<double> expected = run(&log);
  CHECK(expected.size() > 80);
  CHECK(log.call_count > 4 * rc::detail::call_timer::sample_size);
  CHECK(log.call_count == log.pairs.size());
  CHECK(run(nullptr) == expected);
}

TEST_CASE("a live metric does not retain a pointer or view, whose target may be reused") {
  const auto by_view = rc::metric_of<std::string_view>([](std::string_view from, std::string_view to) {
    return from == to ? 0 : std::abs(from.front() - to.front());
  });
  STATIC_REQUIRE(std::same_as<rc::live_metric<std::remove_const_t<decltype(by_view)>>,
                              std::remove_const_t<decltype(by_view)>>);

  const double depot = 0;
  double location = 1;
  const auto setting = rc::with_live_metric(rc::problem{rc::metric_of<const double*>(
      [](const double* from, const double* to) { return std::abs(*to - *from); })});
  CHECK(setting.travel(&depot, &location) == 1);
  location = 5;
  CHECK(setting.travel(&depot, &location) == 5);
}

}  // namespace expensive_metric
