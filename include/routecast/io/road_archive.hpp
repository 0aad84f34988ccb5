// A prepared road network as a file: a signature, a version, its arrays as they are in memory, and a CRC-32.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/io/crc32.hpp"
#include "routecast/io/limits.hpp"
#include "routecast/road/road_network.hpp"

namespace routecast {

static_assert(std::endian::native == std::endian::little, "prepared road networks are stored little-endian");

inline constexpr std::string_view road_archive_signature = "routecast-roads\n";
inline constexpr std::uint32_t road_archive_version = 1;

namespace detail {

/// A `road_edge` with no padding.
struct stored_edge {
  double metres;
  std::uint32_t from, to, first_point, point_count;
  std::uint64_t category;
};

template <class Item>
void append_array(std::string& bytes, const std::vector<Item>& items) {
  const std::uint64_t count = items.size();
  if (bytes.size() + count * sizeof(Item) + 12 > max_file_bytes)
    throw limit_error("the prepared road network is larger than the limit of {} MiB",
                      max_file_bytes / mebibyte);
  bytes.append(reinterpret_cast<const char*>(&count), sizeof(count));
  bytes.append(reinterpret_cast<const char*>(items.data()), count * sizeof(Item));
}

/// Removes an array from the front of `bytes`, and returns it.
template <class Item>
std::vector<Item> take_array(std::string_view& bytes) {
  std::uint64_t count = 0;
  if (bytes.size() >= sizeof(count)) std::memcpy(&count, bytes.data(), sizeof(count));
  if (bytes.size() < sizeof(count) || count > (bytes.size() - sizeof(count)) / sizeof(Item))
    throw input_error("an array is longer than the file");
  std::vector<Item> items(count);
  if (count > 0) std::memcpy(items.data(), bytes.data() + sizeof(count), count * sizeof(Item));
  bytes.remove_prefix(sizeof(count) + count * sizeof(Item));
  return items;
}

inline std::shared_ptr<const road_network> take_network(std::string_view& bytes) {
  road_graph graph{.nodes = take_array<geo_point>(bytes)};
  for (const auto& [metres, from, to, first_point, point_count, category] : take_array<stored_edge>(bytes))
    graph.edges.push_back({from, to, metres, first_point, point_count, static_cast<road_class>(category)});
  graph.shape_points = take_array<geo_point>(bytes);
  graph.forbidden_turns = take_array<forbidden_turn>(bytes);
  for (std::vector<double> layer;
       graph.seconds.size() <= hours_per_day && !(layer = take_array<double>(bytes)).empty();)
    graph.seconds.push_back(layer);
  auto network = std::make_shared<const road_network>(std::move(graph));
  const auto take_labels = [&](std::span<const ticks> /*edge_times*/) {
    hub_labels labels;
    for (label_set* side : {&labels.forward, &labels.backward}) {
      *side = {take_array<label_set::dense_row>(bytes), take_array<std::uint32_t>(bytes),
               take_array<hub_entry>(bytes)};
      if (!side->is_well_formed(network->turns().vertex_count()))
        throw input_error("its index does not match its edges");
    }
    return labels;
  };
  for (std::size_t index = 0; index < network->layer_count(); ++index) network->get_layer(index, take_labels);
  return network;
}

}  // namespace detail

/// Indexes every layer of `network`, and returns the bytes of its file.
/// @throws limit_error if they would be more than `max_file_bytes`.
inline std::string write_road_archive(const road_network& network) {
  network.prepare();
  const road_graph& graph = network.graph();
  std::string bytes(road_archive_signature);
  detail::append_array(bytes, std::vector{road_archive_version});
  detail::append_array(bytes, graph.nodes);
  std::vector<detail::stored_edge> edges;
  edges.reserve(graph.edges.size());
  for (const auto& [from, to, metres, first_point, point_count, category] : graph.edges)
    edges.push_back({metres, from, to, first_point, point_count, static_cast<std::uint64_t>(category)});
  detail::append_array(bytes, edges);
  detail::append_array(bytes, graph.shape_points);
  detail::append_array(bytes, graph.forbidden_turns);
  for (const std::vector<double>& layer : graph.seconds) detail::append_array(bytes, layer);
  detail::append_array(bytes, std::vector<double>{});
  std::vector<const detail::hub_labels*> distinct;
  std::size_t size = bytes.size() + 4;
  for (std::size_t index = 0; index < network.layer_count(); ++index) {
    const detail::hub_labels& labels = network.get_layer(index).labels;
    if (std::ranges::count(distinct, &labels) > 0) continue;
    distinct.push_back(&labels);
    for (const detail::label_set* side : {&labels.forward, &labels.backward})
      size += 24 + std::span(side->dense).size_bytes() + std::span(side->starts).size_bytes() +
              std::span(side->sparse).size_bytes();
  }
  bytes.reserve(std::min(size, max_file_bytes));  // growing would double the peak memory
  for (const detail::hub_labels* labels : distinct) {
    for (const detail::label_set* side : {&labels->forward, &labels->backward}) {
      detail::append_array(bytes, side->dense);
      detail::append_array(bytes, side->starts);
      detail::append_array(bytes, side->sparse);
    }
  }
  detail::append_crc32(bytes);
  return bytes;
}

/// Returns the network in `bytes`, which `source` names in errors.
/// @throws input_error if they are damaged, truncated, or of a later version.
inline std::shared_ptr<const road_network> read_road_archive(std::string_view bytes,
                                                             const std::string& source) try {
  if (!bytes.starts_with(road_archive_signature)) throw input_error("is not a prepared road network");
  std::string_view rest = bytes.substr(road_archive_signature.size());
  const auto version = detail::take_array<std::uint32_t>(rest);
  if (version != std::vector{road_archive_version})
    throw input_error("has version {}, and this release reads up to version {}",
                      version.empty() ? 0 : version.front(), road_archive_version);
  if (!detail::has_valid_crc32(bytes))
    throw input_error("is damaged or truncated: its checksum does not match");
  auto network = detail::take_network(rest);
  if (rest.size() != 4) throw input_error("has {} bytes after its arrays, expected 4", rest.size());
  return network;
} catch (const limit_error& error) {
  throw limit_error("{}: {}", source, error.what());
} catch (const input_error& error) {
  throw input_error("{}: {}", source, error.what());
}

}  // namespace routecast
