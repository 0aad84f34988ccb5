// Exact and predicted costs of one vehicle's routes.
#include "job.hpp"
#include "routecast/cost/exact_batch.hpp"
#include "routecast/cost/searched_route.hpp"
#include "routecast/io/lp_file.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/io/tsppd.hpp"
#include "routecast/predict.hpp"

namespace bench {
namespace {

double time_costs(const words& given) {
  const auto sets = rc::read_request_sets(rc::read_file(given.at(0)), given[0]).sets;
  if (given.at(1) == "lp") return seconds_each([&] { return rc::route_as_lp(sets.at(0), rc::euclidean{}); });
  if (given[1] == "exact")
    return seconds_each(
        [&] { return rc::exact_routes(sets, rc::euclidean{}, {.threads = 1, .with_stops = false}); });
  return seconds_each([&] {
    double sum = 0;
    for (const auto& set : sets) sum += rc::predict_cost.learned(set, rc::euclidean{}).cost;
    return sum;
  });
}

double time_tsppd(const words& paths) {
  const rc::tsppd_instance file = rc::read_tsppd(rc::read_file(paths.at(0)), paths[0]);
  return seconds_each([&] {
    return rc::within_exact_limit(file.orders.size())
               ? rc::exact_route(file.orders, file.times, {.start = file.start, .end = file.end})
               : rc::searched_route(file.orders, file.times, {file.start, file.end}, {2000});
  });
}

}  // namespace

job_list cost_jobs() { return {{"cost", time_costs}, {"solve-tsppd", time_tsppd}}; }

}  // namespace bench
