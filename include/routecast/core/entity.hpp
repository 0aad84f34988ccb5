#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "routecast/core/format.hpp"

namespace routecast {

enum class entity_kind : std::uint8_t { request, vehicle, station, depot };

constexpr std::string_view name_of(entity_kind kind) {
  return std::array{"request", "vehicle", "station", "depot"}[static_cast<std::size_t>(kind)];
}

/// A part of a problem, by its index or booking number. It is formatted as "request 3".
struct entity_ref {
  entity_kind kind = entity_kind::request;
  std::size_t index = 0;
  friend bool operator==(const entity_ref&, const entity_ref&) = default;
};

constexpr entity_ref request_ref(std::size_t index) { return {entity_kind::request, index}; }
constexpr entity_ref vehicle_ref(std::size_t index) { return {entity_kind::vehicle, index}; }
constexpr entity_ref station_ref(std::size_t index) { return {entity_kind::station, index}; }
constexpr entity_ref depot_ref(std::size_t index) { return {entity_kind::depot, index}; }

namespace detail {

inline std::string format_entity(const entity_ref& entity) {
  return std::string(name_of(entity.kind)) + ' ' + std::to_string(entity.index);
}

/// Returns the entities among the arguments of a message, in order.
template <class... Args>
std::vector<entity_ref> list_entities(const Args&... args) {
  std::vector<entity_ref> entities;
  [[maybe_unused]] const auto add = [&]<class Arg>([[maybe_unused]] const Arg& arg) {
    if constexpr (std::same_as<Arg, entity_ref>) entities.push_back(arg);
  };
  (add(args), ...);
  return entities;
}

}  // namespace detail

/// Returns `message` with `get_name(entity)` in place of each of its `entities`, which are in its order.
template <class GetName>
std::string rename_entities(std::string_view message, std::span<const entity_ref> entities,
                            GetName&& get_name) {
  std::string result;
  for (const entity_ref& entity : entities) {
    const std::string text = detail::format_entity(entity);
    const std::size_t offset = message.find(text);
    if (offset == std::string_view::npos) break;
    result.append(message.substr(0, offset)).append(get_name(entity));
    message.remove_prefix(offset + text.size());
  }
  return result.append(message);
}

}  // namespace routecast

template <>
struct fmt::formatter<routecast::entity_ref> : fmt::formatter<fmt::string_view> {
  auto format(const routecast::entity_ref& entity, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(routecast::detail::format_entity(entity), context);
  }
};
