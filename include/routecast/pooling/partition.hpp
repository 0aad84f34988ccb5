// An assignment as set partitioning, and the prices of its linear relaxation.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "routecast/pooling/assignment.hpp"

namespace routecast::detail {

/// Lists of indices in compressed sparse row form.
struct packed_lists {
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> items{};

  std::span<const std::uint32_t> operator[](std::size_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  void push(std::size_t item) { items.push_back(static_cast<std::uint32_t>(item)); }
  void end_list() { starts.push_back(static_cast<std::uint32_t>(items.size())); }

  /// Returns, for each item below `count`, those of `lists` that contain it, in their given order.
  packed_lists transpose(std::span<const std::uint32_t> lists, std::size_t count) const {
    // A counting sort. The starts are offset by one, so that filling the lists gives their final values.
    packed_lists result{std::vector<std::uint32_t>(count + 2)};
    for (const std::uint32_t list : lists) {
      for (const std::uint32_t item : (*this)[list]) ++result.starts[item + 2];
    }
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    result.items.resize(result.starts.back());
    for (const std::uint32_t list : lists) {
      for (const std::uint32_t item : (*this)[list]) result.items[result.starts[item + 1]++] = list;
    }
    result.starts.pop_back();
    return result;
  }
};

/// Every row is covered by exactly one column. The rows are the vehicles and then the requests, and the
/// columns are the options and then the refusals.
struct partition {
  std::size_t rows = 0;
  packed_lists rows_of{};
  /// Reduced by the prices of the column's rows, which shifts the total of every partition equally.
  std::vector<double> cost{};

  explicit partition(const assignment_problem& problem)
      : rows(problem.start.size() + problem.refusal.size()) {
    problem.check();
    const std::size_t vehicles = problem.start.size();
    for (std::size_t option = 0; option < problem.options.size(); ++option) {
      const std::size_t vehicle = problem.options[option].vehicle;
      rows_of.push(vehicle);
      for (const std::uint32_t request : problem.requests_of(option)) rows_of.push(vehicles + request);
      rows_of.end_list();
      cost.push_back(problem.options[option].cost - problem.options[problem.start[vehicle]].cost);
    }
    for (std::size_t request = 0; request < problem.refusal.size(); ++request) {
      rows_of.push(vehicles + request);
      rows_of.end_list();
      cost.push_back(problem.refusal[request]);
    }
  }

  /// Subtracts approximate dual prices of the linear relaxation from `cost`.
  ///
  /// Each column has the weight exp(-cost / temperature). Scaling each row's weights in turn to a sum of 1
  /// ascends the smoothed dual, as in Sinkhorn's method. The temperature halves after every `sweeps` sweeps.
  void price(double max_temperature, double min_temperature, std::size_t sweeps) {
    for (double temperature = max_temperature; temperature >= min_temperature && temperature > 0;
         temperature /= 2) {
      sinkhorn_state state(*this, temperature);
      for (std::size_t sweep = 0; sweep < sweeps; ++sweep) state.sweep();
      for (double& price : state.row_factors) price = temperature * std::log(price);
      for (std::size_t column = 0; column < cost.size(); ++column) {
        for (const std::uint32_t row : rows_of[column]) cost[column] -= state.row_factors[row];
      }
    }
  }

  /// Reinforces each column by its own weight for `rounds` sweeps, so that the relaxation becomes nearly
  /// integral. Returns the columns with a weight of at least 0.01, in descending order of weight.
  std::vector<std::uint32_t> dive(double temperature, std::size_t rounds) const {
    sinkhorn_state state(*this, temperature);
    for (std::size_t round = 0; round < rounds; ++round) {
      const double reward = static_cast<double>(round) / static_cast<double>(rounds);
      for (const std::uint32_t column : state.active) {
        double& weight = state.weight[column];
        weight = std::max(1e-30, weight * (1 + reward * std::min(1.0, weight)));
      }
      state.sweep();
    }
    std::erase_if(state.active, [&](std::uint32_t column) { return state.weight[column] < 0.01; });
    std::ranges::sort(state.active, {},
                      [&](std::uint32_t column) { return std::pair(-state.weight[column], column); });
    return std::move(state.active);
  }

 private:
  /// The columns' weights at one temperature.
  struct sinkhorn_state {
    std::vector<double> weight;
    std::vector<double> row_factors;      // the product of each row's scalings
    std::vector<std::uint32_t> active{};  // the columns whose weight is not negligible
    packed_lists columns_of{};

    sinkhorn_state(const partition& problem, double temperature)
        : weight(problem.cost.size()), row_factors(problem.rows, 1.0) {
      for (std::uint32_t column = 0; column < weight.size(); ++column) {
        if (problem.cost[column] > 16 * temperature) continue;
        active.push_back(column);
        weight[column] = std::exp(std::min(30.0, -problem.cost[column] / temperature));
      }
      columns_of = problem.rows_of.transpose(active, problem.rows);
    }

    void sweep() {
      for (std::size_t row = row_factors.size(); row-- > 0;) {
        double sum = 1e-7;  // stands for the columns left out
        for (const std::uint32_t column : columns_of[row]) sum += weight[column];
        const double factor = 1 / sum;
        for (const std::uint32_t column : columns_of[row]) weight[column] *= factor;
        row_factors[row] = std::clamp(row_factors[row] * factor, 1e-100, 1e100);
      }
    }
  };
};

}  // namespace routecast::detail
