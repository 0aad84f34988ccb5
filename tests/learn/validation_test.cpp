#include "routecast/learn/validation.hpp"

#include <set>

#include "learn/samples.hpp"
#include "routecast/learn/cart.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/random_forest.hpp"
#include "routecast/learn/svr.hpp"
#include "support/test.hpp"

namespace rc = routecast;

TEST_CASE("scores match a worked example") {
  const auto scores = rc::score(std::array{3.0, -0.5, 2.0, 7.0}, std::array{2.5, 0.0, 2.0, 8.0});
  CHECK(scores.mae == Approx(0.5));
  CHECK(scores.rmse == Approx(std::sqrt(0.375)));
  CHECK(scores.relative_rmse == Approx(std::sqrt(0.375) / 2.875));
  CHECK(scores.r2 == Approx(1 - 1.5 / 29.1875));
  CHECK(rc::score(std::array{0.1, 0.1, 0.1}, std::array{0.1, 0.1, 0.2}).r2 == 0);
}

TEST_CASE("scaling survives a large offset and a constant feature") {
  const auto fitted = rc::standard_scaler(std::array{1e12 - 1, 0.1, 1e12 + 1, 0.1}, 2);
  CHECK(fitted.center == std::vector{1e12, 0.1});
  CHECK(fitted.scale == std::vector{1.0, 1.0});
  CHECK_THROWS_WITH(rc::standard_scaler(std::array{1.0, std::nan("")}, 2),
                    test::contains_substring("column 1 has a value"));
}

TEST_CASE("splits cover every row and keep groups whole") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    rc::random_engine random(seed);
    std::vector<std::size_t> groups(100);
    for (std::size_t& group : groups) group = 1000 * random.below(12);
    auto splits = rc::group_folds(groups, 4, seed);
    std::vector<int> held(100);
    for (const auto& fold : splits) {
      for (const std::size_t row : fold.test) ++held[row];
    }
    CHECK(std::ranges::count(held, 1) == 100);
    splits.push_back(rc::group_split(groups, 0.25, seed));
    for (const auto& [train, held_out] : splits) {
      std::set<std::size_t> seen;
      for (const std::size_t row : train) seen.insert(groups[row]);
      CHECK(std::ranges::none_of(held_out, [&](std::size_t row) { return seen.contains(groups[row]); }));
      CHECK(train.size() + held_out.size() == 100);
      CHECK((held_out.size() > 15 && held_out.size() < 45));
    }
  }
  CHECK(rc::random_split(100, 0.25).test.size() == 25);
  CHECK(rc::random_split(100, 0.25, 1).test != rc::random_split(100, 0.25, 2).test);
  CHECK_THROWS_WITH(rc::random_folds(3, 5), test::contains_substring("3 rows or groups into 5"));
  CHECK_THROWS_WITH(rc::random_split(10, 25), test::contains_substring("between 0 and 1"));
}

TEST_CASE("grid search scores each combination on held-out rows", "[threads]") {
  const auto data = test::friedman(300, 1, 5);
  const auto folds = rc::random_folds(data.size(), 5);
  const auto settings = rc::grid(rc::cart{})
                            .vary(&rc::tree_options::max_depth, {0, 30})
                            .vary(&rc::tree_options::min_leaf, {1, 20});
  const auto found = rc::grid_search(settings, data, folds);
  REQUIRE(found.all_scores.size() == 4);
  CHECK(found.all_scores[0].r2 == Approx(0).margin(0.03));
  // Scored on its own rows, the tree with leaves of one would win.
  CHECK((found.best.options.max_depth == 30 && found.best.options.min_leaf == 20));
  CHECK(found.best_scores.rmse == rc::cross_validate(found.best, data, folds, 1).rmse);
}

TEST_CASE("every learner fits a constant target, one row, and rows that are all alike") {
  auto constant = test::friedman(GENERATE(1U, 60U), 1);
  for (double& target : constant.targets) target = 0.3;
  constant.targets(0) = GENERATE(0.3, 0.1 + 0.2);  // which differ by rounding alone
  auto alike = rc::dataset::zeros(3, 2);
  alike.targets(1) = 1;
  alike.targets(2) = 2;
  const auto check = [&](const auto& learner) {
    CHECK(test::rmse(learner.fit(constant), constant) < 1e-15);
    CHECK(learner.fit(alike)(alike.row(0)) == Approx(1).margin(0.15));
  };
  check(rc::mlp{});
  check(rc::svr{});
  check(rc::cart{});
  check(rc::random_forest{});
}

TEST_CASE("every model gives NaN for a row with a NaN, singly and in a batch") {
  auto data = test::friedman(20, 1);
  if (GENERATE(false, true)) data.targets.fill(1);  // which leaves an SVR with no vectors
  auto unknown = test::friedman(2, 2);
  unknown.row(1)[3] = std::nan("");
  const auto check = [&](const auto& model) {
    CHECK(std::isnan(model(unknown.row(1))));
    const auto batch = rc::predict(model, unknown);
    CHECK((std::isfinite(batch[0]) && std::isnan(batch[1])));
  };
  using enum rc::activation;
  for (const auto function : {relu, leaky_relu, sigmoid, tanh, identity})
    check(rc::mlp{{.hidden = {4}, .function = function, .epochs = 1}}.fit(data));
  check(rc::svr{}.fit(data));
  check(rc::cart{}.fit(data));
}

TEST_CASE("the vector exponential holds for NaN and for numbers of any size") {
  const auto exponential = [](double x) { return rc::detail::exponential(xsimd::batch<double>(x)).get(0); };
  for (const double x : {-700.0, -1.0, 0.0, 0.5, 700.0}) CHECK(exponential(x) / std::exp(x) == Approx(1));
  for (const double x : {800.0, 1e300, HUGE_VAL}) CHECK((std::isinf(exponential(x)) && exponential(-x) == 0));
  CHECK(std::isnan(exponential(std::nan(""))));
}
