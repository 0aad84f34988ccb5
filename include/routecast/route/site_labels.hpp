#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/route/charging_schedule.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast::detail {

/// A partial path from a route's start to a charging stop or a break.
struct site_label {
  state_of_charge_function soc;
  detail::stage stage{};
  double detour = 0;
  node_id at = 0;  ///< the station or, for a break, the node before it
  std::uint32_t gap = 0;
  std::uint32_t parent = none;
  std::uint8_t breaks_taken = 0;
  bool used_scarce_station = false;  ///< on this path
  bool finished = false;
  std::uint32_t competitor = none;  ///< the previous label of the same option
  double score = infinity;          ///< of its option
  double resume = 0;                ///< after a break: the next stop begins no sooner

  bool is_break() const { return resume > 0; }
  bool is_charge() const { return parent != none && !is_break(); }
};

/// A tree of labels whose root, label 0, is the vehicle's start.
class site_labels {
 public:
  void start(const vehicle_rules& vehicle, const duration_segment& start) {
    const battery& battery = vehicle.battery;
    labels_.assign(
        {{{start.earliest, battery.initial_level()}, {0, start, 0, battery.plugged_rate}, 0, vehicle.start}});
    labels_[0].soc.charge(labels_[0].stage, battery.capacity);
  }

  std::size_t size() const { return labels_.size(); }
  site_label& operator[](std::size_t index) { return labels_[index]; }
  void add(const site_label& label) { labels_.push_back(label); }

  /// Returns whether an earlier label of the same option dominates `label`.
  bool dominated(const site_label& label) const {
    for (std::size_t r = label.competitor; r != none; r = labels_[r].competitor) {
      const site_label& competitor = labels_[r];
      if (!competitor.used_scarce_station && competitor.detour <= label.detour && competitor.at == label.at &&
          competitor.breaks_taken >= label.breaks_taken && competitor.soc.dominates(label.soc))
        return true;
    }
    return false;
  }

  std::size_t count_visits(std::size_t index, node_id station) const {
    std::size_t visits = 0;
    for (; index != 0; index = labels_[index].parent)
      visits += labels_[index].at == station && !labels_[index].is_break() ? 1U : 0U;
    return visits;
  }

  /// Returns whether the path to label `index` left `station` within `slot`, and has visited only stations
  /// since.
  bool forms_station_cycle(std::size_t index, node_id station, const time_window& slot) const {
    const std::uint32_t gap = labels_[index].gap;
    for (; labels_[index].is_charge() && labels_[index].gap == gap; index = labels_[index].parent) {
      if (labels_[index].at == station && slot.latest <= labels_[index].stage.unplug_by) return true;
    }
    return false;
  }

  /// Returns the stages of the path to label `index`, followed by `rest`.
  const std::vector<stage>& stages(std::size_t index, const stage& rest) {
    stages_.assign({rest});
    for (; index != none; index = labels_[index].parent) stages_.push_back(labels_[index].stage);
    std::ranges::reverse(stages_);
    return stages_;
  }

  /// Writes the charging stops and breaks on the path to label `index`.
  void trace(const problem_graph& graph, std::size_t index, site_choice& choice) const {
    choice.charges.clear();
    choice.breaks.clear();
    for (; index != 0; index = labels_[index].parent) {
      const site_label& label = labels_[index];
      if (label.is_break()) {
        choice.breaks.push_back({label.gap, choice.charges.size()});
      } else {
        choice.charges.push_back({label.gap, graph.station_of(label.at)});
      }
    }
    std::ranges::reverse(choice.charges);
    std::ranges::reverse(choice.breaks);
    for (auto& rest : choice.breaks) rest.charges_before = choice.charges.size() - rest.charges_before;
  }

 private:
  std::vector<site_label> labels_;
  std::vector<stage> stages_;
};

}  // namespace routecast::detail
