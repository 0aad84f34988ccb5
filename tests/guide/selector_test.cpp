#include "routecast/dispatch/simulation/synthetic_city.hpp"
#include "routecast/guide/labelling.hpp"
#include "routecast/guide/live_states.hpp"
#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_learning.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "routecast/io/selector_file.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace {

rc::scenario<rc::great_circle> make_busy_scenario() {
  return rc::make_scenario(rc::synthetic_city(2).trips(60, 1), {.vehicles = 6});
}

/// Calls `test` with the first live state that has a dozen requests and serves them all.
void with_live_state(auto test) {
  bool found = false;
  rc::for_each_live_state(make_busy_scenario(), [&](auto solution) {
    if (found || solution.served().size() < 12 || !solution.unserved().empty()) return;
    found = true;
    test(solution);
  });
  REQUIRE(found);
}

struct remove_nothing {
  void operator()(auto& /*solution*/, std::size_t /*size*/, rc::random_engine& /*random*/) const {}
};

struct insert_nothing {
  void operator()(auto& /*solution*/, rc::repair_task& /*task*/, rc::random_engine& /*random*/) const {}
};

struct backlog {
  static constexpr std::array names{"backlog"};
  std::array<double, 1> operator()(const auto& moment) const {
    return {static_cast<double>(moment.solution.unserved().size())};
  }
};

rc::forest make_constant_forest(double value, std::size_t width) {
  return {static_cast<std::uint32_t>(width), {0}, {0}, {value}};
}

}  // namespace

TEST_CASE("the mode is over bins of one point, and a tie goes toward zero") {
  CHECK(rc::rounded_mode(std::vector{0.0, 0.1, 2.6, 3.0, 3.4, 9.0}) == 3);
  CHECK(rc::rounded_mode(std::vector{-5.0, -5.2, 2.0, 2.1}) == 2);
}

TEST_CASE("a pair is labelled only if enough of its trials would be accepted") {
  with_live_state([](auto& solution) {
    auto search = rc::lns{rc::destroy{remove_nothing{}, rc::random_removal{}},
                          rc::repair{insert_nothing{}, rc::greedy_insertion{}}};
    const rc::search_state state{.initial = solution.score(), .current = solution.score()};
    rc::random_engine random;
    // Doing nothing gains 0, and losing riders is never accepted.
    auto labels = rc::label_state(search, solution, state, {.count_unchanged = true}, random);
    CHECK(labels[0] == 0);
    CHECK(labels[1] == 0);
    CHECK(!labels[2]);
    CHECK(labels[3]);
    CHECK(!rc::label_state(search, solution, state, {}, random)[0]);

    // At a temperature of 0, only gains pass the filter. Random removal finds some, but not in every trial.
    labels = rc::label_state(search, solution, state, {.least_kept = 0}, random);
    REQUIRE(labels[3]);
    CHECK(*labels[3] >= 0);
    CHECK(!rc::label_state(search, solution, state, {.least_kept = 1}, random)[3]);
  });
}

TEST_CASE(
    "the predictive selector draws by the absolute value of each prediction, with the user's features") {
  with_live_state([](auto& solution) {
    const auto features = rc::published_features{}.with(backlog{});
    const auto sample_frequencies = [&](const std::vector<double>& predictions) {
      std::vector<rc::forest> forests(predictions.size());
      std::ranges::transform(predictions, forests.begin(),
                             [&](double value) { return make_constant_forest(value, features.width); });
      rc::predictive selector(forests, features);
      rc::random_engine random;
      std::array<double, 4> shares{};
      for (int draw = 0; draw < 2000; ++draw) {
        const auto choice = selector.select({2, 2, 5}, solution, {}, random);
        shares[2 * choice.destroy + choice.repair] += 1.0 / 2000;
      }
      return shares;
    };
    const auto shares = sample_frequencies({1, -3, 0, 4});
    CHECK(shares[1] == Approx(3.0 / 8).margin(0.04));
    CHECK(shares[2] == 0);
    CHECK(shares[3] == Approx(4.0 / 8).margin(0.04));
    CHECK(sample_frequencies({0, 0, 0, 0})[2] == Approx(0.25).margin(0.04));
    CHECK_THROWS_WITH(sample_frequencies({1, 2, 3}), test::contains_substring("3 models"));
  });
}

