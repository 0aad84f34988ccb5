// The live searches that bench_selector compares, as one type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "routecast/guide/plns_policy.hpp"
#include "routecast/guide/rate_learning.hpp"
#include "routecast/guide/rate_policy.hpp"
#include "routecast/search/select/fixed_odds.hpp"
#include "support.hpp"

namespace bench::selectors {

inline double microseconds() { return 1e6 * processor_seconds(); }

/// Any of the selectors, so that each search is compiled once.
struct any_selector {
  std::variant<rc::uniform, rc::roulette, rc::fixed_odds, rc::predictive<rc::forest>, rc::rate_selector,
               rc::rate_recorder>
      chosen;
  rc::seconds* choosing =
      nullptr;  ///< if set, sums the wall time in `select`, a reading of the clock included

  rc::operator_choice select(rc::operator_menu menu, const auto& solution, const rc::search_state& state,
                             rc::random_engine& random) {
    const auto choose = [&] {
      return std::visit([&](auto& it) { return it.select(menu, solution, state, random); }, chosen);
    };
    if (choosing == nullptr) return choose();
    const rc::stopwatch clock;
    const rc::operator_choice choice = choose();
    *choosing += std::min(clock.elapsed(), rc::seconds(2e-4));  // anything longer was interrupted
    return choice;
  }

  void update(const rc::search_state& state) {
    if (auto* wheel = std::get_if<rc::roulette>(&chosen)) wheel->update(state);
    if (auto* recorder = std::get_if<rc::rate_recorder>(&chosen)) recorder->update(state);
  }
};

struct effort {
  double time = 0;
  double gain = 0;  ///< in percent of the first solution's penalised cost

  void operator+=(const effort& other) {
    time += other.time;
    gain += other.gain;
  }
};

/// A live search, in the form that `search_policy` takes.
struct method {
  std::string name;
  any_selector selector;
  bool wide = false;
  std::vector<effort>* trace = nullptr;  ///< if set, gains an entry every five iterations

  rc::search_state improve(auto& solution, const decltype(rc::live_budget{}.stop())& stop,
                           rc::random_engine& random) const {
    const double start = microseconds();
    const auto watch = [&](const rc::search_state& state) {
      if (trace != nullptr && state.iteration % 5 == 0)
        trace->push_back({microseconds() - start, rc::percent_gain(state.initial, state.best, state)});
    };
    return wide ? rc::wide_search(selector).improve(solution, stop, random, watch)
                : rc::classic_search(selector).improve(solution, stop, random, watch);
  }
};

inline rc::live_budget exactly(std::size_t iterations) { return {iterations, rc::unlimited}; }

inline std::vector<method> published_methods() {
  return {{"alns", {rc::alns_policy().search.selector}},
          {"random", {rc::random_policy().search.selector}},
          {"plns", {rc::plns_policy().search.selector}},
          {"rate", {rc::rate_policy().search.selector}, true}};
}

}  // namespace bench::selectors
