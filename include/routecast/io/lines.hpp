#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/limits.hpp"

namespace routecast {

namespace detail {

inline void require_text(std::string_view text, std::string_view source) {
  const auto zero = text.find('\0');
  if (zero == std::string_view::npos) return;
  throw input_error(
      "{}:{}: holds a zero byte, so is not UTF-8 text; if it is UTF-16, a workbook, Parquet or compressed, "
      "save it as UTF-8 text",
      source, 1 + std::ranges::count(text.substr(0, zero), '\n'));
}

void split_lines(std::string_view text, auto&& visit) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  // Classic Mac files, which Excel still offers to write, end lines with a carriage return alone.
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    visit(number, line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
  }
}

}  // namespace detail

/// Calls `visit(number, line)` for each line of UTF-8 text, counting from 1. A line is a view of `text`,
/// without the line end or byte-order mark. `source` names the text in messages.
///
/// Text with too many lines, or too long a one, is refused before the first call.
template <class Visit>
void for_each_line(std::string_view text, const std::string& source, Visit&& visit,
                   std::size_t most_lines = max_lines) {
  detail::require_text(text, source);
  if (text.size() > std::min(most_lines, max_line_bytes)) {
    detail::split_lines(text, [&](std::size_t number, std::string_view line) {
      if (number > most_lines)
        throw limit_error("{}: has more lines than the limit of {}", source, most_lines);
      if (line.size() > max_line_bytes) {
        throw limit_error("{}:{}: the line is longer than the limit of {} MiB", source, number,
                          max_line_bytes / mebibyte);
      }
    });
  }
  detail::split_lines(text, visit);
}

/// The runs of `line` between any of the characters of `gaps`.
inline std::vector<std::string_view> words_of(std::string_view line, std::string_view gaps) {
  std::vector<std::string_view> words;
  for (auto begin = line.find_first_not_of(gaps); begin != std::string_view::npos;) {
    const auto end = line.find_first_of(gaps, begin);
    words.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(gaps, end);
  }
  return words;
}

}  // namespace routecast
