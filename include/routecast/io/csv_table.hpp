#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/io/csv_cells.hpp"
#include "routecast/io/csv_header.hpp"
#include "routecast/io/csv_names.hpp"
#include "routecast/io/csv_number.hpp"
#include "routecast/io/lines.hpp"

namespace routecast {

/// The last row has too few cells. `csv_table::for_each_row` throws it after visiting all other rows.
class truncated_row : public input_error {
 public:
  using input_error::input_error;
};

/// The one place where a CSV file's header row, separator and columns are recognised.
///
/// The header is the first line that names every required column, so title lines above it are passed over.
/// So are blank rows, repeats of the header, and a row of totals. Columns are addressed in the order asked
/// for.
class csv_table {
 public:
  using cells = std::span<const std::string_view>;

  /// A table of more than `most_rows` is refused before its first row is read.
  csv_table(std::string source, std::vector<csv_column> columns, std::size_t most_rows = unlimited)
      : source_(std::move(source)),
        header_(std::move(columns)),
        most_rows_(most_rows),
        statistics_(header_.get_column_count()) {}

  /// Calls `visit()` at each data row, which the members below then describe.
  template <class Visit>
  void for_each_row(std::string_view text, Visit&& visit) {
    for_each_row(text, visit, [](cells /*line*/) { return false; });
  }

  /// For a format whose header is optional: the data may also begin at a line that has just the columns
  /// asked for, in order, if `is_data(cells)`.
  template <class Visit, class IsData>
  void for_each_row(std::string_view text, Visit&& visit, IsData is_data) {
    const char* const content_end = text.data() + (text.find_last_not_of("\r\n") + 1);
    for_each_line(text, source_, [&](std::size_t number, std::string_view line) {
      if (truncation_) return;
      if (open_record_.empty()) line_ = number;
      is_last_line_ = line.data() + line.size() >= content_end;
      is_unterminated_ = is_last_line_ && content_end == text.data() + text.size();
      if (header_.get_cells().empty()) {
        const bool is_row = begins_data(line, is_data);
        if (header_.get_cells().empty()) return;
        limit_rows(text, is_row ? number : number + 1);
        min_cell_count_ = header_.get_cells().size();
        while (min_cell_count_ > 1 && header_.get_cells()[min_cell_count_ - 1].empty()) --min_cell_count_;
        if (!is_row) return;
      }
      if (read_row(line)) visit();
    });
    if (header_.get_cells().empty()) throw header_.make_missing_error(source_);
    if (!open_record_.empty()) throw open_quote();
    decimal_marks_.check_file(separator_);
    if (truncation_) throw truncated_row(*truncation_);
  }

  const std::string& get_source() const { return source_; }
  std::size_t line() const { return line_; }
  bool has(std::size_t column) const { return header_.get_cell_index(column) != none; }
  std::string_view get_column_name(std::size_t column) const { return header_.get_name(column); }
  const std::vector<std::string>& get_header_cells() const { return header_.get_cells(); }

  /// Makes the cell at `cell_index` of the header readable by `text`, and returns its column.
  std::size_t add_text_column(std::size_t cell_index) { return header_.add_column(cell_index); }

  /// The cell without surrounding space; empty if the file has no such column.
  std::string_view text(std::size_t column) const {
    const std::size_t index = header_.get_cell_index(column);
    return index < get_row().size() ? get_row()[index] : "";
  }

  /// Whether the row has this cell, and it is empty or a marker such as NULL.
  bool is_null(std::size_t column) const {
    return header_.get_cell_index(column) < get_row().size() && detail::is_null_marker(text(column));
  }

  /// Whether the cell ends a row that has no line end or fewer cells than the header.
  bool could_be_truncated(std::size_t column) const {
    return header_.get_cell_index(column) + 1 == get_row().size() &&
           (is_unterminated_ || get_row().size() < header_.get_cells().size());
  }

  /// The cell as a finite number, with a decimal point or comma. 1,234 and 1.234 are refused where the mark
  /// could group thousands, which it cannot in a column whose values stay `below` 1000. Ask once for each
  /// cell, since a row of totals is known by the sums.
  double number(std::size_t column, double below = infinity) {
    const auto parsed = detail::parse_csv_number(text(column));
    if (!parsed) throw error(column, "is not a finite number");
    column_statistics& statistics = statistics_[column];
    statistics.sum += parsed->value;
    statistics.last_decimal_count = parsed->decimal_count;
    statistics.total_decimal_count += parsed->decimal_count;
    ++statistics.value_count;
    decimal_marks_.check_number(*parsed, below > 1000, separator_,
                                [&](std::string_view cause) { return error(column, cause); });
    return parsed->value;
  }

  /// The decimal count of the last `number` of `column`, and the mean count of the numbers before it.
  std::pair<std::size_t, double> get_decimal_counts(std::size_t column) const {
    const column_statistics& statistics = statistics_[column];
    return {statistics.last_decimal_count,
            static_cast<double>(statistics.total_decimal_count - statistics.last_decimal_count) /
                static_cast<double>(std::max<std::size_t>(statistics.value_count, 2) - 1)};
  }

  std::size_t whole(std::size_t column, std::size_t most) {
    const double value = number(column);
    if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
      throw error(column, fmt::format("is not a whole number from 0 to {}", most));
    return static_cast<std::size_t>(value);
  }

