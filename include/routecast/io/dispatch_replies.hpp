// Writes the replies of the dispatch protocol (docs/formats.md), with the ids of the problem file.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

#include "routecast/dispatch/dispatcher.hpp"
#include "routecast/io/named_plan_json.hpp"

namespace routecast::detail {

class reply_writer {
 public:
  using json = nlohmann::ordered_json;
  using object = json_object;

  reply_writer(const problem_file& file, const std::unordered_map<request_id, std::string>& requests,
               const fleet_store<matrix>& fleet)
      : file_(&file), requests_(&requests), fleet_(&fleet) {}

  /// Adds `outcome` to `reply`. `booking` is the request that the event booked, or `none`.
  void add(const event_outcome<std::size_t>& outcome, request_id booking, object& reply) const {
    json decisions, stops, notices, itineraries;
    for (const routecast::answer& answer : outcome.answers) {
      if (answer.request == booking) reply.set("answer", write_answer(answer));
      if (answer.request != booking) decisions.push_back(write_answer(answer));
    }
    std::size_t added = 0;
    const auto add_until = [&](std::size_t end) {
      for (; added < end; ++added) stops.push_back(write_driven_stop(outcome.stops[added]));
    };
    for (const routecast::notice& notice : outcome.notices) {
      add_until(notice.after_stops);
      // A recall is about the order of stops, and so stands among them.
      (notice.kind == notice_kind::recall ? stops : notices).push_back(write_notice(notice));
    }
    add_until(outcome.stops.size());
    for (const vehicle_id v : outcome.replanned) itineraries[file_->vehicles[v]] = write_itinerary(v);
    reply.list("decisions", std::move(decisions))
        .list("stops", std::move(stops))
        .list("notices", std::move(notices))
        .list("itineraries", std::move(itineraries));
  }

  static object& add_reason(object& entry, obstacle reason) {
    return entry.set("impossible", is_impossible(reason))
        .set("cause", name_of(reason))
        .set("reason", describe(reason));
  }

  json write_vehicles() const {
    json all = json::array();
    for (vehicle_id v = 0; v < fleet_->vehicles().size(); ++v) {
      const auto& vehicle = fleet_->vehicles()[v];
      json aboard = json::array();
      for (const rider& rider : vehicle.state.aboard) aboard.push_back(requests_->at(rider.request));
      object entry;
      entry.set("vehicle", file_->vehicles[v]).set("in_service", !vehicle.retired);
      entry.set("place", place_to_json(vehicle.state.start, *file_))
          .number("free_at", vehicle.ready_at(fleet_->now()));
      entry.number("battery", vehicle.level_at(fleet_->now()), infinity).set("aboard", std::move(aboard));
      all.push_back(entry.set("itinerary", write_itinerary(v)).done());
    }
    return all;
  }

 private:
  json write_answer(const routecast::answer& answer) const {
    object entry;
    entry.set("request", requests_->at(answer.request));
    if (answer.waiting) return entry.set("waiting", true).done();
    entry.set("accepted", answer.accepted);
    if (!answer.accepted) return add_reason(entry, answer.reason).done();
    if (fleet_->is_open(answer.request))
      entry.set("vehicle", file_->vehicles[fleet_->booking(answer.request).vehicle]);
    return entry.done();
  }

  static json write_lateness(const lateness& late) {
    return object()
        .number("pickup", late.pickup)
        .number("dropoff", late.dropoff)
        .number("ride", late.ride)
        .done();
  }

  json write_notice(const routecast::notice& notice) const {
    using enum notice_kind;
    object entry;
    entry.set("kind", name_of(notice.kind));
    if (notice.vehicle != none) entry.set("vehicle", file_->vehicles[notice.vehicle]);
    entry.number("time", notice.time);
    if (notice.request != none) entry.set("request", requests_->at(notice.request));
    if (notice.kind == late || notice.late.total() > 0) entry.set("late", write_lateness(notice.late));
    if (notice.kind == overtime || notice.kind == late_break || notice.kind == low_battery)
      entry.number("by", notice.amount);
    if (notice.kind == unserved) add_reason(entry, notice.reason);
    return entry.done();
  }

  void add_stop(const routecast::stop& stop, std::size_t place, vehicle_id v, object& entry) const {
    using enum stop_kind;
    entry.set("kind", name_of(stop.kind));
    if (serves_rider(stop)) entry.set("request", requests_->at(stop.id));
    if (stop.kind == charge || stop.kind == end)
      entry.set(subject_key(stop.kind), file_->names_of(stop.kind)[stop.id]);
    if (stop.kind != rest) entry.set("place", place_to_json(place, *file_));
    entry.number("begin", stop.begin);
    if (stop.kind == charge) entry.number("charge_time", stop.charge_time);
    if (const auto& breaks = fleet_->vehicles()[v].terms.breaks; stop.kind == rest && stop.id < breaks.size())
      entry.number("duration", breaks[stop.id].duration);
  }

  json write_driven_stop(const driven_stop<std::size_t>& stop) const {
    object entry;
    add_stop(stop.stop, stop.place, stop.vehicle, entry.set("vehicle", file_->vehicles[stop.vehicle]));
    return entry.number("battery", stop.battery_level, infinity).done();
  }

  json write_itinerary(vehicle_id v) const {
    const auto& vehicle = fleet_->vehicles()[v];
    json stops = json::array();
    for (const routecast::stop& stop : vehicle.itinerary) {
      object entry;
      add_stop(stop, stop.kind == stop_kind::rest ? 0 : fleet_->place_of(vehicle, stop), v, entry);
      if (stop.kind == stop_kind::dropoff && fleet_->booking(stop.id).expected.total() > 0)
        entry.set("late", write_lateness(fleet_->booking(stop.id).expected));
      stops.push_back(entry.done());
    }
    return stops;
  }

  const problem_file* file_;
  const std::unordered_map<request_id, std::string>* requests_;
  const fleet_store<matrix>* fleet_;
};

}  // namespace routecast::detail
