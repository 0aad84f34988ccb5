// The cost of serving a set of requests with one vehicle, in microseconds and with no training.
#pragma once

#include "routecast/cost/predictor.hpp"
#include "routecast/cost/search_features.hpp"
#include "routecast/cost/shipped_model.hpp"

namespace routecast {

/// `predict_cost(requests, travel_time)`, or `predict_cost(requests, travel_time, start)`: a CostOracle whose
/// model was trained on generated sets of 1 to 30 requests.
inline constexpr cost_predictor<features<swarm_summary>, network_view> predict_cost{
    {},
    shipped_cost_model::model,
    calibration<features<swarm_summary>::width>::from_numbers(shipped_cost_model::calibration)};

}  // namespace routecast
