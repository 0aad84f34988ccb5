#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "routecast/io/dispatch_events.hpp"
#include "routecast/io/dispatch_replies.hpp"
#include "routecast/io/state_json.hpp"

namespace routecast {

/// The "format" of a saved `dispatch_session`.
inline constexpr const char* dispatch_session_format = "routecast-dispatch";

/// A dispatcher that speaks the JSON protocol of `routecast dispatch`, with the ids of its problem file.
template <DispatchPolicy<matrix> Policy>
class dispatch_session {
 public:
  using json = nlohmann::ordered_json;

  /// Starts to drive `plan`. The members of the object `settings` are saved with the state, for whoever
  /// restores it to make the same policy.
  /// @throws input_error if `plan` is not valid for the file's problem.
  dispatch_session(problem_file file, const plan& plan, Policy policy, std::uint64_t seed = 1,
                   json settings = json::object())
      : file_(std::move(file)),
        settings_(std::move(settings)),
        initial_policy_(std::move(policy)),
        live_(file_.problem, plan, initial_policy_, seed) {
    live_.advance_to(0);  // `get_vehicles` has every itinerary, so these changes need no report
    for (request_id r = 0; r < file_.requests.size(); ++r) {
      if (live_.fleet().is_open(r)) add_request_id(r, file_.requests[r]);
    }
    file_.problem.requests = {};
    file_.requests = {};
  }

  /// Restores the state `root` that `save` returned, with the policy that `make_policy(root)` returns.
  /// @throws input_error if the state has been changed, or is of another policy or a later version.
  dispatch_session(const json_input& root, auto&& make_policy)
      : file_(read_setting(root)),
        initial_policy_(make_policy(root)),
        live_(read_state(root["dispatcher"], file_.problem, initial_policy_, named_places{&file_})) {
    for (const auto& [key, value] : root.value().items()) {
      if (std::ranges::count(own_keys, key) == 0) settings_[key] = value;
    }
    for (const json_input& entry : root.items("requests"))
      add_request_id(entry["number"].whole(none), entry["id"].id());
    const auto has_id = [&](const auto& open) { return ids_.contains(open.first); };
    const auto& record = live_.fleet().record();
    if (bookings_.size() != record.requests.size() || !std::ranges::all_of(record.requests, has_id) ||
        file_.vehicles.size() != record.vehicles.size())
      root.fail("has been changed since it was saved: its ids are not those of the dispatcher");
  }

  double now() const { return live_.fleet().now(); }
  /// Returns whether the request with this id is accepted or waiting, and has not ended.
  bool is_open(const std::string& id) const { return bookings_.contains(id); }
  /// Returns the state and itinerary of each vehicle, as in a reply to "status".
  json get_vehicles() const { return make_writer().write_vehicles(); }

  /// Returns the whole state. It holds riders' addresses.
  json save() {
    problem_file setting = file_;
    setting.problem.vehicles.clear();
    for (const auto& vehicle : live_.fleet().vehicles())
      setting.problem.vehicles.push_back({.start = vehicle.state.start, .capacity = 0});
    json problem = to_json(setting);
    // A place that is only its coordinates is written wherever it is still in use.
    problem["places"].get_ref<json::array_t&>().resize(file_.listed_places);
    json requests = json::array();
    for (const auto& [r, id] : std::map(ids_.begin(), ids_.end()))
      requests.push_back({{"number", r}, {"id", id}});
    json state{{"format", dispatch_session_format}, {"version", state_format_version}};
    state.update(settings_);
    state["skills"] = file_.skills.all();
    state["requests"] = std::move(requests);
    state["dispatcher"] = state_to_json(live_, named_places{&file_});
    state["problem"] = std::move(problem);
    state["checksum"] = detail::compute_json_checksum(state);
    return state;
  }

  /// Applies the event of `line`, which is not "save", and returns what came of it.
  /// @throws input_error if the event is not valid, and then nothing has changed.
  json handle(const json_input& line) {
    detail::json_object reply;
    handle(line, line["event"].text(), reply);
    return reply.done();
  }

