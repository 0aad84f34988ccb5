// Each limit of io/limits.hpp. CTest runs these a second time, with 1 GB of memory.
#include "routecast/io/plan_json.hpp"
#include "routecast/io/problem_json.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/io/tsppd.hpp"
#include "support/test.hpp"

namespace limits {

namespace rc = routecast;

std::string repeated(std::string_view part, std::size_t count) {
  std::string text(part);
  const std::size_t size = part.size() * count;
  while (text.size() < size) text.append(text, 0, size - text.size());
  return text;
}

/// The message of the `limit_error` that `read(input, "f")` throws.
std::string refusal(auto read, const std::string& input) {
  try {
    read(input, "f");
  } catch (const rc::limit_error& error) {
    return error.what();
  }
  return "no refusal";
}

TEST_CASE("a huge file and an endless stream are refused", "[limits]") {
  const test::temporary_directory directory;
  std::filesystem::resize_file(directory.write("huge", ""), rc::max_file_bytes + 1);
  CHECK_THROWS_WITH(rc::read_file(directory / "huge"),
                    test::contains_substring("huge: is larger than the limit of 1024 MiB"));
  if (std::filesystem::exists("/dev/zero"))
    CHECK_THROWS_WITH(rc::read_file("/dev/zero"),
                      test::contains_substring("limit of 256 MiB for a pipe or device"));
}

TEST_CASE("text is held to its limits before any line is read", "[limits]") {
  std::size_t seen = 0;
  const auto count = [&](std::string_view text, const std::string& source) {
    rc::for_each_line(text, source, [&](std::size_t number, std::string_view /*line*/) { seen = number; }, 3);
  };
  const std::string longest(rc::max_line_bytes, 'x');
  CHECK(refusal(count, "a\n" + longest + "x\n") == "f:2: the line is longer than the limit of 16 MiB");
  CHECK(refusal(count, "a\nb\nc\nd") == "f: has more lines than the limit of 3");
  CHECK(seen == 0);
  count("a\r\n" + longest + "\r\nc\r\n", "f");
  CHECK(seen == 3);
}

TEST_CASE("tables are held to their rows and columns", "[limits]") {
  const auto trips = [](std::string_view text, const std::string& source) { rc::read_trips(text, source); };
  const std::string header = "time,origin_lat,origin_lon,dest_lat,dest_lon\n";
  CHECK(refusal(trips, header + repeated("x\n", rc::max_trip_rows + 1)) ==
        "f: has more rows than the limit of 1000000");
  CHECK(refusal(trips, header + repeated("x,", rc::max_csv_columns)) ==
        "f:2: has more columns than the limit of 16384");
  const std::string stations = "lat,lon,kw,plugs\n" + repeated("45,5,22,1\n,,,\n", rc::max_sites);
  CHECK(rc::read_stations(stations, "f").size() == rc::max_sites);
  CHECK(refusal(rc::read_stations, stations + "45,5,22,1\n") == "f: has more rows than the limit of 10000");
}

TEST_CASE("counts in a benchmark file claim no memory", "[limits]") {
  CHECK(refusal(rc::read_benchmark, "1000000000 1 480 3 30\n") ==
        "f:1: 1000000000 vehicles are past the limit of 100000");
  CHECK(refusal(rc::read_benchmark, repeated("1 1 1\n", rc::max_benchmark_lines + 1)) ==
        "f: has more lines than the limit of 2000000");
  CHECK_THAT(refusal(rc::read_tsppd, "DIMENSION: 4004\n"),
             test::contains_substring("past the limit of 2000 orders"));
  CHECK_THROWS_WITH(
      rc::read_tsppd("DIMENSION: 2\nEDGE_WEIGHT_SECTION\n" + repeated("0\n", 99), "f"),
      test::contains_substring("f:11: EDGE_WEIGHT_SECTION has more weights than any matrix of 2 nodes"));

  const auto eadarp = [](std::size_t nodes, std::size_t vehicles, std::size_t depots) {
    std::string text = fmt::format("{} 1 1 1 1 1 100\n", vehicles);
    for (std::size_t id = 1; id <= nodes; ++id) text += fmt::format("{} 0 0 0 0 0 100\n", id);
    const std::string each = repeated("1 ", vehicles) + '\n';
    return text + "3\n4\n" + each + repeated("6 ", depots) + "\n7\n30\n" + repeated(each, 4) + "1\n1\n1 1\n";
  };
  CHECK(refusal(rc::read_benchmark, eadarp(5001, 1, 1) + "0\n") ==
        "f:5016: 5001 places in a matrix are past the limit of 5000");
  CHECK_THAT(refusal(rc::read_benchmark, eadarp(7, 5001, 5001)),
             test::contains_substring("pairs of a vehicle and an end"));
}

TEST_CASE("JSON is held to its limits before it is parsed", "[limits]") {
  const auto nested = [](std::size_t depth) { return repeated("[", depth) + repeated("]", depth); };
  const auto plan = [](std::string_view text, const std::string& source) {
    rc::plan_from_json(text, rc::node_labels{}, source);
  };
  CHECK(rc::parse_json(nested(32), "f").is_array());
  CHECK(refusal(plan, "\n" + nested(33)) ==
        "f: at line 2, column 33: is nested more levels deep than the limit of 32");
  CHECK_THAT(refusal(plan, R"({"objective": 0, "routes": )" + nested(1'000'000) + "}"),
             test::contains_substring("nested"));
  CHECK_THAT(refusal(plan, "[" + repeated("0,", rc::max_json_entries)),
             test::contains_substring("a list has more entries"));
  CHECK_THAT(refusal(plan, repeated("[" + repeated(",", 999) + "]", 30'001)),
             test::contains_substring("has more values"));
  for (const auto& [key, most] : rc::problem_list_limits) {
    CHECK_THAT(refusal(rc::problem_from_json, fmt::format("{{\"{}\": [{}0]}}", key, repeated("0,", most))),
               test::contains_substring(fmt::format("{} has more entries than the limit of {}", key, most)));
  }
}

TEST_CASE("punctuation in strings and comments counts toward no limit") {
  const std::string noise = repeated("[{:,", 40);
  const std::string text = fmt::format("{{\"a\\\"{0}\": \"\\\\\", /*/ {0}\" */ // {0}\"\r\"b\": 1}}", noise);
  CHECK(rc::parse_json(text, "f").at("b") == 1);
}

}  // namespace limits
