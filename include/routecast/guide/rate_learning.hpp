// Measures what each move gains and how long it takes, and fits a rate_model to that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "routecast/core/stopwatch.hpp"
#include "routecast/guide/penalised_cost.hpp"
#include "routecast/guide/rate_selector.hpp"

namespace routecast {

/// Totals of gain and time by phase and move. Its size does not grow with the number of iterations.
class rate_samples {
 public:
  rate_samples(std::size_t destroys, std::size_t repairs) : initial_model_{destroys, repairs} {}

  const rate_model& blank() const { return initial_model_; }
  std::size_t size() const { return count_; }

  void add(search_phase phase, std::size_t move, double gain, seconds time) {
    totals& phase_totals = phases_[phase];
    phase_totals.gains.resize(initial_model_.moves());
    phase_totals.times.resize(initial_model_.moves());
    phase_totals.gains[move] += gain;
    phase_totals.squared_gains += gain * gain;
    // An iteration that the operating system interrupted would look far slower than it is.
    constexpr double max_time_ratio = 20;
    const double capped_time =
        count_ < 10 ? time.count() : std::min(time.count(), max_time_ratio * mean_time_);
    phase_totals.times[move] += capped_time;
    mean_time_ += (capped_time - mean_time_) / static_cast<double>(std::min<std::size_t>(++count_, 100));
  }

  /// Fits a Poisson regression with time as the exposure, by iterative scaling. Each factor is shrunk toward
  /// 1 as if it had `prior` more successes at the average rate.
  rate_model fit(double prior = 10) const {
    rate_model model = initial_model_;
    constexpr std::size_t sweeps = 12;
    constexpr std::size_t blocks = 1 + 3 * search_phase::names.size();  // a move has one factor in each
    std::vector<double> rates;
    for (std::size_t step = 0; step < sweeps * blocks; ++step) {
      const std::size_t block = (step + 1) % blocks;
      std::vector<double> observed(model.factors.size());
      std::vector<double> expected(model.factors.size());
      for (const auto& [phase, phase_totals] : phases_) {
        if (phase_totals.squared_gains <= 0) continue;
        // Gains differ between phases by orders of magnitude, so each phase is scaled by its typical gain.
        const double gain_sum = std::accumulate(phase_totals.gains.begin(), phase_totals.gains.end(), 0.0);
        const double unit = phase_totals.squared_gains / gain_sum;
        model.predict(phase, rates);
        const double level =
            gain_sum / std::inner_product(rates.begin(), rates.end(), phase_totals.times.begin(), 0.0);
        if (!(level < infinity)) continue;
        for (std::size_t move = 0; move < rates.size(); ++move) {
          const std::size_t factor =
              block == 0 ? move
                         : model.first_factor((block - 1) / 3, phase) + model.parts_of(move)[(block - 1) % 3];
          observed[factor] += phase_totals.gains[move] / unit;
          expected[factor] += level * rates[move] * phase_totals.times[move] / unit / model.factors[factor];
        }
      }
      for (std::size_t factor = 0; factor < expected.size(); ++factor) {
        if (expected[factor] > 0)
          model.factors[factor] = (observed[factor] + prior) / (expected[factor] + prior);
      }
    }
    return model;
  }

 private:
  struct totals {
    std::vector<double> gains, times;  // by move
    double squared_gains = 0;
  };

  rate_model initial_model_;
  std::map<search_phase, totals> phases_;
  std::size_t count_ = 0;
  double mean_time_ = 0;  // moving average over about 100 iterations
};

/// A selector for training, which times each iteration and adds it to `samples`. Half of its moves are
/// uniform. The rest follow the model fitted so far, so that it visits the states that a `rate_selector`
/// will.
class rate_recorder {
 public:
  explicit rate_recorder(rate_samples& samples) : samples_(&samples), selector_(samples.fit()) {}

  operator_choice select(operator_menu menu, const auto& solution, const search_state& state,
                         random_engine& random) {
    const rate_model& shape = samples_->blank();
    shape.check(menu);
    phase_ = search_phase::of(solution.served().size(), state);
    move_ = random.chance(0.5) ? random.below(shape.moves()) : selector_.draw_move(phase_, random);
    best_ = state.best;
    clock_ = {};
    return shape.choice_of(move_, random);
  }

  void update(const search_state& state) {
    // While a request is unserved, only serving more counts as gain, not exchanging it for a costlier one.
    const bool counts = state.best.missing == 0 || state.best.missing < best_.missing;
    const double gain = counts ? std::max(0.0, percent_gain(best_, state.best, state)) : 0;
    samples_->add(phase_, move_, gain, clock_.elapsed());
  }

 private:
  rate_samples* samples_;
  rate_selector selector_;
  search_phase phase_;
  std::size_t move_ = 0;
  plan_score best_;
  stopwatch clock_;
};

}  // namespace routecast
