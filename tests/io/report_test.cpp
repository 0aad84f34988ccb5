#include "routecast/io/report.hpp"

#include "routecast/dispatch/greedy_policy.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/model/check.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

TEST_CASE("a schedule follows the battery through a charge and a break in mid-leg") {
  using enum rc::stop_kind;
  rc::problem<rc::euclidean> problem;
  problem.requests.push_back({.pickup = {{40, 0}, {50, 90}, 1}, .dropoff = {{60, 0}}, .load = 2});
  problem.requests.push_back({.pickup = {{900, 0}, {0, 1}}});
  problem.stations.push_back({.place = {10, 0}, .rate = 2});
  problem.vehicles.resize(2);
  problem.vehicles[1].battery = {.capacity = 100, .drain = 1, .level = 20};
  problem.vehicles[1].breaks.push_back({{45, 45}, 5});
  const rc::plan plan{
      60,
      {{1, {{start, 1, 0}, {charge, 0, 10, 25}, {rest, 0, 45}, {pickup, 0, 70}, {dropoff, 0, 91}}}},
      {{1, rc::obstacle::time_window}}};
  REQUIRE(rc::check(problem, plan).valid());

  const test::temporary_directory directory;
  rc::report_data report = rc::report_of(problem, plan, {.requests = {"=1+1"}, .vehicles = {"A", "B"}});
  report.clock = rc::wall_clock{.seconds_per_unit = 60, .start = 8 * 3600};
  rc::write_file(directory / "day.html", rc::report_to_html(report));
  rc::write_file(directory / "drivers.csv", rc::schedules_to_csv(report));

  CHECK(rc::read_file(directory / "drivers.csv") ==
        "vehicle,stop,kind,request,load,place,x,y,set_off_by,begin,end,earliest,latest,aboard,battery_"
        "percent,zone\n"
        "B,0,start,,,,0,0,,08:00:00,08:00:00,,,0,20.0,\n"
        "B,1,charge,,,station 0,10,0,08:00:00,08:10:00,08:35:00,,,0,60.0,\n"
        "B,2,break,,,,,,08:35:00,08:45:00,08:50:00,08:45:00,08:45:00,0,50.0,\n"
        "B,3,pickup,\"'=1+1\",2,,40,0,08:50:00,09:10:00,09:11:00,08:50:00,09:30:00,1,30.0,\n"
        "B,4,dropoff,\"'=1+1\",2,,60,0,09:11:00,09:31:00,09:31:00,,,0,10.0,\n");
  CHECK((report.requests[0].waits && report.requests[0].ready == 50));
  CHECK(report.requests[1].refusal == describe(rc::obstacle::time_window));
}

TEST_CASE("a run's report accounts for riders through a breakdown, a relief van and withdrawals") {
  rc::scenario<rc::euclidean> day;
  day.setting.vehicles.push_back({.capacity = 3});
  for (const double from : {0, 0, 30}) day.bookings.push_back({0, {{{from, 0}}, {{50, 0}}}});
  day.bookings.push_back({0, {.load = 9}});
  const std::vector<rc::timed_event<rc::point>> events{{1, rc::cancellation{2}},
                                                       {2, rc::no_show{1}},
                                                       {3, rc::vehicle_joins<rc::point>{{.start = {-20, 0}}}},
                                                       {10, rc::breakdown<rc::point>{0, rc::point{4, 0}}}};
  const auto log = rc::simulate(day, events, rc::greedy_policy{});
  REQUIRE(log.rejected.empty());
  const rc::report_data report = rc::report_of(day, events, log);
  std::vector<std::string> refusals(4);
  std::ranges::transform(report.requests, refusals.begin(), &rc::report_request::refusal);
  CHECK(refusals == std::vector<std::string>{"", "the rider was not there", "it was cancelled",
                                             std::string(describe(rc::obstacle::capacity))});
  CHECK(report.notes.at(0) == "Vehicle 0 went out of service.");
  CHECK(report.vehicles.at(0).stops.back().aboard == 0);
  const auto& relief = report.vehicles.at(1).stops;
  const auto fetch = std::ranges::find(relief, rc::stop_kind::pickup, &rc::report_stop::kind);
  REQUIRE(fetch != relief.end());
  CHECK((report.places[fetch->place].at.x == 4 && fetch->begin == 34 && fetch->aboard == 1));
  CHECK_THROWS_WITH(rc::report_of(day, log), test::contains_substring("its events too"));
}

