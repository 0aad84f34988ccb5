// The TSPLIB dialect of Grubhub's tsppdlib: one courier, and orders to pick up and deliver.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <locale>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/cost/request_set.hpp"
#include "routecast/cost/searched_route.hpp"
#include "routecast/io/lines.hpp"
#include "routecast/io/number.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

/// Places are rows of `times`, and positions in `labels`.
struct tsppd_instance {
  std::vector<std::string> labels;
  matrix times;
  std::vector<ride<std::size_t>> orders;
  /// The nodes +0 and -0.
  std::size_t start = 0, end = 0;
};

namespace detail {

inline std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = std::toupper(letter, std::locale::classic());
  return result;
}

class tsppd_reader {
 public:
  explicit tsppd_reader(std::string source) : source_(std::move(source)) {}

  tsppd_instance read(std::string_view text) {
    for_each_line(text, source_, [&](std::size_t number, std::string_view line) {
      line_ = number;
      if (const auto words = words_of(line, " \t\r:"); !words.empty()) read_line(words);
    });
    if (size_ == 0) throw input_error("{}: has no DIMENSION", source_);
    if (result_.labels.size() != size_) {
      throw error("NODE_COORD_SECTION has {} nodes, and DIMENSION is {}", result_.labels.size(), size_);
    }
    result_.start = node("+0");
    result_.end = node("-0");
    for (std::size_t at = 0; at < size_; ++at) {
      if (!paired_[at] && at != result_.start && at != result_.end) {
        throw error("node {} is in no pair of a PRECEDENCE_SECTION", result_.labels[at]);
      }
    }
    result_.times = matrix(size_, weight_type_ == "EUC_2D" ? rounded_distances() : listed_weights());
    return std::move(result_);
  }

 private:
  using words = std::vector<std::string_view>;

  template <class... Args>
  input_error error(fmt::format_string<Args...> cause, Args&&... args) const {
    return input_error("{}:{}: {}", source_, line_, fmt::format(cause, std::forward<Args>(args)...));
  }

  double number(std::string_view word) const {
    if (const auto value = parse_number(word); value && std::abs(*value) <= 1e150) return *value;
    throw error("\"{:.40}\" is not a number of at most 1e150", word);
  }

  std::size_t node(std::string_view label) const {
    const auto found = nodes_.find(label);
    if (found == nodes_.end()) throw error("NODE_COORD_SECTION has no node {:.40}", label);
    return found->second;
  }

  void read_line(const words& line) {
    if (line[0].starts_with('#') || section_ == "EOF") return;
    const std::string key = upper_case(line[0]);
    if (key.ends_with("_SECTION") || key == "EOF") {
      section_ = key;
      if (line.size() > 1) throw error("{:.40} must stand alone on its line", key);
    } else if (section_.empty()) {
      read_setting(key, line.size() > 1 ? line[1] : "");
    } else if (size_ == 0) {
      throw error("there is no DIMENSION before {:.40}", section_);
    } else if (section_ == "EDGE_WEIGHT_SECTION") {
      for (const auto word : line) {
        if (weights_.emplace_back(number(word)) < 0) throw error("the weight {} is negative", word);
      }
      weights_end_ = line_;
      // A few too many are counted to the end, for the message.
      if (weights_.size() > 2 * size_ * size_)
        throw error("EDGE_WEIGHT_SECTION has more weights than any matrix of {} nodes", size_);
    } else if (section_ == "NODE_COORD_SECTION") {
      read_node(line);
    } else if (section_ == "PRECEDENCE_SECTION") {
      read_pair(line);
    } else if (section_ != "DISPLAY_DATA_SECTION") {
      throw error("{:.40} is not part of the TSPPD format", section_);
    }
  }

