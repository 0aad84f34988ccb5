#include "routecast/dispatch.hpp"
#include "routecast/guide/city_history.hpp"
#include "routecast/guide/tune_lookahead.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "support/random_events.hpp"
#include "support/runs.hpp"
#include "support/test.hpp"

namespace {

using planar_lookahead = rc::lookahead_policy<rc::euclidean>;

/// Pickups are near (10, 0), and the vehicles start at a distance of 12.
rc::scenario<rc::euclidean> generate_commuters(std::size_t vehicle_count, double gap,
                                               rc::random_engine& random) {
  rc::scenario<rc::euclidean> day;
  day.setting.vehicles.assign(vehicle_count, {.start = {-2, 0}, .capacity = 4});
  for (int k = 0; k < 80; ++k) {
    const double now = gap * k;
    const rc::point from{10 + random.normal(), random.normal()};
    const rc::point to{10 + 9 * random.normal(), 9 * random.normal()};
    day.bookings.push_back(
        {now, {{from, {now, now + 10}, 0.5}, {to, {}, 0.5}, 1, rc::euclidean{}(from, to) + 8}});
  }
  return day;
}

std::size_t count_served(const rc::scenario<rc::euclidean>& day, const auto& policy) {
  return rc::summarise(day, rc::simulate(day, policy)).served;
}

}  // namespace

TEST_CASE("look-ahead satisfies every constraint and serves every accepted rider in random scenarios") {
  rc::random_engine random(6);
  for (std::uint64_t trial = 0; trial < 24; ++trial) {
    const auto day = test::random_day(random);
    const planar_lookahead policy(
        {.iterations = 20, .may_decline = trial % 2 == 0, .vehicles = 2 + trial % 3});
    const auto log = rc::simulate(day, policy, trial);
    INFO("trial " << trial);
    REQUIRE(test::faults_of_run(day, log) == test::no_faults);
    CHECK(rc::summarise(day, log).served > 20);
  }
}

TEST_CASE("removing later bookings changes no earlier answer, and no leg that began before them") {
  rc::random_engine random(GENERATE(1U, 2U, 3U));
  auto day = test::random_day(random);
  const planar_lookahead policy({.iterations = 20, .may_decline = true});
  const auto whole = rc::simulate(day, policy);
  const std::size_t kept = day.bookings.size() / 2;
  const double cut = day.bookings[kept].time;
  day.bookings.resize(kept);
  const auto part = rc::simulate(day, policy);
  for (std::size_t r = 0; r < kept; ++r) CHECK(part.replies[r].accepted == whole.replies[r].accepted);
  const auto legs_before_the_cut = [&](const std::vector<rc::driven_stop<rc::point>>& driven) {
    std::vector<std::tuple<rc::stop_kind, std::size_t, double, double, double>> legs;
    for (std::size_t k = 1; k < driven.size(); ++k) {
      const auto& [vehicle, stop, place, level] = driven[k];
      if (stop.begin - rc::euclidean{}(driven[k - 1].place, place) < cut - 1e-9)
        legs.emplace_back(stop.kind, stop.id, stop.begin, place.x, place.y);
    }
    return legs;
  };
  std::size_t compared = 0;
  for (rc::vehicle_id v = 0; v < whole.vehicles.size(); ++v) {
    CHECK(legs_before_the_cut(part.vehicles[v]) == legs_before_the_cut(whole.vehicles[v]));
    compared += legs_before_the_cut(whole.vehicles[v]).size();
  }
  CHECK(compared > kept);
}

TEST_CASE("idle vehicles move toward demand that is out of reach from their start") {
  rc::random_engine random(1);
  const auto day =
      generate_commuters(10, 8, random);  // excess vehicles, so that only where they wait matters
  CHECK(count_served(day, rc::greedy_policy{}) < 40);
  CHECK(count_served(day, planar_lookahead({.iterations = 20})) > 70);
}

TEST_CASE("requests with no wait time do not make legs arbitrarily short") {
  rc::random_engine random(1);
  auto day = generate_commuters(4, 5, random);
  for (auto& [time, request] : day.bookings) request.pickup.window = {time + 20, time + 20 + 1e-4};
  const auto log = rc::simulate(day, planar_lookahead({.iterations = 0}));
  CHECK(rc::summarise(day, log).served > 20);
  for (const auto& stops : log.vehicles) CHECK(stops.size() < 3000);
}

TEST_CASE("under overload, declining serves more riders and rejects mostly long trips") {
  rc::random_engine random(2);
  std::size_t served_declining = 0;
  std::size_t served_accepting = 0;
  std::array<std::size_t, 2> refused{};
  for (int trial = 0; trial < 6; ++trial) {
    auto day = generate_commuters(3, 1, random);
    for (auto& vehicle : day.setting.vehicles) vehicle.start = {10, 0};
    const auto summary =
        rc::summarise(day, rc::simulate(day, planar_lookahead({.iterations = 20, .may_decline = true})));
    served_declining += summary.served;
    served_accepting += count_served(day, planar_lookahead({.iterations = 20}));
    refused[0] += summary.by_length.front().refused;
    refused[1] += summary.by_length.back().refused;
  }
  CHECK(served_declining > served_accepting);
  CHECK(refused[1] > refused[0]);
}

