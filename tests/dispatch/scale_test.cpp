#include <algorithm>
#include <map>

#include "routecast/dispatch.hpp"
#include "support/problems.hpp"
#include "support/runs.hpp"
#include "support/test.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace scale {
namespace {

/// Returns the bytes that are allocated. Fails where the C library cannot say.
std::size_t bytes_in_use() {
  std::size_t byte_count = 0;
#ifdef __GLIBC__
  byte_count = mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
  REQUIRE(byte_count > 0);
  return byte_count;
}

}  // namespace

TEST_CASE("the grid finds what a scan finds, however its points gather and move") {
  rc::random_engine random(2);
  rc::point_grid grid;
  std::map<std::size_t, std::pair<rc::point, double>> things;
  for (int step = 0; step < 6000; ++step) {
    const double spread = random.chance(0.005) ? 1e6 : std::max(0, step - 500) / 50.0;
    const auto somewhere = [&] { return rc::point{spread * random.normal(), random.uniform(0, spread)}; };
    const std::size_t id = random.below(300);
    things[id] = {somewhere(), random.uniform(0, 10)};
    grid.set(id, things[id].first, things[id].second);
    if (random.chance(0.1)) {
      things.erase(id);
      grid.erase(id);
    }
    if (step % 20 != 0) continue;
    const rc::point to = somewhere();
    const auto arrival = [&](std::size_t k) {
      return std::max(5.0, things[k].second) + rc::euclidean{}(things[k].first, to);
    };
    rc::point_grid::ranking all, found;
    for (const auto& entry : things) all.emplace_back(arrival(entry.first), entry.first);
    std::ranges::sort(all);
    std::ptrdiff_t in_reach = 0;
    grid.for_each_in_reach(to, 5, 25, [&](std::size_t, double) { ++in_reach; });
    REQUIRE(in_reach == std::ranges::count_if(all, [](const auto& one) { return one.first <= 25; }));
    grid.nearest(to, 5, 12, arrival, found);
    all.resize(std::min<std::size_t>(12, all.size()));
    REQUIRE(found == all);
  }
}

TEST_CASE("the chart of the globe never overstates a drive") {
  rc::random_engine random(3);
  const rc::great_circle travel{30};
  for (int k = 0; k < 500; ++k) {
    const rc::lat_lon centre(random.uniform(-90, 90), k % 2 == 0 ? 180 : random.uniform(-180, 180));
    const auto near = [&] {
      return centre.toward({random.uniform(-90, 90), random.uniform(-180, 180)}, k % 3 == 0 ? 1 : 1e-3);
    };
    const rc::lat_lon a = near(), b = near();
    const double charted = rc::euclidean{}(rc::chart(travel, centre, a), rc::chart(travel, centre, b));
    REQUIRE(charted <= travel(a, b) + 1e-7);
    if (k % 3 != 0) REQUIRE(charted >= 0.999 * travel(a, b));
  }
}

TEST_CASE("bounds rule out most vehicles, and never the cheapest") {
  rc::random_engine random(4);
  const auto somewhere = [&] { return rc::point{random.uniform(0, 40), random.uniform(0, 40)}; };
  rc::problem<rc::euclidean> setting{.depots = {{somewhere()}}, .weights = {0.75, 0.25}};
  std::vector<rc::vehicle_id> everyone;
  for (rc::vehicle_id v = 0; v < 60; ++v) {
    setting.vehicles.push_back({.start = somewhere(),
                                .capacity = 3,
                                .shift = {0, 200},
                                .end_depots = std::vector<std::size_t>(v % 2)});
    everyone.push_back(v);
  }
  const bool electric = GENERATE(false, true);
  if (electric) {
    setting.stations = {{{10, 10}, 4}, {{30, 30}, 4}};
    for (auto& van : setting.vehicles) {
      van.battery = {.capacity = 120, .drain = 1, .level = 70};
      van.breaks = {{{40, 100}, 10}};
    }
  }
  rc::fleet_state fleet = electric ? rc::follow_plan(setting, {}) : rc::fleet_state(setting);
  std::size_t with_plugs = 0;
  std::size_t candidates = 0;
  std::size_t served = 0;
  for (rc::request_id r = 0; r < 400; ++r) {
    const double now = 0.3 * static_cast<double>(r);
    fleet.advance_to(now, [](rc::vehicle_id) { return rc::errand<rc::point>{}; });
    const double opens = now + (random.chance(0.3) ? 20 : 0);
    fleet.open(r, {{somewhere(), {opens, opens + 12}, 0.5}, {somewhere(), {}, 0.5}, 1, 45});
    const auto ranked = rc::find_candidates(fleet, fleet.request(r), setting.weights).ranked;
    rc::snapshot whole(fleet, everyone, std::array{r});
    rc::cheapest_insertion cheapest(fleet, r, ranked, setting.weights);
    double chosen = rc::infinity;
    for (const rc::vehicle_id v : whole.solution().all_vehicles()) {
      const rc::insertion offer = whole.solution().best_insertion_into(v, 0);
      if (whole.get_fleet_vehicle(v) == cheapest.vehicle()) chosen = offer.cost;
      const auto listed = std::ranges::find(ranked, whole.get_fleet_vehicle(v), &rc::candidate::vehicle);
      if (offer) REQUIRE((listed != ranked.end() && listed->bound <= offer.cost + 1e-9));
    }
    if (const rc::insertion best = whole.solution().best_insertion(0)) REQUIRE(chosen <= best.cost + 1e-9);
    candidates += ranked.size();
    for (const auto& [bound, v] : ranked) with_plugs += fleet.index().plug_holders().count(v);
    served += cheapest.apply(fleet) ? 1U : 0U;
  }
  CHECK(served > 200);
  CHECK(candidates < (electric ? 400 * 15U : 400 * 10U));  // the bound knows nothing of charge or breaks
  CHECK((with_plugs > 100) == electric);
}

