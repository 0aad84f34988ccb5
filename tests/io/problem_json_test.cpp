#include "routecast/io/problem_json.hpp"

#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/text_file.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace {

const std::string& every_key() {
  static const std::string text = rc::read_file(ROUTECAST_SOURCE_DIR "/tests/io/every_key.json");
  return text;
}

/// The message for that problem with one value replaced.
std::string complaint_about(const std::string& pointer, const std::string& value) {
  auto json = nlohmann::json::parse(every_key());
  json[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(value);
  try {
    rc::problem_from_json(json.dump(), "p.json");
  } catch (const rc::input_error& error) {
    return error.what();
  }
  return "";
}

void check_meaning_of_every_key(const rc::problem_file& file) {
  const auto& problem = file.problem;
  CHECK((file.name == "Every key" && file.time_zero == "2030-01-07T00:00"));
  CHECK((problem.weights.driving == 0.75 && problem.weights.excess_ride == 0.25 &&
         problem.weights.fewest_vehicles));
  CHECK((problem.travel(0, 1) == 10 && problem.travel(1, 0) == 12 && problem.travel(1, 3) == rc::infinity));
  CHECK((file.positions[0] == rc::lat_lon(45, 5) && !file.positions[3]));
  const auto& depot = problem.depots.at(0);
  CHECK((depot.place == 0 && depot.window == rc::time_window{0, 1300} && depot.max_vehicles == 2));
  const auto& station = problem.stations.at(0);
  CHECK((station.place == 2 && station.rate == 0.5 && station.plugs == 1 && station.service == 2));
  CHECK((station.window == rc::time_window{300, rc::infinity} && station.max_visits == 5));

  const auto& van = problem.vehicles.at(0);
  CHECK((van.capacity == rc::load(4, 1, 2) && van.skills == 1 && van.shift == rc::time_window{480, 960}));
  CHECK(
      (van.max_duration == 470 && van.latest_start == 500 && van.fixed_cost == 30 && van.drives_when_unused));
  CHECK((van.end_depots == std::vector<std::size_t>{0} &&
         van.breaks == std::vector<rc::driver_break>{{{660, 720}, 30}}));
  CHECK(van.battery == rc::battery{40, 0.25, 15, 8, 0.125, true, 4});
  const auto& current_leg = problem.vehicles.at(1);
  CHECK((current_leg.locked && current_leg.start == 1 && current_leg.capacity == rc::load(3) &&
         !current_leg.battery.limited()));
  CHECK((current_leg.aboard.at(0).request == 2 && current_leg.aboard.at(0).boarded == 475));
  CHECK((current_leg.committed.at(0).kind == rc::stop_kind::dropoff &&
         current_leg.committed.at(0).request == 2));

  const auto& chair = problem.requests.at(0);
  CHECK((chair.load == rc::load(0, 1) && chair.needs == 1 && chair.priority == 3 && chair.locked_to == 0));
  CHECK((chair.pickup.window == rc::time_window{545, 550} && chair.pickup.service == 5));
  CHECK(chair.max_ride == 1.5 * 8 + 4);
  const auto& standby = problem.requests.at(1);
  CHECK((standby.penalty == 80 && standby.pickup.window == rc::time_window{800, 800} &&
         standby.load == rc::load(1)));
  CHECK(standby.max_ride == 8 + 6 + 10);  // by way of the clinic, since the direct drive is missing
  CHECK((file.requests[2] == "17" && problem.requests.at(2).max_ride == 40));
}

}  // namespace

TEST_CASE("every key of a JSON problem is read, and written so that it reads the same") {
  const rc::problem_file file = rc::problem_from_json(every_key(), "p.json");
  check_meaning_of_every_key(file);
  check_meaning_of_every_key(rc::problem_from_json(rc::problem_to_json(file), "p.json"));
}

TEST_CASE("a JSON problem reads the same with a byte-order mark, a comment and other line ends") {
  for (const std::string& line_end : std::vector<std::string>{"\r\n", "\r", "\n\n\t"}) {
    std::string text = "\xEF\xBB\xBF// Monday" + line_end;
    for (const char letter : every_key()) text += letter == '\n' ? line_end : std::string(1, letter);
    CHECK(rc::looks_like_json(text));
    check_meaning_of_every_key(rc::problem_from_json(text, "p.json"));
  }
}

TEST_CASE("coordinates give great-circle times, and a new place reaches every copy of the map") {
  rc::problem_file file = rc::problem_from_json(
      R"({"version": 1, "km_per_hour": 60, "vehicles": [{"id": 1, "start": {"lat": 0, "lon": 10}, "capacity": 1}]})",
      "p");
  const rc::matrix copy = file.problem.travel;
  const auto booking = nlohmann::json::parse(
      R"({"pickup": {"place": {"lat": 0.0, "lon": 1e1}}, "dropoff": {"place": {"lat": 1, "lon": 10}}})");
  const auto request = rc::read_request({booking, "line 1"}, file);
  CHECK(request.pickup.place == file.problem.vehicles[0].start);
  CHECK(copy(request.pickup.place, request.dropoff.place) == Approx(111.195));
  CHECK(rc::problem_from_json(rc::problem_to_json(file), "p").positions == file.positions);
}

