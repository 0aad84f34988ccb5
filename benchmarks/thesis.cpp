// Reproduces chapters 7 and 8 of Bellan's thesis, and prints our errors beside the published ones.
// As there, points are uniform in the unit square, features are in its units, and 3,000 samples train.
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "routecast/cost/exact_batch.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/scores.hpp"
#include "routecast/learn/svr.hpp"
#include "support.hpp"

namespace {

constexpr std::size_t samples = 3000;

/// We validate on ten times as many, and also print the luckiest tenth.
constexpr std::size_t thesis_validation = 300;

struct experiment {
  rc::dataset training, validation;
};

template <rc::Learner Learner>
void report(std::string_view table, std::string_view what, double published, const Learner& learner,
            const experiment& data) {
  const double start = bench::processor_seconds();
  const auto model = learner.fit(data.training);
  const double seconds = bench::processor_seconds() - start;
  const auto predictions = rc::predict(model, data.validation);
  const double error = rc::score(data.validation.target_span(), predictions).rmse;
  double least = rc::infinity;
  for (std::size_t first = 0; first < samples; first += thesis_validation) {
    least = std::min(least, rc::score(data.validation.target_span().subspan(first, thesis_validation),
                                      std::span(predictions).subspan(first, thesis_validation))
                                .rmse);
  }
  fmt::print("| {} | {} | {:.3g} | {:.3g} | {:.2f} | {:.3g} | {:.2f} |\n", table, what, published, error,
             error / published, least, seconds);
}

rc::mlp network(std::vector<std::size_t> hidden, rc::activation function = rc::activation::relu) {
  return {{.hidden = std::move(hidden), .function = function}};
}

/// For targets with no noise.
rc::mlp precise_network(std::size_t units, rc::activation function = rc::activation::relu) {
  return {{.hidden = {units}, .function = function, .solver = rc::optimizer::lbfgs, .epochs = 1500, .l2 = 0}};
}

/// From the origin to one point, or between two.
template <class Metric>
experiment distances(std::size_t points, Metric metric) {
  rc::random_engine random(1, points);
  experiment data{rc::dataset::zeros(samples, 2 * points), rc::dataset::zeros(samples, 2 * points)};
  for (rc::dataset* part : {&data.training, &data.validation}) {
    for (std::size_t index = 0; index < samples; ++index) {
      const auto row = part->row(index);
      for (double& value : row) value = random.uniform();
      part->targets(index) = metric({row[0], row[1]}, points == 2 ? rc::point{row[2], row[3]} : rc::point{});
    }
  }
  return data;
}

enum class input : std::uint8_t { greedy, bound, weighted, mlns, count, mean, coordinates };
using inputs = std::vector<input>;

struct solved_set {
  double optimum;
  std::array<double, 6> measures;  ///< in the order of `input`
  std::vector<rc::point> points;
};

/// 3,000 sets to train on, then as many to validate on.
template <class Metric>
std::vector<solved_set> solve_sets(std::size_t requests, Metric metric) {
  rc::random_engine random(2, requests);
  const auto sets = rc::uniform_sets(2 * samples, requests, random);
  const auto routes = rc::exact_routes(sets, metric);
  const rc::features all{rc::greedy_length{}, rc::edge_bound{},    rc::weighted_edge_bound{},
                         rc::mlns_length{},   rc::request_count{}, rc::mean_length{}};
  std::vector<solved_set> solved;
  std::vector<double> storage;
  for (std::size_t index = 0; index < sets.size(); ++index) {
    rc::cost_bounds bounds;
    solved.push_back(
        {routes[index].cost, all({rc::leg_table(sets[index], metric, {}, storage)}, bounds), {}});
    for (const auto& request : sets[index])
      solved.back().points.insert(solved.back().points.end(), {request.pickup, request.dropoff});
  }
  return solved;
}

using solved_sets = std::map<std::size_t, std::vector<solved_set>>;

experiment routes(const solved_sets& solved, const inputs& columns,
                  const std::vector<std::size_t>& trained_on, std::size_t tested_on) {
  const auto gather = [&](const std::vector<std::size_t>& sizes, std::size_t first) {
    const bool coordinates = columns[0] == input::coordinates;
    auto data = rc::dataset::zeros(sizes.size() * samples, coordinates ? 4 * tested_on : columns.size());
    for (std::size_t index = 0; index < data.size(); ++index) {
      const solved_set& set = solved.at(sizes[index / samples])[first + index % samples];
      for (std::size_t at = 0; at < data.inputs(); ++at) {
        data.row(index)[at] = !coordinates  ? set.measures[static_cast<std::size_t>(columns[at])]
                              : at % 2 == 0 ? set.points[at / 2].x
                                            : set.points[at / 2].y;
      }
      data.targets(index) = set.optimum;
    }
    return data;
  };
  return {gather(trained_on, 0), gather({tested_on}, samples)};
}

void distance_tables() {
  constexpr auto sigmoid = rc::activation::sigmoid;
  const auto norm = distances(1, rc::euclidean{});
  report("7-3, 7-5, 7-7", "Norm; ReLU 74", 3e-3, precise_network(74), norm);
  report("7-3, 7-5", "Norm; sigmoid 67", 5.57e-2, precise_network(67, sigmoid), norm);
  report("7-3", "Norm; ReLU 534", 1.7e-3, precise_network(534), norm);
  report("7-4, 7-5", "Norm; SVR, C = 2", 4.01e-3, rc::svr{{.c = 2, .epsilon = 0.005}}, norm);
  const auto distance = distances(2, rc::euclidean{});
  report("7-6, 7-7", "Distance; ReLU 99", 4.38e-3, precise_network(99), distance);
  report("7-6", "Distance; ReLU 159", 4.33e-3, precise_network(159), distance);
  report("7-6", "Distance; sigmoid 12", 5.6e-2, precise_network(12, sigmoid), distance);
  report("7-6", "Distance; SVR, C = 20", 4.16e-3, rc::svr{{.c = 20, .epsilon = 0.005, .gamma = 0.8}},
         distance);
  report("7-7", "L1 norm; ReLU 7", 9.37e-5, precise_network(7), distances(1, rc::manhattan{}));
  report("7-7", "L1 distance; ReLU 9", 7.3e-4, precise_network(9), distances(2, rc::manhattan{}));
}

void one_size_tables(const solved_sets& solved) {
  using enum input;
  auto data = routes(solved, {coordinates}, {2}, 2);
  report("7-8", "n = 2, coordinates; ReLU 99", 7.36e-2, network({99}), data);
  report("7-8", "n = 2, coordinates; ReLU 143", 7.03e-2, network({143}), data);
  report("7-8, 7-11", "n = 2, coordinates; ReLU 109, 57", 6.64e-2, network({109, 57}), data);
  report("7-9", "n = 2, coordinates; SVR, C = 99", 0.133, rc::svr{{.c = 99}}, data);
  report("7-9", "n = 2, coordinates; SVR, C = 299", 0.116, rc::svr{{.c = 299}}, data);
  data = routes(solved, {greedy}, {2}, 2);
  report("7-10, 7-11", "n = 2, G; ReLU 9", 5.3e-2, network({9}), data);
  report("7-10", "n = 2, G; ReLU 1, 9", 5.2e-2, network({1, 9}), data);
  report("7-10", "n = 2, G; sigmoid 29", 5.3e-2, network({29}, rc::activation::sigmoid), data);
  report("7-10", "n = 2, G; SVR, C = 0.18", 5.46e-2, rc::svr{{.c = 0.18}}, data);
  report("7-10", "n = 2, G; SVR, C = 8", 5.55e-2, rc::svr{{.c = 8}}, data);

  const auto six = [&](const inputs& columns) { return routes(solved, columns, {6}, 6); };
  report("8-1", "n = 6, G; ReLU 106", 0.189, network({106}), six({greedy}));
  report("8-1", "n = 6, G; ReLU 90", 0.189, network({90}), six({greedy}));
  report("8-1", "n = 6, coordinates; ReLU 184", 0.2668, network({184}), six({coordinates}));
  report("8-1", "n = 6, coordinates; ReLU 90", 0.267, network({90}), six({coordinates}));
  const solved_sets grid{{6, solve_sets(6, rc::manhattan{})}};
  report("8-2", "n = 6, L1, G; ReLU 64", 0.19, network({64}), routes(grid, {greedy}, {6}, 6));
  report("8-2", "n = 6, L1, coordinates; ReLU 89", 0.26, network({89}), routes(grid, {coordinates}, {6}, 6));
  report("8-4", "n = 6, G, L", 0.1725, network({90}), six({greedy, bound}));
  report("8-4", "n = 6, G, L̄", 0.1639, network({90}), six({greedy, weighted}));
  report("8-5", "n = 6, MLNS", 0.157, network({90}), six({mlns}));
  report("8-5", "n = 6, MLNS, L̄", 0.146, network({90}), six({mlns, weighted}));
}

void general_model_tables(const solved_sets& solved) {
  using enum input;
  struct published_row {
    const char* name;
    inputs columns;
    double at_six, at_eight, six_at_eight, mean_at_eight;
  };
  for (const auto& [name, columns, at_six, at_eight, six_at_eight, mean_at_eight] :
       {published_row{"MLNS", {mlns}, 0.157, 0.18, 0.166, 0.18},
        {"G", {greedy}, 0.1949, 0.19, 0.23, 0.234},
        {"MLNS, L̄", {mlns, weighted}, 0.1431, 0.1361, 0.195, 0.1373}}) {
    const auto general = [&solved, &columns = columns](input size, std::size_t tested_on) {
      inputs all = columns;
      all.push_back(size);
      return routes(solved, all, {2, 3, 4, 5}, tested_on);
    };
    report("8-6", fmt::format("n = 6, M(n) on {}", name), at_six, network({160}), general(count, 6));
    report("8-7", fmt::format("n = 8, M(n) on {}", name), at_eight, network({160}), general(count, 8));
    report("8-7, 8-8", fmt::format("n = 8, M6 on {}", name), six_at_eight, network({90}),
           routes(solved, columns, {6}, 8));
    report("8-8", fmt::format("n = 8, M(Ȳ) on {}", name), mean_at_eight, network({160}), general(mean, 8));
  }
}

void run(const bench::words& /*arguments*/) {
  solved_sets solved;
  std::vector<std::size_t> sizes;
  std::vector<double> optima;
  for (std::size_t requests = 2; requests <= 8; ++requests) {
    for (const solved_set& set : solved[requests] = solve_sets(requests, rc::euclidean{})) {
      sizes.push_back(requests);
      optima.push_back(set.optimum);
    }
  }
  bench::print_headings({"Table", "Model", "Thesis", "Ours", "Ratio", "Best 300", "Training, s"});
  distance_tables();
  one_size_tables(solved);
  general_model_tables(solved);
  const auto [alpha, beta] = rc::mean_length::fitted(sizes, optima);
  fmt::print("\nalpha {:.3f} (thesis {}), beta {:.3f} (thesis {})\n", alpha, rc::mean_length{}.alpha, beta,
             rc::mean_length{}.beta);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
