// Compares the selectors of operators, and prints the tables of docs/benchmarks.md.
//
//   bench_selector states|service|static [SEEDS [SCENARIOS]]
//
// SCENARIOS is `test` (the default) or `train`. Times are processor time, unless a column says otherwise.
#include <filesystem>
#include <numeric>
#include <set>

#include "routecast/guide/live_states.hpp"
#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/io/trips_csv.hpp"
#include "routecast/search/default_search.hpp"
#include "routecast/search/destroy/tail_exchange.hpp"
#include "selector_methods.hpp"

namespace {

using scenarios = std::vector<rc::scenario<rc::great_circle>>;

using bench::data;
using namespace bench::selectors;

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The mean of the differences, with its 95% interval by Student's t. It needs ten pairs or more.
std::string paired(std::vector<double> values, std::span<const double> baseline) {
  for (std::size_t k = 0; k < values.size(); ++k) values[k] -= baseline[k];
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  const auto freedom = static_cast<double>(values.size() - 1);
  const double quantile = 1.96 + 2.372 / freedom + 2.82 / (freedom * freedom);  // Cornish and Fisher
  return fmt::format("{:+.2f} ± {:.2f}", centre, quantile * std::sqrt(squares / freedom / (freedom + 1)));
}

scenarios load(const std::string& folder, rc::service_terms terms) {
  terms.depot = rc::lat_lon(37.780384, -122.41783);
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(data("trips/sf/" + folder)),
                                              {});
  scenarios all;
  for (const auto& file : files)
    all.push_back(rc::make_scenario(rc::read_trips(rc::read_file(file), file.string()).trips, terms));
  return all;
}

// ---- How soon each selector reaches the cost at which alns ends

rc::rate_model classic_rates() {
  rc::rate_samples samples(3, 3);
  rc::random_engine random;
  for (int round = 0; round < 3; ++round) {
    const method recording{"", {rc::rate_recorder(samples)}};
    for (const auto& scenario : load("train", {.vehicles = 12}))
      rc::for_each_live_state(
          scenario, [&](auto solution) { recording.improve(solution, exactly(60).stop(), random); });
  }
  return samples.fit();
}

constexpr std::size_t traced_iterations = 120;

/// One method's searches, summed.
struct tally {
  std::vector<effort> curve = std::vector<effort>(traced_iterations / 5);
  double level_by_half = 0;  ///< searches that were as good as alns's within half of its time on that state
  rc::seconds choosing{};

  void add(std::span<const effort> trace, const effort& target) {
    for (std::size_t k = 0; k < trace.size(); ++k) curve[k] += trace[k];
    const auto level = [&](const effort& at) {
      return at.gain >= target.gain - 1e-6 && at.time <= target.time / 2;
    };
    level_by_half += target.gain <= 1e-6 || std::ranges::any_of(trace, level) ? 1 : 0;
  }

  /// When the mean gain reaches the target's, as a fraction of the target's time.
  std::string time_to_reach(const effort& target) const {
    effort before;
    for (const effort& at : curve) {
      const double share = (target.gain - before.gain) / (at.gain - before.gain);
      if (at.gain >= target.gain)
        return fmt::format("{:.2f}", std::lerp(before.time, at.time, share) / target.time);
      before = at;
    }
    return fmt::format("over {:.2f}", before.time / target.time);
  }
};

