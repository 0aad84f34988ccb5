// Labels for the predictive selector, by trying every pair of operators on the states of a search.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "routecast/guide/labelled_row.hpp"
#include "routecast/guide/predictive.hpp"
#include "routecast/guide/with_selector.hpp"

namespace routecast {

struct label_options {
  std::size_t trials = 200;  ///< of each pair on each state, shared among the levels
  /// A trial removes from one request up to this fraction of those served.
  std::array<double, 4> levels{0.15, 0.25, 0.35, 0.55};
  double least_kept = 0.25;  ///< a pair has no label if fewer of its trials pass the acceptance rule
  /// Whether a trial that rebuilds the same solution is a sample. Those are so common that the mode is then
  /// nearly always 0.
  bool count_unchanged = false;
  /// The number of iterations between labelled states, starting with the first.
  std::size_t every = 1;
};

/// Returns the mode of `values` rounded to integers. A tie goes to the value nearest to zero.
inline double rounded_mode(std::span<const double> values) {
  std::map<long, std::size_t> counts;
  for (const double value : values) ++counts[std::lround(value)];
  const auto get_rank = [](const auto& bin) { return std::pair(bin.second, -std::abs(bin.first)); };
  return counts.empty() ? 0 : static_cast<double>(std::ranges::max_element(counts, {}, get_rank)->first);
}

/// Returns each pair's most frequent improvement of `solution` in percent, over the trials that `search`
/// would accept, or `nullopt` for a pair with a fraction below `options.least_kept` of those.
template <class Search, class Solution>
std::vector<std::optional<double>> label_state(Search& search, Solution solution, const search_state& state,
                                               const label_options& options, random_engine& random) {
  const operator_menu menu{search.destroy.size, search.repair.size};
  const auto served = static_cast<double>(solution.served().size());
  std::vector<std::optional<double>> labels(menu.destroys * menu.repairs);
  std::vector<double> gains;
  repair_task task;
  for (std::size_t pair = 0; pair < labels.size(); ++pair) {
    gains.clear();
    for (std::size_t trial = 0; trial < options.trials; ++trial) {
      const auto max_size = static_cast<std::size_t>(options.levels[trial % options.levels.size()] * served);
      operator_choice choice = pair_choice(pair, menu);
      choice.size = random.between(1, std::max<std::size_t>(1, max_size));
      const double allowance = search.acceptance.allowance(state, random);
      if constexpr (requires { requires decltype(search.objective)::at_least_route_cost; })
        task.bar = {state.current, allowance};
      ruin_and_recreate(solution, search.destroy, search.repair, choice, task, random);
      const plan_score candidate = search.objective(solution);
      const double loss = worsening(candidate, state.current);
      const bool counts = options.count_unchanged || std::abs(loss) > feasibility_tolerance;
      if (counts && loss < infinity && loss <= allowance + feasibility_tolerance)
        gains.push_back(percent_gain(state.current, candidate, state));
      solution.undo();
    }
    if (!gains.empty() &&
        static_cast<double>(gains.size()) >= options.least_kept * static_cast<double>(options.trials))
      labels[pair] = rounded_mode(gains);
  }
  return labels;
}

/// A search that appends labels of its own states to `rows`, and draws its operators in proportion to the
/// latest labels. It ends at a state where no pair has a label. It can replace `search` in a `search_policy`.
/// `improve` throws `input_error` if `options.trials` or `options.every` is 0.
template <class Search, class Features = published_features>
struct labelling_search {
  Search search;  ///< its selector is not used
  std::vector<labelled_row>* rows;
  std::size_t scenario = 0;
  label_options options{};
  Features features{};

  template <class Solution, StopCriterion Stop>
  search_state improve(Solution& solution, Stop stop, random_engine& random) {
    if (options.trials == 0) throw input_error("label_options.trials must be > 0, got 0");
    if (options.every == 0) throw input_error("label_options.every must be > 0, got 0");
    bool has_no_label = false;
    const auto should_stop = [&](const search_state& /*state*/) { return has_no_label; };
    return with_selector(search, labeller{this, &has_no_label, features})
        .improve(solution, any_of{std::move(stop), should_stop}, random);
  }

 private:
  struct labeller {
    labelling_search* owner;
    bool* has_no_label;
    Features features;
    std::vector<std::size_t> pairs{};  // those with a label
    std::vector<double> weights{};

    operator_choice select(operator_menu menu, const auto& solution, const search_state& state,
                           random_engine& random) {
      if (state.iteration % owner->options.every == 0) {
        const auto row = features(solution, state, menu.size);
        const auto labels = label_state(owner->search, solution, state, owner->options, random);
        pairs.clear();
        weights.clear();
        for (std::size_t pair = 0; pair < labels.size(); ++pair) {
          if (!labels[pair]) continue;
          owner->rows->push_back({owner->scenario, pair, *labels[pair], {row.begin(), row.end()}});
          pairs.push_back(pair);
          weights.push_back(std::abs(*labels[pair]));
        }
        *has_no_label = pairs.empty();
      }
      return pair_choice(*has_no_label ? 0 : pairs[random.weighted(weights)], menu);
    }
  };
};

}  // namespace routecast
