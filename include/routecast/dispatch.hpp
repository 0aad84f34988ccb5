// The front door for live dispatch and simulation.
#pragma once

#include "routecast/dispatch/city.hpp"
#include "routecast/dispatch/search_policy.hpp"
#include "routecast/dispatch/simulation/run_summary.hpp"
#include "routecast/guide/lookahead_policy.hpp"
#include "routecast/metric/matrix.hpp"
#include "routecast/metric/planar.hpp"
