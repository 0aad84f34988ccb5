// Training data for a trip screen, from the queries that arise in a simulation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "routecast/dispatch/simulate.hpp"
#include "routecast/learn/dataset.hpp"
#include "routecast/pooling/batch_policy.hpp"
#include "routecast/pooling/trip_features.hpp"

namespace routecast {

/// Collects rows for the model of a `trip_predictor`, each labelled 1 if exact search beat its cutoff.
class screen_examples {
 public:
  /// Simulates `scenario`, and reservoir-samples up to `count` queries that bounds and insertion leave open.
  template <Metric M>
  void add(const scenario<M>& scenario, std::size_t count, const pooling_options& options = {},
           std::uint64_t seed = 1) {
    const std::size_t first_row = rows_.size();
    std::size_t query_count = 0;
    random_engine random(seed);
    trip_search search;
    const auto record = [&](const trip_candidate& candidate, double cutoff) {
      const bool is_filling = query_count++ < count;
      const std::size_t slot = is_filling ? query_count - 1 : random.below(query_count);
      if (slot >= count) return;
      if (is_filling) rows_.emplace_back();
      const pooled_trip trip =
          search(*candidate.table, candidate.requests(), {}, cutoff, options.limits.search_steps);
      rows_[first_row + slot] = {trip_features(candidate, cutoff), trip.cost < infinity};
    };
    simulate(scenario, batch_policy<M, recorder<decltype(record)>>(options, {&record}), seed);
  }

  dataset rows() const {
    dataset data = dataset::zeros(rows_.size(), trip_feature_names.size());
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      std::ranges::copy(rows_[k].features, data.row(k).begin());
      data.targets(k) = rows_[k].good ? 1 : 0;
    }
    return data;
  }

 private:
  struct example {
    trip_row features{};
    bool good = false;
  };

  template <class Record>
  struct recorder {
    static constexpr bool decisive = true;
    Record* record;

    double operator()(const trip_candidate& candidate, double cutoff) const {
      if (!(candidate.lower < cutoff)) return 0;
      if (!(candidate.inserted_cost() < cutoff)) (*record)(candidate, cutoff);
      return 1;
    }
  };

  std::vector<example> rows_;
};

}  // namespace routecast
