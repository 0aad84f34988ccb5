// What the tool's commands share: flags, output and progress.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "file_options.hpp"
#include "output.hpp"
#include "routecast/core/stopwatch.hpp"
#include "routecast/io/text_file.hpp"

namespace rc = routecast;

namespace cli {

/// Adds a subcommand that calls `run(flags)`, and returns it with those flags, to bind its options to.
template <class Flags>
std::pair<CLI::App&, Flags&> add_command(CLI::App& app, const char* name, const char* summary, auto run) {
  const auto flags = std::make_shared<Flags>();
  return {*app.add_subcommand(name, summary)->callback([flags, run] { std::invoke(run, *flags); }), *flags};
}

/// An option whose default shows in --help.
CLI::Option* add_setting(CLI::App& command, const char* name, auto& value, const char* help) {
  return command.add_option(name, value, help)->capture_default_str();
}

/// A whole number from `least` to `most`, or a list of them with commas between.
template <class Value>
CLI::Option* add_count(CLI::App& command, const char* name, Value& value, const char* help,
                       std::int64_t least, std::int64_t most = 1'000'000'000) {
  CLI::Option* const option =
      add_setting(command, name, value, help)->type_name("N")->check(CLI::Range(least, most).description(""));
  return std::ranges::range<Value> ? option->delimiter(',')->allow_extra_args(false) : option;
}

struct common_flags {
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  std::string out{};
  on_write_failure on_failure = on_write_failure::keep_copy;

  /// With `product`, --out is required, and that is its help.
  void add_to(CLI::App& command, const char* product = nullptr) {
    add_setting(command, "--seed", seed, "Seed of the random numbers");
    add_count(command, "--threads", threads, "Threads to use; 0 for one a core", 0, 1024);
    add_output(command, "--out", out,
               product != nullptr ? product : "Write the result here instead of to standard output")
        ->required(product != nullptr);
  }

  /// Writes to --out or standard output. A failure does not throw: see `write_output`.
  void write(std::string_view result) const { write_output(out, result, on_failure); }
};

/// Ends a command whose output is written but whose result is not good, with exit status 1.
[[noreturn]] inline void finish_with_failure() { throw CLI::RuntimeError(1); }

/// A bar on standard error, shown only on a terminal.
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  bool due() const { return terminal_ && since_shown_.elapsed() > rc::seconds(0.1); }

  void show(double fraction, std::string_view note = "") {
    if (!due()) return;
    const std::string bar(static_cast<std::size_t>(30 * std::clamp(fraction, 0.0, 1.0)), '#');
    print_diagnostic(fmt::format("\r\033[K[{:<30}] {}", bar, note));
    since_shown_ = {};
    shown_ = true;
  }

  void show(std::size_t done, std::size_t total, std::string_view note) {
    show(static_cast<double>(done) / static_cast<double>(total), note);
  }

 private:
  bool terminal_ = isatty(2) != 0;
  bool shown_ = false;
  rc::stopwatch since_shown_;
};

}  // namespace cli
