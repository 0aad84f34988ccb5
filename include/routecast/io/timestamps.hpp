// Converts a CSV column of timestamps to instants, and to the clock that displays them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/time_zone.hpp"
#include "routecast/io/timestamp_cells.hpp"
#include "routecast/io/wall_clock.hpp"

namespace routecast {

/// A column of dates with times, or of Unix times. Unless it is given, the order within dates is inferred
/// from the whole column, and is an error only if it is ambiguous and changes the result.
class timestamp_column {
 public:
  using duration = std::chrono::microseconds;

  /// A time of day alone takes its date from `date_column`; if that is `none`, the header determines it.
  /// `time_zone` is the IANA name of the zone of times with no UTC offset, or empty if it is unknown.
  timestamp_column(std::size_t column, std::size_t date_column, std::optional<date_order> order,
                   const std::string& time_zone = {})
      : column_(column),
        parser_(column, date_column),
        order_mask_(order ? 1U << static_cast<unsigned>(*order) : detail::all_date_orders),
        zone_(detail::find_time_zone(time_zone)) {}

  /// Reads the table's current row, and returns its index among those read. If it throws, it has read none.
  std::size_t read_row(csv_table& table) {
    const detail::timestamp_fields fields = parser_.parse_row(table);
    if (zone_ == nullptr && !rows_.empty() &&
        rows_.front().time.utc_offset.has_value() != fields.time.utc_offset.has_value()) {
      throw table.error(column_,
                        "has a UTC offset where other rows do not, or the reverse; give --time-zone");
    }
    if ((order_mask_ & fields.date->order_mask) == 0) {
      throw table.error(fields.date_column,
                        "has its day and month in another order than the rows before, or than was asked for");
    }
    order_mask_ &= fields.date->order_mask;
    rows_.push_back({fields.date, fields.time, table.line()});
    for (std::size_t order = 0; order < order_count; ++order) {
      if (order_conflicts_[order] || get_day_number(order) == get_day_number((order + 1) % order_count))
        continue;
      order_conflicts_[order] = table.error(fields.date_column,
                                            "could have the day or the month first, or the year; write dates "
                                            "as 2007-01-03, or give --date-order");
    }
    return rows_.size() - 1;
  }

  /// Ends the reading, and computes the instants. Throws if the date order is ambiguous. Calls
  /// `reject(line, error)` for each local time that a clock change skips or leaves ambiguous.
  void resolve_instants(const csv_table& table, auto reject) {
    for (std::size_t order = 0; order < order_count; ++order) {
      const auto& conflict = order_conflicts_[order];
      if (conflict && allows_order(order) && allows_order((order + 1) % order_count))
        throw input_error(*conflict);
    }
    order_ = static_cast<std::size_t>(std::countr_zero(order_mask_));
    if (zone_ != nullptr) return resolve_in_zone(table, reject);
    for (row& entry : rows_)
      entry.instant = to_utc(entry, entry.time.utc_offset.value_or(std::chrono::minutes{}));
  }

  /// False for a row that `resolve_instants` rejected.
  bool has_instant(std::size_t index) const { return rows_[index].instant != no_instant; }

  /// The time of a row since 1970: in UTC, unless the column has neither offsets nor a time zone.
  duration operator[](std::size_t index) const { return rows_[index].instant.time_since_epoch(); }

  /// Returns the clock for minutes from the time of row `first`, until a year after that of row `last`.
  /// It has no date if the date order is ambiguous.
  wall_clock make_clock(std::size_t first, std::size_t last) const {
    const row& origin = rows_[first];
    const auto offsets =
        zone_ != nullptr
            ? detail::list_zone_offsets(*zone_, origin.instant, rows_[last].instant + std::chrono::days(366))
            : infer_offsets(origin);
    const std::chrono::seconds initial_offset = offsets.front().offset;
    wall_clock clock{.dated = origin.date->get_unique_date(order_mask_).has_value()};
    const duration epoch = clock.dated ? duration{} : origin.date->since_epoch[order_];
    const auto to_clock_seconds = [&](detail::utc_time_point time) {
      return seconds(time.time_since_epoch() + initial_offset - epoch).count();
    };
    clock.start = to_clock_seconds(origin.instant);
    if (zone_ != nullptr || origin.time.utc_offset) clock.zone = format_utc_offset(initial_offset);
    for (std::size_t index = 1; index < offsets.size(); ++index) {
      const auto& [time, offset] = offsets[index];
      clock.transitions.push_back({std::floor(to_clock_seconds(time)),
                                   seconds(offset - initial_offset).count(), format_utc_offset(offset)});
    }
    return clock;
  }

