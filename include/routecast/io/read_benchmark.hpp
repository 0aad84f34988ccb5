// Readers for the e-ADARP, Cordeau and Li & Lim files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "routecast/io/node_table.hpp"
#include "routecast/metric/matrix.hpp"

namespace routecast {
namespace detail {

inline constexpr node_table::layout dial_a_ride_layout{.columns = 7, .service = 3, .load = 4, .earliest = 5};
inline constexpr node_table::layout li_lim_layout{.columns = 9, .service = 6, .load = 3, .earliest = 4};

inline point point_of(const node_table::entry& node) { return node.at; }

inline void require_end(number_rows& rows) {
  if (rows.remaining() > 0) rows.peek().require(false, "this line follows the end of the problem");
}

inline void add_uniform_fleet(benchmark<euclidean>& file, std::size_t vehicles,
                              const node_table::entry& start, const node_table::entry& end,
                              std::size_t capacity, double max_duration) {
  file.problem.depots = {{end.at, end.window}};
  file.labels.depots = {end.id};
  file.problem.vehicles.assign(vehicles, {.start = start.at,
                                          .capacity = static_cast<std::int32_t>(capacity),
                                          .shift = {start.window.earliest},
                                          .end_depots = {0},
                                          .max_duration = max_duration,
                                          .latest_start = start.window.latest});
  file.labels.starts.assign(vehicles, start.id);
}

inline benchmark<euclidean> read_cordeau(number_rows& rows) {
  const number_row& header = rows.take("the header");
  const std::size_t vehicles = fleet_size(header);
  const node_table nodes(rows, dial_a_ride_layout);
  require_end(rows);
  const auto n = static_cast<std::int64_t>((nodes.size() - 1) / 2);
  // Some copies count requests in the header, and others count their nodes.
  const auto stated = static_cast<std::int64_t>(header.count(1, "the number of requests"));
  rows.last().require(stated == n || stated == 2 * n,
                      "the header counts {}, but there are nodes for {} requests; is the file cut short?",
                      stated, n);
  benchmark<euclidean> file;
  for (std::int64_t id = 1; id <= n; ++id) {
    add_request(file, nodes.at(id, rows.last()), nodes.at(id + n, rows.last()),
                header.amount(4, "the ride limit"), point_of);
  }
  const auto& start = nodes.depot_at(0, header);
  const auto& end = nodes.size() % 2 == 0 ? nodes.depot_at(2 * n + 1, rows.last()) : start;
  add_uniform_fleet(file, vehicles, start, end, header.count(3, "the capacity"),
                    header.amount(2, "the duration limit"));
  return file;
}

inline benchmark<euclidean> read_li_lim(number_rows& rows) {
  const number_row& header = rows.take("the header");
  const std::size_t vehicles = fleet_size(header);
  const node_table nodes(rows, li_lim_layout);
  require_end(rows);
  benchmark<euclidean> file;
  file.problem.weights.fewest_vehicles = true;
  for (const auto& [id, node] : nodes.entries()) {
    if (id == 0) continue;
    const number_row& row = *node.row;
    const bool is_pickup = row[8] != 0;
    row.require(is_pickup != (row[7] != 0), "a node must name either its pickup or its delivery");
    const auto& partner = nodes.at(row.whole(is_pickup ? 8 : 7, "the partner"), row);
    row.require((*partner.row)[is_pickup ? 7 : 8] == row[0], "node {} does not name this node as its partner",
                partner.id);
    if (is_pickup) add_request(file, node, partner, infinity, point_of);
  }
  rows.last().require(!file.problem.requests.empty(), "there are no requests; is the file cut short?");
  const auto& depot = nodes.depot_at(0, header);
  add_uniform_fleet(file, vehicles, depot, depot, header.count(1, "the capacity"), infinity);
  return file;
}

/// The rows between an e-ADARP file's nodes and its matrix.
struct eadarp_rows {
  eadarp_rows(number_rows& rows, std::size_t vehicles, std::size_t requests)
      : common_start(rows.take("the common origin depot", 1)),
        common_end(rows.take("the common end depot", 1)),
        starts(rows.take("the origin depots", vehicles)),
        ends(rows.take("the end depots")),
        stations(rows.take("the stations")),
        rides(rows.take("the ride limits", requests)),
        seats(rows.take("the seats", vehicles)),
        levels(rows.take("the battery levels", vehicles)),
        capacities(rows.take("the battery capacities", vehicles)),
        final_ratios(rows.take("the final battery ratios", vehicles)),
        rates(rows.take("the charging rates", stations.size())),
        drain(rows.take("the battery drain", 1)),
        weights(rows.take("the objective's weights", 2)) {
    ends.limit(vehicles * ends.size(), max_depot_choices, "pairs of a vehicle and an end depot");
    stations.limit(stations.size(), max_sites, "stations");
  }

