// The front door for regression: every learner, and the means to split data and to validate.
#pragma once

#include "routecast/learn/cart.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/random_forest.hpp"
#include "routecast/learn/svr.hpp"
#include "routecast/learn/validation.hpp"
