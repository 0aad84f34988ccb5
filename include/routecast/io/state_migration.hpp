// Converts the charging state of format version 1, which keeps a vehicle's place in a queue apart from its
// `plug_session`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "routecast/dispatch/state/fleet_store.hpp"
#include "routecast/model/problem.hpp"

namespace routecast::detail {

struct queue_entry_v1 {
  enum class plug_status : std::uint8_t { away, approaching, queued, charging };

  plug_status status = plug_status::away;
  std::size_t station = none;
  double release_level = 0;

  /// Gives `vehicle` the session that this stands for. `migrate_sessions_v1` completes it.
  template <class Place>
  void migrate(live_vehicle<Place>& vehicle) const {
    if (status == plug_status::away) return;
    plug_session& session = vehicle.session.emplace();
    session.station = station;
    session.release_level = release_level;
    if (status == plug_status::queued) session.begin = infinity;
    if (status != plug_status::charging) return;
    const battery& battery = vehicle.state.battery;
    session.charging_from = vehicle.free_at();
    session.until = std::min(vehicle.free_at() + (battery.capacity - battery.level) / battery.plugged_rate,
                             vehicle.state.shift.latest);
  }
};

/// Fills in what each top-up takes from its station, and puts the top-ups that were reserved into the queues.
template <Metric M>
void migrate_sessions_v1(const problem<M>& setting, fleet_record<typename M::place>& fleet) {
  for (vehicle_id v = 0; v < fleet.vehicles.size(); ++v) {
    auto& session = fleet.vehicles[v].session;
    if (!session || session->is_planned ||
        session->station >= std::min(setting.stations.size(), fleet.queues.size()))
      continue;
    const auto& station = setting.stations[session->station];
    session->rate = station.rate;
    session->begin = session->is_waiting() ? std::max(session->begin, station.window.earliest)
                                           : session->charging_from - station.service;
    if (auto& queue = fleet.queues[session->station]; std::ranges::count(queue, v) == 0) queue.push_back(v);
  }
}

}  // namespace routecast::detail