  /// Applies the event in `text`, which is line `line_number` of the input, and returns the reply. A "save"
  /// event calls `store(line)`, with the line as a `json_input`. Any error goes into the reply's "error", and
  /// then nothing has changed.
  json reply_to(std::string_view text, std::size_t line_number, auto&& store) {
    const stopwatch clock;
    const std::string source = fmt::format("line {}", line_number);
    detail::json_object reply;
    reply.set("line", line_number);
    try {
      if (text.size() > max_event_bytes)
        throw limit_error("{}: is longer than the limit of {} MiB", source, max_event_bytes / mebibyte);
      const nlohmann::json parsed = parse_json(text, source);
      const json_input line(parsed, source);
      const std::string kind = line["event"].text();
      reply.set("event", kind);
      if (kind == "save") {
        line.allow_only({"event"});
        store(line);
      } else {
        handle(line, kind, reply);
      }
      if (kind == "status") reply.set("vehicles", get_vehicles());
    } catch (const std::exception& error) {
      reply.set("error", remove_inner_line_number(error.what()));
    }
    return reply.set("latency_ms", 1e3 * clock.elapsed().count()).done();
  }

  /// Call it between events. It lets the policy improve the plan, and frees the places of ended requests.
  /// The next reply reports any itinerary that changes.
  void run_maintenance() {
    if (now() < infinity) live_.improve();
    if (file_.places.size() <= 2 * initial_place_count_ + 4 * ids_.size() + 10'000) return;
    const nlohmann::json state = save();
    *this =
        dispatch_session({state, "the state"}, [&](const json_input& /*root*/) { return initial_policy_; });
  }

 private:
  static constexpr std::array<std::string_view, 7> own_keys{"format",     "version", "skills",  "requests",
                                                            "dispatcher", "problem", "checksum"};

  struct named_places {
    problem_file* file;

    json write(std::size_t place) const { return place_to_json(place, *file); }
    void read(const json_input& input, std::size_t& place) const { place = read_place(input, *file); }
  };

  detail::reply_writer make_writer() const { return {file_, ids_, live_.fleet()}; }

  /// The parser numbers the lines of its own text, which is one line.
  static std::string remove_inner_line_number(std::string message) {
    constexpr std::string_view inner_line = "at line 1, ";
    if (const auto offset = message.find(inner_line); offset != std::string::npos)
      message.replace(offset, inner_line.size(), "at ");
    return message;
  }

  static problem_file read_setting(const json_input& root) {
    root.expect_format(dispatch_session_format, state_format_version);
    // Version 1 has a checksum only in "dispatcher". A later file whose "version" was damaged to 1 still has
    // the later version there, and is verified as a whole.
    const bool has_checksum = root["version"].whole() > 1 || root["dispatcher"]["version"].whole() > 1;
    if (has_checksum && root["checksum"].text() != detail::compute_json_checksum(root.value()))
      root.fail("has been changed since it was saved: \"checksum\" does not match the contents");
    problem_file file = read_problem(root["problem"]);
    for (const json_input& skill : root.items("skills")) file.skills.add(skill.id());
    return file;
  }

  void handle(const json_input& line, const std::string& kind, detail::json_object& reply) {
    const name_list skills = file_.skills;
    const request_id booking = kind == "book" ? live_.get_state().booked : none;
    event_outcome<std::size_t> outcome;
    try {
      const auto event = detail::read_event(line, kind, file_, bookings_);
      outcome = apply_event(line, kind == "finish" ? infinity : line.number("time", now()), event);
    } catch (...) {
      file_.skills = skills;
      throw;
    }
    if (kind == "join") file_.vehicles.add(line["vehicle"]["id"].id());
    if (booking != none) add_request_id(booking, line["request"]["id"].id());
    make_writer().add(outcome, booking, reply.number("time", now()));
    for (const answer& answer : outcome.answers) {
      if (!answer.accepted && !answer.waiting) remove_request_id(answer.request);
    }
    for (const notice& notice : outcome.notices) {
      if (ends_request(notice.kind)) remove_request_id(notice.request);
    }
  }

  /// The dispatcher's messages number the request or vehicle, so they are reworded with the line's own key.
  event_outcome<std::size_t> apply_event(const json_input& line, double time,
                                         const event<std::size_t>& event) {
    try {
      return live_.handle(time, event);
    } catch (const input_error& error) {
      const error_details details = error.get_details();
      if (!details.entity) line.fail("{}", details.cause);
      if (const auto key = name_of(details.entity->kind); line.has(key)) line[key].fail("{}", details.cause);
      line.fail("{}", error.what());
    }
  }

  void add_request_id(request_id r, const std::string& id) {
    ids_[r] = id;
    bookings_[id] = r;
  }

  void remove_request_id(request_id r) {
    bookings_.erase(ids_.at(r));
    ids_.erase(r);
  }

  problem_file file_;
  json settings_ = json::object();
  Policy initial_policy_;
  dispatcher<matrix, Policy> live_;
  std::size_t initial_place_count_ = file_.places.size();
  std::unordered_map<request_id, std::string> ids_;  // of the open requests
  std::unordered_map<std::string, request_id> bookings_;
};

}  // namespace routecast
