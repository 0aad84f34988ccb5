// Sets with their optima, to train and to test on.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/core/random.hpp"
#include "routecast/cost/exact_batch.hpp"
#include "routecast/cost/plain_oracles.hpp"
#include "routecast/learn/row_order.hpp"

namespace routecast {

/// Up to this many requests a label is the optimum. Above, it is the best of a long search, and not proven.
inline constexpr std::size_t max_proven_label_requests = 12;

template <RequestSet Set, TravelTimeFor<Set> Travel>
struct labelled_sets {
  std::vector<Set> sets;
  Travel travel;
  /// One for each set, or none if all start freely.
  std::vector<optional_start<Set>> starts{};
  /// One for each set: from `label`, or the caller's own.
  std::vector<double> costs{};
  /// Set by `label`. While it matches the data, `fit` need not solve the sets again to verify the costs.
  std::uint64_t label_digest = 0;

  optional_start<Set> start(std::size_t index) const { return starts.empty() ? std::nullopt : starts[index]; }

  void check_starts() const {
    if (!starts.empty() && starts.size() != sets.size()) {
      throw input_error("there are {} sets but {} starts", sets.size(), starts.size());
    }
  }
};

namespace detail {

template <class Set>
std::vector<std::size_t> order_by_descending_size(const std::vector<Set>& sets) {
  std::vector<std::size_t> sizes;
  sizes.reserve(sets.size());
  for (const Set& set : sets) sizes.push_back(std::ranges::size(set));
  return largest_first(sizes);
}

template <class Set, class Travel>
void label_exactly(const labelled_sets<Set, Travel>& data, std::span<const std::size_t> chosen,
                   std::size_t threads, std::span<double> costs) {
  const auto sets =
      chosen | std::views::transform([&](std::size_t index) -> const Set& { return data.sets[index]; });
  const auto terms = [&](std::size_t at) {
    return route_terms<place_of<Set>>{.start = data.start(chosen[at])};
  };
  const auto routes = exact_routes(sets, data.travel, terms, {.threads = threads, .with_stops = false});
  for (std::size_t at = 0; at < chosen.size(); ++at) costs[chosen[at]] = routes[at].cost;
}

template <class Set, class Travel>
void label_by_search(const labelled_sets<Set, Travel>& data, std::span<const std::size_t> chosen,
                     std::size_t threads, std::span<double> costs) {
  parallel_for(chosen.size(), threads, [&](std::size_t at, std::size_t /*worker*/) {
    const std::size_t index = chosen[at];
    const std::size_t size = std::ranges::size(data.sets[index]);
    const swarm_oracle long_search{.steps = 6 * size, .restarts = size / 2};
    costs[index] = long_search(data.sets[index], data.travel, data.start(index)).cost;
  });
}

/// Hashes each set's cost, and the travel times along its stops in the given order.
template <class Set, class Travel>
std::uint64_t compute_label_digest(const labelled_sets<Set, Travel>& data) {
  std::uint64_t digest = 1;
  const auto add = [&](double value) {
    digest = random_engine(digest ^ std::bit_cast<std::uint64_t>(value)).bits();
  };
  for (std::size_t index = 0; index < data.sets.size(); ++index) {
    add(data.costs[index]);
    optional_start<Set> previous = data.start(index);
    for (const auto& request : data.sets[index]) {
      const auto [pickup, dropoff] = read_ends(request);
      if (previous) add(static_cast<double>(data.travel(*previous, pickup)));
      add(static_cast<double>(data.travel(pickup, dropoff)));
      previous.emplace(dropoff);
    }
  }
  return digest;
}

/// Returns whether every cost is the one that `label` gives. Comparing with bounds would not do: a label
/// under a constraint often lies between the optimum and a heuristic's route.
template <class Set, class Travel>
bool has_optimal_labels(const labelled_sets<Set, Travel>& data, std::size_t threads) {
  if (data.label_digest == compute_label_digest(data)) return true;
  constexpr double relative_tolerance = 1e-6;  // the batch solver compares routes in single precision
  // The smallest sets first and in blocks, so that other labels are detected at little cost.
  std::vector<std::size_t> order = order_by_descending_size(data.sets);
  std::ranges::reverse(order);
  std::vector<double> optima(order.size());
  const std::size_t block_size = 16 * thread_count(threads);
  for (std::span<const std::size_t> rest = order; !rest.empty();) {
    const std::size_t size = std::ranges::size(data.sets[rest.front()]);
    std::size_t count = 1;
    while (count < std::min(block_size, rest.size()) && std::ranges::size(data.sets[rest[count]]) == size)
      ++count;
    if (size > max_proven_label_requests) {
      label_by_search(data, rest.first(count), threads, optima);
    } else {
      label_exactly(data, rest.first(count), threads, optima);
    }
    for (const std::size_t index : rest.first(count)) {
      const auto [low, high] = std::minmax(data.costs[index], optima[index]);
      if (high > low * (1 + relative_tolerance)) return false;
    }
    rest = rest.subspan(count);
  }
  return true;
}

}  // namespace detail

/// Fills in `costs`, calling `on_progress(sets done)` now and then. `threads` is 0 for one a core.
template <class Set, class Travel, std::invocable<std::size_t> OnProgress>
labelled_sets<Set, Travel> label(labelled_sets<Set, Travel> data, std::size_t threads,
                                 OnProgress on_progress) {
  data.check_starts();
  // Sets of a size then fill the vector lanes, and one past the limit is refused at once.
  const std::vector<std::size_t> order = detail::order_by_descending_size(data.sets);
  const auto searched = static_cast<std::size_t>(std::ranges::count_if(
      data.sets, [](const Set& set) { return std::ranges::size(set) > max_proven_label_requests; }));
  data.costs.resize(order.size());
  for (std::size_t done = 0; done < order.size();) {
    const std::size_t left = (done < searched ? searched : order.size()) - done;
    const auto block = std::span(order).subspan(done, std::min(256 * thread_count(threads), left));
    if (done < searched) {
      detail::label_by_search(data, block, threads, data.costs);
    } else {
      detail::label_exactly(data, block, threads, data.costs);
    }
    on_progress(done += block.size());
  }
  data.label_digest = detail::compute_label_digest(data);
  return data;
}

template <class Set, class Travel>
labelled_sets<Set, Travel> label(labelled_sets<Set, Travel> data, std::size_t threads = 1) {
  return label(std::move(data), threads, [](std::size_t) {});
}

/// Labels sets that start freely.
template <RequestSet Set, TravelTimeFor<Set> Travel>
labelled_sets<Set, Travel> label(std::vector<Set> sets, Travel travel, std::size_t threads = 1) {
  return label(labelled_sets<Set, Travel>{std::move(sets), std::move(travel)}, threads);
}

}  // namespace routecast
