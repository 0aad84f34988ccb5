#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "routecast/dispatch/greedy_policy.hpp"
#include "routecast/dispatch/policy/idle_charging.hpp"
#include "routecast/guide/readiness.hpp"
#include "routecast/search/destroy/random_removal.hpp"
#include "routecast/search/destroy/string_removal.hpp"
#include "routecast/search/lns.hpp"
#include "routecast/search/select/uniform.hpp"

namespace routecast {

struct lookahead_options {
  /// Search iterations between requests; answering one uses about a tenth. More trades time for service.
  std::size_t iterations = 250;
  bool may_decline = false;   ///< reject a feasible request if it would displace more riders than it adds
  std::size_t vehicles = 20;  ///< the number of nearest vehicles in each decision
  lookahead_weights weights{};
  idle_charging charging{};
};

/// Plans for future requests as well as known ones. Each decision minimises `readiness` over a sample of
/// likely bookings, and idle vehicles move to where they lower it most.
/// It uses only the bookings so far, and any earlier days in its demand model.
template <Metric M>
class lookahead_policy {
 public:
  using place = typename M::place;
  using metric = live_metric<M>;  ///< of the fleet

  explicit lookahead_policy(const lookahead_options& options = {}, demand_model<M> demand = {})
      : options_(options), demand_(std::move(demand)) {}

  /// Inserts `booking` into `fleet` if it is feasible and not declined, and returns whether it did.
  template <class Rules>
  bool answer(fleet_state<metric, Rules>& fleet, request_id booking, random_engine& random) {
    const request<place>& request = fleet.request(booking);
    previous_focus_ = focus_;
    demand_.observe(fleet.setting().travel, request, fleet.now(),
                    std::max<std::size_t>(1, fleet.in_service()));
    if (!demand_.known()) return greedy_policy::answer(fleet, booking, random);
    fleet.split_empty_legs(empty_leg * demand_.max_wait_time());
    focus_.assign(1, request.pickup.place);
    candidate_list candidates = find_candidates(fleet, request, get_plan_weights());
    const bool has_shortage = candidates.ranked.size() < min_candidate_count;
    const bool accepted = insert_booking(fleet, booking, std::move(candidates), random);
    if (!accepted || has_shortage) call_spare_vehicle(fleet, request.pickup.place);
    return accepted;
  }

  /// Undoes what the latest `answer` changed in the policy.
  void forget_last_booking(const fleet_store<metric>& fleet) {
    demand_.forget_last(fleet.setting().travel);
    focus_ = previous_focus_;
  }

  /// Saves or restores what it has learned, through a `state_archive`.
  void transfer(auto& io) {
    demand_.transfer(io);
    io.places("focus", focus_);
  }

  /// Searches around the latest booking.
  template <class Rules>
  void improve(fleet_state<metric, Rules>& fleet, random_engine& random) {
    for (const place& centre : focus_) improve_around(fleet, centre, random);
    focus_.clear();
  }

  template <class Rules>
  routecast::errand<place> errand(const fleet_state<metric, Rules>& fleet, vehicle_id v,
                                  random_engine& random) {
    if (auto charge = options_.charging(fleet, v); charge.charge_at != none) {
      // Short legs keep the vehicle available for requests on the way.
      const place& here = fleet.vehicles()[v].state.start;
      const place& station = fleet.setting().stations[charge.charge_at].place;
      const double leg = demand_.known() ? repositioning_leg * demand_.max_wait_time() : infinity;
      const auto waypoint = fleet.get_leg_end(here, station, leg);
      return waypoint && fleet.can_reposition(v, *waypoint) ? routecast::errand<place>{.move_to = waypoint}
                                                            : charge;
    }
    const bool bookings_have_stopped = fleet.now() > demand_.last_booking() + 2 * demand_.max_wait_time();
    if (!demand_.known() || bookings_have_stopped || !fleet.vehicles()[v].is_on_duty(fleet.now())) return {};
    const auto& vehicle = fleet.vehicles()[v];
    for (const place& destination : vehicle.heading) {
      const place next = get_leg_end_toward(fleet, vehicle.state.start, destination);
      if (fleet.travel(vehicle.state.start, destination) > arrival_radius * demand_.max_wait_time() &&
          fleet.can_reposition(v, next))
        return {.move_to = next, .keeps_heading = true};
    }
    return reposition(fleet, v, random);
  }

 private:
  // Multiples of `demand_.max_wait_time()`.
  static constexpr double empty_leg = 0.07;
  static constexpr double repositioning_leg = 0.15;
  static constexpr double max_call_time = 12;
  static constexpr double arrival_radius = 0.3;

  // A booking with fewer candidate vehicles than this indicates a shortage at its pickup.
  static constexpr std::size_t min_candidate_count = 3;

