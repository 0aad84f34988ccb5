// A plan or a run as GeoJSON (RFC 7946), for a map viewer or a GIS.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/io/report/report_data.hpp"

namespace routecast {

/// Returns a feature collection: a line for each vehicle that moves, a point for each of its stops, and a
/// point at the pickup of each request that is not served.
/// @throws input_error unless every place has a latitude and a longitude.
inline std::string report_to_geojson(const report_data& report) {
  using json = nlohmann::ordered_json;
  if (report.map != map_kind::earth || !std::ranges::all_of(report.places, &report_place::located))
    throw input_error("GeoJSON needs a latitude and a longitude for every place");
  const auto make_position = [](const point& at) {
    return json::array({std::round(at.x * 1e7) / 1e7, std::round(at.y * 1e7) / 1e7});
  };
  std::string features;
  const auto add_feature = [&](const char* type, json coordinates, json properties) {
    const json feature{{"type", "Feature"},
                       {"properties", std::move(properties)},
                       {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}}};
    features +=
        (features.empty() ? "\n" : ",\n") + feature.dump(-1, ' ', false, json::error_handler_t::replace);
  };
  for (const report_vehicle& vehicle : report.vehicles) {
    if (vehicle.stops.size() < 2) continue;
    json line = json::array();
    const auto extend_line = [&](const point& at) {
      if (json position = make_position(at); line.empty() || line.back() != position)
        line.push_back(std::move(position));
    };
    double driving = 0;
    for (const report_stop& stop : vehicle.stops) {
      driving += stop.drive;
      if (stop.kind == stop_kind::rest) continue;  // it may be anywhere along its leg
      for (const std::size_t index : stop.path) extend_line(report.road_points[index]);
      extend_line(report.places[stop.place].at);
      json properties{
          {"kind", name_of(stop.kind)}, {"vehicle", vehicle.name}, {"begin", stop.begin}, {"end", stop.end}};
      if (stop.request != none) properties["request"] = report.requests[stop.request].name;
      add_feature("Point", make_position(report.places[stop.place].at), std::move(properties));
    }
    if (line.size() > 1)
      add_feature("LineString", std::move(line),
                  {{"kind", "route"}, {"vehicle", vehicle.name}, {"driving", driving}});
  }
  for (const report_request& request : report.requests) {
    if (!request.refusal.empty())
      add_feature("Point", make_position(report.places[request.from].at),
                  {{"kind", "unserved"}, {"request", request.name}, {"reason", request.refusal}});
  }
  return R"({"type":"FeatureCollection","features":[)" + features + "\n]}\n";
}

}  // namespace routecast
