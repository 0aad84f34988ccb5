#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "routecast/core/entity.hpp"
#include "routecast/core/format.hpp"

namespace routecast {

/// What an `input_error` is about, for a program that words or locates it in its own terms.
struct error_details {
  std::optional<entity_ref> entity{};  ///< the part of the problem that is at fault, if it is one
  std::string field{};            ///< its member, such as "breaks[0].duration"; empty if it is no single one
  std::optional<double> value{};  ///< of that member, if it is a number
  std::string cause{};            ///< the message without its subject
  std::vector<entity_ref> related{};  ///< the entities that `cause` names, for `rename_entities`
};

/// Input that cannot be used as given. The message names the place and the cause.
class input_error : public std::runtime_error {
 public:
  /// A fixed message, which spares a light header the seconds that it takes to compile formatting.
  explicit input_error(const char* message) : std::runtime_error(message) {}

  template <class... Args>
  explicit input_error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}

  /// The message is "`subject`: `details.cause`".
  input_error(error_details details, const std::string& subject)
      : std::runtime_error(subject + ": " + details.cause),
        details_(std::make_shared<const error_details>(std::move(details))) {}

  /// Errors in a problem, its options or a dispatcher's event have details. For any other, the cause is the
  /// whole message.
  error_details get_details() const { return details_ ? *details_ : error_details{.cause = what()}; }

 private:
  std::shared_ptr<const error_details> details_;  // shared, so that copying an exception cannot throw
};

/// Well-formed input that is past one of the library's stated limits of size.
class limit_error : public input_error {
 public:
  using input_error::input_error;
};

}  // namespace routecast
