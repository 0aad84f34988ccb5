#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/cost/request_set.hpp"

namespace routecast {

/// The most requests in a prediction, which keeps its tables on the stack.
inline constexpr std::size_t max_predicted_requests = 50;
inline constexpr std::size_t max_predicted_nodes = 2 * max_predicted_requests + 1;

/// A single-vehicle problem reduced to numbers, so that solvers need not know the caller's types.
/// It views storage that someone else owns.
///
/// A job is a request or, after those, a rider aboard. Node 2j is job j's pickup and 2j + 1 its drop-off;
/// a rider aboard is picked up at the start. The last node is the depot: legs from it leave the start, legs
/// to it reach the end, and either cost nothing where that place is free.
class leg_table {
 public:
  static constexpr std::size_t cells(std::size_t jobs) { return (2 * jobs + 1) * (2 * jobs + 1) + jobs; }

  /// Fills `storage`, which has `cells(jobs)` numbers. Throws on a negative or NaN time or load.
  /// With an `order`, job j is the set's request `order[j]`.
  template <RequestSet Set, TravelTimeFor<Set> Travel>
  leg_table(const Set& set, const Travel& travel, const route_terms<place_of<Set>>& terms,
            std::span<double> storage, const std::uint8_t* order = nullptr)
      : requests_(std::ranges::size(set)),
        jobs_(requests_ + terms.aboard.size()),
        capacity_(terms.capacity),
        cells_(storage.data()) {
    assert(storage.size() >= cells(jobs_));
    const auto request_of = [&](std::size_t job) -> decltype(auto) {
      return detail::element(set, order != nullptr ? order[job] : job);
    };
    fill_between_requests<place_of<Set>>(request_of, travel);
    // What is left: each leg that has a rider's drop-off, the start or the end on one side.
    const auto fill_row_end = [&](std::size_t node, const auto& from) {
      for (std::size_t job = requests_; job < jobs_; ++job) {
        leg(node, 2 * job) = 0;
        leg(node, 2 * job + 1) = static_cast<double>(travel(from, terms.aboard[job - requests_].dropoff));
      }
      leg(node, depot()) = terms.end ? static_cast<double>(travel(from, *terms.end)) : 0;
    };
    const auto fill_row = [&](std::size_t node, const auto& from) {
      for_each_place(request_of, 0, requests_, [&](std::size_t other, const auto& to) {
        leg(node, other) = static_cast<double>(travel(from, to));
      });
      fill_row_end(node, from);
    };
    for_each_place(request_of, 0, requests_, fill_row_end);
    if (terms.start) {
      fill_row(depot(), *terms.start);
    } else {
      std::fill_n(&leg(depot(), 0), nodes(), 0.0);
    }
    double* loads = cells_ + nodes() * nodes();
    for (std::size_t job = 0; job < requests_; ++job) loads[job] = detail::load_of(request_of(job));
    for (std::size_t job = requests_; job < jobs_; ++job) {
      std::copy_n(&leg(depot(), 0), nodes(), &leg(2 * job, 0));
      fill_row(2 * job + 1, terms.aboard[job - requests_].dropoff);
      loads[job] = terms.aboard[job - requests_].load;
    }
    check();
  }

  /// The same, in a vector that is sized to fit.
  template <RequestSet Set, TravelTimeFor<Set> Travel>
  leg_table(const Set& set, const Travel& travel, const route_terms<place_of<Set>>& terms,
            std::vector<double>& storage)
      : leg_table(set, travel, terms, resized(storage, std::ranges::size(set) + terms.aboard.size())) {}

  std::size_t requests() const { return requests_; }
  std::size_t aboard() const { return jobs_ - requests_; }
  std::size_t jobs() const { return jobs_; }
  std::size_t nodes() const { return 2 * jobs_ + 1; }
  std::size_t depot() const { return 2 * jobs_; }

  double operator()(std::size_t from, std::size_t to) const { return cells_[from * nodes() + to]; }
  std::span<const double> legs() const { return {cells_, nodes() * nodes()}; }
  double longest_finite_leg() const { return longest_; }
  double load(std::size_t job) const { return cells_[nodes() * nodes() + job]; }
  bool has_capacity() const { return capacity_ < infinity; }
  double capacity() const { return capacity_; }

