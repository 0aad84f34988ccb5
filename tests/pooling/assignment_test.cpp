#include "routecast/core/random.hpp"
#include "routecast/pooling/priced_assigner.hpp"
#include "support/test.hpp"

#ifdef ROUTECAST_LINKS_CBC
#include "routecast/pooling/cbc_assigner.hpp"
#endif

namespace rc = routecast;

namespace {

/// Requests form a ring, and vehicles share the nearby ones. Some start with a required request.
rc::assignment_problem generate_assignment_problem(rc::random_engine& random, std::size_t vehicles,
                                                   std::size_t options) {
  rc::assignment_problem problem;
  const std::size_t requests = 2 * vehicles;
  for (std::size_t r = 0; r < requests; ++r)
    problem.refusal.push_back(random.chance(0.2) ? random.uniform(0, 8) : 60);
  for (std::size_t v = 0; v < vehicles; ++v) {
    problem.start.push_back(problem.add(v, random.uniform(), {}));
    if (random.chance(0.5)) {
      problem.start.back() =
          problem.add(v, random.uniform(2, 12), std::array{static_cast<std::uint32_t>(2 * v)});
      problem.refusal[2 * v] = rc::infinity;
    }
    for (std::size_t k = random.below(options); k > 0; --k) {
      std::vector<std::uint32_t> members;
      for (std::size_t size = random.between(1, 3); size > 0; --size) {
        const auto r = static_cast<std::uint32_t>((2 * v + random.below(10)) % requests);
        if (std::ranges::count(members, r) == 0) members.push_back(r);
      }
      problem.add(v, random.uniform(1, 6) * static_cast<double>(members.size()), members);
    }
  }
  return problem;
}

double find_min_total(const rc::assignment_problem& problem, rc::assignment& chosen) {
  if (chosen.size() == problem.start.size()) return problem.total(chosen);
  double min_total = rc::infinity;
  for (std::size_t option = 0; option < problem.options.size(); ++option) {
    if (problem.options[option].vehicle != chosen.size()) continue;
    chosen.push_back(option);
    min_total = std::min(min_total, find_min_total(problem, chosen));
    chosen.pop_back();
  }
  return min_total;
}

double find_min_total(const rc::assignment_problem& problem) {
  rc::assignment chosen;
  return find_min_total(problem, chosen);
}

}  // namespace

TEST_CASE("an assignment's total counts refusals, and is infinite if it is not feasible") {
  rc::assignment_problem problem{.refusal = {rc::infinity, 7}};
  const std::size_t first_serves = problem.add(0, 2, std::array{0U});
  const std::size_t first_idle = problem.add(0, 0, {});
  const std::size_t second_idle = problem.add(1, 1, {});
  const std::size_t second_serves_both = problem.add(1, 5, std::array{0U, 1U});
  problem.start = {first_serves, second_idle};
  CHECK(problem.total(problem.start) == 10);
  CHECK(problem.total({first_idle, second_idle}) == rc::infinity);
  CHECK(problem.total({first_serves, second_serves_both}) == rc::infinity);
  CHECK(problem.total({second_idle, first_serves}) == rc::infinity);
  CHECK(rc::priced_assigner{}(problem) == rc::assignment{first_idle, second_serves_both});
  CHECK(rc::priced_assigner{}({}).empty());
}

TEST_CASE("an assignment problem with an invalid field throws input_error") {
  rc::assignment_problem problem{.refusal = {5, 7}};
  problem.start = {problem.add(0, 0, {})};
  const auto check_error = [&](const std::string& cause) {
    CHECK_THROWS_WITH(rc::priced_assigner{}(problem), test::contains_substring(cause));
  };
  SECTION("cost") {
    problem.add(0, GENERATE(std::nan(""), -rc::infinity, +rc::infinity), std::array{0U});
    check_error("options[1].cost must be finite");
  }
  SECTION("refusal") {
    problem.refusal[1] = GENERATE(-rc::infinity, std::nan(""));
    check_error("refusal[1] must be > -infinity");
  }
  SECTION("vehicle") {
    problem.add(1, 1, {});
    check_error("options[1].vehicle must be < start.size(), got 1");
  }
  SECTION("unknown request") {
    problem.add(0, 1, std::array{2U});
    check_error("request must be < refusal.size(), got 2");
  }
  SECTION("repeated request") {
    problem.add(0, 1, std::array{1U, 1U});
    check_error("request 1 twice");
  }
  SECTION("members") {
    problem.options.push_back({.count = 1});
    check_error("exceeds members.size() = 0");
  }
  SECTION("start") {
    problem.refusal[0] = rc::infinity;
    check_error("start is not a feasible");
  }
}

TEST_CASE("the built-in assigner nearly always finds the optimum of brute force") {
  rc::random_engine random(1);
  int optimal = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const auto problem = generate_assignment_problem(random, random.between(1, 5), 7);
    const double total = problem.total(rc::priced_assigner{}(problem));
    REQUIRE(total <= problem.total(problem.start));
    optimal += total <= find_min_total(problem) + 1e-9 ? 1 : 0;
  }
  CHECK(optimal >= 485);
}

TEST_CASE("CBC finds the optimum, and the built-in assigner is within 3% of it on larger problems", "[cbc]") {
#ifdef ROUTECAST_LINKS_CBC
  rc::random_engine random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const auto problem = generate_assignment_problem(random, random.between(1, 5), 7);
    REQUIRE(problem.total(rc::cbc_assigner{}(problem)) == Approx(find_min_total(problem)));
  }
  double built_in = 0;
  double optimum = 0;
  for (int trial = 0; trial < 6; ++trial) {
    const auto problem = generate_assignment_problem(random, 30, 14);
    built_in += problem.total(rc::priced_assigner{}(problem));
    optimum += problem.total(rc::cbc_assigner{}(problem));
  }
  CHECK(optimum <= built_in + 1e-6);
  CHECK(built_in <= 1.03 * optimum);
#else
  FAIL("built without CBC");
#endif
}
