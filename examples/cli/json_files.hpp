// The JSON problem and plan formats, compiled once for all the commands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "road_flags.hpp"
#include "routecast/io/problem_file.hpp"

namespace cli {

bool is_json(std::string_view text);

struct json_problem {
  routecast::problem_file file;
  std::optional<routecast::road_metric> roads{};
  std::vector<std::string> notes{};  ///< on the roads, and already printed
};

/// Reads the problem of `command`, on the network of `roads` or else of its own key "roads", if there is one.
json_problem read_json_problem(std::string_view text, const std::string& source, road_flags roads,
                               std::size_t threads, const CLI::App& command);

routecast::plan read_plan(const std::string& path, const routecast::problem_file& file);
std::string plan_text(const routecast::plan& plan, const routecast::problem_file& file);

/// The example day, as a JSON problem.
std::string example_day_text(std::uint64_t seed);

}  // namespace cli
