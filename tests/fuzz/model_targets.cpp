// The readers of model files and of .npy arrays.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "routecast/cost/thesis_features.hpp"
#include "routecast/io/lookahead_file.hpp"
#include "routecast/io/npy.hpp"
#include "routecast/io/predictor_file.hpp"
#include "routecast/io/selector_file.hpp"
#include "routecast/learn/kernel_machine.hpp"
#include "routecast/learn/network.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

/// These readers take a path.
class scratch_file {
 public:
  explicit scratch_file(std::string_view bytes = {}) { std::ofstream(path, std::ios::binary) << bytes; }
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;
  ~scratch_file() { std::filesystem::remove(path); }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("routecast-fuzz-" + std::to_string(std::random_device{}()));
};

const rc::features route_features{rc::greedy_length{}, rc::request_count{}};

template <class Model>
bool use_model(const rc::model_file& file, const std::string& name) {
  const auto model = attempt([&] { return file.get<Model>(name); });
  if (!model) return false;
  std::array<double, 3> predictions{};
  std::vector<double> rows(predictions.size() * file.features().size());
  for (double next = -1; double& value : rows) value = next += 0.5;
  rc::predict(*model, rows, predictions);
  (*model)(std::span(rows).first(file.features().size()));
  return true;
}

bool use_predictor(const std::filesystem::path& path) {
  const auto predictor = attempt([&] { return rc::load_predictor<rc::network>(path, route_features); });
  if (!predictor) return false;
  const std::vector<rc::ride<rc::point>> set{{{0, 0}, {3, 4}}, {{1, 1}, {5, 2}}, {{2, 7}, {0, 1}}};
  const rc::cost_estimate estimate = predictor->learned(set, rc::euclidean{});
  expect(estimate.lower <= estimate.cost && estimate.cost <= estimate.upper,
         "an estimate is in its interval");
  return true;
}

bool use_rates(const std::filesystem::path& path) {
  const auto rates = attempt([&] { return rc::read_rates(path); });
  if (!rates) return false;
  rc::random_engine random(1);
  const std::size_t move = rc::rate_selector(*rates).draw_move({{7, 0, 3, 7, 7}}, random);
  expect(move < rates->moves(), "a selector draws one of its moves");
  return true;
}

/// A version-2 input is a file without its checksum, or hardly a mutation would get past that first test.
bool run_model(std::string_view input) {
  std::string bytes(input);
  if (bytes.starts_with("routecast-model 2\n")) rc::detail::append_crc32(bytes);
  const scratch_file scratch(bytes);
  const auto file = attempt([&] { return rc::model_file::read_any(scratch.path); });
  if (!file) return false;
  const std::array loaded{use_predictor(scratch.path), use_rates(scratch.path),
                          attempt([&] { return rc::load_lookahead(scratch.path); }).has_value(),
                          attempt([&] { return rc::read_selector(scratch.path, {"a", "b"}); }).has_value()};
  bool used = std::ranges::count(loaded, true) > 0;
  for (const auto& [name, kind] : file->kinds()) {
    used |= use_model<rc::network>(*file, name) || use_model<rc::double_network>(*file, name) ||
            use_model<rc::forest>(*file, name) || use_model<rc::kernel_machine>(*file, name);
  }
  return used;
}

std::vector<std::string> model_seeds() {
  const rc::scaler scaling{{0, 0}, {1, 1}};
  const rc::network network{scaling, {3}, std::vector(13, 0.5F)};
  const rc::forest forest{2, {0, 3}, {1U << rc::tree_feature_bits | 1U, 0, 0, 0}, {0.5, 1, 2, 3}};
  const scratch_file scratch;
  std::vector<std::string> seeds;
  const auto add = [&](auto write, const auto&... what) {
    write(scratch.path, what...);
    const std::string bytes = rc::read_file(scratch.path);
    seeds.push_back(bytes.substr(0, bytes.size() - sizeof(std::uint32_t)));
  };
  const auto save = [](const auto& path, const auto& model) { rc::save_model(path, model, {"a", "b"}); };
  add(save, network);
  add(save, rc::double_network{scaling, {1, 2}, std::vector(10, 0.5), rc::activation::tanh});
  add(save, forest);
  add(save, rc::kernel_machine{scaling, std::vector(16, 0.25), std::vector(8, 1.0)});
  add([&](const auto& path) { rc::write_selector(path, std::vector{forest, forest}, {"a", "b"}); });
  using predictor = rc::cost_predictor<std::remove_const_t<decltype(route_features)>, rc::network>;
  const auto save_predictor = [&](const auto& path, const rc::calibration<2>& limits) {
    rc::save_predictor(path, predictor{route_features, network, limits});
  };
  rc::calibration<2> limits{.anchored = 1, .most_requests = 9, .highest = {9, 9}};
  add(save_predictor, limits);
  limits.custom_labels = rc::label_calibration{.slopes = {1, 1, 1, 1}, .max_anchor_length = 99};
  add(save_predictor, limits);
  add(rc::write_rates, rc::rate_model{});
  add(rc::save_lookahead,
      rc::lookahead_model{.history = std::vector<rc::trip>(12, {"", 0, {45, 5}, {45.1, 5.1}, 2})});
  // A version-1 look-ahead model, which holds exact trips.
  rc::model_file::read_any(scratch.path)
      .set_numbers("trips", std::array{45.0, 5.0, 45.1, 5.1, 2.0})
      .write(scratch.path);
  std::string version_1 = rc::read_file(scratch.path);
  version_1[version_1.find('\n') - 1] = '1';
  seeds.push_back(version_1.substr(0, version_1.size() - sizeof(std::uint32_t)));
  return seeds;
}

template <std::size_t Rank>
bool use_array(const std::filesystem::path& path) {
  const auto array = attempt([&] { return rc::read_npy<Rank>(path); });
  if (!array) return false;
  const scratch_file again(rc::detail::format_npy(*array));
  const auto back = rc::read_npy<Rank>(again.path);
  expect(back.shape() == array->shape() &&
             (back.size() == 0 || std::memcmp(back.data(), array->data(), back.size() * sizeof(double)) == 0),
         "an array survives being written");
  return true;
}

bool run_npy(std::string_view input) {
  const scratch_file scratch(input);
  return use_array<1>(scratch.path) || use_array<2>(scratch.path);
}

std::vector<std::string> npy_seeds() {
  const std::string matrix = rc::detail::format_npy(xt::xtensor<double, 2>({2, 3}, 1.5));
  const auto with = [&](std::string_view from, std::string_view to, std::size_t shorter = 0) {
    return matrix.substr(0, matrix.size() - shorter).replace(matrix.find(from), from.size(), to);
  };
  return {matrix,
          with("False", "True "),
          with("(2, 3)", "(6L, )"),
          with("<f8", "<i8"),
          with("<f8", "<f4", 24),
          with("<f8", "<i4", 24)};
}

}  // namespace

std::vector<target> model_targets() {
  return {{"model", run_model, model_seeds, R"("scaler" "u8" null)"},
          {"npy", run_npy, npy_seeds, ">f8 |b1 1073741824"}};
}

}  // namespace fuzz
