#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/guide/labelled_row.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/format_ranges.hpp"

namespace routecast {

/// What labelling one scenario gave.
struct labelled_scenario {
  std::size_t rows = 0;
  std::size_t served = 0;               ///< by the labelling policy
  std::size_t served_by_insertion = 0;  ///< by the greedy policy
  std::string text;                     ///< its rows and its closing line
};

/// The labels of some or all of a run's scenarios, as CSV with comment lines.
///
/// The first line gives the format's version, the run's fingerprint and its number of scenarios. A closing
/// line follows each scenario's rows, so that what is whole can be told from what a kill cut short. Rows are
/// kept as text, and written in the order of their scenarios: however a run is split, it merges to the same
/// bytes.
class label_file {
 public:
  label_file(std::uint32_t run, std::size_t scenarios, const std::vector<std::string>& features)
      : run_(run),
        expected_(scenarios),
        columns_(fmt::format("scenario,pair,improvement,{}", fmt::join(features, ","))) {}

  /// Refuses a file that stops within a scenario.
  static label_file parse(std::string_view text, const std::string& source) {
    label_file file(0, 0, {});
    if (file.apply_event(text, source) > 0) throw input_error("{}: is cut short within a scenario", source);
    return file;
  }

  /// The whole scenarios of a file that was being appended to.
  static label_file recover(std::string_view text, const std::string& source) {
    label_file file(0, 0, {});
    file.apply_event(text.substr(0, text.rfind('\n') + 1), source);
    return file;
  }

  const std::map<std::size_t, labelled_scenario>& scenarios() const { return scenarios_; }

  /// Returns the text to append to a file that holds the scenarios so far.
  const std::string& add(std::size_t scenario, std::span<const labelled_row> rows, std::size_t served,
                         std::size_t served_by_insertion) {
    std::string text;
    for (const labelled_row& row : rows)
      text += fmt::format("{},{},{:g},{:.6g}\n", scenario, row.pair, row.improvement,
                          fmt::join(row.features, ","));
    return close(scenario, {rows.size(), served, served_by_insertion, std::move(text)});
  }

  /// Takes in another part of the same run.
  void merge(const label_file& other, const std::string& source) {
    if (heading() != other.heading())
      throw input_error("{}: was labelled from other trips or with other settings", source);
    for (const auto& [scenario, labels] : other.scenarios_) {
      if (scenarios_.try_emplace(scenario, labels).first->second.text != labels.text)
        throw input_error("{}: has other labels for scenario {}; use one build for every shard", source,
                          scenario);
    }
  }

  void require_complete(const std::string& source) const {
    if (scenarios_.size() == expected_) return;
    std::size_t absent = 0;
    while (scenarios_.contains(absent)) ++absent;
    throw input_error(
        "{}: has {} of {} scenarios, and lacks scenario {}: it is cut short, or a shard is not merged",
        source, scenarios_.size(), expected_, absent);
  }

  std::string heading() const {
    return fmt::format("# routecast-labels {} run {:08x} scenarios {}\n{}\n", version, run_, expected_,
                       columns_);
  }

  std::string text() const {
    std::string all = heading();
    for (const auto& [scenario, labels] : scenarios_) all += labels.text;
    return all;
  }

 private:
  static constexpr unsigned version = 1;

  const std::string& close(std::size_t scenario, labelled_scenario labels) {
    labels.text += fmt::format("# scenario {} rows {} served {} by insertion {} end\n", scenario, labels.rows,
                               labels.served, labels.served_by_insertion);
    return (scenarios_[scenario] = std::move(labels)).text;
  }

  void take_first_line(const std::string& line, const std::string& source) {
    unsigned found = 0;
    unsigned run = 0;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the widths rule out overflow
    const int fields =
        std::sscanf(line.c_str(), "# routecast-labels %9u run %8x scenarios %9zu", &found, &run, &expected_);
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
    if (fields > 0 && found != version)
      throw input_error("{}: has format version {}; this build reads version {}", source, found, version);
    if (fields != 3) throw input_error("{}:1: is not the first line of a file of labels", source);
    run_ = run;
  }

  /// Returns how many lines follow the last whole scenario.
  std::size_t apply_event(std::string_view text, const std::string& source) {
    labelled_scenario open;
    std::size_t lines = 0;
    for_each_line(text, source, [&](std::size_t number, std::string_view view) {
      const std::string line(view);
      if (line.find_first_not_of(", \t") == std::string::npos) return;
      if (++lines == 1) return take_first_line(line, source);
      if (lines == 2) return void(columns_ = line);
      if (!line.starts_with('#')) {
        ++open.rows;
        open.text += line + '\n';
        return;
      }
      std::size_t scenario = 0;
      std::size_t rows = 0;
      int end = 0;
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths rule out overflow
      std::sscanf(line.c_str(), "# scenario %9zu rows %9zu served %9zu by insertion %9zu end%n", &scenario,
                  &rows, &open.served, &open.served_by_insertion, &end);
      if (end == 0 || scenario >= expected_ || scenarios_.contains(scenario))
        throw input_error("{}:{}: is not the closing line of a new scenario", source, number);
      if (rows != open.rows)
        throw input_error("{}:{}: scenario {} should have {} rows, and has {}", source, number, scenario,
                          rows, open.rows);
      close(scenario, std::exchange(open, {}));
    });
    if (lines < 2) throw input_error("{}: has no labels", source);
    return open.rows;
  }

  std::uint32_t run_;
  std::size_t expected_;
  std::string columns_;
  std::map<std::size_t, labelled_scenario> scenarios_;
};

/// The rows of a whole run, with these features in this order.
inline std::vector<labelled_row> read_labels(std::string_view text, const std::string& source,
                                             const std::vector<std::string>& features, std::size_t pairs) {
  label_file::parse(text, source).require_complete(source);
  std::vector<csv_column> columns{{{"scenario"}}, {{"pair"}}, {{"improvement"}}};
  for (const std::string& name : features) columns.push_back({{name}});
  csv_table table(source, columns);
  std::vector<labelled_row> rows;
  std::string uncommented;
  for_each_line(text, source, [&](std::size_t /*number*/, std::string_view line) {
    uncommented.append(line.starts_with('#') ? "" : line).push_back('\n');
  });
  table.for_each_row(uncommented, [&] {
    labelled_row row{table.whole(0, none - 1), table.whole(1, pairs - 1), table.number(2), {}};
    for (std::size_t column = 3; column < columns.size(); ++column)
      row.features.push_back(table.number(column));
    rows.push_back(std::move(row));
  });
  return rows;
}

}  // namespace routecast
