// A seeded day of random events, with every check after each.
#pragma once

#include <optional>

#include "routecast/io/state_json.hpp"
#include "support/live_audit.hpp"
#include "support/test.hpp"

namespace test {

template <rc::Metric M>
class random_events {
 public:
  using place = typename M::place;

  explicit random_events(std::uint64_t seed) : random_(seed) {
    if constexpr (std::same_as<M, rc::matrix>) setting.travel = random_matrix(places, false, random_);
    setting.weights = {0.75, 0.25};
    setting.depots = {{somewhere(), {0, 600}}};
    setting.stations = {{.place = somewhere(), .rate = 2, .plugs = 1},
                        {.place = somewhere(), .rate = 5, .window = {50, 300}, .service = 1, .plugs = 1}};
    for (int v = 0; v < 5; ++v) setting.vehicles.push_back(some_vehicle(0));
  }

  rc::problem<M> setting;

  rc::request<place> some_request(double now, std::size_t vehicles) {
    const double opens = now + (random_.chance(0.5) ? random_.uniform(0, 120) : 0);
    rc::request<place> request{{somewhere(), {opens, opens + 20}, 0.5},
                               {somewhere(), {}, 0.5},
                               {1, random_.chance(0.2) ? 1 : 0},
                               35};
    if (random_.chance(0.3)) {
      request.pickup.window = {};
      request.dropoff.window = {opens, opens + 40};
    }
    if (random_.chance(0.15)) request.needs = 1;
    if (random_.chance(0.1)) request.priority = 3;
    if (random_.chance(0.05)) request.locked_to = random_.below(vehicles);
    return request;
  }

  /// Now and then one that is wrong.
  rc::event<place> next(const rc::fleet_store<M>& fleet, double now, rc::request_id booked) {
    const rc::vehicle_id v = random_.below(fleet.vehicles().size() + (random_.chance(0.05) ? 1 : 0));
    const rc::request_id r = booked - std::min(booked, random_.below(20));
    switch (random_.weighted(std::array{60.0, 10.0, 8.0, 10.0, 6.0, 1.5, 3.0, 1.0})) {
      case 0:
        return some_request(now, fleet.vehicles().size());
      case 1:
        return rc::cancellation{r};
      case 2:
        return rc::no_show{r};
      case 3:
        return rc::delay{v, random_.uniform(-1, 30)};
      case 4:
        return rc::position_report<place>{
            v, somewhere(), random_.chance(0.3) ? std::optional(random_.uniform(5, 90)) : std::nullopt};
      case 5:
        return rc::breakdown<place>{v, random_.chance(0.5) ? std::optional(somewhere()) : std::nullopt};
      case 6:
        return rc::vehicle_joins<place>{some_vehicle(now), random_.chance(0.5) ? v : rc::none};
      default:
        return rc::vehicle_leaves{v};
    }
  }

  double pause() { return random_.chance(0.1) ? 0 : 3 * random_.exponential(); }

 private:
  static constexpr std::size_t places = 25;

  place somewhere() {
    if constexpr (std::same_as<M, rc::matrix>) {
      return random_.below(places);
    } else {
      const double x = random_.uniform(0, 15);
      return {x, random_.uniform(0, 15)};
    }
  }

  rc::vehicle<place> some_vehicle(double now) {
    rc::vehicle<place> vehicle{somewhere(), {3, 1}};
    vehicle.shift = {now + random_.uniform(0, 30), now + random_.uniform(300, 500)};
    if (random_.chance(0.6))
      vehicle.battery = {.capacity = 90, .drain = 1, .reserve = random_.chance(0.5) ? 5.0 : 0.0};
    if (random_.chance(0.5)) vehicle.end_depots = {0};
    if (random_.chance(0.2)) vehicle.max_duration = 250;
    if (random_.chance(0.5)) vehicle.skills = 1;
    if (random_.chance(0.5)) vehicle.breaks.push_back({{now + 80, now + 120}, 15});
    if (random_.chance(0.2)) vehicle.breaks.push_back({{now + 150, now + 200}, 10});
    return vehicle;
  }

  rc::random_engine random_;
};

/// Throws events at a dispatcher that has the source's setting, and returns how often it gave each notice.
/// Halfway it is saved, and from then on the restored one must say all that it does.
template <rc::Metric M, class Policy, class Rules>
std::map<rc::notice_kind, std::size_t> survive(random_events<M>& source,
                                               rc::dispatcher<M, Policy, Rules> live, const Policy& policy,
                                               std::size_t count,
                                               rc::run_log<typename M::place>* final_log = nullptr) {
  rc::run_log<typename M::place> log;
  rider_accounts<M> accounts;
  for (const auto& vehicle : source.setting.vehicles) log.start(log.vehicles.size(), vehicle);
  for (const auto& [r, open] : live.fleet().record().requests) accounts.accept(r, open.promise);
  std::optional<rc::dispatcher<M, Policy, Rules>> twin;
  std::map<rc::request_id, rc::request<typename M::place>> bookings;
  for (std::size_t k = 0; k <= count; ++k) {
    const double now = k < count ? live.fleet().now() + source.pause() : rc::infinity;
    const auto event = k < count ? source.next(live.fleet(), now, live.get_state().booked) : rc::tick{};
    INFO("event " << k << " of kind " << event.index() << " at " << now);
    if (k == count / 2)
      twin.emplace(rc::state_from_json(rc::state_to_json(live).dump(), "state", source.setting, policy,
                                       live.fleet().rules()));
    rc::event_outcome<typename M::place> outcome;
    try {
      outcome = live.handle(now, event);
    } catch (const rc::input_error&) {
      continue;  // the twin never hears of it
    }
    if (twin) REQUIRE(twin->handle(now, event).notices == outcome.notices);
    if (event.index() == 1) bookings[live.get_state().booked - 1] = std::get<1>(event);
    for (const rc::answer& given : outcome.answers) {
      if (given.accepted) accounts.accept(given.request, bookings.at(given.request));
    }
    // A booking that is withdrawn while it waits for its batch was never accepted.
    std::erase_if(outcome.notices, [](const rc::notice& notice) { return notice.vehicle == rc::none; });
    log.add(outcome, live.fleet().vehicles());
    REQUIRE(accounts.faults(outcome, log) == "");
    REQUIRE(accounts.open() + live.get_state().waiting.size() == live.fleet().open_requests());
    if (k < count) REQUIRE(faults_of_plans(live.fleet(), live.get_state().waiting.size()) == "");
    live.improve();
    if (twin) twin->improve();
  }
  CHECK(accounts.open() == 0);
  CHECK(faults_of_driving(source.setting, log) == "");
  CHECK(rc::state_to_json(live)["checksum"] == rc::state_to_json(twin.value())["checksum"]);
  if (final_log != nullptr) *final_log = std::move(log);
  return accounts.told;
}

}  // namespace test
