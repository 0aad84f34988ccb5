#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/search/select/selector.hpp"

namespace routecast {

/// The search state as a few features, each in one of eight bins. None depends on a route or the clock.
struct search_phase {
  static constexpr std::array names{"missing", "served", "iteration", "since_best", "above_best"};
  static constexpr std::size_t bins = 8;

  std::array<std::uint8_t, names.size()> bin{};

  static search_phase of(std::size_t served, const search_state& state) {
    const auto log_bin = [](std::size_t count) { return static_cast<std::size_t>(std::bit_width(count)); };
    const auto clamp_bin = [](std::size_t index) {
      return static_cast<std::uint8_t>(std::min(index, bins - 1));
    };
    const double above =
        std::clamp((state.current.cost - state.best.cost) / state.cost_per_request, 0.0, 1e3);
    return {{clamp_bin(log_bin(state.current.missing)), clamp_bin(log_bin(served / 6)),
             clamp_bin(log_bin(state.iteration) / 2), clamp_bin(log_bin(state.since_best) / 2),
             clamp_bin(log_bin(static_cast<std::size_t>(4 * above)))}};
  }

  friend auto operator<=>(const search_phase&, const search_phase&) = default;
};

/// How much each move improves the best solution per microsecond, relative to the other moves in the same
/// phase. A move is a destroy operator, a repair operator and a class of sizes.
///
/// A rate is a product: one factor for the move, and for each feature's bin, one each for the move's destroy
/// operator, repair operator and size. With all factors 1, it prefers nothing.
struct rate_model {
  /// Class k holds the sizes from `size_edges[k]` to just below the next edge.
  static constexpr std::array<std::size_t, 9> size_edges{1, 2, 3, 4, 6, 9, 13, 19, 31};
  static constexpr std::size_t sizes = size_edges.size() - 1;

  std::size_t destroys = 1;
  std::size_t repairs = 1;
  std::vector<double> factors = std::vector<double>(factor_count(), 1.0);

  /// Moves are numbered `(destroy * repairs + repair) * sizes + size class`.
  std::size_t moves() const { return destroys * repairs * sizes; }
  std::size_t parts() const { return destroys + repairs + sizes; }
  std::size_t factor_count() const {
    return moves() + search_phase::names.size() * search_phase::bins * parts();
  }

  /// Returns the indices of the destroy operator, repair operator and size of `move` among a bin's factors.
  std::array<std::size_t, 3> parts_of(std::size_t move) const {
    return {move / sizes / repairs, destroys + move / sizes % repairs, destroys + repairs + move % sizes};
  }

  std::size_t first_factor(std::size_t feature, search_phase phase) const {
    return moves() + (feature * search_phase::bins + phase.bin[feature]) * parts();
  }

  /// Fills `rates` by move.
  void predict(search_phase phase, std::vector<double>& rates) const {
    rates.resize(moves() + parts());
    double* const shared = &rates[moves()];
    std::fill_n(shared, parts(), 1.0);
    for (std::size_t feature = 0; feature < phase.bin.size(); ++feature) {
      const double* const bin_factors = &factors[first_factor(feature, phase)];
      for (std::size_t part = 0; part < parts(); ++part) shared[part] *= bin_factors[part];
    }
    for (std::size_t d = 0, move = 0; d < destroys; ++d) {
      for (std::size_t r = 0; r < repairs; ++r) {
        const double pair = shared[d] * shared[destroys + r];
        for (std::size_t size = 0; size < sizes; ++size, ++move)
          rates[move] = factors[move] * pair * shared[destroys + repairs + size];
      }
    }
    rates.resize(moves());
  }

  operator_choice choice_of(std::size_t move, random_engine& random) const {
    const std::size_t size = move % sizes;
    return {move / sizes / repairs, move / sizes % repairs,
            random.between(size_edges[size], size_edges[size + 1] - 1)};
  }

  void check(operator_menu menu) const {
    if (menu.destroys == destroys && menu.repairs == repairs) return;
    throw input_error(
        "the rate model is for {} destroy and {} repair operators, but the search has {} and {}", destroys,
        repairs, menu.destroys, menu.repairs);
  }

  bool well_formed() const {
    return moves() > 0 && factors.size() == factor_count() &&
           std::ranges::all_of(factors, [](double factor) { return factor > 0 && std::isfinite(factor); });
  }
};

/// Draws the operators and the number of requests to remove, favouring the moves that are predicted to gain
/// most per microsecond. The times were measured in training, so a run is reproducible from its seed.
class rate_selector {
 public:
  /// A move's weight is its rate to the power of `focus`. Throws `input_error` unless `model.well_formed()`.
  explicit rate_selector(rate_model model, double focus = 8) {
    if (!model.well_formed()) {
      throw input_error(
          "rate_model needs destroys > 0, repairs > 0 and {} positive finite factors; got {}, {} and {} "
          "factors",
          model.factor_count(), model.destroys, model.repairs, model.factors.size());
    }
    for (double& factor : model.factors) factor = std::pow(factor, focus);
    weights_ = std::make_shared<const rate_model>(std::move(model));
  }

  operator_choice select(operator_menu menu, const auto& solution, const search_state& state,
                         random_engine& random) {
    weights_->check(menu);
    return weights_->choice_of(draw_move(search_phase::of(solution.served().size(), state), random), random);
  }

  std::size_t draw_move(search_phase phase, random_engine& random) {
    if (cumulative_weights_.empty() || phase != phase_) {
      phase_ = phase;
      weights_->predict(phase, cumulative_weights_);
      std::partial_sum(cumulative_weights_.begin(), cumulative_weights_.end(), cumulative_weights_.begin());
    }
    const double drawn = random.uniform() * cumulative_weights_.back();
    return static_cast<std::size_t>(
        std::upper_bound(cumulative_weights_.begin(), cumulative_weights_.end() - 1, drawn) -
        cumulative_weights_.begin());
  }

 private:
  std::shared_ptr<const rate_model> weights_;  // shared, as each search copies its selector
  search_phase phase_;
  std::vector<double> cumulative_weights_;  // by move, in `phase_`
};

}  // namespace routecast
