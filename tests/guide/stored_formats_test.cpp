#include "routecast/dispatch.hpp"
#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "support/problems.hpp"
#include "support/stored_models.hpp"
#include "support/test.hpp"

TEST_CASE("the states that version 1 stored serve the same riders at the same times") {
  const auto check_state = [](const std::string& name, const auto& policy) {
    CHECK(test::replay_stored_state(name, policy) == test::read_expected_result(name));
  };
  check_state("v1/state_greedy", rc::greedy_policy{});
  check_state("v1/state_random", rc::random_policy({.iterations = 10}));
  check_state("v1/state_alns", rc::alns_policy({.iterations = 10}));
  check_state("v1/state_plns", rc::plns_policy({.iterations = 10}));
  check_state("v1/state_rate", rc::rate_policy({.iterations = 10}));
  check_state("v1/state_lookahead", rc::lookahead_policy<rc::euclidean>({.iterations = 10}));
}

TEST_CASE("the models and labels that version 1 stored give the same numbers") {
  CHECK(test::describe_regressors("v1/regressors") == test::read_expected_result("v1/regressors"));
  CHECK(test::describe_selector("v1/selector") == test::read_expected_result("v1/selector"));
  CHECK(test::describe_rates("v1/rates") == test::read_expected_result("v1/rates"));
  CHECK(test::describe_lookahead("v1/lookahead") == test::read_expected_result("v1/lookahead"));
  CHECK(test::describe_labels("v1/labels") == test::read_expected_result("v1/labels"));
}
