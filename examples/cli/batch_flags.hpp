#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <vector>

#include "command.hpp"
#include "routecast/pooling/batch_policy.hpp"

namespace cli {

/// The flags of `--policy batch`.
class batch_flags {
 public:
  void add_to(CLI::App& command) {
    const auto add = [&](const char* name, auto& value, const char* help) {
      return flags_.emplace_back(add_setting(command, name, value, help));
    };
    add("--interval", seconds_, "Seconds for which batch gathers bookings");
    add("--screen", screen_, "Which trips batch skips without an exact search")
        ->check(CLI::IsMember(std::vector<std::string>(rc::screen_names.begin(), rc::screen_names.end())));
    loss_ =
        add("--screen-loss", options_.screening.loss, "Share of good trips that the learned screen may lose");
    flags_.push_back(command.add_flag("--shadow", options_.screening.shadow,
                                      "Count the good trips that the screen loses; it changes no decision"));
  }

  /// Refuses a flag that would do nothing.
  void check(const std::string& policy, double max_wait) const {
    for (const CLI::Option* flag : flags_) {
      if (policy != "batch" && flag->count() > 0)
        throw rc::input_error("{} needs --policy batch", flag->get_name());
    }
    if (screen_ != "learned" && loss_->count() > 0)
      throw rc::input_error("--screen-loss needs --screen learned");
    if (!(seconds_ >= 0.001 && seconds_ <= 86'400))
      throw rc::input_error("--interval {} is not from 0.001 to 86400 seconds", seconds_);
    if (policy == "batch" && seconds_ > 60 * max_wait) {
      throw rc::input_error(
          "--interval of {} s is longer than --max-wait of {} min, so riders would be refused "
          "before their turn came",
          seconds_, max_wait);
    }
  }

  template <rc::Metric M>
  rc::batch_policy<M> make_policy(rc::batch_report& report) const {
    rc::pooling_options options = options_;
    options.interval = seconds_ / 60;
    options.report = &report;
    const auto kind = std::ranges::find(rc::screen_names, screen_) - rc::screen_names.begin();
    return rc::batch_policy<M>(options, {static_cast<rc::screen_kind>(kind)});
  }

  /// Lines for the summary; none if another policy ran.
  std::string readable(const rc::batch_report& report) const {
    if (report.intervals == 0) return {};
    const rc::screening_counts& trips = report.trips;
    std::string text = fmt::format(
        "  intervals  {}, the slowest decided in {:.3f} s; trip graphs took {:.2f} s and assignment {:.2f} "
        "s\n"
        "  trips      screen {}: {} candidates, {} searched, {} kept\n",
        report.intervals, report.slowest_interval.count(), report.graph_time.count(),
        report.assignment_time.count(), screen_, trips.candidates, trips.searched, trips.kept);
    if (options_.screening.shadow)
      text += fmt::format("  shadow     lost {} of {} good trips ({:.2f}%)\n", trips.lost, trips.good,
                          100 * trips.loss());
    return text;
  }

 private:
  rc::pooling_options options_;
  double seconds_ = 60 * options_.interval;
  std::string screen_{rc::screen_names[static_cast<std::size_t>(rc::chosen_screen{}.kind)]};
  std::vector<CLI::Option*> flags_;
  const CLI::Option* loss_ = nullptr;
};

}  // namespace cli
