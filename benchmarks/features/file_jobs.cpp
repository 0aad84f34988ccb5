// Reading, writing, checking and reporting.
#include <variant>

#include "job.hpp"
#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/plan_json.hpp"
#include "routecast/io/problem_json.hpp"
#include "routecast/io/problem_json_writer.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/report.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/io/tsppd.hpp"
#include "routecast/model/check.hpp"

namespace bench {
namespace {

/// A job that times `read(text)` on a file.
auto reading(auto read) {
  return [=](const words& paths) {
    const std::string text = rc::read_file(paths.at(0));
    return seconds_each([&] { return read(text); });
  };
}

/// A job that times `work(file)` on a JSON problem.
auto on_problem(auto work) {
  return [=](const words& paths) {
    const rc::problem_file file = read_problem(paths.at(0));
    return seconds_each([&] { return work(file); });
  };
}

/// A job that times `work(file, plan)` on a JSON problem and its plan.
auto on_plan(auto work) {
  return [=](const words& paths) {
    const rc::problem_file file = read_problem(paths.at(0));
    const rc::plan plan = read_plan(paths.at(1), file);
    return seconds_each([&] { return work(file, plan); });
  };
}

double time_plan_reading(const words& paths) {
  const rc::problem_file file = read_problem(paths.at(0));
  return seconds_each([&] { return read_plan(paths.at(1), file); });
}

double time_published_reading(const words& paths) {
  const std::string problem = rc::read_file(paths.at(0));
  const std::string plan = rc::read_file(paths.at(1));
  return seconds_each([&] {
    return std::visit([&](const auto& file) { return rc::plan_from_json(plan, file.labels, "plan"); },
                      rc::read_benchmark(problem, "problem"));
  });
}

}  // namespace

rc::problem_file parse_problem(const std::string& text) { return rc::problem_from_json(text, "problem"); }

rc::plan read_plan(const std::string& path, const rc::problem_file& file) {
  return rc::plan_from_json(rc::read_file(path), file, path);
}

job_list file_jobs() {
  return {
      {"read-problem", reading(parse_problem)},
      {"read-plan", time_plan_reading},
      {"read-published", time_published_reading},
      {"read-tsppd", reading([](const auto& text) { return rc::read_tsppd(text, "orders"); })},
      {"read-trips", reading([](const auto& text) { return rc::read_trips(text, "trips"); })},
      {"read-stations", reading([](const auto& text) { return rc::read_stations(text, "stations"); })},
      {"read-sets", reading([](const auto& text) { return rc::read_request_sets(text, "sets"); })},
      {"write-problem", on_problem([](const auto& file) { return rc::problem_to_json(file); })},
      {"validate-problem", on_problem([](const auto& file) { rc::validate(file.problem); })},
      {"write-plan",
       on_plan([](const auto& file, const auto& plan) { return rc::plan_to_json(plan, file); })},
      {"check", on_plan([](const auto& file, const auto& plan) { return rc::check(file.problem, plan); })},
      {"report",
       on_plan([](const auto&... planned) { return rc::report_to_html(rc::report_of(planned...)); })},
      {"schedules",
       on_plan([](const auto&... planned) { return rc::schedules_to_csv(rc::report_of(planned...)); })}};
}

}  // namespace bench
