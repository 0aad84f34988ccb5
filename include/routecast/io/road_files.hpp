// Opens a road network from any of its formats.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "routecast/io/road_archive.hpp"
#include "routecast/io/road_csv.hpp"
#include "routecast/io/text_file.hpp"

#ifdef ROUTECAST_HAS_OSM
#include "routecast/io/osm/osm_file.hpp"
#endif

namespace routecast {

struct road_options {
  std::size_t threads = 1;                   ///< for indexing; 0 for one a core
  std::optional<traffic_profile> traffic{};  ///< for a network that has no hourly times
};

struct loaded_roads {
  std::shared_ptr<const road_network> network;
  std::vector<std::string> notes{};  ///< sentences on what was left out
};

/// Opens a directory with `nodes.csv` and `edges.csv`, a prepared network or, in a program that links
/// routecast::osm, an OpenStreetMap extract. A file's format is recognised by its content.
/// @throws input_error if it cannot be read or is invalid, and limit_error if it is too large.
inline loaded_roads load_roads(const std::filesystem::path& path, const road_options& options = {}) {
  loaded_roads result;
  road_graph graph;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    const std::string nodes = (path / "nodes.csv").string();
    const std::string edges = (path / "edges.csv").string();
    const std::string nodes_text = read_file(nodes);
    graph = read_road_tables(nodes_text, nodes, read_file(edges), edges);
  } else if (const std::string bytes = read_file(path); bytes.starts_with(road_archive_signature)) {
    result.network = read_road_archive(bytes, path.string());
    if (!options.traffic) return result;
    graph = result.network->graph();
  } else {
#ifdef ROUTECAST_HAS_OSM
    osm_roads roads = read_osm(bytes, path.string());
    graph = std::move(roads.graph);
    if (roads.ignored_restriction_count > 0) {
      result.notes.push_back(
          fmt::format("{} turn restrictions go through a way instead of one node, and are ignored.",
                      roads.ignored_restriction_count));
    }
#else
    throw input_error(
        "{}: is not a prepared road network, and reading OpenStreetMap needs a build with libosmium",
        path.string());
#endif
  }
  try {
    if (options.traffic) apply_traffic(graph, *options.traffic);
    result.network = std::make_shared<const road_network>(std::move(graph), options.threads);
  } catch (const limit_error& error) {
    throw limit_error("{}: {}", path.string(), error.what());
  } catch (const input_error& error) {
    throw input_error("{}: {}", path.string(), error.what());
  }
  return result;
}

}  // namespace routecast
