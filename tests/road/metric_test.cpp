#include <memory>
#include <numeric>

#include "graphs.hpp"
#include "routecast/io/road_files.hpp"
#include "routecast/road/street_generator.hpp"
#include "routecast/road/timed_routes.hpp"
#include "support/test.hpp"

namespace {

static_assert(rc::BatchMetric<rc::road_metric> && rc::LocatedMetric<rc::road_metric> &&
              rc::NetworkMetric<rc::road_metric>);

/// Returns how many nodes have a time from `source` that is not Dijkstra's.
std::size_t count_wrong_times(const rc::road_metric& travel, std::uint32_t source, std::size_t layer = 0) {
  const rc::road_network& network = travel.network();
  const std::vector<double> expected = test::run_dijkstra(network.graph(), source, layer);
  std::size_t count = 0;
  for (std::uint32_t node = 0; node < expected.size(); ++node)
    count += test::is_near(60 * travel(network.get_node_place(source), network.get_node_place(node)),
                           expected[node])
                 ? 0U
                 : 1U;
  return count;
}

/// A street from west to east through nodes 0, 1 and 2, of which 1 to 2 is one-way; and a separate one from 3
/// to 4.
rc::road_graph make_short_street() {
  return {.nodes = {{0, 0}, {0, 0.01}, {0, 0.02}, {0.005, 0}, {0.005, 0.01}},
          .edges = {{0, 1, 1000}, {1, 0, 1000}, {1, 2, 1000}, {2, 0, 5000, 0, 2}, {3, 4, 1000}, {4, 3, 1000}},
          .seconds = {{100, 200, 100, 500, 100, 100}},
          .shape_points = {{-0.01, 0.02}, {-0.01, 0}}};
}

}  // namespace

TEST_CASE("times between nodes are Dijkstra's, with and without forbidden turns") {
  rc::random_engine random(1);
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const std::size_t node_count = 2 + random.below(trial % 10 == 0 ? 300 : 40);
    const rc::road_metric travel(test::make_random_graph(random, node_count, trial % 2 == 0 ? 0 : 0.2));
    INFO("trial " << trial);
    const rc::road_metric tabulated = travel.tabulate_nodes();
    for (std::uint32_t source = 0; source < node_count; source += 3) {
      REQUIRE(count_wrong_times(travel, source) == 0);
      REQUIRE(count_wrong_times(tabulated, source) == 0);
    }
  }
}

TEST_CASE("an index built on several threads gives Dijkstra's times") {
  const rc::road_metric travel(
      std::make_shared<const rc::road_network>(rc::generate_streets({.side = 40}), 3));
  for (std::uint32_t source = 0; source < 1600; source += 97) REQUIRE(count_wrong_times(travel, source) == 0);
}

TEST_CASE("times on Manhattan are Dijkstra's", "[shared]") {
  const rc::road_metric midnight(rc::load_roads(test::shared("data/roads/manhattan-midnight")).network);
  const rc::road_metric morning(rc::load_roads(test::shared("data/roads/manhattan-weekday")).network, 8);
  for (std::uint32_t source = 0; source < 4091; source += 41) {
    REQUIRE(count_wrong_times(midnight, source) == 0);
    REQUIRE(count_wrong_times(morning, source, 8) == 0);
  }
}

TEST_CASE("between any places, the table, the route and the embedding agree with the query") {
  rc::random_engine random(2);
  for (std::size_t trial = 0; trial < 20; ++trial) {
    const rc::road_metric travel(test::make_random_graph(random, 25, trial % 2 == 0 ? 0 : 0.2));
    const rc::road_graph& graph = travel.network().graph();
    const std::set forbidden(graph.forbidden_turns.begin(), graph.forbidden_turns.end());
    std::vector<rc::road_place> places;
    for (std::uint32_t k = 0; k < 20; ++k) {
      const rc::geo_point position{random.uniform(45, 45.02), random.uniform(5, 5.02)};
      places.push_back(k < trial ? travel.network().get_node_place(k)
                                 : travel.network().snap(position, 1e4).place);
    }
    const rc::road_metric tabulated = travel.tabulate_nodes();
    std::vector<double> table(places.size() * places.size());
    travel.fill_matrix(places, places, table);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      const rc::road_place &from = places[cell / places.size()], &to = places[cell % places.size()];
      const double minutes = travel(from, to);
      REQUIRE(table[cell] == minutes);
      REQUIRE(tabulated(from, to) == minutes);
      REQUIRE(rc::euclidean{}(travel.locate(from), travel.locate(to)) <= minutes + 1e-4);
      const std::optional route = (cell % 2 == 0 ? travel : tabulated).find_route(from, to);
      REQUIRE(route.has_value() == (minutes < rc::infinity));
      if (!route) continue;
      double seconds = 0;
      for (std::size_t k = 0; k < route->steps.size(); ++k) {
        const rc::route_step& step = route->steps[k];
        seconds += (step.to - step.from) * graph.seconds[0][step.edge];
        if (k == 0) continue;
        const std::uint32_t previous = route->steps[k - 1].edge;
        REQUIRE(graph.edges[previous].to == graph.edges[step.edge].from);
        REQUIRE_FALSE(forbidden.contains({previous, step.edge}));
      }
      REQUIRE(test::is_near(seconds, 60 * minutes, 0.01));
      const rc::road_place passed = travel.advance(from, to, minutes / 3);
      REQUIRE(test::is_near(travel(from, passed) + travel(passed, to), minutes));
      REQUIRE(travel(from, passed) >= minutes / 3);
    }
  }
}

