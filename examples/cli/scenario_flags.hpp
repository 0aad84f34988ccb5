#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <string>
#include <vector>

#include "service_flags.hpp"

namespace cli {

/// Files of trips, cut into short scenarios to learn from.
class scenario_flags {
 public:
  void add_to(CLI::App& command) {
    add_input(command, "trips", files_, "CSV files of trips, as for simulate")->required();
    add_count(command, "--requests", requests_, "Each file is cut into scenarios of so many bookings", 1);
    service_.add_to(command);
  }

  std::vector<rc::scenario<rc::great_circle>> scenarios() const {
    const rc::service_terms terms = service_.terms();
    std::vector<rc::scenario<rc::great_circle>> all;
    for (const std::string& file : files_) {
      const std::vector<rc::trip> trips = service_.trips(file);
      for (std::size_t first = 0; first < trips.size(); first += requests_) {
        all.push_back(rc::make_scenario(rc::run_of(trips, first, requests_), terms));
      }
    }
    return all;
  }

 private:
  std::vector<std::string> files_;
  std::size_t requests_ = 100;
  service_flags service_;
};

}  // namespace cli