  void read_setting(const std::string& key, std::string_view value) {
    if (key == "EDGE_WEIGHT_TYPE") {
      weight_type_ = upper_case(value);
      if (weight_type_ != "EXPLICIT" && weight_type_ != "EUC_2D") {
        throw error("EDGE_WEIGHT_TYPE \"{:.40}\" is neither EXPLICIT nor EUC_2D", value);
      }
    } else if (key == "EDGE_WEIGHT_FORMAT") {
      weight_format_ = upper_case(value);
    } else if (key == "CAPACITY") {
      throw error("a CAPACITY is not part of the TSPPD format");
    } else if (key == "DIMENSION") {
      const double size = number(value);
      if (size < 2 || std::fmod(size, 2) != 0)
        throw error("DIMENSION {} is not an even number of at least 2", value);
      if (size > 2 * max_searched_requests + 2) {
        throw limit_error("{}:{}: DIMENSION {} is past the limit of {} orders", source_, line_, value,
                          max_searched_requests);
      }
      size_ = static_cast<std::size_t>(size);
    }
  }

  void read_node(const words& line) {
    if (points_.size() == size_) throw error("NODE_COORD_SECTION has more nodes than DIMENSION, {}", size_);
    if (line.size() != 3) throw error("a node needs a label, x and y, not {} fields", line.size());
    if (!nodes_.emplace(line[0], points_.size()).second) throw error("node {:.40} is listed twice", line[0]);
    result_.labels.emplace_back(line[0]);
    points_.push_back({number(line[1]), number(line[2])});
    paired_.push_back(false);
  }

  void read_pair(const words& line) {
    if (line.size() != 2) throw error("a precedence needs two nodes, not {} fields", line.size());
    if (line[0] == "+0" && line[1] == "-0") return;
    for (const auto label : line) {
      if (label == "+0" || label == "-0") throw error("{} is an end of the route, not of an order", label);
      if (paired_[node(label)]) throw error("node {:.40} is paired twice", label);
      paired_[node(label)] = true;
    }
    result_.orders.push_back({node(line[0]), node(line[1])});
  }

  std::vector<double> rounded_distances() const {
    std::vector<double> times;
    times.reserve(size_ * size_);
    for (const point& from : points_) {
      for (const point& to : points_) times.push_back(std::round(euclidean{}(from, to)));
    }
    return times;
  }

  std::vector<double> listed_weights() {
    line_ = weights_end_ > 0 ? weights_end_ : line_;
    const std::string& format = weight_format_;
    const bool full = format == "FULL_MATRIX";
    const bool lower = format == "LOWER_ROW" || format == "LOWER_DIAG_ROW";
    if (!full && !lower && format != "UPPER_ROW" && format != "UPPER_DIAG_ROW") {
      throw error("EDGE_WEIGHT_FORMAT \"{:.40}\" is not FULL_MATRIX, or LOWER_ or UPPER_ ROW or DIAG_ROW",
                  format);
    }
    const std::size_t diagonal = format.ends_with("DIAG_ROW") ? 1 : 0;
    const std::size_t needed = full ? size_ * size_ : size_ * (size_ - 1) / 2 + diagonal * size_;
    if (weights_.size() != needed) {
      throw error("EDGE_WEIGHT_SECTION has {} weights; {} of {} nodes has {}", weights_.size(), format, size_,
                  needed);
    }
    if (full) return std::move(weights_);
    std::vector<double> times(size_ * size_);
    auto next = weights_.begin();
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t column = lower ? 0 : row + 1 - diagonal; column < (lower ? row + diagonal : size_);
           ++column)
        times[row * size_ + column] = times[column * size_ + row] = *next++;
    }
    return times;
  }

  std::string source_;
  std::size_t line_ = 0, weights_end_ = 0, size_ = 0;
  std::string section_, weight_type_, weight_format_;
  std::vector<double> weights_;
  std::vector<point> points_;
  std::vector<bool> paired_;
  std::map<std::string, std::size_t, std::less<>> nodes_;
  tsppd_instance result_;
};

}  // namespace detail

/// Whether the text opens like a TSPLIB file. It may still be faulty.
inline bool looks_like_tsppd(std::string_view text) {
  const std::string opening = detail::upper_case(text.substr(0, 4096));
  const auto first = opening.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string::npos || opening[first] == '{') return false;
  return opening.find("DIMENSION") != std::string::npos || opening.find("EDGE_WEIGHT_") != std::string::npos;
}

/// Weights are EXPLICIT, or EUC_2D and then rounded to whole numbers, as TSPLIB has it.
inline tsppd_instance read_tsppd(std::string_view text, const std::string& source) {
  return detail::tsppd_reader(source).read(text);
}

}  // namespace routecast
