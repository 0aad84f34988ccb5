#pragma once

/// The distance that one van drives to serve two riders.
double planned_distance();

/// How many of two bookings one van accepts, the second being too far away to reach in time.
int accepted_bookings();