TEST_CASE("among many stations, the index finds what a scan finds, and a snapshot holds only the nearest") {
  rc::random_engine random(8);
  auto day = test::random_day(random);
  auto& stations = day.setting.stations;
  while (stations.size() < 200) {
    stations.push_back({.place = {random.uniform(-60, 60), random.uniform(-60, 60)},
                        .rate = random.uniform(1, 5),
                        .plugs = random.below(3)});
  }
  day.setting.vehicles[0] = {.battery = {.capacity = 40, .drain = 1}};
  const rc::fleet_state fleet(day.setting);
  for (const auto& [time, request] : day.bookings) {
    const auto drive = [&, from = request.dropoff.place](const auto& station) {
      return station.usable() ? fleet.travel(from, station.place) : rc::infinity;
    };
    REQUIRE(&stations[fleet.nearest_station(request.dropoff.place).station] ==
            &*std::ranges::min_element(stations, {}, drive));
  }
  rc::snapshot view(fleet, {0}, {});
  CHECK(view.solution().instance().stations().size() == 1);
  const auto log = rc::simulate(day, rc::alns_policy({.iterations = 10}));
  CHECK(test::faults_of_run(day, log) == test::no_faults);
  CHECK(rc::summarise(day, log).charges > 10);
}

TEST_CASE("an empty drive is split into a bounded number of legs") {
  const double leg = GENERATE(1e-6, 1e-300);
  rc::fleet_state fleet(rc::problem<rc::euclidean>{.vehicles = {{}}});
  fleet.split_empty_legs(leg);
  fleet.open(0, {{{1000, 0}}, {{1001, 0}}});
  rc::random_engine random;
  REQUIRE(rc::greedy_policy::answer(fleet, 0, random));
  fleet.advance_to(rc::infinity, [](rc::vehicle_id) { return rc::errand<rc::point>{}; });
  const auto stops = fleet.take_news().stops;
  CHECK((stops.size() > 128 && stops.size() < 5000));
  CHECK(stops.back().stop.begin == Approx(1001));
  CHECK(rc::nearest_vehicles(fleet, {0, 0}, 1).empty());  // the service is over
}

TEST_CASE("memory stays flat over weeks of bookings, disruptions and shifts", "[glibc]") {
  rc::random_engine random(5);
  const auto somewhere = [&] { return rc::point{random.uniform(0, 15), random.uniform(0, 15)}; };
  const auto van = [&](double now) {
    return rc::vehicle<rc::point>{.start = somewhere(), .shift = {now, now + 1400}, .battery = {200, 1}};
  };
  rc::dispatcher live(
      rc::problem<rc::euclidean>{.vehicles = {van(0), van(0), van(0)}, .stations = {{.rate = 3, .plugs = 1}}},
      rc::greedy_policy{});
  std::vector<std::size_t> bytes(30);
  std::size_t served = 0;
  for (std::size_t day = 0; day < bytes.size(); ++day) {
    const double dawn = 1440 * static_cast<double>(day);
    for (rc::vehicle_id v = 0; v < 3 && day > 0; ++v)
      live.handle(dawn, rc::vehicle_joins<rc::point>{van(dawn), v});
    for (int k = 0; k < 120; ++k) {
      const double now = dawn + 10 * k;
      const rc::answer given =
          live.handle(now, rc::request<rc::point>{{somewhere(), {now, now + 20}}, {somewhere()}})
              .answers.at(0);
      served += given.accepted ? 1U : 0U;
      if (given.accepted && k % 10 == 0) live.handle(now, rc::cancellation{given.request});
      if (k % 40 == 5) live.handle(now, rc::delay{random.below(3), 15});
    }
    live.advance_to(dawn + 1439);
    bytes[day] = bytes_in_use();
    REQUIRE(live.fleet().open_requests() == 0);
  }
  CHECK(served > 3000);
  // Two bytes left behind by each request would show.
  CHECK(bytes.back() < bytes[4] + 5000);
}

}  // namespace scale
