// What `simulate` does under any metric.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "batch_flags.hpp"
#include "report_flags.hpp"
#include "road_flags.hpp"
#include "routecast/dispatch.hpp"
#include "routecast/guide/city_history.hpp"
#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "routecast/io/run_json.hpp"
#include "routecast/io/selector_file.hpp"
#include "service_flags.hpp"

namespace cli {

struct simulate_flags {
  common_flags common;
  service_flags service;
  road_flags roads;
  batch_flags batch;
  report_flags report;
  std::string trips;
  std::string policy = "lookahead";
  std::string model;
  std::optional<std::size_t> iterations;
  bool may_decline = false;
};

/// Returns the summary of a run for the terminal.
std::string format_summary(const simulate_flags& flags, const rc::service_terms& terms,
                           const rc::run_summary& summary);

/// Runs `simulate` on the network that `flags.roads` names.
void simulate_on_roads(const simulate_flags& flags, const rc::trip_file& file,
                       const rc::service_terms& terms);

/// Dispatches `scenario` under the policy of `flags`. `get_place(lat_lon)` converts the positions of a model.
template <rc::Metric M>
rc::run_log<typename M::place> replay_scenario(const rc::scenario<M>& scenario,
                                               const rc::service_terms& terms, const simulate_flags& flags,
                                               auto get_place, rc::batch_report& batches) {
  progress_bar bar;
  const auto show_progress = [&](std::size_t answered_count) {
    bar.show(answered_count, scenario.bookings.size(), "dispatching");
  };
  const auto run_policy = [&](auto policy) {
    return rc::simulate(scenario, std::move(policy), flags.common.seed, show_progress);
  };
  if (flags.policy == "lookahead") {
    const auto model = flags.model.empty() ? rc::lookahead_model{} : rc::load_lookahead(flags.model);
    rc::lookahead_options options{.may_decline = flags.may_decline, .weights = model.weights};
    options.iterations = flags.iterations.value_or(options.iterations);
    return run_policy(
        rc::lookahead_policy(options, rc::demand_from(model.history, terms, scenario.setting, get_place)));
  }
  if (flags.may_decline)
    throw rc::input_error("policy {} never declines; --may-decline needs lookahead", flags.policy);
  rc::live_budget budget;
  budget.iterations = flags.iterations.value_or(budget.iterations);
  if (flags.policy == "plns")
    return run_policy(rc::plns_policy(
        flags.model.empty() ? rc::shipped_selector() : rc::read_selector(flags.model), budget));
  if (flags.policy == "rate")
    return run_policy(flags.model.empty() ? rc::rate_policy(budget)
                                          : rc::rate_policy(rc::read_rates(flags.model), budget));
  if (!flags.model.empty()) throw rc::input_error("policy {} takes no --model", flags.policy);
  if (flags.policy == "batch") return run_policy(flags.batch.make_policy<M>(batches));
  if (flags.policy == "greedy") return run_policy(rc::greedy_policy{});
  return flags.policy == "random" ? run_policy(rc::random_policy(budget))
                                  : run_policy(rc::alns_policy(budget));
}

/// Dispatches `scenario`, which holds the trips of `file`, and writes every output with `notes`.
template <rc::Metric M>
void simulate_scenario(const simulate_flags& flags, const rc::trip_file& file, const rc::service_terms& terms,
                       const rc::scenario<M>& scenario, auto get_place, std::vector<std::string> notes = {},
                       const std::optional<rc::road_metric>& roads = {}) {
  rc::batch_report batches;
  const auto log = replay_scenario(scenario, terms, flags, get_place, batches);
  const rc::run_summary summary = rc::summarise(scenario, log);
  notes.insert_range(notes.begin(), file.get_notes());
  if (terms.stations.empty() && summary.flat_batteries > 0 && summary.served < summary.requests) {
    notes.push_back(fmt::format(
        "The battery ran out on {} of {} vehicles, and with no stations they could not charge, so riders "
        "were refused. Give --stations, or a larger --battery.",
        summary.flat_batteries, terms.vehicles));
  }
  flags.common.write(rc::run_to_json(file.trips, log, summary, notes));
  if (flags.report.is_requested()) {
    rc::report_names names;
    for (const rc::trip& trip : file.trips) names.requests.push_back(trip.id);
    rc::report_data report = rc::report_of(scenario, log, names);
    report.clock = file.clock;
    report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
    flags.report.write(std::move(report), flags.trips, "Dispatched live under the policy " + flags.policy,
                       roads);
  }
  // The summary goes wherever the run does not.
  std::FILE* const stream = flags.common.out.empty() ? stderr : stdout;
  fmt::print(stream, "{}{}", format_summary(flags, terms, summary), flags.batch.readable(batches));
  for (const std::string& note : notes) fmt::print(stream, "{}\n", note);
}

}  // namespace cli