TEST_CASE("probes are priced exactly, or too high where the ride limits of planned riders overlap") {
  const bool limits_overlap = GENERATE(false, true);
  rc::random_engine random(3);
  const auto draw_point = [&] { return rc::point{random.uniform(0, 12), random.uniform(0, 12)}; };
  std::array<rc::probe<rc::point>, rc::probe_count> probes{};
  rc::problem<rc::euclidean> problem{.vehicles = {{.start = {6, 6}, .capacity = 3}}};
  for (auto& probe : probes) {
    probe = {.pickup = draw_point(), .dropoff = draw_point(), .max_wait_time = 30, .service = 0.5};
    probe.direct = problem.travel(probe.pickup, probe.dropoff);
    probe.max_ride = probe.direct + 6;
    problem.requests.push_back({{probe.pickup, {0, 30}, 0.5}, {probe.dropoff, {}, 0.5}, 1, probe.max_ride});
  }
  for (rc::request_id r = 0; r < 3 && !limits_overlap; ++r) problem.requests[r].max_ride = rc::infinity;
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::euclidean> solution(instance);
  for (rc::request_id r = 0; r < 3; ++r) REQUIRE(solution.insert(r, solution.best_insertion(r)));
  const rc::probe_lanes prices = rc::probe_batch(instance, probes, 0, 0).prices_in(solution.route(0));

  int feasible_count = 0;
  for (rc::request_id r = 3; r < rc::probe_count; ++r) {
    const rc::insertion exact = solution.best_insertion(r);
    feasible_count += exact ? 1 : 0;
    const double price = prices[r] > 1e8 ? rc::infinity : prices[r] - 1.0;  // less its two services
    CHECK(price >= exact.cost - 1e-3);
    if (!limits_overlap) CHECK(price <= exact.cost + 1e-3);
  }
  CHECK(feasible_count > 30);
}

TEST_CASE("tuning corrects an excessive move_cost, with the same result on any number of threads") {
  rc::random_engine random(4);
  const std::vector episodes{generate_commuters(4, 6, random), generate_commuters(4, 6, random)};
  const rc::lookahead_weights high_move_cost{.move_cost = 4};
  const auto tune_with_threads = [&](std::size_t threads) {
    return rc::tune_lookahead<rc::euclidean>(episodes, high_move_cost,
                                             {.trials = 48, .iterations = 0, .threads = threads});
  };
  const rc::lookahead_weights tuned = tune_with_threads(1);
  CHECK(tuned == tune_with_threads(3));
  const auto unseen = generate_commuters(4, 6, random);
  CHECK(rc::share_served(unseen, {.iterations = 0, .weights = tuned}, 1) >
        rc::share_served(unseen, {.iterations = 0, .weights = high_move_cost}, 1));
}

TEST_CASE("another city's history is dropped, and is not validated against the stations") {
  const rc::service_terms terms{.stations = {{.place = {45, 5}, .rate = 1}}};
  const std::vector<rc::trip> here{{"a", 0, {45, 5}, {45.01, 5}}};
  const std::vector<rc::trip> elsewhere{{"b", 0, {10, 50}, {10.01, 50}}};
  const auto setting = rc::make_scenario(here, terms).setting;
  CHECK(rc::demand_from(here, terms, setting).known_trips() == 1);
  CHECK(rc::demand_from(elsewhere, terms, setting).known_trips() == 0);
}

TEST_CASE("a look-ahead model round-trips through its file, and a truncated file throws") {
  const test::temporary_directory directory;
  const rc::lookahead_model model{{.busy = 0.123}, std::vector<rc::trip>(10, {"", 0, {1, 2}, {3, 4}, 2})};
  rc::save_lookahead(directory / "city.rcm", model);
  const rc::lookahead_model loaded = rc::load_lookahead(directory / "city.rcm");
  CHECK(loaded.weights == model.weights);
  REQUIRE(loaded.history.size() == 10);
  CHECK(loaded.history[0].destination.kilometres_to({3, 4}) < 1.4);  // the diagonal of the smallest cell
  CHECK(loaded.history[0].passengers == 2);
  const std::string bytes = rc::read_file(directory / "city.rcm");
  CHECK_THROWS_AS(rc::load_lookahead(directory.write("cut.rcm", bytes.substr(0, bytes.size() - 8))),
                  rc::input_error);
}

TEST_CASE("look-ahead handles random events, and is restored with its demand model") {
  const rc::lookahead_policy<rc::euclidean> policy({.iterations = 10, .vehicles = 2});
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    test::random_events<rc::euclidean> source(seed);
    CHECK(test::survive(source, rc::dispatcher(source.setting, policy), policy,
                        120)[rc::notice_kind::delivered] > 20);
  }
}

TEST_CASE("a large fleet sends spare vehicles over long distances to where bookings have no candidates") {
  rc::scenario<rc::euclidean> day;
  day.setting.vehicles.assign(50, {.start = {0, 0}, .capacity = 1});
  for (int k = 0; k < 200; ++k) {
    const double now = k / 2.0;
    const double x = k % 4 == 0 ? 30 : 0;
    day.bookings.push_back({now, {{{x, 0}, {now, now + 5}}, {{x, 2}}}});
  }
  const auto log = rc::simulate(day, rc::lookahead_policy<rc::euclidean>({.iterations = 5}));
  CHECK(test::faults_of_run(day, log) == test::no_faults);
  CHECK(rc::simulate(day, rc::greedy_policy{}).served() == 150);
  CHECK(log.served() > 180);
}
