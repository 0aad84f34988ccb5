#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "routecast/road/road_metric.hpp"

namespace cli {

/// The flags that name a road network, and say how positions are snapped to it.
struct road_flags {
  std::string path;
  std::string traffic_path;
  double max_snap_metres = rc::default_max_snap_metres;

  /// Adds --roads and --max-snap, and returns the first.
  CLI::Option* add_to(CLI::App& command) {
    CLI::Option* const roads = add_path(command, "--roads");
    add_setting(command, "--max-snap", max_snap_metres, "Metres that a position may be from a road")
        ->check(CLI::Range(0.0, 1e7));
    return roads;
  }

  CLI::Option* add_path(CLI::App& command, const char* name) {
    return add_input(
               command, name, path,
               "An OpenStreetMap extract, a directory with nodes.csv and edges.csv, or a prepared network")
        ->type_name("PATH")
        ->check([](const std::string& value) { return std::string(value.empty() ? "is empty" : ""); });
  }

  void add_traffic(CLI::App& command) {
    add_input(command, "--traffic", traffic_path, "CSV of factors on speed, by hour and road class");
  }

  bool is_given() const { return !path.empty(); }

  /// Returns the network, with notes on what it leaves out. Indexing uses `threads`.
  std::pair<std::shared_ptr<const rc::road_network>, std::vector<std::string>> load_network(
      std::size_t threads) const;

  /// The same as a metric. Throws `input_error` if the network has hourly times.
  std::pair<rc::road_metric, std::vector<std::string>> load_metric(std::size_t threads) const {
    auto [network, notes] = load_network(threads);
    if (network->layer_count() > 1)
      throw rc::input_error("{}: has hourly times, which only the command route takes", path);
    return {rc::road_metric(std::move(network)), std::move(notes)};
  }
};

}  // namespace cli
