// Queries and tables on Manhattan against Dijkstra's algorithm, and the preparation of a generated network:
// `bench_roads [SIDE]`, where the generated network has SIDE x SIDE nodes.
#include <sys/resource.h>

#include <queue>
#include <routecast/io/road_files.hpp>
#include <routecast/roads.hpp>

#include "support.hpp"

namespace {

/// The yardstick: the seconds of a one-to-all search with `std::priority_queue`.
double time_dijkstra(const rc::road_graph& graph) {
  using entry = std::pair<double, std::uint32_t>;
  const rc::detail::adjacency_lists<entry> arcs(graph.nodes.size(), [&](auto add) {
    for (std::size_t e = 0; e < graph.edges.size(); ++e)
      add(graph.edges[e].from, {graph.seconds[0][e], graph.edges[e].to});
  });
  const std::size_t count = 2'000'000 / graph.nodes.size() + 1;
  std::vector<double> times;
  return bench::least_seconds(3,
                              [&] {
                                rc::random_engine random(1);
                                for (std::size_t k = 0; k < count; ++k) {
                                  times.assign(graph.nodes.size(), rc::infinity);
                                  std::priority_queue<entry, std::vector<entry>, std::greater<>> queue;
                                  const auto source = static_cast<std::uint32_t>(random.below(times.size()));
                                  for (queue.emplace(times[source] = 0, source); !queue.empty();) {
                                    const auto [time, node] = queue.top();
                                    queue.pop();
                                    if (time > times[node]) continue;
                                    for (const auto& [length, next] : arcs[node]) {
                                      if (time + length < times[next])
                                        queue.emplace(times[next] = time + length, next);
                                    }
                                  }
                                }
                              }) /
         static_cast<double>(count);
}

void time_queries(std::string_view name, const rc::road_metric& metric, double preparation) {
  const rc::road_graph& graph = metric.network().graph();
  const double yardstick = time_dijkstra(graph);
  rc::random_engine random(2);
  std::vector<rc::road_place> places(200'000);
  for (rc::road_place& place : places)
    place = metric.network().get_node_place(static_cast<std::uint32_t>(random.below(graph.nodes.size())));
  volatile double sink = 0;
  const double query = bench::least_seconds(5,
                                            [&] {
                                              for (std::size_t k = 1; k < places.size(); ++k)
                                                sink = metric(places[k - 1], places[k]);
                                            }) /
                       static_cast<double>(places.size());
  std::vector<double> table(std::size_t{1000} * 1000);
  const double fill = bench::least_seconds(
      5, [&] { metric.fill_matrix(std::span(places).first(1000), std::span(places).last(1000), table); });
  fmt::print("| {} | {} | {:.2f} | {:.0f} | {:.0f} | 1/{:.0f} | {:.1f} | {:.2f} |\n", name,
             graph.nodes.size(), preparation, 1e6 * yardstick, 1e9 * query, yardstick / query, 1e3 * fill,
             fill / yardstick);
}

void run(const bench::words& arguments) {
  bench::print_headings({"Network", "Nodes", "Preparation, s", "Dijkstra, µs", "Query, ns", "Of Dijkstra",
                         "1,000 × 1,000 table, ms", "In Dijkstras"});
  for (const char* name : {"roads/manhattan-midnight", "osm/baltimore.osm.pbf", "osm/andorra.osm.pbf"}) {
    const double start = bench::processor_seconds();
    const rc::road_metric metric(rc::load_roads(bench::data(name)).network);
    time_queries(name, metric, bench::processor_seconds() - start);
  }
  const std::filesystem::path path = std::filesystem::temp_directory_path() / "routecast-bench.roads";
  {
    rc::road_graph graph = rc::generate_streets({.side = arguments.empty() ? 548 : std::stoul(arguments[0])});
    const double start = bench::processor_seconds();
    const rc::road_metric metric(std::move(graph));
    time_queries("generated", metric, bench::processor_seconds() - start);
    rc::write_file(path, rc::write_road_archive(metric.network()));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double reload = bench::least_seconds(2, [&] { rc::load_roads(path); });
  fmt::print(
      "\nThe generated network: {} MB at the peak of preparing and saving, a file of {} MB, and {:.2f} s to "
      "reload.\n",
      usage.ru_maxrss / 1024, std::filesystem::file_size(path) >> 20U, reload);
  std::filesystem::remove(path);
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
