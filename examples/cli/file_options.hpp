// Options that name files. No output may overwrite an input or another output.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <string>
#include <system_error>

#include "routecast/io/text_file.hpp"

namespace cli {

// The groups of --help, by which an output finds the command's other files.
inline constexpr const char* input_group = "Inputs";
inline constexpr const char* replaceable_input_group = "Inputs that the result may replace";
inline constexpr const char* output_group = "Outputs";

/// Whether `write_file` would replace `path`, as opposed to writing to a device, pipe or open descriptor.
inline bool is_replaced_on_write(const std::string& path) {
  try {
    return routecast::detail::resolve_output(path).kind == routecast::detail::output_kind::regular_file;
  } catch (const std::system_error&) {
    return false;
  }
}

/// Whether both paths name one regular file, which need not exist yet.
inline bool is_same_file(const std::string& first, const std::string& second) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(first, ignored))
    return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
  if (!is_replaced_on_write(first) || !is_replaced_on_write(second)) return false;
  const fs::path first_target = routecast::detail::resolve_output(first).path;
  const fs::path second_target = routecast::detail::resolve_output(second).path;
  return first_target.filename() == second_target.filename() &&
         fs::equivalent(routecast::detail::get_parent_directory(first_target),
                        routecast::detail::get_parent_directory(second_target), ignored);
}

/// Whether `path` is the file `input`, or a table of the road directory `input`.
inline bool is_part_of_input(const std::string& path, const std::string& input) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(input, ignored)) return is_same_file(path, input);
  return is_same_file(path, input + "/nodes.csv") || is_same_file(path, input + "/edges.csv");
}

/// Returns why `output` may not write to `path` given the other files of `command`, or an empty string.
inline std::string find_file_conflict(const CLI::App& command, const CLI::Option& output,
                                      const std::string& path) {
  const bool replaces = is_replaced_on_write(path);
  const bool is_result = output.check_lname("out") || output.check_lname("save");
  for (const CLI::Option* other : command.get_options()) {
    const std::string& group = other->get_group();
    const bool is_protected_input =
        group == input_group || (group == replaceable_input_group && !(is_result && replaces));
    if (other == &output || !(is_protected_input || group == output_group)) continue;
    for (const std::string& other_path : other->results()) {
      if (!is_part_of_input(path, other_path)) continue;
      if (is_protected_input) return path + ": is also an input, which the result would replace";
      if (replaces) return path + ": is named twice, so one file would replace another";
    }
  }
  const CLI::Option* const out = command.get_option_no_throw("--out");
  if (replaces && (out == nullptr || out->count() == 0) && is_same_file(path, "/dev/stdout"))
    return path + ": is also standard output, whose contents it would replace";
  return {};
}

/// Throws `input_error` if an output of `command` would replace `input`, which no flag names.
inline void require_no_output_replaces(const CLI::App& command, const std::string& input) {
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& path : option->results()) {
      if (option->get_group() == output_group && is_part_of_input(path, input))
        throw routecast::input_error("{}: is also an input, which the result would replace", path);
    }
  }
}

/// `paths` is one, or a list.
CLI::Option* add_input(CLI::App& command, const char* name, auto& paths, const char* help) {
  return command.add_option(name, paths, help)->group(input_group)->type_name("FILE");
}

/// An input that the command's result (--out or --save) supersedes and may replace. No other output may.
CLI::Option* add_replaceable_input(CLI::App& command, const char* name, auto& paths, const char* help) {
  return add_input(command, name, paths, help)->group(replaceable_input_group);
}

/// The path is checked while the flags are parsed, so that an unusable one is refused before any work.
inline CLI::Option* add_output(CLI::App& command, const char* name, std::string& path, const char* help) {
  CLI::Option* const output = command.add_option(name, path, help)->group(output_group)->type_name("FILE");
  return output->check([&command, output](const std::string& value) -> std::string {
    if (value.empty() && !output->get_required()) return {};
    if (std::string conflict = find_file_conflict(command, *output, value); !conflict.empty())
      return conflict;
    try {
      routecast::require_writable(value);
      return {};
    } catch (const routecast::input_error& error) {
      return error.what();
    }
  });
}

}  // namespace cli
