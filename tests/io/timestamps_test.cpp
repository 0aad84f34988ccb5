// The date columns, time zones and clock changes of trip files.
#include <locale>

#include "routecast/io/trips_csv.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace timestamps_test {

using text_list = std::vector<std::string>;
using minute_list = std::vector<double>;

/// Reads one trip for each of `rows`, which hold the cells of `time_columns`.
rc::trip_file read_rows(const std::string& time_columns, const text_list& rows,
                        const rc::trip_options& options = {}) {
  std::string text = time_columns + ",origin_lat,origin_lon,dest_lat,dest_lon\n";
  for (const std::string& row : rows) text += row + ",1,2,3,4\n";
  return rc::read_trips(text, "t", options);
}

rc::trip_file read_in_new_york(const text_list& times, bool skip_bad_rows = false) {
  return read_rows("time", times, {.skip_bad_rows = skip_bad_rows, .time_zone = "America/New_York"});
}

minute_list get_booking_times(const rc::trip_file& file) {
  minute_list times(file.trips.size());
  std::ranges::transform(file.trips, times.begin(), &rc::trip::booked);
  return times;
}

std::string format_local_time(const rc::trip_file& file, double minutes) {
  return file.clock.text(minutes) + ' ' + file.clock.get_zone(minutes);
}

TEST_CASE("a time of day takes its date from the corresponding column") {
  const auto columns = GENERATE(as<std::string>{}, "booking_date,pickup_date,pickup_time",
                                "Order Date,Date,Pickup Time", "pickup_date,booking_date,booking_time",
                                "request_date,service_date,start_time", "birth_date,travel_date,time");
  const auto file =
      read_rows(columns, {"2024-03-01,2024-03-08,09:00", "2024-03-05,2024-03-08 00:00:00,09:05"});
  CHECK(get_booking_times(file) == minute_list{0, 5});
  CHECK(file.clock.text(0) == "2024-03-08 09:00:00");
}

TEST_CASE("an ambiguous date column is an error that names the columns") {
  const std::string columns = "booking_date,pickup_date,time";
  const text_list rows{"2024-03-08,2024-03-08,09:00", "2024-03-01,2024-03-08,09:05"};
  CHECK_THROWS_WITH(
      read_rows(columns, rows, {.skip_bad_rows = true}),
      test::contains_substring("t:3: time could take its date from booking_date or from pickup_date"));
  CHECK(get_booking_times(read_rows(columns, rows, {{{"date", "pickup_date"}}})) == minute_list{0, 5});
  CHECK_THROWS_WITH(
      read_rows("booking_date,pickup_time", {"2024-03-01,09:00"}),
      test::contains_substring("pickup_time has no date, and booking_date is the date of another event"));
  CHECK_THROWS_WITH(read_rows("date,time", {"2024-03-01,09:00"}, {{{"date", ""}}}),
                    test::contains_substring("has no date"));
}

TEST_CASE("ten digits that begin with a date are not a Unix time") {
  const auto file = read_rows("time", {"2024030909", "2024031010"});
  CHECK(file.clock.text(0) == "2024-03-09 09:00:00");
  CHECK(get_booking_times(file) == minute_list{0, 25 * 60});
  CHECK_THROWS_WITH(read_rows("time", {"2024030925"}), test::contains_substring("is not a valid YYYYMMDDhh"));
  CHECK_THROWS_WITH(read_rows("time", {"2024030909", "2024023009"}), test::contains_substring("t:3: time"));
  CHECK(get_booking_times(read_rows("time", {"2024009909", "2024030909"})) == minute_list{0, 350});
}

TEST_CASE("local times in a time zone are converted across a clock change") {
  const auto file = read_in_new_york({"2015-03-08 03:01", "2015-03-08 01:58", "2015-03-08T07:08Z"});
  CHECK(get_booking_times(file) == minute_list{0, 3, 10});
  CHECK(format_local_time(file, 1.99) == "2015-03-08 01:59:59 UTC-05:00");
  CHECK(format_local_time(file, 2) == "2015-03-08 03:00:00 UTC-04:00");
  CHECK(format_local_time(read_in_new_york({"1425797880"}), 2) == "2015-03-08 03:00:00 UTC-04:00");
}

