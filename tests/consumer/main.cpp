// Solves, dispatches and predicts, from two translation units.
#include <routecast/metric/planar.hpp>
#include <routecast/predict.hpp>
#include <vector>

#include "fleet.hpp"

namespace rc = routecast;

namespace {

struct order {
  rc::point origin{}, destination{};
};

/// Ten orders end to end, so that the shortest route is 10 long.
double predicted_cost() {
  std::vector<order> orders;
  for (double x = 0; x < 10; ++x) orders.push_back({{x, 0}, {x + 1, 0}});
  return rc::predict_cost(orders, rc::euclidean{}).cost;
}

}  // namespace

int main() {
  fmt::print("planned {:.0f}, accepted {}, predicted {:.0f}\n", planned_distance(), accepted_bookings(),
             predicted_cost());
}
