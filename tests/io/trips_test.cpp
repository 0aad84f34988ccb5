#include "routecast/core/random.hpp"
#include "routecast/io/trips_csv.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

const std::string trips_header = "id,time,origin_lat,origin_lon,dest_lat,dest_lon\n";

rc::trip_file read_two_times(const std::string& first, const std::string& second,
                             const rc::trip_options& options = {}) {
  return rc::read_trips(fmt::format("{}a,\"{}\",1,2,3,4\nb,\"{}\",1,2,3,4\n", trips_header, first, second),
                        "t", options);
}

using line_list = std::vector<std::size_t>;

}  // namespace

TEST_CASE("booking times read the same in the usual spellings") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"2007-01-13T23:00:00", "2007-01-14T00:30:00"},
      {"2007-01-13 23:00", "2007-01-14 00:30:00.000"},
      {"2007-01-13T23:00:00Z", "2007-01-13T16:30:00-08:00"},
      {"2007-03-11T01:00:00-0800", "2007-03-11T03:30:00-0700"},
      {"13/01/2007 23:00", "14/01/2007 00:30"},
      {"1/13/07 11:00:00 PM", "1/14/07 12:30:00 AM"},
      {"01.02.2007 23:00", "02.02.2007 00:30"},
      {"03/01/2007 10:00", "03/01/2007 11:30"},
      {"2007-01-13T23:00:00.0000000Z", "2007-01-14T00:30:00.000000001Z"},
      {"1/13/2007 11:00 pm", "1/14/2007 12:30 am"},
      {"13 Jan 2007 23:00", "14 Jan 2007 00:30"},
      {"January 13, 2007, 11:00\xE2\x80\xAFPM", "January 14, 2007, 12:30AM"},
      {"Sat, 13 Jan 2007 23:00:00 GMT", "Sun, 14 Jan 2007 06:00:00 +0530"},
      {"20070113T230000Z", "20070114T013000+01"},
      {"2007-11-04 01:45:00-07:00", "2007-11-04 02:15:00 -08:00"},
      {"2007/1/13 23:00:00,5", "2007年1月14日 0:30:00,5"},
      {"1168729200", "1168734600000"},
      {"2007011323", "200701140030"},
      {"20070113230000", "20070114003000.0"},
      {"2007-01-13 6:3:7-8", "2007-01-13 7:33:07 UTC-8"},
  }));
  INFO(first);
  CHECK(read_two_times(first, second).trips.at(1).booked == 90);
}

TEST_CASE("times that could mean two things are refused") {
  CHECK_THROWS_WITH(
      read_two_times("03/01/2007 23:00", "04/01/2007 00:30"),
      test::contains_substring("t:3: time \"04/01/2007 00:30\" could have the day or the month first"));
  CHECK_THROWS_WITH(read_two_times("2007-01-13T23:00:00Z", "2007-01-14T00:30:00"),
                    test::contains_substring("UTC offset"));
  CHECK_THROWS_WITH(read_two_times("2007-01-13T23:00:00", "2007-02-30T00:30:00"),
                    test::contains_substring("t:3: time"));
  CHECK_THROWS_WITH(read_two_times("24/01/13 06:00", "24/01/14 06:00"),
                    test::contains_substring("or the year"));
  CHECK_THROWS_WITH(read_two_times("2007-01-13T23:00:00Z", "2007-01-13T23:00:00-99:99"),
                    test::contains_substring("t:3: time"));
  CHECK_THROWS_WITH(read_two_times("-5", "7"),
                    test::contains_substring("t:2: time \"-5\" is not a date and time"));
  CHECK_THROWS_WITH(read_two_times("13/01/2007 23:00", "01/14/2007 00:30"),
                    test::contains_substring("in another order"));
  CHECK_THROWS_WITH(read_two_times("23:00", "00:30"), test::contains_substring("has no date"));
  CHECK_THROWS_WITH(read_two_times("2007-01-13", "2007-01-14"),
                    test::contains_substring("has no time of day"));
  CHECK_THROWS_WITH(read_two_times("39095.9583", "39096.02"),
                    test::contains_substring("spreadsheet's day number"));
  for (const char* clock : {"24:30", "10:61", "13:00 PM", "10:00 PST", "10:00:", "10:00:61", "10:00+01:75"})
    CHECK_THROWS_WITH(read_two_times(fmt::format("2007-01-13 {}", clock), ""),
                      test::contains_substring("t:2: time"));
}