TEST_CASE("a fault in a JSON problem is named with its file and place") {
  const std::vector<std::array<std::string, 3>> faults{
      {"/version", "2", "p.json: version: is 2, and this release reads routecast-problem up to version 1"},
      {"/format", R"("routecast-plan")", R"(p.json: is of the format "routecast-plan")"},
      {"/vehicels", "[]", R"(p.json: has the unknown key "vehicels"; the keys here are)"},
      {"/requests/0/pickup/windows", "1",
       R"(requests[0].pickup (id "chair"): has the unknown key "windows")"},
      {"/requests/0/pickup/place", R"("moon")",
       R"(requests[0].pickup.place (id "chair"): there is no place "moon")"},
      {"/requests/0/pickup/place", R"({"lat": 1, "lon": 2})", "since the problem has a matrix"},
      {"/requests/0/pickup/service", R"("5")", R"(pickup.service (id "chair"): must be a number, not "5")"},
      {"/requests/0/pickup/promised", "100", "leaves no time within the window"},
      {"/requests/0/dropoff/window", "[9, 8]",
       R"(requests[0] (id "chair"): dropoff.window must have earliest <= latest, got [9, 8])"},
      {"/requests/0/dropoff/window", "[9]", "must be [earliest, latest]"},
      {"/requests/0/dropoff", "null", R"(requests[0] (id "chair"): has no "dropoff")"},
      {"/requests/0/load", R"({"prams": 1})", "the load_kinds are seats, wheelchairs, bags"},
      {"/requests/0/load", "1.5", "must be a whole number"},
      {"/requests/0/penalty", "1", "priority must be 0 for a request with a penalty"},
      {"/requests/1/id", R"("chair")", R"(requests[1] (id "chair"): has the same id as requests[0])"},
      {"/requests/2/locked_to", R"("ev")",
       R"(p.json: vehicle "taxi": request "17" is locked to vehicle "ev")"},
      {"/requests/2/needs", R"(["lift"])", R"(skills lacks one that request "17" needs)"},
      {"/vehicles/0/breaks/0/window", "[940, 950]",
       R"(vehicles[0] (id "ev"): breaks[0] with window [940, 950] does not fit)"},
      {"/vehicles/0/battery/reserve", "16", "battery.reserve must be <= battery.level"},
      {"/vehicles", "[]", "there is no vehicle"},
      {"/stations/0/rate", "-1", R"(p.json: station "charger": rate must be >= 0, got -1)"},
      {"/places/0/lat", "122", "are lat and lon swapped?"},
      {"/matrix/2", "[1, 2]", "matrix[2]: has 2 times, for 4 places"},
      {"/matrix/2/1", "-1", "matrix[2][1]: is negative; write null"},
      {"/matrix/2/2", "1", "matrix[2][2]: must be 0"},
      {"/km_per_hour", "30", "must have either"}};
  for (const auto& [pointer, value, message] : faults)
    CHECK_THAT(complaint_about(pointer, value), test::contains_substring(message));
}

TEST_CASE("JSON that is broken, repeats a key or is too deep is refused") {
  CHECK_THROWS_WITH(rc::parse_json("{\n\"a\": 1,\n}", "p"),
                    test::contains_substring("p: parse error at line 3"));
  CHECK_THROWS_WITH(rc::parse_json(R"({"a": [{}, {"b": 1, "b": 2}]})", "p"), "p: a[1].b: is given twice");
  CHECK_THROWS_WITH(rc::parse_json("[1e999]", "p"), test::contains_substring("p: number overflow"));
  CHECK_THROWS_AS(rc::parse_json(std::string(1'000'000, '['), "p"), rc::limit_error);
}

TEST_CASE("a plan with ids reads back as it was written") {
  using enum rc::stop_kind;
  const rc::problem_file file = rc::problem_from_json(every_key(), "p.json");
  const rc::plan plan{1.0 / 3,
                      {{0,
                        {{start, 0, 480, 2.5},
                         {charge, 0, 500, 0.1},
                         {pickup, 0, 545},
                         {dropoff, 0, 558},
                         {rest, 0, 660},
                         {end, 0, 700}}}},
                      {{1, rc::obstacle::driver_break}, {2, rc::obstacle::too_costly}},
                      {1}};
  std::string text = rc::plan_to_json(plan, file);
  CHECK(rc::plan_from_json(text, file, "plan") == plan);
  text.replace(text.find("\"chair\""), 7, "\"stool\"");
  CHECK(rc::plan_from_json(text, file, "plan").routes[0].stops[2].id == rc::none);
  text.replace(text.find("\"begin\""), 7, "\"start\"");
  CHECK_THROWS_WITH(rc::plan_from_json(text, file, "plan"),
                    test::contains_substring("plan: routes[0].stops[0]: has the unknown key"));
}
