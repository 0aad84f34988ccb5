// A fitted cost predictor as a model file, or as a header to compile in.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "routecast/cost/predictor.hpp"
#include "routecast/io/model_file.hpp"
#include "routecast/io/model_header.hpp"

namespace routecast {

template <class Features, Storable Model>
void save_predictor(const std::filesystem::path& path, const cost_predictor<Features, Model>& predictor) {
  model_file(predictor.features.names())
      .add("model", predictor.model)
      .set_numbers("calibration", predictor.calibration.numbers())
      .write(path);
}

/// Refuses a file that was fitted to other features, or to these with other settings.
template <Storable Model, Feature... Parts>
cost_predictor<features<Parts...>, Model> load_predictor(const std::filesystem::path& path,
                                                         const features<Parts...>& chosen) {
  const model_file file = model_file::read(path, chosen.names());
  const auto numbers = file.numbers("calibration");
  auto model = file.template get<Model>();
  try {
    return {chosen, std::move(model), calibration<features<Parts...>::width>::from_numbers(numbers)};
  } catch (const input_error& error) {
    throw input_error("{}: {}", path.string(), error.what());
  }
}

/// Defines `model` and `calibration` in `name_space`. routecast/predict.hpp shows how to assemble them.
template <class Features, Storable Model>
std::string predictor_header(const cost_predictor<Features, Model>& predictor, std::string name_space,
                             std::string comment = {}) {
  return model_header(std::move(name_space), predictor.features.names(), std::move(comment))
      .add("model", predictor.model)
      .add_numbers("calibration", predictor.calibration.numbers())
      .text();
}

}  // namespace routecast
