// `label` and `merge-labels`. A header, so that all of the selectors' commands share one compiled search.
#pragma once

#include <bit>
#include <climits>
#include <filesystem>
#include <map>
#include <mutex>

#include "routecast/dispatch/search_policy.hpp"
#include "routecast/guide/labelling.hpp"
#include "routecast/io/json_checksum.hpp"
#include "routecast/io/label_file.hpp"
#include "scenario_flags.hpp"

namespace cli {

struct label_flags {
  common_flags common{.threads = 0};
  scenario_flags trips;
  rc::label_options options;
  std::size_t iterations = rc::live_budget{}.iterations;
  std::pair<std::size_t, std::size_t> shard{0, 1};
};

/// Of all that decides the labels, so that parts of different runs are never mixed.
inline std::uint32_t fingerprint(std::span<const rc::scenario<rc::great_circle>> scenarios,
                                 const label_flags& flags) {
  std::uint64_t hash = flags.common.seed;
  const auto mix = [&](auto... values) {
    ((hash = rc::random_engine(hash, std::bit_cast<std::uint64_t>(static_cast<double>(values))).bits()), ...);
  };
  mix(flags.options.trials, flags.options.every, flags.options.count_unchanged, flags.iterations);
  for (const auto& [setting, bookings] : scenarios) {
    mix(setting.travel.km_per_hour, bookings.size());
    for (const auto& it : setting.vehicles)
      mix(it.start.lat(), it.start.lon(), it.capacity[0], it.battery.capacity, it.battery.drain);
    for (const auto& it : setting.stations) mix(it.place.lat(), it.place.lon(), it.rate, it.plugs);
    for (const auto& [time, it] : bookings) {
      mix(time, it.pickup.place.lat(), it.pickup.place.lon(), it.dropoff.place.lat(), it.dropoff.place.lon(),
          it.pickup.window.latest, it.pickup.service, it.load[0], it.max_ride);
    }
  }
  return static_cast<std::uint32_t>(hash);
}

inline void print_label_summary(const rc::label_file& labels) {
  std::size_t rows = 0;
  std::map<long, std::size_t> gains;
  for (const auto& [scenario, it] : labels.scenarios()) {
    rows += it.rows;
    ++gains[static_cast<long>(it.served) - static_cast<long>(it.served_by_insertion)];
  }
  fmt::print("{} rows from {} scenarios\n", rows, labels.scenarios().size());
  fmt::print("Scenarios, by how many more requests labelling served than insertion alone:\n");
  for (const auto& [gain, count] : gains)
    fmt::print("{:+4} {:4} {}\n", gain, count, std::string(std::min<std::size_t>(count, 60), '#'));
}

/// Returns OUT.partial. If that name is too long, a hash of the name replaces its end. A device or descriptor
/// has no directory of its own, so its journal is in the current directory, named after the run and shard.
inline std::string make_journal_path(const label_flags& flags, std::uint32_t run) {
  constexpr std::string_view suffix = ".partial";
  if (!is_replaced_on_write(flags.common.out))
    return fmt::format("routecast-labels-{:08x}-{}-of-{}{}", run, flags.shard.first, flags.shard.second,
                       suffix);
  std::filesystem::path path = flags.common.out;
  const std::string name = path.filename().string();
  if (name.size() + suffix.size() > NAME_MAX)
    path.replace_filename(fmt::format("{:.50}-{:016x}", name, rc::detail::hash_string(name)));
  return path.concat(suffix).string();
}

inline void run_label(const label_flags& flags) {
  const auto [shard, shards] = flags.shard;
  if (shard >= shards)
    throw rc::input_error("--shard {}/{}: shards count from 0, so I must be below N", shard, shards);
  const auto scenarios = flags.trips.scenarios();
  const std::uint32_t run = fingerprint(scenarios, flags);
  rc::label_file labels(run, scenarios.size(), rc::published_features::names());

  // Each scenario is appended to the journal as it ends, and a later call starts from there.
  const std::string journal_path = make_journal_path(flags, run);
  if (std::filesystem::exists(journal_path))
    labels.merge(rc::label_file::recover(rc::read_file(journal_path), journal_path), journal_path);
  rc::write_file(journal_path, labels.text(), rc::private_file_permissions);
  std::vector<std::size_t> waiting;
  for (std::size_t index = shard; index < scenarios.size(); index += std::min(shards, scenarios.size())) {
    if (!labels.scenarios().contains(index)) waiting.push_back(index);
  }
  if (!labels.scenarios().empty()) fmt::print("Resuming after {} scenarios\n", labels.scenarios().size());

  std::mutex reporting;
  progress_bar bar;
  std::size_t bookings = 0;
  std::size_t answered = 0;
  for (const std::size_t index : waiting) bookings += scenarios[index].bookings.size();
  const auto progress = [&](std::size_t /*answered*/) {
    const std::scoped_lock lock(reporting);
    bar.show(++answered, bookings, "labelling");
  };

  rc::parallel_for(waiting.size(), flags.common.threads, [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t index = waiting[task];
    std::vector<rc::labelled_row> rows;
    const rc::search_policy policy{
        rc::labelling_search{rc::classic_search(rc::uniform{}), &rows, index, flags.options},
        {.iterations = flags.iterations, .time_limit = rc::seconds(rc::infinity)}};
    const std::uint64_t seed = rc::random_engine(flags.common.seed, index).bits();
    const std::size_t by_search = rc::simulate(scenarios[index], policy, seed, progress).served();
    const std::size_t by_insertion = rc::simulate(scenarios[index], rc::greedy_policy{}).served();
    const std::scoped_lock lock(reporting);
    rc::append_file(journal_path, labels.add(index, rows, by_search, by_insertion));
  });
  // If the output fails, the journal stays and the same command resumes from it.
  if (!write_output(flags.common.out, labels.text())) return;
  std::filesystem::remove(journal_path);
  print_label_summary(labels);
}

inline void add_label(CLI::App& app) {
  auto [command, flags] = add_command<label_flags>(
      app, "label", "Label search states for train-selector; run it again to resume", run_label);
  flags.trips.add_to(command);
  add_count(command, "--trials", flags.options.trials, "Trials of each pair of operators on each state", 1,
            1'000'000);
  add_count(command, "--every", flags.options.every, "Label one in so many states of a search", 1, 1'000'000);
  add_count(command, "--iterations", flags.iterations, "Most iterations of each search", 1, 1'000'000);
  command.add_flag("--count-unchanged", flags.options.count_unchanged,
                   "Keep the trials that rebuild the same plan");
  command.add_option("--shard", flags.shard, "Label only every Nth scenario, from scenario I = 0, 1, ...")
      ->delimiter('/')
      ->option_text("I/N");
  flags.common.add_to(command, "The file of labels");
}

struct merge_flags {
  common_flags common{.on_failure = on_write_failure::discard};
  std::vector<std::string> shards;
};

inline void run_merge_labels(const merge_flags& flags) {
  const auto read = [](const std::string& file) { return rc::label_file::parse(rc::read_file(file), file); };
  rc::label_file labels = read(flags.shards.front());
  for (const std::string& file : std::span(flags.shards).subspan(1)) labels.merge(read(file), file);
  labels.require_complete("the merged file");
  flags.common.write(labels.text());
  if (!flags.common.out.empty()) print_label_summary(labels);
}

inline void add_merge_labels(CLI::App& app) {
  auto [command, flags] = add_command<merge_flags>(
      app, "merge-labels", "Join the shards of label into the file of a single run", run_merge_labels);
  // The result holds all of its shards, and so may replace one.
  add_replaceable_input(command, "shards", flags.shards, "In any order")->required();
  flags.common.add_to(command);
}

}  // namespace cli