  /// An error that names the file, line, column and cell.
  input_error error(std::size_t column, std::string_view cause) const {
    const std::string_view name = get_column_name(column);
    if (text(column).empty()) return input_error("{}:{}: {} is empty", source_, line_, name);
    return input_error("{}:{}: {} \"{:.80}\" {}", source_, line_, name, text(column), cause);
  }

 private:
  /// Of the cells that `number` has read.
  struct column_statistics {
    double sum = 0;
    std::size_t value_count = 0, total_decimal_count = 0, last_decimal_count = 0;
  };

  cells get_row() const { return splitter_.get_cells(); }

  /// The name is not enough, since a station may be called Total. A sheet may have rounded the sums.
  bool is_totals_row() const {
    if (rows_ < 2 || !detail::names_a_total(get_row().front())) return false;
    std::size_t summed = 0;
    for (std::size_t column = 0; column < statistics_.size(); ++column) {
      if (statistics_[column].value_count == 0 || text(column).empty()) continue;
      const auto total = detail::parse_csv_number(text(column));
      const double sum = statistics_[column].sum;
      if (!total || std::abs(total->value - sum) > 0.005 + 1e-6 * std::abs(sum)) return false;
      ++summed;
    }
    return summed > 0;
  }

  static bool is_blank(std::string_view line) {
    return line.find_first_not_of(",; \t") == std::string_view::npos;
  }

  void limit_rows(std::string_view text, std::size_t first_line) const {
    if (text.size() <= most_rows_) return;
    std::size_t rows = 0;
    detail::split_lines(text, [&](std::size_t number, std::string_view line) {
      if (number >= first_line && !is_blank(line) && ++rows > most_rows_)
        throw limit_error("{}: has more rows than the limit of {}", source_, most_rows_);
    });
  }

  csv_record_status split_record(std::string_view record) {
    const csv_record_status status = splitter_.split_record(record, separator_);
    if (get_row().size() > max_csv_columns)
      throw limit_error("{}:{}: has more columns than the limit of {}", source_, line_, max_csv_columns);
    return status;
  }

  template <class IsData>
  bool begins_data(std::string_view line, IsData is_data) {
    if (is_blank(line)) return false;
    if (++title_lines_ > max_title_lines) throw header_.make_missing_error(source_);
    const std::size_t column_count = header_.get_column_count();
    for (const char separator : csv_separators) {
      separator_ = separator;
      if (split_record(line) != csv_record_status::complete) continue;
      if (header_.match_row(get_row(), source_, line_)) return false;
      if (get_row().size() < column_count || fills_past(column_count) || !is_data(get_row())) continue;
      header_.assign_default_names();
      return true;
    }
    return false;
  }

  bool fills_past(std::size_t count) const {
    const cells row = get_row();
    return count < row.size() &&
           !std::ranges::all_of(row.subspan(count), [](auto cell) { return cell.empty(); });
  }

  /// False unless this line completes a row of data. A quoted cell may run over several lines.
  bool read_row(std::string_view line) {
    if (!open_record_.empty()) {
      open_record_.append("\n").append(line);
      if (open_record_.size() > max_line_bytes) throw open_quote();
      // Testing only the new line keeps the time linear in the record's length.
      if (split_record('"' + std::string(line)) == csv_record_status::open_quote) return false;
      line = open_record_;
    }
    const csv_record_status status = split_record(line);
    if (status == csv_record_status::malformed) throw open_quote();
    if (status == csv_record_status::open_quote) {
      if (open_record_.empty()) open_record_ = line;
      return false;
    }
    const bool is_code_fence = line == "```";  // closes a table that was copied from Markdown
    open_record_.clear();
    const cells row = get_row();
    const auto& header = header_.get_cells();
    if (is_code_fence || !fills_past(0) || std::ranges::equal(row, header) || is_totals_row()) return false;
    if (fills_past(header.size()))
      throw input_error("{}:{}: has {} cells, and the header has {}", source_, line_, row.size(),
                        header.size());
    if (is_truncated_row()) {
      truncation_ = truncated_row(
          "{}:{}: the last row has {} of {} cells, so the file looks truncated; complete or delete the row",
          source_, line_, row.size(), header.size());
      return false;
    }
    min_cell_count_ = std::min(min_cell_count_, row.size());
    ++rows_;
    return true;
  }

  /// Some writers omit trailing empty cells, so a short row is truncated only if it is the last and no
  /// earlier row is as short. With a line end, it must also lack a requested column.
  bool is_truncated_row() const {
    const std::size_t cell_count = get_row().size();
    return is_last_line_ && cell_count < min_cell_count_ &&
           (is_unterminated_ || (rows_ > 0 && header_.uses_cell_from(cell_count)));
  }

  input_error open_quote() const { return input_error("{}:{}: a quote is not closed", source_, line_); }

  std::string source_;
  detail::csv_header header_;
  std::size_t most_rows_;
  std::size_t rows_ = 0;
  std::vector<column_statistics> statistics_;
  char separator_ = ',';
  std::size_t title_lines_ = 0;
  std::size_t line_ = 0;
  bool is_last_line_ = false;
  bool is_unterminated_ = false;    // the current line has no line end
  std::size_t min_cell_count_ = 0;  // of the header and the rows so far
  std::optional<truncated_row> truncation_;
  std::string open_record_;
  csv_splitter splitter_;
  detail::decimal_mark_checker decimal_marks_;
};

}  // namespace routecast
