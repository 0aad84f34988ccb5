// Opens the dispatcher states in tests/fixtures, which released versions wrote.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "routecast/io/state_json.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/metric/planar.hpp"

namespace test {

inline std::filesystem::path get_fixture_path(const std::string& name) {
  return std::filesystem::path(ROUTECAST_SOURCE_DIR) / "tests/fixtures" / name;
}

/// The sites and weights with which every stored state was saved.
inline routecast::problem<routecast::euclidean> make_stored_setting() {
  return {.depots = {{{7, 7}, {0, 600}}},
          .stations = {{.place = {3, 11}, .rate = 2, .plugs = 1},
                       {.place = {12, 4}, .rate = 5, .window = {50, 300}, .service = 1, .plugs = 1}},
          .weights = {0.75, 0.25}};
}

/// Runs the dispatcher to its end. Returns a line for each pickup, drop-off and delivery notice, sorted.
std::string describe_remaining_service(auto& dispatcher) {
  using routecast::stop_kind;
  const auto news = dispatcher.news_until(routecast::infinity);
  std::vector<std::string> lines;
  for (const auto& driven : news.stops) {
    if (driven.stop.kind != stop_kind::pickup && driven.stop.kind != stop_kind::dropoff) continue;
    lines.push_back(fmt::format("request {} {} by vehicle {} at {:.3f}\n", driven.stop.id,
                                name_of(driven.stop.kind), driven.vehicle, driven.stop.begin));
  }
  for (const auto& notice : news.notices) {
    if (notice.kind == routecast::notice_kind::delivered)
      lines.push_back(fmt::format("request {} delivered {:.3f} late\n", notice.request, notice.late.total()));
  }
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

/// Restores the state `name`.json, and returns `describe_remaining_service` of it.
template <class Policy>
std::string replay_stored_state(const std::string& name, const Policy& policy) {
  auto dispatcher = routecast::state_from_json(routecast::read_file(get_fixture_path(name + ".json")), name,
                                               make_stored_setting(), policy);
  return describe_remaining_service(dispatcher);
}

/// Returns what the version that wrote the fixture `name` computed from it.
inline std::string read_expected_result(const std::string& name) {
  return routecast::read_file(get_fixture_path(name + ".expected"));
}

}  // namespace test