void compare_on_states(std::size_t seeds, const std::string& folder) {
  std::vector<method> methods = published_methods();
  const method alns = methods[0];
  methods.push_back({"rate selector, classic search", {rc::rate_selector(classic_rates())}});
  methods.push_back({"roulette, wide search", alns.selector, true});
  struct state_kind {
    const char* name;
    std::vector<tally> tallies;
    effort target{};
    double searches = 0;
  };
  std::array kinds{state_kind{"The booking did not fit", std::vector<tally>(methods.size())},
                   state_kind{"The booking fitted", std::vector<tally>(methods.size())}};
  std::size_t states = 0;
  const auto search_from = [&](const auto& start) {
    state_kind& kind = kinds[start.unserved().empty() ? 1 : 0];
    // Each seed takes every fifth state.
    for (std::uint64_t seed = ++states % 5; seed < seeds; seed += 5) {
      rc::random_engine random(seed, states);
      auto solution = start;
      const double began = microseconds();
      const rc::search_state end = alns.improve(solution, rc::live_budget{}.stop(), random);
      const effort target{microseconds() - began, rc::percent_gain(end.initial, end.best, end)};
      kind.target += target;
      ++kind.searches;
      for (std::size_t k = 0; k < methods.size(); ++k) {
        std::vector<effort> trace;
        methods[k].trace = &trace;
        methods[k].selector.choosing = &kind.tallies[k].choosing;
        solution = start;
        methods[k].improve(solution, exactly(traced_iterations).stop(), random);
        kind.tallies[k].add(trace, target);
      }
    }
  };
  for (const std::size_t vehicles : {10U, 16U}) {
    for (const auto& scenario : load(folder, {.vehicles = vehicles}))
      rc::for_each_live_state(scenario, search_from);
  }
  for (const state_kind& kind : kinds) {
    fmt::print("\n{}: {} searches, in which alns gains {:.2f}% in {:.0f} µs\n", kind.name, kind.searches,
               kind.target.gain / kind.searches, kind.target.time / kind.searches);
    bench::print_headings({"Method", "Time to alns's cost", "Level by half time", "Gain in 100 iterations",
                           "µs an iteration", "Choosing"});
    for (std::size_t k = 0; k < methods.size(); ++k) {
      const tally& it = kind.tallies[k];
      fmt::print("| {} | {} | {:.0f}% | {:.2f}% | {:.1f} | {:.1f}% |\n", methods[k].name,
                 it.time_to_reach(kind.target), 100 * it.level_by_half / kind.searches,
                 it.curve[100 / 5 - 1].gain / kind.searches,
                 it.curve.back().time / kind.searches / traced_iterations,
                 1e8 * it.choosing.count() / it.curve.back().time);
    }
  }
}

// ---- Requests served

struct service {
  std::vector<double> served;  ///< by scenario, the mean over the seeds
  double milliseconds = 0;     ///< a run
};

service serve(const scenarios& all, const auto& policy, std::size_t seeds) {
  service result;
  const double start = microseconds();
  for (const auto& scenario : all) {
    double served = 0;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed)
      served += static_cast<double>(rc::simulate(scenario, policy, seed).served());
    result.served.push_back(served / static_cast<double>(seeds));
  }
  result.milliseconds = (microseconds() - start) / 1e3 / static_cast<double>(seeds * all.size());
  return result;
}

void compare_service(std::size_t seeds, const std::string& folder) {
  const std::string file = data("trips/sf/stations.csv");
  const std::vector<std::pair<std::string, rc::service_terms>> fleets{
      {"10 vehicles", {.vehicles = 10, .battery = 14.85}},
      {"16 vehicles", {.vehicles = 16, .battery = 14.85}},
      {"16 vehicles, 3.5 kWh and stations",
       {.vehicles = 16, .battery = 3.5, .stations = rc::read_stations(rc::read_file(file), file)}}};
  for (const auto& [title, terms] : fleets) {
    const scenarios all = load(folder, terms);
    const service greedy = serve(all, rc::greedy_policy{}, 1);
    fmt::print("\n{}\n", title);
    bench::print_headings({"Policy", "Iterations", "ms a run", "Served", "Against greedy", "Against alns"});
    fmt::print("| greedy | | {:.0f} | {:.2f} | | |\n", greedy.milliseconds, mean(greedy.served));
    service alns;
    const auto report = [&](const method& it, std::size_t iterations) {
      const service result = serve(all, rc::search_policy{it, {iterations}}, seeds);
      if (it.name == "alns") alns = result;
      fmt::print("| {} | {} | {:.0f} | {:.2f} | {} | {} |\n", it.name, iterations, result.milliseconds,
                 mean(result.served), paired(result.served, greedy.served),
                 it.name == "alns" ? "" : paired(result.served, alns.served));
      std::fflush(stdout);
      return result.milliseconds - greedy.milliseconds;
    };
    for (const method& it : published_methods()) {
      const double searching = report(it, 100);
      // Equal time is a number of iterations too, so that the run repeats and a busy machine does not skew
      // it.
      const double scale = (alns.milliseconds - greedy.milliseconds) / searching;
      if (it.name != "alns") report(it, static_cast<std::size_t>(std::lround(100 * scale)));
    }
  }
}

