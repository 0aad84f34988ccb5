// The model files of the two learned selectors.
#pragma once

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "routecast/guide/published_features.hpp"
#include "routecast/guide/rate_selector.hpp"
#include "routecast/io/model_file.hpp"
#include "routecast/learn/forest.hpp"

namespace routecast {

inline std::string pair_model_name(std::size_t pair) { return fmt::format("pair_{}", pair); }

/// `forests` has one for each pair of operators.
inline void write_selector(const std::filesystem::path& path, std::span<const forest> forests,
                           const std::vector<std::string>& features = published_features::names()) {
  model_file file(features);
  for (std::size_t pair = 0; pair < forests.size(); ++pair) file.add(pair_model_name(pair), forests[pair]);
  file.write(path);
}

/// The forests that `routecast train-selector` wrote, for `plns_policy` or `predictive`.
inline std::vector<forest> read_selector(
    const std::filesystem::path& path,
    const std::vector<std::string>& features = published_features::names()) {
  const model_file file = model_file::read(path, features);
  std::vector<forest> forests;
  while (forests.empty() || forests.size() < file.kinds().size())
    forests.push_back(file.get<forest>(pair_model_name(forests.size())));
  return forests;
}

inline void write_rates(const std::filesystem::path& path, const rate_model& model) {
  const std::vector operators{static_cast<double>(model.destroys), static_cast<double>(model.repairs)};
  model_file({search_phase::names.begin(), search_phase::names.end()})
      .set_numbers("operators", operators)
      .set_numbers("factors", model.factors)
      .write(path);
}

/// The model that `routecast train-rates` wrote, for `rate_policy` or `rate_selector`.
inline rate_model read_rates(const std::filesystem::path& path) {
  const auto file = model_file::read(path, {search_phase::names.begin(), search_phase::names.end()});
  const std::vector<double> operators = file.numbers("operators");
  const auto count = [&](std::size_t k) {
    const bool usable = operators.size() == 2 && operators[k] >= 1 && operators[k] <= 1000 &&
                        operators[k] == std::floor(operators[k]);
    return usable ? static_cast<std::size_t>(operators[k]) : 0;
  };
  rate_model model{count(0), count(1), file.numbers("factors")};
  if (!model.well_formed()) throw input_error("{}: the model of rates is malformed", path.string());
  return model;
}

}  // namespace routecast
