// fmt, with nothing to link. A program that links fmt's compiled library, and so builds faster, says so by
// defining ROUTECAST_LINKS_FMT or by including fmt first.
#pragma once

#if !defined(FMT_HEADER_ONLY) && !defined(FMT_VERSION) && !defined(FMT_SHARED) && \
    !defined(ROUTECAST_LINKS_FMT)
#define FMT_HEADER_ONLY 1
#endif

#include <fmt/format.h>

#include "routecast/core/requirements.hpp"
