// The fuzz targets of the text formats on their seeds, and the inputs that have shown up faults.
#include "fuzz/replay.hpp"
#include "fuzz/samples.hpp"
#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/problem_json.hpp"
#include "routecast/io/trips_csv.hpp"

TEST_CASE("the text readers take their seeds, and survive damaged copies") {
  fuzz::replay(fuzz::text_targets());
}

TEST_CASE("an offset from UTC that has a sign and no hours is refused") {
  for (const std::string& offset : std::vector<std::string>{"-", "-:00+00:00", "--1", "-1x00", "+"}) {
    CHECK_THROWS_WITH(rc::read_trips("1\t2030-01-07T06:00" + offset + "\t45.1\t5.1\n", "f"),
                      test::contains_substring("a zone that is not understood"));
  }
}

TEST_CASE("a plan that passes over an unknown request from its warm start can be written") {
  const auto file = rc::problem_from_json(fuzz::sample::problem_with_coordinates(), "f");
  const rc::plan plan = rc::plan_from_json(
      R"({"version": 1, "objective": 0, "routes": [], "rejected_from_warm_start": ["gone", "B"]})", file,
      "f");
  CHECK_THAT(rc::plan_to_json(plan, file), test::contains_substring(R"("rejected_from_warm_start": ["B"])"));
}

TEST_CASE("a name with a zero in it is written whole") {
  const auto file = rc::problem_from_json(R"({"version": 1, "km_per_hour": 9, "load_kinds": ["a", "a\u0000b"],
      "vehicles": [{"id": 1, "start": {"lat": 1, "lon": 2}, "capacity": {"a\u0000b": 3}}]})",
                                          "f");
  CHECK(rc::problem_from_json(rc::problem_to_json(file), "f").problem.vehicles[0].capacity == rc::load(0, 3));
}
