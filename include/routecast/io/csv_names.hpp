// The names in a CSV file, as they are recognised.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace routecast::detail {

/// A name as it is compared. Letters outside ASCII count as they stand.
inline std::string name_key(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z') {
      letters += static_cast<char>(letter - 'A' + 'a');
    } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
               static_cast<unsigned char>(letter) > 127) {
      letters += letter;
    }
    // A no-break space, or a byte-order mark
    if (letters.ends_with("\xC2\xA0")) letters.resize(letters.size() - 2);
    if (letters.ends_with("\xEF\xBB\xBF")) letters.resize(letters.size() - 3);
  }
  return letters;
}

/// Whether `cell` is empty, or is how a database, a spreadsheet, R or pandas writes a missing value.
inline bool is_null_marker(std::string_view cell) {
  if (!cell.empty() && cell.back() >= '0' && cell.back() <= '9') return false;
  if (cell.starts_with('#')) return true;  // #N/A, #DIV/0! and their translations
  // The empty key stands for punctuation alone, such as - or ?.
  constexpr auto keys = std::to_array<std::string_view>(
      {"", "null", "na", "nan", "none", "nil", "undefined", "unknown", "missing", "inf", "infinity"});
  return cell == "\\N" || std::ranges::count(keys, name_key(cell)) > 0;
}

/// Whether a spreadsheet's row of totals might have this name, in one of several languages.
inline bool names_a_total(std::string_view name) {
  if (name.empty() || (name.back() >= '0' && name.back() <= '9')) return false;  // as most ids end
  constexpr auto words =
      std::to_array<std::string_view>({"totals", "sum", "totale", "totaal", "totalt", "summe", "gesamt",
                                       "ergebnis", "gesamtergebnis", "suma"});
  const std::string key = name_key(name);
  return key.ends_with("total") || std::ranges::count(words, key) > 0;
}

}  // namespace routecast::detail
