#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "routecast/route/charging_options.hpp"
#include "routecast/route/route_end.hpp"
#include "routecast/route/site_labels.hpp"

namespace routecast::detail {

/// Searches for the charging stops and breaks that cost a route the least extra driving.
///
/// Labels are extended breadth first, so choices with few stops come first and bound the rest. With many
/// options only the highest-scoring are combined, unless that fails and there is no upper bound. If the label
/// limit is reached without an improvement, the search is repeated depth first.
template <Metric M>
class site_search {
 public:
  /// `best_stages` is maintained only with `keeps_stages`.
  site_search(const instance<M>& instance, bool keeps_stages)
      : instance_(&instance), gaps_(instance), options_(instance), keeps_stages_(keeps_stages) {}

  /// Replaces `best` by any choice with a shorter detour. No station comes before `first_gap`.
  void improve(const vehicle_rules& vehicle, std::span<const fragment> fragments, std::size_t first_gap,
               const residual_capacities& free, site_choice& best) {
    vehicle_ = &vehicle;
    free_ = &free;
    best_ = &best;
    gaps_.assign(vehicle, fragments);
    min_overlong_detour_ = infinity;
    prunes_dominated_ = true;
    search(first_gap);
    // A dominating label may have had to start earlier, and so violate the duration limit.
    prunes_dominated_ = false;
    if (min_overlong_detour_ < best.detour) search(first_gap);
  }

  /// Of the whole route, with the last choice that was found.
  std::span<const stage> best_stages() const { return best_stages_; }

 private:
  /// Bounds the worst-case time.
  static constexpr std::size_t max_labels = 2000;

  static constexpr std::size_t shortlist_length = 15;

  double travel(node_id from, node_id to) const { return instance_->travel(from, to); }
  double energy_to_finish(const site_label& from) const { return gaps_.energy_to_finish(from.at, from.gap); }
  double get_energy(const stage& stage) const {
    return vehicle_->battery.drain * (stage.approach + stage.segment.driving);
  }
  bool has_pending_break(const site_label& label) const {
    return label.breaks_taken < vehicle_->breaks.size();
  }
  double latest_break(const site_label& label) const {
    const double latest = vehicle_->breaks[label.breaks_taken].window.latest;
    return latest + feasibility_tolerance + get_rounding_error(latest);
  }
  bool is_label_limit_reached() const { return labels_.size() >= label_limit_; }

  void start_labels(std::size_t limit) {
    label_limit_ = limit;
    labels_.start(*vehicle_, gaps_.get_segment_before(0));
    if (!vehicle_->breaks.empty()) newest_break_.assign(vehicle_->breaks.size() * gaps_.size(), none);
  }

  void search(std::size_t first_gap) {
    start_labels(max_labels);
    const double shortfall = energy_to_finish(labels_[0]) - labels_[0].soc.highest_level();
    const bool done = has_pending_break(labels_[0])
                          ? shortfall <= feasibility_tolerance && finish_with_breaks_alone()
                          : vehicle_->battery.plugged_rate > 0 && finish(0);
    if (done || !vehicle_->battery.limited() ||
        options_.list(gaps_, *free_, first_gap, shortfall, best_->detour) < shortfall - feasibility_tolerance)
      return;
    if (labels_.size() > 1) start_labels(max_labels);
    const double incumbent_detour = best_->detour;
    search_breadth_first();
    if (!is_label_limit_reached() || best_->detour < incumbent_detour) return;
    options_.reset_labels();
    start_labels(max_labels + 4 * (gaps_.size() + options_.size()));
    search_depth_first(0, true);
  }

  bool finish_with_breaks_alone() {
    for (std::size_t index = 0; index < labels_.size(); ++index) {
      if (extend_to_breaks(index)) return true;
    }
    if (!is_label_limit_reached()) return false;
    start_labels(max_labels + vehicle_->breaks.size() * gaps_.size());
    return search_depth_first(0, false);
  }

  void search_breadth_first() {
    extend(0, -infinity);
    const std::size_t direct = labels_.size();
    const auto extend_with = [&](double min_score) {
      for (std::size_t index = 1; index < labels_.size(); ++index) {
        if (index >= direct || labels_[index].score >= min_score) extend(index, min_score);
      }
    };
    if (options_.size() > shortlist_length && direct > 1) {
      extend_with(options_.get_score_threshold(shortlist_length));
      if (best_->detour < infinity) return;
    }
    extend_with(-infinity);
  }

