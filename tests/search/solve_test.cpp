#include <stop_token>

#include "routecast/routing.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

/// The least cost of serving everyone, over every assignment and order, according to `route_evaluator`.
struct plan_enumeration {
  const rc::instance<rc::matrix>& instance;
  rc::route_evaluator<rc::matrix> evaluate{instance};

  double best_route(rc::vehicle_id v, std::vector<rc::node_id> nodes) {
    if (nodes.empty()) return 0;
    double minimum = rc::infinity;
    do {
      const auto follows_its_pickup = [&](rc::node_id node) {
        return std::ranges::find(nodes, node & ~1U) <= std::ranges::find(nodes, node);
      };
      if (!std::ranges::all_of(nodes, follows_its_pickup)) continue;
      auto path = nodes;
      if (!instance.source().vehicles[v].end_depots.empty()) path.push_back(instance.depot_groups()[0].node);
      const auto result = evaluate(v, path);
      if (result.feasible())
        minimum = std::min(minimum, instance.weights().driving * result.driving +
                                        instance.weights().excess_ride * result.excess_ride);
    } while (std::ranges::next_permutation(nodes).found);
    return minimum + instance.vehicle(v).fixed_cost;
  }

  double best_on_two_vehicles() {
    double minimum = rc::infinity;
    for (unsigned split = 0; split < 1U << instance.request_count(); ++split) {
      std::array<std::vector<rc::node_id>, 2> nodes;
      for (rc::node_id node = 0; instance.is_request(node); ++node)
        nodes[(split >> rc::request_of(node)) & 1U].push_back(node);
      minimum = std::min(minimum, best_route(0, nodes[0]) + best_route(1, nodes[1]));
    }
    return minimum;
  }
};

test::problem make_medium_problem() {
  rc::random_engine random(4);
  return test::random_problem({.requests = 25, .vehicles = 5, .rides = true, .battery = true}, random);
}

}  // namespace

TEST_CASE("small problems are solved to the optimum") {
  rc::random_engine random(21);
  int solvable = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const auto problem = test::random_problem({.requests = 4, .rides = trial % 2 == 0}, random);
    const rc::instance instance(problem);
    const double optimum = plan_enumeration{instance}.best_on_two_vehicles();
    const rc::plan plan = rc::solve(problem, {.iterations = 2000});
    REQUIRE(plan.unserved.empty() == (optimum < rc::infinity));
    if (!plan.unserved.empty()) continue;
    CHECK(plan.objective == Approx(optimum));
    ++solvable;
  }
  CHECK(solvable > 20);
}

TEST_CASE("every plan passes the checker, under every combination of rules") {
  rc::random_engine random(8);
  for (unsigned trial = 0; trial < 160; ++trial) {
    const auto has = [&](unsigned bit) { return (trial & bit) != 0; };
    auto problem = test::random_problem({12, 3, has(1), has(2), has(4), has(8)}, random);
    problem.weights.fewest_vehicles = has(16);
    const rc::plan plan = rc::solve(problem, {.iterations = 300, .seed = trial});
    INFO("trial " << trial);
    REQUIRE(test::faults(problem, plan) == test::no_faults);
    CHECK(plan.unserved.size() < 10);

    const rc::plan again = rc::solve(problem, {.iterations = 0, .warm_start = &plan});
    REQUIRE(test::faults(problem, again) == test::no_faults);
    CHECK(again.rejected_from_warm_start.empty());
    CHECK((again.unserved.size() < plan.unserved.size() || again.objective <= plan.objective + 1e-7));
  }
}

TEST_CASE("a seed and an iteration count give the same plan, on any number of threads") {
  const auto problem = make_medium_problem();
  const std::size_t threads = GENERATE(1U, 3U);
  const auto with_seed = [&](std::uint64_t seed) {
    return rc::solve(problem, {.iterations = 200, .seed = seed, .threads = threads});
  };
  CHECK(with_seed(1) == with_seed(1));
  CHECK(with_seed(1) != with_seed(2));
}

