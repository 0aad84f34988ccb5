// The small cases that routing solvers get wrong, as a live dispatcher meets them.
#include "routecast/dispatch.hpp"
#include "support/live_audit.hpp"
#include "support/test.hpp"

namespace live_cases {
namespace {

using enum rc::stop_kind;
using test::trip;
using stops = std::vector<rc::stop>;

template <class Dispatcher>
stops finish(Dispatcher& live) {
  CHECK(test::faults_of_plans(live.fleet()) == "");
  stops made;
  for (const auto& driven : live.finish()) made.push_back(driven.stop);
  return made;
}

rc::dispatcher<rc::matrix, rc::greedy_policy> dispatch(const test::problem& problem,
                                                       const rc::plan& plan = {}) {
  return {problem, plan, rc::greedy_policy{}};
}

}  // namespace

TEST_CASE("case 1, live: a van waits empty for a booking in advance, after a delay too") {
  auto live = dispatch(test::on_a_line());
  REQUIRE(live.book({.pickup = {10}, .dropoff = {20, {100, 110}}, .max_ride = 15}).accepted);
  if (GENERATE(false, true)) CHECK(live.handle(20, rc::delay{0, 15}).notices.empty());
  const stops made = finish(live);
  CHECK(made.at(0).begin >= 85);
  CHECK(made.at(1) == rc::stop{dropoff, 0, 100});
}

TEST_CASE("case 3, live: riders aboard stay on their van") {
  test::problem problem = test::on_a_line();
  problem.requests = {trip(0, 10), trip(0, 20)};
  problem.vehicles = {{.start = 0, .aboard = {{0, 0}, {1, 0}}}, {.start = 10}};
  auto live = dispatch(problem, {.routes = {{0, {{start, 0, 0}, {dropoff, 0, 10}, {dropoff, 1, 20}}}}});
  live.handle(0, rc::delay{0, 5});
  CHECK(live.fleet().vehicles()[1].idle());
  CHECK(finish(live) == stops{{dropoff, 0, 15}, {dropoff, 1, 25}});
}

TEST_CASE("case 5, live: a seat is free again at the place where it is left") {
  test::problem problem = test::on_a_line();
  problem.depots = {{0}};
  problem.vehicles = {{.start = 0, .capacity = 1, .end_depots = {0}}};
  auto live = dispatch(problem);
  for (const std::size_t from : {20U, 0U, 10U}) CHECK(live.book(trip(from, from + 10)).accepted);
  CHECK(finish(live).back() == rc::stop{end, 0, 60});
}

TEST_CASE("case 6, live: a van still passes a cancelled stop if that is the quicker way") {
  auto live = dispatch({.travel = {{0, 10, 50}, {10, 0, 10}, {50, 10, 0}}, .vehicles = {{.start = 0}}});
  REQUIRE(live.book(trip(1, 1)).accepted);
  REQUIRE(live.book({.pickup = {0}, .dropoff = {2, {0, 25}}}).accepted);
  CHECK(live.handle(0, rc::cancellation{0}).notices.size() == 1);
  REQUIRE(live.book(trip(2, 1)).accepted);
  const stops made = finish(live);
  CHECK(std::ranges::count(made, rc::stop{move, 0, 10}) == 1);
  CHECK(std::ranges::count(made, rc::stop{dropoff, 1, 20}) == 1);
}

TEST_CASE("case 7, live: on a ring, a van gets home whoever cancels") {
  std::vector<double> times(25, rc::infinity);
  for (std::size_t k = 0; k < 5; ++k) std::tie(times[6 * k], times[5 * k + (k + 1) % 5]) = std::pair(0, 5);
  const test::problem problem{.travel = {5, times},
                              .requests = {trip(1, 2), trip(3, 4)},
                              .vehicles = {{.start = 0, .end_depots = {0}, .max_duration = 25}},
                              .depots = {{0}}};
  auto live = dispatch(problem, {.routes = {{0,
                                             {{start, 0, 0},
                                              {pickup, 0, 5},
                                              {dropoff, 0, 10},
                                              {pickup, 1, 15},
                                              {dropoff, 1, 20},
                                              {end, 0, 25}}}}});
  live.handle(1, rc::cancellation{GENERATE(0U, 1U)});
  CHECK(finish(live).back() == rc::stop{end, 0, 25});
}

TEST_CASE("case 8, live: a duration limit is the reason, and a plan that breaks it is refused") {
  test::problem problem = test::on_a_line();
  problem.vehicles[0].max_duration = 100;
  CHECK(dispatch(problem).book(trip(0, 500)).reason == rc::obstacle::duration_limit);
  problem.requests = {trip(0, 500)};
  CHECK_THROWS_WITH(dispatch(problem, {.routes = {{0, {{start, 0, 0}, {pickup, 0, 0}, {dropoff, 0, 500}}}}}),
                    test::contains_substring("over the limit of 100"));
}

TEST_CASE("case 9, live: the break comes first, and a delay that makes it late is reported") {
  test::problem problem = test::on_a_line();
  problem.vehicles[0].breaks = {{{10, 15}, 30}};
  auto live = dispatch(problem);
  REQUIRE(live.book({.pickup = {10, {10, 60}}, .dropoff = {20}}).accepted);
  SECTION("undisturbed") { CHECK(finish(live) == stops{{rest, 0, 10}, {pickup, 0, 40}, {dropoff, 0, 50}}); }
  SECTION("delayed") {
    const auto notices = live.handle(0, rc::delay{0, 18}).notices;
    CHECK(notices ==
          std::vector<rc::notice>{{.kind = rc::notice_kind::late_break, .vehicle = 0, .amount = 3}});
    CHECK(finish(live).at(0) == rc::stop{rest, 0, 18});
  }
}

TEST_CASE("case 10, live: a locked plan stays as it is, even when it is late") {
  test::problem problem = test::on_a_line();
  problem.requests = {{.pickup = {10, {0, 15}}, .dropoff = {20}, .locked_to = 0}};
  problem.vehicles = {{.start = 0, .locked = true}, {.start = 12}};
  auto live = dispatch(problem, {.routes = {{0, {{start, 0, 0}, {pickup, 0, 10}, {dropoff, 0, 20}}}}});
  REQUIRE(live.book(trip(10, 20)).accepted);
  CHECK(live.fleet().booking(1).vehicle == 1);
  live.handle(0, rc::delay{0, 10});
  CHECK(live.fleet().vehicles()[0].itinerary == stops{{pickup, 0, 20}, {dropoff, 0, 30}});
}

TEST_CASE("case 12, live: a charge is planned on the way, with its plug booked") {
  test::problem problem = test::on_a_line();
  problem.stations = {{.place = 10, .rate = 1, .plugs = 1}};
  problem.vehicles[0].battery = {100, 1, 9};
  CHECK(dispatch(problem).book(trip(20, 40)).reason == rc::obstacle::battery);
  problem.vehicles[0].battery.level = 15;
  problem.requests = {trip(20, 40)};
  auto live = dispatch(
      problem, {.routes = {{0, {{start, 0, 0}, {charge, 0, 10, 25}, {pickup, 0, 45}, {dropoff, 0, 65}}}}});
  SECTION("as planned") { CHECK(finish(live).at(3) == rc::stop{dropoff, 0, 65}); }
  SECTION("a longer trip makes it longer") {
    REQUIRE(live.book(trip(40, 50)).accepted);
    CHECK(finish(live).at(1).charge_time == Approx(35));
  }
  SECTION("so does a lower battery") {
    live.handle(5, rc::position_report<std::size_t>{0, 5, 6});
    CHECK(live.fleet().vehicles()[0].itinerary.back().begin == Approx(69));
  }
}

TEST_CASE("case 13, live: times as large as a Unix timestamp change nothing") {
  const auto day = [](double zero) {
    test::problem problem = test::on_a_line();
    problem.vehicles.assign(2, {.start = 0, .capacity = 2, .shift = {zero, zero + 400}});
    auto live = dispatch(problem);
    rc::random_engine random(5);
    stops made;
    for (int k = 0; k < 40; ++k) {
      const double now = zero + 8 * k;
      rc::event<std::size_t> event =
          rc::request<std::size_t>{{random.below(30), {now, now + 25}, 1}, {random.below(30)}, 1, 35};
      if (k % 7 == 6) event = rc::delay{random.below(2), 15};
      for (const auto& driven : live.handle(now, event).stops)
        made.push_back(rc::stop{driven.stop.kind, driven.stop.id, std::round(driven.stop.begin - zero)});
    }
    return made;
  };
  CHECK(day(0).size() > 30);
  CHECK(day(0) == day(3.9e9));
}

TEST_CASE("a trip with no direct way does not spoil a run's summary") {
  const rc::matrix roads{{0, 10, rc::infinity}, {10, 0, 10}, {10, 10, 0}};
  const rc::scenario<rc::matrix> day{{.travel = roads, .vehicles = {{.battery = {1000, 1}}}},
                                     {{0, trip(1, 1)}, {0, trip(0, 2)}}};
  const rc::run_summary summary = rc::summarise(day, rc::simulate(day, rc::greedy_policy{}));
  REQUIRE(summary.served == 2);
  CHECK(summary.mean_detour == 10);
  CHECK(summary.flat_batteries == 0);
}

TEST_CASE("a run that would start past the last trip is empty") {
  CHECK(rc::run_of(std::vector<rc::trip>(2), 5, 3).empty());
}

}  // namespace live_cases
