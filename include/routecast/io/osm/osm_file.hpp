// Reads the roads of an OpenStreetMap extract. It needs libosmium: link routecast::osm.
#pragma once

#include <cstddef>
#include <exception>
#include <osmium/handler.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>
#include <osmium/visitor.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/io/osm/graph_builder.hpp"

namespace routecast {

struct osm_roads {
  road_graph graph;
  std::size_t ignored_restriction_count = 0;  ///< of those that go through a way, and not one node
};

namespace detail {

struct osm_handler : osmium::handler::Handler {
  osm_graph_builder builder;
  std::size_t ignored_restriction_count = 0;

  static auto make_tag_reader(const osmium::OSMObject& object) {
    return [&](const char* key) { return std::string_view(object.tags().get_value_by_key(key, "")); };
  }

  void node(const osmium::Node& node) {
    if (!node.location().valid()) return;
    builder.set_node(node.id(), {node.location().lat(), node.location().lon()},
                     [&] { return blocks_cars(make_tag_reader(node)); });
  }

  void way(const osmium::Way& way) {
    if (const auto profile = get_car_way(make_tag_reader(way)))
      builder.add_way(way.id(), *profile,
                      way.nodes() | std::views::transform([](const auto& each) { return each.ref(); }));
  }

  void relation(const osmium::Relation& relation) {
    const std::string_view kind = get_car_restriction(make_tag_reader(relation));
    if (!kind.starts_with("no_") && !kind.starts_with("only_")) return;
    osm_graph_builder::restriction added{.is_mandatory = kind.starts_with("only_")};
    bool has_via_node = false;
    for (const osmium::RelationMember& member : relation.members()) {
      const std::string_view role = member.role();
      if (role == "from" && member.type() == osmium::item_type::way) added.from_ways.push_back(member.ref());
      if (role == "to" && member.type() == osmium::item_type::way) added.to_ways.push_back(member.ref());
      if (role == "via" && member.type() == osmium::item_type::node) {
        added.via_node = member.ref();
        has_via_node = true;
      }
    }
    ignored_restriction_count += has_via_node ? 0 : 1;
    if (has_via_node) builder.add_restriction(std::move(added));
  }
};

}  // namespace detail

/// Returns the roads for cars in `bytes`, which are an extract in PBF or XML that `source` names in errors.
/// @throws input_error if they are damaged or truncated, or have no such road.
/// @throws limit_error if the roads are past the limits of a `road_graph`.
inline osm_roads read_osm(std::string_view bytes, const std::string& source) try {
  if (bytes.empty()) throw input_error("it is empty");
  // Reading from memory keeps libosmium from treating a name as a URL.
  const bool is_pbf = bytes.substr(0, 32).find("OSMHeader") != std::string_view::npos;
  const osmium::io::File file(bytes.data(), bytes.size(), is_pbf ? "pbf" : "osm");
  detail::osm_handler handler;
  const auto read_entities = [&](osmium::osm_entity_bits::type entities) {
    osmium::io::Reader reader(file, entities, osmium::io::read_meta::no);
    osmium::apply(reader, handler);
    reader.close();
  };
  read_entities(osmium::osm_entity_bits::way | osmium::osm_entity_bits::relation);
  handler.builder.end_ways();
  read_entities(osmium::osm_entity_bits::node);
  osm_roads roads{std::move(handler.builder).finish(), handler.ignored_restriction_count};
  if (roads.graph.edges.empty())
    throw input_error("it has no road for cars, or is truncated before its ways");
  validate(roads.graph);
  return roads;
} catch (const limit_error& error) {
  throw limit_error("{}: {}", source, error.what());
} catch (const std::exception& error) {
  throw input_error("{}: cannot be read as an OpenStreetMap extract: {}", source, error.what());
}

}  // namespace routecast
