// Vector functions that xsimd lacks.
#pragma once

#include <xsimd/xsimd.hpp>

#include "routecast/core/requirements.hpp"

namespace routecast::detail {

/// The exponential of any values. xsimd's own casts its argument to an integer, which is undefined for NaN
/// and for huge numbers.
template <class Real>
xsimd::batch<Real> exponential(xsimd::batch<Real> x) {
  const xsimd::batch<Real> bound(Real{1000});  // far enough to give 0 and infinity
  const auto bounded = xsimd::min(xsimd::select(x > -bound, x, -bound), bound);
  return xsimd::select(xsimd::isnan(x), x, xsimd::exp(bounded));
}

}  // namespace routecast::detail
