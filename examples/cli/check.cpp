#include "routecast/model/check.hpp"

#include <functional>

#include "benchmark_flags.hpp"
#include "commands.hpp"
#include "json_files.hpp"
#include "routecast/io/plan_json.hpp"
#include "solve_tsppd.hpp"

namespace cli {
namespace {

struct check_flags {
  common_flags common{.on_failure = on_write_failure::discard};
  benchmark_flags file;
  std::string plan;
  double tolerance = 1e-5;
};

/// `name_stop(stop)` and `get_name(entity)` put things in the file's own terms.
template <class M>
void check_plan(const rc::problem<M>& problem, const rc::plan& plan, const check_flags& flags,
                const auto& name_stop, const auto& get_name) {
  const rc::check_report report = rc::check(problem, plan, flags.tolerance);
  std::string text;
  for (const auto& [rule, message, route, position, related] : report.violations) {
    std::string place = "plan";
    if (route != rc::none) {
      const rc::vehicle_id v = plan.routes[route].vehicle;
      place = v == rc::none ? fmt::format("route {}", route) : get_name(rc::vehicle_ref(v));
    }
    if (position != rc::none) {
      const std::string name = name_stop(plan.routes[route].stops[position]);
      place +=
          name.empty() ? fmt::format(", stop {}", position) : fmt::format(", stop {} ({})", position, name);
    }
    text += fmt::format("{}: {}\n", place, rc::rename_entities(message, related, get_name));
  }
  const nlohmann::ordered_json verdict{{"valid", report.valid()},
                                       {"objective", report.objective},
                                       {"vehicles", report.vehicles_used},
                                       {"unserved", report.unserved}};
  flags.common.write(text + verdict.dump() + '\n');
  if (!report.valid() || report.required_unserved > 0) finish_with_failure();
}

template <class M>
void check_benchmark(const rc::benchmark<M>& file, const check_flags& flags) {
  const auto name_stop = [&](const rc::stop& stop) {
    const auto& nodes = file.labels.of(stop.kind);
    return stop.id < nodes.size() ? fmt::format("node {}", nodes[stop.id]) : "";
  };
  check_plan(file.problem, rc::plan_from_json(rc::read_file(flags.plan), file.labels, flags.plan), flags,
             name_stop, [](const rc::entity_ref& entity) { return fmt::format("{}", entity); });
}

void check_named(const rc::problem_file& file, const rc::plan& plan, const check_flags& flags) {
  const auto name_stop = [&](const rc::stop& stop) {
    const rc::name_list& names = file.names_of(stop.kind);
    const bool named =
        stop.kind != rc::stop_kind::start && stop.kind != rc::stop_kind::rest && stop.id < names.size();
    return named ? fmt::format("{} \"{}\"", name_of(stop.kind), names[stop.id])
                 : std::string(name_of(stop.kind));
  };
  check_plan(file.problem, plan, flags, name_stop,
             [&](const rc::entity_ref& entity) { return file.describe_entity(entity); });
}

void run_check(const check_flags& flags) {
  const std::string text = rc::read_file(flags.file.path);
  if (flags.file.check_json(text)) {
    const rc::problem_file file = flags.file.read_json(text, flags.common.threads).file;
    return check_named(file, read_plan(flags.plan, file), flags);
  }
  if (is_tsppd(text)) {
    const auto [file, plan] = read_tsppd_with_plan(text, flags.file.path, flags.plan);
    return check_named(file, plan, flags);
  }
  std::visit([&](const auto& file) { check_benchmark(file, flags); }, flags.file.read(text));
}

}  // namespace

void add_check(CLI::App& app) {
  auto [command, flags] = add_command<check_flags>(
      app, "check", "Name each rule that a plan breaks, and recompute its objective", run_check);
  flags.file.add_to(command);
  add_input(command, "plan", flags.plan, "The plan, as JSON")->required();
  add_setting(command, "--tolerance", flags.tolerance, "Allowed error in times and energy");
  flags.common.add_to(command);
}

}  // namespace cli
