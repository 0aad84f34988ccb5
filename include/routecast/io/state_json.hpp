// Saves a dispatcher, and restores one that goes on identically.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/dispatch/dispatcher.hpp"
#include "routecast/io/json_checksum.hpp"
#include "routecast/io/state_archive.hpp"
#include "routecast/io/state_check.hpp"
#include "routecast/io/state_migration.hpp"

namespace routecast {

inline constexpr std::size_t state_format_version = 2;

// The members of each part of the state, for a `state_archive`.
// clang-format off
void transfer(auto& io, time_window& it) { io("earliest", it.earliest)("latest", it.latest); }
void transfer(auto& io, driver_break& it) { io("window", it.window)("duration", it.duration); }
void transfer(auto& io, rider& it) { io("request", it.request)("boarded", it.boarded); }
void transfer(auto& io, committed_stop& it) { io("kind", it.kind)("request", it.request); }
void transfer(auto& io, lateness& it) { io("pickup", it.pickup)("dropoff", it.dropoff)("ride", it.ride); }
void transfer(auto& io, stop& it) { io("kind", it.kind)("id", it.id)("begin", it.begin)("charge_time", it.charge_time); }

void transfer(auto& io, load& it) {
  std::vector<std::int32_t> amounts{it[0], it[1], it[2], it[3]};
  io("amounts", amounts);
  amounts.resize(load::dimensions);
  it = {amounts[0], amounts[1], amounts[2], amounts[3]};
}

void transfer(auto& io, battery& it) {
  io("capacity", it.capacity)("drain", it.drain)("level", it.level)("final_level", it.final_level)
    ("plugged_rate", it.plugged_rate)("must_reach_station", it.must_reach_station)("reserve", it.reserve);
}

template <class Place>
void transfer(auto& io, visit<Place>& it) { io.place("place", it.place)("window", it.window)("service", it.service); }

template <class Place>
void transfer(auto& io, request<Place>& it) {
  io("pickup", it.pickup)("dropoff", it.dropoff)("load", it.load)("max_ride", it.max_ride)("penalty", it.penalty)
    ("priority", it.priority)("needs", it.needs)("locked_to", it.locked_to);
}

template <class Place>
void transfer(auto& io, vehicle<Place>& it) {
  io.place("start", it.start)("capacity", it.capacity)("shift", it.shift)("end_depots", it.end_depots)
    ("max_duration", it.max_duration)("latest_start", it.latest_start)("fixed_cost", it.fixed_cost)
    ("drives_when_unused", it.drives_when_unused)("battery", it.battery)("aboard", it.aboard)
    ("committed", it.committed)("skills", it.skills)("breaks", it.breaks)("locked", it.locked);
}

void transfer(auto& io, plug_session& it) {
  io("station", it.station)("begin", it.begin)("charging_from", it.charging_from)("until", it.until)
    ("rate", it.rate)("needed", it.is_planned);
  if (!io.reading() || io.has("release_level")) io("release_level", it.release_level);  // not in version 1
}

void transfer(auto& io, vehicle_limits& it) {
  io("shift_end", it.shift_end)("max_duration", it.max_duration)("reserve", it.reserve)
    ("final_level", it.final_level)("must_reach_station", it.must_reach_station)("breaks", it.breaks);
}

void transfer(auto& io, service_stop& it) { io("kind", it.kind)("request", it.request); }

namespace detail {
void transfer(auto& io, route_history& it) { io("start", it.start)("stops", it.stops); }
}  // namespace detail

template <class Place>
void transfer(auto& io, active_leg<Place>& it) {
  io("stop", it.stop).place("from", it.from)("was_free", it.free_since)("left", it.left)("level", it.level)
    ("arrival", it.arrival)("breaks", it.breaks)("boarded", it.boarded)("committed", it.committed);
}

template <class Place>
void transfer(auto& io, live_vehicle<Place>& it) {
  io("state", it.state)("itinerary", it.itinerary);
  detail::queue_entry_v1 queue_entry;
  if (io.has("plug")) io("plug", queue_entry.status)("station", queue_entry.station)("release_level", queue_entry.release_level);
  io("has_moved", it.has_moved)("retired", it.retired)("leaving", it.leaving)
    ("held_until", it.held_until)("breaks_taken", it.breaks_taken)("kept_for_charging", it.charging_reserve)
    .places("waypoints", it.waypoints).places("heading", it.heading)("terms", it.terms)("session", it.session)
    ("under_way", it.current_leg)("ask_at", it.next_errand_time)("due", it.due)("history", it.history);
  queue_entry.migrate(it);
}

template <class Place>
void transfer(auto& io, fleet_record<Place>& it) {
  io("now", it.now)("empty_leg", it.empty_leg)("books_plugs", it.plans_charges)("vehicles", it.vehicles)
    ("queues", it.queues)("replanned", it.news.replanned);
  std::vector<request_id> ids;
  ids.reserve(it.requests.size());
  for (const auto& entry : it.requests) ids.push_back(entry.first);
  std::ranges::sort(ids);
  io.list("requests", ids, [&](request_id& id) {
    io("id", id);
    open_request<Place>& open = it.requests[id];
    io("promise", open.promise)("expected", open.expected)("actual", open.actual)("vehicle", open.vehicle);
    open.expect(open.expected);
  });
}

void transfer(auto& io, answer& it) {
  io("request", it.request)("accepted", it.accepted)("waiting", it.waiting)("reason", it.reason);
}

void transfer(auto& io, dispatcher_state& it) {
  auto random = std::bit_cast<std::uint64_t>(it.random);
  io("random", random)("booked", it.booked)("waiting", it.waiting)("decide_at", it.decide_at)("answers", it.answers);
  it.random = std::bit_cast<random_engine>(random);
}
// clang-format on

namespace detail {

/// Returns a checksum of the transferred values other than places, and of the setting's depot and station
/// counts. Version 1 stores it as it is. Version 2 stores the checksum of the whole document with this as the
/// salt, so that a state is also refused for another policy or other site counts.
template <class Archive, Metric M, class Policy>
std::string transfer_state(Archive& io, const problem<M>& setting, fleet_record<typename M::place>& fleet,
                           dispatcher_state& dispatch_state, Policy& policy) {
  io("fleet", fleet)("desk", dispatch_state);
  if constexpr (requires { policy.transfer(io); }) io.under("policy", [&] { policy.transfer(io); });
  return fmt::format("{:016x}", io.checksum() + (setting.depots.size() << 32U) + setting.stations.size());
}

}  // namespace detail

/// All but the setting, the rules and the policy's options. A policy that learns as it goes saves what it has
/// learned through a member `transfer(archive)`.
template <Metric M, class Policy, class Rules, class Places = plain_places>
nlohmann::ordered_json state_to_json(const dispatcher<M, Policy, Rules>& live, Places places = {}) {
  nlohmann::ordered_json root{{"format", "routecast-dispatcher"}, {"version", state_format_version}};
  state_archive io(root, live.fleet().setting().travel, places);
  auto fleet = live.fleet().record();
  dispatcher_state dispatch_state = live.get_state();
  Policy policy = live.policy();
  const std::string checksum =
      detail::transfer_state(io, live.fleet().setting(), fleet, dispatch_state, policy);
  root["checksum"] = detail::compute_json_checksum(root, checksum);
  return root;
}

/// `setting` has the metric, depots, stations and weights of the dispatcher that was saved, and `policy` is
/// made as its was. Throws `input_error` for a state that has been changed.
template <Metric M, class Policy, class Places = plain_places, class Rules = no_rules>
dispatcher<M, Policy, Rules> read_state(const json_input& root, problem<M> setting, Policy policy,
                                        Places places = {}, Rules rules = {}) {
  root.expect_format("routecast-dispatcher", state_format_version);
  state_archive io(root, setting.travel, places);
  fleet_record<typename M::place> fleet;
  dispatcher_state dispatch_state;
  std::string checksum = detail::transfer_state(io, setting, fleet, dispatch_state, policy);
  if (root["version"].whole() > 1) checksum = detail::compute_json_checksum(root.value(), checksum);
  if (checksum != root["checksum"].text())
    root.fail(
        "has been changed since it was saved, or was saved with other depots, stations or another policy");
  if (root["version"].whole() == 1) detail::migrate_sessions_v1(setting, fleet);
  try {
    detail::state_checker<M>(setting, fleet).run(dispatch_state);
  } catch (const input_error& error) {
    root.fail("was not saved by a dispatcher: {}", error.what());
  }
  setting.requests = {};
  return {fleet_state(with_live_metric(std::move(setting)), std::move(fleet), std::move(rules)),
          std::move(dispatch_state), std::move(policy)};
}

template <Metric M, class Policy, class Rules = no_rules>
dispatcher<M, Policy, Rules> state_from_json(std::string_view text, const std::string& source,
                                             problem<M> setting, Policy policy, Rules rules = {}) {
  const nlohmann::json root = parse_json(text, source);
  return read_state({root, source}, std::move(setting), std::move(policy), plain_places{}, std::move(rules));
}

}  // namespace routecast
