#include "routecast/pooling.hpp"
#include "support/runs.hpp"
#include "support/test.hpp"
#include "trips.hpp"

namespace {

using planar_problem = rc::problem<rc::euclidean>;
using batch = rc::batch_policy<rc::euclidean>;

rc::request<rc::point> make_axis_request(double from, double to, double latest = rc::infinity) {
  return {{{from, 0}, {0, latest}}, {{to, 0}}};
}

/// Too many bookings for the fleet, so that trips are large.
rc::scenario<rc::euclidean> generate_overload(std::uint64_t seed, std::size_t bookings) {
  rc::random_engine random(seed);
  const auto draw_point = [&] { return rc::point{random.uniform(0, 15), random.uniform(0, 15)}; };
  rc::scenario<rc::euclidean> day{{.weights = {0.75, 0.25}}};
  for (int v = 0; v < 30; ++v) day.setting.vehicles.push_back({.start = draw_point(), .capacity = 6});
  for (double now = 0; day.bookings.size() < bookings; now += 0.15 * random.exponential()) {
    rc::request<rc::point> request{{draw_point(), {now, now + 8}, 0.3}, {draw_point(), {}, 0.3}};
    request.max_ride = day.setting.travel(request.pickup.place, request.dropoff.place) + 8;
    day.bookings.push_back({now, request});
  }
  return day;
}

std::vector<rc::stop> collect_stops(const rc::run_log<rc::point>& log) {
  std::vector<rc::stop> stops;
  for (const auto& vehicle : log.vehicles) {
    for (const auto& driven : vehicle) stops.push_back(driven.stop);
  }
  return stops;
}

/// Returns the vehicle that picked up each request, or `none`.
std::vector<std::size_t> get_serving_vehicles(const rc::scenario<rc::euclidean>& day,
                                              const rc::pooling_options& options = {}) {
  std::vector<std::size_t> result(day.bookings.size(), rc::none);
  for (const auto& vehicle : rc::simulate(day, batch(options)).vehicles) {
    for (const auto& driven : vehicle) {
      if (driven.stop.kind == rc::stop_kind::pickup) result[driven.stop.id] = driven.vehicle;
    }
  }
  return result;
}

using ids = std::vector<std::size_t>;

}  // namespace

TEST_CASE("batch satisfies every constraint in random scenarios, with each screen") {
  rc::random_engine random(1);
  std::size_t served = 0;
  std::size_t booked = 0;
  for (std::uint8_t trial = 0; trial < 60; ++trial) {
    const auto day = test::random_day(random);
    const auto log = rc::simulate(
        day, batch({.interval = random.uniform(0.5, 6)}, {static_cast<rc::screen_kind>(trial % 4)}));
    REQUIRE(test::faults_of_run(day, log) == "");
    served += log.served();
    booked += day.bookings.size();
  }
  CHECK(served > booked / 2);
}

TEST_CASE("a booking is answered at the end of its interval") {
  rc::dispatcher live(planar_problem{.vehicles = {{}}}, batch({.interval = 2}));
  live.advance_to(2.5);
  CHECK(live.book(make_axis_request(0, 5, 3.9)).waiting);
  live.book(make_axis_request(0, 5, 4));
  CHECK(live.advance_to(3.9).empty());
  CHECK(live.take_answers().empty());
  CHECK(live.advance_to(4.1).front().stop == rc::stop{rc::stop_kind::pickup, 1, 4});
  const auto answers = live.take_answers();
  CHECK((answers.size() == 2 && !answers[0].accepted && answers[1].accepted));
}

TEST_CASE(
    "batch serves two riders where assigning the nearest vehicle to the first would reject the second") {
  const planar_problem vehicles{
      .vehicles = {{.start = {0, 0}, .capacity = 1}, {.start = {10, 0}, .capacity = 1}}};
  CHECK(get_serving_vehicles(
            {vehicles, {{0, make_axis_request(4, 50, 8)}, {0.1, make_axis_request(-3, -50, 5)}}}) ==
        ids{1, 0});
  // An accepted rider is reassigned to free a vehicle, in a later interval.
  CHECK(get_serving_vehicles(
            {vehicles, {{0, make_axis_request(4, 50, 9)}, {1.2, make_axis_request(-3, -50, 6)}}}) ==
        ids{1, 0});
}

