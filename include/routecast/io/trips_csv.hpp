// Trip and station files.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/io/gps_log.hpp"
#include "routecast/io/trip_file.hpp"

namespace routecast {

namespace detail {

inline constexpr std::size_t max_count = 1'000'000;  ///< of passengers or plugs

/// The columns of a table of trips, under our names and those that operators and cities publish.
class trip_columns {
 public:
  enum column : std::uint8_t { id, time, date, origin, origin_lon, destination, destination_lon, passengers };

  explicit trip_columns(const trip_options& options) {
    constexpr std::string_view origins =
        "origin pickup start from orig source pu start_station pickup_centroid "
        "start_location pickup_location origin_location";
    constexpr std::string_view destinations =
        "dest dropoff destination end to drop do end_station dropoff_centroid "
        "end_location dropoff_location destination_location dest_location";
    constexpr std::string_view lat = "lat latitude", lon = "lon longitude lng long";
    add(id, "id trip_id request_id booking_id ride_id order_id");
    add(time, "time booking_time pickup_datetime tpep_pickup_datetime booked_at requested_at");
    add(time, "booking request order pickup lpep_pickup trip_pickup start trip_start departure",
        "datetime time timestamp");
    add(time, "requested_on booked_on started_at started_on datetime timestamp date pickup_date");
    add(date, "date");
    add(origin, origins, lat);
    add(origin_lon, origins, lon);
    add(destination, destinations, lat);
    add(destination_lon, destinations, lon);
    add(passengers, "passengers passenger_count num_passengers number_of_passengers pax riders party_size");

    std::array<std::string, 8> ours;
    std::ranges::transform(names_, ours.begin(), [](const auto& names) { return names.front(); });
    for (const auto& [our, their] : options.columns) {
      const auto column = static_cast<std::size_t>(std::ranges::find(ours, our) - ours.begin());
      if (column == ours.size())
        throw input_error("there is no column {} to map; there are {}", our, fmt::join(ours, ", "));
      if (their.empty() && required_[column]) throw input_error("the column {} is needed", our);
      names_[column].assign(their.empty() ? 0 : 1, their);
      required_[column] = !their.empty();
    }
  }

  /// Refers to this object's strings.
  std::vector<csv_column> wanted() const {
    std::vector<csv_column> columns(names_.size());
    for (std::size_t k = 0; k < names_.size(); ++k)
      columns[k] = {{names_[k].begin(), names_[k].end()}, required_[k]};
    return columns;
  }

 private:
  void add(column column, std::string_view names) {
    for (const auto name : words_of(names, " ")) names_[column].emplace_back(name);
  }

  void add(column column, std::string_view heads, std::string_view tails) {
    for (const auto head : words_of(heads, " ")) {
      for (const auto tail : words_of(tails, " ")) names_[column].push_back(fmt::format("{}_{}", head, tail));
    }
  }

  std::array<std::vector<std::string>, 8> names_;
  std::array<bool, 8> required_{false, true, false, true, true, true, true, false};
};

inline trip_file read_trip_table(std::string_view text, const std::string& source,
                                 const trip_options& options) {
  using enum trip_columns::column;
  const trip_columns columns(options);
  csv_table table(source, columns.wanted(), max_trip_rows);
  timestamp_column times(time, options.columns.contains("date") ? std::size_t{date} : none, options.order,
                         options.time_zone);
  trip_collector collector(source, options.skip_bad_rows);
  std::unordered_map<std::string, std::size_t> line_of;
  const auto read_trip = [&] {
    const auto from = collector.read_position(table, origin);
    const auto to = from ? collector.read_position(table, destination) : std::nullopt;
    if (!from || !to) return;
    const bool has_passengers = !detail::is_null_marker(table.text(passengers));
    trip trip{table.has(id) ? read_id(table, id) : std::to_string(table.line()), 0, *from, *to,
              has_passengers ? static_cast<std::int32_t>(table.whole(passengers, max_count)) : 1};
    if (const auto first = line_of.find(trip.id); first != line_of.end())
      throw table.error(id, fmt::format("is a duplicate of the id on line {}", first->second));
    const std::size_t booked = times.read_row(table);
    if (table.has(id)) line_of.emplace(trip.id, table.line());
    collector.add(std::move(trip), table.line(), booked);
  };
  collector.read_rows(text, table, times, read_trip, [](csv_table::cells /*row*/) { return false; });
  return std::move(collector).finish(times);
}

}  // namespace detail

/// Reads a table with a row for each trip, or else a GPS log. `source` names the text in messages.
inline trip_file read_trips(std::string_view text, const std::string& source,
                            const trip_options& options = {}) {
  try {
    return detail::read_trip_table(text, source, options);
  } catch (const missing_header& no_table) {
    try {
      if (options.columns.empty()) return read_gps_log(text, source, options);
    } catch (const missing_header&) {
      // Ignored: the table is the likelier intent, so its message stands.
    }
    const std::string_view message = no_table.what();
    if (message.ends_with(": is empty")) throw;
    throw input_error("{}. {}", message,
                      message.find("LocationID") != std::string_view::npos
                          ? "Zone numbers are not enough: join each zone's coordinates to the file"
                          : "Name the file's own columns as in --columns time=Booked,origin_lat=Y1");
  }
}

/// Rates come out in kWh a minute.
inline std::vector<station<lat_lon>> read_stations(std::string_view text, const std::string& source) {
  enum column : std::uint8_t { place, place_lon, power, plugs };
  csv_table table(source,
                  {{{"lat", "latitude"}},
                   {{"lon", "longitude", "lng", "long"}},
                   {{"kw", "power", "power_kw"}},
                   {{"plugs", "connectors", "ports"}}},
                  max_sites);
  std::vector<station<lat_lon>> stations;
  table.for_each_row(text, [&] {
    const lat_lon position = detail::read_place(table, place);
    if (position == lat_lon{}) throw table.error(place, "with a longitude of 0 is a missing position");
    const double kilowatts = table.number(power);
    if (kilowatts <= 0 || kilowatts > 1e6)
      throw table.error(power, "is not a power above 0 and up to a million kW");
    stations.push_back(
        {.place = position, .rate = kilowatts / 60, .plugs = table.whole(plugs, detail::max_count)});
  });
  if (stations.empty()) throw input_error("{}: has no stations", source);
  return stations;
}

}  // namespace routecast
