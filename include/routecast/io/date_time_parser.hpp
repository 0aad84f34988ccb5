// Parses dates, times of day and UTC offsets with <chrono>, independently of the global locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace routecast {

/// Which part comes first in a date such as 03/01/07.
enum class date_order : std::uint8_t { day_first, month_first, year_first };

namespace detail {

inline constexpr std::size_t date_order_count = 3;
inline constexpr unsigned all_date_orders = 7;  ///< a mask with one bit for each `date_order`

/// The dates that one text denotes under each `date_order`.
struct parsed_date {
  unsigned order_mask = 0;  ///< the orders under which the text is a valid date
  std::array<std::chrono::days, date_order_count> since_epoch{};

  /// Returns the date if all the orders of `mask` that are valid agree on it.
  std::optional<std::chrono::days> get_unique_date(unsigned mask = all_date_orders) const {
    std::optional<std::chrono::days> date;
    for (std::size_t order = 0; order < date_order_count; ++order) {
      if (((mask & order_mask) >> order & 1U) == 0) continue;
      if (date && *date != since_epoch[order]) return std::nullopt;
      date = since_epoch[order];
    }
    return date;
  }
};

struct parsed_time {
  std::chrono::microseconds since_midnight{};
  std::optional<std::chrono::minutes> utc_offset{};
};

class date_time_parser {
 public:
  date_time_parser() { stream_.imbue(std::locale::classic()); }

  /// Returns the date part and the time part of `text`. Either may be empty.
  static std::pair<std::string_view, std::string_view> split_date_time(std::string_view text) {
    std::size_t time_index = text.size();
    if (text.size() > 8 && text[8] == 'T' && text.find_first_not_of(digits) == 8) {
      time_index = 9;  // ISO 8601's basic format
    } else if (const auto colon = text.find(':'); colon != std::string_view::npos) {
      time_index = text.substr(0, colon).find_last_not_of(digits) + 1;
    }
    const std::string_view date = text.substr(0, time_index);
    return {date.substr(0, date.find_last_not_of(" ,T") + 1), text.substr(time_index)};
  }

  /// The result has an `order_mask` of 0 if `text` is not a date from the year 1900 on.
  parsed_date parse_date(std::string_view text) {
    parsed_date result;
    for (const auto& [pattern, order_mask] : date_formats) {
      std::string_view rest = text;
      std::chrono::year_month_day date{};
      if (!consume_field(rest, pattern, date) || !rest.empty() || !date.ok() ||
          date.year() < std::chrono::year(1900))
        continue;
      for (std::size_t order = 0; order < date_order_count; ++order) {
        if ((order_mask >> order & 1U) != 0)
          result.since_epoch[order] = std::chrono::sys_days(date).time_since_epoch();
      }
      result.order_mask |= order_mask;
      if (result.order_mask == all_date_orders) break;
    }
    return result;
  }

  /// Parses hours and minutes, then optional seconds, AM or PM, and UTC offset.
  std::optional<parsed_time> parse_time(std::string_view text) {
    using namespace std::chrono_literals;
    std::string_view rest = normalise_time(text);
    const bool has_colons = rest.substr(0, 3).find(':') != std::string_view::npos;
    if (!has_colons && rest.find_first_not_of(digits) < 4) return std::nullopt;
    std::chrono::minutes minutes{};
    if (rest.size() < 3 || !consume_field(rest, has_colons ? "%H:%M" : "%H%M", minutes)) return std::nullopt;
    parsed_time result{minutes};
    if (has_colons ? consume_prefix(rest, ":") : starts_with_digit(rest)) {
      // %S accepts 61 seconds, and stops at the precision of its duration.
      double seconds = 60;
      const char* const end =
          std::from_chars(rest.data(), rest.data() + rest.size(), seconds, std::chars_format::fixed).ptr;
      if (!starts_with_digit(rest) || seconds >= 60) return std::nullopt;
      result.since_midnight +=
          std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(seconds));
      rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    }
    if (const bool is_pm = consume_prefix(rest, "PM"); is_pm || consume_prefix(rest, "AM")) {
      const auto hour = std::chrono::floor<std::chrono::hours>(minutes);
      if (hour > 12h) return std::nullopt;
      result.since_midnight += std::chrono::make24(hour == 0h ? 12h : hour, is_pm) - hour;
    }
    if (rest.empty()) return result;
    result.utc_offset = parse_utc_offset(rest);
    return result.utc_offset ? std::optional(result) : std::nullopt;
  }

