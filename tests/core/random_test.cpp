#include "routecast/core/random.hpp"

#include <array>
#include <numeric>
#include <set>

#include "support/test.hpp"

using routecast::random_engine;

TEST_CASE("seed 0 gives SplitMix64's reference sequence") {
  random_engine random(0);
  CHECK(random.bits() == 0xe220a8397b1dcdafU);
  CHECK(random.bits() == 0x6e789e6aa1b965f4U);
}

TEST_CASE("streams of neighbouring seeds do not coincide") {
  std::set<std::uint64_t> firsts;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    for (std::uint64_t stream = 0; stream < 30; ++stream) firsts.insert(random_engine(seed, stream).bits());
  }
  CHECK(firsts.size() == 900);
}

TEST_CASE("draws have the right proportions") {
  random_engine random(1);
  constexpr int draws = 60000;
  std::array<double, 3> weighted{};
  std::array<double, 3> shuffled{};
  double squares = 0;
  for (int draw = 0; draw < draws; ++draw) {
    weighted[random.weighted(std::array{1.0, 0.0, 3.0})] += 1.0 / draws;
    std::array<std::size_t, 3> order{0, 1, 2};
    random.shuffle(order);
    shuffled[order[0]] += 1.0 / draws;
    squares += std::pow(random.normal(), 2) / draws;
  }
  CHECK(weighted[0] == Approx(0.25).margin(0.01));
  CHECK(weighted[1] == 0);
  for (const double share : shuffled) CHECK(share == Approx(1.0 / 3).margin(0.01));
  CHECK(squares == Approx(1).margin(0.03));
}
