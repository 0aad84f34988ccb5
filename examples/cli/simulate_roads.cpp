#include "routecast/roads.hpp"
#include "simulation.hpp"

namespace cli {

void simulate_on_roads(const simulate_flags& flags, const rc::trip_file& file,
                       const rc::service_terms& terms) {
  auto [travel, notes] = flags.roads.load_metric(flags.common.threads);
  const auto scenario = rc::make_road_scenario(file.trips, terms, travel, flags.roads.max_snap_metres);
  notes.append_range(scenario.notes);
  simulate_scenario(flags, file, terms, scenario,
                    rc::road_snapper{&travel.network(), flags.roads.max_snap_metres}, std::move(notes),
                    travel);
}

}  // namespace cli
