// Live dispatch, and the training that runs a fleet.
#include "job.hpp"
#include "routecast/dispatch.hpp"
#include "routecast/guide/city_history.hpp"
#include "routecast/guide/labelling.hpp"
#include "routecast/guide/live_states.hpp"
#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_learning.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "routecast/guide/tune_lookahead.hpp"
#include "routecast/io/report.hpp"
#include "routecast/io/run_json.hpp"
#include "routecast/io/state_json.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/pooling.hpp"
#include "routecast/pooling/fit_screen.hpp"

namespace bench {
namespace {

using city_scenario = rc::scenario<rc::great_circle>;

/// From a file of trips, a file of stations and a number of vehicles.
struct city {
  explicit city(const words& given)
      : trips(rc::read_trips(rc::read_file(given.at(0)), given[0]).trips),
        terms{.vehicles = std::stoul(given.at(2)),
              .stations = rc::read_stations(rc::read_file(given[1]), given[1])},
        whole(rc::make_scenario(trips, terms)) {}

  std::vector<city_scenario> short_scenarios() const {
    constexpr std::size_t length = 20;
    std::vector<city_scenario> parts;
    for (std::size_t first = 0; first < trips.size(); first += length)
      parts.push_back(rc::make_scenario(rc::run_of(trips, first, length), terms));
    return parts;
  }

  std::vector<rc::trip> trips;
  rc::service_terms terms;
  city_scenario whole;
};

double time_policy(const words& given) {
  const city town(given);
  const std::string& name = given.at(3);
  const auto with = [&](const auto& policy) {
    return seconds_each([&] { return rc::simulate(town.whole, policy); });
  };
  if (name == "greedy") return with(rc::greedy_policy{});
  if (name == "random") return with(rc::random_policy());
  if (name == "alns") return with(rc::alns_policy());
  if (name == "plns") return with(rc::plns_policy());
  if (name == "rate") return with(rc::rate_policy());
  if (name == "lookahead") return with(rc::lookahead_policy<rc::great_circle>{});
  if (name == "batch") return with(rc::batch_policy<rc::great_circle>{});
  throw rc::input_error("there is no policy {}", name);
}

/// Of every ten bookings, one is cancelled and one comes with a van's delay. A tenth of the fleet breaks
/// down.
std::vector<rc::timed_event<rc::lat_lon>> disruptions_of(const city& town) {
  rc::random_engine random(1);
  std::vector<rc::timed_event<rc::lat_lon>> events;
  for (rc::request_id r = 0; r < town.trips.size(); ++r) {
    const double time = town.trips[r].booked;
    const rc::vehicle_id v = random.below(town.terms.vehicles);
    if (r % 10 == 1) events.push_back({time, rc::cancellation{r}});
    if (r % 10 == 3) events.push_back({time, rc::delay{v, 5}});
    if (random.below(10 * town.trips.size()) < town.terms.vehicles)
      events.push_back({time, rc::breakdown<rc::lat_lon>{v}});
  }
  return events;
}

double time_disruptions(const words& given) {
  const city town(given);
  const auto events = disruptions_of(town);
  return seconds_each([&] { return rc::simulate(town.whole, events, rc::greedy_policy{}); });
}

double time_disrupted_report(const words& given) {
  const city town(given);
  const auto events = disruptions_of(town);
  const auto log = rc::simulate(town.whole, events, rc::greedy_policy{});
  return seconds_each([&] { return rc::report_of(town.whole, events, log); });
}

/// A job that times `work(town, log)` on a run.
auto on_run(auto work) {
  return [=](const words& given) {
    const city town(given);
    const auto log = rc::simulate(town.whole, rc::greedy_policy{});
    return seconds_each([&] { return work(town, log); });
  };
}

/// With the whole town booked in advance, so that every request is open.
double time_state(const words& given) {
  const city town(given);
  rc::dispatcher live(town.whole.setting, rc::greedy_policy{});
  for (const auto& booking : town.whole.bookings) live.book(booking.request);
  const auto save = [&] { return rc::state_to_json(live).dump(); };
  if (given.at(3) == "save") return seconds_each(save);
  const std::string text = save();
  return seconds_each(
      [&] { return rc::state_from_json(text, "state", town.whole.setting, rc::greedy_policy{}); });
}

double time_labelling(const words& given) {
  const auto scenarios = city(given).short_scenarios();
  return seconds_each([&] {
    std::vector<rc::labelled_row> rows;
    for (std::size_t index = 0; index < scenarios.size(); ++index) {
      const rc::label_options options{.trials = 1, .count_unchanged = true, .every = 5};
      rc::simulate(scenarios[index], rc::search_policy{rc::labelling_search{rc::classic_search(rc::uniform{}),
                                                                            &rows, index, options},
                                                       {.iterations = 10}});
    }
    return rows;
  });
}

double time_rate_training(const words& given) {
  const auto scenarios = city(given).short_scenarios();
  const auto operators = rc::wide_search(rc::uniform{});
  return seconds_each([&] {
    rc::rate_samples samples(operators.destroy.size, operators.repair.size);
    rc::random_engine random(1);
    auto search = rc::wide_search(rc::rate_recorder(samples));
    for (const city_scenario& scenario : scenarios)
      rc::for_each_live_state(scenario,
                              [&](auto state) { search.improve(state, rc::iteration_limit{20}, random); });
    return samples.fit();
  });
}

double time_tuning(const words& given) {
  const city town(given);
  std::vector<city_scenario> episodes;
  rc::add_episodes(town.trips, town.terms, episodes);
  const rc::tuning_options options{.trials = std::stoul(given.at(3))};
  return seconds_each([&] { return rc::tune_lookahead<rc::great_circle>(episodes, {}, options); });
}

double time_screen_labels(const words& given) {
  const city town(given);
  return seconds_each([&] {
    rc::screen_examples examples;
    examples.add(town.whole, 10 * town.trips.size());
    return examples.rows();
  });
}

}  // namespace

job_list dispatch_jobs() {
  return {{"simulate", time_policy},
          {"disruptions", time_disruptions},
          {"write-run", on_run([](const city& town, const auto& log) {
             return rc::run_to_json(town.trips, log, rc::summarise(town.whole, log));
           })},
          {"report-run", on_run([](const city& town, const auto& log) {
             return rc::report_to_html(rc::report_of(town.whole, log));
           })},
          {"report-disruptions", time_disrupted_report},
          {"state", time_state},
          {"label", time_labelling},
          {"train-rates", time_rate_training},
          {"train-dispatch", time_tuning},
          {"screen", time_screen_labels}};
}

}  // namespace bench
