// What a fuzz target is. Targets need no fuzzer, so the ordinary tests run them too.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/error.hpp"

namespace rc = routecast;

namespace fuzz {

struct target {
  std::string name{};
  /// Reads the input and uses what it read. Returns whether the reader took it. Any exception is a finding.
  bool (*run)(std::string_view input) = nullptr;
  /// Inputs that the reader takes.
  std::vector<std::string> (*seeds)() = nullptr;
  /// For the dictionary, beside the words of the seeds.
  std::string words{};
};

std::vector<target> text_targets();
std::vector<target> get_road_targets();
std::vector<target> model_targets();
std::vector<target> dispatch_targets();

/// What `read()` gives, or nothing if it refuses its input in the one way that it may.
template <class Read>
auto attempt(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const rc::input_error&) {
    return std::nullopt;
  }
}

inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace fuzz
