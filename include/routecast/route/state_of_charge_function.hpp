#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "routecast/route/duration_segment.hpp"

namespace routecast::detail {

/// The part of a route up to the next start of charging, break or route end. The first is the start alone.
struct stage {
  double approach = 0;  ///< travel time from the previous stage
  duration_segment segment{};
  double energy = 0;  ///< used on the approach and in `segment`; the last stage adds the final level
  double rate = 0;    ///< of the charging that follows
  double unplug_by = infinity;
};

/// The maximum state of charge at one point of a route, as a function of the time by which the vehicle must
/// be ready there. It is concave and piecewise linear.
class state_of_charge_function {
 public:
  state_of_charge_function(double time, double level) : time_(time), level_(level) {}

  double earliest() const { return time_; }

  double highest_level() const { return level_at(infinity); }

  double level_at(double time) const {
    double level = level_;
    double remaining = time - time_;
    for (std::size_t k = 0; k < size_ && remaining > 0; remaining -= pieces_[k++].length) {
      level += pieces_[k].rate * std::min(remaining, pieces_[k].length);
    }
    return level;
  }

  /// Returns the time up to which earlier stations charge faster than `rate`.
  double get_time_at_rate(double rate) const {
    double time = time_;
    for (std::size_t k = 0; k < size_ && pieces_[k].rate > rate; ++k) time += pieces_[k].length;
    return time;
  }

  /// Moves the function to the end of `stage`. Returns false if that is infeasible.
  bool advance(const stage& stage) {
    const duration_segment& segment = stage.segment;
    time_ += stage.approach;
    level_ -= stage.energy;
    // Discard the times that are before the window, or that leave too little energy.
    std::size_t used = 0;
    for (; used < size_ && (time_ < segment.earliest || level_ < 0); ++used) {
      piece& piece = pieces_[used];
      const double needed = std::max(segment.earliest - time_, -level_ / piece.rate);
      const double consumed = std::min(needed, piece.length);
      time_ += consumed;
      level_ += consumed * piece.rate;
      piece.length -= consumed;
      if (piece.length > 0) break;
    }
    time_ = std::max(time_, segment.earliest);
    if (!(level_ + get_rounding_error(stage.energy) >= -feasibility_tolerance &&
          time_ - get_rounding_error(time_) <= segment.latest + feasibility_tolerance))
      return false;
    std::size_t kept = 0;
    for (double remaining = segment.latest - time_; used < size_ && remaining > 0; ++used) {
      pieces_[kept] = {std::min(remaining, pieces_[used].length), pieces_[used].rate};
      remaining -= pieces_[kept++].length;
    }
    size_ = kept;
    time_ += segment.duration;
    return true;
  }

  /// Adds the charging after `stage`, which replaces that at earlier stations that are no faster.
  void charge(const stage& stage, double capacity) {
    const double rate = stage.rate;
    if (rate <= 0 || capacity == infinity) return;
    while (size_ > 0 && (pieces_[size_ - 1].rate <= rate || size_ == max_pieces)) --size_;
    double length = (capacity - highest_level()) / rate;
    if (stage.unplug_by < infinity) length = std::min(length, stage.unplug_by - get_time_at_rate(0));
    if (length > 0) pieces_[size_++] = {length, rate};
  }

  /// Returns whether this is at least `other` at every time.
  bool dominates(const state_of_charge_function& other) const {
    if (time_ > other.time_) return false;
    double time = other.time_;
    double level = other.level_;
    for (std::size_t k = 0; level_at(time) >= level - feasibility_tolerance; ++k) {
      if (k == other.size_) return true;
      time += other.pieces_[k].length;
      level += other.pieces_[k].length * other.pieces_[k].rate;
    }
    return false;
  }

 private:
  /// Exact unless a route visits more stations than this, each slower than the last.
  static constexpr std::size_t max_pieces = 6;

  struct piece {
    double length;
    double rate;
  };

  double time_;
  double level_;
  std::size_t size_ = 0;
  std::array<piece, max_pieces> pieces_{};
};

}  // namespace routecast::detail
