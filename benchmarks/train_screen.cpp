// Fits the shipped trip screen on generated cities, and prints it as a header.
#include <cstdio>

#include "routecast/dispatch/simulation/synthetic_city.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/pooling/fit_screen.hpp"
#include "support.hpp"

namespace {

/// A town of its own, with a fleet from ample to far too small, and limits from tight to loose.
rc::scenario<rc::great_circle> random_rush(std::uint64_t seed) {
  rc::random_engine random(seed, 1);
  const rc::service_terms terms{.vehicles = random.between(20, 110),
                                .seats = static_cast<std::int32_t>(random.between(4, 12)),
                                .speed = random.uniform(15, 28),
                                .max_wait = random.uniform(4, 15),
                                .max_detour = random.uniform(4, 15),
                                .service = random.uniform(0.1, 0.8),
                                .battery = rc::infinity};
  std::vector<rc::trip> trips = rc::synthetic_city(seed).trips(400, 0.5);
  const double groups = random.uniform(0, 0.3);
  for (rc::trip& trip : trips) {
    if (random.chance(groups)) trip.passengers = static_cast<std::int32_t>(random.between(2, 6));
  }
  auto scenario = rc::make_scenario(trips, terms);
  if (random.chance(0.3)) scenario.setting.weights = {1, random.uniform(0, 1)};
  return scenario;
}

void run(const bench::words& /*arguments*/) {
  rc::screen_examples examples;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) examples.add(random_rush(seed), 6000, {}, seed);
  const rc::dataset rows = examples.rows();
  const rc::network model =
      rc::mlp{{.hidden = {16, 16}, .epochs = 60, .batch = 256, .patience = 12}}.fit(rows);
  fmt::print(stderr, "fitted to {} rows\n", rows.size());
  rc::model_header header("routecast::shipped_trip_model",
                          {rc::trip_feature_names.begin(), rc::trip_feature_names.end()},
                          "Made by `bench_train_screen`: see docs/pooling.md.");
  fmt::print("{}", header.add("model", model).text());
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
