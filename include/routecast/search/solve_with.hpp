#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include "routecast/model/validate.hpp"
#include "routecast/route/electric_route.hpp"
#include "routecast/route/pickup_delivery_route.hpp"
#include "routecast/route/simplest_route.hpp"
#include "routecast/search/construct.hpp"
#include "routecast/search/search_team.hpp"
#include "routecast/search/to_plan.hpp"
#include "routecast/search/warm_start.hpp"

namespace routecast {

/// The steps common to every solve: validation, construction, threads, and writing the plan. `strategy(team)`
/// improves the first solution, and leaves the result with any of the team's workers.
template <class R, Metric M, class Rules, class Watch, class Strategy>
plan solve_with(const problem<M>& problem, const Rules& rules, const solve_options& options, Watch& observer,
                const Strategy& strategy) {
  // Writing the plan takes about this long, and counts against the time limit too.
  const seconds write_time(2e-6 * static_cast<double>(problem.requests.size()));
  const deadline until(std::max(options.time_limit - write_time, options.time_limit / 2), options.stop_token);
  validator("options").require_limit("time_limit", options.time_limit.count());
  validate(problem);
  // Only loading a warm start reads too few travel times to justify a table.
  const bool only_loads_warm_start = options.warm_start != nullptr && options.iterations == 0;
  const instance instance(
      problem, only_loads_warm_start ? seconds(0) : until.remaining() / (detail::Expensive<M> ? 2 : 4));
  solution<R, M, Rules> start(instance, rules);
  std::vector<request_id> rejected;
  if (options.warm_start != nullptr) rejected = load_warm_start(start, *options.warm_start);
  random_engine random(options.seed, 0);
  construct(start, until, random);

  search_team team(std::move(start), options, until, observer);
  if (instance.request_count() > 0 && !team.done()) strategy(team);
  plan result = to_plan(team.best());
  result.rejected_from_warm_start = std::move(rejected);
  return result;
}

}  // namespace routecast
