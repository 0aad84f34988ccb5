// Speed and accuracy of the exact solver and the shipped predictor, on one thread and by processor time.
// Usage: bench_cost [exact] [optima] [shipped] [rivals] [real]; with none, all.
// It leaves its working files in the current folder.
// `rivals` also writes cost_curves.csv and cost_scatter.csv, which cost_plots.py draws.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "cost_data.hpp"
#include "routecast/cost/fit.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/predict.hpp"
#include "support.hpp"

namespace {

using planar_sets = std::vector<std::vector<rc::ride<rc::point>>>;
using uniform_data = rc::labelled_sets<planar_sets::value_type, rc::euclidean>;

/// The least of several runs, in microseconds a set.
template <class Work>
double time_each(std::size_t sets, Work work, std::size_t runs = 3) {
  return 1e6 * bench::least_seconds(runs, work) / static_cast<double>(sets);
}

void shell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the benchmark builds the whole command
  if (std::system(command.c_str()) != 0) throw rc::input_error("failed: {}", command);
}

/// The yardstick's best time of three on the first `count` sets. Throws if its optima are not ours.
double yardstick_time(const planar_sets& sets, std::size_t count) {
  shell(fmt::format(R"(c++ -O3 -march=native -fno-math-errno "{}" -o cost_yardstick)",
                    (bench::get_shared_directory() / "tools/exact_pdp.cpp").string()));
  std::string rows;
  for (const auto& set : std::span(sets).first(count)) {
    for (const auto& [from, to, load] : set) rows += fmt::format("{} {} {} {}\n", from.x, from.y, to.x, to.y);
  }
  rc::write_file("cost_yardstick.in", rows);
  const auto ours = rc::exact_routes(std::span(sets).first(count), rc::euclidean{});
  double least = rc::infinity;
  for (int run = 0; run < 3; ++run) {
    shell(fmt::format("./cost_yardstick {} < cost_yardstick.in > cost_yardstick.out", sets[0].size()));
    rc::for_each_line(rc::read_file("cost_yardstick.out"), "yardstick",
                      [&](std::size_t line, std::string_view text) {
                        const double value = rc::parse_number(text).value();
                        if (line > count) least = std::min(least, 1e6 * value / static_cast<double>(count));
                        if (line <= count && std::abs(value - ours[line - 1].cost) > 1e-5)
                          throw rc::input_error("set {} differs", line);
                      });
  }
  return least;
}

std::size_t yardstick_sets(std::size_t requests) {
  return requests <= 6 ? 20000 : requests <= 8 ? 2000 : requests <= 10 ? 400 : 64;
}

void exact_speed() {
  bench::print_headings(
      {"n", "One at a time, µs", "Batch of routes, µs", "Batch of costs, µs", "Yardstick, µs", "Ratio"});
  for (const std::size_t requests : {6U, 8U, 10U, 12U}) {
    rc::random_engine random(2001, requests);
    const auto sets = rc::uniform_sets(yardstick_sets(requests), requests, random);
    const std::size_t few = sets.size() / 16;
    const double single = time_each(
        few, [&] { rc::estimate_all(rc::exact_oracle{}, std::span(sets).first(few), rc::euclidean{}); });
    const auto batch_time = [&](bool with_stops) {
      return time_each(
          sets.size(), [&] { rc::exact_routes(sets, rc::euclidean{}, {.with_stops = with_stops}); }, 5);
    };
    const double routes = batch_time(true);
    const double costs = batch_time(false);
    const double yardstick = yardstick_time(sets, sets.size());
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", requests, single, routes, costs,
               yardstick, yardstick / costs);
  }
}

void grubhub_optima() {
  const std::filesystem::path folder = bench::data("tsppd");
  rc::csv_table table("optima.csv", {{{"instance"}}, {{"optimum"}}});
  std::size_t solved = 0;
  double slowest = 0;
  table.for_each_row(rc::read_file(folder / "optima.csv"), [&] {
    const std::string name(table.text(0));
    const auto file = rc::read_tsppd(rc::read_file(folder / name), name);
    slowest = std::max(
        slowest,
        time_each(
            1,
            [&] {
              const double cost =
                  rc::exact_route(file.orders, file.times, {.start = file.start, .end = file.end}).cost;
              if (cost != table.number(1)) throw rc::input_error("{}: {} is not the optimum", name, cost);
            },
            1));
    ++solved;
  });
  fmt::print("\nAll {} Grubhub optima match; the slowest takes {:.2f} s.\n", solved, slowest / 1e6);
}

struct outcome {
  double microseconds = 0, rmse = 0, mean_optimum = 0, mean_error = 0, coverage = 0, width = 0,
         calibrated = 0;
};

