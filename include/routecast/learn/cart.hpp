#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "routecast/learn/forest.hpp"
#include "routecast/learn/learner.hpp"
#include "routecast/learn/tree_grower.hpp"

namespace routecast {

/// Fits one regression tree to all of the rows, by least squares.
struct cart {
  tree_options options;

  forest fit(const dataset& data) const {
    const detail::sorted_dataset sorted(data);
    random_engine random(options.seed);
    auto tree = detail::tree_grower(sorted, options).grow(std::vector<std::uint32_t>(data.size(), 1), random);
    return {static_cast<std::uint32_t>(data.inputs()), {0}, std::move(tree.links), std::move(tree.values)};
  }
};

}  // namespace routecast
