// The readers of road networks.
#include <memory>

#include "routecast/io/road_files.hpp"
#include "routecast/road/street_generator.hpp"
#include "routecast/road/timed_routes.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

/// Routes between some places of `network`. An index that does not match its edges may still be refused.
bool query_network(const std::shared_ptr<const rc::road_network>& network) {
  const std::vector<rc::geo_point>& nodes = network->graph().nodes;
  const rc::road_place between = network->snap({nodes.back().lat / 1.000001, nodes.back().lon}, 1e7).place;
  for (const rc::road_place& from : {network->get_node_place(0), between}) {
    for (std::size_t node = 0; node < std::min<std::size_t>(nodes.size(), 20); ++node) {
      const auto route = rc::find_route(network, from, network->snap(nodes[node]).place, 500);
      if (!route) continue;
      expect(route->seconds >= 0 && route->metres >= 0, "a route's time and length are not negative");
      rc::get_polyline(network->graph(), *route);
    }
  }
  return true;
}

/// The input is `nodes.csv`, a `%`, and `edges.csv`.
bool run_road_tables(std::string_view input) {
  const std::size_t split = std::min(input.find('%'), input.size());
  const std::string_view edges = input.substr(std::min(split + 1, input.size()));
  const bool is_network = attempt([&] {
                            return query_network(std::make_shared<const rc::road_network>(
                                rc::read_road_tables(input.substr(0, split), "n", edges, "e")));
                          }).has_value();
  return is_network || attempt([&] { return rc::read_traffic(input, "f"); }) ||
         attempt([&] { return rc::read_route_queries(input, "f"); });
}

std::vector<std::string> make_road_table_seeds() {
  return {
      "id,lat,lon\na,45,5\nb,45,5.01\nc,45.01,5\n%from,to,metres,seconds,class\na,b,800,60,primary\nb,a,800,"
      "0,\nb,c,9,1.5,local\n",
      "hour,all,motorway\n8,0.5,0.25\n9,0.75,\n",
      "origin_lat,origin_lon,dest_lat,dest_lon,departure\n45,5,45.1,5.1,08:30\n45,5,45,5,510\n"};
}

/// The input has no checksum, which a mutation could not keep right.
bool run_road_archive(std::string_view input) {
  std::string bytes(input);
  rc::detail::append_crc32(bytes);
  return attempt([&] { return query_network(rc::read_road_archive(bytes, "f")); }).has_value();
}

std::vector<std::string> make_road_archive_seeds() {
  const std::string bytes = rc::write_road_archive(rc::road_network(rc::generate_streets({.side = 2})));
  return {bytes.substr(0, bytes.size() - 4)};
}

#ifdef ROUTECAST_HAS_OSM
bool run_osm(std::string_view input) {
  return attempt([&] {
           return query_network(std::make_shared<const rc::road_network>(rc::read_osm(input, "f").graph));
         })
      .has_value();
}

std::vector<std::string> make_osm_seeds() {
  return {
      R"(<osm version="0.6"><node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.01"/><node id="3" lat="0.01" lon="0.01"/>
<node id="4" lat="0" lon="0.02"><tag k="barrier" v="bollard"/></node>
<way id="7"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="maxspeed" v="25 mph"/></way>
<way id="8"><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="1"/><tag k="highway" v="service"/><tag k="oneway" v="yes"/></way>
<relation id="1"><member type="way" ref="7" role="from"/><member type="node" ref="2" role="via"/>
<member type="way" ref="8" role="to"/><tag k="type" v="restriction"/><tag k="restriction" v="no_left_turn"/></relation>
</osm>)"};
}
#endif

}  // namespace

std::vector<target> get_road_targets() {
  std::vector<target> targets{{"road_tables", run_road_tables, make_road_table_seeds, "seconds_00 motorway"},
                              {"road_archive", run_road_archive, make_road_archive_seeds}};
#ifdef ROUTECAST_HAS_OSM
  targets.push_back(
      {"osm", run_osm, make_osm_seeds, "only_straight_on no_u_turn roundabout -1 access private"});
#endif
  return targets;
}

}  // namespace fuzz
