#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "routecast/core/parallel.hpp"
#include "routecast/guide/lookahead_policy.hpp"

namespace routecast {

struct tuning_options {
  std::size_t trials = 1600;    ///< each runs one episode twice
  std::size_t iterations = 40;  ///< of look-ahead's search while tuning
  std::uint64_t seed = 1;
  std::size_t threads = 1;
};

/// Returns the fraction of the bookings in `episode` that look-ahead serves.
template <Metric M>
double share_served(const scenario<M>& episode, const lookahead_options& options, std::uint64_t seed,
                    const demand_model<M>& demand = {}) {
  const auto log = simulate(episode, lookahead_policy<M>(options, demand), seed);
  return static_cast<double>(log.served()) /
         static_cast<double>(std::max<std::size_t>(1, log.replies.size()));
}

/// Returns weights that are fitted, from `start`, to serve the most riders in `episodes`, by simultaneous
/// perturbation (SPSA, Spall 1992): each trial runs an episode with a random perturbation of every weight and
/// with its opposite, and steps toward the better. The result does not depend on the number of threads.
/// Calls `progress(trial_count)` after each batch. Throws `input_error` if `episodes` is empty.
template <Metric M, class Progress = no_progress>
lookahead_weights tune_lookahead(std::span<const scenario<M>> episodes, lookahead_weights start,
                                 const tuning_options& options, Progress progress = {}) {
  using logarithms = std::array<double, lookahead_weight_names.size()>;
  constexpr std::size_t batch = 8;
  constexpr double perturbation = 0.4;
  constexpr double step = 0.4;  // per unit of gain in the fraction served
  validator("tuning").require(!episodes.empty(), "episodes must not be empty");
  const auto scale_weights = [&](const logarithms& log_factors, const logarithms& signs, double distance) {
    lookahead_weights weights = start;
    for (std::size_t k = 0; k < log_factors.size(); ++k)
      weights.*lookahead_weight_names[k].second *= std::exp(log_factors[k] + distance * signs[k]);
    return weights;
  };
  logarithms position{};
  logarithms mean{};  // of the second half of the path, which averages out its noise
  double averaged_count = 0;
  for (std::size_t trial_count = 0; trial_count < options.trials; trial_count += batch) {
    std::array<logarithms, batch> updates{};
    parallel_for(batch, options.threads, [&](std::size_t k, std::size_t /*worker*/) {
      random_engine random(options.seed, trial_count + k);
      for (double& sign : updates[k]) sign = random.chance(0.5) ? 1 : -1;
      const scenario<M>& episode = episodes[random.below(episodes.size())];
      const bool may_decline = random.chance(0.3);
      const auto served = [&, seed = random.bits()](double distance) {
        return share_served(episode,
                            {.iterations = options.iterations,
                             .may_decline = may_decline,
                             .weights = scale_weights(position, updates[k], distance)},
                            seed);
      };
      const double gain = served(perturbation) - served(-perturbation);
      for (double& sign : updates[k]) sign *= step * gain;
    });
    averaged_count += 2 * trial_count >= options.trials ? 1 : 0;
    for (std::size_t k = 0; k < position.size(); ++k) {
      for (const logarithms& update : updates) position[k] += update[k];
      mean[k] += (position[k] - mean[k]) / std::max(1.0, averaged_count);
    }
    progress(trial_count + batch);
  }
  return scale_weights(mean, {}, 0);
}

}  // namespace routecast
