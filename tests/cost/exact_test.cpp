#include "routecast/cost/exact.hpp"

#include "problems.hpp"
#include "routecast/cost/exact_batch.hpp"
#include "routecast/cost/plain_oracles.hpp"
#include "routecast/cost/shapes.hpp"

TEST_CASE("exact routes match brute force under every kind of term, singly and in batches", "[threads]") {
  rc::random_engine random(1);
  std::vector<test::matrix_problem> problems;
  std::vector<std::vector<rc::ride<std::size_t>>> sets;
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const std::size_t requests = random.below(5);
    auto& problem = problems.emplace_back(requests, random.below(requests < 4 ? 3 : 1),
                                          random.chance(0.5) ? 0.3 : 0, random);
    if (random.chance(0.5)) problem.capacity = static_cast<double>(random.between(2, 6));
  }
  // One batch takes one metric, so a place here is 100 times its problem plus its row.
  std::vector<test::matrix_problem> shifted = problems;
  for (std::size_t index = 0; index < shifted.size(); ++index) {
    auto& problem = shifted[index];
    for (auto& request : problem.requests)
      request = {request.pickup + 100 * index, request.dropoff + 100 * index, request.load};
    for (auto& rider : problem.riders) rider.dropoff += 100 * index;
    if (problem.ends.start) *problem.ends.start += 100 * index;
    if (problem.ends.end) *problem.ends.end += 100 * index;
    sets.push_back(problem.requests);
  }
  const auto travel = [&](std::size_t from, std::size_t to) {
    return problems[from / 100].times(from % 100, to % 100);
  };
  const auto batch = rc::exact_routes(sets, travel, [&](std::size_t index) { return shifted[index].terms(); },
                                      {.threads = 2});

  std::size_t infeasible = 0;
  for (std::size_t index = 0; index < problems.size(); ++index) {
    const auto& problem = problems[index];
    const double optimum = problem.brute_force();
    infeasible += optimum == rc::infinity ? 1 : 0;
    for (const auto& route :
         {rc::exact_route(problem.requests, problem.times, problem.terms()), batch[index]}) {
      REQUIRE(route.cost == optimum);
      REQUIRE((optimum < rc::infinity ? problem.cost_of(route.stops) == optimum : route.stops.empty()));
    }
  }
  CHECK(infeasible > 20);
  CHECK(infeasible < 200);
}

TEST_CASE("the exact oracle matches brute force on the stack, and the route solver above that") {
  rc::random_engine random(2);
  for (std::size_t trial = 0; trial < 80; ++trial) {
    test::matrix_problem problem(trial % 8, 0, 0.1, random);
    problem.ends.end.reset();
    const double optimum = trial % 8 < 5
                               ? problem.brute_force()
                               : rc::exact_route(problem.requests, problem.times, problem.terms()).cost;
    const auto estimate = rc::exact_oracle{}(problem.requests, problem.times, problem.ends.start);
    REQUIRE((estimate.exact && estimate.cost == optimum && estimate.lower == optimum &&
             estimate.upper == optimum));
  }
}

TEST_CASE("the exact path matches brute force, and walks a line of 16 places end to end") {
  rc::random_engine random(3);
  for (std::size_t count = 1; count <= 7; ++count) {
    const test::matrix_problem problem(0, count, 0.1, random);
    std::vector<std::size_t> places(count);
    std::iota(places.begin(), places.end(), std::size_t{0});
    CHECK(rc::exact_path(places, problem.times, problem.ends).cost == problem.brute_force());
  }
  std::vector<rc::point> line(16);
  for (std::size_t at = 0; at < line.size(); ++at) line[at].x = static_cast<double>(at * 7 % 16);
  CHECK(rc::exact_path(line, rc::euclidean{}).cost == 15);
  CHECK(rc::exact_path(line, rc::euclidean{}, {.start = rc::point{5, 0}}).cost == 20);
}