TEST_CASE("batch respects skills, locks, priorities, penalties and the battery's reserve") {
  rc::scenario<rc::euclidean> day{{.vehicles = {{.capacity = 1}, {.start = {20, 0}, .capacity = 1}}},
                                  {{0, make_axis_request(1, 9)}}};
  auto& request = day.bookings[0].request;
  auto& vehicles = day.setting.vehicles;
  ids expected{1};
  SECTION("skills") { request.needs = vehicles[1].skills = 4; }
  SECTION("a locked request") { request.locked_to = 1; }
  SECTION("a locked vehicle") { vehicles[0].locked = true; }
  SECTION("reserve") { vehicles[0].battery = {.capacity = 10, .drain = 1, .reserve = 2}; }
  SECTION("the range to reach a station") {
    const double station = GENERATE(-0.5, -2.0);
    day.setting.stations = {{.place = {station, 0}, .rate = 1}};
    vehicles[0].battery = {.capacity = 19, .drain = 1, .must_reach_station = true};
    expected = {9 + (9 - station) <= 19 ? 0U : 1U};
  }
  SECTION("penalty") {
    request.penalty = 8;
    expected = {rc::none};
  }
  SECTION("the drive to an end depot, which an unused vehicle skips") {
    day.setting.depots = {{{100, 0}}};
    vehicles[0].end_depots = {0};
    vehicles[0].drives_when_unused = GENERATE(false, true);
    expected = {vehicles[0].drives_when_unused ? 0U : 1U};
  }
  SECTION("priority") {
    day.bookings = {{0, make_axis_request(1, 9, 2)}, {0, make_axis_request(-1, -40, 2)}};
    day.bookings[1].request.priority = 1;
    expected = {rc::none, 0};
  }
  SECTION("required before optional, whatever the penalty") {
    day.bookings = {{0, make_axis_request(1, 9, 2)}, {0, make_axis_request(-1, -40, 2)}};
    day.bookings[0].request.penalty = GENERATE(1e3, 1e9, rc::max_magnitude);
    expected = {rc::none, 0};
  }
  CHECK(get_serving_vehicles(day) == expected);
}

TEST_CASE("case 1, batch: a vehicle waits empty for a drop-off that opens late") {
  const rc::scenario<rc::euclidean> day{
      {.vehicles = {{}}}, {{0, {.pickup = {{10, 0}}, .dropoff = {{20, 0}, {100, 110}}, .max_ride = 15}}}};
  const auto log = rc::simulate(day, batch());
  CHECK(log.served() == 1);
  CHECK(test::faults_of_run(day, log) == "");
}

TEST_CASE("batch serves riders before and after a driver's break, and none that would violate its window") {
  rc::scenario<rc::euclidean> day{{.vehicles = {{.breaks = {{{20, 25}, 10}}}}},
                                  {{0, make_axis_request(1, 9, 5)},
                                   {12, make_axis_request(9, 40, 15)},
                                   {35, make_axis_request(9, 40, 38)}}};
  CHECK(get_serving_vehicles(day) == ids{0, rc::none, 0});
  CHECK(test::faults_of_run(day, rc::simulate(day, batch())) == "");
}

TEST_CASE("rebalancing sends one idle vehicle to where a rider was refused") {
  const rc::scenario<rc::euclidean> day{{.vehicles = {{.start = {-5, 0}}, {.start = {0, 0}}}},
                                        {{0, make_axis_request(20, 25, 3)},
                                         {30, make_axis_request(21, 25, 33)},
                                         {30, make_axis_request(-6, 0, 33)}}};
  CHECK(get_serving_vehicles(day) == ids{rc::none, 1, 0});
  CHECK(get_serving_vehicles(day, {.rebalance = false}) == ids{rc::none, rc::none, 0});
}

TEST_CASE("rebalancing uses farther vehicles once the nearest are assigned") {
  rc::scenario<rc::euclidean> day;
  for (int k = 0; k < 50; ++k) day.setting.vehicles.push_back({.start = {-1.0 * k, 0}});
  for (int k = 0; k < 20; ++k) day.bookings.push_back({0, make_axis_request(3, 4, 1)});
  const auto log = rc::simulate(day, batch());
  REQUIRE(log.served() == 0);
  for (std::size_t v = 0; v < 50; ++v) CHECK((log.vehicles[v].back().place.x == 3) == (v < 20));
}

TEST_CASE("a tiny interval does not split empty drives into an unbounded number of legs") {
  const rc::scenario<rc::euclidean> day{{.vehicles = {{}}},
                                        {{0, make_axis_request(20, 25, 3)}, {30, make_axis_request(40, 45)}}};
  const auto log = rc::simulate(day, batch({.interval = 1e-6}));
  CHECK(log.served() == 1);
  CHECK(log.vehicles[0].size() < 5000);  // one drive to rebalance and one to a pickup, each of 2e7 intervals
}