TEST_CASE("a repeated local time is resolved from the row order") {
  text_list times{"2015-11-01 00:50", "2015-11-01 01:10", "2015-11-01 01:58",
                  "2015-11-01 01:01", "2015-11-01 01:30", "2015-11-01 02:00"};
  if (GENERATE(false, true)) std::ranges::reverse(times);
  const auto file = read_in_new_york(times);
  CHECK(get_booking_times(file) == minute_list{0, 20, 68, 71, 100, 130});
  CHECK(format_local_time(file, 68) == "2015-11-01 01:58:00 UTC-04:00");
  CHECK(format_local_time(file, 71) == "2015-11-01 01:01:00 UTC-05:00");
}

TEST_CASE("a local time that denotes no single instant is an error that names the cause") {
  const auto [time, cause] = GENERATE(
      table<std::string, std::string>({{"2015-03-08 02:30:00", " does not exist in America/New_York"},
                                       {"2015-11-01 01:30:00", " is ambiguous in America/New_York"}}));
  const text_list times{"2015-01-01 00:00", time, "2015-12-01 00:00"};
  CHECK_THROWS_WITH(read_in_new_york(times), test::contains_substring("t:3: time " + time + cause));
  const auto file = read_in_new_york(times, true);
  CHECK(file.trips.size() == 2);
  CHECK(file.skipped.at(0).lines == std::vector<std::size_t>{3});
}

TEST_CASE("a time zone needs a known name and unambiguous dates") {
  CHECK_THROWS_WITH(read_rows("time", {}, {.time_zone = "Mars/Olympus"}),
                    test::contains_substring("unknown time zone"));
  CHECK_THROWS_WITH(read_in_new_york({"03/08/2015 01:58"}), test::contains_substring("give --date-order"));
}

TEST_CASE("a GPS log is read in a time zone") {
  const auto file = rc::read_trips(
      "a,2015-03-08 01:58,1.5,2.5\na,2015-03-08 01:59,1.6,2.5\nc,2015-03-08 02:30,1.5,2.5\n"
      "b,2015-03-08 03:01,1.5,2.5\nb,2015-03-08 03:02,1.6,2.5\n",
      "t", {.skip_bad_rows = true, .time_zone = "America/New_York"});
  CHECK(get_booking_times(file) == minute_list{0, 3});
}

TEST_CASE("the clock follows the UTC offsets of the rows across a clock change") {
  const auto file =
      read_rows("time", {"2024-03-11T09:10-04:00", "2024-03-09T09:00-05:00", "2024-11-04T09:00-05:00"});
  CHECK(format_local_time(file, 4) == "2024-03-09 09:04:00 UTC-05:00");
  CHECK(format_local_time(file, file.trips.at(1).booked) == "2024-03-11 09:10:00 UTC-04:00");
  CHECK(format_local_time(file, file.trips.at(2).booked) == "2024-11-04 09:00:00 UTC-05:00");
  CHECK(read_rows("time", {"2024-03-09T09:00-05:00", "2024-03-09T15:00Z"}).clock.transitions.empty());
}

TEST_CASE("timestamps do not depend on the global locale") {
  struct comma_numpunct : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  struct global_locale_guard {
    std::locale previous = std::locale::global(std::locale(std::locale::classic(), new comma_numpunct));
    ~global_locale_guard() { std::locale::global(previous); }
  } const guard;
  const auto file = read_rows("time", {"13 Jan 2007 23:00:00.5", "2007-01-13 23:00:30.5"});
  CHECK(get_booking_times(file) == minute_list{0, 0.5});
  CHECK(file.clock.text(0.01) == "2007-01-13 23:00:01");
}

}  // namespace timestamps_test
