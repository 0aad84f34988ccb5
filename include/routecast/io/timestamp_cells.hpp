// Parses the timestamp of one CSV row, from one cell or from a date cell and a time cell.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/io/csv_table.hpp"
#include "routecast/io/date_time_parser.hpp"

namespace routecast {

/// The header does not determine which column has the date. It concerns every row, so it is never skipped.
class ambiguous_date_column : public input_error {
 public:
  using input_error::input_error;
};

namespace detail {

struct timestamp_fields {
  const parsed_date* date = nullptr;  ///< owned by the `timestamp_cell_parser`
  parsed_time time{};
  std::size_t date_column = 0;  ///< the column that `date` was read from
};

/// Returns the columns of `table` that can hold the date for the time of day in `time_column`.
///
/// The column with the corresponding name, such as pickup_date for pickup_time, takes precedence. The date of
/// a booking is never combined with the time of a trip, nor the reverse.
inline std::vector<std::size_t> find_date_columns(csv_table& table, std::size_t time_column) {
  const auto booking_words = words_of("booking booked request requested order created reservation", " ");
  const auto trip_words = words_of("pickup trip start departure service travel ride journey", " ");
  const auto contains_any = [](const std::string& key, const std::vector<std::string_view>& words) {
    return std::ranges::any_of(words, [&](auto word) { return key.find(word) != std::string::npos; });
  };
  const std::string_view time_name = table.get_column_name(time_column);
  std::string paired_key = name_key(time_name);
  const bool is_booking_time = contains_any(paired_key, booking_words);
  const bool is_trip_time = contains_any(paired_key, trip_words);
  if (const auto index = paired_key.rfind("time"); index != std::string::npos)
    paired_key.replace(index, 4, "date");

  std::vector<std::size_t> paired, compatible;
  std::string_view incompatible_name;
  for (std::size_t index = 0; index < table.get_header_cells().size(); ++index) {
    const std::string& name = table.get_header_cells()[index];
    const std::string key = name_key(name);
    if (name == time_name || !(key.starts_with("date") || key.ends_with("date") || key == paired_key))
      continue;
    const bool is_booking_date = contains_any(key, booking_words);
    const bool is_trip_date = contains_any(key, trip_words);
    if (key == paired_key) {
      paired.push_back(index);
    } else if (is_booking_date != is_trip_date && is_booking_time != is_trip_time &&
               is_booking_date != is_booking_time) {
      incompatible_name = name;
    } else if (key == "date" || is_booking_date || is_trip_date) {
      compatible.push_back(index);
    }
  }
  std::vector<std::size_t> columns = paired.empty() ? compatible : paired;
  if (columns.empty() && !incompatible_name.empty()) {
    throw ambiguous_date_column(
        "{0}:{1}: {2} has no date, and {3} is the date of another event; to combine them, give --columns "
        "\"date={3}\"",
        table.get_source(), table.line(), time_name, incompatible_name);
  }
  for (std::size_t& column : columns) column = table.add_text_column(column);
  return columns;
}

class timestamp_cell_parser {
 public:
  /// A time of day alone takes its date from `date_column`. If that is `none`, the header determines it.
  timestamp_cell_parser(std::size_t time_column, std::size_t date_column) : time_column_(time_column) {
    if (date_column != none) date_columns_.push_back(date_column);
  }

  timestamp_fields parse_row(csv_table& table) {
    const std::string_view text = table.text(time_column_);
    if (const auto number = parse_number(text)) return parse_numeric_cell(table, *number);
    const auto [date_text, time_text] = parser_.split_date_time(text);
    const bool has_date = !date_text.empty() || text.empty();
    timestamp_fields fields{.date_column = has_date ? time_column_ : select_date_column(table)};
    fields.date = &parse_date(has_date ? date_text : table.text(fields.date_column));
    if (fields.date->order_mask == 0) throw make_error(table, fields.date_column, "is not a date and time");
    if (time_text.empty()) throw make_error(table, time_column_, "has no time of day");
    const auto time = parser_.parse_time(time_text);
    if (!time) throw make_error(table, time_column_, "has a time of day or a zone that is not understood");
    fields.time = *time;
    return fields;
  }