// ---- Static solving

class processor_limit {
 public:
  bool operator()(const rc::search_state& state) {
    if (state.iteration % 32 == 0) used_ = (microseconds() - start_) / limit;
    return used_ >= 1;
  }
  double progress(const rc::search_state& /*state*/) const { return used_; }

 private:
  static constexpr double limit = 3e5;
  double start_ = microseconds();
  double used_ = 0;
};

/// One annealing run on one of Cordeau and Laporte's files, with any selector.
rc::plan_score anneal(int number, const any_selector& selector, std::uint64_t seed) {
  const std::string file = data(fmt::format("darp/pr{:02}.txt", number));
  const auto problem = std::get<0>(rc::read_benchmark(rc::read_file(file), file)).problem;
  const rc::instance instance(problem);
  rc::solution<rc::dial_a_ride_route, rc::euclidean> solution(instance);
  rc::random_engine random(seed);
  rc::construct(solution, rc::deadline(rc::seconds(rc::infinity)), random);
  rc::lns search{rc::destroy{rc::string_removal{15}, rc::random_removal{}, rc::tail_exchange{}},
                 rc::repair{rc::thorough_insertion{}},
                 selector,
                 rc::annealing{0.4, 0.025},
                 rc::plan_cost{},
                 rc::removal_size{1, 14},
                 4};
  return search.improve(solution, processor_limit{}, random).best;
}

void compare_static(std::size_t seeds) {
  rc::rate_samples samples(3, 1);
  for (std::uint64_t round = 0; round < 4; ++round) {
    const any_selector recorder{rc::rate_recorder(samples)};
    for (int number = 1; number <= 10; ++number) anneal(number, recorder, round);
  }
  const std::vector<method> methods{{"fixed odds", {rc::fixed_odds{{1, 0.1, 1}, {1}}}},
                                    {"rate, focus 8", {rc::rate_selector(samples.fit())}},
                                    {"rate, focus 2", {rc::rate_selector(samples.fit(), 2)}}};
  bench::print_headings({"Selector", "Mean cost", "Percent above fixed odds", "Incomplete plans"});
  std::vector<double> baseline;
  for (const method& it : methods) {
    std::vector<double> costs, logs;
    std::size_t incomplete = 0;
    for (int number = 11; number <= 20; ++number) {
      costs.push_back(0);
      for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const rc::plan_score best = anneal(number, it.selector, seed);
        costs.back() += best.cost / static_cast<double>(seeds);
        incomplete += best.missing > 0 ? 1U : 0U;
      }
      logs.push_back(100 * std::log(costs.back()));
    }
    if (baseline.empty()) baseline = logs;
    fmt::print("| {} | {:.1f} | {} | {} |\n", it.name, mean(costs), paired(logs, baseline), incomplete);
  }
}

void run(const bench::words& arguments) {
  if (!std::filesystem::exists(data(""))) {
    std::puts("skipped: no shared data at " ROUTECAST_SHARED_DIR);
    return;
  }
  const std::string part = arguments.empty() ? "" : arguments[0];
  const std::size_t seeds = arguments.size() > 1 ? std::stoul(arguments[1]) : 10;
  const std::string folder = arguments.size() > 2 ? arguments[2] : "test";
  if (part == "states") {
    compare_on_states(seeds, folder);
  } else if (part == "service") {
    compare_service(seeds, folder);
  } else if (part == "static") {
    compare_static(seeds);
  } else {
    throw rc::input_error("usage: bench_selector states|service|static [SEEDS [test|train]]");
  }
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