  cost_weights get_plan_weights() const { return {1, options_.weights.excess_ride}; }

  /// Probes are sampled near a vehicle, so in a large fleet nothing else would attract a distant one.
  template <class Rules>
  void call_spare_vehicle(fleet_state<metric, Rules>& fleet, const place& to) const {
    if (fleet.in_service() <= 2 * options_.vehicles || must_save_charge(fleet)) return;
    const auto arrival = [&](vehicle_id v) {
      const auto& vehicle = fleet.vehicles()[v];
      const double time = vehicle.available_at(fleet.now()) + fleet.travel(vehicle.state.start, to);
      return vehicle.is_on_duty(fleet.now()) && fleet.can_reposition(v, to) ? time : infinity;
    };
    point_grid::ranking nearest;
    fleet.index().get_idle_grid().nearest(fleet.locate(to), fleet.now(), 1, arrival, nearest,
                                          fleet.now() + max_call_time * demand_.max_wait_time());
    for (const auto& [time, v] : nearest) fleet.call(v, to);
  }

  template <class Rules>
  bool insert_booking(fleet_state<metric, Rules>& fleet, request_id booking, candidate_list candidates,
                      random_engine& random) {
    const request<place>& request = fleet.request(booking);
    if (!candidates.any_in_reach) return false;
    snapshot view(fleet, select_vehicles(fleet, booking, std::move(candidates.ranked)), std::array{booking},
                  get_plan_weights());
    auto& solution = view.solution();
    if (solution.routes().empty()) return false;
    readiness<metric> objective = make_objective(fleet, solution, request.pickup.place, random);
    const double max_objective = objective(solution).cost + get_max_added_cost(fleet, solution);
    // A request's penalty is in the problem's own weights, and excludes readiness.
    const double max_true_cost = compute_true_cost(fleet, solution) + request.penalty;
    const auto is_acceptable = [&](double objective_value) {
      return view.complete() && objective_value <= max_objective &&
             compute_true_cost(fleet, solution) < max_true_cost;
    };
    // Search may make the insertion feasible, or cheap enough.
    if (!is_acceptable(insert_best(solution, objective))) {
      view.tabulate();
      if (!is_acceptable(search(solution, objective, options_.iterations / 10 + 5, random))) return false;
    }
    view.apply(fleet);
    return true;
  }

  template <class Rules>
  void improve_around(fleet_state<metric, Rules>& fleet, const place& centre, random_engine& random) {
    auto vehicles = nearest_vehicles(fleet, centre, options_.vehicles);
    if (vehicles.empty()) return;
    snapshot view(fleet, std::move(vehicles), {}, get_plan_weights());
    if (view.solution().served().empty()) return;
    view.tabulate();
    readiness<metric> objective = make_objective(fleet, view.solution(), centre, random);
    search(view.solution(), objective, get_iteration_count(fleet), random);
    view.apply(fleet);
  }

  double compute_true_cost(const fleet_store<metric>& fleet, const auto& solution) const {
    const cost_weights& actual = fleet.setting().weights;
    double cost = solution.route_cost();
    for (const auto& route : solution.routes()) {
      cost += (actual.driving - get_plan_weights().driving) * route.driving() +
              (actual.excess_ride - get_plan_weights().excess_ride) * route.excess_ride();
    }
    return cost;
  }

  /// Reduces the iterations in a large fleet, where each vehicle is in many searches while its route hardly
  /// changes. The reduction is capped, as a still larger fleet covers a larger area.
  std::size_t get_iteration_count(const fleet_store<metric>& fleet) const {
    const double fleet_ratio =
        static_cast<double>(fleet.in_service()) / static_cast<double>(options_.vehicles);
    return static_cast<std::size_t>(static_cast<double>(options_.iterations) /
                                    std::sqrt(std::clamp(fleet_ratio / 2, 1.0, 50.0)));
  }

  /// Returns the nearest vehicles and, in a larger fleet, the one with the cheapest insertion.
  template <class Rules>
  std::vector<vehicle_id> select_vehicles(const fleet_state<metric, Rules>& fleet, request_id booking,
                                          std::vector<candidate> others) const {
    auto vehicles = find_nearby_vehicles(fleet, fleet.request(booking), options_.vehicles);
    std::erase_if(others,
                  [&](candidate other) { return std::ranges::binary_search(vehicles, other.vehicle); });
    const vehicle_id cheapest = cheapest_insertion(fleet, booking, others, get_plan_weights()).vehicle();
    if (cheapest != none) vehicles.push_back(cheapest);
    return vehicles;
  }