 private:
  static input_error make_error(const csv_table& table, std::size_t column, std::string_view cause) {
    return table.error(column, fmt::format("{}; write it as 2007-01-03T06:37:29-08:00", cause));
  }

  /// Caches the result. A spreadsheet's suffix of midnight, as in 2007-01-03 00:00:00, is ignored.
  const parsed_date& parse_date(std::string_view text) {
    if (const auto cached = dates_.find(text); cached != dates_.end()) return cached->second;
    const auto [date_text, time_text] = parser_.split_date_time(text);
    const auto time = parser_.parse_time(time_text);
    const bool is_midnight = time && time->since_midnight.count() == 0 && !time->utc_offset;
    return dates_.emplace(text, parser_.parse_date(is_midnight ? date_text : text)).first->second;
  }

  /// Several date columns are accepted as long as they are equal.
  std::size_t select_date_column(csv_table& table) {
    if (date_columns_.empty()) date_columns_ = find_date_columns(table, time_column_);
    if (date_columns_.empty() || !table.has(date_columns_.front()))
      throw make_error(table, time_column_, "has no date, and there is no column named date");
    const std::size_t first = date_columns_.front();
    for (const std::size_t other : date_columns_) {
      if (table.text(other) == table.text(first)) continue;
      throw ambiguous_date_column(
          "{0}:{1}: {2} could take its date from {3} or from {4}, which differ; choose one, as in --columns "
          "\"date={4}\"",
          table.get_source(), table.line(), table.get_column_name(time_column_), table.get_column_name(first),
          table.get_column_name(other));
    }
    return first;
  }

  /// Parses YYYYMMDDhh[mm[ss]] or a Unix time. Ten digits can be either, so the first such cell decides for
  /// the column: a Unix time begins with a valid date from 1990 on only from the year 2033.
  timestamp_fields parse_numeric_cell(const csv_table& table, double number) {
    const std::string_view text = table.text(time_column_);
    const std::string_view digits = text.substr(0, text.ends_with(".0") ? text.size() - 2 : text.size());
    const bool has_compact_shape = (digits.size() == 10 || digits.size() == 12 || digits.size() == 14) &&
                                   digits.find_first_not_of("0123456789") == std::string_view::npos &&
                                   (digits.size() > 10 || (digits >= "1990" && digits < "2100"));
    const parsed_date* date = nullptr;
    if (has_compact_shape && is_compact_.value_or(true)) date = &parse_date(digits.substr(0, 8));
    const bool has_date = date != nullptr && date->order_mask != 0;
    if (has_date || is_compact_.value_or(false)) {
      is_compact_ = true;
      const auto time = has_date ? parser_.parse_time(fmt::format("{:0<6}", digits.substr(8))) : std::nullopt;
      if (!time)
        throw make_error(table, time_column_, "is not a valid YYYYMMDDhh, YYYYMMDDhhmm or YYYYMMDDhhmmss");
      return {date, *time, time_column_};
    }
    // Ten digits are seconds and thirteen are milliseconds, for any year from 2001 to 2286.
    const double microseconds = number * (number < 1e10 ? 1e6 : 1e3);
    if (microseconds < 1e15 || microseconds >= 1e16) {
      throw make_error(table, time_column_,
                       "is not a date and time, nor a Unix time (is it a spreadsheet's day number?)");
    }
    is_compact_ = false;
    return {&parse_date("1970-01-01"),
            {std::chrono::microseconds(std::llround(microseconds)), std::chrono::minutes{}},
            time_column_};
  }

  std::size_t time_column_;
  std::vector<std::size_t> date_columns_;
  std::optional<bool> is_compact_;  // whether numeric cells are YYYYMMDDhh[mm[ss]], and not Unix times
  std::map<std::string, parsed_date, std::less<>> dates_;
  date_time_parser parser_;
};

}  // namespace detail

}  // namespace routecast
