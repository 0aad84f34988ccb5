#include <chrono>
#include <cmath>
#include <format>

#include "command.hpp"
#include "commands.hpp"
#include "json_files.hpp"
#include "routecast/dispatch/simulation/synthetic_city.hpp"
#include "routecast/io/road_archive.hpp"
#include "routecast/road/street_generator.hpp"

namespace cli {
namespace {

struct generate_flags {
  common_flags common{.on_failure = on_write_failure::discard};
  std::size_t trips = 2000;
  double hours = 24;
  std::string stations_out;
  std::string roads_out;
  bool day = false;
};

void run_generate(const generate_flags& flags) {
  if (flags.day) return flags.common.write(example_day_text(flags.common.seed));
  rc::synthetic_city city(flags.common.seed);
  std::string text = "id,time,origin_lat,origin_lon,dest_lat,dest_lon,passengers\n";
  for (const rc::trip& trip : city.trips(flags.trips, flags.hours)) {
    constexpr std::chrono::sys_days first_day = std::chrono::year(2030) / 1 / 1;
    const auto time = first_day + std::chrono::seconds(std::lround(60 * trip.booked));
    text += fmt::format("{},{},{},{},{},{},{}\n", trip.id, std::format("{:%FT%T}", time), trip.origin.lat(),
                        trip.origin.lon(), trip.destination.lat(), trip.destination.lon(), trip.passengers);
  }
  flags.common.write(text);
  if (!flags.roads_out.empty())
    rc::write_file(flags.roads_out,
                   rc::write_road_archive(rc::road_network(rc::generate_streets({.seed = flags.common.seed}),
                                                           flags.common.threads)));
  if (flags.stations_out.empty()) return;
  text = "lat,lon,kw,plugs\n";
  for (const auto& station : city.stations()) {
    text += fmt::format("{},{},{:g},{}\n", station.place.lat(), station.place.lon(), 60 * station.rate,
                        station.plugs);
  }
  rc::write_file(flags.stations_out, text);
}

}  // namespace

void add_generate(CLI::App& app) {
  auto [command, flags] = add_command<generate_flags>(
      app, "generate", "Write trips in an invented town for simulate, or a day for solve", run_generate);
  add_count(command, "--trips", flags.trips, "How many", 1, 1'000'000);
  add_setting(command, "--hours", flags.hours, "Over how long")->check(CLI::Range(0.0, 1e5));
  add_output(command, "--stations-out", flags.stations_out, "Write the town's charging stations here");
  add_output(command, "--roads-out", flags.roads_out, "Write the town's streets here, prepared for --roads");
  command.add_flag("--day", flags.day, "Write a JSON problem instead: 600 bookings and 40 mixed vans")
      ->excludes("--trips", "--hours", "--stations-out", "--roads-out");
  flags.common.add_to(command);
}

}  // namespace cli
