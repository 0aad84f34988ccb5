// Runs a model that import_sklearn.py wrote, and exports it as a constexpr header:
//
//     example_run_sklearn_model model.rcm rows.npy predictions.npy model.hpp
#include <cstdio>
#include <exception>
#include <span>

#include "routecast/io/model_file.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/io/npy.hpp"
#include "routecast/learn/forest.hpp"
#include "routecast/learn/kernel_machine.hpp"
#include "routecast/learn/network.hpp"

namespace rc = routecast;

template <class Model>
void run(const rc::model_file& file, std::span<char*> paths) {
  const auto model = file.get<Model>();
  rc::dataset data{rc::read_npy<2>(paths[1]), {}};
  const auto predictions = rc::predict(model, data);
  data.targets.resize({data.size()});
  std::ranges::copy(predictions, data.targets.data());
  rc::write_npy(paths[2], data.targets);
  rc::write_file(paths[3], rc::model_header("shipped", file.features()).add("model", model).text());
}

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::puts("usage: example_run_sklearn_model model.rcm rows.npy predictions.npy model.hpp");
    return argc > 1;
  }
  const std::span paths(argv + 1, 4);
  const auto file = rc::model_file::read_any(paths[0]);
  const auto kind = file.kinds().find("model");
  const auto holds = [&](std::string_view name) {
    return kind != file.kinds().end() && kind->second == name;
  };
  if (holds(rc::forest::kind)) {
    run<rc::forest>(file, paths);
  } else if (holds(rc::kernel_machine::kind)) {
    run<rc::kernel_machine>(file, paths);
  } else {
    run<rc::double_network>(file, paths);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
