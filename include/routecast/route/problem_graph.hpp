#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "routecast/model/problem.hpp"
#include "routecast/route/graph_elements.hpp"

namespace routecast {

/// A problem as numbered nodes and flat rules, without its travel times.
///
/// Times count from `time_origin()`, so that large timestamps lose no precision. A rider aboard becomes a
/// request whose pickup is pinned to the vehicle's start, and needs no special case after that.
class problem_graph {
 public:
  template <Metric M>
  explicit problem_graph(const problem<M>& problem) : weights_(problem.weights) {
    for (const auto& vehicle : problem.vehicles) origin_ = std::min(origin_, vehicle.shift.earliest);
    for (const auto& request : problem.requests) {
      add_node(request.pickup.window, request.pickup.service);
      add_node(request.dropoff.window, request.dropoff.service);
      requests_.push_back({request.load, 0, 0, request.max_ride, request.penalty, none, request.locked_to,
                           request.needs, std::size_t{1} + request.priority});
    }
    for (const auto& vehicle : problem.vehicles) add_vehicle(vehicle);
    first_station_ = next_node();
    const auto electric = static_cast<std::size_t>(
        std::ranges::count_if(vehicles_, [](const auto& vehicle) { return vehicle.battery.limited(); }));
    for (const auto& station : problem.stations) {
      add_node(station.window, station.service);
      const bool shared = station.plugs < std::min(station.max_visits, electric) + station.taken.size();
      stations_.push_back(
          {station.rate, station.plugs > 0 ? station.max_visits : 0, shared ? station.plugs : unlimited});
      for (const auto& [from, to] : station.taken)
        stations_.back().taken.push_back({shift_time(from), shift_time(to)});
    }
    add_depots(problem);
    assign_vehicle_types(problem);
    has_ride_rules_ = find_ride_rules();
    has_site_choices_ = find_site_choices();
  }

  std::size_t node_count() const { return nodes_.size(); }
  std::size_t request_count() const { return requests_.size(); }
  std::size_t vehicle_count() const { return vehicles_.size(); }

  const routecast::node& node(node_id id) const { return nodes_[id]; }
  const request_rules& request(request_id id) const { return requests_[id]; }
  const vehicle_rules& vehicle(vehicle_id id) const { return vehicles_[id]; }
  std::span<const station_rules> stations() const { return stations_; }
  std::span<const depot_group> depot_groups() const { return groups_; }
  const cost_weights& weights() const { return weights_; }
  double time_origin() const { return origin_; }

  /// Whether skills and locks let the vehicle serve the request.
  bool allows(vehicle_id v, request_id r) const {
    const request_rules& request = requests_[r];
    return (request.needs & ~vehicles_[v].skills) == 0 &&
           (request.locked_to == none ? !vehicles_[v].locked : request.locked_to == v);
  }

  node_id station_node(std::size_t station) const { return first_station_ + static_cast<node_id>(station); }
  std::size_t station_of(node_id id) const { return id - first_station_; }
  bool is_request(node_id id) const { return id < 2 * requests_.size(); }
  bool is_station(node_id id) const { return id >= first_station_ && station_of(id) < stations_.size(); }
  bool is_virtual_end(node_id id) const { return id >= first_virtual_end_; }
  /// Marks the vehicle's next break in a path. It is no node, and has no travel times.
  static constexpr node_id break_mark = none;
  std::size_t group_of(node_id depot) const { return depot - first_station_ - stations_.size(); }

  /// Returns the depot groups that a virtual end node stands for; none for an open route.
  std::span<const std::size_t> groups_of(node_id virtual_end_node) const {
    return virtual_ends_[virtual_end_node - first_virtual_end_];
  }

  /// Whether any ride or duration is limited, or excess ride time has a cost.
  bool has_ride_rules() const { return has_ride_rules_; }

  /// Whether any vehicle has a limited battery or breaks, or has to choose or compete for its end depot.
  bool has_site_choices() const { return has_site_choices_; }

  // These replace limits in a copy of the graph, for `relaxed_route`.
  void set_latest(node_id id, double latest) { nodes_[id].latest = std::min(latest, time_upper_bound); }
  void set_max_ride(request_id r, double max_ride) { requests_[r].max_ride = max_ride; }
  /// `battery` and `breaks` are as in a problem, and replace those of `limits`.
  void set_vehicle(vehicle_id v, vehicle_rules limits, const battery& battery,
                   std::vector<driver_break> breaks) {
    limits.battery = subtract_reserve(battery);
    limits.breaks = tighten_breaks(std::move(breaks));
    limits.is_relaxed = true;
    vehicles_[v] = std::move(limits);
  }
  void keep_at_start(vehicle_id v) { vehicles_[v].drives_when_unused = false; }

