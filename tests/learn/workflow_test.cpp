// The steps of docs/learning.md, end to end.
#include "learn/samples.hpp"
#include "routecast/io/model_file.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/random_forest.hpp"
#include "routecast/learn/validation.hpp"
#include "support/test.hpp"

namespace rc = routecast;

TEST_CASE("fit, tune, save and export") {
  const test::temporary_directory directory;
  const auto data = test::friedman(400, 1);
  const std::vector<std::string> names{"a", "b", "c", "d", "e", "f"};

  const auto split = rc::random_split(data.size(), 0.25);
  const auto train = data.subset(split.train);
  const rc::network net = rc::mlp{{.hidden = {90}}}.fit(train);
  const double prediction = net(data.row(0));
  const rc::scores held_out = rc::score(net, data.subset(split.test));
  CHECK(held_out.r2 > 0.9);

  const auto settings = rc::grid(rc::random_forest{{.trees = 20}})
                            .vary(&rc::forest_options::max_depth, {2, 12})
                            .vary(&rc::forest_options::max_features, {2, 4});
  const auto found = rc::grid_search(settings, train, rc::random_folds(train.size(), 5));
  const auto [trees, importances, out_of_bag] = found.best.fit_with_report(train);
  CHECK(found.best.options.max_depth == 12);

  rc::model_file file(names);
  file.add("net", net).add("trees", trees).set_numbers("importances", importances);
  file.write(directory / "models.rcm");
  const auto loaded = rc::model_file::read(directory / "models.rcm", names).get<rc::network>("net");
  CHECK(loaded(data.row(0)) == prediction);

  rc::write_file(directory / "shipped.hpp", rc::model_header("shipped", names).add("net", net).text());
  CHECK_THAT(rc::read_file(directory / "shipped.hpp"),
             test::contains_substring("constexpr ::routecast::network_view net{"));
}
