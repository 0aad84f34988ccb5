#include "problems.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/io/tsppd.hpp"

namespace {

std::string tsppd_text(std::string_view weights, std::string_view pairs = "+0 -0\n+1 -1\n") {
  return fmt::format(
      "NAME: tiny\nDIMENSION : 4\n{}NODE_COORD_SECTION\n+0 0 0\n-0 0 1\n+1 3 4\n-1 9 "
      "1\nPRECEDENCE_SECTION\n{}EOF\n",
      weights, pairs);
}

std::string listed_as(std::string_view format, std::string_view numbers) {
  return fmt::format("EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}\n", format,
                     numbers);
}

}  // namespace

TEST_CASE("every layout of TSPPD weights gives the same matrix") {
  const rc::matrix expected{{0, 1, 5, 9}, {1, 0, 4, 9}, {5, 4, 0, 7}, {9, 9, 7, 0}};
  for (const std::string& weights :
       {std::string("EDGE_WEIGHT_TYPE: EUC_2D\n"), listed_as("LOWER_DIAG_ROW", "0\n1 0\n5 4 0 9 9\n7 0"),
        listed_as("LOWER_ROW", "1 5 4 9 9 7"), listed_as("UPPER_ROW", "1 5 9 4 9 7"),
        listed_as("UPPER_DIAG_ROW", "0 1 5 9 0 4 9 0 7 0"),
        listed_as("FULL_MATRIX", "0 1 5 9 1 0 4 9 5 4 0 7 9 9 7 0")}) {
    CHECK(rc::looks_like_tsppd(tsppd_text(weights)));
    const auto instance = rc::read_tsppd(tsppd_text(weights), "a.tsp");
    for (std::size_t cell = 0; cell < 16; ++cell)
      REQUIRE(instance.times(cell / 4, cell % 4) == expected(cell / 4, cell % 4));
    CHECK(rc::exact_route(instance.orders, instance.times, {.start = instance.start, .end = instance.end})
              .cost == 21);
  }
  CHECK(!rc::looks_like_tsppd("2 16 480 3 30\n"));
  CHECK(!rc::looks_like_tsppd(R"({"dimensions": 2})"));
}

TEST_CASE("a faulty TSPPD file is refused with its line") {
  const auto refused = [](const std::string& text, const std::string& message) {
    CHECK_THROWS_WITH(rc::read_tsppd(text, "a.tsp"), test::contains_substring(message));
  };
  const std::string good = listed_as("LOWER_ROW", "1 5 4 9 9 7");
  refused(tsppd_text(listed_as("LOWER_ROW", "1 5 4 9 9")), "a.tsp:6: EDGE_WEIGHT_SECTION has 5 weights");
  refused(tsppd_text(listed_as("LOWER_ROW", "1 5 -4 9 9 7")), "a.tsp:6: the weight -4 is negative");
  refused(tsppd_text(listed_as("LOWER_ROW", "1 5 x 9 9 7")), "a.tsp:6: \"x\" is not a number");
  refused(tsppd_text("EDGE_WEIGHT_TYPE: GEO\n"), "a.tsp:3: EDGE_WEIGHT_TYPE");
  refused(tsppd_text(good, "+0 -0\n"), "node +1 is in no pair");
  refused(tsppd_text(good, "+1 -2\n"), "a.tsp:13: NODE_COORD_SECTION has no node -2");
  refused(tsppd_text(good, "+1 -1\n-1 +1\n"), "a.tsp:14: node -1 is paired twice");
  refused("DIMENSION: 4000000\n", "past the limit");
  const std::string whole = tsppd_text(good);
  for (std::size_t size = 0; size < whole.find("\nEOF"); ++size)
    CHECK_THROWS_AS(rc::read_tsppd(whole.substr(0, size), ""), rc::input_error);
}

TEST_CASE("sets are read by name, and a set that resumes is refused") {
  const auto file = rc::read_request_sets("DY;DX;OY;OX;Set\n4;3;2;1,5;a\n0;0;0;0;a\n\n1;1;1;1;b\n", "s.csv");
  CHECK(file.names == std::vector<std::string>{"a", "b"});
  CHECK(file.lines == std::vector<std::size_t>{2, 5});
  CHECK((file.sets[0].size() == 2 && file.sets[0][0].pickup == rc::point{1.5, 2} &&
         file.sets[0][0].dropoff == rc::point{3, 4}));
  CHECK_THROWS_WITH(rc::read_request_sets("set,ox,oy,dx,dy\na,0,0,0,0\nb,0,0,0,0\na,0,0,0,0\n", "s.csv"),
                    test::contains_substring("s.csv:4: set \"a\" began on line 2"));
  CHECK_THROWS_WITH(rc::read_request_sets("set,ox,oy,dx,dy\n,0,0,0,0\n", "s.csv"),
                    test::contains_substring("s.csv:2: set is empty"));
  CHECK_THROWS_WITH(rc::read_request_sets("set,ox,oy,dx,dy\na,1e200,0,0,0\n", "s.csv"),
                    test::contains_substring("past the limit"));
}

TEST_CASE("a row of totals never becomes a set") {
  const std::string sets = "set,ox,oy,dx,dy\na,1,2,3,4\nb,1,1,1,1\n";
  CHECK(rc::read_request_sets(sets + "Total,2,3,4,5\n", "s.csv").names.size() == 2);
  CHECK_THROWS_WITH(rc::read_request_sets(sets + "b Total,1,1,1,1\nc,0,0,0,0\n", "s.csv"),
                    test::contains_substring("s.csv:4: set \"b Total\" looks like a row of totals"));
  CHECK(rc::read_request_sets(sets + "Total,0,0,1,1\nTotal,1,1,2,2\n", "s.csv").sets.at(2).size() == 2);
}

TEST_CASE("set names stay text in a spreadsheet") {
  const std::vector<std::string> names{"=1+1", "a,\"b\"", "-3"};
  const std::vector estimates(3, rc::cost_estimate::exactly(0.5));
  CHECK(rc::write_cost_estimates(names, estimates) ==
        "set,cost,lower,upper,exact\n\"'=1+1\",0.5,0.5,0.5,1\n\"a,\"\"b\"\"\",0.5,0.5,0.5,1\n-3,0.5,0.5,0.5,"
        "1\n");
}
