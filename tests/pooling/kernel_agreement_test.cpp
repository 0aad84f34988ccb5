// Differential tests of the trip table and its insertion scan against `route_evaluator` and `check`.
#include "routecast/metric/matrix.hpp"
#include "routecast/model/check.hpp"
#include "routecast/pooling.hpp"
#include "routecast/route/evaluate.hpp"
#include "support/runs.hpp"
#include "support/test.hpp"

namespace pooling_kernel_agreement {

namespace rc = routecast;
using matrix_problem = rc::problem<rc::matrix>;

constexpr double now = 100;
constexpr std::size_t place_count = 12;

struct generator_options {
  bool has_late_windows = false;  ///< stops and the depot may open after the vehicle could arrive
  bool has_breaks = false;
  bool has_station = false;  ///< the route must end within range of it
  bool is_triangular = true;
};

/// Returns an asymmetric matrix. One that is not triangular also has infinite entries.
rc::matrix generate_matrix(bool is_triangular, rc::random_engine& random) {
  std::array<rc::point, place_count> points{};
  for (rc::point& point : points) point = {random.uniform(0, 6), random.uniform(0, 6)};
  std::vector<double> times;
  for (const rc::point from : points) {
    for (const rc::point to : points) {
      double time = rc::euclidean{}(from, to) + 0.3 * std::max(0.0, to.y - from.y);
      if (!is_triangular && time > 0) time *= random.chance(0.03) ? rc::infinity : random.uniform(0.3, 2);
      times.push_back(time);
    }
  }
  return {place_count, std::move(times)};
}

/// Returns a problem with one vehicle, whose riders aboard are the first requests.
matrix_problem generate_problem(const generator_options& options, rc::random_engine& random) {
  matrix_problem problem{generate_matrix(options.is_triangular, random)};
  problem.weights = {random.uniform(0.1, 1), random.chance(0.5) ? 0 : random.uniform()};
  const auto draw_window = [&] {
    const double earliest = options.has_late_windows && random.chance(0.3) ? now + random.uniform(0, 30) : 0;
    const double latest = std::max(now, earliest) + random.uniform(5, 50);
    return rc::time_window{earliest, random.chance(0.5) ? latest : rc::infinity};
  };
  const auto draw_visit = [&] {
    return rc::visit<std::size_t>{random.below(place_count), draw_window(), random.uniform(0, 1)};
  };
  const auto draw_limit = [&](double offset, double least, double most) {
    return random.chance(0.4) ? offset + random.uniform(least, most) : rc::infinity;
  };

  rc::vehicle<std::size_t> vehicle{.start = random.below(place_count),
                                   .capacity = {static_cast<int>(random.between(2, 5)), 2},
                                   .shift = {now + random.uniform(0, 2), draw_limit(now, 15, 60)},
                                   .max_duration = draw_limit(0, 10, 50),
                                   .fixed_cost = random.uniform(0, 3)};
  if (random.chance(0.5)) {
    problem.depots = {{random.below(place_count), draw_window()}};
    vehicle.end_depots = {0};
  }
  if (options.has_station || random.chance(0.4)) {
    vehicle.battery = {.capacity = 100,
                       .drain = random.chance(0.1) ? 0.0 : 2.0,
                       .level = random.uniform(30, 100),
                       .final_level = random.uniform(0, random.chance(0.2) ? 60 : 10),
                       .must_reach_station = options.has_station,
                       .reserve = random.uniform(0, 10)};
  }
  if (options.has_station) problem.stations = {{.place = random.below(place_count), .rate = 1}};
  if (options.has_breaks) {
    vehicle.shift.latest += 45;
    double earliest = now + random.uniform(3, 30);
    for (std::size_t count = random.between(1, 2); count > 0; --count, earliest += random.uniform(4, 10))
      vehicle.breaks.push_back({{earliest, earliest + random.uniform(0, 20)}, random.uniform(1, 4)});
  }
  const std::size_t aboard_count = random.below(3);
  for (rc::request_id r = 0, count = aboard_count + random.between(1, 3); r < count; ++r) {
    const rc::load load{r >= aboard_count && random.chance(0.3) ? 2 : 1, random.chance(0.4) ? 1 : 0};
    problem.requests.push_back({draw_visit(), draw_visit(), load, draw_limit(0, 6, 25)});
    if (r < aboard_count) vehicle.aboard.push_back({r, now - random.uniform(0, 3)});
  }
  problem.vehicles = {vehicle};
  return problem;
}

/// Returns the table of the problem's vehicle, in which request r is job r + 1.
rc::trip_table make_table(const matrix_problem& problem) {
  const rc::fleet_state<rc::matrix> fleet(
      matrix_problem{.travel = problem.travel, .vehicles = {{}}, .stations = problem.stations});
  const auto& vehicle = problem.vehicles[0];
  rc::vehicle_table<rc::matrix> table(&fleet);
  table.reset(problem, vehicle, now, vehicle.shift.earliest, vehicle.battery.initial_level(),
              problem.requests.size(), [&](rc::request_id r) -> const auto& { return problem.requests[r]; });
  for (rc::request_id r = vehicle.aboard.size(); r < problem.requests.size(); ++r)
    table.add(r, problem.requests[r]);
  if (vehicle.aboard.empty()) table.stay_if_unused();
  return static_cast<const rc::trip_table&>(table);
}

/// Returns a random order of the stops of jobs 1 to `job_count`, each pickup before its drop-off.
rc::stop_order generate_order(const rc::trip_table& table, std::size_t job_count, rc::random_engine& random) {
  std::vector<std::size_t> jobs;
  for (std::size_t job = 1; job <= job_count; ++job)
    jobs.insert(jobs.end(), (table.aboard & rc::job_bit(job)) != 0 ? 1 : 2, job);
  random.shuffle(jobs);
  rc::stop_order order;
  rc::job_set boarded = table.aboard;
  for (const std::size_t job : jobs) {
    order.push_back(2 * job + ((boarded & rc::job_bit(job)) != 0 ? 1 : 0));
    boarded |= rc::job_bit(job);
  }
  return order;
}

rc::route_evaluation evaluate_with_kernel(const rc::instance<rc::matrix>& instance,
                                          const rc::stop_order& order) {
  const auto& vehicle = instance.source().vehicles[0];
  std::vector<rc::node_id> path;
  path.reserve(vehicle.aboard.size() + order.nodes().size() + vehicle.breaks.size() + 1);
  for (const rc::rider& rider : vehicle.aboard) path.push_back(rc::pickup_node(rider.request));
  for (const rc::node_id node : order.nodes()) path.push_back(node - 2);
  path.insert(path.end(), vehicle.breaks.size(), rc::problem_graph::break_mark);
  if (!vehicle.end_depots.empty()) path.push_back(instance.depot_groups()[0].node);
  return rc::route_evaluator(instance)(0, path);
}

struct schedule {
  rc::planned_route route{};
  bool has_waiting = false;
};

/// Returns the times that `drive_order` gives the stops, followed by the breaks and the depot.
schedule make_schedule(const matrix_problem& problem, const rc::trip_table& table,
                       const rc::stop_order& order) {
  const auto& vehicle = problem.vehicles[0];
  schedule result{{0, {{rc::stop_kind::start, 0, vehicle.shift.earliest}}}};
  std::size_t previous = 0;
  double departure = table.ready();
  const auto append_stop = [&](std::size_t node, double begin) {
    result.route.stops.push_back(
        {node % 2 == 0 ? rc::stop_kind::pickup : rc::stop_kind::dropoff, node / 2 - 1, now + begin});
    result.has_waiting |= begin > departure + table.leg(previous, node);
    previous = node;
    departure = begin + table.nodes[node].service;
  };
  double time = now + rc::drive_order(table, order, append_stop).end;
  for (std::size_t index = 0; index < vehicle.breaks.size(); ++index) {
    time = std::max(time, vehicle.breaks[index].window.earliest);
    result.route.stops.push_back({rc::stop_kind::rest, index, time});
    time += vehicle.breaks[index].duration;
  }
  if (!vehicle.end_depots.empty()) {
    result.has_waiting |= time < problem.depots[0].window.earliest;
    result.route.stops.push_back({rc::stop_kind::end, 0, std::max(time, problem.depots[0].window.earliest)});
  }
  return result;
}

/// Returns the messages of `check` on a plan with only this route, ignoring the plan's stated objective.
std::string list_violations(const matrix_problem& problem, const rc::planned_route& route) {
  std::string messages;
  for (const auto& violation : rc::check(problem, {.routes = {route}}).violations) {
    if (violation.broken != rc::rule::bookkeeping) messages += violation.message + "; ";
  }
  return messages;
}

TEST_CASE("drive_order accepts only what the kernel accepts, and all of that if the vehicle never waits") {
  rc::random_engine random(1);
  int accepted_without_waiting = 0;
  int rejected_without_waiting = 0;
  int accepted_with_waiting = 0;
  int accepted_with_breaks = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    CAPTURE(trial);
    const generator_options options{.has_late_windows = random.chance(0.5),
                                    .has_breaks = random.chance(0.2),
                                    .has_station = random.chance(0.2),
                                    .is_triangular = random.chance(0.7)};
    const matrix_problem problem = generate_problem(options, random);
    const rc::instance instance(problem);
    const rc::trip_table table = make_table(problem);
    for (int sample = 0; sample < 3; ++sample) {
      const rc::stop_order order = generate_order(table, problem.requests.size(), random);
      const rc::driven_order actual = rc::drive_order(table, order);
      const rc::route_evaluation expected = evaluate_with_kernel(instance, order);
      const auto [route, has_waiting] = make_schedule(problem, table, order);
      REQUIRE(rc::cost_of(table, order) == (actual.feasible ? actual.cost : rc::infinity));
      if (actual.feasible) {
        REQUIRE(expected.feasible());
        REQUIRE(actual.driving == Approx(expected.driving).epsilon(1e-12));
        REQUIRE(list_violations(problem, route) == test::no_faults);
        ++(options.has_breaks ? accepted_with_breaks
           : has_waiting      ? accepted_with_waiting
                              : accepted_without_waiting);
      } else if (!has_waiting && !options.has_breaks) {
        // The kernel can also postpone a pickup or the start, and take a break before the last leg.
        REQUIRE(!expected.feasible());
        ++rejected_without_waiting;
      }
    }
  }
  CHECK(accepted_without_waiting > 1500);
  CHECK(rejected_without_waiting > 1500);
  CHECK(accepted_with_waiting > 300);
  CHECK(accepted_with_breaks > 200);
}

