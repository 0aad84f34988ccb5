#include "routecast/pooling.hpp"
#include "support/problems.hpp"
#include "support/stored_states.hpp"
#include "support/test.hpp"

TEST_CASE("the batch state that version 1 stored serves the same riders at the same times") {
  const rc::batch_policy<rc::euclidean> policy({.interval = 4}, {rc::screen_kind::learned});
  CHECK(test::replay_stored_state("v1/state_batch", policy) == test::read_expected_result("v1/state_batch"));
}