TEST_CASE("a shared ride costs 40 with two seats and 70 with one, and fractions of a seat add up") {
  std::vector<rc::ride<rc::point>> set{{{10, 0}, {40, 0}}, {{20, 0}, {30, 0}}};
  CHECK(rc::exact_route(set, rc::euclidean{}, {.start = rc::point{}, .capacity = 2}).cost == 40);
  CHECK(rc::exact_route(set, rc::euclidean{}, {.start = rc::point{}, .capacity = 1}).cost == 70);
  set[0].load = 0.1;
  set[1].load = 0.2;
  CHECK(rc::exact_route(set, rc::euclidean{}, {.start = rc::point{}, .capacity = 0.3}).cost == 40);
}

TEST_CASE("batches are exact in units beyond single precision's range") {
  rc::random_engine random(4);
  const auto sets = rc::uniform_sets(11, 8, random);
  for (const double unit : {1e-60, 1.0, 1e60}) {
    auto scaled = sets;
    for (auto& set : scaled) {
      for (auto& [from, to, load] : set)
        from = {from.x * unit, from.y * unit}, to = {to.x * unit, to.y * unit};
    }
    const auto routes = rc::exact_routes(scaled, rc::euclidean{});
    for (std::size_t index = 0; index < sets.size(); ++index)
      CHECK(routes[index].cost / unit ==
            Approx(rc::exact_route(sets[index], rc::euclidean{}).cost).epsilon(1e-6));
  }
}

TEST_CASE("the exact solvers refuse large sets and unusable times") {
  rc::random_engine random(5);
  CHECK_THROWS_AS(rc::exact_route(rc::uniform_set(16, random), rc::euclidean{}), rc::limit_error);
  CHECK_THROWS_AS(rc::exact_routes(rc::uniform_sets(2, 5000, random), rc::euclidean{}), rc::limit_error);
  CHECK_THROWS_AS(rc::exact_path(std::vector<rc::point>(23), rc::euclidean{}), rc::limit_error);
  CHECK(rc::within_exact_limit(0, rc::max_exact_places));
  const std::vector<std::pair<int, int>> set{{0, 1}};
  for (const double time : {-1.0, std::nan(""), -std::nan("")}) {
    CHECK_THROWS_WITH(rc::exact_route(set, [time](int, int) { return time; }),
                      test::contains_substring("negative or not a number"));
  }
  CHECK(rc::exact_route(set, [](int, int) { return -0.0; }).cost == 0);
}

TEST_CASE("annealing returns a real route, and on small sets the shortest") {
  rc::random_engine random(6);
  std::size_t feasible_count = 0;
  for (std::size_t trial = 0; trial < 30; ++trial) {
    const test::matrix_problem problem(trial % 5, 0, 0.1, random);
    const auto route = rc::searched_route(problem.requests, problem.times, problem.ends, {.steps = 2000});
    REQUIRE(route.cost == problem.brute_force());
    if (route.cost == rc::infinity) continue;
    REQUIRE(problem.cost_of(route.stops) == route.cost);
    ++feasible_count;
  }
  CHECK(feasible_count > 20);
}

TEST_CASE("a huge time for a closed road does not blind a search to the open ones") {
  const double closed = GENERATE(2147483647.0, 1e18, std::numeric_limits<double>::max());
  const auto travel = [closed](rc::point from, rc::point to) {
    return std::fmod(1e4 * (from.x + 2 * to.x), 1) < 0.1 ? closed : rc::euclidean{}(from, to);
  };
  rc::random_engine random(7);
  for (const auto& set : rc::uniform_sets(5, 7, random)) {
    const double optimum = rc::exact_route(set, travel).cost;
    CHECK(rc::searched_route(set, travel, {}, {.steps = 2000}).cost == Approx(optimum));
    CHECK(rc::swarm_oracle{.restarts = 4}(set, travel).cost == Approx(optimum).epsilon(0.03));
  }
}

TEST_CASE("annealing with its time already spent gives its first route") {
  rc::random_engine random(8);
  const auto set = rc::uniform_set(20, random);
  const auto first = rc::searched_route(set, rc::euclidean{}, {}, {.steps = 0}).stops;
  for (const rc::seconds limit : {rc::seconds(0), rc::seconds(-1)})
    CHECK(rc::searched_route(set, rc::euclidean{}, {}, {.time_limit = limit}).stops == first);
}
