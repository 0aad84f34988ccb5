// `cost` and `train-cost`.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "command.hpp"
#include "commands.hpp"
#include "routecast/cost/exact_batch.hpp"
#include "routecast/cost/fit.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/io/lp_file.hpp"
#include "routecast/io/predictor_file.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/predict.hpp"

namespace {

using planar_set = std::vector<rc::ride<rc::point>>;

/// Either metric in one type, so that the solvers are compiled once.
struct planar_metric {
  bool grid = false;
  double operator()(rc::point from, rc::point to) const {
    return grid ? rc::manhattan{}(from, to) : rc::euclidean{}(from, to);
  }
};

struct set_file_flags {
  std::string path;
  std::string metric = "euclidean";

  CLI::Option* add_to(CLI::App& command) {
    cli::add_setting(command, "--metric", metric, "How far apart the file's places are")
        ->check(CLI::IsMember({"euclidean", "manhattan"}));
    return cli::add_input(command, "SETS", path, "CSV with the columns set,ox,oy,dx,dy");
  }

  planar_metric travel() const { return {metric == "manhattan"}; }

  rc::named_sets read(std::size_t most_requests, std::string_view purpose) const {
    rc::named_sets file = rc::read_request_sets(rc::read_file(path), path);
    for (std::size_t index = 0; index < file.sets.size(); ++index) {
      if (file.sets[index].size() <= most_requests) continue;
      throw rc::limit_error("{}:{}: set \"{:.80}\" has {} requests; the limit for {} is {}", path,
                            file.lines[index], file.names[index], file.sets[index].size(), purpose,
                            most_requests);
    }
    return file;
  }
};

struct cost_command {
  cli::common_flags common;
  set_file_flags input;
  std::string method = "auto";
  std::string model;
  bool mark_calibrated = false;
  bool as_lp = false;

  void add_to(CLI::App& command) {
    input.add_to(command)->required();
    cli::add_setting(command, "--method", method, "auto is exact up to 6 requests, and learned above")
        ->check(CLI::IsMember({"auto", "exact", "learned"}));
    cli::add_input(command, "--model", model, "A file from train-cost, in place of the shipped model");
    command.add_flag("--mark-calibrated", mark_calibrated,
                     "Add a column: 1 where the interval is the model's");
    command.add_flag("--lp", as_lp, "Write the file's one set as an integer program for GLPK or CBC instead");
    common.add_to(command);
  }

  void run() const {
    if (as_lp) return write_lp();
    if (model.empty()) return run_with(rc::predict_cost);
    const auto loaded = rc::load_predictor<rc::network>(model, rc::predict_cost.features);
    const auto& [scaling, hidden, weights, function, center, scale] = loaded.model;
    run_with({loaded.features,
              {{scaling.center, scaling.scale}, hidden, weights, function, center, scale},
              loaded.calibration});
  }

 private:
  using predictor = decltype(rc::predict_cost);

  void write_lp() const {
    const auto sets = input.read(rc::max_lp_stops / 2, "--lp").sets;
    if (sets.size() != 1) throw rc::input_error("{}: --lp takes one set, not {}", input.path, sets.size());
    common.write(rc::route_as_lp(sets[0], input.travel()));
  }

  void run_with(predictor& predict) const {
    const bool exact = method == "exact";
    if (exact && !predict.predicts_optimum())
      throw rc::input_error("{}: predicts custom labels, which --method exact cannot compute", model);
    // The search that takes over from the model finds the unconstrained optimum, not custom labels.
    const std::size_t max_estimated_requests =
        predict.predicts_optimum() ? rc::max_searched_requests : rc::max_predicted_requests;
    const rc::named_sets file = input.read(exact ? rc::max_exact_requests : max_estimated_requests,
                                           exact ? "--method exact" : "an estimate");
    std::vector<rc::cost_estimate> estimates(file.sets.size());
    cli::progress_bar bar;
    // In blocks, so that the bar moves; a block of exact sets is large enough to pay for its table.
    const std::size_t block = (exact ? 512 : 4096) * rc::thread_count(common.threads);
    for (std::size_t done = 0; done < estimates.size(); done += block) {
      bar.show(done, estimates.size(), "costing");
      const std::size_t count = std::min(block, estimates.size() - done);
      estimate(predict, std::span(file.sets).subspan(done, count), std::span(estimates).subspan(done, count));
    }
    common.write(rc::write_cost_estimates(file.names, estimates, mark_calibrated));

    const auto outside = [](const rc::cost_estimate& estimate) {
      return !estimate.exact && !estimate.calibrated;
    };
    if (const auto first = std::ranges::find_if(estimates, outside); first != estimates.end()) {
      fmt::print(stderr,
                 "routecast: {} of {} sets, first \"{:.80}\", are outside what the model was calibrated for; "
                 "their lower and upper are proven bounds\n",
                 std::ranges::count_if(estimates, outside), estimates.size(),
                 file.names[static_cast<std::size_t>(first - estimates.begin())]);
    }
  }

