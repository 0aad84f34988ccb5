#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <cstddef>
#include <span>
#include <vector>

#include "routecast/model/request.hpp"
#include "routecast/route/graph_elements.hpp"

namespace routecast {

/// When vehicles are plugged in at each station. It counts plugs and never names them: sessions that are
/// at no time more than the plugs can always be given one each.
class plug_calendar {
 public:
  /// Sessions that overlap by at most this are consecutive, and so do not split another plug's slot.
  static constexpr double rounding = reporting_tolerance;

  void book(std::size_t station, const time_window& session) {
    if (!(session.earliest < session.latest)) return;
    if (station >= changes_.size()) changes_.resize(station + 1);
    auto& changes = changes_[station];
    for (const change made : changes_of(session))
      changes.insert(std::upper_bound(changes.begin(), changes.end(), made), made);
  }

  /// The session must be one that was booked.
  void cancel(std::size_t station, const time_window& session) {
    if (!(session.earliest < session.latest)) return;
    auto& changes = changes_[station];
    for (const change made : changes_of(session)) {
      const auto found = std::lower_bound(changes.begin(), changes.end(), made);
      assert(found != changes.end() && *found == made);
      changes.erase(found);
    }
  }

  /// Calls `visit(slot)` for each longest time with fewer than `plugs` in use that overlaps `requested`.
  template <class Visit>
  void for_each_slot(std::size_t station, std::size_t plugs, const time_window& requested,
                     Visit&& visit) const {
    std::size_t in_use = 0;
    time_window slot;
    for (const auto& [time, plugs_in] : changes_at(station)) {
      if (slot.earliest > requested.latest) return;
      if (plugs_in) {
        if (++in_use == plugs) slot.latest = time;
      } else if (in_use-- == plugs && time > slot.latest + rounding) {
        if (slot.latest > std::max(slot.earliest, requested.earliest)) visit(slot);
        slot.earliest = time;
      }
    }
    if (slot.earliest <= requested.latest) visit(time_window{slot.earliest, infinity});
  }

  bool is_free(std::size_t station, std::size_t plugs, const time_window& session) const {
    bool found = session.latest <= session.earliest + rounding;
    for_each_slot(station, plugs, session, [&](const time_window& slot) {
      found |= slot.earliest <= session.earliest + rounding && session.latest <= slot.latest + rounding;
    });
    return found;
  }

 private:
  /// At one time, a vehicle unplugs before the next plugs in.
  struct change {
    double time;
    bool plugs_in;
    friend auto operator<=>(const change&, const change&) = default;
  };

  static std::array<change, 2> changes_of(const time_window& session) {
    return {{{session.earliest, true}, {session.latest, false}}};
  }

  std::span<const change> changes_at(std::size_t station) const {
    return station < changes_.size() ? changes_[station] : std::span<const change>();
  }

  std::vector<std::vector<change>> changes_;  // by station, each sorted
};

}  // namespace routecast
