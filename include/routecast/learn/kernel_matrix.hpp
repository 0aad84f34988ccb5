#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <list>
#include <span>
#include <utility>
#include <vector>

#include "routecast/learn/kernel_machine.hpp"

namespace routecast::detail {

/// The RBF kernel between each pair of points. Rows are computed on demand, and the latest used are kept.
class kernel_matrix {
 public:
  /// `points` are in whole blocks, as in `kernel_machine`.
  kernel_matrix(std::vector<double> points, std::size_t inputs, double gamma, std::size_t cache_bytes)
      : points_(std::move(points)), point_(inputs), gamma_(gamma), cache_bytes_(cache_bytes), kept_(size()) {}

  /// No copy, whose entries would point into this one's cache.
  kernel_matrix(kernel_matrix&&) = default;

  /// The number of points, with the padding of the last block.
  std::size_t size() const { return points_.size() / point_.size(); }

  /// Stays valid through the next call.
  const double* row(std::size_t index) {
    if (kept_[index].held) {
      by_use_.splice(by_use_.begin(), by_use_, kept_[index].place);
      return by_use_.front().kernels.data();
    }
    if (by_use_.size() < 2 || (by_use_.size() + 1) * size() * sizeof(double) <= cache_bytes_) {
      by_use_.push_front({index, std::vector<double>(size())});
    } else {
      by_use_.splice(by_use_.begin(), by_use_, std::prev(by_use_.end()));
      kept_[std::exchange(by_use_.front().index, index)].held = false;
    }
    kept_[index] = {true, by_use_.begin()};
    double* const kernels = by_use_.front().kernels.data();
    for (std::size_t feature = 0; feature < point_.size(); ++feature) point_[feature] = at(index, feature);
    for_each_kernel(points_, point_, gamma_,
                    [&](std::size_t first, double_lanes values) { values.store_unaligned(kernels + first); });
    return kernels;
  }

  /// The given points, in whole blocks.
  std::vector<double> points(std::span<const std::size_t> chosen) const {
    std::vector<double> blocks(whole_blocks(chosen.size()) * point_.size());
    for (std::size_t place = 0; place < chosen.size(); ++place) {
      for (std::size_t feature = 0; feature < point_.size(); ++feature) {
        blocks[blocked_offset(place, point_.size()) + feature * kernel_block] = at(chosen[place], feature);
      }
    }
    return blocks;
  }

  /// With half of the cache, so that all nested subsets together take less than this matrix.
  kernel_matrix subset(std::span<const std::size_t> chosen) const {
    return {points(chosen), point_.size(), gamma_, cache_bytes_ / 2};
  }

 private:
  struct cached_row {
    std::size_t index;
    std::vector<double> kernels;
  };

  struct cache_entry {
    bool held = false;
    std::list<cached_row>::iterator place;
  };

  double at(std::size_t index, std::size_t feature) const {
    return points_[blocked_offset(index, point_.size()) + feature * kernel_block];
  }

  std::vector<double> points_;
  std::vector<double> point_;
  double gamma_;
  std::size_t cache_bytes_;
  std::list<cached_row> by_use_;
  std::vector<cache_entry> kept_;
};

}  // namespace routecast::detail
