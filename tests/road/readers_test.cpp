#include <algorithm>
#include <memory>

#include "fuzz/replay.hpp"
#include "routecast/io/road_files.hpp"
#include "routecast/road/road_metric.hpp"

namespace {

constexpr std::string_view two_nodes = "id,lat,lon\na,45,5\nb,45,5.01\n";

rc::road_graph read_edges(std::string_view edges) {
  return rc::read_road_tables(two_nodes, "nodes.csv", edges, "edges.csv");
}

}  // namespace

TEST_CASE("road tables are read as a spreadsheet saves them") {
  const rc::road_graph graph =
      rc::read_road_tables("Streets\r\n\r\nLongitude;Latitude;ID\r\n5;45;a\r\n5,01;45;b\r\n", "n",
                           "Seconds\tFrom\tTo\tMeters\tClass\n12.5\tb\ta\t800\tPrimary\n\n", "e");
  REQUIRE(graph.edges.size() == 1);
  CHECK(graph.nodes.at(graph.edges[0].from) == rc::geo_point{45, 5.01});
  CHECK(graph.edges[0].metres == 800);
  CHECK(graph.edges[0].category == rc::road_class::primary);
  CHECK(graph.seconds == std::vector<std::vector<double>>{{12.5}});
}

TEST_CASE("a bad road table is refused with its file and line") {
  const std::string header = "from,to,metres,seconds\na,b,1,1\n";
  for (const char* row : {"a,c,1,1\n", "a,b,-1,1\n", "a,b,1,-1\n", "a,b,1,nan\n", "a,b,1,1e9\n", "a,b,1\n"})
    CHECK_THROWS_WITH(read_edges(header + row), test::contains_substring("edges.csv:3"));
  CHECK_THROWS_WITH(read_edges("from,to,metres,seconds_00\na,b,1,1\n"),
                    test::contains_substring("1 of the hours"));
  CHECK_THROWS_AS(read_edges("from,to,metres,seconds\n"), rc::input_error);
  CHECK_THROWS_WITH(rc::read_road_tables("id,lat,lon\na,1,1\na,2,2\n", "nodes.csv", header, "e"),
                    test::contains_substring("nodes.csv:3"));
}

TEST_CASE("a traffic table gives a class its own factor, or else that of all") {
  const rc::traffic_profile profile = rc::read_traffic("hour,all,motorway\n8,0.5,0.25\n9,0.75,\n", "f");
  CHECK(profile[8].front() == 0.25);
  CHECK(profile[8].back() == 0.5);
  CHECK(profile[9].front() == 0.75);
  CHECK(profile[10].front() == 1);
  for (const char* text :
       {"hour,all\n8,0\n", "hour,all\n24,1\n", "hour,all\n8,1\n8,1\n", "hour,speed\n8,1\n"})
    CHECK_THROWS_AS(rc::read_traffic(text, "f"), rc::input_error);
}

TEST_CASE("a departure is minutes, a time of day, or a date with a time") {
  for (const std::string departure : {"510", "08:30", "2030-01-07T08:30:00"})
    CHECK(rc::read_route_queries(
              "origin_lat,origin_lon,dest_lat,dest_lon,departure\n1,2,3,4," + departure + "\n", "f")
              .at(0)
              .departure == 510);
  CHECK_THROWS_WITH(
      rc::read_route_queries("origin_lat,origin_lon,dest_lat,dest_lon,departure\n1,2,3,4,47500.35\n", "f"),
      test::contains_substring("f:2: departure"));
}

TEST_CASE("the road readers' fuzz targets take their seeds, and survive damaged copies") {
  fuzz::replay(fuzz::get_road_targets());
}

#ifdef ROUTECAST_HAS_OSM