TEST_CASE("a position between nodes is driven from in each direction that its road allows") {
  const rc::road_metric travel(make_short_street());
  const auto snap = [&](double lon) { return travel.network().snap({0.0001, lon}).place; };
  CHECK(60 * travel(snap(0.0025), snap(0.0075)) == Approx(50).margin(0.01));
  CHECK(60 * travel(snap(0.0075), snap(0.0025)) == Approx(100).margin(0.01));
  CHECK(60 * travel(snap(0.0125), snap(0.0175)) == Approx(50).margin(0.01));
  const rc::road_route around = travel.find_route(snap(0.0175), snap(0.0125)).value_or(rc::road_route{});
  CHECK(around.seconds == Approx(25 + 500 + 100 + 25).margin(0.01));
  CHECK(around.metres == Approx(250 + 5000 + 1000 + 250).margin(0.1));
  const std::vector polyline = rc::get_polyline(travel.network().graph(), around);
  REQUIRE(polyline.size() == 7);
  CHECK(polyline.front().lon == Approx(0.0175));
  CHECK(polyline[2] == rc::geo_point{-0.01, 0.02});
  CHECK(polyline.back().lon == Approx(0.0125));
}

TEST_CASE("a position that is far from a road, or cut off, is reported with its distance") {
  const rc::road_metric travel(make_short_street());
  const rc::snapped_place near = travel.network().snap({0.001, 0.005});
  CHECK(near.is_connected);
  CHECK(near.metres == Approx(111.2).margin(0.5));
  const rc::snapped_place far = travel.network().snap({0, 0.03});
  CHECK(describe(far) == "1112 m from the nearest road");
  CHECK(travel(near.place, far.place) == rc::infinity);
  const rc::snapped_place cut_off = travel.network().snap({0.004, 0.005});
  CHECK_FALSE(cut_off.is_connected);
  CHECK_THAT(describe(cut_off), test::contains_substring("111 m from a road that is cut off"));
  CHECK_THROWS_AS(travel.network().snap({91, 0}), rc::input_error);
}

TEST_CASE("snapping finds the nearest of all roads") {
  rc::random_engine random(3);
  const rc::road_network network(test::make_random_graph(random, 60, 0));
  const rc::road_graph& graph = network.graph();
  for (int trial = 0; trial < 50; ++trial) {
    const rc::geo_point position{random.uniform(44.99, 45.03), random.uniform(4.99, 5.03)};
    double expected = rc::infinity;
    for (const rc::road_edge& edge : graph.edges) {
      const rc::geo_point &from = graph.nodes[edge.from], &to = graph.nodes[edge.to];
      for (int step = 0; step <= 1000; ++step) {
        const rc::geo_point point{std::lerp(from.lat, to.lat, step / 1e3),
                                  std::lerp(from.lon, to.lon, step / 1e3)};
        expected = std::min(expected, rc::detail::measure_metres(position, point));
      }
    }
    REQUIRE(network.snap(position, 1e4).metres == Approx(expected).margin(2));
  }
}

TEST_CASE("an hour's times hold at half past, and are interpolated in between") {
  rc::road_graph graph = make_short_street();
  rc::traffic_profile profile;
  for (auto& factors : profile) factors.fill(1);
  profile[8].fill(0.5);
  profile[23].fill(0.25);
  rc::apply_traffic(graph, profile);
  const auto network = std::make_shared<const rc::road_network>(std::move(graph));
  for (const auto& [minutes, expected] :
       {std::pair(510, 200), {450, 100}, {480, 150}, {525, 175}, {0, 250}, {1440 + 510, 200}, {-30, 400}}) {
    const std::optional route =
        rc::find_route(network, network->get_node_place(0), network->get_node_place(1), minutes);
    CHECK(route.value_or(rc::road_route{}).seconds == Approx(expected));
  }
}

TEST_CASE("a prepared network reloads with the same times, and any damage is refused") {
  rc::random_engine random(4);
  const rc::road_network network(test::make_random_graph(random, 30, 0.2));
  const std::string bytes = rc::write_road_archive(network);
  const rc::road_metric reloaded(rc::read_road_archive(bytes, "f"));
  CHECK(rc::write_road_archive(reloaded.network()) == bytes);
  for (std::uint32_t source = 0; source < 30; ++source) REQUIRE(count_wrong_times(reloaded, source) == 0);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = bytes;
    damaged[random.below(bytes.size())] ^= 4;
    REQUIRE_THROWS_AS(rc::read_road_archive(damaged, "f"), rc::input_error);
    REQUIRE_THROWS_AS(rc::read_road_archive(bytes.substr(0, random.below(bytes.size())), "f"),
                      rc::input_error);
  }
}
