// Converts between the local times of a file and UTC, across changes of the UTC offset.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"

namespace routecast::detail {

using utc_time_point = std::chrono::sys_time<std::chrono::microseconds>;

/// `name` is from the IANA database. Returns null for an empty name.
inline const std::chrono::time_zone* find_time_zone(const std::string& name) {
  if (name.empty()) return nullptr;
  try {
    return std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw input_error("unknown time zone \"{:.80}\"; expected an IANA name such as America/New_York", name);
  }
}

/// The instants that a local time can denote. They differ only in the interval that a clock change repeats.
struct instant_range {
  utc_time_point earliest, latest;
};

/// Narrows each range to the instants that keep `ranges` in ascending order. Returns false, and changes
/// nothing, if no choice of instants is ascending.
inline bool narrow_to_ascending_order(std::vector<instant_range>& ranges) {
  std::vector<instant_range> narrowed = ranges;
  for (std::size_t index = 1; index < narrowed.size(); ++index) {
    auto& [earliest, latest] = narrowed[index];
    if (earliest < narrowed[index - 1].earliest) earliest = latest;
    if (earliest < narrowed[index - 1].earliest) return false;
  }
  for (std::size_t index = narrowed.size(); index-- > 1;) {
    auto& [earliest, latest] = narrowed[index - 1];
    if (latest > narrowed[index].latest) latest = earliest;
  }
  ranges = std::move(narrowed);
  return true;
}

/// Uses the row order, if it is chronological in either direction, to narrow the ambiguous ranges.
inline void narrow_by_row_order(std::vector<instant_range>& ranges) {
  if (narrow_to_ascending_order(ranges)) return;
  std::ranges::reverse(ranges);
  narrow_to_ascending_order(ranges);
  std::ranges::reverse(ranges);
}

/// A UTC offset, and an instant at which it is in effect.
struct offset_sample {
  utc_time_point time;
  std::chrono::seconds offset;
};

/// Returns the offset of `zone` at `begin`, and then each change of it before `end`.
inline std::vector<offset_sample> list_zone_offsets(const std::chrono::time_zone& zone, utc_time_point begin,
                                                    utc_time_point end) {
  std::chrono::sys_info period = zone.get_info(begin);
  std::vector<offset_sample> offsets{{begin, period.offset}};
  while (period.end < std::chrono::floor<std::chrono::seconds>(end)) {
    const std::chrono::sys_seconds change_time = period.end;
    period = zone.get_info(change_time);
    if (period.offset != offsets.back().offset) offsets.push_back({change_time, period.offset});
  }
  return offsets;
}

/// Returns `first`, and then each clock change that the later `samples` show.
///
/// A change is dated to the last full local hour between the samples around it, or else to the later sample.
/// Offsets that differ by over an hour, or change twice in a week, come from different zones. The result is
/// then `first` alone.
inline std::vector<offset_sample> infer_offsets(offset_sample first, std::vector<offset_sample> samples) {
  using namespace std::chrono_literals;
  std::erase_if(samples, [&](const offset_sample& sample) { return sample.time <= first.time; });
  std::ranges::sort(samples, {}, &offset_sample::time);
  std::vector<offset_sample> offsets{first};
  utc_time_point previous_time = first.time;
  for (const auto& [time, offset] : samples) {
    if (offset != offsets.back().offset) {
      if (std::chrono::abs(offset - first.offset) > 1h ||
          (offsets.size() > 1 && time - offsets.back().time < std::chrono::weeks(1)))
        return {first};
      const auto old_offset = offsets.back().offset;
      const utc_time_point full_hour = std::chrono::floor<std::chrono::hours>(time + old_offset) - old_offset;
      offsets.push_back({full_hour > previous_time ? full_hour : time, offset});
    }
    previous_time = time;
  }
  return offsets;
}

}  // namespace routecast::detail
