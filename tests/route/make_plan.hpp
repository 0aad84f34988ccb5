#pragma once

#include <vector>

#include "routecast/route/electric_route.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace test {

/// The routes as the evaluator schedules them, at the cost that they claim.
inline rc::plan make_plan(const rc::instance<rc::matrix>& instance,
                          const std::vector<rc::electric_route>& routes) {
  rc::plan plan;
  for (const auto& route : routes) {
    const auto schedule =
        rc::route_evaluator(instance)(route.vehicle(), route.path(instance), route.sites().charges);
    REQUIRE(schedule.feasible());
    plan.objective += route.cost();
    plan.routes.push_back({route.vehicle(), schedule.stops});
  }
  return plan;
}

}  // namespace test
