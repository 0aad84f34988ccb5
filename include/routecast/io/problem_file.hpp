#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/model/problem.hpp"

namespace routecast {

inline constexpr std::size_t problem_format_version = 1;

/// Distinct names, each standing for its position.
class name_list {
 public:
  std::size_t size() const { return names_.size(); }
  const std::string& operator[](std::size_t position) const { return names_[position]; }
  const std::vector<std::string>& all() const { return names_; }

  /// `none` for an unknown name.
  std::size_t find(const std::string& name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? none : found->second;
  }

  /// The name's position, which is a new one at the end unless it is known.
  std::size_t add(const std::string& name) {
    const auto [entry, added] = positions_.try_emplace(name, names_.size());
    if (added) names_.push_back(name);
    return entry->second;
  }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> positions_;
};

/// A problem with the names that its JSON file gives to its parts. Times are in minutes.
struct problem_file {
  routecast::problem<matrix> problem{};
  name_list places{}, requests{}, vehicles{}, stations{}, depots{};
  name_list skills{};                               ///< by bit
  name_list load_kinds{};                           ///< by dimension
  std::vector<std::optional<lat_lon>> positions{};  ///< by place
  std::string name{};
  std::string time_zero{};        ///< what time 0 stands for, in the user's words
  std::size_t listed_places = 0;  ///< the first so many were listed; the rest were met as coordinates

  /// The names that a stop's id refers to; a break's is a plain number.
  const name_list& names_of(stop_kind kind) const {
    if (kind == stop_kind::pickup || kind == stop_kind::dropoff) return requests;
    if (kind == stop_kind::charge) return stations;
    return kind == stop_kind::end ? depots : vehicles;
  }

  /// Returns the entity as `request "A"`, or by its index if the file has no id for it.
  std::string describe_entity(const entity_ref& entity) const {
    const name_list& names =
        *std::array{&requests, &vehicles, &stations, &depots}[static_cast<std::size_t>(entity.kind)];
    if (entity.index >= names.size()) return detail::format_entity(entity);
    return fmt::format("{} \"{}\"", name_of(entity.kind), names[entity.index]);
  }

  /// Returns a message with the file's ids for its `entities`.
  std::string name_entities(std::string_view message, std::span<const entity_ref> entities) const {
    return rename_entities(message, entities,
                           [&](const entity_ref& entity) { return describe_entity(entity); });
  }

  /// Returns the message of an error in the problem, with the file's ids.
  std::string describe_error(const input_error& error) const {
    error_details details = error.get_details();
    if (details.entity) details.related.insert(details.related.begin(), *details.entity);
    return name_entities(error.what(), details.related);
  }
};

/// The name of a place that is given by its coordinates alone.
inline std::string name_of(const lat_lon& position) {
  return fmt::format("{},{}", position.lat(), position.lon());
}

}  // namespace routecast
