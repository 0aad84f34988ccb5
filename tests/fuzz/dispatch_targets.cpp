// The readers of the dispatch process: its events, and its saved state.
#include "routecast/dispatch/search_policy.hpp"
#include "routecast/io/dispatch_session.hpp"
#include "samples.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

auto make_policy() { return rc::alns_policy({.iterations = 3, .time_limit = rc::seconds(rc::infinity)}); }
using dispatch_session = rc::dispatch_session<decltype(make_policy())>;

dispatch_session restore_session(const nlohmann::json& state) {
  return {{state, "state"}, [](const rc::json_input& /*root*/) { return make_policy(); }};
}

dispatch_session new_session(bool with_matrix) {
  const auto without_requests = [](const std::string& text) {
    nlohmann::json problem = rc::parse_json(text, "problem");
    problem.erase("requests");
    for (nlohmann::json& vehicle : problem["vehicles"]) {
      for (const char* key : {"aboard", "committed", "locked"}) vehicle.erase(key);
    }
    return problem;
  };
  static const nlohmann::json table = without_requests(sample::problem_with_matrix());
  static const nlohmann::json globe = without_requests(sample::problem_with_coordinates());
  const rc::problem_file file = rc::read_problem({with_matrix ? table : globe, "problem"});
  rc::plan plan;
  if (with_matrix) {
    using enum rc::stop_kind;
    plan.routes = {{0, {{start, 0, 480}, {rest, 0, 660}, {end, 0, 690}}}};
  }
  return {file, plan, make_policy()};
}

bool take_event(dispatch_session& session, std::string_view text) {
  const auto take = [&] {
    const nlohmann::json parsed = rc::parse_json(text, "line");
    return rc::json_lines(session.handle({parsed, "line"}), 0);
  };
  return attempt(take).has_value();
}

/// A blank first line asks for the problem that has a matrix.
dispatch_session play(std::string_view events, bool& all_taken) {
  dispatch_session session = new_session(events.starts_with('\n'));
  for (const std::string_view line : rc::words_of(events, "\r\n")) all_taken &= take_event(session, line);
  return session;
}

void save_and_restore(dispatch_session& session) {
  const nlohmann::json state = session.save();
  const dispatch_session restored = restore_session(state);
  expect(restored.get_vehicles() == session.get_vehicles(), "a session survives being saved");
}

bool run_events(std::string_view input) {
  bool all_taken = true;
  dispatch_session session = play(input, all_taken);
  save_and_restore(session);
  expect(session.now() == rc::infinity || take_event(session, R"({"event":"finish"})"),
         "a day can be finished");
  return all_taken;
}

std::vector<std::string> event_seeds() {
  return {
      R"({"event":"book","time":481,"request":{"id":"a","pickup":{"place":"clinic","window":[490,520]},"dropoff":{"place":{"lat":45.01,"lon":5}},"needs":["lift"],"max_detour":9}}
{"event":"book","request":{"id":2,"pickup":{"place":"yard","promised":600,"service":2},"dropoff":{"place":"clinic"},"load":2,"penalty":99}}
{"event":"delay","time":485,"vehicle":"ev-1","minutes":15}
{"event":"position","time":500,"vehicle":"ev-1","place":"yard","battery":6}
{"event":"no_show","time":601,"request":2}
)",
      R"({"event":"join","vehicle":{"id":"v","start":"yard","capacity":2,"end_depots":["base"],"shift":[0,99],"breaks":[{"window":[20,40],"duration":5}],"battery":{"capacity":9,"drain":0.2,"level":1}}}
{"event":"book","request":{"id":"a","pickup":{"place":"yard"},"dropoff":{"place":"clinic"},"locked_to":"v","priority":1}}
{"event":"leave","time":3,"vehicle":"v"}
{"event":"status","time":9}
)",
      R"(
{"event":"book","time":480,"request":{"id":"a","pickup":{"place":"home"},"dropoff":{"place":"market"},"max_ride":90}}
{"event":"book","request":{"id":"b","pickup":{"place":"clinic"},"dropoff":{"place":"yard"},"load":{"bags":1}}}
{"event":"book","request":{"id":"c","pickup":{"place":"yard","window":[800,900]},"dropoff":{"place":"home"}}}
{"event":"breakdown","time":483,"vehicle":"taxi","place":"clinic"}
{"event":"cancel","request":"c"}
{"event":"tick","time":505}
)"};
}

struct unread_places {
  static nlohmann::ordered_json write(std::size_t /*place*/) { return {}; }
  static void read(const rc::json_input& /*input*/, std::size_t& place) { place = 0; }
};

/// The checksum that a state would need. Without it, hardly a mutation would get past that first test.
std::string checksum_of(const rc::json_input& root) {
  rc::problem<rc::matrix> setting{{{0}}};
  setting.depots.resize(root["problem"].items("depots").size());
  setting.stations.resize(root["problem"].items("stations").size());
  unread_places places, stateless_policy;
  rc::state_archive io(root["dispatcher"], setting.travel, places);
  rc::fleet_record<std::size_t> fleet;
  rc::dispatcher_state dispatch_state;
  std::string checksum = rc::detail::transfer_state(io, setting, fleet, dispatch_state, stateless_policy);
  if (root["dispatcher"]["version"].whole() == 1) return checksum;
  return rc::detail::compute_json_checksum(root["dispatcher"].value(), checksum);
}

bool run_state(std::string_view input) {
  auto session = attempt([&] {
    nlohmann::json state = rc::parse_json(input, "f");
    if (const auto checksum = attempt([&] { return checksum_of({state, "f"}); })) {
      state["dispatcher"]["checksum"] = *checksum;
      state["checksum"] = rc::detail::compute_json_checksum(state);
    }
    return restore_session(state);
  });
  if (!session) return false;
  save_and_restore(*session);
  take_event(*session, R"({"event":"finish"})");
  return true;
}

std::vector<std::string> state_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& events : event_seeds()) {
    for (const std::size_t end : {events.find('\n', events.size() / 2), events.size()}) {
      bool all_taken = true;
      seeds.push_back(play(events.substr(0, end), all_taken).save().dump());
      expect(all_taken, "the seeds are good events");
    }
  }
  return seeds;
}

}  // namespace

std::vector<target> dispatch_targets() {
  return {{"events", run_events, event_seeds,
           R"("finish" "ev" "taxi-1" null true "max_duration": "latest_start": "reserve": "final_level": )"
           R"("plugged_rate": "must_reach_station": "drives_when_unused": "locked": "aboard": "committed":)"},
          {"state", run_state, state_seeds, R"(null [] {} "session": "under_way":)"}};
}

}  // namespace fuzz
