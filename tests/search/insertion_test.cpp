#include "routecast/routing.hpp"
#include "support/allocations.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

/// Rebuilds the route for every pair of positions, using none of the cached summaries.
template <class Solution>
double enumerate_min_insertion_cost(Solution& solution, rc::request_id r) {
  double minimum = rc::infinity;
  std::vector<rc::node_id> nodes;
  for (const auto& route : solution.routes()) {
    const rc::vehicle_id owner = solution.instance().request(r).pinned_to;
    for (std::uint32_t i = 0; i <= route.nodes().size() && (owner == rc::none || owner == route.vehicle());
         ++i) {
      for (std::uint32_t j = i; j <= route.nodes().size(); ++j) {
        route.nodes_with(r, {i, j}, nodes);
        minimum = std::min(minimum, solution.cost_of(route.vehicle(), nodes) - route.cost());
      }
    }
  }
  return minimum;
}

template <class Route>
void compare_insertions(test::ingredients with) {
  rc::random_engine random(17);
  int inserted = 0;
  for (int trial = 0; trial < 150; ++trial) {
    with.triangular = trial % 2 == 0;
    with.live = trial % 3 == 0;
    const test::problem problem = test::random_problem(with, random);
    const rc::instance instance(problem);
    REQUIRE(instance.triangular() == with.triangular);
    rc::solution<Route, rc::matrix> solution(instance);
    for (rc::request_id r = 0; r < problem.requests.size(); ++r) {
      INFO("trial " << trial << ", request " << r);
      const double expected = enumerate_min_insertion_cost(solution, r);
      const rc::insertion best = solution.best_insertion(r);
      REQUIRE(static_cast<bool>(best) == (expected < rc::infinity));
      if (!best) continue;
      // Estimates assume that an insertion does not shorten the detour to stations and depots.
      double tolerance = 1e-7;
      for (const auto& route : solution.routes()) tolerance += std::abs(route.sites().detour);
      if (with.triangular || !with.battery)
        REQUIRE(best.cost == Approx(expected).epsilon(0).margin(tolerance));
      const double before = solution.route_cost();
      REQUIRE(solution.insert(r, best));
      REQUIRE(solution.route_cost() - before == Approx(best.cost).margin(1e-7));
      ++inserted;
    }
  }
  CHECK(inserted > 700);
}

/// Makes a route cheaper the higher its vehicle's index is.
struct vehicle_index_cost {
  static double get_cost(const rc::route_sequence& route) { return 10 - static_cast<double>(route.vehicle); }
};

}  // namespace

TEST_CASE("the best insertion is the cheapest of all positions") {
  SECTION("pickup and delivery") { compare_insertions<rc::pickup_delivery_route>({.requests = 10}); }
  SECTION("dial-a-ride") { compare_insertions<rc::dial_a_ride_route>({.requests = 10, .rides = true}); }
  SECTION("electric") {
    compare_insertions<rc::electric_route>({.requests = 10, .rides = true, .battery = true});
  }
}

TEST_CASE("the insertion memo never prunes the cheapest insertion") {
  rc::random_engine random(5);
  const test::problem problem = test::random_problem({.requests = 14, .vehicles = 4, .rides = true}, random);
  const rc::instance instance(problem);
  const auto compare = [&](auto solution) {
    rc::construct(solution, {}, random);
    for (int step = 0; step < 4000; ++step) {
      rc::random_removal{}(solution, 2, random);
      for (const rc::request_id r : std::vector(solution.unserved().begin(), solution.unserved().end())) {
        const double cutoff = random.chance(0.5) ? rc::infinity : random.uniform(0, 40);
        const rc::insertion best = solution.best_insertion(r, cutoff);
        if (step > 3500) {
          const double expected = enumerate_min_insertion_cost(solution, r);
          REQUIRE(std::min(best.cost, cutoff) == Approx(std::min(expected, cutoff)).margin(1e-7));
        }
        if (best) solution.insert(r, best);
      }
      random.chance(0.1) && solution.served().size() > 2 ? solution.commit() : solution.undo();
    }
  };
  compare(rc::solution<rc::dial_a_ride_route, rc::matrix>(instance));
  const test::problem plain = test::random_problem({.requests = 14, .vehicles = 4}, random);
  const rc::instance plain_instance(plain);
  compare(rc::solution<rc::pickup_delivery_route, rc::matrix>(plain_instance));
}

