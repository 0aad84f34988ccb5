#include <functional>
#include <stdexcept>
#include <stop_token>

#include "routecast/routing.hpp"
#include "state_log.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

using electric_solution = rc::solution<rc::electric_route, rc::matrix>;

electric_solution construct_solution(const rc::instance<rc::matrix>& instance, rc::random_engine& random) {
  electric_solution solution(instance);
  rc::construct(solution, {}, random);
  return solution;
}

}  // namespace

TEST_CASE("a crossover gives a valid plan with edges that only the donor had") {
  rc::random_engine random(12);
  const auto count_inherited_edges = [&](auto cross) {
    int inherited = 0;
    for (unsigned trial = 0; trial < 40; ++trial) {
      const auto problem = test::random_problem(
          {.requests = 20, .vehicles = 4, .rides = true, .battery = trial % 2 == 0}, random);
      const rc::instance instance(problem);
      electric_solution child = construct_solution(instance, random);
      const electric_solution donor = construct_solution(instance, random);
      const auto legs = [](const electric_solution& solution) {
        rc::population<rc::electric_route> single;
        single.add(solution);
        return single.best().next;
      };
      const auto before = legs(child);
      cross(child, donor.routes(), random);
      REQUIRE(test::faults(problem, rc::to_plan(child)) == test::no_faults);
      const auto after = legs(child);
      const auto given = legs(donor);
      for (std::size_t node = 0; node < after.size(); ++node)
        inherited +=
            after[node] != rc::none && after[node] == given[node] && after[node] != before[node] ? 1 : 0;
    }
    return inherited;
  };
  CHECK(count_inherited_edges(rc::route_crossover{}) > 80);
  CHECK(count_inherited_edges(rc::time_crossover{}) > 80);
}

TEST_CASE("survivor selection prefers a worse, distinct plan to a duplicate of the best") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 2), test::trip(3, 4)};
  const rc::instance instance(problem);
  electric_solution solution(instance);
  rc::population<rc::electric_route> members;
  for (const auto& order : {std::vector<rc::node_id>{2, 3, 0, 1}, {0, 1, 2, 3}, {0, 1, 2, 3}}) {
    REQUIRE(solution.reroute(0, order));
    members.add(solution);
  }
  auto spread = members;
  spread.select_survivors(2, 0.1);
  CHECK(spread.size() == 2);
  CHECK(spread.diversity() == 0.5);
  CHECK(spread.best().score.cost == 4);
  members.select_survivors(2, -1);
  CHECK(members.diversity() == 0);
}

TEST_CASE("a solve with crossover is valid and deterministic, under every combination of rules",
          "[threads]") {
  rc::random_engine random(31);
  for (unsigned trial = 0; trial < 16; ++trial) {
    const auto has = [&](unsigned bit) { return (trial & bit) != 0; };
    auto problem = test::random_problem({8, 3, true, has(1), has(2), has(4)}, random);
    problem.weights.fewest_vehicles = has(8);
    const rc::solve_options options{.iterations = 4500, .seed = trial, .threads = 2 + trial % 2};
    const rc::plan plan = rc::solve(problem, options);
    INFO("trial " << trial);
    REQUIRE(test::faults(problem, plan) == test::no_faults);
    if (trial % 5 == 0) CHECK(rc::solve(problem, options) == plan);
  }
}

