#include "json_files.hpp"

#include "example_day.hpp"
#include "routecast/io/named_plan_json.hpp"
#include "routecast/io/road_problem.hpp"
#include "routecast/io/text_file.hpp"

namespace rc = routecast;

bool cli::is_json(std::string_view text) { return rc::looks_like_json(text); }

cli::json_problem cli::read_json_problem(std::string_view text, const std::string& source, road_flags roads,
                                         std::size_t threads, const CLI::App& command) {
  const nlohmann::json parsed = rc::parse_json(text, source, rc::problem_list_limits);
  const rc::json_input root(parsed, source);
  if (!roads.is_given() && !root.has("roads")) return {rc::read_problem(root)};
  if (!roads.is_given()) {
    if (root.has("matrix") || root.has("km_per_hour"))
      root["roads"].fail(R"(excludes "matrix" and "km_per_hour")");
    roads.path = (std::filesystem::path(source).parent_path() / root["roads"].text()).string();
    require_no_output_replaces(command, roads.path);
  }
  auto [travel, notes] = roads.load_metric(threads);
  rc::road_problem problem = rc::read_road_problem(root, travel, roads.max_snap_metres);
  notes.append_range(problem.notes);
  for (const std::string& note : notes) print_diagnostic(fmt::format("{}: {}\n", source, note));
  return {std::move(problem.file), std::move(travel), std::move(notes)};
}

rc::plan cli::read_plan(const std::string& path, const rc::problem_file& file) {
  return rc::plan_from_json(rc::read_file(path), file, path);
}

std::string cli::plan_text(const rc::plan& plan, const rc::problem_file& file) {
  return rc::plan_to_json(plan, file);
}

std::string cli::example_day_text(std::uint64_t seed) {
  return rc::problem_to_json(example_day(seed).make());
}
