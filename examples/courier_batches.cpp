// A delivery company's own solver, which groups orders into courier batches of 8 to 12. It has its own types,
// ids and travel times, and asks routecast one thing: how long would this batch take?
//
//   example_courier_batches [ORDERS [SEEDS]]
//
// solves each evening twice, with the predictor and with the exact oracle, and costs both answers exactly.
// It fails if the predictor's batches are over 1% longer.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <map>
#include <random>
#include <routecast/cost/plain_oracles.hpp>
#include <routecast/predict.hpp>
#include <utility>
#include <vector>

namespace deliveries {

struct junction {
  int avenue = 0;
  int street = 0;
};

struct order {
  std::uint32_t ticket = 0;
  junction kitchen{};
  junction door{};
};

/// All that routecast needs to know of an order.
std::pair<junction, junction> ends_of(const order& order) { return {order.kitchen, order.door}; }

using batch = std::vector<order>;

constexpr std::size_t smallest_batch = 8;
constexpr std::size_t largest_batch = 12;

/// By bicycle. North is uphill, and the river after street 30 has a bridge at every tenth avenue.
int riding_seconds(junction from, junction to) {
  int blocks = std::abs(to.avenue - from.avenue);
  if ((from.street <= 30) != (to.street <= 30)) {
    const int bridge = (from.avenue + to.avenue + 10) / 20 * 10;
    blocks = std::abs(bridge - from.avenue) + std::abs(to.avenue - bridge);
  }
  const int climb = to.street - from.street;
  return 20 * blocks + (climb > 0 ? 22 * climb : -14 * climb);
}

/// Orders from a dozen kitchens, each to a door within 15 blocks.
std::vector<order> evening(std::size_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  std::vector<junction> kitchens(12);
  for (junction& kitchen : kitchens) kitchen = {15 + below(30), 15 + below(30)};
  std::vector<order> orders(count);
  std::uint32_t ticket = 70'000;
  for (order& order : orders) {
    const junction kitchen = kitchens[random() % kitchens.size()];
    order = {ticket += 7, kitchen, {kitchen.avenue - 15 + below(31), kitchen.street - 15 + below(31)}};
  }
  return orders;
}

/// Moves and swaps orders between batches for as long as that shortens the riding.
template <class Oracle>
class batcher {
 public:
  explicit batcher(const Oracle& oracle) : oracle_(oracle) {}

  /// The best of four starts.
  std::vector<batch> operator()(const std::vector<order>& orders) {
    std::vector<std::vector<batch>> tries;
    for (const junction heading : {junction{1, 0}, {0, 1}, {1, 1}, {1, -1}})
      tries.push_back(from_strips(orders, heading));
    return std::ranges::min(tries, {}, [&](const std::vector<batch>& batches) {
      double seconds = 0;
      for (const batch& batch : batches) seconds += seconds_of(batch);
      return seconds;
    });
  }

  std::size_t questions() const { return known_.size(); }

 private:
  /// Begins with strips across a heading, of about ten orders each.
  std::vector<batch> from_strips(std::vector<order> orders, junction heading) {
    std::ranges::sort(orders, {}, [&](const order& order) {
      const auto along = [&](junction at) { return at.avenue * heading.avenue + at.street * heading.street; };
      return std::pair(along(order.kitchen) + along(order.door), order.ticket);
    });
    std::vector<batch> batches((orders.size() + 5) / 10);
    for (std::size_t k = 0; k < orders.size(); ++k)
      batches[k * batches.size() / orders.size()].push_back(orders[k]);
    for (bool improved = true; std::exchange(improved, false);) {
      for (batch& one : batches) {
        for (batch& other : batches) improved |= &one < &other && improve(one, other);
      }
    }
    return batches;
  }

  double seconds_of(const batch& orders) {
    std::vector<std::uint32_t> tickets(orders.size());
    std::ranges::transform(orders, tickets.begin(), &order::ticket);
    std::ranges::sort(tickets);
    const auto [known, fresh] = known_.try_emplace(std::move(tickets));
    if (fresh) known->second = oracle_(orders, riding_seconds).cost;
    return known->second;
  }

  /// Makes the best exchange between two batches. The place past a batch's end stands for no order.
  bool improve(batch& one, batch& other) {
    const double before = seconds_of(one) + seconds_of(other);
    double least = before;
    std::pair best{one, other};
    for (std::size_t i = 0; i <= one.size(); ++i) {
      for (std::size_t j = 0; j <= other.size(); ++j) {
        std::pair trial{exchanged(one, i, other, j), exchanged(other, j, one, i)};
        const auto [small, large] = std::minmax({trial.first.size(), trial.second.size()});
        if (small < smallest_batch || large > largest_batch) continue;
        const double seconds = seconds_of(trial.first) + seconds_of(trial.second);
        if (seconds >= least) continue;
        least = seconds;
        best = std::move(trial);
      }
    }
    std::tie(one, other) = std::move(best);
    return least < before;
  }

  static batch exchanged(batch own, std::size_t gives, const batch& other, std::size_t takes) {
    if (gives < own.size()) own.erase(own.begin() + static_cast<std::ptrdiff_t>(gives));
    if (takes < other.size()) own.push_back(other[takes]);
    return own;
  }

  const Oracle& oracle_;
  std::map<std::vector<std::uint32_t>, double> known_;
};

struct outcome {
  double riding = 0;   ///< seconds, costed exactly
  double solving = 0;  ///< processor seconds
  std::size_t questions = 0;

  template <class Oracle>
  void add(const std::vector<order>& orders, const Oracle& oracle) {
    batcher solver(oracle);
    const std::clock_t start = std::clock();
    const std::vector<batch> batches = solver(orders);
    solving += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    questions += solver.questions();
    for (const batch& batch : batches) riding += routecast::exact_route(batch, riding_seconds).cost;
  }
};

}  // namespace deliveries

int main(int count, char** words) try {
  const long orders = count > 1 ? std::stol(words[1]) : 26;
  const long seeds = count > 2 ? std::stol(words[2]) : 1;
  if (orders < 26 || orders > 1000 || seeds < 1) {
    std::puts("usage: example_courier_batches [ORDERS, from 26 to 1000 [SEEDS]]");
    return 2;
  }
  deliveries::outcome predicted;
  deliveries::outcome exact;
  for (long seed = 1; seed <= seeds; ++seed) {
    const auto evening =
        deliveries::evening(static_cast<std::size_t>(orders), static_cast<std::uint32_t>(seed));
    const auto [predicted_before, exact_before] = std::pair(predicted.riding, exact.riding);
    predicted.add(evening, routecast::predict_cost);
    exact.add(evening, routecast::exact_oracle{});
    std::printf("evening %ld: %.0f s of riding with the predictor, %.0f s with the exact oracle\n", seed,
                predicted.riding - predicted_before, exact.riding - exact_before);
  }
  std::printf("predictor: %zu batches priced in %.3f s; exact oracle: %zu in %.3f s\n", predicted.questions,
              predicted.solving, exact.questions, exact.solving);
  std::printf("the predictor solves %.0f times as fast, and its batches differ in length by %+.2f%%\n",
              exact.solving / predicted.solving, 100 * (predicted.riding / exact.riding - 1));
  return predicted.riding <= 1.01 * exact.riding ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