  /// Extends the farthest break first, then the farthest station. True if breaks alone finish the route.
  bool search_depth_first(std::size_t index, bool may_charge) {
    if (is_label_limit_reached() || !should_extend(labels_[index])) return false;
    const std::size_t first_break = labels_.size();
    if (extend_to_breaks(index)) return true;
    for (std::size_t next = labels_.size(); next-- > first_break;) {
      if (search_depth_first(next, may_charge)) return true;
    }
    const std::size_t first_charge = labels_.size();
    if (may_charge) extend_to_charges(index, -infinity);
    for (std::size_t next = labels_.size(); next-- > first_charge;) search_depth_first(next, may_charge);
    return false;
  }

  /// Tries to end the route after label `index`. True if no further stop can reduce the detour.
  bool finish(std::size_t index) {
    const site_label& from = labels_[index];
    if (energy_to_finish(from) > from.soc.highest_level() + feasibility_tolerance || has_pending_break(from))
      return false;
    const bool in_last_gap = gaps_.is_last(from.gap);
    const node_id last = in_last_gap ? from.at : gaps_.before(gaps_.size() - 1);
    return try_ends(*instance_, *vehicle_, *free_, last, from.detour, *best_, [&](const route_end& end) {
      stage rest{end.drive, end.closing};
      if (!in_last_gap)
        rest = {travel(from.at, gaps_.after(from.gap)),
                gaps_.onward(from.gap).concatenate(end.drive, end.closing)};
      rest.segment.earliest = std::max(rest.segment.earliest, from.resume);
      rest.energy = get_energy(rest) + end.energy_left;
      state_of_charge_function soc = from.soc;
      if (!soc.advance(rest)) return false;
      const double earliest = labels_[0].stage.segment.earliest;
      const std::optional start = vehicle_->max_duration < infinity
                                      ? earliest_start(labels_.stages(index, rest), *vehicle_)
                                      : earliest;
      if (!start) {
        min_overlong_detour_ = std::min(min_overlong_detour_, end.detour);
        return false;
      }
      labels_.trace(*instance_, index, *best_);
      best_->end = *start > earliest ? *start + vehicle_->max_duration : soc.earliest();
      if (keeps_stages_) best_stages_ = labels_.stages(index, rest);
      return true;
    });
  }

  bool should_extend(const site_label& label) const {
    return !label.finished && label.detour < best_->detour;
  }

  void extend(std::size_t index, double min_score) {
    if (should_extend(labels_[index]) && !extend_to_breaks(index)) extend_to_charges(index, min_score);
  }

  void extend_to_charges(std::size_t index, double min_score) {
    const site_label from = labels_[index];
    const double level = from.soc.highest_level();
    const double approach = travel(from.at, gaps_.after(from.gap));
    duration_segment run;  // the fragments after `from`, up to gap `reached`
    std::size_t reached = from.gap;
    for (charging_option& option : options_.from_gap(from.gap)) {
      if (option.score < min_score) continue;
      if (from.detour + (option.gap == from.gap ? 0 : option.detour) >= best_->detour) continue;
      const node_id station = instance_->station_node(option.station);
      if (labels_.count_visits(index, station) >= free_->station_visits(option.station)) continue;
      if (is_label_limit_reached()) return;
      const duration_segment plug_in = make_plug_in_segment(instance_->node(station), option.slot);
      if (option.gap == from.gap) {
        const double inbound = travel(from.at, station);
        // A second station at the same place helps only if it is faster, or free for longer.
        if (index != 0 && inbound == 0 && instance_->stations()[option.station].rate <= from.stage.rate &&
            option.slot.latest <= from.stage.unplug_by)
          continue;
        if (labels_.forms_station_cycle(index, station, option.slot)) continue;
        add_charge(index, option, {inbound, plug_in},
                   inbound + travel(station, gaps_.after(from.gap)) - approach);
        continue;
      }
      for (; reached < option.gap; ++reached) gaps_.extend_segment(run, from.gap, reached);
      if (vehicle_->battery.drain * (approach + run.driving) > level + feasibility_tolerance) return;
      add_charge(index, option, {approach, run.concatenate(travel(gaps_.before(reached), station), plug_in)},
                 option.detour);
    }
  }

