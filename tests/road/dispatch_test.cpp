#include <array>
#include <map>
#include <set>

#include "routecast/dispatch.hpp"
#include "routecast/dispatch/simulation/synthetic_city.hpp"
#include "routecast/roads.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace {

/// Answers as `greedy_policy` does, after comparing its candidates with the best insertion into every
/// vehicle.
struct audited_greedy_policy {
  std::size_t* feasible_count;

  bool answer(rc::fleet_state<rc::road_metric>& fleet, rc::request_id booking,
              rc::random_engine& random) const {
    const auto ranked = rc::find_candidates(fleet, fleet.request(booking), fleet.setting().weights).ranked;
    for (rc::vehicle_id v = 0; v < fleet.vehicles().size(); ++v) {
      rc::snapshot view(fleet, {v}, std::array{booking});
      const rc::insertion offer = view.solution().best_insertion(0);
      if (!offer) continue;
      ++*feasible_count;
      const auto candidate = std::ranges::find(ranked, v, &rc::candidate::vehicle);
      REQUIRE(candidate != ranked.end());
      REQUIRE(candidate->bound <= offer.cost + 1e-6);
    }
    return rc::greedy_policy::answer(fleet, booking, random);
  }
};

}  // namespace

TEST_CASE("on roads, the candidates for a booking include every vehicle that could take it") {
  const rc::road_metric roads(rc::generate_streets({.side = 36, .block_metres = 300}));
  const rc::service_terms terms{.vehicles = 60, .seats = 3, .max_wait = 5, .max_detour = 5};
  std::size_t feasible_count = 0;
  rc::simulate(rc::make_road_scenario(rc::synthetic_city(1).trips(400, 1), terms, roads),
               audited_greedy_policy{&feasible_count});
  CHECK(feasible_count > 400);
}

TEST_CASE(
    "on roads, through delays and breakdowns, every leg can be driven and every accepted rider has an "
    "ending") {
  const rc::road_metric roads(rc::generate_streets({.side = 36, .block_metres = 300}));
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    rc::random_engine random(seed);
    const rc::road_scenario scenario =
        rc::make_road_scenario(rc::synthetic_city(seed).trips(80, 2), {.vehicles = 8}, roads);
    std::vector<rc::timed_event<rc::road_place>> events;
    for (int step = 1; step <= 20; ++step) {
      const rc::vehicle_id vehicle = random.below(8);
      events.push_back({5.0 * step, rc::delay{vehicle, random.uniform(1, 8)}});
      if (step % 7 == 0) events.back().event = rc::breakdown<rc::road_place>{vehicle};
    }
    const auto log = rc::simulate(scenario, events, rc::greedy_policy{});

    std::map<rc::request_id, int> ending_counts;
    std::set<rc::vehicle_id> broken_down;
    for (const rc::notice& notice : log.notices) {
      if (notice.kind == rc::notice_kind::unserved) ++ending_counts[notice.request];
      if (notice.kind == rc::notice_kind::out_of_service) broken_down.insert(notice.vehicle);
    }
    for (const auto& stops : log.vehicles) {
      for (std::size_t k = 1; k < stops.size(); ++k) {
        const rc::stop& stop = stops[k].stop;
        if (stop.kind == rc::stop_kind::dropoff) ++ending_counts[stop.id];
        // A breakdown with no place is estimated to be at the next node, which is ahead of the vehicle.
        if (k + 1 == stops.size() && broken_down.contains(stops[k].vehicle)) continue;
        INFO("seed " << seed << ", vehicle " << stops[k].vehicle << ", stop " << k);
        REQUIRE(stop.begin >= stops[k - 1].stop.begin + roads(stops[k - 1].place, stops[k].place) - 1e-6);
      }
    }
    CHECK(ending_counts.size() > 30);
    CHECK_FALSE(broken_down.empty());
    for (rc::request_id r = 0; r < log.replies.size(); ++r)
      REQUIRE(ending_counts[r] == (log.replies[r].accepted ? 1 : 0));
  }
}
