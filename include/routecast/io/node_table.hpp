#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "routecast/io/benchmark.hpp"
#include "routecast/io/number_rows.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/model/validate.hpp"

namespace routecast {

/// The numbered places of a benchmark file, which all three families list in much the same way.
class node_table {
 public:
  struct layout {
    std::size_t columns, service, load, earliest;
  };

  struct entry {
    const number_row* row;
    std::int64_t id;
    point at;
    time_window window;
    double service;
    std::int32_t load;
  };

  /// Takes rows while they have more than one number.
  node_table(number_rows& rows, layout layout) {
    do {
      const number_row& row = rows.take("a node", layout.columns);
      const entry node{&row,
                       row.whole(0, "the id"),
                       {row[1], row[2]},
                       {row.amount(layout.earliest, "the earliest time"),
                        row.amount(layout.earliest + 1, "the latest time")},
                       row.amount(layout.service, "the service time"),
                       row.whole(layout.load, "the load")};
      row.require(node.window.earliest <= node.window.latest, "the window [{}, {}] closes before it opens",
                  node.window.earliest, node.window.latest);
      for (const double value : row.values)
        row.require(std::abs(value) <= max_magnitude, "{} is past the limit of {:g}", value, max_magnitude);
      const auto [known, added] = nodes_.emplace(node.id, node);
      row.require(added, "duplicate id {}, first used on line {}", node.id, known->second.row->line);
    } while (rows.remaining() > 0 && rows.peek().size() > 1);
  }

  std::size_t size() const { return nodes_.size(); }
  const std::map<std::int64_t, entry>& entries() const { return nodes_; }
  bool contains(std::int64_t id) const { return nodes_.contains(id); }

  /// `asker` is the row to blame if there is no such node.
  const entry& at(std::int64_t id, const number_row& asker) const {
    asker.require(contains(id), "there is no node {}; is the file cut short?", id);
    return nodes_.at(id);
  }

  const entry& depot_at(std::int64_t id, const number_row& asker) const {
    const entry& node = at(id, asker);
    node.row->require(node.service == 0 && node.load == 0, "a depot cannot have a service time or a load");
    return node;
  }

 private:
  std::map<std::int64_t, entry> nodes_;
};

/// Adds the request between two nodes. `place_of` turns a node into the metric's place.
template <Metric M, class PlaceOf>
void add_request(benchmark<M>& file, const node_table::entry& pickup, const node_table::entry& dropoff,
                 double max_ride, PlaceOf&& place_of) {
  pickup.row->require(pickup.load >= 0, "a pickup's load is negative ({})", pickup.load);
  dropoff.row->require(dropoff.load == -pickup.load,
                       "load {} does not undo the load {} of its pickup, node {}", dropoff.load, pickup.load,
                       pickup.id);
  file.problem.requests.push_back({{place_of(pickup), pickup.window, pickup.service},
                                   {place_of(dropoff), dropoff.window, dropoff.service},
                                   pickup.load,
                                   max_ride});
  file.labels.pickups.push_back(pickup.id);
  file.labels.dropoffs.push_back(dropoff.id);
}

/// The number of vehicles in a header.
inline std::size_t fleet_size(const number_row& header) {
  const std::size_t vehicles = header.count(0, "the number of vehicles");
  header.require(vehicles > 0, "the fleet is empty");
  header.limit(vehicles, max_vehicles, "vehicles");
  return vehicles;
}

}  // namespace routecast
