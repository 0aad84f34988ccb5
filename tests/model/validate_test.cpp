#include "routecast/model/validate.hpp"

#include "routecast/metric/planar.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

TEST_CASE("a malformed problem is refused with the part and the cause") {
  const auto refusal = [](auto&& damage) -> std::string {
    test::problem problem = test::on_a_line();
    problem.requests = {test::trip(1, 2), test::trip(3, 4)};
    damage(problem);
    try {
      rc::validate(problem);
    } catch (const rc::input_error& error) {
      return error.what();
    }
    return "accepted";
  };
  CHECK(refusal([](auto&) {}) == "accepted");
  CHECK(refusal([](auto& p) { p.vehicles.clear(); }) == "problem: the fleet is empty");
  CHECK(refusal([](auto& p) { p.requests[1].pickup.window = {5, 3}; }) ==
        "request 1: pickup.window must have earliest <= latest, got [5, 3]");
  CHECK(refusal([](auto& p) { p.requests[0].dropoff.service = -1; }) ==
        "request 0: dropoff.service must be >= 0, got -1");
  CHECK(refusal([](auto& p) { p.requests[0].max_ride = std::nan(""); }) ==
        "request 0: max_ride must be a number, got nan");
  CHECK(refusal([](auto& p) { p.requests[0].pickup.place = 501; }) ==
        "request 0: pickup.place is not one of the metric's places");
  CHECK_THAT(refusal([](auto& p) { p.requests[0].load = {1, -1}; }),
             test::contains_substring("request 0: load[1] must be from 0 to 1000000000, got -1"));
  CHECK(refusal([](auto& p) { p.vehicles[0].end_depots = {0}; }) == "vehicle 0: there is no depot 0");
  CHECK_THAT(refusal([](auto& p) { p.vehicles[0].battery = {10, 1, 11}; }),
             test::contains_substring("battery.level must be <= battery.capacity (10), got 11"));
  CHECK_THAT(refusal([](auto& p) { p.vehicles[0].aboard = {{0, 0}, {0, 0}}; }),
             test::contains_substring("already aboard"));
  CHECK_THAT(refusal([](auto& p) { p.vehicles[0].aboard = {{0, 1}}; }),
             test::contains_substring("boards after"));
  CHECK_THAT(refusal([](auto& p) { p.vehicles[0].committed = {{rc::stop_kind::dropoff, 1}}; }),
             test::contains_substring("not aboard"));
  CHECK_THAT(refusal([](auto& p) { p.vehicles.resize(rc::max_vehicles + 1); }),
             test::contains_substring("at most"));
}

TEST_CASE("an error carries its entity, field and value, and the other entities that it names") {
  const auto get_details = [](const test::problem& problem) {
    try {
      rc::validate(problem);
    } catch (const rc::input_error& error) {
      return error.get_details();
    }
    return rc::error_details{};
  };
  test::problem problem = test::on_a_line();
  problem.requests = {test::trip(1, 2)};
  problem.vehicles.resize(12);
  problem.vehicles[11].breaks = {{{0, 5}, 1}, {{10, 20}, -5}};
  rc::error_details details = get_details(problem);
  CHECK(details.entity.value() == rc::vehicle_ref(11));
  CHECK(details.field == "breaks[1].duration");
  CHECK(details.value.value() == -5);
  CHECK(details.cause == "breaks[1].duration must be >= 0, got -5");

  problem.vehicles[11].breaks.clear();
  problem.vehicles[1].aboard = problem.vehicles[11].aboard = {{0, 0}};
  details = get_details(problem);
  const auto get_name = [](const rc::entity_ref& entity) { return fmt::format("<{}>", entity); };
  CHECK(rc::rename_entities(details.cause, details.related, get_name) ==
        "<request 0> is already aboard or committed to <vehicle 1>");
}

TEST_CASE("a coordinate that is not finite is refused") {
  const double bad = GENERATE(std::nan(""), rc::infinity);
  const rc::problem<rc::euclidean> problem{.requests = {{{{0, 0}}, {{bad, 0}}}}, .vehicles = {{}}};
  CHECK_THROWS_WITH(rc::validate(problem),
                    test::contains_substring("request 0: dropoff.place is not a valid place"));
}

TEST_CASE("a speed below zero is refused") {
  const rc::problem<rc::great_circle> problem{{-17}, {{{{45, 5}}, {{45, 6}}}}, {{}}};
  CHECK_THROWS_WITH(
      rc::validate(problem),
      test::contains_substring("request 0: the travel time from pickup.place to dropoff.place must be >= 0"));
}
