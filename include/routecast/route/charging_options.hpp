#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/route/route_gaps.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast::detail {

/// A station that one gap of a route has time for.
struct charging_option {
  std::uint32_t gap = 0;
  std::uint32_t station = 0;
  double detour = 0;
  double score = 0;                 ///< useful energy per unit of detour
  time_window slot{};               ///< throughout which a plug is free
  std::size_t newest_label = none;  ///< of the search that combines options
};

/// The charging options of a route, in order of their gaps.
template <Metric M>
class charging_options {
 public:
  explicit charging_options(const instance<M>& instance) : instance_(&instance) {
    for (const auto& station : instance.stations()) max_rate_ = std::max(max_rate_, station.rate);
  }

  /// Lists the options from `first_gap` on. Returns an upper bound on the energy gained within `max_detour`.
  double list(const route_gaps<M>& gaps, const residual_capacities& free, std::size_t first_gap,
              double shortfall, double max_detour) {
    const battery& battery = gaps.vehicle().battery;
    options_.clear();
    first_.resize(gaps.size());
    gain_from_.assign(gaps.size() + 1, 0);
    station_gain_.assign(instance_->stations().size(), 0);
    available_.clear();
    for (std::uint32_t s = 0; s < station_gain_.size(); ++s) {
      if (free.station_visits(s) > 0) available_.push_back(s);
    }
    double ready = gaps.get_segment_before(0).earliest;
    for (std::uint32_t gap = 0; gap < gaps.size(); ++gap) {
      const node_id from = gaps.before(gap);
      const node_id to = gaps.after(gap);
      const double direct = instance_->travel(from, to);
      const double due = gaps.due(gap);
      const double requested =
          std::min(shortfall, battery.capacity - (gap == 0 ? battery.initial_level() : 0));
      first_[gap] = options_.size();
      const bool usable = gap >= first_gap && ready < due;
      for (const std::uint32_t s : std::span(available_.data(), usable ? available_.size() : 0)) {
        const node_id station = instance_->station_node(s);
        const double inbound = instance_->travel(from, station);
        const double outbound = instance_->travel(station, to);
        const double detour = inbound + outbound - direct;
        const double service = instance_->node(station).service;
        const auto get_gain = [&](double time) { return time * max_rate_ - detour * battery.drain; };
        // In the last gap a station may lie on the way to a depot other than the nearest.
        const auto is_useful = [&](double time) {
          return time > 0 && (get_gain(time) > 0 || gaps.is_last(gap));
        };
        const time_window stay{ready + inbound, due - outbound};
        const double time = stay.latest - stay.earliest - service;
        if (!is_useful(time)) continue;
        const double cost = std::max(0.0, detour) + 0.02 * (inbound + outbound) + feasibility_tolerance;
        if (!instance_->stations()[s].shares_plugs()) {
          options_.push_back({gap, s, detour, std::min(get_gain(time), requested) / cost});
        } else {
          free.for_each_slot(s, stay, [&](const time_window& slot) {
            const double part =
                std::min(stay.latest, slot.latest) - std::max(stay.earliest, slot.earliest) - service;
            if (is_useful(part))
              options_.push_back({gap, s, detour, std::min(get_gain(part), requested) / cost, slot});
          });
        }
        if (detour >= max_detour) continue;
        gain_from_[gap] = std::max(gain_from_[gap], get_gain(time));
        station_gain_[s] = std::max(station_gain_[s], get_gain(time));
      }
      if (gaps.is_last(gap)) break;
      const duration_segment& next = gaps.get_segment_before(gap + 1);
      ready = std::max(ready + direct, next.earliest) + next.duration;
    }
    for (std::size_t gap = gaps.size(); gap-- > 0;) gain_from_[gap] += gain_from_[gap + 1];
    double by_station = 0;
    for (const std::uint32_t s : available_)
      by_station += station_gain_[s] * static_cast<double>(std::min(free.station_visits(s), gaps.size()));
    return std::min(gain_from_[0], by_station);
  }

  std::size_t size() const { return options_.size(); }
  std::span<charging_option> from_gap(std::size_t gap) { return std::span(options_).subspan(first_[gap]); }

  void reset_labels() {
    for (charging_option& option : options_) option.newest_label = none;
  }

  /// Returns an upper bound on the energy gained from `gap` on.
  double gain_from(std::size_t gap) const { return gain_from_[gap]; }

  /// Returns the `count`-th highest score.
  double get_score_threshold(std::size_t count) {
    scores_.resize(size());
    std::ranges::transform(options_, scores_.begin(), &charging_option::score);
    const auto nth = scores_.end() - static_cast<std::ptrdiff_t>(count);
    std::ranges::nth_element(scores_, nth);
    return *nth;
  }

 private:
  const instance<M>* instance_;
  double max_rate_ = 0;
  std::vector<charging_option> options_;
  std::vector<std::uint32_t> available_;  // stations with visits left
  std::vector<std::size_t> first_;        // by gap
  std::vector<double> gain_from_;
  std::vector<double> station_gain_;
  std::vector<double> scores_;
};

}  // namespace routecast::detail
