#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>

#include "routecast/core/format.hpp"
#include "routecast/io/csv_text.hpp"
#include "routecast/io/report/report_data.hpp"

namespace routecast {

/// Each driver's stops in order, for a spreadsheet. Vehicles that stay put have no rows.
inline std::string schedules_to_csv(const report_data& report) {
  const bool earth = report.map == map_kind::earth;
  const auto time = [&](double value) {
    if (!std::isfinite(value)) return std::string();
    return csv_text(report.clock ? report.clock->text(value) : fmt::format("{:.3f}", value));
  };
  std::string text = fmt::format(
      "vehicle,stop,kind,request,load,place,{},set_off_by,begin,end,earliest,latest,aboard,battery_percent,"
      "zone\n",
      earth ? "lat,lon" : "x,y");
  for (const report_vehicle& vehicle : report.vehicles) {
    for (std::size_t k = 0; k < vehicle.stops.size() && vehicle.stops.size() > 1; ++k) {
      const report_stop& stop = vehicle.stops[k];
      const report_place& place = report.places[stop.place];
      const bool rider = stop.request != none;
      const bool resting = stop.kind == stop_kind::rest;
      const bool located = place.located && !resting;
      const bool electric = vehicle.battery > 0 && vehicle.battery < infinity;
      fmt::format_to(
          std::back_inserter(text), "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(vehicle.name),
          k, name_of(stop.kind), rider ? csv_text(report.requests[stop.request].name) : "",
          rider ? csv_text(report.requests[stop.request].load) : "", resting ? "" : csv_text(place.name),
          located ? fmt::format("{},{}", earth ? place.at.y : place.at.x, earth ? place.at.x : place.at.y)
                  : ",",
          stop.drive > 0 ? time(stop.begin - stop.drive) : "", time(stop.begin), time(stop.end),
          stop.window == time_window{} ? "" : time(stop.window.earliest), time(stop.window.latest),
          stop.aboard,
          electric ? fmt::format("{:.1f}", std::max(0.0, 100 * stop.level / vehicle.battery)) : "",
          report.clock ? csv_text(report.clock->get_zone(stop.begin)) : "");
    }
  }
  // Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
  const bool ascii = std::ranges::all_of(text, [](char letter) { return (letter & 0x80) == 0; });
  return ascii ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace routecast
