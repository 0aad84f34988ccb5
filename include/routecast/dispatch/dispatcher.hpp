#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "routecast/core/stopwatch.hpp"
#include "routecast/dispatch/greedy_policy.hpp"
#include "routecast/dispatch/policy/idle_charging.hpp"
#include "routecast/dispatch/recovery/disruptions.hpp"
#include "routecast/dispatch/state/follow_plan.hpp"
#include "routecast/metric/cached_metric.hpp"

namespace routecast {

struct answer {
  request_id request = 0;  ///< bookings count from 0, refused ones included
  bool accepted = false;
  bool waiting = false;                 ///< for the end of a batch policy's interval
  obstacle reason = obstacle::no_room;  ///< of a refusal
  seconds latency{};                    ///< the time taken to decide
};

/// The results of an event, and of the time that passed before it.
template <class Place>
struct event_outcome : fleet_news<Place> {
  std::vector<answer> answers{};
};

/// A dispatcher's state, other than its fleet and its policy.
struct dispatcher_state {
  random_engine random{};
  request_id booked = 0;
  std::vector<request_id> waiting{};
  double decide_at = 0;
  std::vector<answer> answers{};  ///< that have not been taken
};

/// Answers bookings and handles disruptions. An accepted rider may change vehicle until one departs for them.
/// Only a disruption can make them late or unserved, and it emits a notice. A call throws `input_error` for
/// an invalid time, request or event. Any exception leaves the dispatcher unchanged.
template <Metric M, class Policy, class Rules = no_rules>
  requires DispatchPolicy<Policy, M, Rules>
class dispatcher {
 public:
  using place = typename M::place;
  using fleet_type = fleet_state<live_metric<M>, Rules>;

  /// `setting` has the fleet, depots, stations and weights, and no requests. The clock starts at 0.
  dispatcher(const problem<M>& setting, Policy policy, std::uint64_t seed = 1)
      : dispatcher(fleet_type(with_live_metric(setting)), {random_engine(seed)}, std::move(policy)) {}

  /// The same under the user's `route_rules`, which hold for every booking and after every disruption.
  dispatcher(const problem<M>& setting, Policy policy, Rules rules, std::uint64_t seed = 1)
    requires detail::RouteRules<Rules>
      : dispatcher(fleet_type(with_live_metric(setting), std::move(rules)), {random_engine(seed)},
                   std::move(policy)) {}

  /// Executes `plan`, as `follow_plan` describes. Further bookings are numbered after the requests of `day`.
  dispatcher(const problem<M>& day, const plan& plan, Policy policy, std::uint64_t seed = 1)
      : dispatcher(follow_plan(with_live_metric(day), plan, Rules{}),
                   {random_engine(seed), day.requests.size()}, std::move(policy)) {}

  /// The same under the user's `route_rules`. Throws `input_error` if the plan violates one.
  dispatcher(const problem<M>& day, const plan& plan, Policy policy, Rules rules, std::uint64_t seed = 1)
    requires detail::RouteRules<Rules>
      : dispatcher(follow_plan(with_live_metric(day), plan, std::move(rules)),
                   {random_engine(seed), day.requests.size()}, std::move(policy)) {}

  /// Resumes from another dispatcher's `fleet()`, `get_state()` and `policy()`.
  dispatcher(fleet_type fleet, dispatcher_state dispatch_state, Policy policy)
      : fleet_(std::move(fleet)), state_(std::move(dispatch_state)), policy_(std::move(policy)) {}

  const fleet_type& fleet() const { return fleet_; }
  const dispatcher_state& get_state() const { return state_; }
  const Policy& policy() const { return policy_; }

  /// Advances the clock to `time`, applies `event`, and returns the stops, notices and answers of both.
  event_outcome<place> handle(double time, const event<place>& event) {
    run_transaction([&] {
      run_until(time);
      std::visit([this](const auto& what) { this->apply_event(what); }, event);
    });
    return {fleet_.take_news(), take_answers()};
  }

  /// Returns the answer to `request` at the current time.
  answer book(const request<place>& request) {
    answer given;
    run_transaction([&] { given = answer_booking(request); });
    return given;
  }

  /// Returns the answers to waiting bookings since the last call.
  std::vector<answer> take_answers() { return std::exchange(state_.answers, {}); }

  /// Lets the policy improve the plan between bookings.
  void improve() {
    if constexpr (requires { policy_.improve(fleet_, state_.random); })
      run_transaction([&] { policy_.improve(fleet_, state_.random); });
  }

  /// Advances the clock to `time`, and returns the stops that vehicles have departed for, in order.
  std::vector<driven_stop<place>> advance_to(double time) { return news_until(time).stops; }

  /// The same, with the notices of that time.
  fleet_news<place> news_until(double time) {
    run_transaction([&] { run_until(time); });
    return fleet_.take_news();
  }

  /// Runs until every vehicle has stopped, ends the service, and returns the stops on the way.
  std::vector<driven_stop<place>> finish() { return advance_to(infinity); }

