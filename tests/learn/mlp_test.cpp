#include "routecast/learn/mlp.hpp"

#include "learn/samples.hpp"
#include "support/test.hpp"

namespace rc = routecast;

static_assert(rc::Learner<rc::mlp> && rc::Regressor<rc::network_view>);

TEST_CASE("a network computes its layers") {
  static constexpr std::array center{1.0, 0.0};
  static constexpr std::array scale{2.0, 1.0};
  static constexpr std::array<std::uint32_t, 1> hidden{2};
  static constexpr std::array<float, 9> weights{1, -1, 2, -2, 0, 1, 3, 100, 0.5F};
  rc::network_view model{{center, scale}, hidden, weights, rc::activation::relu, 10, 2};
  const std::array row{5.0, 1.0};  // the units' sums are 4 and -3
  CHECK(model(row) == 10 + 2 * (3 * 4 + 0.5));
  CHECK(std::isnan(model(std::array{std::nan(""), 1.0})));
  model.function = rc::activation::leaky_relu;
  CHECK(model(row) == Approx(10 + 2 * (3 * 4 - 3 + 0.5)));
  CHECK_THROWS_WITH(model(std::array{1.0}), test::contains_substring("takes 2 features, not 1"));
}

TEST_CASE("training and both ways of predicting agree, and the gradient matches finite differences") {
  using enum rc::activation;
  const auto function = GENERATE(relu, leaky_relu, sigmoid, tanh, identity);
  const auto hidden = GENERATE(values<std::vector<std::uint32_t>>({{}, {3}, {41, 9}, {5, 1, 2}}));
  const auto data = test::friedman(150, 1);
  rc::network model{rc::standard_scaler(data.feature_span(), 6), hidden, {}, function, 14, 5};
  rc::detail::backpropagation net(model, 0.01);
  rc::random_engine random(2);
  const Eigen::VectorXf weights = net.initial_weights(random);
  model.weights.assign(weights.data(), weights.data() + weights.size());
  const auto samples = rc::detail::scaled_samples(data, model);
  REQUIRE(model.well_formed());
  CHECK(test::rmse(model, data) == Approx(5 * std::sqrt(net.mean_squared_error(weights, samples))));
  const auto batch = rc::predict(model, data);
  for (std::size_t row = 0; row < data.size(); row += 7) CHECK(model(data.row(row)) == Approx(batch[row]));

  Eigen::VectorXf gradient;
  Eigen::VectorXf unused;
  net.loss(weights, samples, gradient);
  for (Eigen::Index at = 0; at < weights.size(); at += 1 + weights.size() / 30) {
    Eigen::VectorXf moved = weights;
    moved[at] += 1e-3F;
    const double above = net.loss(moved, samples, unused);
    moved[at] -= 2e-3F;
    CHECK((above - net.loss(moved, samples, unused)) / 2e-3 == Approx(gradient[at]).margin(4e-3));
  }
}

TEST_CASE("an MLP learns a curved function with either optimizer") {
  const auto solver = GENERATE(rc::optimizer::adam, rc::optimizer::lbfgs);
  const auto function = GENERATE(rc::activation::relu, rc::activation::sigmoid);
  const rc::mlp learner{{.hidden = {24}, .function = function, .solver = solver, .epochs = 300}};
  CHECK(test::rmse(learner.fit(test::friedman(1000, 1)), test::friedman(500, 2)) < 0.5);
}

TEST_CASE("an MLP stops early, and keeps the weights that validated best") {
  const auto validation = test::friedman(100, 2, 3);
  rc::training_progress last;
  const auto model = rc::mlp{}.fit(test::friedman(100, 1, 3), validation, [&](auto now) { last = now; });
  CHECK(last.done < last.total);
  CHECK(test::rmse(model, validation) == Approx(last.rmse));
}

TEST_CASE("an MLP repeats from its seed, whatever the units") {
  auto data = test::friedman(200, 1);
  const rc::mlp learner{{.hidden = {8}, .epochs = 10}};
  const auto model = learner.fit(data);
  CHECK(learner.fit(data).weights == model.weights);
  const double error = test::rmse(model, data);
  for (double& value : data.features) value = value * 1e3 + 3.9e9;
  for (double& value : data.targets) value *= 1e-9;
  CHECK(test::rmse(learner.fit(data), data) * 1e9 == Approx(error).epsilon(0.02));
}

TEST_CASE("an MLP refuses what it cannot fit") {
  auto data = test::friedman(20, 1);
  CHECK_THROWS_AS(rc::mlp{{.hidden = {1001}}}.fit(data), rc::limit_error);
  CHECK_THROWS_WITH(rc::mlp{{.batch = 0}}.fit(data), test::contains_substring("above 0"));
  CHECK_THROWS_WITH(rc::mlp{{.l2 = rc::infinity}}.fit(data), test::contains_substring("finite"));
  for (const double share : {10.0, -0.1, std::nan("")}) {  // even with too few rows to hold any out
    CHECK_THROWS_WITH(rc::mlp{{.validation_share = share}}.fit(data),
                      test::contains_substring("from 0 to below 1"));
    CHECK_THROWS_WITH(rc::mlp{{.tolerance = share}}.fit(data), test::contains_substring("from 0 to below 1"));
  }
  CHECK_THROWS_WITH(rc::mlp{}.fit(rc::dataset::zeros(0, 3)), test::contains_substring("no rows"));
  data.features(7, 2) = rc::infinity;
  CHECK_THROWS_WITH(rc::mlp{}.fit(data), test::contains_substring("row 7, feature 2"));
}
