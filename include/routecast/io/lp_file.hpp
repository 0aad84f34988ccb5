// The single-vehicle problems as integer programs in the CPLEX LP format, which GLPK, CBC and HiGHS read.
#pragma once

#include <cstddef>
#include <iterator>
#include <numeric>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/cost/exact.hpp"
#include "routecast/cost/leg_table.hpp"

namespace routecast {

/// A program with precedence has a constraint for every three stops: 50 MB of text at this size.
inline constexpr std::size_t max_lp_stops = 100;

namespace detail {

/// `x_i_j` is 1 if the route goes from stop i straight to stop j. The last stop, the depot, closes the path
/// into a tour. A leg with no way through is fixed at 0.
class lp_writer {
 public:
  /// `nodes` are the table's nodes to visit.
  lp_writer(const leg_table& table, std::vector<std::size_t> nodes)
      : table_(table), nodes_(std::move(nodes)), depot_(nodes_.size()) {
    if (nodes_.empty()) throw input_error("an integer program needs at least one stop");
    nodes_.push_back(table.depot());
    write("Minimize\n length:\n");
    for_each_pair(depot_ + 1, [&](std::size_t i, std::size_t j) {
      write("  + {} x_{}_{}\n", leg(i, j) < infinity ? leg(i, j) + 0.0 : 0, i, j);
    });
    write("Subject To\n");
    for (std::size_t i = 0; i <= depot_; ++i) {
      for (const bool leaving : {true, false}) {
        write(" {}_{}:\n", leaving ? "leave" : "enter", i);
        for (std::size_t j = 0; j <= depot_; ++j) {
          if (j != i) write("  + x_{}_{}\n", leaving ? i : j, leaving ? j : i);
        }
        write("  = 1\n");
      }
    }
    for_each_pair(depot_ + 1, [&](std::size_t i, std::size_t j) {
      if (leg(i, j) == infinity) write(" x_{}_{} = 0\n", i, j);
    });
  }

  /// Miller, Tucker and Zemlin (1960): `u_i` is stop i's position, and rises along each leg.
  std::string with_positions() && {
    for_each_pair(depot_, [&](std::size_t i, std::size_t j) {
      write(" u_{0} - u_{1} + {2} x_{0}_{1} <= {3}\n", i, j, depot_, depot_ - 1);
    });
    return finish(false);
  }

  /// Lu and Dessouky (2004): `b_i_j` is 1 if stop i comes anywhere before stop j. A leg from i to j copies
  /// what precedes i to j, which also rules out subtours.
  std::string with_precedence() && {
    for_each_pair(depot_, [&](std::size_t i, std::size_t j) {
      if (i < j) write(" b_{0}_{1} + b_{1}_{0} = 1\n", i, j);
      write(" x_{0}_{1} - b_{0}_{1} <= 0\n", i, j);
      if (j == i + 1 && i % 2 == 0) write(" b_{}_{} = 1\n", i, j);
      for (std::size_t k = 0; k < depot_; ++k) {
        if (k != i && k != j) write(" b_{2}_{0} - b_{2}_{1} + x_{0}_{1} + x_{1}_{0} <= 1\n", i, j, k);
      }
    });
    return finish(true);
  }

 private:
  double leg(std::size_t i, std::size_t j) const { return table_(nodes_[i], nodes_[j]); }

  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }

  template <class Visit>
  static void for_each_pair(std::size_t count, Visit visit) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < count; ++j) {
        if (i != j) visit(i, j);
      }
    }
  }

  std::string finish(bool precedence) {
    write("Binary\n");
    for_each_pair(depot_ + 1, [&](std::size_t i, std::size_t j) { write(" x_{}_{}\n", i, j); });
    if (precedence) for_each_pair(depot_, [&](std::size_t i, std::size_t j) { write(" b_{}_{}\n", i, j); });
    write("End\n");
    return std::move(text_);
  }

  const leg_table& table_;
  std::vector<std::size_t> nodes_;
  std::size_t depot_;
  std::string text_;
};

inline void require_lp_limit(std::size_t stops) {
  if (stops > max_lp_stops)
    throw limit_error("{} stops are past the limit of {} in an LP file", stops, max_lp_stops);
}

}  // namespace detail

/// The program whose optimum is `exact_route`'s. Stop 2r is request r's pickup, and 2r + 1 its drop-off.
template <RequestSet Set, TravelTimeFor<Set> Travel>
std::string route_as_lp(const Set& set, const Travel& travel, const path_ends<place_of<Set>>& ends = {}) {
  detail::require_lp_limit(2 * std::ranges::size(set));
  std::vector<double> storage;
  const leg_table table(set, travel, {.start = ends.start, .end = ends.end}, storage);
  std::vector<std::size_t> nodes(table.depot());
  std::iota(nodes.begin(), nodes.end(), std::size_t{0});
  return detail::lp_writer(table, std::move(nodes)).with_precedence();
}

/// The program whose optimum is `exact_path`'s. Stop i is place i.
template <std::ranges::input_range Places, class Travel, class Place = std::ranges::range_value_t<Places>>
std::string path_as_lp(const Places& places, const Travel& travel, const path_ends<Place>& ends = {}) {
  const auto stops = lone_stops(places);
  detail::require_lp_limit(stops.size());
  std::vector<double> storage;
  const leg_table table(std::span<const ride<Place>>{}, travel,
                        {.start = ends.start, .end = ends.end, .aboard = stops}, storage);
  std::vector<std::size_t> nodes;
  for (std::size_t node = 1; node < table.depot(); node += 2) nodes.push_back(node);
  return detail::lp_writer(table, std::move(nodes)).with_positions();
}

}  // namespace routecast
