// Real sets of requests for the cost benchmarks, drawn from the shared data. Nothing is trained on them.
#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

#include "routecast/cost/labelled_sets.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/io/tsppd.hpp"
#include "routecast/metric/great_circle.hpp"
#include "support.hpp"

namespace bench {

/// Sets of 8 to 12 trips, drawn from the whole file.
inline auto trip_sets(const std::filesystem::path& path, std::size_t count, rc::random_engine& random) {
  rc::csv_table table(path.string(), {{{"origin_lat"}}, {{"origin_lon"}}, {{"dest_lat"}}, {{"dest_lon"}}});
  std::vector<rc::ride<rc::lat_lon>> trips;
  table.for_each_row(rc::read_file(path), [&] {
    trips.push_back({{table.number(0), table.number(1)}, {table.number(2), table.number(3)}});
  });
  std::vector<std::vector<rc::ride<rc::lat_lon>>> sets(count);
  for (auto& set : sets) {
    set.resize(random.between(8, 12));
    for (std::size_t at = 0; at < set.size(); ++at) {
      std::swap(trips[at], trips[random.between(at, trips.size() - 1)]);
      set[at] = trips[at];
    }
  }
  return rc::label(std::move(sets), rc::great_circle{});
}

/// A row of one of several matrices.
struct courier_stop {
  std::size_t instance = 0, row = 0;
};

struct courier_times {
  std::vector<rc::matrix> matrices;
  double operator()(courier_stop from, courier_stop to) const {
    return matrices[from.instance](from.row, to.row);
  }
};

/// Sets of 8 to 12 orders, each from one Grubhub instance and from its courier's start.
inline auto courier_sets(std::size_t count, rc::random_engine& random) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(data("tsppd"))) {
    if (entry.path().extension() == ".tsp") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  std::vector<rc::tsppd_instance> instances;
  rc::labelled_sets<std::vector<rc::ride<courier_stop>>, courier_times> data;
  for (const auto& path : paths) {
    instances.push_back(rc::read_tsppd(rc::read_file(path), path.string()));
    data.travel.matrices.push_back(instances.back().times);
  }
  while (data.sets.size() < count) {
    const std::size_t size = random.between(8, 12);
    std::size_t index = random.below(instances.size());
    while (instances[index].orders.size() < size) index = random.below(instances.size());
    auto& orders = instances[index].orders;
    random.shuffle(orders);
    auto& set = data.sets.emplace_back();
    for (std::size_t at = 0; at < size; ++at)
      set.push_back({{index, orders[at].pickup}, {index, orders[at].dropoff}});
    data.starts.emplace_back(courier_stop{index, instances[index].start});
  }
  return rc::label(std::move(data));
}

}  // namespace bench