 private:
  static constexpr std::size_t order_count = detail::date_order_count;
  static constexpr auto no_instant = detail::utc_time_point::min();

  struct row {
    const detail::parsed_date* date;
    detail::parsed_time time;
    std::size_t line;
    detail::utc_time_point instant = no_instant;
  };

  bool allows_order(std::size_t order) const { return (order_mask_ >> order & 1U) != 0; }

  /// The last row's date under `order`. With no time zone, only its distance from the first row's matters.
  std::chrono::days get_day_number(std::size_t order) const {
    const std::chrono::days date = rows_.back().date->since_epoch[order];
    return zone_ != nullptr ? date : date - rows_.front().date->since_epoch[order];
  }

  duration get_local_time(const row& entry) const {
    return entry.date->since_epoch[order_] + entry.time.since_midnight;
  }

  detail::utc_time_point to_utc(const row& entry, std::chrono::seconds offset) const {
    return detail::utc_time_point(get_local_time(entry) - offset);
  }

  std::vector<detail::offset_sample> infer_offsets(const row& origin) const {
    const auto to_sample = [](const row& entry) {
      return detail::offset_sample{entry.instant, entry.time.utc_offset.value_or(std::chrono::minutes{})};
    };
    std::vector<detail::offset_sample> samples;
    if (std::ranges::any_of(
            rows_, [&](const row& entry) { return entry.time.utc_offset != origin.time.utc_offset; })) {
      samples.resize(rows_.size());
      std::ranges::transform(rows_, samples.begin(), to_sample);
    }
    return detail::infer_offsets(to_sample(origin), std::move(samples));
  }

  void resolve_in_zone(const csv_table& table, auto reject) {
    const auto reject_row = [&](const row& entry, std::string_view cause) {
      const wall_clock clock{.start = seconds(get_local_time(entry)).count(), .dated = true};
      reject(entry.line, input_error("{}:{}: {} {} {}; write it with a UTC offset, or give --skip-bad-rows",
                                     table.get_source(), entry.line, table.get_column_name(column_),
                                     clock.text(0), fmt::format(fmt::runtime(cause), zone_->name())));
    };
    std::vector<row*> existing_rows;
    std::vector<detail::instant_range> ranges;
    for (row& entry : rows_) {
      std::chrono::local_info info{};
      if (entry.time.utc_offset) {
        info.first.offset = *entry.time.utc_offset;
      } else {
        info = zone_->get_info(std::chrono::local_time<duration>(get_local_time(entry)));
      }
      if (info.result == std::chrono::local_info::nonexistent) {
        reject_row(entry, "does not exist in {}, because a clock change skips it");
        continue;
      }
      const bool is_ambiguous = info.result == std::chrono::local_info::ambiguous;
      existing_rows.push_back(&entry);
      ranges.push_back({to_utc(entry, info.first.offset),
                        to_utc(entry, (is_ambiguous ? info.second : info.first).offset)});
    }
    detail::narrow_by_row_order(ranges);
    for (std::size_t index = 0; index < ranges.size(); ++index) {
      if (ranges[index].earliest == ranges[index].latest) {
        existing_rows[index]->instant = ranges[index].earliest;
      } else {
        reject_row(*existing_rows[index],
                   "is ambiguous in {}, because a clock change repeats it and the row order does not show "
                   "which occurrence it is");
      }
    }
  }

  std::size_t column_;
  detail::timestamp_cell_parser parser_;
  unsigned order_mask_;  // the date orders that are valid for all rows so far
  const std::chrono::time_zone* zone_;
  std::size_t order_ = 0;
  /// Element k describes the first row on which the orders k and k + 1 (cyclically) give different results.
  std::array<std::optional<input_error>, order_count> order_conflicts_;
  std::vector<row> rows_;
};

}  // namespace routecast