TEST_CASE("removing, pricing, inserting and undoing allocate nothing after warm-up") {
  rc::random_engine random(2);
  const test::problem problem =
      test::random_problem({.requests = 30, .vehicles = 4, .rides = true, .battery = true}, random);
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::matrix> solution(instance);
  rc::construct(solution, {}, random);
  const std::vector served(solution.served().begin(), solution.served().end());
  const auto count_allocations = [&] {
    const std::size_t before = test::allocations;
    for (const rc::request_id r : served) {
      solution.remove(r);
      if (const auto best = solution.best_insertion(r)) solution.insert(r, best);
      solution.undo();
    }
    return test::allocations - before;
  };
  CHECK(count_allocations() > 0);
  for (int round = 0; round < 30; ++round) count_allocations();
  CHECK(count_allocations() == 0);
}

TEST_CASE("undo restores every route, after any operator") {
  rc::random_engine random(3);
  const test::problem problem = test::random_problem(
      {.requests = 25, .vehicles = 4, .rides = true, .battery = true, .live = true}, random);
  const rc::instance instance(problem);
  rc::solution<rc::electric_route, rc::matrix> solution(instance);
  rc::construct(solution, {}, random);
  rc::destroy destroy{rc::random_removal{}, rc::worst_removal{}, rc::shaw_removal{},    rc::string_removal{},
                      rc::tail_exchange{},  rc::site_exchange{}, rc::segment_exchange{}};
  rc::repair repair{rc::greedy_insertion{}, rc::regret<3>{}, rc::blink_insertion{}};
  rc::repair_task task;
  int changed = 0;
  for (std::size_t step = 0; step < 600; ++step) {
    const rc::plan before = rc::to_plan(solution);
    rc::ruin_and_recreate(solution, destroy, repair, {step % 7, step / 7 % 3, 5}, task, random);
    if (solution.score().stranded == 0) {
      const rc::plan after = rc::to_plan(solution);
      REQUIRE(test::faults(problem, after) == test::no_faults);
      REQUIRE(after.objective == Approx(solution.score().cost));
      changed += after != before ? 1 : 0;
    }
    if (solution.score().stranded == 0 && random.chance(0.3)) {
      solution.commit();
    } else {
      solution.undo();
      REQUIRE(rc::to_plan(solution) == before);
    }
  }
  CHECK(changed > 200);
}

TEST_CASE("best_insertion selects the cheapest unused vehicle that is both listed and in scope") {
  test::problem problem = test::on_a_line();
  problem.vehicles.resize(4);
  problem.requests = {test::trip(1, 2)};
  const rc::instance instance(problem);
  const rc::route_rules rules{vehicle_index_cost{}};
  rc::solution<rc::pickup_delivery_route, rc::matrix, rc::route_rules<vehicle_index_cost>> solution(instance,
                                                                                                    rules);
  const auto select_vehicle = [&](const auto& vehicles) {
    return solution.best_insertion(0, vehicles, rc::infinity, [] { return false; }).vehicle;
  };
  CHECK(select_vehicle(solution.distinct_vehicles()) == 3);
  CHECK(select_vehicle(std::vector<rc::vehicle_id>{0, 1}) == 1);

  solution.confine_to({.vehicles = {0, 1}, .waiting = {0}});
  CHECK(select_vehicle(solution.distinct_vehicles()) == 1);
  CHECK(select_vehicle(solution.all_vehicles()) == 1);

  solution.confine_to({.vehicles = {2}, .waiting = {0}});
  CHECK(select_vehicle(solution.all_vehicles()) == 2);
}
