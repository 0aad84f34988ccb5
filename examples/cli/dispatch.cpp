#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "commands.hpp"
#include "json_files.hpp"
#include "line_reader.hpp"
#include "routecast/dispatch/search_policy.hpp"
#include "routecast/io/dispatch_session.hpp"
#include "signals.hpp"
#include "solve_json.hpp"

namespace cli {
namespace {

using json = nlohmann::ordered_json;
using object = rc::detail::json_object;
using dispatch_session = rc::dispatch_session<decltype(rc::alns_policy())>;

auto make_policy(std::size_t iterations) {
  return rc::alns_policy({.iterations = iterations, .time_limit = rc::seconds(rc::infinity)});
}

struct dispatch_flags {
  std::string start;
  std::string plan;
  std::string save;
  double time_limit = 10;
  std::size_t iterations = 30;
  std::uint64_t seed = 1;
};

void send(const json& line) { write_standard_output(rc::json_lines(line, 0) + '\n'); }

/// It adds to `ready` the requests that the plan leaves out.
dispatch_session start_day(const rc::json_input& root, const dispatch_flags& flags, object& ready) {
  const rc::problem_file file = rc::read_problem(root);
  rc::plan plan;
  if (!flags.plan.empty()) {
    plan = read_plan(flags.plan, file);
  } else if (!file.problem.requests.empty()) {
    plan = solve_problem(file.problem, {.time_limit = rc::seconds(flags.time_limit), .seed = flags.seed});
  }
  std::optional<dispatch_session> session;
  try {
    session.emplace(file, plan, make_policy(flags.iterations), flags.seed,
                    json{{"iterations", flags.iterations}});
  } catch (const rc::input_error& error) {
    throw rc::input_error("{}: {}", flags.plan.empty() ? flags.start : flags.plan,
                          file.describe_error(error));
  }
  std::vector<rc::obstacle> reasons(file.requests.size(), rc::obstacle::no_room);
  for (const auto& [r, reason] : plan.unserved) {
    if (r < reasons.size()) reasons[r] = reason;
  }
  json unserved = json::array();
  for (rc::request_id r = 0; r < reasons.size(); ++r) {
    if (!session->is_open(file.requests[r]))
      unserved.push_back(
          rc::detail::reply_writer::add_reason(object().set("request", file.requests[r]), reasons[r]).done());
  }
  ready.set("unserved", std::move(unserved));
  return std::move(*session);
}

/// Builds the session from a problem or a saved state, and fills in `ready`, the first line of the output.
dispatch_session start_session(const dispatch_flags& flags, const CLI::App& command, object& ready) {
  if (is_same_file(flags.save, "/dev/stdin"))
    throw rc::input_error("{}: is also standard input, which the state would replace", flags.save);
  const nlohmann::json parsed =
      rc::parse_json(rc::read_file(flags.start), flags.start, rc::problem_list_limits);
  const rc::json_input root(parsed, flags.start);
  const bool restores = root.text("format") == rc::dispatch_session_format;
  for (const char* flag : {"--plan", "--time-limit", "--iterations", "--seed"}) {
    if (restores && command.count(flag) > 0)
      root.fail("is a saved state, which goes on as it was and takes no {}", flag);
  }
  if (!restores && is_same_file(flags.save, flags.start))
    throw rc::input_error("{}: is named twice, so one file would replace another", flags.save);
  ready.set("event", "ready").set("version", 1);
  const auto read_policy = [](const rc::json_input& state) {
    return make_policy(state["iterations"].whole());
  };
  dispatch_session session = restores ? dispatch_session(root, read_policy) : start_day(root, flags, ready);
  ready.number("time", session.now()).set("vehicles", session.get_vehicles());
  return session;
}

/// A state holds riders' addresses, so a new file is readable only by its owner.
void save_state(dispatch_session& session, const std::string& path) {
  rc::write_file(path, rc::json_lines(session.save(), 2) + '\n', rc::private_file_permissions);
}

/// Replies to each line of standard input, until its end or an interrupt. `line_count` is the number of lines
/// whose events `session` holds, also if this throws.
void handle_events(dispatch_session& session, const dispatch_flags& flags, std::size_t& line_count) {
  const auto store = [&](const rc::json_input& line) {
    if (flags.save.empty()) line.fail("there is nowhere to save to; start with --save FILE");
    save_state(session, flags.save);
  };
  line_reader input;
  for (std::string line; input.read_line(line);) {
    ++line_count;
    if (line.size() <= rc::max_event_bytes && line.find_first_not_of(" \t") == std::string::npos) continue;
    send(session.reply_to(line, line_count, store));
    session.run_maintenance();
  }
}

void run_dispatch(const dispatch_flags& flags, const CLI::App& command) {
  object ready;
  dispatch_session session = start_session(flags, command, ready);
  defer_interrupts();
  std::size_t line_count = 0;
  std::exception_ptr failure;
  try {
    send(ready.done());
    handle_events(session, flags, line_count);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  const auto save_to = [&](const std::string& path) { save_state(session, path); };
  const bool is_saved = !flags.save.empty() && write_output(flags.save, save_to);
  if (failure || is_interrupted()) {
    print_diagnostic(fmt::format("routecast: {} after {} input lines{}\n",
                                 failure ? "stopped" : "interrupted", line_count,
                                 is_saved ? "; the state is saved in " + flags.save : ""));
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void add_dispatch(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("dispatch", "Run a live dispatcher: JSON Lines of events in, and replies out");
  const auto flags = std::make_shared<dispatch_flags>();
  add_replaceable_input(command, "file", flags->start, "A JSON problem, or a state that --save wrote")
      ->required();
  add_input(command, "--plan", flags->plan, "The problem's plan; without one its requests are planned first");
  command.add_option("--time-limit", flags->time_limit, "Seconds for that planning")
      ->check(CLI::Range(0.0, 1e6))
      ->capture_default_str();
  command.add_option("--iterations", flags->iterations, "Of the search for room when a booking fits nowhere")
      ->check(CLI::Range(0, 1'000'000'000))
      ->capture_default_str();
  command.add_option("--seed", flags->seed, "Seed of the random numbers")->capture_default_str();
  add_output(command, "--save", flags->save,
             "Write the state here on a save event, and when the command ends");
  command.callback([flags, &command] { run_dispatch(*flags, command); });
}

}  // namespace cli
