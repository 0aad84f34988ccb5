// The commands `route` and `prepare-roads`.
#include <iterator>
#include <optional>

#include "commands.hpp"
#include "road_flags.hpp"
#include "routecast/io/road_files.hpp"
#include "routecast/road/timed_routes.hpp"

namespace cli {
namespace {

struct route_flags {
  common_flags common;
  road_flags roads;
  std::string pairs;
};

std::shared_ptr<const rc::road_network> load_and_print_notes(const route_flags& flags) {
  const auto [network, notes] = flags.roads.load_network(flags.common.threads);
  for (const std::string& note : notes) print_diagnostic(fmt::format("{}: {}\n", flags.roads.path, note));
  return network;
}

void run_route(const route_flags& flags) {
  const std::vector<rc::route_query> queries =
      rc::read_route_queries(rc::read_file(flags.pairs), flags.pairs);
  const auto network = load_and_print_notes(flags);
  for (const rc::route_query& query : queries) {
    if (!query.departure && network->layer_count() > 1)
      throw rc::input_error("{}:{}: needs a departure, because the road network has hourly times",
                            flags.pairs, query.line);
  }
  std::string table = "seconds,metres\n";
  double max_moved_metres = 0;
  for (const rc::route_query& query : queries) {
    const rc::snapped_place origin = network->snap(query.origin, flags.roads.max_snap_metres);
    const rc::snapped_place destination = network->snap(query.destination, flags.roads.max_snap_metres);
    const std::optional route =
        origin.is_too_far || destination.is_too_far
            ? std::nullopt
            : rc::find_route(network, origin.place, destination.place, query.departure.value_or(0));
    if (route) {
      fmt::format_to(std::back_inserter(table), "{:.3f},{:.1f}\n", route->seconds, route->metres);
      max_moved_metres = std::max({max_moved_metres, origin.metres, destination.metres});
      continue;
    }
    table += ",\n";
    for (const auto& [name, end] : {std::pair("origin", origin), std::pair("destination", destination)}) {
      if (!end.is_connected)
        print_diagnostic(
            fmt::format("{}:{}: no route: the {} is {}\n", flags.pairs, query.line, name, describe(end)));
    }
  }
  if (max_moved_metres >= 1)
    print_diagnostic(fmt::format("{}: {}\n", flags.pairs, rc::describe_snapping(max_moved_metres)));
  flags.common.write(table);
}

void run_prepare_roads(const route_flags& flags) {
  flags.common.write(rc::write_road_archive(*load_and_print_notes(flags)));
}

}  // namespace

std::pair<std::shared_ptr<const rc::road_network>, std::vector<std::string>> road_flags::load_network(
    std::size_t threads) const {
  rc::road_options options{.threads = threads};
  if (!traffic_path.empty()) options.traffic = rc::read_traffic(rc::read_file(traffic_path), traffic_path);
  auto [network, notes] = rc::load_roads(path, options);
  return {std::move(network), std::move(notes)};
}

void add_road_commands(CLI::App& app) {
  auto [route, queries] = add_command<route_flags>(
      app, "route", "Find the fastest route on roads between each pair of positions", run_route);
  add_input(route, "pairs", queries.pairs,
            "CSV with columns origin_lat,origin_lon,dest_lat,dest_lon, and optionally departure")
      ->required();
  queries.roads.add_to(route)->required();
  queries.roads.add_traffic(route);
  queries.common.add_to(route);

  auto [prepare, network] = add_command<route_flags>(
      app, "prepare-roads", "Index a road network, and save it for --roads", run_prepare_roads);
  network.roads.add_path(prepare, "roads")->required();
  network.roads.add_traffic(prepare);
  network.common.add_to(prepare, "Write the prepared network here");
}

}  // namespace cli
