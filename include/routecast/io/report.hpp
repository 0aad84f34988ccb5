// A plan or a run for people to read: `report_of`, and then `report_to_html` or `schedules_to_csv`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "routecast/dispatch/simulate.hpp"
#include "routecast/io/benchmark.hpp"
#include "routecast/io/format_ranges.hpp"
#include "routecast/io/problem_file.hpp"
#include "routecast/io/report/geojson.hpp"
#include "routecast/io/report/html.hpp"
#include "routecast/io/report/report_builder.hpp"
#include "routecast/io/report/schedules.hpp"

namespace routecast {

/// The plan must be one of this problem: from `solve`, or one whose structure `check` accepts.
template <Metric M>
report_data report_of(const problem<M>& problem, const plan& plan, const report_names& names = {}) {
  detail::report_builder<M> builder(problem, names);
  builder.data.objective = plan.objective;
  for (const auto& request : problem.requests) builder.add_request(request);
  for (const auto& [request, reason] : plan.unserved)
    builder.data.requests.at(request).refusal = describe(reason);
  for (const planned_route& route : plan.routes) {
    const battery& battery = problem.vehicles.at(route.vehicle).battery;
    for (const stop& stop : route.stops) {
      report_stop& added = builder.add_stop(route.vehicle, stop);
      if (stop.charge_time == 0) continue;
      const double rate =
          stop.kind == stop_kind::charge ? problem.stations[stop.id].rate : battery.plugged_rate;
      added.level = std::min(battery.capacity, added.level + rate * stop.charge_time);
    }
  }
  return std::move(builder).finish();
}

/// Returns the clock that starts at `file.time_zero`. Throws `input_error` if that is not a date or a time.
inline wall_clock make_wall_clock(const problem_file& file) {
  if (auto clock = wall_clock::starting_at(file.time_zero)) return std::move(*clock);
  throw input_error(
      "time_zero \"{:.80}\" is not an unambiguous date or time of day, which a report or schedule needs; "
      "write "
      "it as 06:30, 2030-01-07 or 2030-01-07T06:30:00-08:00",
      file.time_zero);
}

/// With the file's ids, coordinates, name and clock. Throws as `make_wall_clock` does.
inline report_data report_of(const problem_file& file, const plan& plan) {
  report_data report =
      report_of(file.problem, plan,
                {file.requests.all(), file.vehicles.all(), file.stations.all(), file.depots.all(),
                 file.load_kinds.all(), file.places.all(), file.positions});
  if (!file.name.empty()) report.title = file.name;
  report.clock = make_wall_clock(file);
  return report;
}

/// A request is named by its pickup's node, as in the plan's file.
template <Metric M>
report_data report_of(const benchmark<M>& file, const plan& plan) {
  const auto named = [](const std::vector<std::int64_t>& nodes, std::string_view kind) {
    std::vector<std::string> names(nodes.size());
    std::ranges::transform(nodes, names.begin(), [&](auto node) { return fmt::format("{}{}", kind, node); });
    return names;
  };
  return report_of(file.problem, plan,
                   {.requests = named(file.labels.pickups, ""),
                    .stations = named(file.labels.stations, "station "),
                    .depots = named(file.labels.depots, "depot ")});
}

namespace detail {

/// Riders whom a vehicle may have picked up and never delivered, each with the time when they left it.
using withdrawn_riders = std::multimap<request_id, double>;

inline void count_off(report_vehicle& vehicle, withdrawn_riders withdrawn) {
  auto& stops = vehicle.stops;
  std::vector<double> leaving;  // the times of those aboard
  std::size_t gone = 0;
  for (std::size_t k = 0; k < stops.size(); ++k) {
    if (stops[k].kind == stop_kind::start) {
      leaving.clear();
      gone = 0;
    }
    if (stops[k].kind == stop_kind::pickup) {
      if (const auto rider = withdrawn.extract(stops[k].request)) leaving.push_back(rider.mapped());
    }
    gone += std::erase_if(leaving,
                          [&](double time) { return k + 1 == stops.size() || time < stops[k + 1].begin; });
    stops[k].aboard -= std::min(stops[k].aboard, gone);
  }
}

inline void add_notices(report_data& report, std::span<const notice> notices) {
  using enum notice_kind;
  std::vector<std::string> late_riders;
  std::vector<withdrawn_riders> withdrawn(report.vehicles.size());
  for (const notice& told : notices) {
    if (told.kind == out_of_service) {
      report.notes.push_back(
          fmt::format("Vehicle {} went out of service.", report.vehicles.at(told.vehicle).name));
    }
    if (told.request == none) continue;
    report_request& request = report.requests.at(told.request);
    if (told.kind == delivered)
      late_riders.push_back(fmt::format("{} ({:.1f})", request.name, told.late.total()));
    if (told.kind == cancelled) request.refusal = "it was cancelled";
    if (told.kind == no_show) request.refusal = "the rider was not there";
    if (told.kind == unserved)
      request.refusal = fmt::format("it lost its vehicle, and {}", describe(told.reason));
    if (told.vehicle != none && (told.kind == cancelled || told.kind == no_show || told.kind == put_off))
      withdrawn.at(told.vehicle).emplace(told.request, told.kind == put_off ? told.time : -infinity);
  }
  for (vehicle_id v = 0; v < withdrawn.size(); ++v) count_off(report.vehicles[v], std::move(withdrawn[v]));
  if (!late_riders.empty())
    report.notes.push_back(
        fmt::format("Later than promised, and by how much: {}.", fmt::join(late_riders, ", ")));
}

}  // namespace detail

/// `log` is what `simulate` made of this scenario and these events.
template <Metric M>
report_data report_of(const scenario<M>& scenario, const std::vector<timed_event<typename M::place>>& events,
                      const run_log<typename M::place>& log, const report_names& names = {}) {
  using place = typename M::place;
  detail::report_builder<M> builder(scenario.setting, names);
  for (std::size_t r = 0; r < scenario.bookings.size(); ++r) {
    report_request& added = builder.add_request(scenario.bookings[r].request);
    added.waits = added.waits || added.ready <= scenario.bookings[r].time;
    added.ready = std::max(added.ready, scenario.bookings[r].time);
    if (!log.replies.at(r).accepted) added.refusal = describe(log.replies[r].reason);
    builder.data.latencies.push_back(log.replies[r].latency);
  }
  // Each `start`, other than the first of a vehicle in the setting, is an event's.
  std::vector<std::vector<const vehicle<place>*>> terms(log.vehicles.size());
  vehicle_id fleet = 0;
  for (const auto& vehicle : scenario.setting.vehicles) terms.at(fleet++).push_back(&vehicle);
  for (std::size_t k = 0; k < events.size(); ++k) {
    const auto* joins = std::get_if<vehicle_joins<place>>(&events[k].event);
    if (joins != nullptr &&
        !std::ranges::binary_search(log.rejected, k, {}, [](const auto& entry) { return entry.first; }))
      terms.at(joins->as == none ? fleet++ : joins->as).push_back(&joins->vehicle);
  }
  for (vehicle_id v = 0; v < log.vehicles.size(); ++v) {
    std::size_t starts = 0;
    for (const auto& driven : log.vehicles[v]) {
      if (driven.stop.kind == stop_kind::start) {
        if (starts == terms[v].size())
          throw input_error("vehicle {} joined the run: give the report its events too", v);
        builder.put_vehicle(v, *terms[v][starts++]);
      }
      builder.add_stop(v, driven.stop, &driven.place).level = driven.battery_level;
    }
  }
  report_data report = std::move(builder).finish();
  detail::add_notices(report, log.notices);
  return report;
}

template <Metric M>
report_data report_of(const scenario<M>& scenario, const run_log<typename M::place>& log,
                      const report_names& names = {}) {
  return report_of(scenario, std::vector<timed_event<typename M::place>>{}, log, names);
}

}  // namespace routecast