TEST_CASE("fitted rates recover gain per time, phase by phase") {
  // Destroy operator 1 takes twice as long. Late in a search it gains eight times as often.
  rc::rate_samples samples(2, 1);
  const rc::search_phase early{};
  const rc::search_phase late{{0, 0, 3, 0, 0}};
  rc::random_engine random(1);
  for (int draw = 0; draw < 200'000; ++draw) {
    const std::size_t move = random.below(samples.blank().moves());
    const bool slow = move >= rc::rate_model::sizes;
    const bool is_late = random.chance(0.5);
    const bool gains = random.chance(slow && is_late ? 0.4 : 0.05);
    samples.add(is_late ? late : early, move, gains ? 1 : 0, rc::seconds(slow ? 2e-5 : 1e-5));
  }
  const rc::rate_model model = samples.fit();
  std::vector<double> rates;
  model.predict(early, rates);
  CHECK(rates[rc::rate_model::sizes] / rates[0] == Approx(0.5).epsilon(0.2));
  model.predict(late, rates);
  CHECK(rates[rc::rate_model::sizes] / rates[0] == Approx(4).epsilon(0.2));

  rc::rate_selector selector(model);
  CHECK(selector.draw_move(late, random) >= rc::rate_model::sizes);
  CHECK(selector.draw_move(early, random) < rc::rate_model::sizes);
}

TEST_CASE("the rate selector learns to avoid an operator that never gains") {
  with_live_state([](auto& solution) {
    const auto search =
        rc::lns{rc::destroy{remove_nothing{}, rc::random_removal{}}, rc::repair{rc::greedy_insertion{}}};
    rc::random_engine random;
    rc::rate_samples samples(search.destroy.size, search.repair.size);
    auto recording = rc::with_selector(search, rc::rate_recorder(samples));
    rc::for_each_live_state(make_busy_scenario(),
                            [&](auto state) { recording.improve(state, rc::iteration_limit{100}, random); });
    rc::rate_selector selector(samples.fit());
    std::size_t useful = 0;
    for (int draw = 0; draw < 100; ++draw)
      useful += selector.select({2, 1}, solution, {.cost_per_request = 1}, random).destroy;
    CHECK(useful > 60);
    CHECK_THROWS_WITH(selector.select({3, 3}, solution, {}, random),
                      test::contains_substring("2 destroy and 1 repair"));
  });
}

TEST_CASE("the learned policies are reproducible, also from a model file") {
  const auto collect_stop_times = [](const auto& policy) {
    std::vector<double> begins;
    for (const auto& stops : rc::simulate(make_busy_scenario(), policy, 5).vehicles) {
      for (const auto& driven : stops) begins.push_back(driven.stop.begin);
    }
    return begins;
  };
  const test::temporary_directory directory;
  rc::write_selector(directory / "selector.rcm", rc::shipped_selector());
  rc::write_rates(directory / "rates.rcm", rc::shipped_rate_model());
  const auto from_file = rc::plns_policy(rc::read_selector(directory / "selector.rcm"), {});
  CHECK(collect_stop_times(from_file) == collect_stop_times(rc::plns_policy()));
  CHECK(collect_stop_times(from_file) != collect_stop_times(rc::greedy_policy{}));
  CHECK(collect_stop_times(rc::rate_policy(rc::read_rates(directory / "rates.rcm"), {})) ==
        collect_stop_times(rc::rate_policy()));
  CHECK_THROWS_WITH(rc::read_selector(directory / "rates.rcm"),
                    test::contains_substring("fitted to the features"));
  CHECK_THROWS_WITH(rc::plns_policy({make_constant_forest(1, rc::published_features::width)}, {}),
                    test::contains_substring("9 pairs"));
  CHECK(std::ranges::equal(rc::shipped_forests::feature_names, rc::published_features::names()));
}
