#include <algorithm>
#include <array>

#include "routecast/dispatch.hpp"
#include "support/random_events.hpp"

namespace events {
namespace {

using rc::notice_kind;
using rc::stop_kind;
using plane = rc::problem<rc::euclidean>;
using outcome = rc::event_outcome<rc::point>;

rc::request<rc::point> ride(double from, double to, rc::time_window pickup = {}) {
  return {{{from, 0}, pickup}, {{to, 0}}};
}

plane vans_at(std::initializer_list<double> places) {
  plane setting;
  for (const double x : places) setting.vehicles.push_back({.start = {x, 0}});
  return setting;
}

rc::notice told(const outcome& news, notice_kind kind) {
  REQUIRE(std::ranges::count(news.notices, kind, &rc::notice::kind) == 1);
  return *std::ranges::find(news.notices, kind, &rc::notice::kind);
}

bool tells(const outcome& news, notice_kind kind) {
  return std::ranges::count(news.notices, kind, &rc::notice::kind) > 0;
}

rc::driven_stop<rc::point> stop_for(const std::vector<rc::driven_stop<rc::point>>& stops, stop_kind kind) {
  const auto found = std::ranges::find(stops, kind, [](const auto& driven) { return driven.stop.kind; });
  REQUIRE(found != stops.end());
  return *found;
}

/// Gives up once it has changed the plan, if the request is for two.
struct faulty_policy {
  template <rc::Metric M>
  bool answer(rc::fleet_state<M>& fleet, rc::request_id booking, rc::random_engine& random) {
    random.bits();
    const bool accepted = rc::greedy_policy::answer(fleet, booking, random);
    if (fleet.request(booking).load == rc::load{2}) throw std::runtime_error("out of order");
    return accepted;
  }
};

/// Inserts each batch greedily, and counts the batches.
struct counting_policy {
  int batches = 0;

  static double interval() { return 10; }