  const number_row &common_start, &common_end, &starts, &ends, &stations, &rides, &seats, &levels,
      &capacities, &final_ratios, &rates, &drain, &weights;
};

template <Metric M, class PlaceOf>
benchmark<M> assemble_eadarp(M travel, const number_row& header, const node_table& nodes,
                             const eadarp_rows& rows, PlaceOf place_of) {
  benchmark<M> file{{std::move(travel)}, {}};
  auto& [problem, labels] = file;
  const auto n = static_cast<std::int64_t>(rows.rides.size());
  for (std::int64_t id = 1; id <= n; ++id) {
    const double max_ride = rows.rides.amount(static_cast<std::size_t>(id - 1), "a ride limit");
    add_request(file, nodes.at(id, header), nodes.at(id + n, header), max_ride, place_of);
  }
  std::set<std::int64_t> used;
  const auto site = [&](const number_row& row, std::size_t column) {
    const std::int64_t id = row.whole(column, "a node id");
    row.require(id > 2 * n && used.insert(id).second, "duplicate id {}: that node already has another role",
                id);
    return id;
  };
  std::vector<std::size_t> all_depots;
  for (std::size_t k = 0; k < rows.ends.size(); ++k) {
    const auto& node = nodes.depot_at(site(rows.ends, k), rows.ends);
    problem.depots.push_back({place_of(node), node.window, 1});
    labels.depots.push_back(node.id);
    all_depots.push_back(k);
  }
  rows.ends.require(rows.ends.size() >= rows.starts.size(), "there are fewer end depots than vehicles");
  for (std::size_t k = 0; k < rows.stations.size(); ++k) {
    const auto& node = nodes.at(site(rows.stations, k), rows.stations);
    problem.stations.push_back({place_of(node), rows.rates.amount(k, "a charging rate"), node.window,
                                node.service, header.count(5, "the number of station visits")});
    labels.stations.push_back(node.id);
  }
  for (std::size_t v = 0; v < rows.starts.size(); ++v) {
    const auto& node = nodes.depot_at(site(rows.starts, v), rows.starts);
    const double capacity = rows.capacities.amount(v, "a battery capacity");
    rows.levels.require(rows.levels[v] <= capacity, "battery level {} is above the capacity of {}",
                        rows.levels[v], capacity);
    rows.final_ratios.require(rows.final_ratios[v] <= 1, "final battery ratio {} is above 1",
                              rows.final_ratios[v]);
    problem.vehicles.push_back(
        {.start = place_of(node),
         .capacity = static_cast<std::int32_t>(rows.seats.count(v, "a number of seats")),
         .shift = {node.window.earliest},
         .end_depots = all_depots,
         .latest_start = node.window.latest,
         .drives_when_unused = true,
         .battery = {capacity, rows.drain.amount(0, "the battery drain"),
                     rows.levels.amount(v, "a battery level"),
                     capacity * rows.final_ratios.amount(v, "a final battery ratio")}});
    labels.starts.push_back(node.id);
  }
  problem.weights = {rows.weights.amount(0, "a weight"), rows.weights.amount(1, "a weight")};
  return file;
}

}  // namespace detail

using any_benchmark = std::variant<benchmark<euclidean>, benchmark<matrix>>;

namespace detail {

/// Whether all places lie within a degree of each other, and well away from the origin.
inline bool within_one_city(const node_table& nodes) {
  const point first = nodes.entries().begin()->second.at;
  const auto near = [&](const auto& entry) { return euclidean{}(first, entry.second.at) < 1; };
  return euclidean{}(first, {}) > 3 && std::ranges::all_of(nodes.entries(), near);
}

inline any_benchmark read_eadarp(number_rows& rows) {
  const number_row& header = rows.take("the header");
  const std::size_t vehicles = fleet_size(header);
  const node_table nodes(rows, dial_a_ride_layout);
  const eadarp_rows details(rows, vehicles, header.count(1, "the number of requests"));
  if (rows.remaining() == 0) {
    rows.last().require(
        !within_one_city(nodes),
        "the places are latitudes and longitudes, but no matrix follows; is the file cut short?");
    return assemble_eadarp(euclidean{}, header, nodes, details, point_of);
  }
  rows.peek().limit(nodes.size(), max_matrix_places, "places in a matrix");
  std::vector<double> times;
  for (std::size_t from = 1; from <= nodes.size(); ++from) {
    const number_row& row = rows.take("a row of the travel-time matrix", nodes.size());
    nodes.at(static_cast<std::int64_t>(from), row);
    // The published results take driving time to be twice the file's entry.
    for (std::size_t to = 0; to < row.size(); ++to) times.push_back(2 * row.amount(to, "a travel time"));
    row.require(row[from - 1] == 0, "the time from node {} to itself is not 0", from);
  }
  require_end(rows);
  const auto index_of = [](const node_table::entry& node) { return static_cast<std::size_t>(node.id - 1); };
  return assemble_eadarp(matrix(nodes.size(), std::move(times)), header, nodes, details, index_of);
}

inline any_benchmark read_family(number_rows& rows) {
  const std::size_t columns = rows.peek().size();
  if (columns == 3) return read_li_lim(rows);
  if (columns == 5) return read_cordeau(rows);
  rows.peek().require(columns == 7,
                      "a header has 7 numbers (e-ADARP), 5 (Cordeau) or 3 (Li & Lim), and this has {}",
                      columns);
  return read_eadarp(rows);
}

}  // namespace detail

/// Reads a file of any of the three families, told apart by their first line. `source` names it in messages.
/// The problem is valid, or this throws `input_error`.
inline any_benchmark read_benchmark(std::string_view text, const std::string& source) {
  number_rows rows(text, source);
  any_benchmark file = detail::read_family(rows);
  try {
    std::visit([](const auto& read) { validate(read.problem); }, file);
  } catch (const input_error& error) {
    throw input_error("{}: {}", source, error.what());
  }
  return file;
}

}  // namespace routecast
