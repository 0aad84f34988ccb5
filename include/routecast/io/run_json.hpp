#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "routecast/dispatch/city.hpp"
#include "routecast/dispatch/simulation/run_summary.hpp"

namespace routecast {

inline constexpr int run_format_version = 1;

namespace detail {

/// `[item(0), item(1), ...]`. A whole run as one JSON value would take ten times the memory of its text.
void append_json_list(std::string& text, std::size_t count, auto&& append_item) {
  text += '[';
  for (std::size_t k = 0; k < count; ++k) {
    if (k > 0) text += ',';
    append_item(k);
  }
  text += ']';
}

template <class Place>
nlohmann::ordered_json driven_to_json(const driven_stop<Place>& driven, std::span<const trip> trips) {
  const stop& stop = driven.stop;
  nlohmann::ordered_json entry;
  entry["kind"] = name_of(stop.kind);
  if (serves_rider(stop)) entry["request"] = trips[stop.id].id;
  entry["lat"] = driven.place.lat();
  entry["lon"] = driven.place.lon();
  entry["begin"] = stop.begin;
  if (stop.kind == stop_kind::charge) entry["charge_time"] = stop.charge_time;
  return entry;
}

}  // namespace detail

/// A simulated run of these trips, whose places have `lat()` and `lon()`. `notes` are sentences for the
/// reader of its summary.
template <class Place>
std::string run_to_json(std::span<const trip> trips, const run_log<Place>& log, const run_summary& summary,
                        std::span<const std::string> notes = {}) {
  using json = nlohmann::ordered_json;
  json run{{"version", run_format_version},
           {"summary",
            {{"requests", summary.requests},
             {"served", summary.served},
             {"mean_wait", summary.mean_wait},
             {"mean_detour", summary.mean_detour},
             {"driving", summary.driving},
             {"charging", summary.charging},
             {"notes", notes}}}};
  for (const auto& [shortest, longest, booked, refused] : summary.by_length) {
    run["summary"]["by_direct_minutes"].push_back(
        {{"from", shortest}, {"to", longest}, {"requests", booked}, {"refused", refused}});
  }
  std::string text = run.dump();
  text.replace(text.size() - 1, 1, R"(,"requests":)");
  detail::append_json_list(text, trips.size(), [&](std::size_t r) {
    json entry;
    entry["id"] = trips[r].id;
    entry["accepted"] = log.replies[r].accepted;
    if (!log.replies[r].accepted) entry["cause"] = name_of(log.replies[r].reason);
    entry["latency_ms"] = 1e3 * log.replies[r].latency.count();
    text += entry.dump();
  });
  text += R"(,"vehicles":)";
  detail::append_json_list(text, log.vehicles.size(), [&](std::size_t v) {
    const auto& stops = log.vehicles[v];
    text += R"({"stops":)";
    detail::append_json_list(text, stops.size(),
                             [&](std::size_t k) { text += detail::driven_to_json(stops[k], trips).dump(); });
    text += '}';
  });
  text += "}\n";
  return text;
}

}  // namespace routecast
