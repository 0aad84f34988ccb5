// The shortest route for one vehicle, proven, one set at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/cost/held_karp_solver.hpp"
#include "routecast/cost/leg_table.hpp"
#include "routecast/cost/request_set.hpp"

namespace routecast {

/// Each further request triples the time and memory; 15 take 570 MB.
inline constexpr std::size_t max_exact_requests = 15;

/// Each further place doubles the time and memory; 22 take 370 MB.
inline constexpr std::size_t max_exact_places = detail::max_subset_jobs;

constexpr bool within_exact_limit(std::size_t requests, std::size_t aboard = 0) {
  return requests <= max_exact_requests && requests + aboard <= max_exact_places &&
         detail::subset_cells(requests, aboard) <= detail::subset_cells(max_exact_requests, 0);
}

namespace detail {

inline void require_exact_limit(std::size_t requests, std::size_t aboard) {
  if (within_exact_limit(requests, aboard)) return;
  throw limit_error(
      "{} requests and {} lone stops are past the exact solver's limit of {} requests, or {} lone stops",
      requests, aboard, max_exact_requests, max_exact_places);
}

/// Calls `write(set, cost)` for each set of jobs, with 0 if they fit aboard together and else infinity.
template <class Write>
void tabulate_overload(const leg_table& table, Write write) {
  for (std::size_t set = 0; set < std::size_t{1} << table.jobs(); ++set) {
    double load = 0;
    for (std::size_t job = 0; job < table.jobs(); ++job) load += (set >> job) % 2 == 1 ? table.load(job) : 0;
    write(set, table.fits(load) ? 0 : infinity);
  }
}

/// A power of two that brings the legs within single precision's range, whatever their unit.
inline double single_precision_scale(const leg_table& table) {
  const double shortest = table.short_leg();
  if (shortest == infinity || (shortest > 1e-9 && shortest < 1e9)) return 1;
  return std::ldexp(1.0, -std::ilogb(std::max(shortest, 1e-290)));
}

template <class Value, std::size_t Unrolled, class Read>
costed_route traced_route(const leg_table& table, const held_karp_solver<Value, Unrolled>& program, Read read,
                          bool with_stops = true) {
  std::array<std::uint8_t, 2 * max_subset_jobs> nodes{};
  const auto order = std::span(nodes).first(table.requests() + table.jobs());
  if (!program.trace(order, read)) return {};
  return with_stops ? table.route(order) : costed_route{table.length(order)};
}

template <class Value, std::size_t Unrolled>
costed_route exact_route_in(const leg_table& table) {
  const double scale = std::is_same_v<Value, float> ? single_precision_scale(table) : 1;
  std::vector<Value> legs;
  legs.reserve(table.legs().size());
  for (const double leg : table.legs()) legs.push_back(static_cast<Value>(leg * scale));
  std::vector<Value> overload(table.has_capacity() ? std::size_t{1} << table.jobs() : 0);
  if (table.has_capacity()) {
    tabulate_overload(table, [&](std::size_t set, double cost) { overload[set] = static_cast<Value>(cost); });
  }
  const auto cells = std::make_unique_for_overwrite<Value[]>(subset_cells(table.requests(), table.aboard()));
  std::vector<std::uint32_t> blocks(std::size_t{1} << table.requests());
  const held_karp_solver<Value, Unrolled> program{
      table.requests(), table.jobs(), legs.data(), overload.empty() ? nullptr : overload.data(),
      cells.get(),      blocks.data()};
  program.run();
  return traced_route(table, program, [](Value value) { return value; });
}

}  // namespace detail

/// Tables past 128 MB are kept in single precision. Routes are then compared to seven digits, which is exact
/// for whole numbers below 16 million; the cost is always summed in double precision.
template <std::same_as<leg_table> Table>
costed_route exact_route(const Table& table) {
  detail::require_exact_limit(table.requests(), table.aboard());
  if (detail::subset_cells(table.requests(), table.aboard()) > std::size_t{1} << 24U) {
    return detail::exact_route_in<float, 12>(table);
  }
  return detail::exact_route_in<double, 10>(table);
}

/// The shortest route that takes each request from its pickup to its drop-off. Throws `limit_error`, before
/// any work, unless `within_exact_limit`.
template <RequestSet Set, TravelTimeFor<Set> Travel>
costed_route exact_route(const Set& set, const Travel& travel, const route_terms<place_of<Set>>& terms = {}) {
  detail::require_exact_limit(std::ranges::size(set), terms.aboard.size());
  std::vector<double> storage;
  return exact_route(leg_table(set, travel, terms, storage));
}

/// The places of a travelling salesman's path, as the drop-offs of riders aboard with no request to serve.
template <std::ranges::input_range Places>
auto lone_stops(const Places& places) {
  std::vector<rider_aboard<std::ranges::range_value_t<Places>>> stops;
  if constexpr (std::ranges::sized_range<const Places>) stops.reserve(std::ranges::size(places));
  for (const auto& place : places) stops.push_back({place});
  return stops;
}

/// The shortest open path through `places`. Each stop's `request` is a position among them.
template <std::ranges::input_range Places, class Travel, class Place = std::ranges::range_value_t<Places>>
costed_route exact_path(const Places& places, const Travel& travel, const path_ends<Place>& ends = {}) {
  const auto stops = lone_stops(places);
  return exact_route(std::span<const ride<Place>>{}, travel,
                     {.start = ends.start, .end = ends.end, .aboard = stops});
}

}  // namespace routecast
