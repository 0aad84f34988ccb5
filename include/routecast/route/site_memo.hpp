#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/core/hash.hpp"
#include "routecast/route/fragment.hpp"
#include "routecast/route/site_choice.hpp"

namespace routecast::detail {

/// A cache of charging stops, keyed by a hash of their inputs. An insertion is planned once to be priced and
/// again to be applied, and a search revisits routes. It holds no breaks or plug times.
class site_memo {
 public:
  static std::uint64_t key(const problem_graph& graph, vehicle_id v, std::size_t first_gap,
                           std::span<const fragment> fragments, const residual_capacities& free) {
    running_hash hash;
    hash.add(graph.vehicle(v).vehicle_type_id);
    hash.add(first_gap);
    for (const auto& [segment, first, last, excess, waiting] : fragments.subspan(1)) {
      hash.add((std::uint64_t{first} << 32U) + last);
      for (const double part : {segment.earliest, segment.latest, segment.duration, segment.driving})
        hash.add_real(part);
    }
    for (std::size_t s = 0; s < graph.stations().size(); ++s)
      hash.add(std::min(free.station_visits(s), std::max(max_charges, fragments.size())));
    for (const std::size_t group : graph.groups_of(graph.vehicle(v).virtual_end_node))
      hash.add(free.get_depot_capacity(group) > 0 ? 1 : 0);
    return hash.value();
  }

  /// Returns true if the best choice is cached, or that none has a detour below `max_detour`. It then writes
  /// that choice, or a detour of at least `max_detour`.
  bool lookup(std::uint64_t key, double max_detour, site_choice& choice) const {
    if (entries_.empty()) return false;
    const entry& cached = entries_[key % capacity];
    if (cached.key != key || (!cached.found && cached.detour < max_detour)) return false;
    choice.clear();
    choice.detour = cached.detour;
    choice.end = cached.end;
    choice.depot_group = cached.depot_group;
    for (const auto& [after_fragment, station] : std::span(cached.charges).first(cached.count))
      choice.charges.push_back({after_fragment, station});
    return true;
  }

  /// Stores `choice` or, unless `found`, only its detour as a lower bound.
  void store(std::uint64_t key, bool found, const site_choice& choice) {
    // A short search, such as a dispatcher's, would spend longer clearing the memo than it saved.
    if (entries_.empty() && ++store_count_ < capacity / 8) return;
    if (found && choice.charges.size() > max_charges) return;
    entries_.resize(capacity);
    entry& stored = entries_[key % capacity] = {key, choice.detour, choice.end,
                                                static_cast<std::uint32_t>(choice.depot_group), found};
    for (std::size_t k = 0; found && k < choice.charges.size(); ++k) {
      stored.charges[stored.count++] = {static_cast<std::uint32_t>(choice.charges[k].after_fragment),
                                        static_cast<std::uint32_t>(choice.charges[k].station)};
    }
  }

 private:
  static constexpr std::size_t capacity = std::size_t{1} << 14U;
  static constexpr std::size_t max_charges = 13;

  struct entry {
    std::uint64_t key = 0;
    double detour = -infinity;
    double end = 0;
    std::uint32_t depot_group = none;
    bool found = false;
    std::uint8_t count = 0;
    std::array<std::array<std::uint32_t, 2>, max_charges> charges{};
  };

  std::vector<entry> entries_;
  std::size_t store_count_ = 0;
};

}  // namespace routecast::detail
