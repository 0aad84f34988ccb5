// Recovery where the order of stops cannot be driven as it is.
#include "routecast/dispatch/dispatcher.hpp"
#include "support/live_audit.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace live_recovery {

using enum rc::stop_kind;
using rc::notice_kind;

constexpr double x = rc::infinity;

std::ptrdiff_t count_notices(const rc::event_outcome<std::size_t>& outcome, notice_kind kind) {
  return std::ranges::count(outcome.notices, kind, &rc::notice::kind);
}

/// Place 3 leads only to the depot, at place 0.
test::problem make_dead_end_setting() {
  return {.travel = {{0, 10, 10, 10}, {10, 0, 10, 10}, {10, 10, 0, 10}, {5, x, x, 0}},
          .vehicles = {{.start = 1}},
          .depots = {{0}}};
}

TEST_CASE("a vehicle with no direct leg to its next stop goes through a waypoint") {
  rc::dispatcher live(make_dead_end_setting(), rc::greedy_policy{});
  REQUIRE(live.book(test::trip(1, 2)).accepted);
  CHECK(count_notices(live.handle(1, rc::position_report<std::size_t>{0, 3}), notice_kind::out_of_service) ==
        0);
  CHECK(live.finish().back().stop == rc::stop{dropoff, 0, 16});
}

TEST_CASE("a rider who is left where no leg leads to the drop-off is fetched through a waypoint") {
  test::problem setting = make_dead_end_setting();
  setting.vehicles.push_back({.start = 2});
  rc::dispatcher live(setting, rc::greedy_policy{});
  REQUIRE(live.book(test::trip(1, 2)).accepted);
  CHECK(count_notices(live.handle(1, rc::breakdown<std::size_t>{0, 3}), notice_kind::unserved) == 0);
  CHECK(test::faults_of_plans(live.fleet()) == "");
  CHECK(live.finish().back().stop == rc::stop{dropoff, 0, 26});
}

TEST_CASE("drop-offs are reordered if the battery allows only another order") {
  test::problem day = test::on_a_line();
  day.requests = {test::trip(0, 40), test::trip(0, 20)};
  day.vehicles[0] = {.start = 0, .battery = {100, 1}, .aboard = {{0, 0}, {1, 0}}};
  const rc::plan plan{.routes = {{0, {{start, 0, 0}, {dropoff, 0, 40}, {dropoff, 1, 60}}}}};
  rc::dispatcher live(day, plan, rc::greedy_policy{});
  const double level = GENERATE(45, 35);
  const auto outcome = live.handle(0, rc::position_report<std::size_t>{0, 0, level});
  CHECK(count_notices(outcome, notice_kind::out_of_service) == (level < 40 ? 1 : 0));
  if (level > 40)
    CHECK(live.fleet().vehicles()[0].itinerary == std::vector<rc::stop>{{dropoff, 1, 20}, {dropoff, 0, 40}});
}

TEST_CASE("a vehicle under its reserve uses no more of it than the drive to a station needs") {
  test::problem day = test::on_a_line();
  day.stations = {{.place = 8, .rate = 1}, {.place = 14, .rate = 1}};
  day.requests = {test::trip(20, 40)};
  day.vehicles[0] = {.start = 10, .battery = {.capacity = 100, .drain = 1, .reserve = 10}};
  const rc::plan plan{.routes = {{0, {{start, 0, 0}, {pickup, 0, 10}, {dropoff, 0, 30}}}}};
  rc::dispatcher live(day, plan, rc::greedy_policy{});
  const auto outcome = live.handle(0, rc::position_report<std::size_t>{0, 10, 9});
  REQUIRE(count_notices(outcome, notice_kind::low_battery) == 1);
  CHECK(outcome.notices.back().amount == Approx(3).margin(0.05));
  CHECK(live.fleet().vehicles()[0].itinerary.front().id == 0);
  CHECK(test::faults_of_plans(live.fleet()) == "");
}

}  // namespace live_recovery
