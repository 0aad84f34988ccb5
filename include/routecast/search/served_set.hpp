#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/numbers.hpp"

namespace routecast::detail {

/// The vehicle of each request, with unordered lists of the served and the unserved requests. Requests can be
/// hidden from both lists.
class served_set {
 public:
  explicit served_set(std::size_t requests)
      : vehicle_(requests, none), former_(requests, none), order_(requests), shown_(requests) {
    std::iota(order_.begin(), order_.end(), request_id{0});
    index_ = order_;
  }

  vehicle_id vehicle_of(request_id r) const { return vehicle_[r]; }
  /// The vehicle that served it most recently; `none` if none has.
  vehicle_id former_vehicle(request_id r) const { return former_[r]; }
  std::span<const request_id> served() const { return std::span(order_).first(served_); }
  std::span<const request_id> unserved() const { return std::span(order_).first(shown_).subspan(served_); }

  /// Assigns request `r` to vehicle `v`, or with `none` makes it unserved.
  void set(request_id r, vehicle_id v) {
    if ((vehicle_[r] == none) != (v == none) && index_[r] < shown_)
      move(r, v == none ? --served_ : served_++);
    vehicle_[r] = v;
    if (v != none) former_[r] = v;
  }

  void hide_all() { served_ = shown_ = 0; }

  /// Adds the hidden request `r` to its list.
  void show(request_id r) {
    move(r, shown_++);
    if (vehicle_[r] != none) move(r, served_++);
  }

  std::span<const request_id> shown() const { return std::span(order_).first(shown_); }

 private:
  void move(request_id r, std::size_t index) {
    const request_id other = order_[index];
    std::swap(order_[index], order_[index_[r]]);
    std::swap(index_[r], index_[other]);
  }

  std::vector<vehicle_id> vehicle_;
  std::vector<vehicle_id> former_;
  std::vector<request_id> order_;  // the served, the unserved, the hidden
  std::vector<std::size_t> index_;
  std::size_t shown_;
  std::size_t served_ = 0;
};

}  // namespace routecast::detail
