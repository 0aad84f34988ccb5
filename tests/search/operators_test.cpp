#include <set>

#include "routecast/routing.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

using line_solution = rc::solution<rc::electric_route, rc::matrix>;

std::set<rc::request_id> get_unserved(const line_solution& solution) {
  return {solution.unserved().begin(), solution.unserved().end()};
}

}  // namespace

TEST_CASE("each destroy operator removes the expected requests") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 2),     test::trip(3, 4),     test::trip(5, 6),
                      test::trip(200, 201), test::trip(202, 203), test::trip(204, 400)};
  const rc::instance instance(problem);
  line_solution solution(instance);
  rc::random_engine random(1);
  rc::construct(solution, {}, random);
  for (int trial = 0; trial < 20; ++trial) {
    rc::random_removal{}(solution, 4, random);
    CHECK(solution.unserved().size() == 4);
    solution.undo();
    rc::worst_removal{1e9}(solution, 1, random);
    CHECK(get_unserved(solution) == std::set<rc::request_id>{5});
    solution.undo();
    rc::shaw_removal{{.bias = 1e9}}(solution, 3, random);
    CHECK((get_unserved(solution) == std::set<rc::request_id>{0, 1, 2} ||
           get_unserved(solution) == std::set<rc::request_id>{3, 4, 5}));
    solution.undo();
    rc::string_removal{}(solution, 2, random);
    CHECK_FALSE(solution.unserved().empty());
    solution.undo();
  }
}

TEST_CASE("regret insertion first inserts the request that has only one good route") {
  // Each vehicle has time for one request. Request 0 is cheapest of all on vehicle 0, but request 1 needs
  // that vehicle more.
  test::problem problem = test::on_a_line();
  problem.vehicles = {{.start = 50}, {.start = 62}};
  problem.requests = {{{55, {0, 30}, 100}, {55}}, {{40, {0, 30}, 100}, {40}}};
  const rc::instance instance(problem);
  const auto cost_after = [&](auto repair) {
    line_solution solution(instance);
    rc::repair_task task{.requests = {0, 1}};
    rc::random_engine random(1);
    repair(solution, task, random);
    return solution.route_cost();
  };
  CHECK(cost_after(rc::greedy_insertion{}) == 5 + 22);
  CHECK(cost_after(rc::regret<2>{}) == 10 + 7);
}

TEST_CASE("roulette selection converges on the rewarded operator") {
  rc::roulette wheel{{.reaction = 0.4, .period = 5}};
  rc::random_engine random(1);
  rc::search_state state;
  int rewarded_count = 0;
  for (state.iteration = 1; state.iteration <= 1000; ++state.iteration) {
    state.last_choice = wheel.select({3, 1, 5}, 0, state, random);
    state.last_outcome = state.last_choice.destroy == 2 ? rc::outcome::new_best : rc::outcome::rejected;
    wheel.update(state);
    rewarded_count += state.last_choice.destroy == 2 ? 1 : 0;
  }
  CHECK(rewarded_count > 950);
}

TEST_CASE("stepwise annealing first accepts a plan 5% worse half the time") {
  const rc::stepwise_annealing rule;
  rc::search_state state{.initial = {.cost = 200}};
  state.temperature = rule.temperature(state);
  rc::random_engine random(1);
  int accepted = 0;
  for (int draw = 0; draw < 10000; ++draw)
    accepted += rc::stepwise_annealing::allowance(state, random) >= 10 ? 1 : 0;
  CHECK(accepted == Approx(5000).margin(200));
}

TEST_CASE("record-to-record allows a shrinking margin over the best") {
  rc::random_engine random(1);
  CHECK(rc::record_to_record{0.1}.allowance(
            {.progress = 0.5, .current = {.cost = 102}, .best = {.cost = 100}}, random) == Approx(3));
}