  std::vector<rc::request_id> decide(rc::fleet_state<rc::euclidean>& fleet,
                                     std::span<const rc::request_id> waiting, rc::random_engine& random) {
    ++batches;
    std::vector<rc::request_id> accepted(waiting.begin(), waiting.end());
    std::erase_if(accepted, [&](rc::request_id r) { return !rc::greedy_policy::answer(fleet, r, random); });
    return accepted;
  }
};

}  // namespace

TEST_CASE("a delay that another van can make good is made good") {
  rc::dispatcher live(vans_at({0, -5}), rc::greedy_policy{});
  live.book(ride(10, 20, {0, 20}));
  const outcome news = live.handle(2, rc::delay{0, 15});
  CHECK(told(news, notice_kind::recall).request == 0);
  CHECK(told(news, notice_kind::moved).vehicle == 1);
  CHECK_FALSE(tells(news, notice_kind::late));
  CHECK(stop_for(live.finish(), stop_kind::pickup).stop.begin == 17);
}

TEST_CASE("a delay that none can make good keeps every rider, and tells how late they will be") {
  plane setting = vans_at({0});
  setting.vehicles[0].shift.latest = 50;
  rc::dispatcher live(setting, rc::greedy_policy{});
  rc::request first = ride(0, 10);
  first.max_ride = 12;
  live.book(first);
  live.book(ride(20, 40, {0, 25}));
  const outcome news = live.handle(5, rc::delay{0, 15});
  CHECK(live.fleet().booking(0).expected == rc::lateness{.ride = 13});
  CHECK(live.fleet().booking(1).expected == rc::lateness{.pickup = 10});
  CHECK(told(news, notice_kind::overtime).amount == 5);
  // A new rider may share the way, but may not make it worse.
  CHECK(live.book(ride(12, 18)).accepted);
  CHECK_FALSE(live.book(ride(9, 18)).accepted);
  CHECK(live.finish().back().stop.begin == 55);
}

TEST_CASE("the rider with priority is the one kept on time") {
  const auto urgent = GENERATE(rc::request_id{0}, rc::request_id{1});
  rc::dispatcher live(vans_at({0}), rc::greedy_policy{});
  for (const double side : {1.0, -1.0}) {
    rc::request request = ride(5 * side, 6 * side, {10, 30});
    request.priority = live.get_state().booked == urgent ? 5 : 0;
    REQUIRE(live.book(request).accepted);
  }
  CHECK(told(live.handle(0, rc::delay{0, 24}), notice_kind::late).request == 1 - urgent);
}

TEST_CASE("a cancellation frees the van, until the rider is aboard") {
  rc::dispatcher live(vans_at({0}), rc::greedy_policy{});
  live.book(ride(10, 20));
  SECTION("on the way") {
    CHECK(told(live.handle(5, rc::cancellation{0}), notice_kind::cancelled).request == 0);
    CHECK(live.finish().empty());
    CHECK(live.fleet().vehicles()[0].state.start.x == 10);
  }
  SECTION("too late") {
    CHECK_THROWS_WITH(live.handle(15, rc::cancellation{0}), test::contains_substring("is aboard"));
  }
  SECTION("a no-show that is reported after the wait leaves the van at the pickup") {
    told(live.handle(13, rc::no_show{0}), notice_kind::no_show);
    live.book(ride(10, 0));
    CHECK(stop_for(live.finish(), stop_kind::pickup).stop.begin == 13);
  }
}

TEST_CASE("a van on its way to charge takes the riders of one that breaks down") {
  plane setting = vans_at({0, 100});
  setting.stations = {{.place = {110, 0}, .rate = 1}};
  setting.vehicles[1].battery = {.capacity = 1000, .drain = 1, .level = 300};
  rc::dispatcher live(setting, rc::greedy_policy{});
  REQUIRE(live.book(ride(10, 20)).accepted);
  live.advance_to(1);
  REQUIRE(live.fleet().vehicles()[1].is_waiting_for_plug(1));
  CHECK(told(live.handle(2, rc::breakdown<rc::point>{0}), notice_kind::moved).vehicle == 1);
  CHECK(stop_for(live.finish(), stop_kind::dropoff).vehicle == 1);
}

TEST_CASE("a position report before the shift does not use up the van's hours") {
  plane setting = vans_at({0});
  setting.vehicles[0].shift = {480, 1080};
  setting.vehicles[0].max_duration = 480;
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.handle(0, rc::position_report<rc::point>{0, {1, 0}});
  CHECK(live.book(ride(10, 20, {600, 610})).accepted);
}

TEST_CASE("a snapshot leaves out a van that has broken down") {
  rc::dispatcher live(vans_at({0, 50}), rc::greedy_policy{});
  live.handle(0, rc::breakdown<rc::point>{0});
  const std::vector<rc::vehicle_id> both{0, 1};
  rc::snapshot snapshot(live.fleet(), both, {});
  CHECK(snapshot.solution().routes().size() == 1);
}

TEST_CASE("a position report replans from there") {
  rc::dispatcher live(vans_at({0}), rc::greedy_policy{});
  live.book(ride(10, 20, {0, 12}));
  CHECK(told(live.handle(5, rc::position_report<rc::point>{0, {1, 0}}), notice_kind::late).late.pickup == 2);
  CHECK(told(live.handle(6, rc::position_report<rc::point>{0, {8, 0}}), notice_kind::late).late.total() == 0);
  CHECK(stop_for(live.finish(), stop_kind::pickup).stop.begin == 8);
}

TEST_CASE("the riders of a van that breaks down are fetched, or reported") {
  plane setting = vans_at({0, -10});
  setting.vehicles[0].skills = 1;
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.book(ride(0, 20));
  rc::request lifted = ride(30, 40);
  lifted.needs = 1;
  live.book(lifted);
  const outcome news = live.handle(5, rc::breakdown<rc::point>{0});
  CHECK(told(news, notice_kind::put_off).request == 0);
  CHECK(told(news, notice_kind::late).late.pickup == 15);
  CHECK(told(news, notice_kind::unserved).request == 1);
  CHECK(told(news, notice_kind::unserved).reason == rc::obstacle::skills);
  CHECK(stop_for(live.finish(), stop_kind::pickup).place.x == 5);
}

TEST_CASE("a van that leaves delivers who is aboard, and one that joins relieves the late") {
  plane setting = vans_at({0, 100});
  setting.depots = {{{0, 0}}};
  setting.vehicles[0].end_depots = {0};
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.book({.pickup = {{0, 0}, {0, 0}}, .dropoff = {{10, 0}, {0, 10}}});
  live.book(ride(20, 30, {40, 50}));
  live.book(ride(100, 99, {0, 0}));
  CHECK(told(live.handle(0.5, rc::vehicle_leaves{0}), notice_kind::late).late.pickup == 30);
  const outcome news = live.handle(0.5, rc::vehicle_joins<rc::point>{{.start = {25, 0}}});
  CHECK(told(news, notice_kind::moved).vehicle == 2);
  CHECK(told(news, notice_kind::late).late.total() == 0);
  CHECK_THROWS_WITH(live.handle(1, rc::vehicle_joins<rc::point>{{}, 0}),
                    test::contains_substring("still in service"));
  CHECK(stop_for(live.advance_to(30), stop_kind::end).stop.begin == 20);
  CHECK(told(live.handle(30, rc::vehicle_joins<rc::point>{{}, 0}), notice_kind::joined).vehicle == 0);
}

TEST_CASE("a refusal says whether the request is impossible") {
  plane setting = vans_at({0});
  setting.vehicles[0].capacity = 1;
  setting.vehicles[0].battery = {100, 1};
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.book(ride(10, 30, {10, 10}));
  const auto reason = [&](rc::request<rc::point> request, auto change) {
    change(request);
    const rc::answer given = live.book(request);
    return given.accepted ? "accepted" : name_of(given.reason);
  };
  CHECK(reason(ride(1, 2), [](auto& r) { r.load = 2; }) == "capacity");
  CHECK(reason(ride(1, 2), [](auto& r) { r.needs = 1; }) == "skills");
  CHECK(reason(ride(1, 3), [](auto& r) { r.max_ride = 1; }) == "ride_limit");
  CHECK(reason(ride(-5, -6), [](auto& r) { r.penalty = 1; }) == "too_costly");
  CHECK(reason(ride(50, 60, {0, 40}), [](auto&) {}) == "time_window");
  CHECK(reason(ride(0, 200), [](auto&) {}) == "battery");
  CHECK(reason(ride(12, 20, {12, 12}), [](auto&) {}) == "no_room");
}

TEST_CASE("an event that throws leaves the dispatcher as it was, clock included") {
  test::random_events<rc::euclidean> source(3);
  rc::dispatcher live(source.setting, faulty_policy{});
  for (int k = 0; k < 20; ++k) {
    const auto before = rc::state_to_json(live);
    rc::request request = source.some_request(10.0 * k, 1);
    rc::request for_two = request;
    for_two.load = 2;
    CHECK_THROWS_WITH(live.handle(10.0 * k + 60, for_two), test::contains_substring("out of order"));
    CHECK_THROWS_WITH(live.handle(10.0 * k + 60, rc::delay{0, -1}),
                      test::contains_substring("delay must be >= 0"));
    REQUIRE(rc::state_to_json(live) == before);
    live.handle(10.0 * k, request);
  }
  CHECK(test::faults_of_plans(live.fleet()) == "");
}

TEST_CASE("a batch that was decided on the way to an event that throws waits again") {
  rc::dispatcher live(vans_at({0}), counting_policy{});
  live.book(ride(10, 20));
  const auto before = rc::state_to_json(live);
  CHECK_THROWS_WITH(live.handle(15, rc::delay{0, -1}), test::contains_substring("delay must be >= 0"));
  CHECK(rc::state_to_json(live) == before);
  CHECK(live.policy().batches == 0);
  CHECK(live.handle(15, rc::tick{}).answers.at(0).accepted);
  CHECK(live.policy().batches == 1);
}

TEST_CASE("a state that was changed, or is of a later version, is refused") {
  const plane setting = vans_at({0});
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.book(ride(10, 20));
  const auto restore = [&](const char* path, int value) {
    auto state = rc::state_to_json(live);
    state[nlohmann::ordered_json::json_pointer(path)] = value;
    return rc::state_from_json(state.dump(), "state", setting, rc::greedy_policy{});
  };
  CHECK(restore("/version", 2).fleet().open_requests() == 1);
  CHECK_THROWS_WITH(restore("/version", 3), test::contains_substring("up to version 2"));
  CHECK_THROWS_WITH(restore("/fleet/vehicles/0/itinerary/0/id", 7),
                    test::contains_substring("has been changed"));
}

TEST_CASE("a state whose checksum matches is still refused if its parts do not agree") {
  const plane setting = vans_at({0});
  rc::dispatcher live(setting, rc::greedy_policy{});
  live.book(ride(10, 20));
  const auto restore_after = [&](void (*change)(rc::live_vehicle<rc::point>&)) {
    auto state = rc::state_to_json(live);
    auto fleet = live.fleet().record();
    auto dispatch_state = live.get_state();
    auto policy = live.policy();
    change(fleet.vehicles[0]);
    rc::plain_places places;
    rc::state_archive io(state, setting.travel, places);
    const std::string checksum = rc::detail::transfer_state(io, setting, fleet, dispatch_state, policy);
    state["checksum"] = rc::detail::compute_json_checksum(state, checksum);
    return rc::state_from_json(state.dump(), "state", setting, policy);
  };
  const auto refused = test::contains_substring("was not saved by a dispatcher: vehicle 0");
  CHECK(restore_after([](auto& van) { van.held_until = 1; }).fleet().open_requests() == 1);
  CHECK_THROWS_WITH(restore_after([](auto& van) { van.itinerary[0].id = 7; }), refused);
  CHECK_THROWS_WITH(restore_after([](auto& van) { van.itinerary.push_back({rc::stop_kind::rest}); }),
                    refused);
  CHECK_THROWS_WITH(restore_after([](auto& van) { van.state.end_depots = {0}; }), refused);
  CHECK_THROWS_WITH(restore_after([](auto& van) { van.session = rc::plug_session{0}; }), refused);
}

TEST_CASE("the simulator plays events among the bookings") {
  const rc::scenario<rc::euclidean> day{vans_at({0, -10}),
                                        {{0, ride(0, 20)}, {1, ride(30, 40)}, {2, ride(90, 91, {0, 5})}}};
  const std::vector<rc::timed_event<rc::point>> events{
      {3, rc::cancellation{1}}, {4, rc::cancellation{2}}, {5, rc::breakdown<rc::point>{0}}};
  const auto log = rc::simulate(day, events, rc::greedy_policy{});
  CHECK(log.served() == 1);
  CHECK(rc::summarise(day, log).served == 1);
  CHECK(rc::summarise(day, log).mean_detour == 15);
  CHECK(log.rejected.at(0).first == 1);
  CHECK(log.vehicles[0].back().place.x == 5);
  CHECK(log.vehicles[1].back().stop == rc::stop{stop_kind::dropoff, 0, 35});
}

TEST_CASE("after a delay, the lateness is the least that any plan has") {
  rc::random_engine random(11);
  std::size_t late = 0;
  std::size_t least_found = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const auto somewhere = [&] { return rc::point{random.uniform(0, 10), random.uniform(0, 10)}; };
    const plane setting{.vehicles = {{.start = somewhere()}, {.start = somewhere()}}};
    rc::dispatcher live(setting, rc::greedy_policy{});
    std::vector<rc::visit<rc::point>> stops;
    while (stops.size() < 6) {
      const double due = random.uniform(5, 15);
      const rc::request<rc::point> request{{somewhere(), {0, due}, 1}, {somewhere(), {0, due + 10}, 1}};
      if (live.book(request).accepted) stops.insert(stops.end(), {request.pickup, request.dropoff});
    }
    live.handle(0, rc::delay{0, 15});
    double found = 0;
    for (const auto& [r, open] : live.fleet().record().requests) found += open.expected.total();
    // Every order of the stops and a 6, which is where the second van takes over.
    double least = rc::infinity;
    std::array<std::size_t, 7> order{0, 1, 2, 3, 4, 5, 6};
    do {
      std::array<int, 3> carrier{-1, -1, -1};
      int van = 0;
      rc::point here = setting.vehicles[0].start;
      double time = 15;
      double total = 0;
      for (const std::size_t k : order) {
        if (k == 6) {
          std::tie(van, here, time) = std::tuple(1, setting.vehicles[1].start, 0);
          continue;
        }
        if (std::exchange(carrier[k / 2], van) != (k % 2 == 0 ? -1 : van)) total = rc::infinity;
        time += setting.travel(std::exchange(here, stops[k].place), stops[k].place);
        total += std::max(0.0, time - stops[k].window.latest);
        time += 1;
      }
      least = std::min(least, total);
    } while (std::ranges::next_permutation(order).found);
    CHECK(found >= least - 1e-5);
    late += least > 0 ? 1U : 0U;
    least_found += found <= least + 1e-5 ? 1U : 0U;
  }
  CHECK(late >= 20);
  CHECK(least_found == 40);
}

TEST_CASE("random events keep every rule, and account for every rider") {
  std::map<notice_kind, std::size_t> told;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    INFO("seed " << seed);
    const auto add = [&](auto source, const auto& policy) {
      auto live = seed % 2 == 0 ? rc::dispatcher(source.setting, policy)
                                : rc::dispatcher(source.setting, rc::plan{}, policy);
      for (const auto& [kind, count] : test::survive(source, std::move(live), policy, 130))
        told[kind] += count;
    };
    add(test::random_events<rc::euclidean>(seed), rc::alns_policy({.iterations = 15}));
    add(test::random_events<rc::matrix>(seed), rc::greedy_policy{});
  }
  CHECK(told.size() == static_cast<std::size_t>(notice_kind::recall) + 1);
  CHECK(told[notice_kind::delivered] > 400);
}

}  // namespace events