/// `estimate(index)` answers for each set in turn.
template <class Data, class Estimate>
outcome evaluate(const Data& data, Estimate estimate, std::size_t runs = 3) {
  std::vector<rc::cost_estimate> estimates(data.sets.size());
  outcome result{time_each(
      estimates.size(),
      [&] {
        for (std::size_t index = 0; index < estimates.size(); ++index) estimates[index] = estimate(index);
      },
      runs)};
  const double share = 1.0 / static_cast<double>(estimates.size());
  for (std::size_t index = 0; index < estimates.size(); ++index) {
    const auto [cost, lower, upper, exact, calibrated] = estimates[index];
    const double optimum = data.costs[index];
    result.rmse += share * std::pow(cost - optimum, 2);
    result.mean_optimum += share * optimum;
    result.mean_error += 100 * share * std::abs(cost - optimum) / optimum;
    result.coverage += lower <= optimum && optimum <= upper ? 100 * share : 0;
    result.width += 100 * share * (upper - lower) / optimum;
    result.calibrated += calibrated ? 100 * share : 0;
  }
  result.rmse = std::sqrt(result.rmse);
  return result;
}

template <class Data, class Predictor>
outcome evaluate_learned(const Data& data, const Predictor& predictor) {
  return evaluate(
      data, [&](std::size_t at) { return predictor.learned(data.sets[at], data.travel, data.start(at)); });
}

/// Above 12 requests, the better of two long searches.
const uniform_data& test_sets(std::size_t requests) {
  static std::map<std::size_t, uniform_data> made;
  if (made.contains(requests)) return made[requests];
  rc::random_engine random(2002, requests);
  const std::size_t count = requests <= 8 ? 20000 : requests <= 10 ? 8000 : requests <= 12 ? 3000 : 300;
  auto& data = made[requests] = rc::label(rc::uniform_sets(count, requests, random), rc::euclidean{});
  for (std::size_t at = 0; at < count && requests > rc::max_proven_label_requests; ++at)
    data.costs[at] =
        std::min(data.costs[at], rc::annealing_oracle{{.steps = 10000}}(data.sets[at], data.travel).cost);
  return data;
}

void shipped_model() {
  bench::print_headings(
      {"n", "RMSE", "Of the mean, %", "Manhattan, %", "Coverage, %", "µs", "Yardstick ratio"});
  for (const std::size_t requests : {6U, 8U, 10U, 12U}) {
    const auto& data = test_sets(requests);
    const outcome grid = evaluate_learned(rc::label(data.sets, rc::manhattan{}), rc::predict_cost);
    const outcome plain = evaluate_learned(data, rc::predict_cost);
    fmt::print("| {} | {:.3f} | {:.2f} | {:.2f} | {:.1f} | {:.1f} | {:.1f} |\n", requests, plain.rmse,
               100 * plain.rmse / plain.mean_optimum, 100 * grid.rmse / grid.mean_optimum, plain.coverage,
               plain.microseconds, yardstick_time(data.sets, yardstick_sets(requests)) / plain.microseconds);
  }
}

using curves = std::map<std::string, std::vector<outcome>>;

