#include <map>

#include "routecast/guide/published_features.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/search/solution.hpp"
#include "support/test.hpp"

namespace rc = routecast;

TEST_CASE("a convex hull agrees with a search of all triangles") {
  rc::random_engine random(3);
  const auto draw = [&] {
    return rc::point{static_cast<double>(random.below(6)), static_cast<double>(random.below(6))};
  };
  const auto area = [](rc::point a, rc::point b, rc::point c) {
    return std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  };
  const rc::euclidean distance;
  for (int round = 0; round < 500; ++round) {
    std::vector<rc::point> points(random.below(7));
    std::ranges::generate(points, draw);
    const rc::point query = draw();
    bool covered = false;
    for (const rc::point a : points) {
      for (const rc::point b : points) {
        covered |= distance(a, query) + distance(query, b) < distance(a, b) + 1e-9;
        for (const rc::point c : points)
          covered |=
              area(a, b, c) > 0 && area(query, b, c) + area(a, query, c) + area(a, b, query) == area(a, b, c);
      }
    }
    CHECK(rc::convex_hull(points).contains(query) == covered);
  }
}

TEST_CASE("the published features of a small plan match their definitions") {
  // Two rides along the sides of a 4 by 3 rectangle, and a new request across its middle.
  rc::problem<rc::euclidean> problem;
  problem.requests = {{{{0, 0}}, {{4, 0}}, 2}, {{{0, 3}}, {{4, 3}}}, {{{1, 1.5}}, {{4, 1.5}}}};
  problem.vehicles = {
      {.start = {0, 0}, .shift = {5}, .battery = {.capacity = 9, .level = 6}, .aboard = {{0, 5}}},
      {.start = {4, 1.5}, .shift = {5}, .battery = {.capacity = 9, .level = 2}}};
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::euclidean> solution(instance);
  REQUIRE(solution.reroute(0, std::vector<rc::node_id>{0, 2, 3, 1}));
  const rc::search_state state{.iteration = 4,
                               .temperature = 7,
                               .initial = {.cost = 20},
                               .current = {.cost = 10},
                               .best = {.cost = 8},
                               .improvements = 1};

  rc::published_features features;
  const auto check = [&](const std::map<std::string, double>& expected) {
    const auto row = features(solution, state, 3);
    const auto names = rc::published_features::names();
    for (const auto& [name, value] : expected) {
      INFO(name);
      const auto column = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      REQUIRE(column < row.size());
      CHECK(row[column] == Approx(value).margin(1e-6));
    }
  };
  const double slant = std::hypot(1, 1.5);
  const double long_slant = std::hypot(4, 1.5);
  const double matrix =
      (4 + 3 + 5 + 5 + 3 + 4 + 2 * slant + 2 * std::hypot(3, 1.5) + 2 * long_slant + 3 + 3) / 15;
  check({{"requests", 2},
         {"radius_mean", 2.5},
         {"radius_std", 0},
         {"area", 12},
         {"dropoffs_in_pickup_hull", 0},
         {"pickups_in_dropoff_hull", 0},
         {"has_new", 1},
         {"new_in_hull", 1},
         {"new_to_centroid", 1.5},
         {"new_dropoff_to_stops", (long_slant + 1.5) / 2},
         {"vehicle_to_new_mean", (slant + 3) / 2},
         {"vehicle_to_new_std", (3 - slant) / 2},
         {"vehicle_radius_mean", 2.25},
         {"vehicle_radius_std", 0.25},
         {"between_vehicles", long_slant},
         {"vehicles_in_pickup_hull", 50},
         {"vehicles_in_dropoff_hull", 50},
         {"elapsed", 5},
         {"unused_vehicles", 50},
         {"empty_vehicles", 50},
         {"load_mean", 1},
         {"load_std", 1},
         {"future_load_mean", 7.0 / 6},
         {"route_requests_mean", 1},
         {"driving_mean", 5},
         {"tour_mean", 5},
         {"edges_mean", 1.5},
         {"excess_mean", 3},
         {"excess_std", 3},
         {"battery_mean", 4},
         {"battery_std", 2},
         {"leg_mean", 10.0 / 3},
         {"leg_std", std::sqrt(2.0) / 3},
         {"matrix_mean", matrix},
         {"temperature", 7},
         {"gain_on_initial", 50},
         {"gain_on_best", -25},
         {"destroy_size", 3},
         {"non_improving", 75}});

  // A change in the served requests must invalidate the cached values.
  REQUIRE(solution.reroute(1, std::vector<rc::node_id>{4, 5}));
  check({{"requests", 3},
         {"has_new", 0},
         {"vehicle_radius_mean", (std::hypot(13.0 / 6, 1.5) + 11.0 / 6) / 2},
         {"unused_vehicles", 0},
         {"driving_mean", 8}});
}

TEST_CASE("riders aboard who are in no route yet leave the features finite") {
  rc::problem<rc::euclidean> problem;
  problem.requests.assign(3, {{{0, 0}}, {{4, 0}}});
  problem.vehicles = {{.aboard = {{0, 0}, {1, 0}, {2, 0}}}};
  const rc::instance instance(problem);
  const rc::solution<rc::electric_route, rc::euclidean> solution(instance);
  rc::published_features features;
  CHECK(std::ranges::all_of(features(solution, {}, 1), [](double value) { return std::isfinite(value); }));
}
