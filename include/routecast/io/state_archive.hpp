#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/io/json_input.hpp"
#include "routecast/io/json_output.hpp"
#include "routecast/metric/great_circle.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/model/validate.hpp"

namespace routecast {

/// Spells the places of the library's own metrics. A place type of your own needs a class like it.
struct plain_places {
  using json = nlohmann::ordered_json;

  static json write(std::size_t row) { return row; }
  static json write(const point& at) { return {{"x", at.x}, {"y", at.y}}; }
  static json write(const lat_lon& at) { return {{"lat", at.lat()}, {"lon", at.lon()}}; }

  static void read(const json_input& input, std::size_t& row) { row = input.whole(); }
  static void read(const json_input& input, point& at) { at = {input["x"].number(), input["y"].number()}; }
  static void read(const json_input& input, lat_lon& at) {
    at = {input["lat"].number(), input["lon"].number()};
  }
};

/// Writes values to JSON or reads them back exactly, so that one list of a type's members serves for both:
/// `transfer(archive, value)`. `checksum()` covers every transferred value except places.
template <Metric M, class Places>
class state_archive {
 public:
  using json = nlohmann::ordered_json;

  state_archive(json& target, const M& travel, Places& places)
      : travel_(&travel), places_(&places), target_(&target) {}
  state_archive(json_input source, const M& travel, Places& places)
      : travel_(&travel), places_(&places), source_(std::move(source)) {}

  bool reading() const { return source_.has_value(); }
  /// Returns whether it is reading an object that has `key`.
  bool has(const char* key) const { return reading() && source_->has(key); }
  const M& travel() const { return *travel_; }
  std::uint64_t checksum() const { return checksum_; }

  template <class T>
  state_archive& operator()(const char* key, T& value) {
    return under(key, [&] { pass(value); });
  }

  state_archive& place(const char* key, typename M::place& value) {
    return under(key, [&] { pass_place(value); });
  }

  state_archive& places(const char* key, std::vector<typename M::place>& values) {
    return list(key, values, [&](auto& value) { pass_place(value); });
  }

  /// With `each(item)` in place of `transfer`.
  template <class T, class Each>
  state_archive& list(const char* key, std::vector<T>& values, Each&& each) {
    return under(key, [&] { pass_list(values, each); });
  }

  template <class Action>
  state_archive& under(const char* key, Action&& action) {
    const cursor outer = descend(key);
    action();
    return_to(outer);
    return *this;
  }

  /// It is left out when empty.
  template <class T>
  state_archive& operator()(const char* key, std::optional<T>& value) {
    if (has(key)) value.emplace();
    return value ? (*this)(key, *value) : *this;
  }

 private:
  using cursor = std::pair<json*, std::optional<json_input>>;

  cursor descend(const char* key) {
    if (reading()) return {nullptr, std::exchange(source_, (*source_)[key])};
    return {std::exchange(target_, &(*target_)[key]), std::nullopt};
  }

  cursor descend(std::size_t index) {
    if (reading()) return {nullptr, std::exchange(source_, source_->item(index))};
    return {std::exchange(target_, &(*target_)[index]), std::nullopt};
  }

  void return_to(const cursor& outer) { std::tie(target_, source_) = outer; }

  void sum(std::uint64_t bits) { checksum_ = std::rotl(checksum_ ^ bits, 29) * 0x9e3779b97f4a7c15U + 1; }

  void pass(double& value) {
    if (reading()) {
      value = source_->value() == "infinity" ? infinity : source_->number();
    } else {
      *target_ = value == infinity ? json("infinity") : json_number(value);
    }
    sum(std::bit_cast<std::uint64_t>(value + 0.0));
  }

  void pass(bool& value) {
    if (reading()) value = source_->flag();
    if (!reading()) *target_ = value;
    sum(value ? 1 : 0);
  }

  /// As text if it is too large for the numbers of other programs.
  void pass_whole(std::uint64_t& value) {
    if (reading()) {
      const std::string digits = source_->id();
      const char* const end = digits.data() + digits.size();
      if (const auto [last, error] = std::from_chars(digits.data(), end, value);
          error != std::errc() || last != end)
        source_->fail("must be a whole number");
    } else {
      *target_ = value < std::uint64_t{1} << 53U ? json(value) : json(std::to_string(value));
    }
    sum(value);
  }

  void pass_place(typename M::place& value) {
    if (reading()) {
      places_->read(*source_, value);
      validator(source_->where()).require_place("place", *travel_, value);
    } else {
      *target_ = places_->write(value);
    }
  }

  template <class T, class Each>
  void pass_list(std::vector<T>& values, Each&& each) {
    const std::size_t size = reading() ? source_->size() : values.size();
    if (reading()) values.clear();
    if (!reading()) *target_ = json::array();
    sum(size);
    for (std::size_t k = 0; k < size; ++k) {
      if (reading()) values.push_back(T{});
      const cursor outer = descend(k);
      each(values[k]);
      return_to(outer);
    }
  }

  template <class T>
  void pass(std::vector<T>& values) {
    pass_list(values, [&](T& value) { pass(value); });
  }

  template <class T>
  void pass(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto whole = static_cast<std::uint64_t>(value);
      pass_whole(whole);
      value = static_cast<T>(whole);
    } else {
      transfer(*this, value);
    }
  }

  const M* travel_;
  Places* places_;
  json* target_ = nullptr;
  std::optional<json_input> source_;
  std::uint64_t checksum_ = 0;
};

}  // namespace routecast
