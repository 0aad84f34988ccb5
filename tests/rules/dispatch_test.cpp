#include "routecast/dispatch.hpp"
#include "recipe_rules.hpp"
#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "routecast/pooling.hpp"
#include "support/random_events.hpp"
#include "support/test.hpp"

namespace live_rules {

/// Returns the rules of order that the driven routes violate, other than on vehicles for which that was
/// reported.
std::string find_unreported_violations(const test::rule_data& data, const rc::run_log<std::size_t>& log) {
  std::set<rc::request_id> absent;
  std::set<rc::vehicle_id> reported;
  for (const rc::notice& notice : log.notices) {
    if (notice.kind == rc::notice_kind::no_show || notice.kind == rc::notice_kind::cancelled)
      absent.insert(notice.request);
    if (notice.kind == rc::notice_kind::rule_violated) reported.insert(notice.vehicle);
  }
  std::string names;
  for (rc::vehicle_id v = 0; v < log.vehicles.size(); ++v) {
    std::vector<std::vector<rc::stop>> shifts;
    for (const auto& driven : log.vehicles[v]) {
      if (driven.stop.kind == rc::stop_kind::start) shifts.emplace_back();
      if (rc::serves_rider(driven.stop) && !absent.contains(driven.stop.id))
        shifts.back().push_back(driven.stop);
    }
    for (const auto& stops : shifts) names += reported.contains(v) ? "" : data.find_violations(v, stops);
  }
  return names;
}

TEST_CASE("under every policy, random disruptions leave no violation of a rule") {
  test::rule_data data{
      .rear_loaded_vehicles = {0, 1, 2, 4, 5}, .max_stops = 16, .overtime_after = 150, .overtime_rate = 0.5};
  for (rc::request_id r = 0; r < 100; r += 3) data.separate_pairs.emplace_back(r, r + 1);
  const auto check_policy = [&](const auto& policy) {
    std::size_t delivered_count = 0;
    std::string violations_without_rules;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const auto run = [&](const test::rule_data& enforced) {
        test::random_events<rc::matrix> source(seed);
        auto live = seed % 2 == 0 ? rc::dispatcher(source.setting, policy, enforced.make_rules())
                                  : rc::dispatcher(source.setting, rc::plan{}, policy, enforced.make_rules());
        rc::run_log<std::size_t> log;
        auto notice_counts = test::survive(source, std::move(live), policy, 130, &log);
        // Taking a rider out of a route cannot violate any of these rules.
        CHECK(notice_counts[rc::notice_kind::rule_violated] == 0);
        delivered_count += notice_counts[rc::notice_kind::delivered];
        return find_unreported_violations(data, log);
      };
      INFO("seed " << seed);
      CHECK(run(data) == "");
      violations_without_rules += run({});
    }
    CHECK(delivered_count > 200);
    for (const char* name : {"lifo", "pair", "limit"})
      CHECK_THAT(violations_without_rules, test::contains_substring(name));
  };
  SECTION("greedy") { check_policy(rc::greedy_policy{}); }
  SECTION("random") { check_policy(rc::random_policy({.iterations = 10})); }
  SECTION("alns") { check_policy(rc::alns_policy({.iterations = 10})); }
  SECTION("plns") { check_policy(rc::plns_policy({.iterations = 10})); }
  SECTION("rate") { check_policy(rc::rate_policy({.iterations = 10})); }
  SECTION("lookahead") { check_policy(rc::lookahead_policy<rc::matrix>({.iterations = 10})); }
  SECTION("batch") { check_policy(rc::batch_policy<rc::matrix>({.interval = 4})); }
}

TEST_CASE(
    "a cost steers a booking to another vehicle, and counts the time that a vehicle has already worked") {
  test::problem setting = test::on_a_line();
  setting.vehicles = {{.start = 0}, {.start = 120, .shift = {90}}};
  const auto get_second_vehicle = [&](const auto& policy, double overtime_rate) {
    rc::dispatcher live(setting, policy,
                        test::rule_data{.overtime_after = 105, .overtime_rate = overtime_rate}.make_rules());
    live.book(test::trip(0, 100));
    live.advance_to(101);
    live.book(test::trip(102, 130));
    const auto stops = live.finish();
    return std::ranges::find_if(
               stops, [](const auto& driven) { return rc::serves_rider(driven.stop) && driven.stop.id == 1; })
        ->vehicle;
  };
  const auto check_policy = [&](const auto& policy) {
    CHECK(get_second_vehicle(policy, 0) == 0);
    CHECK(get_second_vehicle(policy, 5) == 1);
  };
  check_policy(rc::greedy_policy{});
  check_policy(rc::batch_policy<rc::matrix>({.interval = 1}));
}

TEST_CASE("after a delay, a timed constraint is kept if another vehicle can help, and otherwise reported") {
  test::problem setting = test::on_a_line();
  const bool has_spare_vehicle = GENERATE(true, false);
  if (has_spare_vehicle) setting.vehicles.push_back({.start = 40});
  rc::dispatcher live(setting, rc::greedy_policy{}, test::rule_data{.latest_end = 50}.make_rules());
  REQUIRE(live.book(test::trip(10, 20)).accepted);
  const auto notices = live.handle(1, rc::delay{0, 100}).notices;
  CHECK(notices.back().kind == (has_spare_vehicle ? rc::notice_kind::moved : rc::notice_kind::rule_violated));
  CHECK(notices.back().rule == (has_spare_vehicle ? rc::none : 4));
  CHECK(live.finish().back().stop.begin == (has_spare_vehicle ? 41 : 120));
}

TEST_CASE("a dispatcher refuses a plan that violates its rules") {
  test::problem day = test::on_a_line();
  day.requests = {test::trip(1, 5), test::trip(2, 9)};
  const rc::plan plan = rc::solve(day, test::rule_data{}.make_rules());
  CHECK_THROWS_WITH(
      rc::dispatcher(day, plan, rc::greedy_policy{}, test::rule_data{.max_stops = 2}.make_rules()),
      test::contains_substring("violates rules[2]"));
}

}  // namespace live_rules