  /// Forgives the rounding of a sum, so that 0.1 and 0.2 fit in 0.3.
  bool fits(double load) const { return load <= capacity_ * (1 + 1e-12); }

  /// The shortest positive leg among a few for each job, or `infinity`: a scale that no closed road distorts.
  double short_leg() const {
    double shortest = infinity;
    for (std::size_t job = 0; job < jobs_; ++job) {
      for (const double time : {(*this)(2 * job, 2 * job + 1), (*this)(2 * job + 1, 1)})
        shortest = time > 0 ? std::min(shortest, time) : shortest;
    }
    return shortest;
  }

  /// The cost of visiting `order` between the start and the end.
  template <class Nodes>
  double length(const Nodes& order) const {
    double total = 0;
    std::size_t at = depot();
    for (const std::size_t node : order) {
      total += (*this)(at, node);
      at = node;
    }
    return total + (*this)(at, depot());
  }

  template <class Nodes>
  costed_route route(const Nodes& order) const {
    costed_route result{.cost = length(order)};
    if (result.cost == infinity) return {};
    result.stops.reserve(std::ranges::size(order));
    for (const std::size_t node : order) result.stops.push_back({node / 2, node % 2 == 0});
    return result;
  }

 private:
  static std::span<double> resized(std::vector<double>& storage, std::size_t jobs) {
    storage.resize(cells(jobs));
    return storage;
  }

  double& leg(std::size_t from, std::size_t to) { return cells_[from * nodes() + to]; }

  /// Calls `visit(node, place)` for both ends of the requests from `first` up to `last`.
  template <class RequestOf, class Visit>
  static void for_each_place(const RequestOf& request_of, std::size_t first, std::size_t last, Visit visit) {
    for (std::size_t job = first; job < last; ++job) {
      const auto& request = request_of(job);
      const auto& [pickup, dropoff] = detail::read_ends(request);
      visit(2 * job, pickup);
      visit(2 * job + 1, dropoff);
    }
  }

  template <class Place, class RequestOf, class Travel>
  void fill_between_requests(const RequestOf& request_of, const Travel& travel) {
    if constexpr (std::is_trivially_copyable_v<Place> && std::default_initializable<Place> &&
                  sizeof(Place) <= 64) {
      // With the places side by side, the compiler works out several times at once.
      constexpr std::size_t block = 16;
      std::array<Place, 2 * block> to;
      for (std::size_t first = 0; first < requests_; first += block) {
        const std::size_t count = std::min(block, requests_ - first);
        for_each_place(request_of, first, first + count,
                       [&](std::size_t node, const Place& at) { to[node - 2 * first] = at; });
        for_each_place(request_of, 0, requests_, [&](std::size_t node, const Place from) {
          double* row = &leg(node, 2 * first);
          for (std::size_t other = 0; other < 2 * count; ++other)
            row[other] = static_cast<double>(travel(from, to[other]));
        });
      }
    } else {
      for_each_place(request_of, 0, requests_, [&](std::size_t node, const Place& from) {
        for_each_place(request_of, 0, requests_, [&](std::size_t other, const Place& to) {
          leg(node, other) = static_cast<double>(travel(from, to));
        });
      });
    }
  }

  /// Numbers of at least 0 are in the order of their bits, and a loop over integers is vectorised.
  void check() {
    const auto bits_of = [this](std::size_t cell) { return std::bit_cast<std::int64_t>(cells_[cell] + 0.0); };
    std::int64_t highest = 0;
    std::int64_t signs = 0;
    for (std::size_t cell = 0; cell < nodes() * nodes(); ++cell) {
      highest = std::max(highest, bits_of(cell));
      signs |= bits_of(cell);
    }
    longest_ = std::bit_cast<double>(highest);
    bool valid = signs >= 0 && longest_ >= 0 && capacity_ >= 0;
    for (std::size_t job = 0; job < jobs_; ++job) valid = valid && load(job) >= 0;
    if (!valid) throw input_error("a travel time, load or capacity is negative or not a number");
    if (longest_ < infinity) return;
    longest_ = 0;
    for (const double time : legs()) longest_ = time < infinity ? std::max(longest_, time) : longest_;
  }

  std::size_t requests_;
  std::size_t jobs_;
  double capacity_;
  double longest_ = 0;
  double* cells_;
};

}  // namespace routecast
