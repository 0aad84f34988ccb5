// CLI11 reads 010 as octal and 0x10 as hexadecimal, and some releases wrap -1 around. These refuse that.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <system_error>

namespace cli {

/// Accepts only a decimal `Integer`, and removes its leading zeros for CLI11's own conversion.
template <class Integer>
CLI::Validator make_decimal_validator() {
  const auto normalise = [](std::string& text) -> std::string {
    using limits = std::numeric_limits<Integer>;
    Integer value = 0;
    const char* const end = text.data() + text.size();
    const auto [last, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc::result_out_of_range) return "is out of range, got " + text;
    if (error != std::errc() || last != end)
      return std::string("must be a decimal integer") + (limits::is_signed ? "" : " >= 0") + ", got " + text;
    text = std::to_string(value);
    return {};
  };
  return {normalise, ""};
}

/// Adds that transform to every integer option of every subcommand, before the option's own checks.
/// They are found by their type names: CLI11's INT, UINT and [UINT,UINT], and the N of `add_count`.
inline void require_decimal_integers(CLI::App& app) {
  for (CLI::App* command : app.get_subcommands([](CLI::App* /*any*/) { return true; })) {
    for (CLI::Option* option : command->get_options([](CLI::Option* /*any*/) { return true; })) {
      const std::string with_validators = option->get_type_name();
      const std::string type = with_validators.substr(0, with_validators.find(':'));
      if (type == "INT") option->transform(make_decimal_validator<std::int64_t>());
      if (type == "N" || type == "UINT" || type == "[UINT,UINT]")
        option->transform(make_decimal_validator<std::uint64_t>());
    }
  }
}

}  // namespace cli
