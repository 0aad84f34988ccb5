#pragma once

#include <stdexcept>
#include <stop_token>
#include <vector>

#include "routecast/search/search_state.hpp"
#include "support/problems.hpp"

namespace test {

/// Keeps every state that a solve reports. One type, so that the search is compiled once.
struct state_log {
  std::vector<rc::search_state> states{};
  std::size_t stop_at = rc::unlimited;
  std::size_t fail_at = rc::unlimited;
  std::stop_source source{};

  void operator()(const rc::search_state& state) {
    if (state.iteration >= fail_at) throw std::runtime_error("observer failed");
    states.push_back(state);
    if (state.iteration == stop_at) source.request_stop();
  }
};

}  // namespace test
