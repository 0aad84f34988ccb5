// What a look-ahead model file keeps of the trips, and what it must not reveal.
#include "routecast/guide/trip_histogram.hpp"

#include "routecast/io/lookahead_file.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace trip_histograms {

constexpr std::size_t min_count = rc::trip_histogram::min_trip_count;

/// Trips from around `centre` to around a point 0.1 degrees north of it. Every fourth has two passengers.
std::vector<rc::trip> generate_trips(std::size_t count, const rc::lat_lon& centre = {45, 5}) {
  rc::random_engine random(count);
  const auto draw_position = [&](double lat) {
    return rc::lat_lon{lat + 0.01 * random.normal(), centre.lon() + 0.01 * random.normal()};
  };
  std::vector<rc::trip> trips;
  trips.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    trips.push_back({std::to_string(index), 0, draw_position(centre.lat()), draw_position(centre.lat() + 0.1),
                     index % 4 == 0 ? 2 : 1});
  }
  return trips;
}

std::string serialise_model(const rc::lookahead_model& model) {
  const test::temporary_directory directory;
  rc::save_lookahead(directory / "model", model);
  return rc::read_file(directory / "model");
}

rc::lookahead_model deserialise_model(const std::string& bytes) {
  const test::temporary_directory directory;
  return rc::load_lookahead(directory.write("model", bytes));
}

bool contains_trip(const rc::trip_cell& cell, const rc::trip& trip) {
  const std::array fractions{trip.origin.lon() / 360, trip.origin.lat() / 180, trip.destination.lon() / 360,
                             trip.destination.lat() / 180};
  for (std::size_t axis = 0; axis < fractions.size(); ++axis) {
    const double index = std::floor((fractions[axis] + 0.5) * (1U << cell.count_bits(axis)));
    if (index != cell.indices[axis]) return false;
  }
  return true;
}

TEST_CASE("every cell counts at least the minimum of trips that no smaller cell counts") {
  const std::size_t count = GENERATE(0U, 1U, 9U, 10U, 11U, 37U, 1000U);
  const std::vector<rc::trip> trips = generate_trips(count, GENERATE(rc::lat_lon(45, 5), rc::lat_lon(0, 0)));
  const rc::trip_histogram histogram = deserialise_model(serialise_model({.history = trips})).histogram;
  std::size_t counted = 0;
  for (const rc::trip_cell& cell : histogram.cells) {
    CHECK(cell.trip_count >= min_count);
    const auto is_inside = [&](const rc::trip& trip) { return contains_trip(cell, trip); };
    CHECK(std::ranges::count_if(trips, is_inside) >= cell.trip_count);
    counted += cell.trip_count;
  }
  CHECK(counted <= count);
  CHECK(counted + min_count > count);
  for (const auto& [passengers, trip_count] : histogram.passenger_counts) CHECK(trip_count >= min_count);
}

TEST_CASE("a look-ahead model file does not depend on a lone trip") {
  CHECK(serialise_model({.history = generate_trips(min_count - 1)}) == serialise_model({}));

  std::vector<rc::trip> trips(50, {"", 0, {45, 5}, {45.1, 5}});
  const std::string expected = serialise_model({.history = trips});
  SECTION("that is apart from the others, or has an unusual passenger count") {
    trips.push_back({"lone", 0, {45, 5}, {45.3, 5.2}, 7});
  }
  SECTION("that overlapping files repeat") {
    trips.insert(trips.end(), 2 * min_count, {"lone", 0, {45.2, 5}, {45.3, 5.2}, 7});
  }
  SECTION("that moves within the smallest cell") { trips[0].destination = {45.1001, 5.0001}; }
  CHECK(serialise_model({.history = trips}) == expected);
}

TEST_CASE("sampled trips follow the real ones, and saving a loaded model loses nothing") {
  const std::vector<rc::trip> trips = generate_trips(3000);
  const std::string bytes = serialise_model({.history = trips});
  rc::lookahead_model model = deserialise_model(bytes);
  REQUIRE(model.history.size() == 2000);
  const auto count_if = [&](auto predicate) { return std::ranges::count_if(model.history, predicate); };
  CHECK(count_if([](const rc::trip& trip) {
          return trip.origin.kilometres_to({45, 5}) < 3 && trip.destination.kilometres_to({45.1, 5}) < 3;
        }) > 1700);
  CHECK(count_if([](const rc::trip& trip) { return trip.passengers == 2; }) == Approx(500).margin(60));
  CHECK(serialise_model(model) == bytes);

  model.history = generate_trips(100);
  CHECK(deserialise_model(serialise_model(model)).histogram == rc::aggregate_trips(model.history));
}

TEST_CASE("a version-1 look-ahead model loads its exact trips, and is saved without them") {
  const std::vector<rc::trip> trips = generate_trips(100);
  std::vector<double> numbers;
  for (const auto& [id, booked, origin, destination, passengers] : trips) {
    numbers.insert(numbers.end(), {origin.lat(), origin.lon(), destination.lat(), destination.lon(),
                                   static_cast<double>(passengers)});
  }
  const test::temporary_directory directory;
  rc::model_file(rc::detail::lookahead_features())
      .set_numbers("weights", std::vector(rc::lookahead_weight_names.size(), 1.0))
      .set_numbers("trips", numbers)
      .write(directory / "model");
  std::string version_1 = rc::read_file(directory / "model");
  version_1[version_1.find('\n') - 1] = '1';
  version_1.resize(version_1.size() - 4);

  const rc::lookahead_model model = deserialise_model(version_1);
  CHECK(std::ranges::equal(model.history, trips, {}, &rc::trip::origin, &rc::trip::origin));
  CHECK(std::ranges::equal(model.history, trips, {}, &rc::trip::destination, &rc::trip::destination));
  const std::string version_2 = serialise_model(model);
  CHECK(deserialise_model(version_2).histogram == rc::aggregate_trips(trips));
  const std::string_view latitude_bytes(reinterpret_cast<const char*>(numbers.data()), sizeof(double));
  CHECK(version_1.find(latitude_bytes) != std::string::npos);
  CHECK(version_2.find(latitude_bytes) == std::string::npos);
}

TEST_CASE("a histogram with a count below the minimum is never written, and a NaN coordinate is refused") {
  const rc::trip_histogram histogram{.cells = {{.depth = rc::trip_cell::max_depth, .trip_count = 1}}};
  CHECK(serialise_model({.history = rc::sample_trips(histogram), .histogram = histogram}) ==
        serialise_model({}));
  const std::vector<rc::trip> trips{{"a", 0, {45, 5}, {std::nan(""), 5}}};
  CHECK_THROWS_WITH(rc::aggregate_trips(trips), test::contains_substring("invalid coordinate nan"));
}

}  // namespace trip_histograms
