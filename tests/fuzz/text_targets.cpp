// The readers of problems, plans and tables.
#include <algorithm>
#include <variant>

#include "routecast/io/label_file.hpp"
#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/plan_json.hpp"
#include "routecast/io/problem_json.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/io/tsppd_plan.hpp"
#include "routecast/model/check.hpp"
#include "samples.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

bool run_benchmark(std::string_view input) {
  const auto read = attempt([&] { return rc::read_benchmark(input, "f"); });
  const auto use = [](const auto& file) {
    expect(file.labels.pickups.size() == file.problem.requests.size(), "each request has a label");
    expect(rc::check(file.problem, {}).unserved == file.problem.requests.size(), "no plan serves no one");
  };
  if (read) std::visit(use, *read);
  return read.has_value();
}

std::vector<std::string> benchmark_seeds() {
  std::string with_matrix = sample::make_eadarp(),
              with_commas = "A title\n# a comment\n" + sample::make_cordeau() + "EOF\r\n";
  for (int cell = 0; cell < 49; ++cell)
    with_matrix += fmt::format("{}{}", cell % 8, cell % 7 == 6 ? '\n' : ' ');
  std::ranges::replace(with_commas, ' ', ',');
  return {sample::make_cordeau(), sample::make_li_lim(), sample::make_eadarp(), with_matrix, with_commas};
}

bool run_tsppd(std::string_view input) {
  rc::looks_like_tsppd(input);
  const auto file = attempt([&] { return rc::read_tsppd(input, "f"); });
  if (!file) return false;
  std::vector<int> roles(file->times.size());
  for (const std::size_t node : {file->start, file->end}) ++roles.at(node);
  for (const auto& order : file->orders) {
    ++roles.at(order.pickup);
    ++roles.at(order.dropoff);
    expect(file->times(order.pickup, order.dropoff) < rc::infinity, "times are finite");
  }
  expect(roles == std::vector(file->labels.size(), 1), "each node has one role");
  return true;
}

std::vector<std::string> tsppd_seeds() {
  const std::string listed = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: ";
  return {sample::tsppd(), sample::tsppd(listed + "UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 5 9 4 9 7\n"),
          sample::tsppd(listed + "LOWER_DIAG_ROW\nEDGE_WEIGHT_SECTION\n0\n1 0\n5 4 0\n9 9 7 0\n"),
          sample::tsppd(listed + "FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1 5 9 1 0 4 9 5 4 0 7 9 9 7 0\n")};
}

bool run_problem(std::string_view input) {
  rc::looks_like_json(input);
  const auto file = attempt([&] { return rc::problem_from_json(input, "f"); });
  if (!file) return false;
  for (const auto& violation : rc::check(file->problem, {}).violations)
    file->name_entities(violation.message, violation.related);
  if (const auto clock = rc::wall_clock::starting_at(file->time_zero)) clock->text(480);
  const std::string written = rc::problem_to_json(*file);
  const rc::problem_file again = rc::problem_from_json(written, "again");
  expect(again.requests.all() == file->requests.all() && again.places.size() == file->places.size(),
         "a problem survives being written");
  return true;
}

std::vector<std::string> problem_seeds() {
  return {
      sample::problem_with_matrix(), sample::problem_with_coordinates(),
      R"(/* the least */ {"version":1,"km_per_hour":9,"vehicles":[{"id":1,"start":{"lat":1,"lon":2},"capacity":1}]})"};
}

const rc::problem_file& named_problem() {
  static const rc::problem_file file = rc::problem_from_json(sample::problem_with_matrix(), "problem");
  return file;
}

const rc::benchmark<rc::euclidean>& electric_benchmark() {
  static const auto file = std::get<0>(rc::read_benchmark(sample::make_eadarp(), "problem"));
  return file;
}

