// From text to JSON, within the limits of size and with no key given twice.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/lines.hpp"

namespace routecast {

/// The most entries of any list under one key of the outermost object.
struct json_list_limit {
  std::string_view key{};
  std::size_t most = max_json_entries;
};

/// Whether an object opens near the start, so that stray text before it gets a JSON parser's message.
inline bool looks_like_json(std::string_view text) {
  const std::string_view opening = text.substr(0, 4096);
  const std::size_t brace = opening.find('{');
  if (brace == std::string_view::npos) return false;
  return brace == opening.find_first_not_of(" \t\r\n\xEF\xBB\xBF") ||
         opening.find_first_not_of(" \t\r\n", brace + 1) ==
             std::min(opening.find('"', brace), opening.size());
}

namespace detail {

/// The position of the last byte of the string or comment that opens at `at`.
inline std::size_t end_of_json_text(std::string_view text, std::size_t at) {
  if (text[at] == '"') {
    // Stopping at a line's end keeps a lost quote from turning the rest of the file inside out.
    for (++at; at < text.size() && text[at] != '"' && text[at] != '\n';) at += text[at] == '\\' ? 2U : 1U;
  } else if (text.substr(at, 2) == "//") {
    at = text.find_first_of("\r\n", at);
  } else if (text.substr(at, 2) == "/*") {
    at = std::min(text.find("*/", at + 2), text.size()) + 1;
  }
  return std::min(at, text.size());
}

/// Tests the limits by the punctuation alone, since parsing that far would take seconds and gigabytes.
/// Returns the number of keys.
inline std::size_t measure_json(std::string_view text, std::string_view source,
                                std::span<const json_list_limit> limits) {
  std::array<std::size_t, max_json_depth + 1> entries{};  // of each open list or object
  std::size_t at = 0, depth = 0, values = 1, keys = 0;
  std::string_view last_string;
  json_list_limit limit;
  const auto refuse = [&](std::string_view what, std::size_t most) {
    const std::string_view before = text.substr(0, at);
    throw limit_error("{}: at line {}, column {}: {} than the limit of {}", source,
                      1 + std::ranges::count(before, '\n'), at - before.rfind('\n'), what, most);
  };
  for (; at < text.size(); ++at) {
    switch (text[at]) {
      case '"':
      case '/': {
        const std::size_t begin = at + 1;
        at = end_of_json_text(text, at);
        if (text[begin - 1] == '"') last_string = text.substr(begin, at - begin);
        break;
      }
      case ':':
        ++keys;
        if (depth == 1) {
          const auto found = std::ranges::find(limits, last_string, &json_list_limit::key);
          limit = found == limits.end() ? json_list_limit{} : *found;
        }
        break;
      case '[':
      case '{':
        if (++depth > max_json_depth) refuse("is nested more levels deep", max_json_depth);
        entries[depth] = 0;
        [[fallthrough]];
      case ',':
        if (++values > max_json_values) refuse("has more values", max_json_values);
        if (++entries[depth] > limit.most)
          refuse(std::string(limit.key.empty() ? "a list" : limit.key) + " has more entries", limit.most);
        break;
      case ']':
      case '}':
        depth -= depth > 0 ? 1U : 0U;
        break;
      default:
        break;
    }
  }
  return keys;
}

inline std::size_t count_keys(const nlohmann::json& value) {
  if (!value.is_structured()) return 0;
  std::size_t keys = value.is_object() ? value.size() : 0;
  for (const nlohmann::json& part : value) keys += count_keys(part);
  return keys;
}

/// Follows the parser until an object repeats a key, which `path()` then leads to.
class repeated_key_finder {
 public:
  bool null() { return count(); }
  bool boolean(bool /*value*/) { return count(); }
  bool number_integer(nlohmann::json::number_integer_t /*value*/) { return count(); }
  bool number_unsigned(nlohmann::json::number_unsigned_t /*value*/) { return count(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return count(); }
  bool string(const std::string& /*value*/) { return count(); }
  bool binary(const nlohmann::json::binary_t& /*value*/) { return count(); }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& name) { return levels_.back().keys.insert(levels_.back().key = name).second; }
  static bool parse_error(const auto&... /*details*/) { return false; }

  std::string path() const {
    std::string text;
    for (const level& level : levels_)
      text +=
          level.keys.empty() ? fmt::format("[{}]", level.values - 1) : (text.empty() ? "" : ".") + level.key;
    return text;
  }

 private:
  struct level {
    std::set<std::string> keys;
    std::string key;
    std::size_t values = 0;
  };

  bool count() {
    if (!levels_.empty()) ++levels_.back().values;
    return true;
  }

  bool open() {
    count();
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  std::vector<level> levels_;
};

}  // namespace detail

/// Passes over comments. Refuses a key that is given twice, since one of its values would be lost.
inline nlohmann::json parse_json(std::string_view text, std::string_view source,
                                 std::span<const json_list_limit> limits = {}) {
  detail::require_text(text, source);
  const std::size_t keys = detail::measure_json(text, source, limits);
  try {
    nlohmann::json root = nlohmann::json::parse(text, nullptr, true, true);
    if (detail::count_keys(root) == keys) return root;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw input_error("{}: {}", source, cause.substr(cause.find("] ") + 2, 300));
  }
  detail::repeated_key_finder finder;
  nlohmann::json::sax_parse(text, &finder, nlohmann::json::input_format_t::json, true, true);
  throw input_error("{}: {:.300}: is given twice", source, finder.path());
}

}  // namespace routecast
