#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "routecast/search/insertion.hpp"

namespace routecast::detail {

/// Estimated insertions, taken cheapest first after all are added. Usually one or two are taken, so it uses
/// linear search at first, and sorts only if more are needed.
class offer_queue {
 public:
  bool empty() const { return offers_.empty(); }
  std::span<const insertion> remaining() const { return offers_; }
  void add(const insertion& offer) { offers_.push_back(offer); }

  void clear() {
    offers_.clear();
    taken_ = 0;
  }

  insertion take_cheapest() {
    constexpr std::size_t max_linear_searches = 6;
    if (taken_ < max_linear_searches)
      std::swap(*std::ranges::min_element(offers_, {}, &insertion::cost), offers_.back());
    if (taken_++ == max_linear_searches) {
      // A total order, so that every standard library sorts alike.
      std::ranges::sort(offers_, [](const insertion& a, const insertion& b) {
        return std::tie(a.cost, a.vehicle, a.at.pickup_after, a.at.dropoff_after) >
               std::tie(b.cost, b.vehicle, b.at.pickup_after, b.at.dropoff_after);
      });
    }
    const insertion offer = offers_.back();
    offers_.pop_back();
    return offer;
  }

 private:
  std::vector<insertion> offers_;
  std::size_t taken_ = 0;
};

}  // namespace routecast::detail
