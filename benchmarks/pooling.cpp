// The tables of docs/benchmarks.md, on the New York hour.
//
//   bench_pooling screens SEATS WAIT DETOUR VEHICLES PARTS [ROW]   the screens, on PARTS of four slices
//   bench_pooling assigners                                        the built-in against CBC
#include <string>
#include <vector>

#include "routecast/io/text_file.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/pooling.hpp"
#include "support.hpp"

#ifdef ROUTECAST_LINKS_CBC
#include "routecast/pooling/cbc_assigner.hpp"
#endif

namespace {

using bench::processor_seconds;

struct timing {
  double deciding = 0;
  double assigning = 0;
  std::vector<rc::assignment_problem> problems{};
  bool keeps_problems = false;
};

struct timed_assigner {
  timing* times;

  rc::assignment operator()(const rc::assignment_problem& problem) const {
    const double start = processor_seconds();
    if (times->keeps_problems) times->problems.push_back(problem);
    rc::assignment chosen = rc::priced_assigner{}(problem);
    times->assigning += processor_seconds() - start;
    return chosen;
  }
};

/// The policy's own report is in wall time, which other programs disturb.
struct timed_policy : rc::batch_policy<rc::great_circle, rc::chosen_screen, timed_assigner> {
  timing* times;

  timed_policy(const rc::pooling_options& options, rc::screen_kind kind, timing& into)
      : batch_policy(options, {kind}, {&into}), times(&into) {}

  auto decide(rc::fleet_state<rc::great_circle>& fleet, std::span<const rc::request_id> waiting,
              rc::random_engine& random) {
    const double start = processor_seconds();
    auto accepted = batch_policy::decide(fleet, waiting, random);
    times->deciding += processor_seconds() - start;
    return accepted;
  }
};

std::vector<rc::trip> new_york() {
  const std::string file = bench::data("trips/nyc/2015-01-10_00h.csv");
  return rc::read_trips(rc::read_file(file), file).trips;
}

/// Of the second half hour, every `every`th trip from the `first`, with that share of the fleet.
rc::scenario<rc::great_circle> slice(rc::service_terms terms, std::size_t first, std::size_t every) {
  static const std::vector<rc::trip> hour = new_york();
  std::vector<rc::trip> trips;
  for (std::size_t k = first; k < hour.size(); k += every) {
    if (hour[k].booked >= 30) trips.push_back(hour[k]);
  }
  terms.vehicles /= every;
  return rc::make_scenario(rc::run_of(trips, 0, trips.size()), terms);
}

struct row {
  std::string name;
  rc::screen_kind kind;
  rc::pooling_options options{};
};

void measure(const row& row, const rc::service_terms& terms, std::size_t parts) {
  timing times;
  rc::screening_counts sum;
  std::size_t served = 0;
  std::size_t booked = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    const auto scenario = slice(terms, part, 4);
    rc::batch_report report;
    rc::pooling_options options = row.options;
    options.report = &report;
    served += rc::simulate(scenario, timed_policy(options, row.kind, times)).served();
    booked += scenario.bookings.size();
    using counts = rc::screening_counts;
    for (const auto count : {&counts::kept, &counts::kept_stops, &counts::searched, &counts::cut_short,
                             &counts::good, &counts::lost})
      sum.*count += report.trips.*count;
  }
  const auto ratio = [](std::size_t some, std::size_t all) {
    return static_cast<double>(some) / static_cast<double>(all);
  };
  if (row.options.screening.shadow) {
    fmt::print("{:17} lost {:.2f}% of good trips\n", row.name, 100 * sum.loss());
  } else {
    fmt::print("{:17} {:6.2f} s, served {} of {}, {:.1f} stops a trip, {:.2f}% of searches cut short\n",
               row.name, times.deciding - times.assigning, served, booked, ratio(sum.kept_stops, sum.kept),
               100 * ratio(sum.cut_short, sum.searched));
  }
  std::fflush(stdout);
}

void compare_screens(const rc::service_terms& terms, std::size_t parts, const std::string& only) {
  using enum rc::screen_kind;
  const rc::pooling_options halved{.limits = {.vehicles_tried = 32, .vehicles_kept = 3, .trips_kept = 2}};
  const rc::pooling_options shadow{.screening = {.shadow = true}};
  for (const row& row : std::vector<row>{{"none", none},
                                         {"bounds", bounds},
                                         {"heuristic", heuristic},
                                         {"learned", learned},
                                         {"bounds-halved", bounds, halved},
                                         {"heuristic-shadow", heuristic, shadow},
                                         {"learned-shadow", learned, shadow}}) {
    if (only.empty() || only == row.name) measure(row, terms, parts);
  }
}

void compare_assigners() {
#ifdef ROUTECAST_LINKS_CBC
  timing times{.keeps_problems = true};
  const rc::service_terms terms{.vehicles = 2000, .seats = 6, .max_wait = 5, .max_detour = 5, .battery = 60};
  rc::simulate(slice(terms, 0, 1), timed_policy({}, rc::chosen_screen{}.kind, times));
  std::erase_if(times.problems,
                [](const auto& problem) { return problem.refusal.size() < 250; });  // later rounds
  const auto report_on = [&](const char* name, const auto& assigner) {
    const double start = processor_seconds();
    double gain = 0;
    std::size_t count = 0;
    std::size_t options = 0;
    std::size_t served = 0;
    for (std::size_t k = 5; k < times.problems.size(); k += 6, ++count) {
      const rc::assignment_problem& problem = times.problems[k];
      const rc::assignment chosen = assigner(problem);
      gain += problem.total(problem.start) - problem.total(chosen);
      options += problem.options.size();
      for (std::size_t v = 0; v < chosen.size(); ++v)
        served += problem.options[chosen[v]].count - problem.options[problem.start[v]].count;
    }
    fmt::print("{:9} {} problems of {} trips: {:.3f} s each, {} new riders, total lowered by {:.0f}\n", name,
               count, options / count, (processor_seconds() - start) / static_cast<double>(count), served,
               gain);
  };
  report_on("built-in", rc::priced_assigner{});
  report_on("CBC", rc::cbc_assigner{});
#else
  fmt::print("skipped: built without CBC\n");
#endif
}

void run(const bench::words& arguments) {
  const std::size_t count = arguments.size();
  if (count == 1 && arguments[0] == "assigners") {
    compare_assigners();
  } else if (count >= 6 && arguments[0] == "screens") {
    compare_screens({.vehicles = std::stoul(arguments[4]),
                     .seats = std::stoi(arguments[1]),
                     .max_wait = std::stod(arguments[2]),
                     .max_detour = std::stod(arguments[3]),
                     .battery = 60},
                    std::clamp<std::size_t>(std::stoul(arguments[5]), 1, 4), count > 6 ? arguments[6] : "");
  } else {
    throw rc::input_error("usage: bench_pooling screens SEATS WAIT DETOUR VEHICLES PARTS [ROW] | assigners");
  }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
