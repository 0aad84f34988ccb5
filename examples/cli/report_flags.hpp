#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "command.hpp"
#include "routecast/io/report.hpp"
#include "routecast/io/report/roads.hpp"

namespace cli {

/// The outputs that are for people: the page, the drivers' schedules and the routes as GeoJSON.
class report_flags {
 public:
  void add_to(CLI::App& command) {
    add_output(command, "--report", page_,
               "Write a page with the map, timeline and charts, which works offline")
        ->type_name("FILE.html");
    add_output(command, "--schedules", schedules_, "Write each driver's stops, for a spreadsheet")
        ->type_name("FILE.csv");
    add_output(command, "--geojson", geojson_, "Write the routes and stops, for a map viewer")
        ->type_name("FILE.geojson");
  }

  bool is_requested() const { return !page_.empty() || !schedules_.empty() || !geojson_.empty(); }

  /// Refuses, before the work is done, what would go wrong after it.
  void check(std::size_t requests) const {
    if (!page_.empty()) rc::require_reportable(requests);
  }

  /// Throws, before the search, if GeoJSON is requested and a place of the problem in `path` has no
  /// coordinates.
  void check_coordinates(bool has_coordinates, const std::string& path) const {
    if (!geojson_.empty() && !has_coordinates)
      throw rc::input_error("{}: --geojson needs a latitude and a longitude for every place", path);
  }

  /// Throws, before the search, if a report is requested and `file.time_zero` cannot start its clock.
  void check_time_zero(const rc::problem_file& file, const std::string& path) const {
    try {
      if (is_requested()) rc::make_wall_clock(file);
    } catch (const rc::input_error& error) {
      throw rc::input_error("{}: {}", path, error.what());
    }
  }

  /// A report with no title of its own is named after its input. Its routes follow `roads`, if there are any.
  void write(rc::report_data report, const std::string& input, std::string subtitle,
             const std::optional<rc::road_metric>& roads = {}) const {
    if (roads && !(page_.empty() && geojson_.empty())) rc::add_roads(report, *roads);
    if (report.title.empty()) report.title = std::filesystem::path(input).filename().string();
    report.subtitle = std::move(subtitle);
    if (!page_.empty()) write_output(page_, rc::report_to_html(report));
    if (!schedules_.empty()) write_output(schedules_, rc::schedules_to_csv(report));
    if (!geojson_.empty()) write_output(geojson_, rc::report_to_geojson(report));
  }

 private:
  std::string page_;
  std::string schedules_;
  std::string geojson_;
};

}  // namespace cli
