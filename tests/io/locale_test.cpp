// Every writer gives the same bytes, and every reader the same values, whatever the global locale.
#include <locale>
#include <map>
#include <sstream>

#include "routecast/dispatch/greedy_policy.hpp"
#include "routecast/io/label_file.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "routecast/io/lp_file.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/npy.hpp"
#include "routecast/io/plan_json.hpp"
#include "routecast/io/problem_json.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/report.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/io/run_json.hpp"
#include "routecast/io/state_json.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/learn/network.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace locale_independence {

/// Puts a separator between all digits, so that even a two-digit number shows it.
struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\1"; }
};

class scoped_global_locale {
 public:
  explicit scoped_global_locale(const std::locale& locale) : previous_(std::locale::global(locale)) {}
  scoped_global_locale(const scoped_global_locale&) = delete;
  scoped_global_locale& operator=(const scoped_global_locale&) = delete;
  ~scoped_global_locale() { std::locale::global(previous_); }

 private:
  std::locale previous_;
};

/// The bytes of each format, by its name.
using output_map = std::map<std::string, std::string>;

void write_learning_formats(output_map& outputs) {
  const test::temporary_directory directory;
  const auto path = directory / "file";
  rc::write_npy(path, xt::xtensor<double, 1>({1200}, 0.5));
  outputs["npy vector"] = rc::read_file(path);
  rc::write_npy(path, xt::xtensor<double, 2>({1200, 12}, 0.5));
  rc::write_npy(path, rc::read_npy<2>(path));
  outputs["npy matrix"] = rc::read_file(path);

  // Predictors, selectors and rates are written by `model_file` and `model_header` too.
  const rc::network network{{{1234.5}, {0.25}}, {12}, std::vector(37, 1234.5F)};
  rc::save_model(path, network, {"a"});
  outputs["model"] = rc::read_file(path);
  outputs["header"] =
      rc::model_header("models", {"a"}).add("net", rc::load_model<rc::network>(path, {"a"})).text();

  rc::label_file labels(0xbeef, 1200, {"a"});
  labels.add(1100, std::vector<rc::labelled_row>{{1100, 12, 1234.5, {1234.5}}}, 1200, 1100);
  outputs["labels"] = rc::label_file::parse(labels.text(), "labels").text();

  const auto file = rc::read_request_sets("set,ox,oy,dx,dy\na,0,0.5,1234.5,0.5\na,7,7,12.25,1\n", "sets");
  outputs["route program"] = rc::route_as_lp(file.sets[0], rc::euclidean{});
  outputs["path program"] = rc::path_as_lp(std::vector<rc::point>{{0, 0}, {1234.5, 0}}, rc::euclidean{});
  outputs["estimates"] = rc::write_cost_estimates(
      file.names, std::vector{rc::cost_estimate::exactly(file.sets[0][0].dropoff.x)});
}

void write_planning_formats(output_map& outputs) {
  using enum rc::stop_kind;
  const rc::plan plan{1234.5, {{0, {{start, 0, 480.5}, {pickup, 0, 545.25}, {dropoff, 0, 1234.5}}}}};
  const auto file =
      rc::problem_from_json(rc::read_file(ROUTECAST_SOURCE_DIR "/tests/io/every_key.json"), "json");
  outputs["problem"] = rc::problem_to_json(file);
  outputs["named plan"] =
      rc::plan_to_json(rc::plan_from_json(rc::plan_to_json(plan, file), file, "plan"), file);

  const auto benchmark = std::get<0>(rc::read_benchmark(
      "2 1 4800 3 3000\n0 0 0 0 0 0 4800\n1 3.5 4 2 1 0 1000\n2 3 108.5 2 -1 20 3500\n", "benchmark"));
  outputs["numbered plan"] = rc::plan_to_json(plan, benchmark.labels);
  const rc::report_data report = rc::report_of(benchmark.problem, plan);
  outputs["plan report"] = rc::report_to_html(report);
  outputs["plan schedules"] = rc::schedules_to_csv(report);
}

void write_dispatch_formats(output_map& outputs) {
  std::string csv = "id,time,origin_lat,origin_lon,dest_lat,dest_lon\n";
  for (int minute = 10; minute < 22; ++minute)
    csv += fmt::format("12{0},2030-01-17T06:{0}:29.25-08:00,45.1,15.1,45.1{0},15.11\n", minute);
  const rc::trip_file file = rc::read_trips(csv, "trips");
  const auto scenario = rc::make_scenario(file.trips, {.vehicles = 2});
  auto log = rc::simulate(scenario, rc::greedy_policy{});
  for (auto& reply : log.replies) reply.latency = rc::seconds(1.2345);  // measured, so it would differ
  outputs["run"] = rc::run_to_json(file.trips, log, rc::summarise(scenario, log));
  outputs["run report"] = rc::report_to_html(rc::report_of(scenario, log));
  outputs["time"] = file.clock.text(1234.5);

  const test::temporary_directory directory;
  rc::save_lookahead(directory / "file", {.history = file.trips});
  outputs["look-ahead model"] = rc::read_file(directory / "file");

  const rc::dispatcher dispatcher(scenario.setting, rc::greedy_policy{});
  outputs["state"] = rc::state_to_json(dispatcher).dump();
}

output_map write_all_formats(const std::locale& locale) {
  const scoped_global_locale scope(locale);
  output_map outputs;
  write_learning_formats(outputs);
  write_planning_formats(outputs);
  write_dispatch_formats(outputs);
  return outputs;
}

TEST_CASE("no file format depends on the global locale") {
  const std::locale comma_locale(std::locale::classic(), new decimal_comma);
  {
    const scoped_global_locale scope(comma_locale);
    std::ostringstream stream;
    stream << 12.5;
    REQUIRE(stream.str() == "1.2,5");
  }
  const output_map actual = write_all_formats(comma_locale);
  for (const auto& [format, expected] : write_all_formats(std::locale::classic())) {
    INFO(format);
    CHECK(!expected.empty());
    CHECK(actual.at(format) == expected);
  }
  CHECK(actual.at("npy vector").find("'shape': (1200,)") != std::string::npos);
}

}  // namespace locale_independence
