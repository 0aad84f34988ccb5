
#include "commands.hpp"
#include "label_command.hpp"
#include "routecast/guide/live_states.hpp"
#include "routecast/guide/rate_learning.hpp"
#include "routecast/guide/train_selector.hpp"
#include "routecast/guide/wide_search.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/io/selector_file.hpp"

namespace cli {
namespace {

// The operators of classic_search, in its order.
constexpr std::array destroy_names{"worst", "random", "Shaw"};
constexpr std::array repair_names{"greedy", "regret-2", "regret-3"};

std::string pair_name(std::size_t pair) {
  return fmt::format("{}, {}", destroy_names[pair / repair_names.size()],
                     repair_names[pair % repair_names.size()]);
}

struct train_selector_flags {
  common_flags common{.threads = 0};
  std::vector<std::string> labels;
  std::vector<std::size_t> trees{20, 60};
  std::vector<std::size_t> depths{6, 16};
  std::string header;
};

void print_selector_report(std::span<const rc::pair_training> pairs,
                           const std::vector<std::string>& features) {
  fmt::print(
      "| Pair | Operators | Rows | Trees | Depth | Features a split | Least rows to split "
      "|\n|---|---|---|---|---|---|---|\n");
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    const rc::forest_options& best = pairs[pair].settings;
    fmt::print("| {} | {} | {} | {} | {} | {} | {} |\n", pair, pair_name(pair), pairs[pair].rows, best.trees,
               best.max_depth, best.max_features, best.min_split);
  }
  fmt::print(
      "\n| Pair | Random split: MAE | RMSE | R² | rRMSE | By scenario: MAE | RMSE | R² | rRMSE "
      "|\n|---|---|---|---|---|---|---|---|---|\n");
  const auto cells = [](const rc::scores& it) {
    return fmt::format("{:.2f} | {:.2f} | {:.1f}% | {:.0f}%", it.mae, it.rmse, 100 * it.r2,
                       100 * it.relative_rmse);
  };
  for (std::size_t pair = 0; pair < pairs.size(); ++pair)
    fmt::print("| {} | {} | {} |\n", pair, cells(pairs[pair].random_split),
               cells(pairs[pair].scenario_split));
  std::multimap<double, std::string_view, std::greater<>> ranked;
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    double sum = 0;
    for (const rc::pair_training& pair : pairs) sum += pair.importances[feature];
    ranked.emplace(sum / static_cast<double>(pairs.size()), features[feature]);
  }
  fmt::print("\n| Feature | Mean importance |\n|---|---|\n");
  for (const auto& [share, name] : ranked) fmt::print("| {} | {:.1f}% |\n", name, 100 * share);
}

/// Single precision halves the length of a header.
std::vector<double> shortened(std::vector<double> numbers) {
  for (double& number : numbers) number = static_cast<float>(number);
  return numbers;
}

void run_train_selector(const train_selector_flags& flags) {
  constexpr std::size_t pair_count = destroy_names.size() * repair_names.size();
  const std::vector<std::string> features = rc::published_features::names();
  std::vector<rc::labelled_row> rows;
  for (const std::string& file : flags.labels)
    std::ranges::move(rc::read_labels(rc::read_file(file), file, features, pair_count),
                      std::back_inserter(rows));
  const rc::selector_training options{
      .settings = rc::selector_grid(flags.trees, flags.depths, flags.common.seed),
      .seed = flags.common.seed,
      .threads = flags.common.threads};
  std::vector<rc::pair_training> pairs;
  std::vector<rc::forest> forests;
  for (progress_bar bar; pairs.size() < pair_count;) {
    bar.show(pairs.size(), pair_count, pair_name(pairs.size()));
    pairs.push_back(rc::train_pair(rows, pairs.size(), options));
    forests.push_back(std::move(pairs.back().model));
    forests.back().values = shortened(forests.back().values);
  }
  write_output(flags.common.out, [&](const std::string& path) { rc::write_selector(path, forests); });
  if (!flags.header.empty()) {
    rc::model_header header("routecast::shipped_forests", features,
                            "Made by routecast train-selector: see docs/predictive-lns.md.");
    for (std::size_t pair = 0; pair < pair_count; ++pair)
      header.add(rc::pair_model_name(pair), forests[pair]);
    write_output(flags.header, header.text());
  }
  print_selector_report(pairs, features);
}

void add_train_selector(CLI::App& app) {
  auto [command, flags] = add_command<train_selector_flags>(
      app, "train-selector", "Fit the nine forests of the plns policy to labels", run_train_selector);
  add_input(command, "labels", flags.labels, "Files that label or merge-labels wrote")->required();
  add_count(command, "--trees", flags.trees, "Numbers of trees to try", 1, 10'000);
  add_count(command, "--depths", flags.depths, "Depths to try", 1, 10'000);
  add_output(command, "--header", flags.header, "Also write the forests as a C++ header");
  flags.common.add_to(command, "The model file");
}

struct train_rates_flags {
  common_flags common;
  scenario_flags trips;
  std::size_t rounds = 5;
  std::size_t iterations = 60;
  std::string header;
};

void run_train_rates(const train_rates_flags& flags) {
  const auto scenarios = flags.trips.scenarios();
  const auto operators = rc::wide_search(rc::uniform{});
  rc::rate_samples samples(operators.destroy.size, operators.repair.size);
  rc::random_engine random(flags.common.seed);
  std::size_t done = 0;
  for (std::size_t round = 0; round < flags.rounds; ++round) {
    progress_bar bar;
    auto search = rc::wide_search(rc::rate_recorder(samples));
    for (const auto& scenario : scenarios) {
      rc::for_each_live_state(scenario, [&](auto solution) {
        search.improve(solution, rc::iteration_limit{flags.iterations}, random);
      });
      bar.show(++done, flags.rounds * scenarios.size(), "timing moves");
    }
  }
  if (samples.size() == 0)
    throw rc::input_error("no vehicle can reach any of the trips, so there is nothing to learn from");
  const rc::rate_model model = samples.fit();
  write_output(flags.common.out, [&](const std::string& path) { rc::write_rates(path, model); });
  if (!flags.header.empty()) {
    rc::model_header header("routecast::shipped_rates",
                            {rc::search_phase::names.begin(), rc::search_phase::names.end()},
                            "Made by routecast train-rates: see docs/predictive-lns.md.");
    write_output(flags.header, header.add_numbers("factors", shortened(model.factors)).text());
  }
  fmt::print("Fitted {} factors to {} iterations\n", model.factors.size(), samples.size());
}

void add_train_rates(CLI::App& app) {
  auto [command, flags] = add_command<train_rates_flags>(
      app, "train-rates", "Learn which moves improve a live plan most per microsecond", run_train_rates);
  flags.trips.add_to(command);
  add_count(command, "--rounds", flags.rounds, "Passes over the trips, each guided by those before", 1, 1000);
  add_count(command, "--iterations", flags.iterations, "Iterations of each search", 1, 1'000'000);
  add_output(command, "--header", flags.header, "Also write the model as a C++ header");
  flags.common.add_to(command, "The model file");
  command.get_option("--threads")->description("Has no effect: moves are timed on one thread");
}

}  // namespace

void add_selector_commands(CLI::App& app) {
  add_label(app);
  add_merge_labels(app);
  add_train_selector(app);
  add_train_rates(app);
}

}  // namespace cli
