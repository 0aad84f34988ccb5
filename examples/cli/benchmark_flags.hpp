#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "command.hpp"
#include "integer_options.hpp"
#include "json_files.hpp"
#include "routecast/io/read_benchmark.hpp"

namespace cli {

/// A problem file, and the flags that depart from it or from its published conventions.
struct benchmark_flags {
  std::string path;
  std::string station_visits;
  std::string objective;
  road_flags roads;
  const CLI::App* owner = nullptr;  ///< the command that has these flags

  void add_to(CLI::App& command) {
    add_input(command, "file", path, "The problem; its format is recognised from its content")->required();
    command
        .add_option("--station-visits", station_visits, "Visits allowed to each station, across the fleet")
        ->check(CLI::IsMember({"unlimited"}) |
                (make_decimal_validator<std::size_t>() & CLI::Range(0, 1'000'000'000)))
        ->option_text("N|unlimited");
    command.add_option("--objective", objective, "distance: do not put the fewest vehicles first")
        ->check(CLI::IsMember({"distance", "vehicles"}));
    roads.add_to(command);
    owner = &command;
  }

  /// Returns whether `text` is a JSON problem. Throws `input_error` for --roads with any other.
  bool check_json(std::string_view text) const {
    const bool is_json_problem = is_json(text);
    if (roads.is_given() && !is_json_problem) throw rc::input_error("{}: --roads needs a JSON problem", path);
    return is_json_problem;
  }

  json_problem read_json(std::string_view text, std::size_t threads) const {
    json_problem result = read_json_problem(text, path, roads, threads, *owner);
    adjust(result.file.problem);
    return result;
  }

  rc::any_benchmark read(std::string_view text) const {
    rc::any_benchmark file = rc::read_benchmark(text, path);
    std::visit([&](auto& benchmark) { adjust(benchmark.problem); }, file);
    return file;
  }

  void adjust(auto& problem) const {
    if (!objective.empty()) problem.weights.fewest_vehicles = objective == "vehicles";
    if (station_visits.empty()) return;
    const std::size_t visits = station_visits == "unlimited" ? rc::unlimited : std::stoul(station_visits);
    for (auto& station : problem.stations) station.max_visits = visits;
  }
};

}  // namespace cli
