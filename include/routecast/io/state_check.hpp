// Whether the parts of a restored dispatcher refer only to each other. The checksum tells a damaged file;
// this guards against one that another program has written, with a checksum to match.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>

#include "routecast/dispatch/dispatcher.hpp"
#include "routecast/model/validate.hpp"

namespace routecast::detail {

template <Metric M>
class state_checker {
 public:
  using place = typename M::place;

  state_checker(const problem<M>& setting, const fleet_record<place>& fleet)
      : setting_(setting), fleet_(fleet) {}

  void run(const dispatcher_state& dispatch_state) {
    const validator test("the dispatcher");
    test.require(!fleet_.vehicles.empty(), "the fleet is empty");
    test.require(fleet_.queues.size() == setting_.stations.size(),
                 "fleet.queues has size {}, expected {} (the station count)", fleet_.queues.size(),
                 setting_.stations.size());
    for (vehicle_id v = 0; v < fleet_.vehicles.size(); ++v) {
      check_sites(v);
      check_work(v);
      check_history(v);
    }
    for (std::size_t s = 0; s < fleet_.queues.size(); ++s) {
      for (const vehicle_id v : fleet_.queues[s])
        test.require(exists(v) && get_top_up_station(v) == s,
                     "fleet.queues[{}] has vehicle {}, which has no top-up there", s, v);
    }
    for (const auto& [r, open] : fleet_.requests) {
      validate(setting_.travel, open.promise, validator(request_ref(r)));
      test.require(r < dispatch_state.booked && (open.vehicle == none || exists(open.vehicle)) &&
                       (open.promise.locked_to == none || exists(open.promise.locked_to)),
                   "request {} has no booking or no vehicle", r);
    }
    for (const request_id r : dispatch_state.waiting)
      test.require(is_open(r), "request {} waits, but is not open", r);
    for (const vehicle_id v : fleet_.news.replanned) test.require(exists(v), "there is no vehicle {}", v);
    for (const answer& given : dispatch_state.answers)
      test.require(given.reason <= obstacle::too_costly, "an answer has an unknown reason");
  }

 private:
  bool exists(vehicle_id v) const { return v < fleet_.vehicles.size(); }
  bool is_open(request_id r) const { return fleet_.requests.contains(r); }
  bool is_station(std::size_t s) const { return s < setting_.stations.size(); }

  std::size_t get_top_up_station(vehicle_id v) const {
    const auto& session = fleet_.vehicles[v].session;
    return session && !session->is_planned ? session->station : none;
  }

  void check_sites(vehicle_id v) const {
    const live_vehicle<place>& vehicle = fleet_.vehicles[v];
    const validator test{vehicle_ref(v)};
    test.require_load("capacity", vehicle.state.capacity);
    for (const std::size_t d : vehicle.state.end_depots)
      test.require(d < setting_.depots.size(), "there is no depot {}", d);
    if (!vehicle.session || (vehicle.session->is_planned && vehicle.session->station == none)) return;
    const std::size_t s = vehicle.session->station;
    test.require(is_station(s), "session.station must be < {}, got {}", setting_.stations.size(), s);
    test.require(vehicle.session->is_planned ? !vehicle.session->is_waiting()
                                             : std::ranges::count(fleet_.queues[s], v) == 1,
                 "its session does not agree with fleet.queues[{}]", s);
  }

  /// Rules rely on each drop-off following its pickup.
  void check_history(vehicle_id v) const {
    const live_vehicle<place>& vehicle = fleet_.vehicles[v];
    if (!vehicle.history) return;
    const validator test{vehicle_ref(v)};
    std::set<request_id> aboard;
    for (const auto& [kind, r] : vehicle.history->stops) {
      test.require(kind == stop_kind::pickup ? aboard.insert(r).second : aboard.erase(r) == 1,
                   "history.stops has request {} out of order", r);
    }
    for (const rider& rider : vehicle.state.aboard)
      test.require(aboard.contains(rider.request), "history.stops lacks request {}, which is aboard",
                   rider.request);
  }

  /// Each rider is taken once, and set down after that.
  void check_work(vehicle_id v) {
    const live_vehicle<place>& vehicle = fleet_.vehicles[v];
    const validator test{vehicle_ref(v)};
    std::set<request_id> aboard;
    std::size_t breaks = 0;
    const auto board = [&](request_id r) {
      return is_open(r) && taken_.insert(r).second && aboard.insert(r).second;
    };
    const auto can_make = [&](const stop& stop) {
      if (stop.kind == stop_kind::pickup) return board(stop.id);
      if (stop.kind == stop_kind::dropoff) return aboard.erase(stop.id) == 1;
      if (stop.kind == stop_kind::charge) return is_station(stop.id);
      if (stop.kind == stop_kind::move) return stop.id < vehicle.waypoints.size();
      return stop.kind == stop_kind::rest && ++breaks <= vehicle.state.breaks.size() &&
             &stop != &vehicle.itinerary.back();
    };
    test.require(std::ranges::all_of(vehicle.state.aboard, board, &rider::request) &&
                     std::ranges::all_of(vehicle.itinerary, can_make) && aboard.empty(),
                 "its itinerary does not agree with its riders, breaks and stations");
    test.require(std::ranges::all_of(vehicle.state.committed,
                                     [&](const committed_stop& stop) { return is_open(stop.request); }),
                 "it is committed to a request that is not open");
    if (!vehicle.current_leg) return;
    const stop& next = vehicle.current_leg->stop;
    test.require(next.kind == stop_kind::move || (next.kind == stop_kind::pickup && is_open(next.id)) ||
                     (next.kind == stop_kind::dropoff && board(next.id)) ||
                     (next.kind == stop_kind::end && next.id < setting_.depots.size()),
                 "it is on its way to no known stop");
  }

  const problem<M>& setting_;
  const fleet_record<place>& fleet_;
  std::set<request_id> taken_;
};

}  // namespace routecast::detail