 protected:
  /// Sets the drive from a request's pickup node to its drop-off, and the one from where the rider boards,
  /// which differs for a rider aboard.
  void set_direct_times(request_id r, double from_node, double from_boarding) {
    requests_[r].direct = from_node;
    requests_[r].baseline_ride_time += from_boarding < infinity ? from_boarding : 0;
  }

  /// Narrows each request's windows to the times that its other stop allows (Cordeau 2006).
  void tighten_windows(bool direct_is_quickest) {
    for (request_id r = 0; r < requests_.size(); ++r) {
      auto pickup = nodes_[pickup_node(r)];
      auto dropoff = nodes_[dropoff_node(r)];
      const double least = pickup.service + (direct_is_quickest ? requests_[r].direct : 0);
      const double most = pickup.service + requests_[r].max_ride;
      pickup.earliest = std::max(pickup.earliest, dropoff.earliest - most);
      pickup.latest = std::min(pickup.latest, dropoff.latest - least);
      dropoff.earliest = std::max(dropoff.earliest, pickup.earliest + least);
      dropoff.latest = std::min(dropoff.latest, pickup.latest + most);
      // A request that cannot be served keeps its own windows, so that the right cause is found.
      if (least > most || pickup.earliest > pickup.latest || dropoff.earliest > dropoff.latest) continue;
      nodes_[pickup_node(r)] = pickup;
      nodes_[dropoff_node(r)] = dropoff;
    }
  }

 private:
  bool find_ride_rules() const {
    return weights_.excess_ride > 0 ||
           std::ranges::any_of(requests_, [](const auto& request) { return request.max_ride < infinity; }) ||
           std::ranges::any_of(vehicles_,
                               [](const auto& vehicle) { return vehicle.max_duration < infinity; });
  }

  bool find_site_choices() const {
    return std::ranges::any_of(
               vehicles_,
               [](const auto& vehicle) { return vehicle.battery.limited() || !vehicle.breaks.empty(); }) ||
           std::ranges::any_of(virtual_ends_, [](const auto& groups) { return groups.size() > 1; }) ||
           std::ranges::any_of(groups_,
                               [&](const auto& group) { return group.max_vehicles < vehicles_.size(); });
  }

  node_id next_node() const { return static_cast<node_id>(nodes_.size()); }
  double shift_time(double time) const { return std::min(time - origin_, time_upper_bound); }

  void add_node(const time_window& window, double service = 0) {
    // Nothing happens before the origin, so an earlier opening is the same as that.
    const double latest = shift_time(window.latest);
    nodes_.push_back({std::clamp(0.0, shift_time(window.earliest), latest), latest, service});
  }

  static battery subtract_reserve(battery battery) {
    for (double* level : {&battery.capacity, &battery.level, &battery.final_level})
      *level = std::max(0.0, *level - battery.reserve);
    return battery;
  }

  std::vector<driver_break> tighten_breaks(std::vector<driver_break> breaks) const {
    double free = 0;
    for (auto& [window, duration] : breaks) {
      window = {std::max(free, shift_time(window.earliest)), shift_time(window.latest)};
      free = window.earliest + duration;
    }
    for (std::size_t k = breaks.size(); k-- > 1;) {
      double& latest = breaks[k - 1].window.latest;
      latest = std::min(latest, breaks[k].window.latest - breaks[k - 1].duration);
    }
    return breaks;
  }

  template <class Place>
  void add_vehicle(const routecast::vehicle<Place>& vehicle) {
    const vehicle_id v = vehicles_.size();
    vehicles_.push_back({.capacity = vehicle.capacity,
                         .start = next_node(),
                         .latest_end = shift_time(vehicle.shift.latest),
                         .max_duration = vehicle.max_duration,
                         .fixed_cost = vehicle.fixed_cost,
                         .drives_when_unused = vehicle.drives_when_unused && !vehicle.end_depots.empty(),
                         .battery = subtract_reserve(vehicle.battery),
                         .vehicle_type_id = v,
                         .skills = vehicle.skills,
                         .locked = vehicle.locked,
                         .breaks = tighten_breaks(vehicle.breaks)});
    const auto [ready, shift_end] = vehicle.shift;
    add_node({ready, std::max(ready, std::min(vehicle.latest_start, shift_end))});
    std::uint32_t rank = 0;
    const auto pin = [&](request_id r, node_id pinned) {
      nodes_[pinned].rank = rank++;
      requests_[r].pinned_to = requests_[r].locked_to = v;
      requests_[r].needs = 0;
      requests_[r].penalty = infinity;
    };
    for (const auto& [r, boarded] : vehicle.aboard) {
      const double now = shift_time(vehicle.shift.earliest);
      const double ridden = vehicle.shift.earliest - boarded;
      nodes_[pickup_node(r)] = {now, now};
      requests_[r].baseline_ride_time -= ridden;
      requests_[r].max_ride -= ridden;
      pin(r, pickup_node(r));
    }
    for (const auto& [kind, r] : vehicle.committed)
      pin(r, kind == stop_kind::pickup ? pickup_node(r) : dropoff_node(r));
  }