TEST_CASE("a request that fits none of the earliest vehicles tries the rest, in order") {
  rc::scenario<rc::euclidean> day{{}, {{0, make_axis_request(0, 20)}}};
  for (int k = 9; k >= 0; --k)
    day.setting.vehicles.push_back({.start = {-1.0 * k, 0}, .shift = {0, k < 6 ? 15.0 : 99.0}});
  CHECK(get_serving_vehicles(day, {.limits = {.vehicles_tried = 2}}) == ids{3});
}

TEST_CASE("a screen that returns NaN loses no trip") {
  const auto nan_screen = [](const rc::trip_candidate& /*candidate*/, double /*cutoff*/) {
    return std::nan("");
  };
  rc::top_k_trip_selector selector(nan_screen, {});
  const planar_problem trip{.requests = {make_axis_request(1, 2)}, .vehicles = {{}}};
  const auto table = test::make_table(trip);
  rc::timed_trip idle;
  idle.reset(table, selector.search(table, 0, {}, 10));
  std::array candidates{rc::trip_candidate::of(table, idle, 1)};
  rc::random_engine random;
  CHECK(selector(candidates, 1, 10, random).size() == 1);
}

TEST_CASE("shadow mode counts lost trips, and changes nothing") {
  const auto day = generate_overload(1, 500);
  const auto run_shadow = [&](rc::screen_kind kind, double loss) {
    rc::batch_report report;
    const rc::pooling_options options{.screening = {.loss = loss, .shadow = true}, .report = &report};
    const auto log = rc::simulate(day, rc::batch_policy<rc::euclidean>(options, {kind}));
    REQUIRE(test::faults_of_run(day, log) == "");
    REQUIRE(report.trips.good > 5000);
    return std::pair(report.trips, collect_stops(log));
  };
  const auto [exact, exact_stops] = run_shadow(rc::screen_kind::bounds, 0);
  const auto [unscreened, unscreened_stops] = run_shadow(rc::screen_kind::none, 0);
  CHECK((exact.lost == 0 && unscreened.lost == 0 && exact.searched < unscreened.searched));
  CHECK(exact_stops == unscreened_stops);
  CHECK(run_shadow(rc::screen_kind::learned, 0).second == exact_stops);

  const auto [learned, learned_stops] = run_shadow(rc::screen_kind::learned, 0.01);
  CHECK(learned.loss() == Approx(0.01).margin(0.006));
  CHECK(learned.searched < exact.searched / 2);
  CHECK(run_shadow(rc::screen_kind::heuristic, 0).first.loss() > 2 * learned.loss());
  rc::chosen_screen set_later;
  set_later.kind = rc::screen_kind::learned;
  CHECK(collect_stops(rc::simulate(day, batch({.screening = {.loss = 0.01}}, set_later))) == learned_stops);
}

TEST_CASE("one large vehicle without time limits serves max_trip_jobs requests in bounded work") {
  rc::scenario<rc::euclidean> day = generate_overload(2, 60);
  day.setting.vehicles.assign(1, {});
  for (auto& [time, request] : day.bookings) {
    time = 0;
    request = {{request.pickup.place}, {request.dropoff.place}};
  }
  rc::batch_report report;
  const auto log = rc::simulate(day, batch({.limits = {.vehicle_steps = 100'000}, .report = &report}));
  CHECK(log.served() == rc::max_trip_jobs);
  CHECK(report.trips.cut_short > 0);
  CHECK(test::faults_of_run(day, log) == "");
}

TEST_CASE("many requests at one place use every vehicle in reach") {
  rc::scenario<rc::euclidean> day;
  for (int k = 0; k < 150; ++k) {
    day.setting.vehicles.push_back({.start = {k % 2 * 0.01 * k, 0}, .capacity = 1});
    day.bookings.push_back({0, make_axis_request(0, 20 + k, 5)});
  }
  CHECK(rc::simulate(day, batch()).served() == 150);
}

TEST_CASE("batch throws for options that are out of range") {
  CHECK_THROWS_WITH(batch({.interval = 0}), test::contains_substring("interval must be > 0, got 0"));
  CHECK_THROWS_WITH(batch({.screening = {.loss = 1}}), test::contains_substring("share of good trips"));
  CHECK_THROWS_WITH(batch({.limits = {.trips_kept = 0}}),
                    test::contains_substring("limits.trips_kept must be > 0"));
}
