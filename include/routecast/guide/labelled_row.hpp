#pragma once

#include <cstddef>
#include <vector>

namespace routecast {

/// One search state with one pair of operators.
struct labelled_row {
  std::size_t scenario = 0;  ///< rows of one scenario are correlated, so a split must keep them together
  std::size_t pair = 0;      ///< `destroy * repairs + repair`
  double improvement = 0;    ///< the mode of the pair's improvements, in whole percent
  std::vector<double> features;
};

}  // namespace routecast