  readiness<metric> make_objective(const fleet_store<metric>& fleet, const auto& solution,
                                   const place& centre, random_engine& random) {
    const double share = 2 * static_cast<double>(options_.vehicles) / static_cast<double>(fleet.in_service());
    demand_.sample(fleet.setting().travel, {centre, share}, options_.weights, probes_, random);
    lookahead_weights weights = options_.weights;
    if (must_save_charge(fleet)) weights.worth = weights.busy = weights.remoteness = weights.pickup_wait = 0;
    return {solution, probes_, fleet.now(), demand_, weights};
  }

  /// Without stations, energy spent on readiness is unavailable to later riders. It is worthwhile only under
  /// high demand, or while the batteries are nearly full.
  bool must_save_charge(const fleet_store<metric>& fleet) const {
    if (fleet.can_charge()) return false;
    const double discharge = fleet.index().get_total_discharge();
    const auto size = static_cast<double>(fleet.in_service());
    return discharge > 0.3 * size || (discharge > 0.02 * size && demand_.vehicles_required() < 0.5 * size);
  }

  /// Returns the most that a request may add. It falls with fleet load, as the time could serve other riders.
  double get_max_added_cost(const fleet_store<metric>& fleet, const auto& solution) const {
    if (!options_.may_decline) return infinity;
    const lookahead_weights& weights = options_.weights;
    const double pressure = demand_.vehicles_required() / static_cast<double>(fleet.in_service());
    const double load = std::pow(compute_backlog(solution, demand_.max_wait_time()), weights.by_backlog) *
                        std::pow(pressure, weights.by_pressure);
    return pressure > 0.7 && load > 0
               ? demand_.max_wait_time() * (weights.always_worth + weights.spare / load)
               : infinity;
  }

  /// Returns the objective value of the best plan.
  static double search(auto& solution, readiness<metric>& objective, std::size_t iterations,
                       random_engine& random) {
    return lns{destroy{random_removal{}, string_removal{}},
               repair{blink_insertion{0.04}},
               uniform{},
               annealing{0.05, 0.01},
               std::ref(objective),
               removal_size{1, 8}}
        .improve(solution, iteration_limit{iterations}, random)
        .best.cost;
  }

  /// Tries the new request on each vehicle, keeps the best plan, and returns its objective value.
  static double insert_best(auto& solution, readiness<metric>& objective) {
    insertion best;
    for (const vehicle_id v : solution.all_vehicles()) {
      insertion offer = solution.best_insertion_into(v, 0);
      if (!offer || !solution.insert(0, offer)) continue;
      offer.cost = objective(solution).cost;
      if (offer.cost < best.cost) best = offer;
      solution.undo();
    }
    return best && solution.insert(0, best) ? best.cost : infinity;
  }

  place get_leg_end_toward(const fleet_store<metric>& fleet, const place& from, const place& to) const {
    if constexpr (NetworkMetric<M>) {
      return fleet.setting().travel.advance(from, to, repositioning_leg * demand_.max_wait_time());
    } else if constexpr (ContinuousMetric<M>) {
      const double fraction = repositioning_leg * demand_.max_wait_time() / fleet.travel(from, to);
      if (fraction < 1) return fleet.setting().travel.toward(from, to, fraction);
    }
    return to;
  }

  /// Compares staying with a short leg toward each of a few sampled pickups, and returns the best.
  template <class Rules>
  routecast::errand<place> reposition(const fleet_state<metric, Rules>& fleet, vehicle_id v,
                                      random_engine& random) {
    const place& here = fleet.vehicles()[v].state.start;
    const double max_leg = repositioning_leg * demand_.max_wait_time();
    auto vehicles = nearest_vehicles(fleet, here, options_.vehicles);
    std::erase(vehicles, v);
    vehicles.insert(vehicles.begin(), v);
    snapshot view(fleet, std::move(vehicles), {}, get_plan_weights());
    readiness<metric> objective = make_objective(fleet, view.solution(), here, random);
    const probe_lanes others = objective.sum_coverage_without(0, view.solution());
    double min_penalty = objective.get_penalty_with_idle(others, here, fleet.now());
    routecast::errand<place> best{.ask_again_at = fleet.now() + max_leg};
    for (std::size_t k = 0; k < probe_count; k += 10) {
      const place target = get_leg_end_toward(fleet, here, probes_[k].pickup);
      const double drive = fleet.travel(here, target);
      const double penalty = objective.get_penalty_with_idle(others, target, fleet.now() + drive) +
                             options_.weights.move_cost * drive;
      if (penalty >= min_penalty || drive < max_leg / 4) continue;
      min_penalty = penalty;
      best.move_to = target;
    }
    return best;
  }

  lookahead_options options_;
  demand_model<M> demand_;
  std::array<probe<place>, probe_count> probes_{};
  std::vector<place> focus_;  // where `improve` has work to do: one place or none
  std::vector<place> previous_focus_;
};

}  // namespace routecast
