#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/core/stopwatch.hpp"
#include "routecast/dispatch/dispatcher.hpp"

namespace routecast {

template <class Place>
struct booking {
  double time = 0;
  routecast::request<Place> request{};
};

/// A fleet, and the bookings that will reach it, in order of time.
template <Metric M>
struct scenario {
  problem<M> setting;
  std::vector<booking<typename M::place>> bookings{};
};

/// The results of a simulation. A request's id is its index among the bookings.
template <class Place>
struct run_log {
  struct reply {
    bool accepted = false;
    seconds latency{};
    obstacle reason = obstacle::no_room;  ///< of a refusal
  };

  std::vector<reply> replies;
  std::vector<std::vector<driven_stop<Place>>> vehicles;  ///< each from its `start`, without recalled stops
  std::vector<notice> notices{};                          ///< other than recalls and deliveries on time
  /// The index and error message of each invalid event, such as the cancellation of a refused booking.
  std::vector<std::pair<std::size_t, std::string>> rejected{};

  /// The bookings that were accepted, less those that were then withdrawn or left unserved.
  std::size_t served() const {
    const auto is_lost = [](const notice& news) {
      return ends_request(news.kind) && news.kind != notice_kind::delivered && news.vehicle != none;
    };
    return static_cast<std::size_t>(std::ranges::count(replies, true, &reply::accepted) -
                                    std::ranges::count_if(notices, is_lost));
  }

  void start(vehicle_id v, const vehicle<Place>& vehicle) {
    if (v == vehicles.size()) vehicles.emplace_back();
    vehicles[v].push_back(
        {v, {stop_kind::start, v, vehicle.shift.earliest}, vehicle.start, vehicle.battery.initial_level()});
  }

  void add(const answer& given) {
    if (given.request >= replies.size()) replies.resize(given.request + 1);
    replies[given.request] = {given.accepted, given.latency, given.reason};
  }

