#include <map>
#include <nlohmann/json.hpp>

#include "routecast/io/read_benchmark.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/route/evaluate.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace {

rc::node_id find_node(std::int64_t label, const rc::node_labels& labels, const rc::problem_graph& graph) {
  const auto position = [&](const auto& list) {
    return static_cast<std::size_t>(std::ranges::find(list, label) - list.begin());
  };
  if (position(labels.pickups) < labels.pickups.size()) return rc::pickup_node(position(labels.pickups));
  if (position(labels.dropoffs) < labels.dropoffs.size()) return rc::dropoff_node(position(labels.dropoffs));
  if (position(labels.stations) < labels.stations.size())
    return graph.station_node(position(labels.stations));
  const auto holds = [&](const rc::depot_group& group) {
    return std::ranges::count(group.depots, position(labels.depots)) > 0;
  };
  return std::ranges::find_if(graph.depot_groups(), holds)->node;
}

template <class M>
void compare_with_oracle(rc::benchmark<M> file, const nlohmann::json& row) {
  auto& problem = file.problem;
  for (std::size_t s = 0; row.contains("charge_rates") && s < problem.stations.size(); ++s)
    problem.stations[s].rate = row["charge_rates"][s];
  const rc::instance instance(problem, rc::seconds(0));
  std::vector<rc::node_id> nodes;
  for (std::size_t k = 1; k < row["nodes"].size(); ++k)
    nodes.push_back(find_node(row["nodes"][k], file.labels, instance));
  const rc::vehicle_id v = row["vehicle"];
  const rc::route_evaluation result = rc::route_evaluator(instance)(v, nodes);
  INFO(row.dump());
  REQUIRE(result.feasible() == row["feasible"].get<bool>());
  if (!result.feasible()) return;
  REQUIRE(result.excess_ride == Approx(row["min_excess_ride_time"].get<double>()).epsilon(0).margin(1e-6));

  // The schedule must really achieve that.
  for (auto& vehicle : problem.vehicles) vehicle.drives_when_unused = false;
  for (auto& station : problem.stations) station.max_visits = rc::unlimited;
  const rc::check_report replay = rc::check(problem, {.routes = {{v, result.stops}}}, 1e-7);
  for (const auto& violation : replay.violations) REQUIRE(violation.broken == rc::rule::bookkeeping);
  REQUIRE(replay.excess_ride == Approx(result.excess_ride).margin(1e-6));
}

}  // namespace

TEST_CASE("evaluation agrees with a linear program on every oracle route", "[shared]") {
  const auto directory = test::shared("data/eadarp");
  std::map<std::string, rc::any_benchmark> files;
  std::size_t routes = 0;
  rc::for_each_line(rc::read_file(directory / "route_oracle.jsonl"), "oracle",
                    [&](std::size_t, std::string_view line) {
                      const auto row = nlohmann::json::parse(line);
                      const std::string name = row["instance"];
                      if (!files.contains(name))
                        files.emplace(name, rc::read_benchmark(rc::read_file(directory / name), name));
                      std::visit([&](const auto& file) { compare_with_oracle(file, row); }, files.at(name));
                      ++routes;
                    });
  CHECK(routes == 3000);
}