TEST_CASE("an observer sees a solve as one search, whichever limit ends it") {
  rc::random_engine random(6);
  auto problem = test::random_problem({.requests = 8, .vehicles = 3, .rides = true}, random);
  problem.weights.fewest_vehicles = GENERATE(false, true);
  test::state_log log;
  const auto solve = [&](const rc::solve_options& options) {
    log.states.clear();
    const rc::plan plan = rc::solve<rc::electric_route>(problem, options, log);
    CHECK(plan.objective == Approx(log.states.back().best.cost));
    CHECK(log.states.back().iteration == log.states.size());
    CHECK(std::ranges::is_sorted(log.states, std::greater{}, &rc::search_state::best));
  };
  solve({.iterations = 12'000});
  CHECK(log.states.size() == 12'000);
  CHECK(std::ranges::is_sorted(log.states, {}, &rc::search_state::progress));
  solve({.stagnation = 900});
  CHECK(log.states.back().since_best == 900);
  log.stop_at = 3000;
  solve({.stop_token = log.source.get_token()});
  CHECK(log.states.size() == 3000);
}

TEST_CASE("an exception on one thread ends the others, whatever they wait for", "[threads]") {
  rc::random_engine random(6);
  auto problem = test::random_problem({.requests = 8, .vehicles = 3, .rides = true}, random);
  problem.weights.fewest_vehicles = GENERATE(false, true);
  test::state_log log{.fail_at = GENERATE(std::size_t{100}, std::size_t{1500})};
  CHECK_THROWS_WITH(rc::solve<rc::electric_route>(problem, {.iterations = 3000, .threads = 3}, log),
                    "observer failed");
}

TEST_CASE("stagnation in fleet minimisation does not count against cost minimisation") {
  rc::random_engine random(9);
  auto problem = test::random_problem({.requests = 25, .vehicles = 8}, random);
  problem.weights.fewest_vehicles = true;
  test::state_log log;
  rc::solve<rc::electric_route>(problem, {.stagnation = 300}, log);
  CHECK(std::ranges::count_if(log.states, [](const auto& state) { return state.temperature > 0; }) >= 300);
}

TEST_CASE("fleet minimisation eliminates other routes beside one with a locked request") {
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 0}, {.start = 100}, {.start = 200}};
  problem.requests = {test::trip(0, 1), test::trip(100, 101), test::trip(102, 103), test::trip(200, 201),
                      test::trip(202, 203)};
  problem.requests[0].locked_to = 0;
  const rc::plan spread = rc::solve(problem);
  REQUIRE(spread.routes.size() == 3);
  problem.weights.fewest_vehicles = true;
  const rc::instance fewest(problem);
  electric_solution solution(fewest);
  rc::load_warm_start(solution, spread);
  rc::random_engine random(1);
  rc::fleet_minimisation{rc::destroy{rc::string_removal{}}, rc::repair{rc::blink_insertion{}}}.improve(
      solution, rc::iteration_limit{100}, random);
  CHECK(solution.vehicles_used() == 1);
}

TEST_CASE("a repair may serve a required request at any cost") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(0, 1), test::trip(400, 401)};
  const rc::instance instance(problem);
  electric_solution solution(instance);
  REQUIRE(solution.reroute(0, std::vector<rc::node_id>{0, 1}));
  rc::random_engine random(1);
  rc::lns search{rc::destroy{rc::random_removal{}}, rc::repair{rc::blink_insertion{0}}};
  search.missing_penalty = 2;
  CHECK(search.improve(solution, rc::iteration_limit{5}, random).best.missing == 0);
}

TEST_CASE("an invalid search setting or warm start is reported with its name and value") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 2)};
  rc::evolution solver{rc::lns{rc::destroy{rc::random_removal{}}, rc::repair{rc::blink_insertion{}},
                               rc::fixed_odds{{1, 1}, {1}}},
                       rc::operator_list{rc::route_crossover{}}};
  const auto solve = [&](const rc::plan* warm_start = nullptr) {
    return solver.solve<rc::pickup_delivery_route>(problem, {.warm_start = warm_start});
  };
  CHECK_THROWS_WITH(solve(),
                    test::contains_substring("has 2 destroy and 1 repair weights, expected 1 and 1"));
  solver.options.max_members = 0.5;
  CHECK_THROWS_WITH(solve(), "evolution_options: max_members must be >= 1, got 0.5");
  solver.odds = {1, 1};
  CHECK_THROWS_WITH(solve(), "evolution.odds has size 2, expected 1 (the crossover count)");
  rc::plan plan{.routes = {{3, {{rc::stop_kind::pickup, 4}}}}};
  CHECK_THROWS_WITH(solve(&plan), "warm start: vehicle must be < 1 (the vehicle count), got 3");
  plan.routes[0].vehicle = 0;
  CHECK_THROWS_WITH(solve(&plan), "warm start: request must be < 1 (the request count), got 4");
}