TEST_CASE("the order within dates can be given, and the clock has a date only if that is known") {
  const auto read = [](rc::date_order order) {
    return read_two_times("03/01/2007 23:00", "04/01/2007 00:30", {.order = order});
  };
  CHECK(read(rc::date_order::day_first).clock.text(90) == "2007-01-04 00:30:00");
  CHECK(read(rc::date_order::month_first).trips.at(1).booked == 30 * 24 * 60 + 90);
  CHECK(read_two_times("03/01/2007 23:00", "03/01/2007 23:30").clock.text(90) == "24:30:00");
  const rc::wall_clock zoned = read_two_times("2007-01-14T09:00Z", "2007-01-13T23:00-08:00").clock;
  CHECK(zoned.text(0.5) + ' ' + zoned.zone == "2007-01-13 23:00:30 UTC-08:00");
}

TEST_CASE("columns are found under the names that cities publish, or those given") {
  const auto header =
      GENERATE(as<std::string>{},
               "x,lpep_pickup_datetime,Pickup_latitude,Pickup_longitude,Dropoff_latitude,Dropoff_longitude",
               "x,Trip_Pickup_DateTime,Start_Lat,Start_Lon,End_Lat,End_Lon",
               "RIDE_ID,started_on,start_location_lat,start_location_long,end_location_lat,end_location_long",
               "ride_id,started_at,start_lat,start_lng,end_lat,end_lng",
               "Trip ID,Trip Start Timestamp,Pickup Centroid Latitude,Pickup Centroid Longitude,"
               "Dropoff Centroid Latitude,Dropoff Centroid Longitude");
  const std::string row = "\na,2007-01-01 10:00,1,2,3,4\n";
  CHECK(rc::read_trips(header + row, "t").trips.at(0).destination == rc::lat_lon(3, 4));

  const std::string own = "id,时间,纬度,经度,dest_lat,dest_lon" + row;
  CHECK_THROWS_WITH(
      rc::read_trips(own, "t"),
      test::contains_substring("no column named time, origin_lat, origin_lon; it has id, 时间, 纬度"));
  rc::trip_options options{{{"id", ""}, {"time", "时间"}, {"origin_lat", "纬度"}, {"origin_lon", "经度"}}};
  const rc::trip trip = rc::read_trips(own, "t", options).trips.at(0);
  CHECK((trip.id == "2" && trip.origin == rc::lat_lon(1, 2)));
  options.columns["passengers"] = "Party";
  CHECK_THROWS_WITH(rc::read_trips(own, "t", options), test::contains_substring("no column named Party"));
  CHECK_THROWS_WITH(rc::read_trips(own, "t", {{{"when", "a"}}}),
                    test::contains_substring("no column when to map"));
  CHECK_THROWS_WITH(rc::read_trips("tpep_pickup_datetime,PULocationID,DOLocationID\n", "t"),
                    test::contains_substring("Zone numbers are not enough"));
}

TEST_CASE("the date may have a column of its own") {
  const auto file = rc::read_trips(
      "Date\tTime\tfrom_lat\tfrom_lon\tto_lat\tto_lon\n14.01.2007\t0:30\t1,125\t2\t3\t4\n"
      "13.01.2007\t23:00\t1\t2\t3\t4\n",
      "t");
  CHECK(file.trips.at(1).booked == 90);
  CHECK(file.trips.at(1).origin.lat() == 1.125);
}

TEST_CASE("rows that cannot be trips are listed by line, and do not start the clock") {
  std::string text = trips_header;
  for (int k = 0; k < 8; ++k) text += fmt::format("{0},2007-01-01 10:0{0},40.7{0},-74,40.7,-73.9\n", k);
  text +=
      "a,2007-01-01 09:00,0,0,40.7,-74\nb,2007-01-01 09:00,40.7,-74,,\n"
      "c,2007-01-01 09:00,40.7,74,40.7,-74\nd,2007-01-01 09:00,40.7,-74,0,-74\n";
  const auto file = rc::read_trips(text, "t");
  CHECK((file.trips.size() == 8 && file.trips.back().booked == 7));
  REQUIRE(file.skipped.size() == 2);
  CHECK(file.skipped[0].text() ==
        "2 rows were left out, as each has a position that is empty or 0, 0: lines 10, 11.");
  CHECK(file.skipped[1].lines == line_list{12, 13});

  text +=
      "e,never,40.7,-74,40.7,-74\nf,2007-01-01 09:00,north,-74,40.7,-74\ne,2007-01-01 "
      "11:00,40.7,-74,40.7,-74\n";
  CHECK_THROWS_WITH(rc::read_trips(text, "t"), test::contains_substring("t:14: time"));
  const auto lenient = rc::read_trips(text, "t", {.skip_bad_rows = true});
  CHECK(lenient.skipped.at(1).lines == line_list{14, 15});
  CHECK(lenient.trips.back().booked == 60);
}

