// Training, prediction and model files.
#include <cmath>

#include "job.hpp"
#include "routecast/cost/fit.hpp"
#include "routecast/guide/published_features.hpp"
#include "routecast/guide/train_selector.hpp"
#include "routecast/io/label_file.hpp"
#include "routecast/io/model_file.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/io/npy.hpp"
#include "routecast/io/request_sets.hpp"
#include "routecast/learn/cart.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/svr.hpp"
#include "routecast/predict.hpp"

namespace bench {
namespace {

std::vector<std::string> get_feature_names() { return {"a", "b", "c", "d", "e", "f", "g", "h"}; }

/// From a number of rows and a seed. Half of the features say nothing of the target.
rc::dataset noisy_rows(const words& given) {
  rc::dataset data = rc::dataset::zeros(std::stoul(given.at(0)), get_feature_names().size());
  rc::random_engine random(std::stoull(given.at(1)));
  for (std::size_t index = 0; index < data.size(); ++index) {
    const std::span<double> row = data.row(index);
    for (double& value : row) value = random.uniform(-1, 1);
    data.targets(index) = std::sin(3 * row[0]) * row[1] + std::abs(row[2] - row[3]) + 0.1 * random.normal();
  }
  return data;
}

/// The words are the rows, a seed, the learner, the step to time, and the model's file, which "train" writes.
double time_learner(const words& given) {
  const rc::dataset data = noisy_rows(given);
  const std::string &name = given.at(2), &step = given.at(3), &path = given.at(4);
  const auto with = [&]<class Learner>(const Learner& learner) {
    using model_type = rc::fitted_model<Learner>;
    model_type model;
    const auto save = [&] { rc::save_model(path, model, get_feature_names()); };
    const auto load = [&] { return rc::load_model<model_type>(path, get_feature_names()); };
    if (step == "train") {
      const double seconds = seconds_each([&] { model = learner.fit(data); });
      save();
      return seconds;
    }
    if (step == "load") return seconds_each(load);
    model = load();
    if (step == "save") return seconds_each(save);
    if (step == "predict with") return seconds_each([&] { return rc::predict(model, data); });
    return seconds_each(
        [&] { return rc::model_header("fitted", get_feature_names()).add("model", model).text(); });
  };
  // Early stopping would make the work depend on luck.
  const rc::mlp_options network{.hidden = {32}, .epochs = 30, .patience = 30};
  rc::mlp by_lbfgs{network};
  by_lbfgs.options.solver = rc::optimizer::lbfgs;
  if (name == "mlp") return with(rc::mlp{network});
  if (name == "mlp by L-BFGS") return with(by_lbfgs);
  if (name == "svr") return with(rc::svr{});
  if (name == "cart") return with(rc::cart{});
  if (name == "random forest") return with(rc::random_forest{{.trees = 20, .threads = 1}});
  throw rc::input_error("there is no learner {}", name);
}

double time_grid_search(const words& given) {
  const rc::dataset data = noisy_rows(given);
  const auto settings =
      rc::grid(rc::random_forest{{.trees = 5, .threads = 1}}).vary(&rc::forest_options::max_depth, {4, 12});
  return seconds_each([&] { return rc::grid_search(settings, data, rc::random_folds(data.size(), 3), 1); });
}

double time_npy(const words& given) {
  const rc::dataset data = noisy_rows(given);
  return seconds_each([&] {
    rc::write_npy(given.at(2), data.features);
    return rc::read_npy<2>(given[2]);
  });
}

double time_cost_training(const words& paths) {
  const auto sets = rc::read_request_sets(rc::read_file(paths.at(0)), paths[0]).sets;
  return seconds_each([&] {
    return rc::fit(rc::predict_cost.features, rc::mlp{{.hidden = {16}}}, rc::label(sets, rc::euclidean{}),
                   {.threads = 1});
  });
}

double time_selector_training(const words& paths) {
  constexpr std::size_t pairs = 9;
  const std::string text = rc::read_file(paths.at(0));
  const rc::selector_training options{.settings = rc::selector_grid({2}, {4}), .threads = 1};
  return seconds_each([&] {
    const auto rows = rc::read_labels(text, paths[0], rc::published_features::names(), pairs);
    std::vector<rc::pair_training> trained(pairs);
    for (std::size_t pair = 0; pair < pairs; ++pair) trained[pair] = rc::train_pair(rows, pair, options);
    return trained;
  });
}

}  // namespace

job_list learning_jobs() {
  return {{"learner", time_learner},
          {"grid-search", time_grid_search},
          {"npy", time_npy},
          {"train-cost", time_cost_training},
          {"train-selector", time_selector_training}};
}

}  // namespace bench
