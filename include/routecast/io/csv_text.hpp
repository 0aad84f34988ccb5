// Escapes a user's text for a CSV file that a spreadsheet will open.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "routecast/io/number.hpp"

namespace routecast {

namespace detail {

/// Whether a spreadsheet could evaluate a cell that begins with `text`.
inline bool starts_with_formula(std::string_view text) {
  // Space, quote, no-break space, ideographic space and byte-order mark. A separator ends the search.
  static constexpr auto ignored_prefixes =
      std::to_array<std::string_view>({" ", "\"", "\xC2\xA0", "\xE3\x80\x80", "\xEF\xBB\xBF"});
  // The four ASCII signs, and their full-width and small forms, which East Asian locales convert.
  static constexpr auto formula_signs = std::to_array<std::string_view>(
      {"=", "+", "-", "@", "\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D", "\xEF\xBC\xA0", "\xEF\xB9\xA6",
       "\xEF\xB9\xA2", "\xEF\xB9\xA3", "\xEF\xB9\xAB"});
  const auto is_prefix = [&](std::string_view prefix) { return text.starts_with(prefix); };
  for (;;) {
    const auto ignored = std::ranges::find_if(ignored_prefixes, is_prefix);
    if (ignored == ignored_prefixes.end()) return std::ranges::any_of(formula_signs, is_prefix);
    text.remove_prefix(ignored->size());
  }
}

}  // namespace detail

/// Returns `text` as one cell, quoted where CSV needs it, with an apostrophe before each formula.
///
/// A spreadsheet that splits on another separator than the comma ignores the quotes, so text after a
/// semicolon, tab, bar or line break is escaped like the start of a cell.
inline std::string csv_text(std::string_view text) {
  constexpr std::string_view other_separators = ";\t|\r\n";
  const std::string_view trimmed = text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  const bool is_formula = detail::starts_with_formula(trimmed) && !parse_number(text);
  if (!is_formula && text.find_first_of(",;\t|\r\n\"") == std::string_view::npos) return std::string(text);
  std::string cell = is_formula ? "\"'" : "\"";
  for (std::size_t index = 0; index < text.size(); ++index) {
    cell.append(text[index] == '"' ? 2 : 1, text[index]);
    if (other_separators.find(text[index]) != std::string_view::npos &&
        detail::starts_with_formula(text.substr(index + 1)))
      cell += '\'';
  }
  return cell + '"';
}

}  // namespace routecast
