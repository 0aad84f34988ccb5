#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/core/stopwatch.hpp"
#include "routecast/io/date_time_parser.hpp"

namespace routecast {

/// Returns "UTC", or a label such as "UTC-08:00".
inline std::string format_utc_offset(std::chrono::seconds offset) {
  const auto minutes = std::chrono::round<std::chrono::minutes>(offset).count();
  if (minutes == 0) return "UTC";
  return fmt::format("UTC{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                     std::abs(minutes) % 60);
}

/// A change of the UTC offset, as at the start or end of daylight saving time.
struct clock_transition {
  double time = 0;     ///< when it takes effect, in seconds like `wall_clock::start`, with no shift applied
  double shift = 0;    ///< the new UTC offset minus that of `wall_clock::start`, in seconds
  std::string zone{};  ///< the label of the new offset
};

/// What a problem's times mean on a clock.
struct wall_clock {
  double seconds_per_unit = 60;
  /// The clock at time 0, in seconds after midnight: that of 1 January 1970, if `dated`.
  double start = 0;
  bool dated = false;
  std::string zone{};                           ///< at time 0, such as "UTC-08:00", where it is known
  std::vector<clock_transition> transitions{};  ///< in ascending order of time

  /// A clock in minutes from `text`: a date, a time of day or both, spelled as in a trip file. An empty
  /// text is midnight. Returns nothing for any other text, and for an ambiguous date such as 03/01/2007.
  static std::optional<wall_clock> starting_at(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
    detail::date_time_parser parser;
    const auto [date_text, time_text] = parser.split_date_time(text);
    wall_clock clock;
    if (date_text.empty() && time_text.empty() && !text.empty()) return std::nullopt;
    if (!date_text.empty()) {
      const auto date = parser.parse_date(date_text).get_unique_date();
      if (!date) return std::nullopt;
      clock = {.start = seconds(*date).count(), .dated = true};
    }
    if (time_text.empty()) return clock;
    const auto time = parser.parse_time(time_text);
    if (!time) return std::nullopt;
    clock.start += seconds(time->since_midnight).count();
    if (time->utc_offset) clock.zone = format_utc_offset(*time->utc_offset);
    return clock;
  }

  /// The label of the UTC offset at `time`; empty if it is unknown.
  const std::string& get_zone(double time) const {
    const clock_transition* const transition = find_transition(time);
    return transition != nullptr ? transition->zone : zone;
  }

  /// "2007-01-03 06:37:29". Without a date it is "06:37:29", and the hours run on past 24.
  std::string text(double time) const {
    const clock_transition* const transition = find_transition(time);
    const double second = get_unshifted_seconds(time) + (transition != nullptr ? transition->shift : 0);
    if (!(std::abs(second) < 2e11)) return fmt::format("{}", time);  // past the year 8000
    const auto clock = [](std::int64_t count) {
      return fmt::format("{:02}:{:02}:{:02}", count / 3600, count / 60 % 60, count % 60);
    };
    const auto count = static_cast<std::int64_t>(second);
    if (!dated) return count < 0 ? '-' + clock(-count) : clock(count);
    const std::chrono::sys_seconds moment{std::chrono::seconds(count)};
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day day(midnight);
    return fmt::format("{:04}-{:02}-{:02} {}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()},
                       clock((moment - midnight).count()));
  }

 private:
  double get_unshifted_seconds(double time) const { return std::round(start + time * seconds_per_unit); }

  /// Returns the last transition at or before `time`, or null.
  const clock_transition* find_transition(double time) const {
    const auto next =
        std::ranges::upper_bound(transitions, get_unshifted_seconds(time), {}, &clock_transition::time);
    return next == transitions.begin() ? nullptr : &*std::prev(next);
  }
};

}  // namespace routecast
