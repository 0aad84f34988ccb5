// What the benchmark programs share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <exception>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/core/numbers.hpp"

namespace rc = routecast;

namespace bench {

using words = std::vector<std::string>;

inline std::filesystem::path get_shared_directory() { return ROUTECAST_SHARED_DIR; }

/// The path of a file or folder of the shared data.
inline std::string data(std::string_view name) { return (get_shared_directory() / "data" / name).string(); }

inline double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// The processor seconds of the quickest of several calls.
double least_seconds(std::size_t calls, const auto& work) {
  double least = rc::infinity;
  while (calls-- > 0) {
    const double start = processor_seconds();
    work();
    least = std::min(least, processor_seconds() - start);
  }
  return least;
}

/// Begins a Markdown table.
inline void print_headings(std::initializer_list<std::string_view> headings) {
  std::string rule;
  fmt::print("\n");
  for (const std::string_view heading : headings) {
    fmt::print("| {} ", heading);
    rule += "|---";
  }
  fmt::print("|\n{}|\n", rule);
}

/// Calls `run(arguments)`, and returns the program's exit status.
int run_program(int argc, char** argv, const auto& run) {
  try {
    run(words(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

}  // namespace bench