namespace {

/// Returns the metres from node `from` to node `to` of a square 1-2-3-4 with sides of about 1,113 m, or -1 if
/// there is no route. Way 12, from node 1 to node 2, has `tags`.
double measure_square(const std::string& tags, int from, int to) {
  const std::array<rc::geo_point, 5> corners{{{}, {0, 0}, {0, 0.01}, {0.01, 0.01}, {0.01, 0}}};
  std::string text = R"(<osm version="0.6">)";
  for (std::size_t id = 1; id <= 4; ++id)
    text += fmt::format(R"(<node id="{}" lat="{}" lon="{}"/>)", id, corners[id].lat, corners[id].lon);
  for (const int id : {12, 23, 34, 41}) {
    text +=
        fmt::format(R"(<way id="{}"><nd ref="{}"/><nd ref="{}"/>{}<tag k="highway" v="residential"/></way>)",
                    id, id / 10, id % 10, id == 12 ? tags : "");
  }
  const rc::road_metric travel(rc::read_osm(text + "</osm>", "f").graph);
  const auto snap = [&](int id) {
    return travel.network().snap(corners.at(static_cast<std::size_t>(id))).place;
  };
  return travel.find_route(snap(from), snap(to)).value_or(rc::road_route{0, -1}).metres;
}

std::string make_tag(std::string_view key, std::string_view value) {
  return fmt::format(R"(<tag k="{}" v="{}"/>)", key, value);
}

}  // namespace

TEST_CASE("a car keeps to one-way streets, access and speed limits", "[osm]") {
  const Approx direct = Approx(1112).margin(2);
  const Approx around = Approx(3336).margin(6);
  CHECK(measure_square("", 2, 1) == direct);
  CHECK(measure_square(make_tag("oneway", "yes"), 1, 2) == direct);
  CHECK(measure_square(make_tag("oneway", "yes"), 2, 1) == around);
  CHECK(measure_square(make_tag("oneway", "-1"), 1, 2) == around);
  CHECK(measure_square(make_tag("junction", "roundabout"), 2, 1) == around);
  CHECK(measure_square(make_tag("access", "private"), 1, 2) == around);
  CHECK(measure_square(make_tag("access", "no") + make_tag("motorcar", "yes"), 1, 2) == direct);
  CHECK(measure_square(make_tag("maxspeed", "8"), 1, 2) == around);  // the other three sides are at 25 km/h
  CHECK(measure_square(make_tag("maxspeed", "8 mph"), 1, 2) == direct);
}

TEST_CASE("a turn restriction for cars is obeyed", "[osm]") {
  const auto measure_with = [](const std::string& tags, int to_way) {
    // From node 1 to node 3, a car turns left at node 2, or else goes straight on through node 4.
    const std::string relation = fmt::format(
        R"(<relation id="1"><member type="way" ref="12" role="from"/><member type="node" ref="2" role="via"/>)"
        R"(<member type="way" ref="{}" role="to"/>{}{}</relation>)",
        to_way, make_tag("type", "restriction"), tags);
    const rc::road_metric travel(
        rc::read_osm(
            R"(<osm version="0.6"><node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.01"/><node id="3" lat="0.01" lon="0.01"/>)"
            R"(<node id="4" lat="0" lon="0.02"/><way id="12"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way>)"
            R"(<way id="23"><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/></way>)"
            R"(<way id="24"><nd ref="2"/><nd ref="4"/><nd ref="3"/><tag k="highway" v="primary"/></way>)" +
                relation + "</osm>",
            "f")
            .graph);
    return travel.find_route(travel.network().snap({0, 0}).place, travel.network().snap({0.01, 0.01}).place)
        .value_or(rc::road_route{})
        .metres;
  };
  const Approx left_turn = Approx(2224).margin(4);
  const Approx straight_on = Approx(2224 + 1573).margin(8);
  CHECK(measure_with(make_tag("restriction", "no_left_turn"), 23) == straight_on);
  CHECK(measure_with(make_tag("restriction", "only_straight_on"), 24) == straight_on);
  CHECK(measure_with(make_tag("restriction", "no_left_turn") + make_tag("except", "motorcar"), 23) ==
        left_turn);
  CHECK(measure_with(make_tag("restriction:hgv", "no_left_turn"), 23) == left_turn);
}

#endif
