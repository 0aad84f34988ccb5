#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/lines.hpp"
#include "routecast/io/number.hpp"

namespace routecast {

/// One line of numbers, which knows its place for messages.
struct number_row {
  const std::string* source;
  std::size_t line;
  std::vector<double> values;

  std::size_t size() const { return values.size(); }
  double operator[](std::size_t column) const { return values[column]; }

  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> cause, Args&&... args) const {
    if (!holds)
      throw input_error("{}:{}: {}", *source, line, fmt::format(cause, std::forward<Args>(args)...));
  }

  void limit(std::size_t count, std::size_t most, std::string_view things) const {
    if (count > most)
      throw limit_error("{}:{}: {} {} are past the limit of {}", *source, line, count, things, most);
  }

  double amount(std::size_t column, std::string_view name) const {
    require(values[column] >= 0, "{} is negative ({})", name, values[column]);
    return values[column];
  }

  std::int32_t whole(std::size_t column, std::string_view name) const {
    const double value = values[column];
    require(value == std::floor(value) && std::abs(value) <= 1e9,
            "{} ({}) is not a whole number of at most 10^9", name, value);
    return static_cast<std::int32_t>(value);
  }

  std::size_t count(std::size_t column, std::string_view name) const {
    amount(column, name);
    return static_cast<std::size_t>(whole(column, name));
  }
};

/// A file of numbers separated by white space, semicolons or commas, read from the top. Blank lines, those
/// that begin with #, an EOF line, and title lines before the first row are passed over.
///
/// It refers to the text, and parses a row only once it is asked for.
class number_rows {
 public:
  number_rows(std::string_view text, std::string source) : source_(std::move(source)) {
    const auto add_line = [&](std::size_t number, std::string_view line) { add(number, line); };
    for_each_line(text, source_, add_line, max_benchmark_lines);
    if (lines_.empty()) throw input_error("{}: has no line of numbers", source_);
  }
  number_rows(const number_rows&) = delete;
  number_rows& operator=(const number_rows&) = delete;

  std::size_t remaining() const { return lines_.size() - next_; }

  const number_row& peek() {
    if (next_ == rows_.size()) rows_.push_back(parse(lines_[next_].first, lines_[next_].second));
    return rows_[next_];
  }

  /// The last line, without its numbers, to blame for what the file lacks.
  number_row last() const { return {&source_, lines_.back().first, {}}; }

  /// The next row, which holds `what` in `columns` numbers; any number of them if that is 0.
  const number_row& take(std::string_view what, std::size_t columns = 0) {
    last().require(remaining() > 0, "the file ends before {}; is it cut short?", what);
    const number_row& row = peek();
    ++next_;
    row.require(columns == 0 || row.size() == columns, "expected {} numbers for {}, and found {}", columns,
                what, row.size());
    return row;
  }

 private:
  static std::string_view gaps(bool commas) {
    return std::string_view(",; \t\r\f\v\x1a").substr(commas ? 0 : 1);
  }

  void add(std::size_t number, std::string_view line) {
    const std::string_view gap = gaps(commas_separate_);
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(gap)));
    line = line.substr(0, line.find_last_not_of(gap) + 1);
    if (line.empty() || line.starts_with('#') || line == "EOF") return;
    if (lines_.empty()) {
      // Every format begins with a count, so a comma just after it is a separator.
      const bool commas = line.find(',') < line.find_first_of(gap);
      const auto words = words_of(line, gaps(commas));
      const auto numbers = static_cast<std::size_t>(std::ranges::count_if(words, looks_like_number));
      if (words.empty() || !looks_like_number(words[0]) || 2 * numbers <= words.size()) return;
      commas_separate_ = commas;
    }
    lines_.emplace_back(number, line);
  }

  number_row parse(std::size_t number, std::string_view line) const {
    number_row row{&source_, number, {}};
    const auto words = words_of(line, gaps(commas_separate_));
    row.values.reserve(words.size());
    for (const std::string_view word : words) {
      const auto value = parse_number(word);
      if (!value) {
        row.require(false, "\"{:.40}\" is not a finite number{}", word,
                    word.find(',') == std::string_view::npos
                        ? ""
                        : "; write numbers with a decimal point and no thousands mark");
      }
      row.values.push_back(*value);
    }
    return row;
  }

  std::string source_;
  std::vector<std::pair<std::size_t, std::string_view>> lines_;
  std::deque<number_row> rows_;  // which stay where they are
  std::size_t next_ = 0;
  bool commas_separate_ = false;
};

}  // namespace routecast
