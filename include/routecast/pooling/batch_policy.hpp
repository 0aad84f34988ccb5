#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "routecast/core/stopwatch.hpp"
#include "routecast/dispatch/dispatch_policy.hpp"
#include "routecast/pooling/chosen_screen.hpp"
#include "routecast/pooling/priced_assigner.hpp"
#include "routecast/pooling/rebalancer.hpp"
#include "routecast/pooling/trip_graph.hpp"

namespace routecast {

/// Cumulative statistics of a batch policy.
struct batch_report {
  std::size_t intervals = 0;  ///< that had bookings
  screening_counts trips{};
  seconds graph_time{};
  seconds assignment_time{};
  seconds slowest_interval{};
};

struct pooling_options {
  double interval = 0.5;  ///< in the metric's unit: 30 s on a map
  bool rebalance = true;
  screening_options screening{};
  graph_limits limits{};
  /// If not null, it is updated after each decision, and must outlive the policy.
  batch_report* report = nullptr;
};

/// Answers the bookings of each interval together, after Alonso-Mora et al. 2017: it finds the trips that
/// each vehicle could drive, gives each vehicle one, and sends idle vehicles to where riders were refused.
template <Metric M, TripScreen Screen = chosen_screen, Assigner Assign = priced_assigner>
class batch_policy {
 public:
  using place = typename M::place;
  using metric = live_metric<M>;  ///< of the fleet

  /// Throws `input_error` if an option is out of range.
  explicit batch_policy(const pooling_options& options = {}, Screen screen = {}, Assign assign = {})
      : options_(options),
        selector_(std::move(screen), options.screening),
        assign_(std::move(assign)),
        rebalancer_(options.interval) {
    const validator test("batch policy");
    test.require_amount("interval", options.interval);
    test.require_value(options.interval > 0, "interval", options.interval, "> 0");
    const double loss = options.screening.loss;
    test.require(loss >= 0 && loss < 1,
                 "the share of good trips that may be lost ({}) is not from 0 to below 1", loss);
    test.require(options.limits.vehicles_tried > 0, "limits.vehicles_tried must be > 0, got 0");
    test.require(options.limits.vehicles_kept > 0, "limits.vehicles_kept must be > 0, got 0");
    test.require(options.limits.trips_kept > 0, "limits.trips_kept must be > 0, got 0");
  }

  double interval() const { return options_.interval; }

  /// Assigns the `waiting` requests to vehicles of `fleet`, and returns those that it accepts.
  template <class Rules>
  std::vector<request_id> decide(fleet_state<metric, Rules>& fleet, std::span<const request_id> waiting,
                                 random_engine& random) {
    const stopwatch clock;
    fleet.split_empty_legs(options_.interval);
    batch_result result{.pending{waiting.begin(), waiting.end()}};
    // A request whose candidate vehicles went to other requests is retried with the updated fleet.
    for (auto earlier = earlier_requests::may_move; !result.pending.empty(); earlier = earlier_requests::stay)
      run_round(fleet, earlier, result, random);
    if (options_.rebalance) rebalancer_.send(fleet, result.refused);

    ++report_.intervals;
    report_.trips = selector_.counts();
    report_.slowest_interval = std::max(report_.slowest_interval, clock.elapsed());
    if (options_.report != nullptr) *options_.report = report_;
    return std::move(result.accepted);
  }

  routecast::errand<place> errand(const fleet_store<metric>& fleet, vehicle_id v, random_engine& /*random*/) {
    return rebalancer_.get_errand(fleet, v);
  }

  void transfer(auto& io) { selector_.transfer(io); }

 private:
  struct batch_result {
    std::vector<request_id> pending{};
    std::vector<request_id> accepted{};
    std::vector<place> refused{};
  };

  template <class Rules>
  void run_round(fleet_state<metric, Rules>& fleet, earlier_requests earlier, batch_result& result,
                 random_engine& random) {
    const std::vector<request_id> waiting = std::exchange(result.pending, {});
    const stopwatch clock;
    trip_graph<metric, Screen, Rules> graph(fleet, waiting, earlier, options_.limits, selector_, random);
    const assignment_problem& problem = graph.problem();
    const seconds graph_time = clock.elapsed();
    const assignment chosen = assign_(problem);
    if (problem.total(chosen) == infinity) throw std::logic_error("the Assigner's result is infeasible");
    report_.graph_time += graph_time;
    report_.assignment_time += clock.elapsed() - graph_time;

    std::vector<bool> served(problem.refusal.size());
    for (const std::size_t option : chosen) {
      for (const std::uint32_t r : problem.requests_of(option)) served[r] = true;
    }
    const bool has_progress = std::count(served.begin(), served.begin() + std::ssize(waiting), true) > 0;
    for (std::size_t r = 0; r < waiting.size(); ++r) {
      if (served[r]) {
        result.accepted.push_back(waiting[r]);
      } else if (has_progress && graph.is_insertable(r)) {
        result.pending.push_back(waiting[r]);
      } else {
        result.refused.push_back(fleet.request(waiting[r]).pickup.place);
      }
    }
    for (auto& [v, itinerary] : graph.itineraries(chosen)) fleet.assign(v, std::move(itinerary));
  }

  pooling_options options_;
  batch_report report_;
  top_k_trip_selector<Screen> selector_;
  Assign assign_;
  rebalancer<metric> rebalancer_;
};

}  // namespace routecast
