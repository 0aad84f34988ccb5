#include "routecast/route/evaluate.hpp"

#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

/// Tries every whole-number schedule, which includes an optimal one when all data are whole numbers.
struct schedule_enumeration {
  const test::problem& problem;
  const std::vector<rc::node_id>& nodes;
  std::vector<double> boarded = std::vector<double>(problem.requests.size());
  double min_excess = rc::infinity;

  void visit(std::size_t k, std::size_t from, double free_at, double excess) {
    if (k == nodes.size()) min_excess = std::min(min_excess, excess);
    if (k == nodes.size() || excess >= min_excess) return;
    const rc::request_id r = rc::request_of(nodes[k]);
    const auto& request = problem.requests[r];
    const auto& stop = rc::is_pickup(nodes[k]) ? request.pickup : request.dropoff;
    for (double t = std::max(stop.window.earliest, free_at + problem.travel(from, stop.place));
         t <= stop.window.latest; ++t) {
      if (rc::is_pickup(nodes[k])) {
        boarded[r] = t;
        visit(k + 1, stop.place, t, excess);
      } else if (t - boarded[r] <= request.max_ride) {
        visit(k + 1, stop.place, t,
              excess + t - boarded[r] - problem.travel(request.pickup.place, stop.place));
      }
    }
  }
};

}  // namespace

TEST_CASE("least excess ride time equals enumeration when waits are forced and ride limits bind") {
  rc::random_engine random(5);
  int feasible = 0;
  int binding_limit_count = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    test::problem problem = test::on_a_line();
    problem.requests.resize(4);
    std::vector<rc::request_id> order{0, 0, 1, 1, 2, 2, 3, 3};
    random.shuffle(order);
    // Windows and limits are drawn around a schedule with waits, so that many are barely feasible.
    std::vector<rc::node_id> nodes;
    std::vector<double> boarded(4);
    double time = 0;
    std::size_t place = 0;
    for (const rc::request_id r : order) {
      const bool pickup = std::ranges::count(nodes, rc::pickup_node(r)) == 0;
      nodes.push_back(pickup ? rc::pickup_node(r) : rc::dropoff_node(r));
      const std::size_t step = random.below(2);
      time += static_cast<double>(step + random.below(4));
      const rc::time_window window{std::max(0.0, time - static_cast<double>(random.below(5))),
                                   time + static_cast<double>(random.below(5))};
      (pickup ? problem.requests[r].pickup : problem.requests[r].dropoff) =
          rc::visit<std::size_t>{place += step, window};
      if (pickup) boarded[r] = time;
      if (!pickup)
        problem.requests[r].max_ride =
            std::max(0.0, time - boarded[r] - static_cast<double>(random.below(4)));
    }
    const auto enumerate = [&] {
      schedule_enumeration all{problem, nodes};
      all.visit(0, 0, 0, 0);
      return all.min_excess;
    };
    const double expected = enumerate();
    const rc::instance instance(problem);
    const auto result = rc::route_evaluator(instance)(0, nodes);
    REQUIRE(result.feasible() == (expected < rc::infinity));
    if (!result.feasible()) continue;
    ++feasible;
    REQUIRE(result.excess_ride == Approx(expected).margin(1e-9));
    problem.weights = {0, 1};
    REQUIRE(test::faults(problem, {expected, {{0, result.stops}}}).empty());
    for (auto& request : problem.requests) request.max_ride = rc::infinity;
    binding_limit_count += enumerate() < expected ? 1 : 0;
  }
  CHECK(feasible > 1000);
  CHECK(binding_limit_count > 10);
}

TEST_CASE("charging favours the faster station, as far as the battery and the windows allow") {
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(30, 60)};
  problem.stations = {{10, 4}, {20, 1}};
  problem.vehicles[0].battery = {.capacity = 42, .drain = 1, .level = 10};
  const rc::instance instance(problem);
  const std::vector nodes{instance.station_node(0), instance.station_node(1), rc::pickup_node(0),
                          rc::dropoff_node(0)};
  const auto stops = rc::route_evaluator(instance)(0, nodes).stops;
  REQUIRE(stops.size() == 5);
  CHECK(stops[1].charge_time == Approx(42.0 / 4));
  CHECK(stops[2].charge_time == Approx(8));
  CHECK(stops[4].begin == Approx(60 + 10.5 + 8));
}

TEST_CASE("a late start can satisfy a duration limit that includes charging") {
  test::problem problem = test::on_a_line();
  problem.requests = {{{20, {200, 210}}, {40}}};
  problem.stations = {{10, 1}};
  problem.vehicles[0].battery = {.capacity = 100, .drain = 1, .level = 15};
  const auto evaluate = [&](double limit) {
    problem.vehicles[0].max_duration = limit;
    const rc::instance instance(problem);
    return rc::route_evaluator(instance)(
        0, std::vector{instance.station_node(0), rc::pickup_node(0), rc::dropoff_node(0)});
  };
  REQUIRE(evaluate(65).feasible());
  CHECK(evaluate(65).stops[0].begin == Approx(155));
  CHECK(evaluate(64).obstacle == rc::obstacle::battery);
  CHECK(evaluate(39).obstacle == rc::obstacle::duration_limit);
}
