#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace routecast {

namespace detail {

inline std::optional<double> parse_any_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace detail

/// Also true of "nan" and "inf".
inline bool looks_like_number(std::string_view text) { return detail::parse_any_number(text).has_value(); }

/// The finite number that is the whole of `text`, whatever the locale.
inline std::optional<double> parse_number(std::string_view text) {
  const auto value = detail::parse_any_number(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace routecast
