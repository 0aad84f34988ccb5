// Random days for dispatch policies, and an independent replay of what they did.
#pragma once

#include <string>

#include "routecast/dispatch/simulate.hpp"
#include "routecast/metric/planar.hpp"
#include "support/problems.hpp"

namespace test {

/// Replays a run through the plan checker, as if it had been planned in advance.
inline std::string faults_of_run(const rc::scenario<rc::euclidean>& scenario,
                                 const rc::run_log<rc::point>& log) {
  rc::problem<rc::euclidean> problem = scenario.setting;
  rc::plan plan;
  std::string faults;
  for (const auto& [time, request] : scenario.bookings) {
    if (!log.replies[problem.requests.size()].accepted) plan.unserved.push_back({problem.requests.size()});
    problem.requests.push_back(request);
  }
  for (const auto& driven : log.vehicles) {
    if (driven.size() == 1) continue;
    rc::planned_route& route = plan.routes.emplace_back(driven[0].vehicle);
    for (std::size_t k = 0; k < driven.size(); ++k) {
      rc::stop stop = driven[k].stop;
      const double leg = k == 0 ? 0 : problem.travel(driven[k - 1].place, driven[k].place);
      if (k == 1)
        route.stops[0].begin = std::min(stop.begin - leg, problem.vehicles[route.vehicle].latest_start);
      if (stop.kind == rc::stop_kind::pickup && stop.begin - leg < scenario.bookings[stop.id].time - 1e-6)
        faults += "set off before the booking; ";
      if (stop.kind == rc::stop_kind::move) {  // to the checker, a station that gives nothing
        stop = {rc::stop_kind::charge, problem.stations.size(), stop.begin};
        problem.stations.push_back({driven[k].place});
      }
      route.stops.push_back(stop);
    }
  }
  plan.objective = rc::check(problem, plan).objective;
  return faults + test::faults(problem, plan);
}

inline rc::scenario<rc::euclidean> random_day(rc::random_engine& random) {
  const auto somewhere = [&] { return rc::point{random.uniform(0, 15), random.uniform(0, 15)}; };
  rc::scenario<rc::euclidean> day{{.depots = {{somewhere(), {0, 600}}}, .weights = {0.75, 0.25}}};
  day.setting.stations = {{.place = somewhere(), .rate = 2, .plugs = 1},
                          {.place = somewhere(), .rate = 5, .window = {50, 300}, .service = 1, .plugs = 1}};
  for (int v = 0; v < 4; ++v) {
    auto& vehicle = day.setting.vehicles.emplace_back(somewhere(), rc::load{3, 1});
    vehicle.shift = {random.uniform(0, 50), random.uniform(300, 700)};
    if (random.chance(0.8)) vehicle.battery = {.capacity = 70, .drain = 1};
    if (random.chance(0.4)) vehicle.end_depots = {0};
    if (random.chance(0.3)) vehicle.max_duration = 250;
  }
  for (double now = 0; now < 400;) {
    const double opens = now + (random.chance(0.2) ? random.uniform(0, 60) : 0);
    day.bookings.push_back({now,
                            {{somewhere(), {opens, opens + 20}, 0.5},
                             {somewhere(), {}, 0.5},
                             {1, random.chance(0.2) ? 1 : 0},
                             30}});
    now += random.chance(0.1) ? 0 : 6 * random.exponential();
  }
  return day;
}

}  // namespace test
