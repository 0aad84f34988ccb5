// Reduces each kind of model in tests/fixtures to the numbers that it computes.
#pragma once

#include <string>
#include <vector>

#include "routecast/io/label_file.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "routecast/io/selector_file.hpp"
#include "routecast/learn/kernel_machine.hpp"
#include "routecast/learn/network.hpp"
#include "stored_states.hpp"

namespace test {

/// Returns the predictions for eight seeded rows whose values are from 0 to `max_value`.
std::string describe_predictions(const routecast::Regressor auto& model, double max_value) {
  routecast::random_engine random(1);
  std::vector<double> row(model.inputs());
  std::string text;
  for (int count = 0; count < 8; ++count) {
    for (double& value : row) value = random.uniform(0, max_value);
    text += fmt::format("{:.3f} ", model(row));
  }
  text.back() = '\n';
  return text;
}

inline std::string describe_regressors(const std::string& name) {
  const auto file = routecast::model_file::read(get_fixture_path(name + ".model"), {"a", "b", "c", "d", "e"});
  return describe_predictions(file.get<routecast::network>("network"), 1) +
         describe_predictions(file.get<routecast::kernel_machine>("kernel_machine"), 1) +
         describe_predictions(file.get<routecast::forest>("forest"), 1) +
         fmt::format("{:.6f}\n", fmt::join(file.get<routecast::scaler>("scaler").scale, " "));
}

inline std::string describe_selector(const std::string& name) {
  std::string text;
  for (const auto& forest : routecast::read_selector(get_fixture_path(name + ".model")))
    text += describe_predictions(forest, 20);
  return text;
}

inline std::string describe_rates(const std::string& name) {
  const routecast::rate_model model = routecast::read_rates(get_fixture_path(name + ".model"));
  return fmt::format("{} {}\n{:.6g}\n", model.destroys, model.repairs, fmt::join(model.factors, " "));
}

inline std::string describe_lookahead(const std::string& name) {
  const routecast::lookahead_model model = routecast::load_lookahead(get_fixture_path(name + ".model"));
  std::string text;
  for (const auto& [key, member] : routecast::lookahead_weight_names)
    text += fmt::format("{} {}\n", key, model.weights.*member);
  for (const auto& trip : model.history) {
    text += fmt::format("{} {} {} {} {}\n", trip.origin.lat(), trip.origin.lon(), trip.destination.lat(),
                        trip.destination.lon(), trip.passengers);
  }
  return text;
}

inline std::string describe_labels(const std::string& name) {
  std::string text;
  for (const auto& row : routecast::read_labels(routecast::read_file(get_fixture_path(name + ".csv")), name,
                                                routecast::published_features::names(), 9)) {
    double feature_sum = 0;
    for (const double value : row.features) feature_sum += value;
    text += fmt::format("{} {} {} {:.3f}\n", row.scenario, row.pair, row.improvement, feature_sum);
  }
  return text;
}

}  // namespace test