  /// `fleet` is the state after `news`.
  void add(const fleet_news<Place>& news, std::span<const live_vehicle<Place>> fleet) {
    std::size_t added = 0;
    const auto add_stops = [&](std::size_t end) {
      for (; added < end; ++added) vehicles[news.stops[added].vehicle].push_back(news.stops[added]);
    };
    for (const notice& told : news.notices) {
      add_stops(told.after_stops);
      if (told.kind == notice_kind::joined) start(told.vehicle, fleet[told.vehicle].state);
      if (told.kind == notice_kind::recall) {
        vehicles[told.vehicle].pop_back();
      } else if (told.kind != notice_kind::delivered || told.late.total() > 0) {
        notices.push_back(told);
      }
    }
    add_stops(news.stops.size());
  }
};

struct no_progress {
  void operator()(std::size_t /*answered*/) const {}
};

namespace detail {

/// Removes the moves that only pass a node on the way to the next stop, and so keeps those where a vehicle
/// was diverted: from its quickest way, or to a pickup that was not booked when it left the stop before.
template <Metric M>
void remove_passed_nodes(const scenario<M>& scenario, std::vector<driven_stop<typename M::place>>& stops) {
  const M& travel = scenario.setting.travel;
  auto next = stops.end() - 1;  // the earliest that is kept so far
  for (std::size_t k = stops.size() - 1; k-- > 1;) {
    const auto& previous = stops[k - 1];
    if (stops[k].stop.kind == stop_kind::move && next->stop.kind != stop_kind::rest &&
        next->stop.kind != stop_kind::start) {
      const double direct = travel(previous.place, next->place);
      const double via = travel(previous.place, stops[k].place) + travel(stops[k].place, next->place);
      const double booked = next->stop.kind == stop_kind::pickup ? scenario.bookings[next->stop.id].time : 0;
      if (std::abs(via - direct) <= feasibility_tolerance &&
          booked + direct <= next->stop.begin + feasibility_tolerance)
        continue;
    }
    *--next = stops[k];
  }
  if (stops.size() > 1) stops.erase(stops.begin() + 1, next);
  stops.shrink_to_fit();
}

/// `events` is a vector of `timed_event`, or `nullptr`, which spares compiling the disruptions.
template <Metric M, class Events>
run_log<typename M::place> simulate(const scenario<M>& scenario, const Events& events, auto policy,
                                    auto rules, std::uint64_t seed, auto& progress) {
  dispatcher live(scenario.setting, std::move(policy), std::move(rules), seed);
  run_log<typename M::place> log;
  for (const auto& vehicle : scenario.setting.vehicles) log.start(log.vehicles.size(), vehicle);
  [[maybe_unused]] std::size_t next = 0;
  const auto run_until = [&](double time) {
    if constexpr (!std::is_null_pointer_v<Events>) {
      for (; next < events.size() && events[next].time < time; ++next) {
        try {
          const auto outcome = live.handle(events[next].time, events[next].event);
          log.add(outcome, live.fleet().vehicles());
          for (const answer& given : outcome.answers) log.add(given);
        } catch (const input_error& error) {
          log.rejected.emplace_back(next, error.what());
        }
      }
    }
    const auto news = live.news_until(time);
    log.add(news, live.fleet().vehicles());
    for (const answer& given : live.take_answers()) log.add(given);
  };
  for (const auto& [time, request] : scenario.bookings) {
    run_until(time);
    log.add(live.book(request));
    live.improve();
    progress(log.replies.size());
  }
  run_until(infinity);
  if constexpr (NetworkMetric<M>) {
    for (auto& stops : log.vehicles) remove_passed_nodes(scenario, stops);
  }
  return log;
}

}  // namespace detail

/// Replays the bookings through a dispatcher, which sees each only at its time, and returns the `run_log`.
/// `progress(count)` is called after each booking. Throws `input_error` for an invalid scenario.
template <Metric M, class Policy, detail::RouteRules Rules, class Progress = no_progress>
  requires DispatchPolicy<Policy, M, Rules>
auto simulate(const scenario<M>& scenario, Policy policy, Rules rules, std::uint64_t seed = 1,
              Progress progress = {}) {
  return detail::simulate(scenario, nullptr, std::move(policy), std::move(rules), seed, progress);
}

/// The same without `route_rules`.
template <Metric M, DispatchPolicy<M> Policy, class Progress = no_progress>
auto simulate(const scenario<M>& scenario, Policy policy, std::uint64_t seed = 1, Progress progress = {}) {
  return detail::simulate(scenario, nullptr, std::move(policy), no_rules{}, seed, progress);
}

/// The same with disruptions, in order of time. One that has the time of a booking comes after it.
template <Metric M, class Policy, detail::RouteRules Rules, class Progress = no_progress>
  requires DispatchPolicy<Policy, M, Rules>
auto simulate(const scenario<M>& scenario, const std::vector<timed_event<typename M::place>>& events,
              Policy policy, Rules rules, std::uint64_t seed = 1, Progress progress = {}) {
  for (std::size_t k = 0; k < events.size(); ++k) {
    const std::string subject = fmt::format("event {}", k);
    const validator test(subject);
    const double previous = k == 0 ? 0 : events[k - 1].time;
    test.require_amount("time", events[k].time);
    test.require(previous <= events[k].time, "time must be >= the previous {}, got {}", previous,
                 events[k].time);
    test.require(!std::holds_alternative<request<typename M::place>>(events[k].event),
                 "is a request, which belongs in scenario.bookings");
  }
  return detail::simulate(scenario, events, std::move(policy), std::move(rules), seed, progress);
}

/// The same without `route_rules`.
template <Metric M, DispatchPolicy<M> Policy, class Progress = no_progress>
auto simulate(const scenario<M>& scenario, const std::vector<timed_event<typename M::place>>& events,
              Policy policy, std::uint64_t seed = 1, Progress progress = {}) {
  return simulate(scenario, events, std::move(policy), no_rules{}, seed, std::move(progress));
}

}  // namespace routecast