bool check_plan(std::string_view input, const auto& problem, const auto& names) {
  const auto plan = attempt([&] { return rc::plan_from_json(input, names, "f"); });
  if (plan && rc::check(problem, *plan).valid()) {
    const rc::plan again = rc::plan_from_json(rc::plan_to_json(*plan, names), names, "again");
    expect(rc::check(problem, again).valid(), "a valid plan survives being written");
  }
  return plan.has_value();
}

bool run_plan(std::string_view input) {
  static const auto courier = rc::read_tsppd(sample::tsppd(), "problem");
  static const auto cordeau = std::get<0>(rc::read_benchmark(sample::make_cordeau(), "problem"));
  const bool named = check_plan(input, named_problem().problem, named_problem());
  const bool numbered = check_plan(input, electric_benchmark().problem, electric_benchmark().labels);
  if (numbered) check_plan(input, cordeau.problem, cordeau.labels);
  return named || numbered || attempt([&] { return rc::plan_from_json(input, courier, "f"); });
}

std::vector<std::string> plan_seeds() {
  using enum rc::stop_kind;
  const auto priced = [](const auto& problem, rc::plan plan) {
    plan.objective = rc::check(problem, plan).objective;
    return plan;
  };
  const rc::plan electric{
      0, {{0, {{start}, {charge, 0, 2, 4}, {pickup, 0, 15}, {dropoff, 0, 20}, {end, 0, 30}}}}};
  const rc::plan day{0,
                     {{0,
                       {{start, 0, 480, 2.5},
                        {charge, 0, 500, 9},
                        {pickup, 0, 545},
                        {dropoff, 0, 558},
                        {rest, 0, 660},
                        {end, 0, 710}}},
                      {1, {{start, 1, 480}, {dropoff, 2, 488}}}},
                     {{1, rc::obstacle::too_costly}},
                     {1}};
  const auto& [problem, labels] = electric_benchmark();
  return {
      rc::plan_to_json(priced(problem, electric), labels), rc::plan_to_json({0, {}, {{0}}}, labels),
      rc::plan_to_json(priced(named_problem().problem, day), named_problem()),
      R"({"objective":21,"routes":[{"vehicle":0,"stops":[{"node":"+0","begin":0},{"node":"+1","begin":5}]}]})"};
}

bool run_trips(std::string_view input) {
  // The length picks the options, which leaves the input a plain file.
  rc::trip_options options{.skip_bad_rows = input.size() % 2 == 1};
  if (input.size() % 8 > 5) options.order = rc::date_order::day_first;
  if (input.size() % 3 == 0) options.time_zone = "America/New_York";
  const auto file = attempt([&] { return rc::read_trips(input, "f", options); });
  if (!file) return false;
  expect(file->trips.at(0).booked == 0 && std::ranges::is_sorted(file->trips, {}, &rc::trip::booked),
         "trips are in booking order");
  for (const rc::trip& trip : file->trips)
    expect(std::abs(trip.origin.lat()) <= 90 && !nlohmann::json(trip.id).dump().empty(),
           "a trip can be written");
  file->clock.text(file->trips.back().booked);
  for (const rc::skipped_rows& rows : file->skipped) rows.text(3);
  return true;
}

std::vector<std::string> trip_seeds() {
  return {// NOLINTNEXTLINE(bugprone-suspicious-missing-comma): each seed spans several literals
          "id,time,origin_lat,origin_lon,dest_lat,dest_lon,passengers\n"
          "a,2030-01-07T06:37:29-08:00,45.1,5.1,45.2,5.2,2\n\"b,\n\"\"c\",2030-01-07 "
          "06:40:00.25Z,45,5,45.3,5.1,\n",
          "Trips\n\nDate;Time;Pickup Lat;Pickup Lon;Dropoff Lat;Dropoff Lon\r\n"
          "13/01/2030;6:37 PM;45,1;5,1;45,2;5,2\r\n14.01.2030;063729;0;0;;\r\n7 Jan 2030;7:00;45;5;46;6\r\n",
          "time|start_lat|start_lng|end_lat|end_lng\r1894000000|1|2|1|3\r1894000060000|1|2|2|2\r",
          "1\t2030-01-07T06:00:00+00:00\t45.1\t5.1\n2\t20300107T060100+0100\t45.1\t5.1\n"
          "1\tMon, 07 Jan 2030 06:09:00 GMT\t45.2\t5.2\n",
          "booking_date,pickup_date,pickup_time,pickup_lat,pickup_lon,dropoff_lat,dropoff_lon,note\n"
          "2030-11-01,2030-11-03,01:58,45,5,46,6,24\" wide\n2030-11-02,2030-11-03,01:01,45,5,46,6,\n",
          "lon,lat,trip,timestamp\n5,45,x,01/02/2030 10:00\n6,45,x,01/02/2030 10:05\n"};
}

