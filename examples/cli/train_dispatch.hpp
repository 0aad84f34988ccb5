// Kept in the unit of `simulate`, so that the look-ahead policy is compiled once.
#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "routecast/guide/city_history.hpp"
#include "routecast/guide/tune_lookahead.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "service_flags.hpp"

namespace cli {

struct train_dispatch_flags {
  common_flags common{.threads = 0};
  service_flags service;
  std::vector<std::string> days;
  rc::tuning_options tuning;
};

using city_episodes = std::vector<rc::scenario<rc::great_circle>>;

inline double mean_share_served(const city_episodes& episodes, const rc::lookahead_weights& weights,
                                const rc::tuning_options& tuning) {
  std::vector<double> shares(std::max<std::size_t>(1, tuning.trials / 8));
  rc::parallel_for(shares.size(), tuning.threads, [&](std::size_t run, std::size_t /*worker*/) {
    const rc::lookahead_options options{
        .iterations = tuning.iterations, .may_decline = run % 3 == 2, .weights = weights};
    shares[run] = rc::share_served(episodes[run % episodes.size()], options, run);
  });
  return std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size());
}

inline void run_train_dispatch(const train_dispatch_flags& flags) {
  const rc::service_terms terms = flags.service.terms();
  std::vector<rc::trip> all_trips;
  city_episodes episodes;
  for (const std::string& path : flags.days) {
    const auto trips = flags.service.trips(path);
    rc::add_episodes(trips, terms, episodes);
    all_trips.insert(all_trips.end(), trips.begin(), trips.end());
  }
  rc::lookahead_model model{.histogram = rc::aggregate_trips(all_trips)};
  model.history = rc::sample_trips(model.histogram);

  // Episodes come in pairs on the same trips. Every fourth pair is held out.
  city_episodes train;
  city_episodes held_out;
  for (std::size_t k = 0; k < episodes.size(); ++k)
    (k / 2 % 4 == 3 ? held_out : train).push_back(std::move(episodes[k]));
  rc::tuning_options tuning = flags.tuning;
  tuning.seed = flags.common.seed;
  tuning.threads = flags.common.threads;
  if (held_out.empty() || tuning.trials == 0) {
    fmt::print("weights not tuned: that takes trials, and four runs of at least 100 trips and 6 a vehicle\n");
  } else {
    progress_bar bar;
    const auto tuned = rc::tune_lookahead<rc::great_circle>(
        train, {}, tuning, [&](std::size_t done) { bar.show(done, tuning.trials, "tuning"); });
    const double before = mean_share_served(held_out, {}, tuning);
    const double after = mean_share_served(held_out, tuned, tuning);
    if (after > before) model.weights = tuned;
    fmt::print(
        "on held-out runs the default weights serve {:.2f}% and the tuned ones {:.2f}%; keeping the {}\n",
        100 * before, 100 * after, after > before ? "tuned" : "default");
    for (const auto& [name, member] : rc::lookahead_weight_names)
      fmt::print("  {:<14}{:.3g}\n", name, model.weights.*member);
  }
  if (!write_output(flags.common.out, [&](const std::string& path) { rc::save_lookahead(path, model); }))
    return;
  std::size_t counted_trips = 0;
  for (const rc::trip_cell& cell : model.histogram.cells) counted_trips += cell.trip_count;
  fmt::print("{}: weights, and {} of {} trips counted in {} cells of at least {} trips each\n",
             flags.common.out, counted_trips, all_trips.size(), model.histogram.cells.size(),
             rc::trip_histogram::min_trip_count);
}

inline void add_train_dispatch(CLI::App& app) {
  auto [command, flags] = add_command<train_dispatch_flags>(
      app, "train-dispatch", "Fit the look-ahead policy to a city's earlier trips", run_train_dispatch);
  add_input(command, "days", flags.days, "Trip files")->required();
  add_count(command, "--trials", flags.tuning.trials, "Of tuning; each runs one episode twice", 0);
  flags.service.add_to(command);
  flags.common.add_to(command, "The model file to write");
}

}  // namespace cli
