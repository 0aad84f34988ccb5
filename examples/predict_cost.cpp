// Prices a batch of deliveries in the caller's own types, then trains a predictor with a feature of its own.
#include <cmath>
#include <cstdio>
#include <exception>
#include <vector>

#include "routecast/cost/fit.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/predict.hpp"

namespace rc = routecast;

namespace {

struct order {
  int origin, destination;  // addresses in the caller's own road network
};

/// Ten blocks to a street, and uphill is slower.
double minutes(int from, int to) {
  const int climb = to / 10 - from / 10;
  return std::abs(to % 10 - from % 10) + (climb > 0 ? 1.5 * climb : -climb);
}

void price_a_batch() {
  const std::vector<order> orders{{3, 87},  {12, 45}, {14, 90}, {71, 8},
                                  {55, 21}, {38, 66}, {93, 40}, {27, 79}};
  const int courier = 50;
  const auto [cost, lower, upper, exact, calibrated] = rc::predict_cost(orders, minutes, courier);
  fmt::print("about {:.1f} minutes, and between {:.1f} and {:.1f}\n", cost, lower, upper);

  const rc::costed_route route = rc::exact_route(orders, minutes, {.start = courier, .capacity = 2});
  fmt::print("with room for two, exactly {}, beginning with order {}\n", route.cost, route.stops[0].request);
}

struct longest_ride {
  static constexpr std::string_view name = "longest_ride";
  double operator()(const rc::scaled_set& set) const {
    double longest = 0;
    for (std::size_t request = 0; request < set.size(); ++request)
      longest = std::max(longest, set.ride(request));
    return longest;
  }
};

void train_a_predictor() {
  rc::random_engine random(1);
  const auto sets = rc::label(rc::uniform_sets(1000, 7, random), rc::euclidean{});
  const auto predictor =
      rc::fit(rc::features{rc::greedy_length{}, longest_ride{}}, rc::mlp{{.hidden = {16}}}, sets);

  const auto unseen = rc::uniform_set(7, random);
  fmt::print("with {}: predicted {:.2f}, optimal {:.2f}\n", longest_ride::name,
             predictor(unseen, rc::euclidean{}).cost, rc::exact_route(unseen, rc::euclidean{}).cost);
}

}  // namespace

int main() try {
  price_a_batch();
  train_a_predictor();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
