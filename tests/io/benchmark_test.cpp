#include "routecast/io/plan_json.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/text_file.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

const std::string cordeau = "2 1 480 3 30\n0 0 0 0 0 0 480\n1 3 4 2 1 0 100\n2 3 8 2 -1 20 35\n";
const std::string li_lim = "2\t200\t0\n0 0 0 0 0 900 0 0 0\n1 3 8 -10 0 90 5 2 0\n2 3 4 10 0 50 5 0 1\n";
const std::string eadarp =
    "1 1 1 1 1 2 100\n1 3 4 1 1 0 100\n2 3 8 1 -1 20 35\n3 0 0 0 0 0 100\n4 0 0 0 0 0 100\n5 0 0 0 0 0 100\n"
    "6 0 0 0 0 0 100\n7 1 1 0 0 0 100\n3\n4\n5\n6\n7\n30\n3\n9\n10\n0.5\n0.25\n0.1\n0.75 0.25\n";

rc::benchmark<rc::euclidean> read_planar(const std::string& text) {
  return std::get<0>(rc::read_benchmark(text, "f"));
}

std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("a Cordeau file reads the same in each of its published spellings") {
  const auto text = GENERATE_REF(as<std::string>{}, cordeau, with(cordeau, "2 1", "2 2"),
                                 cordeau + "3 0 0 0 0 0 480\r\n\r\n",
                                 "\xEF\xBB\xBF"
                                 "a title\n" +
                                     cordeau);
  const auto [problem, labels] = read_planar(text);
  REQUIRE(problem.requests.size() == 1);
  CHECK(problem.requests[0].dropoff.window == rc::time_window{20, 35});
  CHECK(problem.requests[0].max_ride == 30);
  REQUIRE(problem.vehicles.size() == 2);
  CHECK(problem.vehicles[1].max_duration == 480);
}

TEST_CASE("a benchmark file reads the same with other separators, a title and comments") {
  std::string text = "2 vans, one request\n" + with(cordeau, "1 3 4", "# requests\n1 3 4") + "EOF\n";
  std::ranges::replace(text, ' ', GENERATE(' ', ',', ';', '\t'));
  CHECK(read_planar(text).problem.requests.at(0).dropoff.window == rc::time_window{20, 35});
  CHECK_THROWS_WITH(read_planar(with(cordeau, "3 4", "3,5 4")),
                    test::contains_substring("with a decimal point"));
}

TEST_CASE("a Li & Lim file pairs nodes by their own columns, and ignores the speed") {
  const auto [problem, labels] = read_planar(li_lim);
  CHECK(labels.pickups == std::vector<std::int64_t>{2});
  CHECK(problem.requests[0].load == 10);
  CHECK(problem.weights.fewest_vehicles);
}

TEST_CASE("an e-ADARP file gives batteries, station limits and doubled matrix times") {
  const auto [problem, labels] = read_planar(eadarp);
  CHECK(problem.vehicles[0].battery == rc::battery{10, 0.1, 9, 5});
  CHECK(problem.stations[0].max_visits == 2);
  std::string matrix;
  for (int from = 0; from < 7; ++from) {
    for (int to = 0; to < 7; ++to)
      matrix += fmt::format("{}{}", from == to ? 0 : from + 1, to == 6 ? '\n' : ' ');
  }
  CHECK(std::get<1>(rc::read_benchmark(eadarp + matrix, "f")).problem.travel(2, 0) == 6);
  CHECK_THROWS_WITH(rc::read_benchmark(eadarp + matrix.substr(0, 42), "f"),
                    test::contains_substring("cut short"));
}

TEST_CASE("a bad benchmark file is refused with its line and the cause") {
  const auto [text, message] = GENERATE_REF(table<std::string, std::string>({
      {"", "f: has no line of numbers"},
      {"1 2\n", "f:1: a header has 7 numbers"},
      {with(cordeau, "2 1", "nan 1"), "f:1: \"nan\" is not a finite number"},
      {with(cordeau, "2 1", "0 1"), "f:1: the fleet is empty"},
      {with(cordeau, "3 4", "nan 4"), "f:3: \"nan\" is not a finite number"},
      {with(cordeau, "20 35", "35 20"), "f:4: the window [35, 20] closes before it opens"},
      {with(cordeau, "20 35", "-20 35"), "f:4: the earliest time is negative"},
      {with(cordeau, "2 3 8", "1 3 8"), "f:4: duplicate id 1, first used on line 3"},
      {with(cordeau, "2 -1", "2 -2"), "f:4: load -2 does not undo"},
      {with(li_lim, "5 0 1", "5 0 7"), "f:3: node 2 does not name this node"},
      {with(eadarp, "6\n7\n30", "5\n7\n30"), "duplicate id 5"},
      {with(eadarp, "\n9\n", "\n11\n"), "f:16: battery level 11 is above"},
  }));
  CHECK_THROWS_WITH(rc::read_benchmark(text, "f"), test::contains_substring(message));
}

TEST_CASE("a file cut after any line is refused") {
  for (const std::string& text : {cordeau, eadarp, li_lim}) {
    for (std::size_t end = text.find('\n'); end + 1 < text.size(); end = text.find('\n', end + 1)) {
      INFO(text.substr(0, end));
      CHECK_THROWS_AS(rc::read_benchmark(text.substr(0, end), "f"), rc::input_error);
    }
  }
}

TEST_CASE("a file in degrees that is cut just before its matrix is not read as planar", "[shared]") {
  const std::string text = rc::read_file(test::shared("data/eadarp/u/u2-16-0.1.txt"));
  const std::size_t matrix = text.find('\n', text.find("0.75 0.25"));
  CHECK_THROWS_WITH(rc::read_benchmark(text.substr(0, matrix), "f"),
                    test::contains_substring("no matrix follows"));
}

TEST_CASE("a plan survives JSON to the last bit") {
  using enum rc::stop_kind;
  const auto [problem, labels] = read_planar(eadarp);
  const rc::plan plan{
      1.0 / 3,
      {{0, {{start, 0, 0.1}, {charge, 0, 1e-9, 2.0 / 7}, {pickup, 0, 5}, {dropoff, 0, 20}, {end, 0, 30}}}},
      {{0}}};
  CHECK(rc::plan_from_json(rc::plan_to_json(plan, labels), labels, "p") == plan);
  CHECK_THROWS_WITH(rc::plan_from_json("{\n\"objective\": 1,", labels, "p"),
                    test::contains_substring("p: parse error at line 2"));
  CHECK_THROWS_WITH(
      rc::plan_from_json(R"({"objective": 1, "routes": [{"vehicle": 0, "stops": [{"node": 5}]}]})", labels,
                         "p"),
      test::contains_substring("p: routes[0].stops[0]: has no \"begin\""));
  CHECK_THROWS_WITH(rc::plan_from_json(R"({"version": 2})", labels, "p"),
                    test::contains_substring("up to version 1"));
}