TEST_CASE("a GPS log gives each trip's first and last point, in whatever order its rows come") {
  std::vector<std::string> rows{
      "001\t2007-01-07T10:54:50+00:00\t37.1\t-122.1", "001\t2007-01-07T10:54:54+00:00\t37.2\t-122.2",
      "001\t2007-01-07T10:54:58+00:00\t37.3\t-122.3", "001\t2007-01-07T10:55:02+00:00\t0\t0",
      "002\t2007-01-07T10:53:20+00:00\t37.4\t-122.4", "002\t2007-01-07T10:59:00+00:00\t37.5\t-122.5",
      "003\t2007-01-07T09:00:00+00:00\t37.6\t-122.6"};
  rc::random_engine(GENERATE(1U, 2U, 3U)).shuffle(rows);
  const auto header = GENERATE("", "Uber, 2007\ntrip\ttimestamp\tlatitude\tlongitude\n");
  const auto file = rc::read_trips(fmt::format("{}{}\n", header, fmt::join(rows, "\n")), "t");
  REQUIRE(file.trips.size() == 2);
  CHECK((file.trips[0].id == "002" && file.trips[1].id == "001" && file.trips[1].booked == 1.5));
  CHECK(file.trips[1].origin == rc::lat_lon(37.1, -122.1));
  CHECK(file.trips[1].destination == rc::lat_lon(37.3, -122.3));
  CHECK(file.skipped.size() == 2);
}

TEST_CASE("a GPS log's bad first row is not taken for a title") {
  const std::string rest = "1\t2007-01-07 10:01\t1.5\t2.5\t\n1\t2007-01-07 10:02\t1.6\t2.6\t\n";
  CHECK(rc::read_trips(rest, "t").trips.size() == 1);
  CHECK_THROWS_WITH(rc::read_trips("1\t2007-01-07 10:00\tnorth\t2.4\n" + rest, "t"),
                    test::contains_substring("t:1: lat"));
  CHECK(rc::read_trips("1\t2007-01-07 10:00\tn/a\t2.4\n" + rest, "t").skipped.at(0).lines == line_list{1});
  CHECK_THROWS_WITH(rc::read_trips("1\tsoon\t1.4\t2.4\n" + rest, "t"), test::contains_substring("t:1: time"));
}

TEST_CASE("a file of the TLC is read as published", "[shared]") {
  const auto file = rc::read_trips(rc::read_file(test::shared("data/trips/raw/nyc_yellow_2015-01.csv")), "t");
  CHECK(file.trips.size() == 979);
  CHECK(file.skipped.at(0).lines == line_list{33,  63,  68,  159, 161, 177, 345, 362, 374, 493,
                                              537, 592, 616, 631, 800, 829, 836, 881, 957, 996});
}

TEST_CASE("trips come out in booking order, named by line when they have no id") {
  const auto file = rc::read_trips(
      "Time;Origin Lat;Origin Lon;Dest Lat;Dest Lon;Passengers\n2007-01-01 10:05;1,5;2;3;4;2\n\n"
      "2007-01-01 10:00;1;2;3;4;1\n2007-01-01 09:00;0;0;3;4;1\n",
      "t");
  REQUIRE(file.trips.size() == 2);
  CHECK(file.trips[0].id == "4");
  CHECK(file.trips[1].booked == 5);
  CHECK(file.trips[1].origin.lat() == 1.5);
  CHECK(file.trips[1].passengers == 2);
  CHECK(file.skipped.at(0).lines == line_list{5});
}

TEST_CASE("a bad trip is refused with its line and the cause") {
  const auto [row, message] = GENERATE(table<std::string, std::string>({
      {"a,2007-01-01T00:00:00,1,2,3,4", "t:3: id \"a\" is a duplicate of the id on line 2"},
      {"b,2007-01-01T00:00:00,about 1,2,3,4", "t:3: origin_lat \"about 1\" is not a finite number"},
      {"b,2007-01-01T00:00:00,1,2", "t:3: the last row has 4 of 6 cells"},
      {"b,2007-01-01T00:00:00,1,2\nc,2007-01-01T00:00:00,1,2,3,4", "t:3: dest_lat is empty"},
      {"caf\xE9,2007-01-01T00:00:00,1,2,3,4", "is not UTF-8"},
  }));
  CHECK_THROWS_WITH(rc::read_trips(trips_header + "a,2007-01-01T00:00:00,1,2,3,4\n" + row, "t"),
                    test::contains_substring(message));
}