TEST_CASE("a composed search stops at each kind of limit") {
  const auto problem = make_medium_problem();
  const auto search = rc::lns{rc::destroy{rc::shaw_removal{}, rc::worst_removal{}},
                              rc::repair{rc::regret<2>{}}, rc::uniform{}, rc::record_to_record{}};
  rc::search_state last;
  std::stop_source source;
  const auto observer = [&](const rc::search_state& state, const auto& solution) {
    REQUIRE(solution.score().cost == Approx(state.current.cost));
    last = state;
    if (state.iteration == 120) source.request_stop();
  };
  const auto solve = [&](const rc::solve_options& options) {
    return search.solve<rc::electric_route>(problem, options, observer);
  };

  const rc::plan plan = solve({.iterations = 100});
  CHECK(last.iteration == 100);
  CHECK(last.best < last.initial);
  CHECK(plan.objective == Approx(last.best.cost));
  solve({.stop_token = source.get_token()});
  CHECK(last.iteration == 120);
  solve({.stagnation = 30});
  CHECK(last.since_best == 30);
  const rc::plan timed_out = solve({.time_limit = rc::seconds(0)});
  CHECK(test::faults(problem, timed_out) == test::no_faults);
  CHECK_FALSE(timed_out.unserved.empty());
}

TEST_CASE("optional requests are served when profitable, even if only together") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(100, 101), test::trip(101, 102), test::trip(400, 401)};
  for (auto& request : problem.requests) request.penalty = 60;
  const rc::plan plan = rc::solve(problem);
  CHECK(plan.objective == 102 + 60);
  CHECK(plan.unserved == std::vector<rc::unserved_request>{{2, rc::obstacle::too_costly}});
}

TEST_CASE("the fewest vehicles come before distance only when asked") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0}, {.start = 100}};
  problem.requests = {test::trip(0, 1), test::trip(100, 101)};
  CHECK(rc::solve(problem).objective == 2);
  problem.weights.fewest_vehicles = true;
  CHECK(rc::solve(problem).objective == 101);
}

TEST_CASE("a request that cannot be served has its reason, and the rest are planned") {
  test::problem problem = test::on_a_line();
  problem.vehicles[0] = {.capacity = 2, .battery = {.capacity = 100, .drain = 1}};
  problem.requests = {
      test::trip(1, 2), {{1}, {2}, 3}, {{50, {0, 49}}, {60}}, {{1}, {30}, 1, 28}, test::trip(90, 110)};
  using enum rc::obstacle;
  CHECK(rc::solve(problem).unserved ==
        std::vector<rc::unserved_request>{{1, capacity}, {2, time_window}, {3, ride_limit}, {4, battery}});
}

TEST_CASE("a problem without requests gives an empty plan") {
  CHECK(rc::solve(test::on_a_line()) == rc::plan{});
}

TEST_CASE("a route type rejects a rule that it does not enforce, and names the entity and the field") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 2), test::trip(3, 4)};
  const auto check_error = [&](const std::string& subject, const std::string& rule,
                               const std::string& alternative) {
    CHECK_THROWS_WITH(rc::solve<rc::pickup_delivery_route>(problem),
                      subject + ": pickup_delivery_route does not support " + rule + "; use " + alternative);
  };
  // Each added rule takes precedence over the earlier ones.
  problem.weights.excess_ride = 0.5;
  check_error("weights", "excess_ride = 0.5", "dial_a_ride_route");
  problem.vehicles[0].max_duration = 90;
  check_error("vehicle 0", "max_duration = 90", "dial_a_ride_route");
  problem.requests[1].max_ride = 20;
  check_error("request 1", "max_ride = 20", "dial_a_ride_route");
  problem.vehicles.resize(2);
  problem.depots = {{0}, {5, {}, 1}};
  check_error("depot 1", "max_vehicles = 1", "electric_route");
  problem.vehicles[1].end_depots = {0, 1};
  check_error("vehicle 1", "end_depots.size() = 2", "electric_route");
  problem.vehicles[1].breaks = {{{0, 50}, 15}};
  check_error("vehicle 1", "breaks[0].duration = 15", "electric_route");
  problem.vehicles[0].battery = {.capacity = 60, .drain = 1};
  check_error("vehicle 0", "battery.capacity = 60", "electric_route");

  const rc::instance instance(problem);
  CHECK_THROWS_WITH(
      (rc::solution<rc::dial_a_ride_route, rc::matrix>(instance)),
      "vehicle 0: dial_a_ride_route does not support battery.capacity = 60; use electric_route");
}

TEST_CASE("an infeasible rider aboard throws instead of being unserved") {
  test::problem problem = test::on_a_line();
  problem.requests = {{{0}, {50}, 1, 10}};
  problem.vehicles[0].aboard = {{0, 0}};
  CHECK_THROWS_WITH(rc::solve(problem), test::contains_substring("vehicle 0: no route was found"));
}
