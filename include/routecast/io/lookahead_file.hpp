#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "routecast/dispatch/city.hpp"
#include "routecast/guide/lookahead_weights.hpp"
#include "routecast/guide/trip_histogram.hpp"
#include "routecast/io/model_file.hpp"

namespace routecast {

/// What look-ahead has learned of a city.
struct lookahead_model {
  lookahead_weights weights{};
  /// The trips to sample from. They are never stored: `save_lookahead` writes their histogram.
  std::vector<trip> history{};
  /// The histogram that `history` was sampled from, if any. It is written again while `history` is unchanged,
  /// since aggregating samples of it would lose resolution.
  trip_histogram histogram{};
};

namespace detail {

inline std::vector<std::string> lookahead_features() {
  std::vector<std::string> names;
  names.reserve(lookahead_weight_names.size());
  for (const auto& [name, member] : lookahead_weight_names) names.emplace_back(name);
  return names;
}

/// A stored cell is its depth, its index on each axis and its trip count.
inline constexpr std::size_t numbers_per_trip_cell = trip_cell::axis_count + 2;

inline void require_valid_lookahead(bool is_valid, const std::filesystem::path& path) {
  if (!is_valid)
    throw input_error("{}: is damaged: it holds numbers that no look-ahead model has", path.string());
}

inline trip_histogram get_histogram_to_save(const lookahead_model& model) {
  const auto is_same_trip = [](const trip& left, const trip& right) {
    return left.origin == right.origin && left.destination == right.destination &&
           left.passengers == right.passengers;
  };
  const bool is_current = model.histogram.is_valid() &&
                          std::ranges::equal(model.history, sample_trips(model.histogram), is_same_trip);
  return is_current ? model.histogram : aggregate_trips(model.history);
}

inline trip_histogram read_histogram(const model_file& file, const std::filesystem::path& path) {
  const auto read_integers = [&](const std::string& name, std::size_t row_size) {
    std::vector<std::uint32_t> integers;
    for (const double number : file.numbers(name)) {
      require_valid_lookahead(
          number >= 0 && number <= std::numeric_limits<std::int32_t>::max() && number == std::floor(number),
          path);
      integers.push_back(static_cast<std::uint32_t>(number));
    }
    require_valid_lookahead(integers.size() % row_size == 0, path);
    return integers;
  };
  trip_histogram histogram;
  const auto cells = read_integers("cells", numbers_per_trip_cell);
  for (std::size_t k = 0; k < cells.size(); k += numbers_per_trip_cell)
    histogram.cells.push_back(
        {cells[k], {cells[k + 1], cells[k + 2], cells[k + 3], cells[k + 4]}, cells[k + 5]});
  const auto passengers = read_integers("passengers", 2);
  for (std::size_t k = 0; k < passengers.size(); k += 2)
    histogram.passenger_counts[static_cast<std::int32_t>(passengers[k])] = passengers[k + 1];
  require_valid_lookahead(histogram.is_valid(), path);
  return histogram;
}

/// Reads the exact trips that a version-1 file holds.
inline std::vector<trip> read_exact_trips(const model_file& file, const std::filesystem::path& path) {
  constexpr std::size_t numbers_per_trip = 5;
  const std::vector<double> numbers = file.numbers("trips");
  require_valid_lookahead(numbers.size() % numbers_per_trip == 0, path);
  for (const double number : numbers) require_valid_lookahead(std::abs(number) <= 1e6, path);
  std::vector<trip> trips;
  for (std::size_t k = 0; k < numbers.size(); k += numbers_per_trip) {
    const double passengers = numbers[k + 4];
    require_valid_lookahead(passengers >= 0 && passengers == std::floor(passengers), path);
    trips.push_back({"",
                     0,
                     {numbers[k], numbers[k + 1]},
                     {numbers[k + 2], numbers[k + 3]},
                     static_cast<std::int32_t>(passengers)});
  }
  return trips;
}

}  // namespace detail

/// Writes the weights and a `trip_histogram` of the history. No trip is written.
inline void save_lookahead(const std::filesystem::path& path, const lookahead_model& model) {
  std::vector<double> weights;
  weights.reserve(lookahead_weight_names.size());
  for (const auto& [name, member] : lookahead_weight_names) weights.push_back(model.weights.*member);
  const trip_histogram histogram = detail::get_histogram_to_save(model);
  std::vector<double> cells;
  for (const trip_cell& cell : histogram.cells) {
    cells.push_back(cell.depth);
    cells.insert(cells.end(), cell.indices.begin(), cell.indices.end());
    cells.push_back(cell.trip_count);
  }
  std::vector<double> passengers;
  for (const auto& [passenger_count, trip_count] : histogram.passenger_counts)
    passengers.insert(passengers.end(),
                      {static_cast<double>(passenger_count), static_cast<double>(trip_count)});
  model_file(detail::lookahead_features())
      .set_numbers("weights", weights)
      .set_numbers("cells", cells)
      .set_numbers("passengers", passengers)
      .write(path);
}

/// The history is sampled from the file's histogram or, for a version-1 file, is its exact trips.
inline lookahead_model load_lookahead(const std::filesystem::path& path) {
  const model_file file = model_file::read(path, detail::lookahead_features());
  const std::vector<double> weights = file.numbers("weights");
  detail::require_valid_lookahead(weights.size() == lookahead_weight_names.size(), path);
  lookahead_model model;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    detail::require_valid_lookahead(weights[k] > 0 && weights[k] <= 1e6, path);
    model.weights.*lookahead_weight_names[k].second = weights[k];
  }
  if (file.has_numbers("trips")) {
    model.history = detail::read_exact_trips(file, path);
  } else {
    model.histogram = detail::read_histogram(file, path);
    model.history = sample_trips(model.histogram);
  }
  return model;
}

}  // namespace routecast
