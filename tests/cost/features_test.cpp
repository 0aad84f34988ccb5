#include "problems.hpp"
#include "routecast/cost/predictor.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"

TEST_CASE("the thesis's features have their worked values") {
  // On a line: rides 0 -> 10, 4 -> 3 and 6 -> 9.
  const std::vector<rc::ride<rc::point>> set{{{0, 0}, {10, 0}}, {{4, 0}, {3, 0}}, {{6, 0}, {9, 0}}};
  std::vector<double> storage;
  const rc::leg_table table(set, rc::euclidean{}, {}, storage);
  const rc::features all{rc::greedy_length{},      rc::edge_bound{},    rc::weighted_edge_bound{},
                         rc::mlns_length{},        rc::request_count{}, rc::mean_length{2, 1},
                         rc::spanning_tree_bound{}};
  rc::cost_bounds bounds;
  const auto row = all({table}, bounds);
  CHECK(row[0] == 12);                      // 0 4 3 6 9 10
  CHECK(row[1] == 1 + 1 + 2 + 3 + 3);       // of 15 edges
  CHECK(row[2] == Approx(10 * 70.0 / 15));  // which sum to 70
  CHECK(row[3] == 12);
  CHECK(row[4] == 3);
  CHECK(row[5] == Approx(2 * std::sqrt(3) + 1));
  CHECK(row[6] == 10);
  CHECK((bounds.lower == 10 && bounds.upper == 12));
  CHECK(all.names()[3] == "mlns_length(100000)");
}

TEST_CASE("the mean length is fitted by least squares") {
  const auto fit =
      rc::mean_length::fitted(std::vector<std::size_t>{1, 4, 4, 9}, std::vector{2.0, 4.0, 6.0, 8.0});
  CHECK(fit.alpha == Approx(3));
  CHECK(fit.beta == Approx(-1));
  CHECK_THROWS_AS(rc::mean_length::fitted(std::vector<std::size_t>{2, 2}, std::vector{1.0, 2.0}),
                  rc::input_error);
}

TEST_CASE("every bound that a feature reports holds, on any matrix") {
  rc::random_engine random(7);
  std::size_t improved = 0;
  for (std::size_t trial = 0; trial < 300; ++trial) {
    test::matrix_problem problem(1 + trial % 7, 0, trial % 3 == 0 ? 0.2 : 0, random);
    problem.ends.end.reset();
    std::vector<double> storage;
    const rc::leg_table table(problem.requests, problem.times, problem.terms(), storage);
    const double optimum = rc::exact_route(table).cost;
    const auto upper_of = [&](const auto& feature) {
      rc::cost_bounds bounds;
      feature({table}, bounds);
      REQUIRE(bounds.lower <= optimum);
      REQUIRE(bounds.upper >= optimum);
      return bounds.upper;
    };
    upper_of(rc::features{rc::edge_bound{}, rc::spanning_tree_bound{}, rc::restarted_insertion{},
                          rc::swarm_summary{}});
    const double greedy = upper_of(rc::greedy_length{});
    const double mlns = upper_of(rc::mlns_length{});
    REQUIRE(mlns <= greedy);
    REQUIRE(upper_of(rc::mlns_length{.work = 0}) == greedy);
    if (problem.requests.size() <= 2) REQUIRE(mlns == optimum);
    improved += mlns < greedy ? 1 : 0;
  }
  CHECK(improved > 100);
}

TEST_CASE("the swarm's routes are valid and its byte lengths true, at every width of look-up") {
  rc::random_engine random(8);
  for (const std::size_t requests : {1U, 2U, 8U, 9U, 16U, 17U, 50U}) {
    const test::matrix_problem problem(requests, 0, 0.02, random);
    std::vector<double> storage;
    const rc::leg_table table(problem.requests, problem.times, problem.terms(), storage);
    const rc::detail::byte_legs legs(table, 1000);
    rc::detail::simd_route_batch swarm(legs);
    for (std::size_t request = 0; request < requests; ++request) swarm.scatter(request, random);
    for (std::size_t step = 0; step < 20; ++step) {
      const std::size_t request = random.below(requests);
      swarm.remove(request);
      swarm.insert(request);
      const auto lengths = swarm.keep_improvements();
      for (std::size_t lane = 0; lane < lengths.size(); ++lane) {
        std::vector<std::size_t> stage(requests);
        std::size_t at = table.depot();
        int length = 0;
        bool in_order = true;
        for (std::size_t position = 0; position < 2 * requests; ++position) {
          const std::size_t stop = swarm.stop(lane, position);
          in_order = in_order && stage.at(stop / 2)++ == stop % 2;
          length += legs.from(std::exchange(at, stop))[stop];
        }
        REQUIRE(in_order);
        REQUIRE(length + legs.from(at)[table.depot()] == lengths[lane]);
      }
    }
  }
}

TEST_CASE("coordinates are measured from the lowest corner, longest ride first") {
  const std::vector<rc::ride<rc::point>> set{{{11, 21}, {11, 22}}, {{10, 20}, {13, 24}}};
  const rc::features chosen{rc::coordinates<2>{}};
  CHECK(rc::detail::measure_set(chosen, set, rc::euclidean{}, {}).row ==
        std::array{0.0, 0.0, 0.6, 0.8, 0.2, 0.2, 0.2, 0.4});
  CHECK_THROWS_WITH(rc::detail::measure_set(rc::features{rc::coordinates<3>{}}, set, rc::euclidean{}, {}),
                    test::contains_substring("sets of 3"));
}
