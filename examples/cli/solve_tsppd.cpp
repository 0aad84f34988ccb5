#include "solve_tsppd.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report_flags.hpp"
#include "routecast/cost/exact.hpp"
#include "routecast/cost/searched_route.hpp"
#include "routecast/io/tsppd_plan.hpp"
#include "signals.hpp"

namespace {

rc::problem_file as_fleet_of_one(const rc::tsppd_instance& instance) {
  const std::size_t size = instance.labels.size();
  std::vector<double> times(size * size);
  for (std::size_t cell = 0; cell < times.size(); ++cell)
    times[cell] = cell / size == cell % size ? 0 : instance.times(cell / size, cell % size);
  rc::problem_file file{{rc::matrix(size, std::move(times))}};
  file.problem.vehicles = {{.start = instance.start, .end_depots = {0}, .drives_when_unused = true}};
  file.problem.depots = {{instance.end}};
  file.depots.add(instance.labels[instance.end]);
  for (const auto& order : instance.orders) {
    file.problem.requests.push_back({{order.pickup}, {order.dropoff}});
    file.requests.add(instance.labels[order.pickup]);
  }
  return file;
}

}  // namespace

bool cli::is_tsppd(std::string_view text) { return rc::looks_like_tsppd(text); }

void cli::solve_tsppd(std::string_view text, const std::string& source, const common_flags& flags,
                      const report_flags& report, rc::seconds time_limit, std::size_t iterations) {
  const rc::tsppd_instance instance = rc::read_tsppd(text, source);
  const auto& [labels, times, orders, start, end] = instance;
  report.check(orders.size());
  const bool proven = rc::within_exact_limit(orders.size());
  if (!proven && iterations == rc::unlimited && time_limit.count() == rc::infinity) {
    iterations = std::min<std::size_t>(200'000, 10'000'000 / orders.size());
  }
  // The exact solver has no route until it ends, so it runs to completion after an interrupt.
  const std::stop_token interrupt = defer_interrupts();
  const rc::costed_route route = proven ? rc::exact_route(orders, times, {.start = start, .end = end})
                                        : rc::searched_route(orders, times, {start, end},
                                                             {iterations, time_limit, flags.seed, interrupt});
  if (!proven) report_interrupted_search();
  if (route.cost == rc::infinity)
    throw rc::input_error("{}: its weights differ too much in size to be summed", source);

  std::vector<std::size_t> places{start};
  std::vector<rc::stop> planned{{rc::stop_kind::start}};
  for (const auto [order, pickup] : route.stops) {
    places.push_back(pickup ? orders[order].pickup : orders[order].dropoff);
    planned.push_back({pickup ? rc::stop_kind::pickup : rc::stop_kind::dropoff, order});
  }
  places.push_back(end);
  planned.push_back({rc::stop_kind::end});
  using json = nlohmann::ordered_json;
  json stops = json::array();
  double clock = 0;
  for (std::size_t at = 0; at < places.size(); ++at) {
    clock += at > 0 ? times(places[at - 1], places[at]) : 0;
    stops.push_back({{"node", labels[places[at]]}, {"begin", clock}});
    planned[at].begin = clock;
  }
  const json plan{{"version", rc::tsppd_plan_version},
                  {"objective", route.cost},
                  {"proven_optimal", proven},
                  {"unserved", json::array()},
                  {"routes", json::array({{{"vehicle", 0}, {"stops", stops}}})}};
  flags.write(plan.dump(1, ' ', false, json::error_handler_t::replace) + '\n');
  if (!report.is_requested()) return;
  const rc::problem_file fleet = as_fleet_of_one(instance);
  report.write(rc::report_of(fleet.problem, {route.cost, {{0, planned}}},
                             {.requests = fleet.requests.all(), .places = labels}),
               source, proven ? "Proven optimal" : "Planned in advance");
}

std::pair<rc::problem_file, rc::plan> cli::read_tsppd_with_plan(std::string_view text,
                                                                const std::string& source,
                                                                const std::string& plan_path) {
  const rc::tsppd_instance instance = rc::read_tsppd(text, source);
  return {as_fleet_of_one(instance), rc::plan_from_json(rc::read_file(plan_path), instance, plan_path)};
}
