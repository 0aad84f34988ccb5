#include "routecast/solve.hpp"

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "benchmark_flags.hpp"
#include "commands.hpp"
#include "json_files.hpp"
#include "report_flags.hpp"
#include "routecast/io/plan_json.hpp"
#include "signals.hpp"
#include "solve_json.hpp"
#include "solve_tsppd.hpp"

namespace cli {
namespace {

/// A plan at which the search may stop early. The default is met by none.
struct target {
  double cost = -rc::infinity;
  std::size_t vehicles = rc::unlimited;

  bool met_by(const rc::plan_score& score) const {
    return score.cost <= cost && score.missing == 0 && score.vehicles <= vehicles;
  }
};

struct solve_flags {
  common_flags common;
  benchmark_flags file;
  report_flags report;
  double time_limit = rc::infinity;
  std::size_t iterations = rc::unlimited;
  std::string warm_start;
  target good_enough;
};

/// Leaves out the vehicles and requests that the problem no longer has, and says so.
rc::plan remove_unknown_ids(rc::plan plan, std::size_t vehicles, const std::string& source) {
  const std::size_t routes =
      std::erase_if(plan.routes, [&](const auto& route) { return route.vehicle >= vehicles; });
  std::size_t stops = 0;
  for (auto& route : plan.routes)
    stops += std::erase_if(route.stops, [](const rc::stop& stop) { return stop.id == rc::none; });
  if (routes + stops > 0)
    print_diagnostic(fmt::format("{}: left out {} routes and {} stops that name nothing in the problem\n",
                                 source, routes, stops));
  return plan;
}

struct searched_plan {
  rc::plan plan;
  std::vector<rc::search_point> progress;
};

template <class M>
searched_plan search(const rc::problem<M>& problem, rc::solve_options options, target good_enough = {}) {
  std::stop_source stop;
  const std::stop_callback on_interrupt(defer_interrupts(), [&stop] { stop.request_stop(); });
  options.stop_token = stop.get_token();
  // With a token as its only limit the search would never end, so the default budget is set explicitly.
  if (options.time_limit.count() == rc::infinity && options.iterations == rc::unlimited)
    options.iterations = rc::default_iterations(problem.requests.size());
  progress_bar bar;
  rc::search_trace trace;
  rc::plan plan = rc::solve(problem, options, [&](const rc::search_state& state) {
    trace(state);
    if (good_enough.met_by(state.best)) stop.request_stop();
    if (bar.due())
      bar.show(state.progress, fmt::format("cost {:.2f}, {} unserved", state.best.cost, state.best.missing));
  });
  return {std::move(plan), trace.points()};
}

template <class M>
searched_plan search(const rc::problem<M>& problem, std::optional<rc::plan> warm, const solve_flags& flags,
                     const rc::stopwatch& since_start) {
  flags.report.check(problem.requests.size());
  if (warm) warm = remove_unknown_ids(std::move(*warm), problem.vehicles.size(), flags.warm_start);
  // Writing the plan takes about as long as reading the problem did, and starting up takes a moment too.
  const rc::seconds spent = 2.5 * since_start.elapsed() + rc::seconds(0.002);
  const rc::seconds limit(flags.time_limit);
  rc::solve_options options{.time_limit = std::max(limit - spent, limit / 4),
                            .iterations = flags.iterations,
                            .seed = flags.common.seed,
                            .threads = flags.common.threads};
  if (warm) options.warm_start = &*warm;
  searched_plan found = search(problem, options, flags.good_enough);
  report_interrupted_search();
  if (!found.plan.rejected_from_warm_start.empty()) {
    print_diagnostic(fmt::format("{}: {} of its requests broke a rule, and were planned afresh\n",
                                 flags.warm_start, found.plan.rejected_from_warm_start.size()));
  }
  return found;
}

void finish(const auto& file, const searched_plan& found, std::string_view text, const solve_flags& flags,
            const std::optional<rc::road_metric>& roads = {}, const std::vector<std::string>& notes = {}) {
  const auto& problem = file.problem;
  const rc::plan& plan = found.plan;
  flags.common.write(text);
  if (flags.report.is_requested()) {
    rc::report_data report = rc::report_of(file, plan);
    report.search = found.progress;
    report.notes.append_range(notes);
    flags.report.write(std::move(report), flags.file.path, "Planned in advance", roads);
  }
  const auto untried_count =
      std::ranges::count(plan.unserved, rc::obstacle::not_tried, &rc::unserved_request::reason);
  const std::string untried_note =
      untried_count == 0
          ? ""
          : fmt::format("{} requests were not tried, because {} before the first plan was complete\n",
                        untried_count, is_interrupted() ? "the solve was interrupted" : "--time-limit ended");
  if (!flags.common.out.empty()) {
    fmt::print("objective {:.2f} with {} routes; {} of {} requests served\n{}", plan.objective,
               plan.routes.size(), problem.requests.size() - plan.unserved.size(), problem.requests.size(),
               untried_note);
  } else {
    print_diagnostic(untried_note);
  }
  const auto required = [&](const auto& entry) { return problem.requests[entry.request].required(); };
  if (std::ranges::any_of(plan.unserved, required)) finish_with_failure();
}

template <class M>
void solve_benchmark(const rc::benchmark<M>& file, const solve_flags& flags,
                     const rc::stopwatch& since_start) {
  std::optional<rc::plan> warm;
  if (!flags.warm_start.empty())
    warm = rc::plan_from_json(rc::read_file(flags.warm_start), file.labels, flags.warm_start);
  const searched_plan found = search(file.problem, std::move(warm), flags, since_start);
  finish(file, found, rc::plan_to_json(found.plan, file.labels), flags);
}

void solve_json(std::string_view text, const solve_flags& flags, const rc::stopwatch& since_start) {
  const auto [file, roads, notes] = flags.file.read_json(text, flags.common.threads);
  flags.report.check_coordinates(!std::ranges::contains(file.positions, std::optional<rc::lat_lon>()),
                                 flags.file.path);
  flags.report.check_time_zero(file, flags.file.path);
  std::optional<rc::plan> warm;
  if (!flags.warm_start.empty()) warm = read_plan(flags.warm_start, file);
  searched_plan found;
  try {
    found = search(file.problem, std::move(warm), flags, since_start);
  } catch (const rc::input_error& error) {
    throw rc::input_error("{}: {}", flags.file.path, file.describe_error(error));
  }
  finish(file, found, plan_text(found.plan, file), flags, roads, notes);
}

}  // namespace

rc::plan solve_problem(const rc::problem<rc::matrix>& problem, const rc::solve_options& options) {
  return search(problem, options).plan;
}

void add_solve(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("solve", "Plan a fleet for a JSON, e-ADARP, Cordeau, Li & Lim or TSPPD file");
  const auto flags = std::make_shared<solve_flags>();
  flags->file.add_to(command);
  command.add_option("--time-limit", flags->time_limit, "Seconds for the whole command")
      ->check(CLI::Range(0.0, 1e9));
  command.add_option("--iterations", flags->iterations, "Search iterations; repeats exactly for a seed")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 50U));
  add_replaceable_input(command, "--warm-start", flags->warm_start, "A plan to start from");
  CLI::Option* const cost = command.add_option("--good-enough", flags->good_enough.cost,
                                               "Stop early at a complete plan that costs no more");
  command
      .add_option("--good-enough-vehicles", flags->good_enough.vehicles,
                  "Where the fewest are wanted, it must also use no more vehicles")
      ->check(CLI::Range(0, 1'000'000'000))
      ->needs(cost);
  flags->report.add_to(command);
  flags->common.add_to(command);
  command.callback([flags] {
    const rc::stopwatch since_start;
    const std::string text = rc::read_file(flags->file.path);
    if (flags->file.check_json(text)) return solve_json(text, *flags, since_start);
    flags->report.check_coordinates(false, flags->file.path);
    if (is_tsppd(text)) {
      if (!flags->warm_start.empty())
        throw rc::input_error("{}: a TSPPD file takes no warm start", flags->file.path);
      solve_tsppd(text, flags->file.path, flags->common, flags->report, rc::seconds(flags->time_limit),
                  flags->iterations);
      return;
    }
    std::visit([&](const auto& file) { solve_benchmark(file, *flags, since_start); }, flags->file.read(text));
  });
}

}  // namespace cli
