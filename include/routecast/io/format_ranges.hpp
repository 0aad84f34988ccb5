// The parts of fmt that only files need: `fmt::join` and compiled formats.
#pragma once

// This comes first, since it chooses how fmt is linked.
#include "routecast/core/format.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>
