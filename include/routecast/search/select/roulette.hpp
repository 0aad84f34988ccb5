#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/search/select/selector.hpp"

namespace routecast {

/// The reward for each outcome of an iteration, and the parameters of the weight update.
struct roulette_options {
  double new_best = 33;
  double improved = 9;
  double accepted_worse = 13;
  double reaction = 0.1;     ///< how far weights move toward the last period's mean reward
  std::size_t period = 100;  ///< iterations between updates
};

/// Roulette-wheel selection with adaptive weights: operators that recently found unvisited solutions are
/// drawn more often (Ropke and Pisinger 2006).
class roulette {
 public:
  roulette() = default;
  explicit roulette(roulette_options options) : options_(options) {}

  operator_choice select(operator_menu menu, const auto& /*solution*/, const search_state& /*state*/,
                         random_engine& random) {
    return {destroy_.draw(menu.destroys, random), repair_.draw(menu.repairs, random), menu.size};
  }

  void update(const search_state& state) {
    const double last_reward = reward(state);
    destroy_.record(state.last_choice.destroy, last_reward);
    repair_.record(state.last_choice.repair, last_reward);
    if (state.iteration % std::max<std::size_t>(1, options_.period) != 0) return;
    destroy_.adapt(options_.reaction);
    repair_.adapt(options_.reaction);
  }

 private:
  class wheel {
   public:
    std::size_t draw(std::size_t operators, random_engine& random) {
      weights_.resize(operators, 1);
      rewards_.resize(operators);
      uses_.resize(operators);
      return random.weighted(weights_);
    }

    void record(std::size_t used, double reward) {
      rewards_[used] += reward;
      ++uses_[used];
    }

    void adapt(double reaction) {
      constexpr double min_weight = 0.01;  // so that every operator can still be drawn
      for (std::size_t k = 0; k < weights_.size(); ++k) {
        if (uses_[k] == 0) continue;
        const double mean = std::exchange(rewards_[k], 0) / std::exchange(uses_[k], 0);
        weights_[k] = std::max(min_weight, weights_[k] + reaction * (mean - weights_[k]));
      }
    }

   private:
    std::vector<double> weights_, rewards_, uses_;
  };

  double reward(const search_state& state) {
    if (state.last_outcome == outcome::rejected || state.last_outcome == outcome::unchanged) return 0;
    // A solution is recognised by its cost, rounded past the noise of summation.
    const auto key = std::bit_cast<std::uint64_t>(state.current.cost) >> 16U;
    const bool seen = std::exchange(seen_[key % seen_.size()], key) == key;
    if (state.last_outcome == outcome::new_best) return options_.new_best;
    if (seen) return 0;
    return state.last_outcome == outcome::improved ? options_.improved : options_.accepted_worse;
  }

  roulette_options options_;
  wheel destroy_, repair_;
  std::array<std::uint64_t, 509> seen_{};
};

}  // namespace routecast
