#include <map>

#include "routecast/dispatch.hpp"
#include "support/runs.hpp"
#include "support/test.hpp"

namespace {

using enum rc::stop_kind;
using plane = rc::problem<rc::euclidean>;
using driven_stops = std::vector<rc::driven_stop<rc::point>>;

rc::request<rc::point> ride(double from, double to) { return {{{from, 0}}, {{to, 0}}}; }

}  // namespace

TEST_CASE("case 2, live: a rider's time aboard counts") {
  const auto [limit, accepted] = GENERATE(table<double, bool>({{25, false}, {30, true}}));
  rc::dispatcher live(plane{.vehicles = {{.start = {-10, 0}}}}, rc::alns_policy());
  live.book({.pickup = {{-10, 0}}, .dropoff = {{10, 0}}, .max_ride = limit});
  live.book({.pickup = {{-10, 0}}, .dropoff = {{0, 0}}, .max_ride = 10});
  live.advance_to(10);
  CHECK(live.book({.pickup = {{-5, 0}, {0, 15}}, .dropoff = {{0, 0}}}).accepted == accepted);
}

TEST_CASE("case 4, live: a van finishes the leg that it has begun") {
  const auto [seats, end] = GENERATE(table<int, double>({{2, 40}, {1, 70}}));
  rc::dispatcher live(plane{.vehicles = {{.capacity = seats}}}, rc::greedy_policy{});
  live.book(ride(10, 40));
  live.advance_to(1);
  REQUIRE(live.book(ride(20, 30)).accepted);
  CHECK(live.finish().back().stop.begin == end);
}

TEST_CASE("case 11: an idle van is where it last stopped") {
  rc::dispatcher live(plane{.vehicles = {{}}}, rc::greedy_policy{});
  live.book(ride(0, 10));
  CHECK(live.advance_to(5).size() == 2);
  CHECK(live.advance_to(30).empty());
  REQUIRE(live.book(ride(10, 12)).accepted);
  CHECK(live.finish().front().stop == rc::stop{pickup, 1, 30});
}

TEST_CASE("search moves an accepted rider to make room where insertion cannot") {
  const auto second_is_accepted = [](const auto& policy) {
    rc::dispatcher live(plane{.vehicles = {{.start = {0, 0}}, {.start = {12, 0}}}}, policy);
    live.book({.pickup = {{5, 0}, {0, 7}}, .dropoff = {{50, 0}}});
    return live.book({.pickup = {{-5, 0}, {0, 7}}, .dropoff = {{-50, 0}}}).accepted;
  };
  CHECK_FALSE(second_is_accepted(rc::greedy_policy{}));
  CHECK(second_is_accepted(rc::alns_policy()));
  CHECK(second_is_accepted(rc::random_policy()));
}

TEST_CASE("vans share a plug in order of arrival") {
  plane setting{.stations = {{.place = {0, 0}, .rate = 2, .plugs = 1}}};
  for (const double x : {3.0, 1.0}) setting.vehicles.push_back({.start = {x, 0}, .battery = {100, 1, 21}});
  rc::dispatcher live(setting, rc::greedy_policy{});
  std::map<rc::vehicle_id, rc::stop> charges;
  for (const auto& driven : live.finish()) {
    if (driven.stop.kind == charge) charges[driven.vehicle] = driven.stop;
  }
  CHECK(charges.at(1) == rc::stop{charge, 0, 1, 40});
  CHECK(charges.at(0) == rc::stop{charge, 0, 41, 41});
}

TEST_CASE("a plugged-in van charges on for as long as a trip needs, and never strands itself") {
  const plane setting{.vehicles = {{.battery = {100, 1, 40}}}, .stations = {{.place = {0, 0}, .rate = 2}}};
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.advance_to(1);
  CHECK_FALSE(live.book(ride(0, 51)).accepted);
  REQUIRE(live.book(ride(0, 35)).accepted);
  const driven_stops stops = live.finish();
  CHECK(stops.at(1).stop.begin == Approx(15));
  CHECK(stops.back().stop.kind == charge);
}

TEST_CASE("a van that comes in low charges to a useful level before it leaves") {
  const plane setting{.vehicles = {{.battery = {100, 1, 10}}}, .stations = {{.place = {0, 0}, .rate = 2}}};
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.advance_to(1);
  REQUIRE(live.book(ride(0, 1)).accepted);
  CHECK(live.finish().front().battery_level == Approx(100 * rc::idle_charging{}.release));
}

TEST_CASE("a van keeps charging all day, whatever its depot and however many stations are out of use") {
  plane setting{.vehicles = {{.battery = {100, 1}}},
                .depots = {{{0, 0}}},
                .stations = {{.place = {-12, 0}, .rate = 5}}};
  if (GENERATE(true, false)) setting.vehicles[0].end_depots = {0};
  setting.stations.push_back({.place = {30, 0}, .rate = 5, .plugs = 0});
  rc::dispatcher live(setting, rc::greedy_policy{});
  for (int k = 0; k < 10; ++k) {
    live.advance_to(200.0 * k);
    CHECK(live.book(ride(0, 30)).accepted);
    live.book(ride(30, 45));
  }
}

TEST_CASE("bad calls are refused, and change nothing") {
  rc::dispatcher live(plane{.vehicles = {{}}}, rc::greedy_policy{});
  live.advance_to(10);
  CHECK_THROWS_WITH(live.advance_to(9), test::contains_substring("cannot go back"));
  CHECK_THROWS_WITH(live.advance_to(std::nan("")), test::contains_substring("time must be a number"));
  CHECK_THROWS_WITH(live.book({.pickup = {{0, 0}, {5, 3}}}),
                    test::contains_substring("must have earliest <= latest"));
  CHECK_FALSE(live.book({.pickup = {{0, 0}, {0, 9}}}).accepted);
  CHECK(live.book(ride(0, 1)).request == 1);
  CHECK_THROWS_WITH(rc::dispatcher(plane{}, rc::greedy_policy{}),
                    test::contains_substring("the fleet is empty"));
}

TEST_CASE("random days keep every rule and every accepted rider") {
  rc::random_engine random(6);
  std::size_t served = 0;
  std::size_t charges = 0;
  for (std::uint64_t trial = 0; trial < 60; ++trial) {
    const auto day = test::random_day(random);
    const auto log =
        trial % 2 == 0 ? rc::simulate(day, rc::greedy_policy{}) : rc::simulate(day, rc::alns_policy(), trial);
    INFO("trial " << trial);
    REQUIRE(test::faults_of_run(day, log) == test::no_faults);
    served += rc::summarise(day, log).served;
    charges += rc::summarise(day, log).charges;
  }
  CHECK(served > 2000);
  CHECK(charges > 500);
}

TEST_CASE("the dispatcher forgets requests once they are delivered") {
  rc::dispatcher live(plane{.vehicles = {{}}}, rc::greedy_policy{});
  for (int k = 0; k < 100; ++k) {
    live.advance_to(10.0 * k);
    CHECK(live.fleet().open_requests() == 0);
    CHECK(live.book(ride(0, 1)).accepted);
  }
}