TEST_CASE("a ride to an appointment has no wait") {
  rc::problem<rc::euclidean> problem;
  problem.requests.push_back({.pickup = {{}, {0, 1440}}, .dropoff = {{5, 0}, {400, 415}}, .max_ride = 30});
  const rc::report_request shown = rc::report_of(problem, {}).requests.at(0);
  CHECK((!shown.waits && shown.ready == 370));
}

TEST_CASE("no name adds markup to the page, whatever its bytes") {
  const auto markup = [](const std::string& name) {
    const rc::report_data report{.title = name,
                                 .subtitle = name,
                                 .notes = {name},
                                 .places = {{name}},
                                 .requests = {{.name = name, .load = name, .refusal = name}},
                                 .vehicles = {{name}}};
    return std::ranges::count(rc::report_to_html(report), '<');
  };
  CHECK(markup("</script><!--<script>\xFF\"") == markup("plain"));
  CHECK_THROWS_AS(rc::require_reportable(rc::max_report_requests + 1), rc::limit_error);
}

TEST_CASE("a matrix with holes is sketched close to the places that it came from") {
  rc::random_engine random(GENERATE(1U, 2U, 3U));
  constexpr std::size_t count = 120;
  std::vector<rc::point> truth(count);
  for (rc::point& at : truth) at = {random.uniform(0, 3000), random.uniform(0, 1000)};
  std::vector<double> times;
  for (const rc::point& from : truth) {
    for (const rc::point& to : truth)
      times.push_back(random.chance(0.3) ? rc::infinity : rc::euclidean{}(from, to));
  }
  rc::problem problem{rc::matrix(count, times)};
  for (std::size_t p = 0; p < count; p += 2) problem.requests.push_back({.pickup = {p}, .dropoff = {p + 1}});
  const rc::report_data report = rc::report_of(problem, {});
  REQUIRE(report.map == rc::map_kind::sketch);
  double worst = 0;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double drawn = rc::euclidean{}(report.places[a].at, report.places[b].at);
      worst = std::max(worst, std::abs(drawn - rc::euclidean{}(truth[a], truth[b])));
    }
  }
  CHECK(worst < 30);
}

TEST_CASE("a clock starts at a problem's time_zero, and any other text is an error") {
  const auto later = [](const std::string& zero) {
    const auto clock = rc::wall_clock::starting_at(zero);
    return clock ? clock->text(90) : "none";
  };
  CHECK(later("") == "01:30:00");
  CHECK(later("6:30") == "08:00:00");
  CHECK(later("2028-02-28") == "2028-02-28 01:30:00");
  CHECK(later("2028-02-28T23:00:00") == "2028-02-29 00:30:00");
  CHECK(later("6:30 pm") == "20:00:00");
  CHECK(later("2028-02-28T06:30:15Z") == "2028-02-28 08:00:15");
  CHECK(later("28 Feb 2028 06:30:15.000 -08:00") == "2028-02-28 08:00:15");
  CHECK(rc::wall_clock::starting_at("2028-02-28T06:30:15Z").value_or(rc::wall_clock{}).zone == "UTC");
  for (const char* words : {"dawn", "2027-02-29", "25:00", "03/01/2028", "06:30 PST", "T"}) {
    CHECK(later(words) == "none");
    CHECK_THROWS_WITH(rc::report_of(rc::problem_file{.time_zero = words}, {}),
                      test::contains_substring(fmt::format("time_zero \"{}\" is not", words)));
  }
}

TEST_CASE("a trace keeps few, evenly spaced points, and the last") {
  rc::search_trace trace;
  for (int k = 1; k <= 100'000; ++k) trace({.best = {.cost = 1.0 * k}});
  const auto points = trace.points();
  REQUIRE((points.size() > 512 && points.size() <= 1025));
  CHECK(points.back().best.cost == 100'000);
  for (std::size_t k = 0; k + 1 < points.size(); ++k) REQUIRE(points[k].iteration == 1 + 128 * k);
}
