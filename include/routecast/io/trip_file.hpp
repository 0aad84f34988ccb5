// What a file of trips holds once it is read, and what the readers of such files share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/dispatch/city.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/format_ranges.hpp"
#include "routecast/io/timestamps.hpp"

namespace routecast {

struct trip_options {
  /// The file's own name for any of our columns, such as {"time", "Booked at"}. An empty name leaves an
  /// optional column unread.
  std::map<std::string, std::string, std::less<>> columns{};
  std::optional<date_order> order{};  ///< of dates such as 03/01/07, where the file leaves it open
  bool skip_bad_rows = false;         ///< lists a row that has a bad cell, instead of throwing
  /// An IANA name such as "America/New_York": the zone of times with no UTC offset, and of
  /// `trip_file::clock`.
  std::string time_zone{};
};

namespace detail {

/// Returns "line 4" or "lines 4, 7 and 12 more", listing up to `max_count` of `lines`.
inline std::string format_line_numbers(std::span<const std::size_t> lines, std::size_t max_count) {
  const std::size_t count = std::min(max_count, lines.size());
  return fmt::format("{} {}{}", lines.size() == 1 ? "line" : "lines", fmt::join(lines.first(count), ", "),
                     count < lines.size() ? fmt::format(" and {} more", lines.size() - count) : "");
}

}  // namespace detail

/// Rows that cannot be trips, all for one cause.
struct skipped_rows {
  std::string cause{};  ///< completes "Each ..."
  std::vector<std::size_t> lines{};

  /// A sentence that lists up to `most` of the lines.
  std::string text(std::size_t most = unlimited) const {
    const bool one = lines.size() == 1;
    return fmt::format("{} left out, as {} {}: {}.",
                       one ? "1 row was" : fmt::format("{} rows were", lines.size()), one ? "it" : "each",
                       cause, detail::format_line_numbers(lines, most));
  }
};

struct trip_file {
  std::vector<trip> trips{};  ///< in booking order
  wall_clock clock{};         ///< time 0 is the first booking
  std::vector<skipped_rows> skipped{};
  std::vector<std::size_t> zero_passenger_lines{};  ///< of the trips that list 0 passengers, and have 1

  /// One sentence for each kind of row that was left out or corrected.
  std::vector<std::string> get_notes() const {
    std::vector<std::string> notes;
    notes.reserve(skipped.size() + 1);
    for (const skipped_rows& rows : skipped) notes.push_back(rows.text());
    if (const std::size_t count = zero_passenger_lines.size(); count > 0) {
      notes.push_back(fmt::format("{} {} 0 passengers, and {}takes one seat: {}.", count,
                                  count == 1 ? "trip lists" : "trips list", count == 1 ? "" : "each ",
                                  detail::format_line_numbers(zero_passenger_lines, 20)));
    }
    return notes;
  }
};

namespace detail {

/// Reads a latitude or longitude, in any range.
///
/// Truncation inside the last cell of a row leaves a valid number. It is recognised by a precision of 0.01
/// degrees or worse, in a column whose earlier values have about two more decimals.
inline double read_degrees(csv_table& table, std::size_t column) {
  const double degrees = table.number(column, 360);
  if (table.could_be_truncated(column)) {
    const auto [decimal_count, mean_decimal_count] = table.get_decimal_counts(column);
    if (decimal_count <= 2 && static_cast<double>(decimal_count) + 1.5 < mean_decimal_count) {
      throw table.error(column,
                        "ends its row with fewer decimals than the rows above, so the row looks truncated; "
                        "if the value is complete, append zeros to its decimals");
    }
  }
  return degrees;
}

/// The latitude is in `column`, and the longitude in the next.
inline lat_lon read_place(csv_table& table, std::size_t column) {
  const double lat = read_degrees(table, column);
  const double lon = read_degrees(table, column + 1);
  if (std::abs(lat) > 90) throw table.error(column, "is not a latitude from -90 to 90");
  if (std::abs(lon) > 180) throw table.error(column + 1, "is not a longitude from -180 to 180");
  return {lat, lon};
}

inline std::string read_id(const csv_table& table, std::size_t column) {
  std::string id(table.text(column));
  if (id.empty()) throw table.error(column, "is empty");
  try {
    static_cast<void>(nlohmann::json(id).dump());
  } catch (const nlohmann::json::type_error&) {
    throw table.error(column, "is not UTF-8 text; save the file as UTF-8");
  }
  return id;
}

/// Gathers a file's trips and skipped rows, and puts the trips in booking order.
class trip_collector {
 public:
  trip_collector(std::string source, bool skip_bad_rows)
      : source_(std::move(source)), skip_bad_rows_(skip_bad_rows) {}

  /// `time` is the trip's index in the column of timestamps.
  void add(trip trip, std::size_t line, std::size_t time) { found_.push_back({std::move(trip), line, time}); }

