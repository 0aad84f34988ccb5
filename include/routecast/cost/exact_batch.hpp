// Many exact routes at once: sets of one size share the vector lanes, and groups share the threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/cost/exact.hpp"
#include "routecast/learn/row_order.hpp"
#include "routecast/learn/simd.hpp"

namespace routecast {

struct batch_options {
  /// 0 for one a core. Each has its own table.
  std::size_t threads = 1;
  /// False for the costs alone, which is quicker for small sets.
  bool with_stops = true;
};

namespace detail {

/// One thread's tables, kept from group to group.
class exact_lanes {
 public:
  using lanes = xsimd::batch<float>;

  /// Whether sharing a table beats solving in turn, and keeps it within 512 MB.
  static bool pays(std::size_t sets, std::size_t requests, std::size_t aboard) {
    return sets > 2 && subset_cells(requests, aboard) * sizeof(lanes) <= std::size_t{1} << 29U;
  }

  /// `tables` have equal numbers of requests and of riders. Lane i's route goes to `routes[indices[i]]`.
  [[gnu::noinline]] void solve(std::span<const std::size_t> indices, std::span<costed_route> routes,
                               bool with_stops) {
    if (tables.size() == 1) {
      costed_route route = exact_route(tables[0]);
      routes[indices[0]] = with_stops ? std::move(route) : costed_route{route.cost};
      return;
    }
    const leg_table& shape = tables.front();
    const bool limited = std::ranges::any_of(tables, &leg_table::has_capacity);
    legs_.assign(shape.legs().size(), lanes(0.0F));
    overload_.assign(limited ? std::size_t{1} << shape.jobs() : 0, lanes(0.0F));
    cells_.resize(std::max(cells_.size(), subset_cells(shape.requests(), shape.aboard())));
    blocks_.resize(std::size_t{1} << shape.requests());
    for (std::size_t lane = 0; lane < tables.size(); ++lane) {
      const double scale = single_precision_scale(tables[lane]);
      const auto legs = tables[lane].legs();
      for (std::size_t leg = 0; leg < legs.size(); ++leg) put(legs_[leg], lane, legs[leg] * scale);
      if (tables[lane].has_capacity()) {
        tabulate_overload(tables[lane],
                          [&](std::size_t set, double cost) { put(overload_[set], lane, cost); });
      }
    }
    const held_karp_solver<lanes> program{shape.requests(), shape.jobs(),
                                          legs_.data(),     limited ? overload_.data() : nullptr,
                                          cells_.data(),    blocks_.data()};
    program.run();
    for (std::size_t lane = 0; lane < tables.size(); ++lane) {
      const auto read = [lane](const lanes& value) { return reinterpret_cast<const float*>(&value)[lane]; };
      routes[indices[lane]] = traced_route(tables[lane], program, read, with_stops);
    }
  }

  std::array<std::vector<double>, lanes::size> storage;
  std::vector<leg_table> tables;

 private:
  static void put(lanes& value, std::size_t lane, double number) {
    reinterpret_cast<float*>(&value)[lane] = static_cast<float>(number);
  }

  std::vector<lanes> legs_, overload_, cells_;
  std::vector<std::uint32_t> blocks_;
};

/// Cuts `order`, in which equal sizes are together, into groups that can share a table. A size is requests
/// and riders aboard.
inline auto group_by_size(std::span<const std::pair<std::size_t, std::size_t>> sizes,
                          std::span<const std::size_t> order) {
  std::vector<std::span<const std::size_t>> groups;
  for (std::size_t begin = 0; begin < order.size(); begin += groups.back().size()) {
    const auto size = sizes[order[begin]];
    std::size_t count = 1;
    while (count < exact_lanes::lanes::size && begin + count < order.size() &&
           sizes[order[begin + count]] == size)
      ++count;
    groups.emplace_back(&order[begin], exact_lanes::pays(count, size.first, size.second) ? count : 1);
  }
  return groups;
}

}  // namespace detail

/// The exact route of each set, on the terms that `terms_of(index)` gives it. Sets may differ in size.
///
/// Routes are compared in single precision, and their costs summed in double.
/// Throws `limit_error`, before any work, if a set is past the limit.
template <std::ranges::random_access_range Sets, TravelTimeFor<std::ranges::range_value_t<Sets>> Travel,
          std::invocable<std::size_t> TermsOf>
std::vector<costed_route> exact_routes(const Sets& sets, const Travel& travel, const TermsOf& terms_of,
                                       const batch_options& options = {}) {
  using detail::exact_lanes;
  const auto set = [&](std::size_t index) -> decltype(auto) { return detail::element(sets, index); };
  std::vector<std::pair<std::size_t, std::size_t>> sizes;
  for (std::size_t index = 0; index < std::ranges::size(sets); ++index) {
    sizes.emplace_back(std::ranges::size(set(index)), terms_of(index).aboard.size());
    detail::require_exact_limit(sizes.back().first, sizes.back().second);
  }
  // In this order no thread is left with a long job at the end.
  const std::vector<std::size_t> order = detail::largest_first(sizes);
  const auto groups = detail::group_by_size(sizes, order);

  std::vector<costed_route> routes(sizes.size());
  std::vector<exact_lanes> workers(std::min(groups.size(), thread_count(options.threads)));
  parallel_for(groups.size(), options.threads, [&](std::size_t index, std::size_t worker) {
    const auto group = groups[index];
    exact_lanes& solver = workers[worker];
    solver.tables.clear();
    for (std::size_t lane = 0; lane < group.size(); ++lane)
      solver.tables.emplace_back(set(group[lane]), travel, terms_of(group[lane]), solver.storage[lane]);
    solver.solve(group, routes, options.with_stops);
  });
  return routes;
}

/// The same, with free ends and no capacity.
template <std::ranges::random_access_range Sets, TravelTimeFor<std::ranges::range_value_t<Sets>> Travel>
std::vector<costed_route> exact_routes(const Sets& sets, const Travel& travel,
                                       const batch_options& options = {}) {
  const auto free = [](std::size_t) { return route_terms<place_of<std::ranges::range_value_t<Sets>>>{}; };
  return exact_routes(sets, travel, free, options);
}

}  // namespace routecast