TEST_CASE("a null or out-of-range position is skipped like an empty one") {
  const auto position = GENERATE(as<std::string>{}, "NULL,NULL", "NA,NA", "NaN,nan", "N/A,#N/A", "\\N,\\N",
                                 "None,-", "1,", ",2", "inf,2", "91,2", "1,-180.5", "9999,9999");
  const auto file = rc::read_trips(fmt::format("{0}a,2007-01-01 10:00,{1},3,4\nb,2007-01-01 10:00,1,2,{1}\n"
                                               "c,2007-01-01 10:00,1,2,3,4\n",
                                               trips_header, position),
                                   "t");
  CHECK(file.trips.size() == 1);
  CHECK(file.skipped.at(0).lines == line_list{2, 3});
}

TEST_CASE("a file in which every position is out of range is rejected with that cause") {
  CHECK_THROWS_WITH(rc::read_trips(trips_header + "a,2007-01-01 10:00,-122,37,-122,38\n", "t"),
                    test::contains_substring("has a latitude outside -90 to 90"));
}

TEST_CASE("a last row that is truncated inside a coordinate is an error") {
  const std::string text = trips_header +
                           "a,2007-01-01 10:00,40.75,-73.99,40.76,-73.98\n"
                           "b,2007-01-01 10:01,40.75,-73.99,40.76";
  for (const char* ending : {"", ",", ",-", ",-7", ",-73", ",-73."}) {
    INFO(ending);
    CHECK_THROWS_WITH(rc::read_trips(text + ending, "t"),
                      test::contains_substring("t:3: ") && test::contains_substring("truncated"));
    CHECK(rc::read_trips(text + ending, "t", {.skip_bad_rows = true}).skipped.at(0).lines == line_list{3});
  }
  for (const char* ending : {",-73.98", ",-73.9", ",-74.00", ",-74\n"})
    CHECK(rc::read_trips(text + ending, "t").trips.size() == 2);
}

TEST_CASE("a trip with zero passengers takes one seat, and is counted") {
  std::string text = "time,origin_lat,origin_lon,dest_lat,dest_lon,passengers\n";
  for (const char* count : {"0", "2", "0.0", "NULL"})
    text += fmt::format("2007-01-01 10:00,1,2,3,4,{}\n", count);
  const auto file = rc::read_trips(text, "t");
  std::vector<int> counts(file.trips.size());
  std::ranges::transform(file.trips, counts.begin(), &rc::trip::passengers);
  CHECK(counts == std::vector{1, 2, 1, 1});
  CHECK(file.get_notes() ==
        std::vector<std::string>{"2 trips list 0 passengers, and each takes one seat: lines 2, 4."});
}

TEST_CASE("the default battery is finite only with stations") {
  const auto get_capacity = [](const rc::service_terms& terms) {
    return rc::make_scenario({}, terms).setting.vehicles.at(0).battery.capacity;
  };
  const std::vector<rc::station<rc::lat_lon>> stations{{.rate = 1}};
  CHECK(get_capacity({}) == rc::infinity);
  CHECK(get_capacity({.stations = stations}) == 14.85);
  CHECK(get_capacity({.battery = 5}) == 5);
  CHECK(get_capacity({.battery = rc::infinity, .stations = stations}) == rc::infinity);
}

TEST_CASE("stations give their rate in kWh a minute") {
  const auto stations = rc::read_stations("lat,lon,kW,plugs\n1,2,30,2\n", "s");
  CHECK(stations.at(0).rate == 0.5);
  CHECK(stations.at(0).plugs == 2);
  CHECK_THROWS_WITH(rc::read_stations("lat,lon,kw,plugs\n1,2,30,1.5\n", "s"),
                    test::contains_substring("s:2: plugs"));
  CHECK_THROWS_WITH(rc::read_stations("lat,lon,kw,plugs\n-122,37,30,1\n", "s"),
                    test::contains_substring("is not a latitude"));
  CHECK_THROWS_WITH(rc::read_stations("lat,lon,kw,plugs\n0,0,30,1\n", "s"),
                    test::contains_substring("missing position"));
}
