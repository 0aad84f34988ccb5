#include "problems.hpp"
#include "routecast/cost/exact.hpp"
#include "routecast/io/csv_table.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/io/tsppd.hpp"

// Files past 12 orders are slow in a test build, so one stands for them here, in single precision.
// `bench_cost optima` solves them all.
TEST_CASE("the exact solver proves the Grubhub optima", "[shared]") {
  const auto folder = test::shared("data/tsppd");
  rc::csv_table table("optima.csv", {{{"instance"}}, {{"optimum"}}});
  std::size_t solved = 0;
  table.for_each_row(rc::read_file(folder / "optima.csv"), [&] {
    const std::string name(table.text(0));
    const auto [labels, times, orders, start, end] = rc::read_tsppd(rc::read_file(folder / name), name);
    if (orders.size() > 12 && !name.ends_with("14-0.tsp")) return;
    INFO(name);
    CHECK(rc::exact_route(orders, times, {.start = start, .end = end}).cost == table.number(1));
    ++solved;
  });
  CHECK(solved > 50);
}
