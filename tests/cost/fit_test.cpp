#include "routecast/cost/fit.hpp"

#include "problems.hpp"
#include "routecast/cost/shapes.hpp"
#include "routecast/cost/thesis_features.hpp"
#include "routecast/io/predictor_file.hpp"
#include "routecast/learn/mlp.hpp"

namespace {

struct total_rides {
  static constexpr std::string_view name = "total_rides";
  double operator()(const rc::scaled_set& set) const {
    double total = 0;
    for (std::size_t request = 0; request < set.size(); ++request) total += set.ride(request);
    return total;
  }
};

struct broken_model {
  static std::size_t inputs() { return 2; }
  double operator()(std::span<const double> /*row*/) const { return std::nan(""); }
};

struct broken_learner {
  static broken_model fit(const rc::dataset& /*data*/) { return {}; }
};

/// The root mean squared error and the coverage.
template <class Predictor, class Data>
std::pair<double, double> quality(const Predictor& predictor, const Data& data) {
  double squares = 0;
  double covered = 0;
  for (std::size_t index = 0; index < data.sets.size(); ++index) {
    const auto estimate = predictor.learned(data.sets[index], data.travel);
    squares += std::pow(estimate.cost - data.costs[index], 2);
    covered += estimate.lower <= data.costs[index] && data.costs[index] <= estimate.upper ? 1 : 0;
  }
  const auto count = static_cast<double>(data.sets.size());
  return {std::sqrt(squares / count), covered / count};
}

}  // namespace

TEST_CASE("fitted predictors") {
  rc::random_engine random(15);
  const auto training = rc::label(rc::uniform_sets(4000, 6, random), rc::euclidean{});
  const auto unseen = rc::label(rc::uniform_sets(2000, 6, random), rc::euclidean{});
  const rc::mlp learner{{.hidden = {8}, .epochs = 15}};
  const rc::features chosen{rc::greedy_length{}, total_rides{}};

  SECTION("beat the thesis's error and cover as asked") {
    for (const double coverage : {0.8, 0.95}) {
      const auto [rmse, covered] =
          quality(rc::fit(chosen, learner, training, {.coverage = coverage}), unseen);
      CHECK(rmse < 0.189);
      CHECK(covered == Approx(coverage).margin(0.04));
    }
  }
  SECTION("need no feature that finds a route") {
    const auto [rmse, covered] =
        quality(rc::fit(rc::features{rc::spanning_tree_bound{}}, learner, training), unseen);
    CHECK(rmse < 0.3);  // the optima's own spread is 0.38
    CHECK(covered == Approx(0.95).margin(0.03));
  }
  SECTION("survive a file, which refuses other features") {
    const auto predictor = rc::fit(chosen, learner, training);
    const test::temporary_directory directory;
    rc::save_predictor(directory / "model", predictor);
    CHECK(quality(rc::load_predictor<rc::network>(directory / "model", chosen), unseen) ==
          quality(predictor, unseen));
    CHECK_THROWS_WITH(rc::load_predictor<rc::network>(directory / "model",
                                                      rc::features{total_rides{}, rc::greedy_length{}}),
                      test::contains_substring("was fitted to the features"));
    CHECK(!predictor(rc::uniform_set(9, random), rc::euclidean{}).calibrated);
  }
  SECTION("do not trust a model that gives NaN") {
    CHECK_THROWS_WITH(rc::fit(chosen, broken_learner{}, unseen),
                      test::contains_substring("model predicts nan"));
    const auto sound = rc::fit(chosen, learner, unseen);
    const rc::cost_predictor<decltype(sound.features), broken_model> broken{chosen, {}, sound.calibration};
    const auto estimate = broken.learned(unseen.sets[0], unseen.travel);
    CHECK(!estimate.calibrated);
    CHECK((estimate.lower <= unseen.costs[0] && unseen.costs[0] <= estimate.cost));
  }
  SECTION("need enough labelled sets") {
    auto few = training;
    few.sets.resize(100);
    CHECK_THROWS_WITH(rc::fit(chosen, learner, few), test::contains_substring("100 sets but 4000 costs"));
    few.costs.resize(100);
    CHECK_THROWS_WITH(rc::fit(chosen, learner, few), test::contains_substring("at least 160 sets"));
  }
}

TEST_CASE("labels are optima from each set's own start, and long searches above 12 requests", "[threads]") {
  const auto data =
      rc::label(rc::mixed_sets({.sets = 2, .fewest_requests = 9, .most_requests = 13, .seed = 3}), 2);
  REQUIRE(data.costs.size() == 9);
  for (std::size_t index = 0; index < data.sets.size(); ++index) {
    const double optimum = rc::exact_route(data.sets[index], data.travel, {.start = data.start(index)}).cost;
    CHECK(data.costs[index] == Approx(optimum).epsilon(data.sets[index].size() <= 12 ? 1e-6 : 0.01));
  }
}

TEST_CASE("a seed gives the same generated sets under every compiler") {
  double sum = 0;
  for (const auto& start : rc::mixed_sets({.sets = 40, .most_requests = 2}).starts)
    sum += start ? start->at.x : 0;
  CHECK(sum ==
        Approx(18.489414429375).epsilon(1e-9));  // as under g++ 12, which made the shipped model's sets
}

TEST_CASE("features refuse settings that would make them NaN") {
  rc::random_engine random(16);
  const auto set = rc::uniform_set(3, random);
  CHECK_THROWS_WITH(rc::swarm_oracle{.restarts = 0}(set, rc::euclidean{}),
                    test::contains_substring("at least 1"));
  CHECK_THROWS_WITH(
      rc::detail::measure_set(rc::features{rc::restarted_insertion{0}}, set, rc::euclidean{}, {}),
      test::contains_substring("at least 1"));
  CHECK_THROWS_WITH(rc::mean_length::fitted(std::array<std::size_t, 2>{2, 3}, std::array{1.0, rc::infinity}),
                    test::contains_substring("a route for each set"));
}
