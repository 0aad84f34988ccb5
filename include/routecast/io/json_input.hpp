// Reading JSON strictly, with errors that name the file and the place.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/core/numbers.hpp"
#include "routecast/io/format_ranges.hpp"
#include "routecast/io/json_parse.hpp"

namespace routecast {

/// A JSON value that knows where it is. It refers to the value, which must outlive it.
/// A key whose value is `null` counts as absent.
class json_input {
 public:
  json_input(const nlohmann::json& value, std::string source) : value_(&value), source_(std::move(source)) {}
  json_input(const nlohmann::json&&, std::string) = delete;

  const nlohmann::json& value() const { return *value_; }

  /// The file, the path, and the id of the nearest thing that has one.
  std::string where() const {
    return source_ + (path_.empty() ? "" : ": ") + path_ +
           (owner_ == nullptr ? "" : " (id " + shown(*owner_) + ")");
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    throw input_error("{}: {}", where(), fmt::format(cause, std::forward<Args>(args)...));
  }

  bool has(std::string_view key) const {
    expect(value_->is_object(), "an object");
    const auto found = value_->find(key);
    return found != value_->end() && !found->is_null();
  }

  json_input operator[](std::string_view key) const {
    if (!has(key)) fail("has no \"{}\"", key);
    return {*this, *value_->find(key), (path_.empty() ? "" : ".") + std::string(key)};
  }

  void allow_only(std::initializer_list<std::string_view> keys) const {
    expect(value_->is_object(), "an object");
    for (auto entry = value_->begin(); entry != value_->end(); ++entry) {
      if (std::ranges::count(keys, std::string_view(entry.key())) == 0)
        fail("has the unknown key {}; the keys here are {}", shown(entry.key()),
             fmt::join(keys.begin(), keys.end(), ", "));
    }
  }

  std::size_t size() const {
    expect(value_->is_array(), "a list");
    return value_->size();
  }

  json_input item(std::size_t index) const {
    json_input item(*this, (*value_)[index], fmt::format("[{}]", index));
    if (const auto id = item.value_->find("id");
        id != item.value_->end() && (id->is_string() || id->is_number()))
      item.owner_ = &*id;
    return item;
  }

  std::vector<json_input> items() const {
    std::vector<json_input> items;
    items.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) items.push_back(item(index));
    return items;
  }

  double number() const {
    expect(value_->is_number(), "a number");
    return value_->get<double>();
  }

  std::size_t whole(std::size_t most = 1'000'000'000) const {
    const double read = number();
    if (read != std::floor(read) || read < 0 || read > static_cast<double>(most))
      fail("must be a whole number from 0 to {}, not {}", most, read);
    return static_cast<std::size_t>(read);
  }

  bool flag() const {
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
  }

  std::string text() const {
    expect(value_->is_string(), "text");
    return value_->get<std::string>();
  }

  /// A whole number is the same id as its digits.
  std::string id() const {
    if (value_->is_number_integer()) return value_->dump();
    if (value_->is_number_float()) {
      const double read = number();
      if (read != std::floor(read) || std::abs(read) > 0x1p53)
        fail("must be text, or a whole number that is exact in floating point (up to 2^53), not {}", read);
      return std::to_string(static_cast<std::int64_t>(read));
    }
    expect(value_->is_string() && !text().empty(), "an id: text or a whole number");
    return text();
  }

  // The same for a key that may be absent.
  std::vector<json_input> items(std::string_view key) const {
    return has(key) ? (*this)[key].items() : std::vector<json_input>();
  }
  double number(std::string_view key, double absent) const {
    return has(key) ? (*this)[key].number() : absent;
  }
  bool flag(std::string_view key) const { return has(key) && (*this)[key].flag(); }
  std::string text(std::string_view key) const { return has(key) ? (*this)[key].text() : ""; }
  std::size_t limit(std::string_view key) const { return has(key) ? (*this)[key].whole() : unlimited; }

  /// Tests the "version", and the "format" if there is one.
  void expect_format(std::string_view format, std::size_t newest_version) const {
    if (has("format") && text("format") != format)
      fail("is of the format {}, not \"{}\"", shown((*this)["format"].value()), format);
    const json_input version = (*this)["version"];
    if (version.whole() == 0 || version.whole() > newest_version)
      version.fail("is {}, and this release reads {} up to version {}", version.whole(), format,
                   newest_version);
  }

 private:
  json_input(const json_input& parent, const nlohmann::json& value, const std::string& step)
      : value_(&value), owner_(parent.owner_), source_(parent.source_), path_(parent.path_ + step) {}

  static std::string shown(const nlohmann::json& value) {
    if (value.is_structured()) return value.is_array() ? "a list" : "an object";
    constexpr std::size_t longest = 80;
    const bool cut = value.is_string() && value.get_ref<const std::string&>().size() > longest;
    return (cut ? nlohmann::json(value.get<std::string>().substr(0, longest) + "...") : value)
        .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void expect(bool holds, std::string_view kind) const {
    if (!holds) fail("must be {}, not {}", kind, shown(*value_));
  }

  const nlohmann::json* value_;
  const nlohmann::json* owner_ = nullptr;
  std::string source_;
  std::string path_;
};

}  // namespace routecast
