// The front door for batch pooling. The adaptor to CBC and the fitting of screens have headers of their own.
#pragma once

#include "routecast/dispatch/city.hpp"
#include "routecast/dispatch/simulation/run_summary.hpp"
#include "routecast/pooling/batch_policy.hpp"
#include "routecast/pooling/oracle_screen.hpp"