  /// Returns a child of label `parent`, whose state of charge has not yet been advanced through `stage`.
  site_label make_child(std::size_t parent, const stage& stage, node_id at, std::uint32_t gap) {
    const site_label& from = labels_[parent];
    const bool scarce =
        from.used_scarce_station ||
        (from.is_charge() && free_->station_visits(instance_->station_of(from.at)) < gaps_.size());
    return {from.soc,          stage, from.detour, at, gap, static_cast<std::uint32_t>(parent),
            from.breaks_taken, scarce};
  }

  /// Adds `label` unless it is dominated. Returns the result of `finish` for it.
  bool add_label(site_label& label, std::size_t& newest) {
    label.competitor = static_cast<std::uint32_t>(newest);
    if (prunes_dominated_ && labels_.dominated(label)) return false;
    newest = labels_.size();
    labels_.add(label);
    return labels_[newest].finished = finish(newest);
  }

  void add_charge(std::size_t parent, charging_option& option, stage stage, double detour) {
    stage.segment.earliest = std::max(stage.segment.earliest, labels_[parent].resume);
    if (!(labels_[parent].detour + detour < best_->detour) || !stage.segment.feasible()) return;
    stage.energy = get_energy(stage);
    stage.rate = instance_->stations()[option.station].rate;
    stage.unplug_by = option.slot.latest;
    site_label next = make_child(parent, stage, instance_->station_node(option.station), option.gap);
    if (!next.soc.advance(stage)) return;
    if (has_pending_break(next) && next.soc.earliest() > latest_break(next)) return;
    const double gain = options_.gain_from(option.gap) + option.detour * vehicle_->battery.drain;
    if (next.soc.highest_level() + gain < energy_to_finish(next) - feasibility_tolerance) return;
    next.soc.charge(stage, vehicle_->battery.capacity);
    next.detour += detour;
    next.score = option.score;
    add_label(next, option.newest_label);
  }

  /// Tries the next pending break in each gap that has time for it. True once that finishes the route.
  bool extend_to_breaks(std::size_t index) {
    if (!has_pending_break(labels_[index])) return false;
    const site_label from = labels_[index];
    const driver_break& pending = vehicle_->breaks[from.breaks_taken];
    const double resume = earliest_end_of(pending);
    const double approach = travel(from.at, gaps_.after(from.gap));
    duration_segment run;
    for (std::uint32_t gap = from.gap; gap < gaps_.size() && !is_label_limit_reached(); ++gap) {
      if (gap > from.gap) gaps_.extend_segment(run, from.gap, gap - 1);
      if (resume > gaps_.due(gap) + feasibility_tolerance) continue;
      stage stage{0, make_break_segment(pending)};
      if (gap > from.gap) {
        stage = {approach, run.concatenate(0, stage.segment)};
        stage.segment.earliest = std::max(stage.segment.earliest, from.resume);
        stage.energy = get_energy(stage);
      }
      site_label next = make_child(index, stage, gap > from.gap ? gaps_.before(gap) : from.at, gap);
      if (!stage.segment.feasible() || !next.soc.advance(stage)) break;
      if (next.soc.earliest() + travel(next.at, gaps_.after(gap)) > gaps_.due(gap) + feasibility_tolerance)
        continue;
      ++next.breaks_taken;
      next.resume = resume;
      std::size_t& newest = newest_break_[from.breaks_taken * gaps_.size() + gap];
      if (add_label(next, newest) && best_->detour <= from.detour) return true;
    }
    return false;
  }

  const instance<M>* instance_;
  const vehicle_rules* vehicle_ = nullptr;
  const residual_capacities* free_ = nullptr;
  site_choice* best_ = nullptr;
  route_gaps<M> gaps_;
  charging_options<M> options_;
  site_labels labels_;
  std::size_t label_limit_ = 0;
  std::vector<std::size_t> newest_break_;  // label, by break and gap
  bool prunes_dominated_ = true;
  double min_overlong_detour_ = infinity;  // of a choice that violated only `max_duration`
  bool keeps_stages_;
  std::vector<stage> best_stages_;
};

}  // namespace routecast::detail
