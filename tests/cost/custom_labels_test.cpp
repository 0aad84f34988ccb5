// Predictors fitted to labels that are not the unconstrained optimum.
#include "problems.hpp"
#include "routecast/cost/fit.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"
#include "routecast/io/predictor_file.hpp"
#include "routecast/learn/mlp.hpp"

namespace custom_labels {

using request_set = std::vector<rc::ride<rc::point>>;
using labelled_sets = rc::labelled_sets<request_set, rc::euclidean>;
using label_function = double (*)(const request_set&, double optimum);

constexpr std::size_t max_size = 5;
constexpr rc::features greedy_feature{rc::greedy_length{}};

/// Returns `count` sets of 1 to `max_size` requests, labelled by `rc::label`.
labelled_sets generate_optima(std::size_t count, std::uint64_t seed) {
  rc::random_engine random(seed);
  std::vector<request_set> sets;
  sets.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    sets.push_back(rc::uniform_set(1 + index % max_size, random));
  return rc::label(std::move(sets), rc::euclidean{});
}

labelled_sets replace_labels(labelled_sets data, label_function compute_label) {
  for (std::size_t index = 0; index < data.sets.size(); ++index)
    data.costs[index] = compute_label(data.sets[index], data.costs[index]);
  return data;
}

double solve_with_two_seats(const request_set& set, double /*optimum*/) {
  return rc::exact_route(set, rc::euclidean{}, {.capacity = 2}).cost;
}

auto fit_predictor(const auto& features, const labelled_sets& data) {
  return rc::fit(features, rc::mlp{{.hidden = {4}, .epochs = 10}}, data);
}

void check_bias_and_coverage(const auto& predictor, const labelled_sets& data) {
  std::array<double, max_size> error_sums{}, squared_error_sums{};
  double calibrated_count = 0, covered_count = 0;
  for (std::size_t index = 0; index < data.sets.size(); ++index) {
    const rc::cost_estimate estimate = predictor(data.sets[index], data.travel);
    const bool is_covered = estimate.lower <= data.costs[index] && data.costs[index] <= estimate.upper;
    REQUIRE(!estimate.exact);
    REQUIRE((estimate.calibrated || is_covered));
    calibrated_count += estimate.calibrated ? 1 : 0;
    covered_count += estimate.calibrated && is_covered ? 1 : 0;
    const double error = estimate.cost - data.costs[index];
    error_sums.at(data.sets[index].size() - 1) += error;
    squared_error_sums.at(data.sets[index].size() - 1) += error * error;
  }
  // Three standard errors, to which the training and validation samples contribute equally, plus rounding.
  for (std::size_t index = 0; index < max_size; ++index)
    CHECK(std::abs(error_sums[index]) <= 3 * std::sqrt(2 * squared_error_sums[index]) + 1e-9);
  CHECK(calibrated_count > 0.98 * static_cast<double>(data.sets.size()));
  CHECK(covered_count / calibrated_count > 0.92);
}

TEST_CASE("a predictor of custom labels is unbiased at every size, and its intervals cover") {
  const labelled_sets training = generate_optima(2000, 1), validation = generate_optima(1500, 2);
  const std::array<std::pair<const char*, label_function>, 5> cases{{
      {"two seats", solve_with_two_seats},
      {"below the lower bound", [](const request_set&, double optimum) { return optimum / 1000; }},
      {"just above the optimum", [](const request_set&, double optimum) { return 1.001 * optimum; }},
      {"a fixed fee", [](const request_set&, double optimum) { return 5 + optimum; }},
      {"quadratic", [](const request_set&, double optimum) { return optimum * optimum; }},
  }};
  for (const auto& [name, compute_label] : cases) {
    INFO(name);
    const auto relabelled = replace_labels(training, compute_label);
    const auto expected = replace_labels(validation, compute_label);
    check_bias_and_coverage(fit_predictor(greedy_feature, relabelled), expected);
    if (compute_label == solve_with_two_seats)  // a feature that finds no route
      check_bias_and_coverage(fit_predictor(rc::features{rc::spanning_tree_bound{}}, relabelled), expected);
  }
}

TEST_CASE("a predictor of custom labels claims no bounds outside its training range, after loading too") {
  const labelled_sets data = replace_labels(generate_optima(400, 3), solve_with_two_seats);
  const auto fitted = fit_predictor(greedy_feature, data);
  const test::temporary_directory directory;
  rc::save_predictor(directory / "model", fitted);
  const auto loaded = rc::load_predictor<rc::network>(directory / "model", greedy_feature);
  CHECK(!loaded.predicts_optimum());
  for (const request_set& set : data.sets) {
    const rc::cost_estimate expected = fitted(set, data.travel), actual = loaded(set, data.travel);
    REQUIRE(std::tie(actual.cost, actual.lower, actual.upper) ==
            std::tie(expected.cost, expected.lower, expected.upper));
  }
  rc::random_engine random(4);
  const request_set long_ride{{{0, 0}, {100, 0}}};
  for (const request_set& set : {request_set{}, rc::uniform_set(max_size + 3, random), long_ride}) {
    const auto [cost, lower, upper, exact, calibrated] = loaded(set, data.travel);
    CHECK(std::tuple(lower, upper, exact, calibrated) == std::tuple(0.0, rc::infinity, false, false));
  }
  CHECK(loaded(long_ride, data.travel).cost == Approx(100).epsilon(0.01));
}

TEST_CASE("labels count as the optimum only if every one of them is") {
  labelled_sets data = generate_optima(400, 5);
  const auto fitted = fit_predictor(greedy_feature, data);
  CHECK(fitted(data.sets[2], data.travel).exact);
  SECTION("optima that the caller supplies") {
    const labelled_sets copy{data.sets, {}, {}, data.costs};
    CHECK(fit_predictor(greedy_feature, copy).calibration.numbers() == fitted.calibration.numbers());
  }
  SECTION("one changed cost") {
    data.costs.back() *= GENERATE(0.999, 1.001, rc::infinity);
    CHECK(!fit_predictor(greedy_feature, data).predicts_optimum());
  }
  SECTION("starts added after labelling") {
    data.starts.assign(data.sets.size(), rc::point{0, 0});
    CHECK(!fit_predictor(greedy_feature, data).predicts_optimum());
  }
}

}  // namespace custom_labels
