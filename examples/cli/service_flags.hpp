#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "command.hpp"
#include "routecast/io/trips_csv.hpp"

namespace cli {

/// The fleet, its promises and the reading of trip files, for every command that runs trips.
class service_flags {
 public:
  void add_to(CLI::App& command) {
    add_count(command, "--vehicles", terms_.vehicles, "Size of the fleet", 0, rc::max_vehicles);
    add_setting(command, "--seats", terms_.seats, "Seats in each vehicle");
    add_setting(command, "--speed", terms_.speed, "km/h along the great circle");
    add_setting(command, "--max-wait", terms_.max_wait, "Minutes from booking to pickup");
    add_setting(command, "--max-detour", terms_.max_detour,
                "Minutes that a ride may exceed the direct drive");
    add_setting(command, "--service", terms_.service, "Minutes at each pickup and drop-off");
    command.add_option(
        "--battery", terms_.battery,
        fmt::format("kWh, full at the start, or inf; by default {} with --stations, else unlimited",
                    rc::default_battery_capacity));
    add_setting(command, "--drain", terms_.drain, "kWh per minute driven");
    add_input(command, "--stations", stations_, "Charging stations, with columns lat,lon,kw,plugs");
    command.add_option("--depot", depot_, "Where all vehicles start; by default they are spread out")
        ->delimiter(',')
        ->expected(2)
        ->allow_extra_args(false)
        ->option_text("LAT,LON");
    command.add_option("--columns", columns_, "The trip file's own names for our columns")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("time=NAME,...");
    command
        .add_option("--date-order", date_order_, "Of dates such as 03/01/07, where the file leaves it open")
        ->transform(CLI::IsMember({"dmy", "mdy", "ymd"}, CLI::ignore_case));
    command
        .add_option("--time-zone", time_zone_,
                    "IANA zone of the trips' local times, such as America/New_York")
        ->type_name("NAME");
    command.add_flag("--skip-bad-rows", skip_bad_rows_, "List trips with a bad cell, instead of stopping");
  }

  rc::trip_file trip_file(const std::string& path) const {
    rc::trip_options options{.skip_bad_rows = skip_bad_rows_, .time_zone = time_zone_};
    for (const std::string& pair : columns_) {
      const auto equals = pair.find('=');
      if (equals == std::string::npos)
        throw rc::input_error("--columns {}: write our name, then theirs, as in time=Booked", pair);
      options.columns[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
    if (date_order_ == "dmy") options.order = rc::date_order::day_first;
    if (date_order_ == "mdy") options.order = rc::date_order::month_first;
    if (date_order_ == "ymd") options.order = rc::date_order::year_first;
    return rc::read_trips(rc::read_file(path), path, options);
  }

  /// Tells standard error of the rows that are left out or corrected, and of a battery that cannot charge.
  std::vector<rc::trip> trips(const std::string& path) const {
    rc::trip_file file = trip_file(path);
    for (const std::string& note : file.get_notes()) fmt::print(stderr, "{}: {}\n", path, note);
    const double capacity = terms_.get_battery_capacity();
    if (stations_.empty() && capacity < rc::infinity && terms_.drain > 0) {
      fmt::print(
          stderr,
          "{}: With no --stations, a --battery of {} kWh runs out after {:.0f} minutes of driving, and "
          "that vehicle then serves no more riders.\n",
          path, capacity, capacity / terms_.drain);
    }
    return std::move(file.trips);
  }

  rc::service_terms terms() const {
    rc::service_terms terms = terms_;
    if (!stations_.empty()) terms.stations = rc::read_stations(rc::read_file(stations_), stations_);
    if (depot_.empty()) return terms;
    if (!(std::abs(depot_[0]) <= 90 && std::abs(depot_[1]) <= 180)) {
      throw rc::input_error("--depot {},{} is not a latitude and then a longitude", depot_[0], depot_[1]);
    }
    terms.depot = rc::lat_lon(depot_[0], depot_[1]);
    return terms;
  }

 private:
  rc::service_terms terms_;
  std::string stations_;
  std::vector<double> depot_;
  std::vector<std::string> columns_;
  std::string date_order_;
  std::string time_zone_;
  bool skip_bad_rows_ = false;
};

}  // namespace cli
