// The front door for road networks. Needs only the routecast::routing target; io/road_files.hpp reads them.
#pragma once

#include "routecast/dispatch/simulation/road_scenario.hpp"
#include "routecast/road/street_generator.hpp"
#include "routecast/road/timed_routes.hpp"
