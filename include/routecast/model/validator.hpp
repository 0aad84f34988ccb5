#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/metric/metric.hpp"
#include "routecast/model/request.hpp"

namespace routecast {

/// No time or amount may be larger, other than `infinity` for no limit.
inline constexpr double max_magnitude = 1e13;

/// Tests the fields of one entity or other input, and throws `input_error` with details at the first bad one.
class validator {
 public:
  explicit validator(entity_ref entity) : entity_(entity) {}

  /// `subject` begins each message, and must outlive the validator.
  explicit validator(std::string_view subject) : subject_(subject) {}

  /// Throws an error that concerns no single field. Pass entities as `entity_ref`.
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    error_details details{.related = detail::list_entities(args...)};
    throw_error(std::move(details), fmt::format(cause, std::forward<Args>(args)...));
  }

  template <class... Args>
  void require(bool holds, fmt::format_string<Args...> cause, Args&&... args) const {
    if (!holds) fail(cause, std::forward<Args>(args)...);
  }

  /// Unless `holds`, throws "`field` must be `expected`, got `value`".
  template <class... Args>
  void require_value(bool holds, std::string_view field, double value, fmt::format_string<Args...> expected,
                     Args&&... args) const {
    if (!holds) throw_value_error(field, value, fmt::format(expected, std::forward<Args>(args)...));
  }

  /// Requires a number from 0 to `max_magnitude`.
  void require_amount(std::string_view field, double value) const {
    if (is_amount(value)) return;
    throw_value_error(field, value,
                      std::isnan(value) ? "a number"
                      : value < 0       ? ">= 0"
                                        : fmt::format("<= {:g}", max_magnitude));
  }

  /// Requires that, or anything larger for no limit.
  void require_limit(std::string_view field, double value) const {
    if (!(value >= 0)) require_amount(field, value);
  }

  void require_window(std::string_view field, const time_window& window) const {
    if (is_amount(window.earliest) && window.earliest <= window.latest) return;
    require_amount(std::string(field) + ".earliest", window.earliest);
    require_limit(std::string(field) + ".latest", window.latest);
    throw_error({.field = std::string(field)}, fmt::format("{} must have earliest <= latest, got [{}, {}]",
                                                           field, window.earliest, window.latest));
  }

  void require_load(std::string_view field, const load& amounts) const {
    for (std::size_t d = 0; d < load::dimensions; ++d) {
      if (amounts[d] < 0 || amounts[d] > load::max_amount)
        throw_value_error(fmt::format("{}[{}]", field, d), amounts[d],
                          fmt::format("from 0 to {}", load::max_amount));
    }
  }

  template <Metric M>
  void require_place(std::string_view field, const M& travel, const typename M::place& place) const {
    if constexpr (requires { travel.contains(place); }) {
      if (!travel.contains(place))
        throw_error({.field = std::string(field)},
                    fmt::format("{} is not one of the metric's places", field));
    }
    if (const double time = travel(place, place); time != 0) {
      throw_error(
          {.field = std::string(field)},
          fmt::format("{} is not a valid place: the travel time to itself must be 0, got {}", field, time));
    }
  }

 private:
  static bool is_amount(double value) { return value >= 0 && value <= max_magnitude; }

  [[noreturn]] void throw_value_error(std::string_view field, double value,
                                      const std::string& expected) const {
    throw_error({.field = std::string(field), .value = value},
                fmt::format("{} must be {}, got {}", field, expected, value));
  }

  [[noreturn]] void throw_error(error_details details, std::string cause) const {
    details.entity = entity_;
    details.cause = std::move(cause);
    throw input_error(std::move(details), entity_ ? detail::format_entity(*entity_) : std::string(subject_));
  }

  std::optional<entity_ref> entity_;
  std::string_view subject_;
};

}  // namespace routecast
