#include "routecast/pooling/trip_search.hpp"

#include "routecast/cost/plain_oracles.hpp"
#include "routecast/pooling/learned_screen.hpp"
#include "routecast/pooling/oracle_screen.hpp"
#include "trips.hpp"

namespace {

/// Calls `visit(candidate, optimum)` for random trips, each a feasible one and one more request.
template <class Visit>
void for_each_random_candidate(std::size_t count, Visit&& visit) {
  rc::random_engine random(2);
  rc::trip_search search;
  for (std::size_t done = 0; done < count;) {
    const auto trip = test::generate_trip_problem(random, random.below(4), random.between(1, 4), false);
    const auto table = test::make_table(trip);
    const std::size_t job = table.jobs.size() - 1;
    const rc::pooled_trip smaller = search(table, test::get_request_jobs(table) ^ rc::job_bit(job));
    if (smaller.cost == rc::infinity) continue;
    rc::timed_trip parent;
    parent.reset(table, smaller);
    const rc::trip_candidate candidate = rc::trip_candidate::of(table, parent, job).insert();
    visit(candidate, search(table, candidate.requests()).cost);
    ++done;
  }
}

}  // namespace

TEST_CASE("the search for a trip agrees with brute force") {
  rc::random_engine random(1);
  rc::trip_search search;
  int feasible = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const std::size_t requests = random.between(1, 4);
    const auto trip =
        test::generate_trip_problem(random, random.below(7 - requests), requests, trial % 3 == 0);
    const auto table = test::make_table(trip);
    const double optimum = test::brute_force_solver(trip).find_min_cost();
    const rc::pooled_trip found = search(table, test::get_request_jobs(table));
    REQUIRE(found.optimal);
    REQUIRE((found.cost == rc::infinity) == (optimum == rc::infinity));
    if (optimum == rc::infinity) continue;
    ++feasible;
    REQUIRE(found.cost == Approx(optimum).epsilon(1e-9));
    REQUIRE(rc::cost_of(table, found.order) == found.cost);
    REQUIRE(search(table, found.requests, {}, optimum + 1e-6).cost == Approx(optimum).epsilon(1e-9));
    REQUIRE(search(table, found.requests, found.order, optimum - 1e-6).cost == rc::infinity);

    const rc::pooled_trip without_steps = search(table, found.requests, found.order, rc::infinity, 0);
    REQUIRE((without_steps.cost == found.cost && !without_steps.optimal));
  }
  CHECK(feasible > 500);
  CHECK(feasible < 1400);
}

TEST_CASE(
    "a vehicle with no direct leg to its depot has a finite idle cost, and accepts a trip that leads there") {
  const auto onward = [](int from, int to) { return to == from ? 0 : to == from + 1 ? 5 : rc::infinity; };
  rc::problem setting{rc::metric_of<int>(onward)};
  setting.depots = {{3}};
  const rc::vehicle<int> vehicle{.start = 0, .end_depots = {0}};
  const rc::request<int> request{{1}, {2}};
  rc::vehicle_table<decltype(setting.travel)> table;
  table.reset(setting, vehicle, 0, 0, rc::infinity, 1,
              [&](rc::request_id) -> const auto& { return request; });
  rc::trip_search search;
  CHECK(search(table, 0).cost == 0);
  CHECK(!table.can_end_at_start());
  CHECK(search(table, rc::job_bit(table.add(0, request))).cost == 15);
}

TEST_CASE("insertion finds the cheapest feasible position, and the lower bound is at most the optimum") {
  int feasible_count = 0;
  for_each_random_candidate(1000, [&](const rc::trip_candidate& candidate, double optimum) {
    const rc::stop_order& order = candidate.parent->trip().order;
    double cheapest = rc::infinity;
    for (std::size_t i = 0; i <= order.nodes().size(); ++i) {
      for (std::size_t j = i; j <= order.nodes().size(); ++j)
        cheapest = std::min(cheapest, rc::cost_of(*candidate.table, order.with(candidate.job, i, j)));
    }
    REQUIRE(candidate.lower <= optimum + 1e-9);
    REQUIRE(candidate.inserted.best.fits() == (cheapest < rc::infinity));
    if (cheapest < rc::infinity) REQUIRE(candidate.inserted_cost() == Approx(cheapest).epsilon(1e-9));
    feasible_count += cheapest < rc::infinity ? 1 : 0;
  });
  CHECK(feasible_count > 300);
}

TEST_CASE("an exact CostOracle, as a screen, skips trips and loses none") {
  const rc::oracle_screen screen{rc::exact_oracle{}};
  int skipped = 0;
  for_each_random_candidate(400, [&](const rc::trip_candidate& candidate, double optimum) {
    if (optimum == rc::infinity) return;
    REQUIRE(screen(candidate, optimum + 1e-6) == 1);
    const double low = (candidate.lower + optimum) / 2;
    skipped += rc::bounds_screen{}(candidate, low) > screen(candidate, low) ? 1 : 0;
  });
  CHECK(skipped > 20);
}

TEST_CASE("the learned screen ranks the good trips that insertion misses above the bad ones") {
  std::vector<double> good;
  std::vector<double> bad;
  for_each_random_candidate(3000, [&](const rc::trip_candidate& candidate, double optimum) {
    const double cutoff = candidate.parent->trip().cost + 8;
    if (candidate.inserted_cost() < cutoff || candidate.lower >= cutoff) return;
    (optimum < cutoff ? good : bad).push_back(rc::learned_screen{}.chance_below(candidate, cutoff));
  });
  REQUIRE(good.size() > 30);
  double in_order = 0;
  for (const double probability : good) {
    for (const double other : bad) in_order += probability > other ? 1 : probability == other ? 0.5 : 0;
  }
  CHECK(in_order / static_cast<double>(good.size() * bad.size()) > 0.75);
}

TEST_CASE("the predicted bounds contain the optimum, and classify feasibility better than insertion") {
  int wrong = 0;
  int wrong_by_insertion = 0;
  for_each_random_candidate(3000, [&](const rc::trip_candidate& candidate, double optimum) {
    const rc::cost_estimate predicted = rc::learned_screen{}.estimate(candidate);
    REQUIRE((predicted.lower <= optimum && optimum <= predicted.upper));
    wrong += (predicted.cost < rc::infinity) != (optimum < rc::infinity) ? 1 : 0;
    wrong_by_insertion += candidate.inserted.best.fits() != (optimum < rc::infinity) ? 1 : 0;
  });
  CHECK(wrong < wrong_by_insertion);
}