 private:
  struct date_format {
    const char* pattern;
    unsigned order_mask;
  };
  static constexpr std::string_view digits = "0123456789";
  static constexpr unsigned dmy = 1, mdy = 2, ymd = 4, all = all_date_orders;
  static constexpr auto date_formats = std::to_array<date_format>(
      {{"%Y-%m-%d", all},     {"%Y/%m/%d", all},    {"%Y.%m.%d", all},      {"%Y%m%d", all},
       {"%Y年%m月%d日", all}, {"%d %b %Y", all},    {"%d-%b-%Y", all},      {"%d/%b/%Y", all},
       {"%d-%b-%y", all},     {"%d %b %y", all},    {"%b %d, %Y", all},     {"%b %d %Y", all},
       {"%a, %d %b %Y", all}, {"%a %b %d %Y", all}, {"%a, %b %d, %Y", all}, {"%d/%m/%y", dmy},
       {"%d/%m/%Y", dmy},     {"%d-%m-%y", dmy},    {"%d-%m-%Y", dmy},      {"%d.%m.%y", dmy},
       {"%d.%m.%Y", dmy},     {"%m/%d/%y", mdy},    {"%m/%d/%Y", mdy},      {"%m-%d-%y", mdy},
       {"%m-%d-%Y", mdy},     {"%y/%m/%d", ymd},    {"%y-%m-%d", ymd}});

  static bool starts_with_digit(std::string_view text) {
    return !text.empty() && text.front() >= '0' && text.front() <= '9';
  }

  static bool consume_prefix(std::string_view& text, std::string_view prefix) {
    const bool matches = text.starts_with(prefix);
    if (matches) text.remove_prefix(prefix.size());
    return matches;
  }

  /// Parses `pattern` at the start of `text` into `fields`, and removes the matched characters.
  bool consume_field(std::string_view& text, const char* pattern, auto&... fields) {
    // libstdc++ fails on a field that is shorter than its width and ends the stream, hence the terminator.
    stream_.clear();
    stream_.str(stream_text_.assign(text).append(1, '\0'));
    if (!(stream_ >> std::chrono::parse(pattern, fields...))) return false;
    const auto unread_count =
        static_cast<std::size_t>(std::max<std::streamsize>(1, stream_.rdbuf()->in_avail()));
    text.remove_prefix(stream_text_.size() - unread_count);
    return true;
  }

  /// Returns `text` in upper case, with a decimal point and no spaces. The view lasts until the next call.
  std::string_view normalise_time(std::string_view text) {
    time_text_.clear();
    for (const char character : text) {
      if (character >= 'a' && character <= 'z') {
        time_text_ += static_cast<char>(character - 'a' + 'A');
      } else if (character != ' ') {
        time_text_ += character == ',' ? '.' : character;
      }
    }
    constexpr std::string_view narrow_space = "\xE2\x80\xAF";  // which Unicode's locales put before AM
    if (const auto index = time_text_.find(narrow_space); index != std::string::npos)
      time_text_.erase(index, narrow_space.size());
    return time_text_;
  }

  std::optional<std::chrono::minutes> parse_utc_offset(std::string_view text) {
    if (!consume_prefix(text, "UTC")) consume_prefix(text, "GMT");
    if (text.empty() || text == "Z") return std::chrono::minutes{};
    if ((text[0] != '+' && text[0] != '-') || !starts_with_digit(text.substr(1))) return std::nullopt;
    // <chrono> parses an offset only beside a time, and accepts up to 99 minutes in it.
    const bool has_colon = text.find(':') != std::string_view::npos;
    if (text.size() > 3 && text[text.size() - 2] > '5') return std::nullopt;
    const std::string with_hour = "00" + std::string(text);
    std::string_view rest = with_hour;
    std::chrono::minutes hour{}, offset{};
    if (!consume_field(rest, text.size() == 5 && !has_colon ? "%H%z" : "%H%Ez", hour, offset) ||
        !rest.empty() || std::chrono::abs(offset) > std::chrono::hours(15))
      return std::nullopt;
    return offset;
  }

  std::istringstream stream_;
  std::string stream_text_, time_text_;
};

}  // namespace detail

}  // namespace routecast
