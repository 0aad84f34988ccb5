// Sets of requests in the plane as CSV, and their costs as CSV.
#pragma once

#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "routecast/cost/oracle.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/csv_text.hpp"
#include "routecast/io/format_ranges.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

struct named_sets {
  std::vector<std::string> names;
  /// Where each set begins in its file.
  std::vector<std::size_t> lines;
  std::vector<std::vector<ride<point>>> sets;
};

/// Reads the columns `set,ox,oy,dx,dy`: one request a row, and the rows of a set together.
inline named_sets read_request_sets(std::string_view text, const std::string& source) {
  csv_table table(source, {{{"set", "set_id"}},
                           {{"ox", "origin_x", "pickup_x"}},
                           {{"oy", "origin_y", "pickup_y"}},
                           {{"dx", "dest_x", "destination_x", "dropoff_x"}},
                           {{"dy", "dest_y", "destination_y", "dropoff_y"}}});
  const auto coordinate = [&](std::size_t column) {
    const double value = table.number(column);
    if (std::abs(value) > 1e150) throw table.error(column, "is past the limit of 1e150");
    return value;
  };
  named_sets result;
  std::unordered_map<std::string, std::size_t> first_lines;
  // Totals that are not the sums of all the rows above cannot be told from a set of one request.
  std::optional<input_error> lone_total;
  table.for_each_row(text, [&] {
    if (result.names.empty() || table.text(0) != result.names.back()) {
      if (table.text(0).empty()) throw table.error(0, "is empty");
      if (lone_total) throw input_error(*lone_total);
      if (detail::names_a_total(table.text(0))) {
        lone_total = table.error(0, "looks like a row of totals; delete it or, if it is a set, rename it");
      }
      if (const auto [seen, is_new] = first_lines.emplace(table.text(0), table.line()); !is_new) {
        throw table.error(0, fmt::format("began on line {}; keep the rows of a set together", seen->second));
      }
      result.names.emplace_back(table.text(0));
      result.lines.push_back(table.line());
      const std::size_t likely_size = result.sets.empty() ? 0 : result.sets.back().size();
      result.sets.emplace_back().reserve(likely_size);
    } else {
      lone_total.reset();
    }
    result.sets.back().push_back({{coordinate(1), coordinate(2)}, {coordinate(3), coordinate(4)}});
  });
  if (lone_total) throw input_error(*lone_total);
  return result;
}

/// The columns `set,cost,lower,upper,exact`, and `calibrated` if asked for, at full precision.
inline std::string write_cost_estimates(std::span<const std::string> names,
                                        std::span<const cost_estimate> estimates,
                                        bool with_calibrated = false) {
  std::string text =
      with_calibrated ? "set,cost,lower,upper,exact,calibrated\n" : "set,cost,lower,upper,exact\n";
  fmt::memory_buffer numbers;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto& [cost, lower, upper, exact, calibrated] = estimates[index];
    numbers.clear();
    fmt::format_to(fmt::appender(numbers), FMT_COMPILE(",{},{},{},{}"), cost, lower, upper,
                   exact ? '1' : '0');
    text.append(csv_text(names[index])).append(numbers.data(), numbers.size());
    text += !with_calibrated ? "\n" : calibrated ? ",1\n" : ",0\n";
  }
  return text;
}

}  // namespace routecast
