// Needs COIN-OR's CBC 2.10 or later: link `pkg-config --libs cbc`. Without its headers this file is empty.
#pragma once

#if __has_include(<coin/Cbc_C_Interface.h>)
#include <coin/Cbc_C_Interface.h>
#define ROUTECAST_HAS_CBC 1
#elif __has_include(<coin-or/Cbc_C_Interface.h>)
#include <coin-or/Cbc_C_Interface.h>
#define ROUTECAST_HAS_CBC 1
#endif

#ifdef ROUTECAST_HAS_CBC
#include <cstddef>
#include <memory>
#include <vector>

#include "routecast/pooling/partition.hpp"

namespace routecast {

/// An Assigner that solves the integer program. At the node limit, it returns its incumbent.
struct cbc_assigner {
  /// The limit on branch-and-bound nodes. A time limit would not be reproducible.
  int most_nodes = 1000;

  assignment operator()(const assignment_problem& problem) const {
    detail::partition partition(problem);
    if (problem.options.size() == problem.start.size()) return problem.start;
    const std::vector<CoinBigIndex> starts(partition.rows_of.starts.begin(), partition.rows_of.starts.end());
    const std::vector<int> rows(partition.rows_of.items.begin(), partition.rows_of.items.end());
    const std::vector<double> ones(rows.size() + partition.rows, 1.0);
    std::vector<double> upper_bounds(partition.cost.size(), 1.0);
    for (std::size_t column = 0; column < upper_bounds.size(); ++column) {
      if (partition.cost[column] == infinity) upper_bounds[column] = partition.cost[column] = 0;
    }

    const std::unique_ptr<Cbc_Model, decltype(&Cbc_deleteModel)> model(Cbc_newModel(), &Cbc_deleteModel);
    const auto columns = static_cast<int>(upper_bounds.size());
    Cbc_loadProblem(model.get(), columns, static_cast<int>(partition.rows), starts.data(), rows.data(),
                    ones.data(), nullptr, upper_bounds.data(), partition.cost.data(), ones.data(),
                    ones.data());
    for (int column = 0; column < columns; ++column) Cbc_setInteger(model.get(), column);
    Cbc_setLogLevel(model.get(), 0);
    Cbc_setMaximumNodes(model.get(), most_nodes);
    Cbc_solve(model.get());

    const double* values = Cbc_bestSolution(model.get());
    if (values == nullptr) return problem.start;
    assignment chosen(problem.start.size(), none);
    for (std::size_t option = 0; option < problem.options.size(); ++option) {
      if (values[option] > 0.5) chosen[problem.options[option].vehicle] = option;
    }
    return problem.total(chosen) <= problem.total(problem.start) ? chosen : problem.start;
  }
};

}  // namespace routecast
#endif