TEST_CASE("timed_trip::insert agrees with the kernel at every position if the vehicle never waits") {
  rc::random_engine random(2);
  int feasible_count = 0;
  int infeasible_count = 0;
  int minimal_driving_count = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    CAPTURE(trial);
    const matrix_problem problem = generate_problem({}, random);
    const rc::trip_table table = make_table(problem);
    const std::size_t job = problem.requests.size();
    const rc::stop_order order = generate_order(table, job - 1, random);
    const rc::pooled_trip parent{.cost = rc::cost_of(table, order), .order = order};
    if (parent.cost == rc::infinity) continue;

    const rc::instance instance(problem);
    double min_driving = rc::infinity;
    for (std::size_t i = 0; i <= order.nodes().size(); ++i) {
      for (std::size_t j = i; j <= order.nodes().size(); ++j) {
        const rc::route_evaluation evaluation = evaluate_with_kernel(instance, order.with(job, i, j));
        if (evaluation.feasible()) min_driving = std::min(min_driving, evaluation.driving);
      }
    }
    rc::timed_trip timed;
    timed.reset(table, parent);
    const rc::trip_insertion best = timed.insert(table, job).best;
    REQUIRE(best.fits() == (min_driving < rc::infinity));
    ++(best.fits() ? feasible_count : infeasible_count);
    if (!best.fits()) continue;

    const rc::stop_order inserted = order.with(job, best.before_pickup, best.before_dropoff);
    REQUIRE(evaluate_with_kernel(instance, inserted).feasible());
    REQUIRE(best.cost == Approx(rc::cost_of(table, inserted)).margin(1e-9).epsilon(0));
    // The kernel has no cost on delay, so the two minimise the same only if that has no weight.
    if (table.delay_weight > 0) continue;
    REQUIRE(best.cost ==
            Approx(table.driving_weight * min_driving + table.fixed_cost).margin(1e-9).epsilon(0));
    ++minimal_driving_count;
  }
  CHECK(feasible_count > 1500);
  CHECK(infeasible_count > 300);
  CHECK(minimal_driving_count > 700);
}

TEST_CASE("batch rejects a request if the vehicle could not end the route within its limits") {
  rc::scenario<rc::euclidean> day{{.vehicles = {{.end_depots = {0}}}, .depots = {{}}},
                                  {{0, {.pickup = {{1, 0}, {0, 5}}, .dropoff = {{5, 0}}}}}};
  auto& vehicle = day.setting.vehicles[0];
  const bool is_feasible = GENERATE(false, true);
  SECTION("the end depot opens after the duration limit") {
    vehicle.max_duration = 30;
    day.setting.depots[0].window.earliest = is_feasible ? 25 : 100;
  }
  SECTION("a battery without drain is below its final level") {
    vehicle.battery = {.capacity = 10, .level = 5, .final_level = is_feasible ? 5.0 : 6.0};
  }
  const auto log = rc::simulate(day, rc::batch_policy<rc::euclidean>());
  CHECK(log.served() == (is_feasible ? 1U : 0U));
  CHECK(test::faults_of_run(day, log) == test::no_faults);
}

}  // namespace pooling_kernel_agreement
