// Parses the numbers in a CSV file, with either decimal mark and with digit grouping.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/io/number.hpp"

namespace routecast::detail {

struct csv_number {
  double value = 0;
  char decimal_mark = '\0';       ///< '.' or ','; '\0' for an integer
  std::size_t decimal_count = 0;  ///< characters after the decimal mark
  bool is_grouped = false;        ///< it has thousands separators
};

/// Removes the thousands separators of `text`, such as 1,200.5 or 1 200. Returns false unless the integer
/// part consists of one to three digits followed by groups of three.
inline bool remove_digit_grouping(std::string& text, char separator) {
  const std::size_t begin = text.find_first_not_of("+-");
  std::size_t index = text.find(separator);
  if (index <= begin || index > begin + 3 || text[begin] == '0') return false;
  for (; index < text.size() && text[index] == separator; index += 3) {
    text.erase(index, 1);
    if (std::min(text.find_first_not_of("0123456789", index), text.size()) != index + 3) return false;
  }
  return true;
}

/// Returns nothing unless `cell` is a finite number. A single point or comma is taken as the decimal mark;
/// `decimal_mark_checker` decides whether it could be a thousands separator.
inline std::optional<csv_number> parse_csv_number(std::string_view cell) {
  const auto describe = [](double value, std::string_view text) {
    const std::size_t mark = std::min(text.find('.'), text.find(','));
    return mark == std::string_view::npos ? csv_number{value}
                                          : csv_number{value, text[mark], text.size() - mark - 1};
  };
  if (const auto value = parse_number(cell)) return describe(*value, cell);

  // The minus sign U+2212, the no-break space and the narrow no-break space
  constexpr auto replacements = std::to_array<std::pair<std::string_view, char>>(
      {{"\xE2\x88\x92", '-'}, {"\xC2\xA0", ' '}, {"\xE2\x80\xAF", ' '}});
  if (cell.size() > 400) return std::nullopt;  // longer than any double in fixed notation
  std::string text(cell);
  for (const auto& [unicode, ascii] : replacements) {
    for (auto index = text.find(unicode); index != std::string::npos; index = text.find(unicode))
      text.replace(index, unicode.size(), 1, ascii);
  }
  const std::size_t first_mark = text.find_first_of("., '");
  // 40.750.110 is not accepted: it is what a spreadsheet with a decimal comma makes of a coordinate.
  const std::size_t last_mark = text.find_last_of(".,");
  const bool is_grouped = first_mark != last_mark;
  if (is_grouped && text[first_mark] == '.' && text[last_mark] == '.') return std::nullopt;
  if (is_grouped && !remove_digit_grouping(text, text[first_mark])) return std::nullopt;
  csv_number number = describe(0, text);
  std::ranges::replace(text, ',', '.');
  const auto value = parse_number(text);
  if (!value) return std::nullopt;
  number.value = *value;
  number.is_grouped = is_grouped;
  return number;
}

/// Rejects a number such as 1,234 or 1.234 if the other numbers of the file leave its mark ambiguous.
class decimal_mark_checker {
 public:
  /// `allows_thousands` is false for a column whose values are below 1000. `make_error(cause)` returns the
  /// `input_error` for the cell of `number`.
  void check_number(const csv_number& number, bool allows_thousands, char separator, auto make_error) {
    if (number.decimal_mark == '\0') {
      has_integers_ = true;
      return;
    }
    const double magnitude = std::abs(number.value);
    const bool is_ambiguous = allows_thousands && !number.is_grouped && number.decimal_count == 3 &&
                              magnitude >= 1 && magnitude < 1000;
    mark_usage& usage = number.decimal_mark == ',' ? comma_ : point_;
    usage.is_decimal = usage.is_decimal || !is_ambiguous;
    if (is_ambiguous && !usage.first_ambiguity) {
      usage.first_ambiguity = make_error(fmt::format(
          "could have a decimal or a thousands {}; write every number with a decimal point and no thousands "
          "mark",
          number.decimal_mark == ',' ? "comma" : "point"));
    }
    const bool expects_decimal_comma = separator == ';' || comma_.is_decimal;
    if (!expects_decimal_comma || point_.is_decimal) comma_.throw_if_ambiguous();
    if (comma_.is_decimal) point_.throw_if_ambiguous();
  }

  /// Files with semicolons use thousands points: 1.250 among integers is more likely 1250 than 1.25.
  void check_file(char separator) {
    if (separator == ';' && !point_.is_decimal && has_integers_) point_.throw_if_ambiguous();
  }

 private:
  struct mark_usage {
    bool is_decimal = false;
    std::optional<input_error> first_ambiguity{};

    void throw_if_ambiguous() {
      if (const auto error = std::exchange(first_ambiguity, std::nullopt)) throw input_error(*error);
    }
  };

  mark_usage point_, comma_;
  bool has_integers_ = false;
};

}  // namespace routecast::detail