  template <class Place>
  static bool same_place(const Place& a, const Place& b) {
    if constexpr (std::equality_comparable<Place>) return a == b;
    return false;
  }

  template <Metric M>
  void add_depots(const problem<M>& problem) {
    std::map<std::vector<std::size_t>, std::size_t> lists;  // each distinct list of end depots, numbered
    std::vector<std::size_t> list_of;
    list_of.reserve(problem.vehicles.size());
    for (const auto& vehicle : problem.vehicles) {
      list_of.push_back(lists.try_emplace(vehicle.end_depots, lists.size()).first->second);
    }
    std::vector<std::vector<std::size_t>> listed_in(problem.depots.size());
    for (const auto& [depots, list] : lists) {
      for (const std::size_t d : depots) listed_in[d].push_back(list);
    }
    virtual_ends_.resize(lists.size());
    std::map<std::vector<std::size_t>, std::vector<std::size_t>> groups_listed_in;
    for (std::size_t d = 0; d < problem.depots.size(); ++d) {
      const auto& depot = problem.depots[d];
      auto& candidates = groups_listed_in[listed_in[d]];
      auto group = std::ranges::find_if(candidates, [&](std::size_t known) {
        const auto& first = problem.depots[groups_[known].depots.front()];
        return same_place(first.place, depot.place) && first.window == depot.window;
      });
      if (group == candidates.end()) {
        for (const std::size_t list : listed_in[d]) virtual_ends_[list].push_back(groups_.size());
        group = candidates.insert(group, groups_.size());
        groups_.push_back({next_node(), 0, {}});
        add_node(depot.window);
      }
      groups_[*group].depots.push_back(d);
      groups_[*group].max_vehicles += std::min(depot.max_vehicles, vehicles_.size());
    }
    first_virtual_end_ = next_node();
    for (const auto& groups : virtual_ends_) {
      routecast::node virtual_end_node =
          groups.empty() ? routecast::node{} : nodes_[groups_[groups.front()].node];
      for (const std::size_t group : groups) {
        virtual_end_node.earliest = std::min(virtual_end_node.earliest, nodes_[groups_[group].node].earliest);
        virtual_end_node.latest = std::max(virtual_end_node.latest, nodes_[groups_[group].node].latest);
      }
      nodes_.push_back(virtual_end_node);
    }
    for (vehicle_id v = 0; v < vehicles_.size(); ++v)
      vehicles_[v].virtual_end_node = first_virtual_end_ + static_cast<node_id>(list_of[v]);
  }

  template <Metric M>
  void assign_vehicle_types(const problem<M>& problem) {
    std::vector<bool> attached(vehicles_.size());
    for (const request_rules& request : requests_) {
      if (request.locked_to < attached.size()) attached[request.locked_to] = true;
    }
    for (vehicle_id v = 1; v < vehicles_.size(); ++v) {
      const auto& a = problem.vehicles[v - 1];
      const auto& b = problem.vehicles[v];
      if (same_place(a.start, b.start) && a.capacity == b.capacity && a.shift == b.shift &&
          vehicles_[v - 1].virtual_end_node == vehicles_[v].virtual_end_node &&
          a.max_duration == b.max_duration && a.latest_start == b.latest_start &&
          a.fixed_cost == b.fixed_cost && a.drives_when_unused == b.drives_when_unused &&
          a.battery == b.battery && a.skills == b.skills && a.breaks == b.breaks && a.locked == b.locked &&
          !attached[v - 1] && !attached[v]) {
        vehicles_[v].vehicle_type_id = vehicles_[v - 1].vehicle_type_id;
      }
    }
  }

  cost_weights weights_;
  double origin_ = infinity;
  std::vector<routecast::node> nodes_;
  std::vector<request_rules> requests_;
  std::vector<vehicle_rules> vehicles_;
  std::vector<station_rules> stations_;
  std::vector<depot_group> groups_;
  std::vector<std::vector<std::size_t>> virtual_ends_;
  node_id first_station_ = 0;
  node_id first_virtual_end_ = 0;
  bool has_ride_rules_ = false;
  bool has_site_choices_ = false;
};

}  // namespace routecast
