// Matches the columns that a reader requests against the header row of a CSV file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/io/csv_names.hpp"
#include "routecast/io/format_ranges.hpp"

namespace routecast {

/// A requested column and its aliases, in order of precedence. Case, spaces and punctuation are ignored.
struct csv_column {
  std::vector<std::string_view> names;
  bool required = true;
};

/// No line names every required column.
class missing_header : public input_error {
 public:
  using input_error::input_error;
};

namespace detail {

/// Maps each requested column to a cell index.
class csv_header {
 public:
  explicit csv_header(std::vector<csv_column> columns) : columns_(std::move(columns)) {
    for (const csv_column& column : columns_)
      std::ranges::transform(column.names, std::back_inserter(keys_.emplace_back()), name_key);
  }

  /// The header row; empty until one is matched.
  const std::vector<std::string>& get_cells() const { return cells_; }
  std::size_t get_column_count() const { return columns_.size(); }

  /// Returns `none` if the file has no such column.
  std::size_t get_cell_index(std::size_t column) const { return cell_indices_[column]; }

  /// Whether a requested column is at `cell_index` or to its right.
  bool uses_cell_from(std::size_t cell_index) const {
    return std::ranges::any_of(cell_indices_,
                               [&](std::size_t index) { return index != none && index >= cell_index; });
  }

  /// The file's name for the column or, if it has none, the first alias.
  std::string_view get_name(std::size_t column) const {
    const std::size_t index = cell_indices_[column];
    return index != none ? std::string_view(cells_[index]) : columns_[column].names.front();
  }

  /// For a file with no header row, which has the requested columns in order.
  void assign_default_names() {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      cell_indices_[column] = column;
      cells_.emplace_back(columns_[column].names.front());
    }
  }

  /// Requests the cell at `cell_index` as a further column, and returns that column.
  std::size_t add_column(std::size_t cell_index) {
    cell_indices_.push_back(cell_index);
    return cell_indices_.size() - 1;
  }

  /// Takes `row` as the header if it names every required column.
  bool match_row(std::span<const std::string_view> row, const std::string& source, std::size_t line) {
    std::vector<std::string> keys(row.size());
    std::ranges::transform(row, keys.begin(), name_key);
    std::vector<std::string_view> missing;
    std::optional<std::string_view> repeated;
    cell_indices_.assign(columns_.size(), none);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      for (std::size_t alias = 0; alias < keys_[column].size(); ++alias) {
        const auto found = std::ranges::find(keys, keys_[column][alias]);
        if (found == keys.end()) continue;
        cell_indices_[column] = static_cast<std::size_t>(found - keys.begin());
        if (std::ranges::count(keys, *found) > 1) repeated = columns_[column].names[alias];
        break;
      }
      if (cell_indices_[column] == none && columns_[column].required)
        missing.push_back(columns_[column].names.front());
    }
    if (missing.empty()) {
      if (repeated) throw input_error("{}:{}: two columns are named {}", source, line, *repeated);
      cells_.assign(row.begin(), row.end());
    } else if (closest_.line == 0 || missing.size() < closest_.missing.size() ||
               (missing.size() == closest_.missing.size() && closest_.cells.size() < 2 && row.size() > 1)) {
      closest_ = {line, missing, {row.begin(), row.end()}};
    }
    return missing.empty();
  }

  /// Describes the row that lacked the fewest required columns.
  missing_header make_missing_error(const std::string& source) const {
    if (closest_.line == 0) return missing_header("{}: is empty", source);
    return missing_header("{}:{}: the header row has no column named {}; it has {:.400}", source,
                          closest_.line, fmt::join(closest_.missing, ", "),
                          fmt::format("{}", fmt::join(closest_.cells, ", ")));
  }

 private:
  std::vector<csv_column> columns_;
  std::vector<std::vector<std::string>> keys_;  // `name_key` of each alias of each column
  std::vector<std::size_t> cell_indices_;
  std::vector<std::string> cells_;
  struct {
    std::size_t line = 0;
    std::vector<std::string_view> missing;
    std::vector<std::string> cells;
  } closest_;
};

}  // namespace detail

}  // namespace routecast