/// The median ratio over short alternating bursts, since a shared machine's speed drifts by more than the
/// few percent that the model costs.
template <class Estimate>
double time_over_predictor(const uniform_data& data, Estimate estimate) {
  std::vector<double> ratios;
  [[maybe_unused]] volatile double kept = 0;  // or the work would be optimised away
  for (std::size_t burst = 0; burst < 31; ++burst) {
    const auto time = [&](auto answer) {
      return time_each(
          1,
          [&] {
            for (std::size_t at = 0; at < 100; ++at)
              kept = answer((100 * burst + at) % data.sets.size()).cost;
          },
          1);
    };
    ratios.push_back(time(estimate) /
                     time([&](std::size_t at) { return rc::predict_cost(data.sets[at], data.travel); }));
  }
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

/// Each heuristic with no model, at growing effort until it takes well over `microseconds`.
curves bare_curves(const uniform_data& data, double microseconds) {
  curves all;
  const auto trace = [&](const std::string& name, std::size_t effort, double growth, auto estimate) {
    do {
      const auto bare = [&](std::size_t at) { return estimate(effort, data.sets[at]); };
      all[name].push_back(evaluate(data, bare, 1));
      all[name].back().microseconds = microseconds * time_over_predictor(data, bare);
      effort = std::max(effort + 1, static_cast<std::size_t>(growth * static_cast<double>(effort)));
    } while (growth > 0 && all[name].back().microseconds < 1.5 * microseconds);
  };
  const auto route_of = [&](auto feature, const auto& set) {
    const auto measured = rc::detail::measure_set(rc::features{feature}, set, data.travel, {});
    return rc::cost_estimate{measured.bounds.upper * measured.unit};
  };
  const std::size_t steps = rc::detail::default_swarm_steps(data.sets[0].size());
  for (const std::size_t restarts : {1U, 2U}) {
    trace(restarts == 1 ? "swarm" : "two swarms", steps / 2 / restarts, 1.2,
          [&](std::size_t effort, const auto& set) {
            return rc::swarm_oracle{effort, restarts}(set, data.travel);
          });
  }
  trace("restarted insertion", 1, 2,
        [&](std::size_t effort, const auto& set) { return route_of(rc::restarted_insertion{effort}, set); });
  trace("annealing", 2, 2, [&](std::size_t effort, const auto& set) {
    return rc::annealing_oracle{{effort}}(set, data.travel);
  });
  trace("MLNS", 100, 4,
        [&](std::size_t effort, const auto& set) { return route_of(rc::mlns_length{effort}, set); });
  trace("greedy", 0, 0, [&](std::size_t, const auto& set) { return route_of(rc::greedy_length{}, set); });
  return all;
}

/// The least error that a curve reaches in the given time, between its points on logarithmic axes.
double error_within(const std::vector<outcome>& curve, double microseconds) {
  double least = rc::infinity;
  for (std::size_t at = 0; at < curve.size() && curve[at].microseconds <= microseconds; ++at) {
    least = std::min(least, curve[at].rmse);
    if (at + 1 == curve.size() || curve[at + 1].microseconds <= microseconds) continue;
    const double along = std::log(microseconds / curve[at].microseconds) /
                         std::log(curve[at + 1].microseconds / curve[at].microseconds);
    least = std::min(least, curve[at].rmse * std::pow(curve[at + 1].rmse / curve[at].rmse, along));
  }
  return least;
}

void write_plot_data(const uniform_data& data, curves all) {
  rc::random_engine random(2003);
  const auto training = rc::label(rc::uniform_sets(3000, data.sets[0].size(), random), rc::euclidean{});
  const rc::mlp learner{{.hidden = {16}}};
  const auto on_greedy = rc::fit(rc::features{rc::greedy_length{}}, learner, training);
  all["network on greedy"] = {evaluate_learned(data, on_greedy)};
  all["network on MLNS"] = {evaluate_learned(
      data, rc::fit(rc::features{rc::mlns_length{6400}, rc::weighted_edge_bound{}}, learner, training))};
  all["network on insertion"] = {evaluate_learned(
      data, rc::fit(rc::features{rc::restarted_insertion{}, rc::spanning_tree_bound{}}, learner, training))};
  all["shipped model"] = {evaluate_learned(data, rc::predict_cost)};
  all["exact"] = {{time_each(400, [&] { rc::exact_routes(std::span(data.sets).first(400), data.travel); })}};
  std::string text = "method,microseconds,rmse\n";
  for (const auto& [name, curve] : all) {
    for (const outcome& point : curve)
      text += fmt::format("{},{},{}\n", name, point.microseconds, point.rmse);
  }
  rc::write_file("cost_curves.csv", text);
  text = "optimal,network on greedy,shipped model\n";
  for (std::size_t at = 0; at < 500; ++at) {
    text += fmt::format("{},{},{}\n", data.costs[at], on_greedy(data.sets[at], data.travel).cost,
                        rc::predict_cost(data.sets[at], data.travel).cost);
  }
  rc::write_file("cost_scatter.csv", text);
}

void rivals() {
  bench::print_headings({"n", "µs", "Coverage, %", "Predictor", "Swarm", "Restarted insertion", "Annealing"});
  for (const std::size_t requests : {8U, 10U, 12U, 16U, 20U, 25U, 30U}) {
    const auto& data = test_sets(requests);
    const outcome ours = evaluate_learned(data, rc::predict_cost);
    auto all = bare_curves(data, ours.microseconds);
    const auto error_of = [&](const char* name) { return error_within(all[name], ours.microseconds); };
    fmt::print("| {} | {:.1f} | {:.1f} | {:.4f} | {:.4f} | {:.3f} | {:.3f} |\n", requests, ours.microseconds,
               ours.coverage, ours.rmse, std::min(error_of("swarm"), error_of("two swarms")),
               error_of("restarted insertion"), error_of("annealing"));
    if (requests == 10) write_plot_data(data, all);
  }
}

void real_sets() {
  bench::print_headings({"Sets", "Mean error, %", "Coverage, %", "Interval width, %", "Calibrated, %"});
  const auto report = [](const char* name, const auto& data) {
    const outcome found = evaluate_learned(data, rc::predict_cost);
    fmt::print("| {} | {:.2f} | {:.1f} | {:.1f} | {:.1f} |\n", name, found.mean_error, found.coverage,
               found.width, found.calibrated);
  };
  rc::random_engine random(2004);
  report("San Francisco", bench::trip_sets(bench::data("trips/sf/2007-01-03.csv"), 1000, random));
  report("New York", bench::trip_sets(bench::data("trips/nyc/2015-01-10_00h.csv"), 1000, random));
  report("Grubhub", bench::courier_sets(1000, random));
}

void run(const bench::words& asked) {
  for (const auto& [name, part] : {std::pair{"exact", &exact_speed},
                                   {"optima", &grubhub_optima},
                                   {"shipped", &shipped_model},
                                   {"rivals", &rivals},
                                   {"real", &real_sets}}) {
    if (asked.empty() || std::ranges::count(asked, name) > 0) part();
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
