// How top-ups share a station's plugs with reserved times.
#include "routecast/dispatch/dispatcher.hpp"
#include "support/live_audit.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace live_charging {

using enum rc::stop_kind;

std::map<rc::vehicle_id, std::vector<rc::stop>> collect_charges(auto& dispatcher) {
  CHECK(test::faults_of_plans(dispatcher.fleet()) == "");
  std::map<rc::vehicle_id, std::vector<rc::stop>> charges;
  for (const auto& driven : dispatcher.finish()) {
    if (driven.stop.kind == charge) charges[driven.vehicle].push_back(driven.stop);
  }
  return charges;
}

/// One plug at place 10, and a vehicle there that needs 80 minutes to charge.
test::problem make_setting() {
  test::problem setting = test::on_a_line();
  setting.stations = {{.place = 10, .rate = 1, .plugs = 1}};
  setting.vehicles = {{.start = 10, .battery = {100, 1, 20}}};
  return setting;
}

TEST_CASE("top-ups go in order of arrival and avoid taken times, with or without a plan") {
  test::problem setting = make_setting();
  setting.stations[0].taken = {{5, 30}};
  setting.vehicles.insert(setting.vehicles.begin(), {.start = 12, .battery = {100, 1, 52}});
  auto live = GENERATE(false, true) ? rc::dispatcher(setting, rc::plan{}, rc::greedy_policy{})
                                    : rc::dispatcher(setting, rc::greedy_policy{});
  const auto charges = collect_charges(live);
  CHECK(charges.at(1) == std::vector<rc::stop>{{charge, 0, 30, 80}});
  CHECK(charges.at(0) == std::vector<rc::stop>{{charge, 0, 110, 50}});
}

TEST_CASE("a top-up ends for a planned charge, and no route counts on the energy that it loses") {
  test::problem day = make_setting();
  day.requests = {test::trip(10, 40)};
  day.vehicles.push_back({.start = 0, .shift = {20}, .battery = {100, 1, 10}, .locked = true});
  day.requests[0].locked_to = 1;
  const rc::plan plan{
      .routes = {{1, {{start, 1, 20}, {charge, 0, 30, 30}, {pickup, 0, 60}, {dropoff, 0, 90}}}}};
  rc::dispatcher live(day, plan, rc::greedy_policy{});
  live.advance_to(1);
  if (GENERATE(false, true)) {
    // The round trip needs 44, and the battery has 21 now and 50 when the top-up ends.
    live.book({.pickup = {10, {0, 55}}, .dropoff = {32}});
  }
  const auto charges = collect_charges(live);
  CHECK(charges.at(0).front().begin == 0);
  CHECK(charges.at(0).front().charge_time <= 30);
  CHECK(charges.at(1).front() == rc::stop{charge, 0, 30, 30});
}

}  // namespace live_charging
