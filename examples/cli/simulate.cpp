#include <functional>

#include "commands.hpp"
#include "simulation.hpp"
#include "train_dispatch.hpp"

namespace cli {
namespace {

void run_simulate(const simulate_flags& flags) {
  const rc::trip_file file = flags.service.trip_file(flags.trips);
  const rc::service_terms terms = flags.service.terms();
  flags.report.check(file.trips.size());
  flags.batch.check(flags.policy, terms.max_wait);
  if (flags.roads.is_given()) return simulate_on_roads(flags, file, terms);
  simulate_scenario(flags, file, terms, rc::make_scenario(file.trips, terms), std::identity{});
}

}  // namespace

std::string format_summary(const simulate_flags& flags, const rc::service_terms& terms,
                           const rc::run_summary& summary) {
  // Only along the great circle does a time stand for a distance.
  const double scale = flags.roads.is_given() ? 1 : terms.speed / 60;
  const char* const unit = flags.roads.is_given() ? "min" : "km";
  std::string text = fmt::format("{}: policy {}, {} vehicles\n", flags.trips, flags.policy, terms.vehicles);
  text += fmt::format("  served     {} of {} requests ({:.1f}%)\n", summary.served, summary.requests,
                      100 * static_cast<double>(summary.served) / static_cast<double>(summary.requests));
  text +=
      fmt::format("  riders     waited {:.1f} min and rode {:.1f} min beyond the direct drive, on average\n",
                  summary.mean_wait, summary.mean_detour);
  text += fmt::format("  vehicles   drove {:.0f} {}, and charged {} times for {:.1f} hours in all\n",
                      summary.driving * scale, unit, summary.charges, summary.charging / 60);
  text += fmt::format("  answers    half within {:.3f} ms, 99% within {:.3f} ms\n",
                      1e3 * summary.median_latency.count(), 1e3 * summary.latency_99.count());
  if (!flags.may_decline) return text;
  text += "  refusals by length of trip:\n";
  for (const auto& [shortest, longest, requests, refused] : summary.by_length) {
    text += fmt::format("    {:5.1f} to {:4.1f} {}  {} of {} ({:.0f}%)\n", shortest * scale, longest * scale,
                        unit, refused, requests,
                        100 * static_cast<double>(refused) / static_cast<double>(requests));
  }
  return text;
}

void add_simulate(CLI::App& app) {
  auto [command, flags] = add_command<simulate_flags>(
      app, "simulate", "Dispatch a file of trips live, each at its booking time", run_simulate);
  add_input(command, "trips", flags.trips,
            "CSV with columns id,time,origin_lat,origin_lon,dest_lat,dest_lon; or a GPS log")
      ->required();
  add_setting(command, "--policy", flags.policy, "How requests are answered")
      ->check(CLI::IsMember({"greedy", "random", "alns", "plns", "rate", "lookahead", "batch"}));
  command
      .add_option("--iterations", flags.iterations,
                  "Search budget for each request; more trades time for service")
      ->check(CLI::Range(0, 1'000'000'000));
  add_input(command, "--model", flags.model,
            "From train-dispatch for lookahead, train-selector for plns, or train-rates for rate");
  command.add_flag("--may-decline", flags.may_decline, "Let lookahead refuse a request that it could fit in");
  flags.batch.add_to(command);
  flags.service.add_to(command);
  flags.roads.add_to(command)->excludes("--speed");
  flags.report.add_to(command);
  flags.common.add_to(command);
  add_train_dispatch(app);
}

}  // namespace cli