  /// Reads the latitude in `column` and the longitude in the next. If the position is missing or out of
  /// range, it records the row as skipped and returns nothing. Loggers write 0, 0 for a missing position.
  std::optional<lat_lon> read_position(csv_table& table, std::size_t column) {
    if (table.could_be_truncated(column + 1) && !table.is_null(column) &&
        (table.text(column + 1).empty() || table.text(column + 1) == "-")) {
      throw table.error(column, "has no longitude after it, so the row looks truncated");
    }
    std::string_view cause = "has a position that is empty or 0, 0";
    if (!table.is_null(column) && !table.is_null(column + 1)) {
      const double lat = read_degrees(table, column);
      const double lon = read_degrees(table, column + 1);
      if (std::abs(lat) > 90 || std::abs(lon) > 180) {
        cause = "has a latitude outside -90 to 90 or a longitude outside -180 to 180";
      } else if (lat != 0 || lon != 0) {
        return lat_lon(lat, lon);
      }
    }
    skip(table.line(), cause);
    return std::nullopt;
  }

  void skip(std::size_t line, std::string_view cause) {
    auto group = std::ranges::find(file_.skipped, cause, &skipped_rows::cause);
    if (group == file_.skipped.end()) group = file_.skipped.insert(group, {std::string(cause)});
    group->lines.push_back(line);
  }

  /// Calls `read_row()` for each row of `text`, and then resolves `times`, which `read_row` fills.
  /// `is_data` is as for `csv_table::for_each_row`.
  void read_rows(std::string_view text, csv_table& table, timestamp_column& times, auto read_row,
                 auto is_data) {
    const auto visit_row = [&] {
      try {
        read_row();
      } catch (const ambiguous_date_column&) {
        throw;
      } catch (const input_error&) {
        if (!skip_bad_rows_) throw;
        skip(table.line(), "has a cell that cannot be used");
      }
    };
    try {
      table.for_each_row(text, visit_row, is_data);
    } catch (const truncated_row&) {
      if (!skip_bad_rows_) throw;
      skip(table.line(), "is truncated");
    }
    times.resolve_instants(table, [&](std::size_t line, const input_error& error) {
      if (!skip_bad_rows_) throw input_error(error);
      skip(line, "has a local time that a clock change skips or repeats");
    });
  }

  trip_file finish(const timestamp_column& times) && {
    std::erase_if(found_, [&](const found_trip& found) { return !times.has_instant(found.time); });
    if (!found_.empty()) skip_strays();
    if (found_.empty()) {
      std::string message = source_ + ": has no trips";
      for (const skipped_rows& rows : file_.skipped)
        message += (message.ends_with('.') ? " " : ". ") + rows.text(10);
      throw input_error(message.c_str());
    }
    for (found_trip& found : found_) {
      if (found.trip.passengers > 0) continue;
      found.trip.passengers = 1;
      file_.zero_passenger_lines.push_back(found.line);
    }
    // Trips booked at the same moment keep the file's order.
    std::vector<std::pair<timestamp_column::duration, std::size_t>> order(found_.size());
    for (std::size_t k = 0; k < found_.size(); ++k) order[k] = {times[found_[k].time], k};
    std::ranges::sort(order);
    file_.clock = times.make_clock(found_[order.front().second].time, found_[order.back().second].time);
    file_.trips.reserve(order.size());
    for (const auto& [time, k] : order) {
      file_.trips.emplace_back(std::move(found_[k].trip)).booked =
          std::chrono::duration<double>(time - order.front().first).count() / 60;
    }
    return std::move(file_);
  }

 private:
  struct found_trip {
    routecast::trip trip;
    std::size_t line, time;
  };

  /// The value of `measure` that this share of all the trips' ends stay within.
  double quantile(double share, auto measure) const {
    std::vector<double> values;
    values.reserve(2 * found_.size());
    for (const found_trip& found : found_)
      values.insert(values.end(), {measure(found.trip.origin), measure(found.trip.destination)});
    const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, at);
    return *at;
  }

  /// A lost sign, one zero or a swapped pair puts a place on another continent.
  void skip_strays() {
    const lat_lon middle(quantile(0.5, [](const lat_lon& place) { return place.lat(); }),
                         quantile(0.5, [](const lat_lon& place) { return place.lon(); }));
    const auto distance = [&](const lat_lon& place) { return middle.kilometres_to(place); };
    const double reach = std::max(1000.0, 10 * quantile(0.8, distance));
    const auto is_stray = [&](const found_trip& found) {
      return std::max(distance(found.trip.origin), distance(found.trip.destination)) > reach;
    };
    const std::string cause = fmt::format("has a position over {:.0f} km from the other trips", reach);
    for (const found_trip& found : found_) {
      if (is_stray(found)) skip(found.line, cause);
    }
    std::erase_if(found_, is_stray);
  }

  std::string source_;
  bool skip_bad_rows_;
  std::vector<found_trip> found_;
  trip_file file_;
};

}  // namespace detail

}  // namespace routecast
