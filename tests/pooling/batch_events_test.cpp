// The batch policy under a dispatcher's events, including invalid ones.
#include "routecast/pooling.hpp"
#include "support/random_events.hpp"
#include "support/test.hpp"

namespace {

/// The numbers that a policy's `transfer` saves.
struct saved_state {
  std::vector<double> numbers;

  template <class Policy>
  explicit saved_state(Policy policy) {
    policy.transfer(*this);
  }

  saved_state& operator()(std::string_view /*name*/, auto number) {
    numbers.push_back(static_cast<double>(number));
    return *this;
  }
};

/// Runs `count` random events, and returns how many accepted riders were delivered.
template <rc::Metric M>
std::size_t count_deliveries(std::uint64_t seed, std::size_t count) {
  INFO("seed " << seed);
  test::random_events<M> source(seed);
  const rc::batch_policy<M> policy({.interval = 4}, {static_cast<rc::screen_kind>(seed % 4)});
  return test::survive(source, rc::dispatcher(source.setting, policy), policy,
                       count)[rc::notice_kind::delivered];
}

}  // namespace

TEST_CASE("an event that throws rolls back the batch that was decided before it") {
  rc::random_engine random(3);
  const auto draw_point = [&] { return rc::point{random.uniform(0, 10), random.uniform(0, 10)}; };
  rc::problem<rc::euclidean> fleet;
  for (int v = 0; v < 8; ++v) fleet.vehicles.push_back({.start = draw_point(), .capacity = 4});
  rc::batch_report report;
  rc::batch_report control_report;
  const auto policy = [](rc::batch_report& target) {
    return rc::batch_policy<rc::euclidean>({.interval = 1, .report = &target}, {rc::screen_kind::learned});
  };
  rc::dispatcher live(fleet, policy(report));
  rc::dispatcher control(fleet, policy(control_report));  // receives no invalid event
  for (int interval = 0; interval < 6; ++interval) {
    const double now = interval;
    for (int k = 0; k < 6; ++k) {
      const rc::request<rc::point> request{{draw_point(), {now, now + 6}}, {draw_point()}};
      live.book(request);
      control.book(request);
    }
    const auto learned = saved_state(live.policy()).numbers;
    CHECK_THROWS_AS(live.handle(now + 1, rc::delay{99, 1}), rc::input_error);
    CHECK(report.intervals == control_report.intervals + 1);  // so it had decided
    CHECK(saved_state(live.policy()).numbers == learned);
    CHECK((live.fleet().now() == now && live.get_state().waiting.size() == 6 && live.take_answers().empty()));

    const auto outcome = live.handle(now + 1, rc::tick{});
    const auto expected = control.handle(now + 1, rc::tick{});
    CHECK(std::ranges::equal(outcome.answers, expected.answers, {}, &rc::answer::accepted,
                             &rc::answer::accepted));
    for (rc::vehicle_id v = 0; v < fleet.vehicles.size(); ++v)
      CHECK(live.fleet().vehicles()[v].itinerary == control.fleet().vehicles()[v].itinerary);
    CHECK(saved_state(live.policy()).numbers == saved_state(control.policy()).numbers);
    CHECK(saved_state(live.policy()).numbers != learned);  // so there was something to roll back
    CHECK(report.trips.candidates == control_report.trips.candidates);
  }
}

TEST_CASE("batch satisfies every constraint and accounts for every rider under random events") {
  std::size_t delivered = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    delivered += count_deliveries<rc::euclidean>(seed, 150);
    delivered += count_deliveries<rc::matrix>(seed, 150);
  }
  CHECK(delivered > 100);
}