  void estimate(predictor& predict, std::span<const planar_set> sets,
                std::span<rc::cost_estimate> estimates) const {
    const planar_metric travel = input.travel();
    const std::size_t exact_up_to = method == "exact" ? rc::unlimited
                                    : method == "auto" && predict.predicts_optimum()
                                        ? rc::max_quick_exact_requests
                                        : 0;
    std::vector<std::size_t> solved;
    std::vector<std::size_t> predicted;
    for (std::size_t index = 0; index < sets.size(); ++index)
      (sets[index].size() <= exact_up_to ? solved : predicted).push_back(index);

    const auto set_at = [&](std::size_t index) -> const planar_set& { return sets[index]; };
    const auto routes = rc::exact_routes(solved | std::views::transform(set_at), travel,
                                         {.threads = common.threads, .with_stops = false});
    for (std::size_t at = 0; at < solved.size(); ++at)
      estimates[solved[at]] = rc::cost_estimate::exactly(routes[at].cost);

    const rc::annealing_oracle search{{.steps = 5000, .seed = common.seed}};
    rc::parallel_for(predicted.size(), common.threads, [&](std::size_t at, std::size_t) {
      const planar_set& set = sets[predicted[at]];
      estimates[predicted[at]] =
          set.size() <= rc::max_predicted_requests ? predict.learned(set, travel) : search(set, travel);
    });
  }
};

struct train_cost_command {
  cli::common_flags common;
  set_file_flags input;
  rc::training_mix mix;
  std::vector<std::size_t> hidden{16};
  std::string name_space;

  void add_to(CLI::App& command) {
    CLI::Option* file = input.add_to(command);
    command.get_option("--metric")->needs(file);
    const auto add_generated = [&](const char* name, std::size_t& value, const char* help,
                                   std::int64_t most) {
      cli::add_count(command, name, value, help, 1, most)->excludes(file);
    };
    add_generated("--sets", mix.sets, "Sets to generate of each size; a tenth as many above 12 requests",
                  200'000);
    add_generated("--min-requests", mix.fewest_requests, "The smallest generated sets",
                  rc::max_predicted_requests);
    add_generated("--max-requests", mix.most_requests, "The largest generated sets",
                  rc::max_predicted_requests);
    cli::add_count(command, "--hidden", hidden, "Units in each hidden layer, such as 32,16", 1,
                   rc::max_model_width);
    command.add_option("--header", name_space, "Write a C++ header with the model in this namespace");
    common.add_to(command, "The model file to write");
  }

  void run() {
    mix.seed = common.seed;
    if (mix.fewest_requests > mix.most_requests)
      throw rc::input_error("--min-requests is above --max-requests");
    // Real sets differ from generated ones, so a 95% interval is calibrated on these with a point to spare.
    if (input.path.empty()) return train(rc::mixed_sets(mix), 0.96);
    train(own_sets(), 0.95);
  }

 private:
  using training_sets = decltype(rc::mixed_sets({}));

  /// In the generated sets' types, so that training is compiled once.
  training_sets own_sets() const {
    const auto place = [grid = input.travel().grid](rc::point at) { return rc::generated_place{at, grid}; };
    training_sets data;
    for (const planar_set& set : input.read(rc::max_predicted_requests, "training").sets) {
      auto& requests = data.sets.emplace_back();
      for (const auto& request : set) requests.push_back({place(request.pickup), place(request.dropoff)});
    }
    return data;
  }

  void train(training_sets data, double coverage) const {
    cli::progress_bar bar;
    const std::size_t count = data.sets.size();
    data = rc::label(std::move(data), common.threads,
                     [&](std::size_t done) { bar.show(done, count, "solving the sets"); });
    const rc::mlp learner{{.hidden = hidden, .l2 = 1e-5, .seed = common.seed}};
    const auto predictor =
        rc::fit(rc::predict_cost.features, learner, data,
                {.coverage = coverage, .seed = common.seed, .threads = common.threads},
                [&](const rc::training_progress& epoch) { bar.show(epoch.done, epoch.total, "fitting"); });
    if (name_space.empty()) {
      cli::write_output(common.out, [&](const std::string& path) { rc::save_predictor(path, predictor); });
      return;
    }
    common.write(rc::predictor_header(
        predictor, name_space, "Made by `routecast train-cost --header`: see docs/cost-prediction.md."));
  }
};

template <class Command>
void add_cost_command(CLI::App& app, const char* name, const char* summary) {
  auto [parser, command] = cli::add_command<Command>(app, name, summary, &Command::run);
  command.add_to(parser);
}

}  // namespace

void cli::add_cost_commands(CLI::App& app) {
  add_cost_command<cost_command>(app, "cost", "The length of the shortest route for each set of requests");
  add_cost_command<train_cost_command>(app, "train-cost",
                                       "Train a cost model on your own sets, or on generated ones");
}