 private:
  /// A batch may be decided while the clock advances to an event that then throws.
  static constexpr bool restores_policy = BatchPolicy<Policy, M, Rules> && std::copyable<Policy>;

  template <class Action>
  void run_transaction(Action&& action) {
    const dispatcher_state before{
        .random = state_.random, .booked = state_.booked, .decide_at = state_.decide_at};
    const std::size_t answers = state_.answers.size();
    earlier_policy_.reset();
    earlier_waiting_.reset();
    try {
      action();
    } catch (...) {
      fleet_.undo();
      state_.answers.resize(answers);
      state_.random = before.random;
      state_.booked = before.booked;
      state_.decide_at = before.decide_at;
      if (earlier_waiting_) state_.waiting = std::move(*earlier_waiting_);
      std::erase_if(state_.waiting, [&](request_id r) { return r >= before.booked; });
      if constexpr (restores_policy) {
        if (earlier_policy_) policy_ = std::move(*earlier_policy_);
      }
      throw;
    }
    fleet_.commit();
  }

  void require_service() const {
    validator("dispatcher").require(fleet_.now() < infinity, "the service has finished");
  }

  void run_until(double time) {
    const validator test("dispatcher");
    if (time != infinity) test.require_amount("time", time);
    test.require(time >= fleet_.now(), "the clock cannot go back from {} to {}", fleet_.now(), time);
    const auto errand = [&](vehicle_id v) { return get_errand(v); };
    if constexpr (BatchPolicy<Policy, M, Rules>) {
      if (!state_.waiting.empty() && state_.decide_at <= time) {
        fleet_.advance_to(state_.decide_at, errand);
        decide();
      }
    }
    fleet_.advance_to(time, errand);
  }

  void apply_event(tick /*nothing*/) {}
  void apply_event(const request<place>& request) { state_.answers.push_back(answer_booking(request)); }

  template <class Disruption>
  void apply_event(const Disruption& event) {
    require_service();
    if constexpr (requires { event.request; }) {
      if (std::erase(state_.waiting, event.request) > 0) {
        fleet_.emit(notice{notice_kind::cancelled, none, event.request});
        return fleet_.forget(event.request);
      }
    }
    detail::disruptions<live_metric<M>, Rules>(fleet_, state_.random)(event);
  }

  answer answer_booking(const request<place>& request) {
    const request_id r = state_.booked++;
    const validator test{request_ref(r)};
    validate(fleet_.setting().travel, request, test);
    test.require(request.locked_to == none || request.locked_to < fleet_.vehicles().size(),
                 "there is no vehicle {}", request.locked_to);
    require_service();
    fleet_.open(r, request);
    if constexpr (BatchPolicy<Policy, M, Rules>) {
      if (state_.waiting.empty())
        state_.decide_at = (std::floor(fleet_.now() / policy_.interval()) + 1) * policy_.interval();
      state_.waiting.push_back(r);
      return {.request = r, .waiting = true};
    } else {
      const stopwatch clock;
      try {
        answer given = make_answer(r, policy_.answer(fleet_, r, state_.random));
        given.latency = clock.elapsed();
        return given;
      } catch (...) {
        if constexpr (requires { policy_.forget_last_booking(fleet_); }) policy_.forget_last_booking(fleet_);
        throw;
      }
    }
  }

  void decide() {
    const stopwatch clock;
    if constexpr (restores_policy) earlier_policy_ = policy_;
    earlier_waiting_ = state_.waiting;
    std::vector<request_id> accepted =
        policy_.decide(fleet_, std::span<const request_id>(state_.waiting), state_.random);
    const seconds latency = clock.elapsed();
    std::ranges::sort(accepted);
    for (const request_id r : std::exchange(state_.waiting, {}))
      state_.answers.emplace_back(make_answer(r, std::ranges::binary_search(accepted, r))).latency = latency;
  }

  answer make_answer(request_id r, bool accepted) {
    if (accepted) return {.request = r, .accepted = true};
    const request<place>& request = fleet_.request(r);
    const cost_weights& weights = fleet_.setting().weights;
    const bool declined =
        !request.required() &&
        cheapest_insertion(fleet_, r, find_candidates(fleet_, request, weights).ranked, weights).vehicle() !=
            none;
    const answer given{.request = r,
                       .reason = declined ? obstacle::too_costly : find_refusal_reason(fleet_, request)};
    fleet_.forget(r);
    return given;
  }

  errand<place> get_errand(vehicle_id v) {
    if constexpr (requires { policy_.errand(fleet_, v, state_.random); }) {
      return policy_.errand(std::as_const(fleet_), v, state_.random);
    } else {
      return idle_charging{}(fleet_, v);
    }
  }

  fleet_type fleet_;
  dispatcher_state state_;
  Policy policy_;
  // For rollback, if the current call has decided a batch.
  std::optional<Policy> earlier_policy_;
  std::optional<std::vector<request_id>> earlier_waiting_;
};

}  // namespace routecast
