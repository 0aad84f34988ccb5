#include <numeric>

#include "learn/samples.hpp"
#include "routecast/learn/cart.hpp"
#include "routecast/learn/random_forest.hpp"
#include "support/test.hpp"

namespace rc = routecast;

static_assert(rc::Learner<rc::cart> && rc::Learner<rc::random_forest> && rc::Regressor<rc::forest_view>);

namespace {

struct without_fields {
  [[maybe_unused]] static constexpr std::string_view kind = "without_fields";
  [[maybe_unused]] static std::size_t inputs() { return 1; }
  [[maybe_unused]] static bool well_formed() { return true; }
};
static_assert(rc::Storable<rc::forest> && !rc::Storable<without_fields>);

double squared_error(const rc::dataset& data, const std::vector<std::size_t>& rows) {
  double sum = 0;
  double squares = 0;
  for (const std::size_t row : rows) {
    sum += data.targets(row);
    squares += data.targets(row) * data.targets(row);
  }
  return squares - sum * sum / static_cast<double>(rows.size());
}

/// The squared error that a greedy tree leaves, found by trying every cut from scratch.
double greedy_error(const rc::dataset& data, const std::vector<std::size_t>& rows, rc::tree_options limits) {
  double least = rc::infinity;
  std::array<std::vector<std::size_t>, 2> best;
  for (std::size_t feature = 0; feature < data.inputs(); ++feature) {
    for (const std::size_t pivot : rows) {
      std::array<std::vector<std::size_t>, 2> sides;
      for (const std::size_t row : rows)
        sides[data.row(row)[feature] > data.row(pivot)[feature]].push_back(row);
      if (std::min(sides[0].size(), sides[1].size()) < limits.min_leaf) continue;
      const double error = squared_error(data, sides[0]) + squared_error(data, sides[1]);
      if (error < least) best = sides;
      least = std::min(least, error);
    }
  }
  if (best[0].empty() || limits.max_depth-- == 0 || rows.size() < limits.min_split) {
    return squared_error(data, rows);
  }
  return greedy_error(data, best[0], limits) + greedy_error(data, best[1], limits);
}

}  // namespace

TEST_CASE("CART matches a brute-force greedy tree, ties and limits included") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    rc::random_engine random(seed);
    auto data = test::friedman(random.between(1, 70), seed, 1);
    const auto levels = static_cast<double>(random.between(1, 12));
    for (double& value : data.features) value = std::round(value * levels);
    const rc::tree_options limits{random.below(8), random.below(9), random.between(1, 4)};
    const double rmse = test::rmse(rc::cart{limits}.fit(data), data);
    CHECK(rmse * rmse * static_cast<double>(data.size()) ==
          Approx(greedy_error(data, rc::detail::row_numbers(data.size()), limits)).margin(1e-8));
  }
}

TEST_CASE("a full tree tells apart values that differ only in their last bit") {
  auto data = rc::dataset::zeros(50, 1);
  double value = GENERATE(3.9e9, -1e-300, 1e300);
  for (std::size_t row = 0; row < data.size(); ++row) {
    data.row(row)[0] = value = std::nextafter(value, rc::infinity);
    data.targets(row) = 3.9e9 + static_cast<double>(row * row % 7);
  }
  const auto tree = rc::cart{}.fit(data);
  CHECK(test::rmse(tree, data) == 0);
  CHECK(std::isnan(tree(std::array{std::nan("")})));
}

TEST_CASE("a tree tells a round number from the one just below it") {
  const double round = GENERATE(1.0, -2.0, 0.5, 3.9e9, 0.0);
  auto data = rc::dataset::zeros(2, 1);
  data.row(0)[0] = std::nextafter(round, -rc::infinity);  // as 0.7 + 0.2 + 0.1 is below 1
  data.row(1)[0] = round;
  data.targets(1) = 5;
  CHECK(rc::predict(rc::cart{}.fit(data), data) == std::vector{0.0, 5.0});
}

TEST_CASE("a forest is the same on any number of threads, and by row or in a batch") {
  const auto data = test::friedman(203, 1, 1);
  std::size_t done = 0;
  const auto one = rc::random_forest{{.trees = 13, .max_features = 2, .threads = 1}}.fit(data);
  const auto three = rc::random_forest{{.trees = 13, .max_features = 2, .threads = 3}}.fit(
      data, [&](rc::training_progress now) { done = now.done; });
  CHECK(done == 13);
  CHECK(one.well_formed());
  CHECK((one.links == three.links && one.values == three.values));
  const auto many = test::friedman(17001, 2);
  const auto batch = rc::predict(one, many);
  for (std::size_t row = 0; row < many.size(); row += 500) CHECK(one(many.row(row)) == batch[row]);
}

TEST_CASE("out-of-bag error estimates the error on new rows, and importances find the idle feature") {
  const auto data = test::friedman(1500, 1, 1);
  const auto fresh = test::friedman(1500, 2, 1);
  const auto report = rc::random_forest{{.trees = 60}}.fit_with_report(data);
  CHECK(test::rmse(report.model, fresh) < 0.75 * test::rmse(rc::cart{}.fit(data), fresh));
  CHECK(report.out_of_bag.value().rmse == Approx(test::rmse(report.model, fresh)).epsilon(0.1));
  CHECK(std::accumulate(report.importances.begin(), report.importances.end(), 0.0) == Approx(1));
  CHECK(report.importances[3] == Approx(100.0 / 12 / 24.8).margin(0.06));  // its share of the variance
  CHECK(report.importances[5] < 0.03);
  CHECK_FALSE(rc::random_forest{}.fit_with_report(test::friedman(1, 1)).out_of_bag);
}

TEST_CASE("a forest whose walks could leave it is malformed") {
  const auto with_link = [](std::uint32_t link) { return rc::forest{2, {0}, {link, 0, 0}, {0.5, 1, 2}}; };
  CHECK(with_link(1U << rc::tree_feature_bits | 1U).well_formed());
  CHECK_FALSE(with_link(1U << rc::tree_feature_bits | 2U).well_formed());
  CHECK_FALSE(with_link(2U << rc::tree_feature_bits).well_formed());
  CHECK_FALSE(with_link(1).well_formed());
}
