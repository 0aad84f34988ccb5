// The routecast side of learn.py: fits one learner to the .npy files in a folder, and prints its times as
// JSON.
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "routecast/io/model_file.hpp"
#include "routecast/io/npy.hpp"
#include "routecast/learn/mlp.hpp"
#include "routecast/learn/random_forest.hpp"
#include "routecast/learn/svr.hpp"
#include "routecast/learn/validation.hpp"
#include "support.hpp"

using nlohmann::json;

namespace {

/// The least time of three runs.
double prediction_seconds(const rc::Regressor auto& model, const rc::dataset& data) {
  return bench::least_seconds(3, [&] {
    if (!rc::detail::all_finite(rc::predict(model, data)))
      throw rc::input_error("a prediction is not finite");
  });
}

/// `fit(train)` returns the model.
template <class Imported>
json measure(const std::filesystem::path& folder, const auto& fit) {
  const auto train = rc::read_dataset(folder / "train_x.npy", folder / "train_y.npy");
  // The targets are scikit-learn's predictions.
  const auto echo = rc::read_dataset(folder / "test_x.npy", folder / "sklearn_y.npy");
  const auto test = rc::read_dataset(folder / "test_x.npy", folder / "test_y.npy");
  const double start = bench::processor_seconds();
  const auto model = fit(train);
  const double fit_seconds = bench::processor_seconds() - start;

  const auto imported = rc::model_file::read_any(folder / "sklearn.rcm").get<Imported>();
  const auto predictions = rc::predict(imported, echo);
  double gap = 0;
  for (std::size_t row = 0; row < echo.size(); ++row) {
    gap = std::max(gap, std::abs(predictions[row] - echo.targets(row)));
  }
  return {{"fit", fit_seconds},
          {"rmse", rc::score(model, test).rmse},
          {"predict", prediction_seconds(model, test)},
          {"imported_predict", prediction_seconds(imported, test)},
          {"imported_gap", gap}};
}

json run_job(const std::filesystem::path& folder, const json& job) {
  const auto fit_with = [](const auto& learner) {
    return [=](const rc::dataset& data) { return learner.fit(data); };
  };
  const std::uint64_t seed = job.at("seed");
  if (job.at("learner") == "forest") {
    return measure<rc::forest>(
        folder,
        fit_with(rc::random_forest{
            {.trees = job.at("trees"), .max_features = job.at("max_features"), .seed = seed, .threads = 1}}));
  }
  if (job.at("learner") == "svr")
    return measure<rc::kernel_machine>(folder, fit_with(rc::svr{{.c = job.at("c")}}));
  rc::mlp learner{{.hidden = job.at("hidden"), .seed = seed}};
  learner.options.l2 = job.value("l2", learner.options.l2);
  if (job.at("solver") == "lbfgs") {
    learner.options.solver = rc::optimizer::lbfgs;
    learner.options.validation_share = 0;  // scikit-learn's L-BFGS holds out no rows either
  }
  return measure<rc::double_network>(folder, fit_with(learner));
}

void run(const bench::words& arguments) {
  if (arguments.size() != 2) throw rc::input_error("run this through benchmarks/learn.py");
  fmt::print("{}\n", run_job(arguments[0], json::parse(arguments[1])).dump());
}

}  // namespace

int main(int argc, char** argv) { return bench::run_program(argc, argv, run); }