bool use_labels(std::string_view input) {
  if (const auto part = attempt([&] { return rc::label_file::recover(input, "f"); })) {
    rc::label_file merged = *part;
    merged.merge(*part, "f");
    expect(merged.text() == part->text(), "merging a part twice changes nothing");
  }
  const auto rows = attempt([&] { return rc::read_labels(input, "f", {"a", "b"}, 9); });
  if (!rows) return false;
  for (const rc::labelled_row& row : *rows)
    expect(row.pair < 9 && row.features.size() == 2, "a row is whole");
  return true;
}

bool run_tables(std::string_view input) {
  const auto sets = attempt([&] { return rc::read_request_sets(input, "f"); });
  if (sets) {
    expect(std::ranges::none_of(sets->sets, [](const auto& set) { return set.empty(); }), "no set is empty");
    const std::vector costs(sets->sets.size(), rc::cost_estimate::exactly(1));
    rc::csv_table written("again", {{{"set"}}, {{"cost"}}});
    std::size_t rows = 0;
    written.for_each_row(rc::write_cost_estimates(sets->names, costs), [&] { rows += written.whole(1, 1); });
    expect(rows == costs.size(), "each name is written as one cell");
  }
  const auto stations = attempt([&] { return rc::read_stations(input, "f"); });
  if (stations) expect(stations->at(0).rate <= rc::max_magnitude, "a station is valid");
  return use_labels(input) || sets || stations;
}

std::vector<std::string> table_seeds() {
  rc::label_file labels(0xbeef, 2, {"a", "b"});
  const std::vector<rc::labelled_row> rows{{0, 1, -2, {0.5, 1e-7}}, {0, 8, 3, {1, 2}}};
  labels.add(0, rows, 90, 80);
  labels.add(1, {}, 3, 3);
  return {labels.text(), "set,ox,oy,dx,dy\na,0,0,1.5,1\na,2,2,3,3\n\"=b\n\"\"c\",1,1,0,0\nTotal,3,3,4.5,4\n",
          "Sets\nDY;DX;OY;OX;Set\r\n4;3;2;1,5;a\r\n\r\n1;1,250;1;1;b\r\n",
          "name,lat,lon,kw,plugs\nyard,45.1,5.1,22,2\n", "Latitude\tlng\tpower\tports\n45,1\t5\t7,4\t1\n"};
}

}  // namespace

std::vector<target> text_targets() {
  const std::string json = R"(null true false [] {} "" // /* */ \u0000 \ud83d\ude90 1.5 -0 9007199254740993)";
  const std::string csv = "\xEF\xBB\xBF \xC2\xA0 \"\" 1.234 ";
  return {{"benchmark", run_benchmark, benchmark_seeds, csv},
          {"tsppd", run_tsppd, tsppd_seeds, "LOWER_ROW UPPER_DIAG_ROW DISPLAY_DATA_SECTION CAPACITY +2 -2"},
          {"problem", run_problem, problem_seeds, json},
          {"plan", run_plan, plan_seeds, json + R"( "move" "taxi" "17" "standby")"},
          {"trips", run_trips, trip_seeds,
           csv + "AM UTC \xE2\x80\xAF 年 月 日 January :60 24:00 9999 LocationID"},
          {"tables", run_tables, table_seeds, csv + "Subtotal 1e150"}};
}

}  // namespace fuzz
