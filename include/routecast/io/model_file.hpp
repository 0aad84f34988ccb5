#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/crc32.hpp"
#include "routecast/io/json_input.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/learn/regressor.hpp"

namespace routecast {

/// Named models over one list of features, and named lists of the caller's own numbers.
///
/// On disk: a line with the format's version, a line of JSON that lists the arrays, their bytes, and the
/// CRC-32 of all that. Version 1, which has no checksum, is read but not written.
class model_file {
  static_assert(std::endian::native == std::endian::little, "model files hold little-endian numbers");

 public:
  explicit model_file(std::vector<std::string> features) : features_(std::move(features)) {}

  /// Refuses a file unless it was made for exactly these features, in this order.
  static model_file read(const std::filesystem::path& path, const std::vector<std::string>& features) {
    model_file file = read_any(path);
    if (file.features_ != features) {
      throw input_error("{}: was fitted to the features [{:.1000}], not [{:.1000}]", path.string(),
                        fmt::to_string(fmt::join(file.features_, ", ")),
                        fmt::to_string(fmt::join(features, ", ")));
    }
    return file;
  }

  /// For a caller that takes its features from the file.
  static model_file read_any(const std::filesystem::path& path) {
    model_file file({});
    file.source_ = path.string();
    file.parse(read_file(path));
    return file;
  }

  void write(const std::filesystem::path& path) const {
    nlohmann::json index{{"features", features_}, {"models", kinds_}, {"arrays", nlohmann::json::array()}};
    for (const auto& [name, array] : arrays_) {
      index["arrays"].push_back({{"name", name}, {"type", array.type}, {"bytes", array.bytes.size()}});
    }
    std::string bytes;
    try {
      bytes = fmt::format("{}{}\n{}\n", signature, version, index.dump());
    } catch (const nlohmann::json::exception& error) {
      throw input_error("{}: a name is not UTF-8: {}", path.string(), error.what());
    }
    for (const auto& [name, array] : arrays_) bytes += array.bytes;
    detail::append_crc32(bytes);
    if (bytes.size() > max_file_bytes)
      throw limit_error("{}: would pass the limit of {} MiB", path.string(), max_file_bytes / mebibyte);
    write_file(path, bytes);
  }

  const std::vector<std::string>& features() const { return features_; }

  /// Each model's name, and the name of its type.
  const std::map<std::string, std::string>& kinds() const { return kinds_; }

  template <Storable Model>
  model_file& add(const std::string& name, const Model& model) {
    check(name, model);
    if (!kinds_.emplace(name, Model::kind).second) throw input_error("there are two models named '{}'", name);
    store("models/" + name, model);
    return *this;
  }

  template <Storable Model>
  Model get(const std::string& name = "model") const {
    const auto found = kinds_.find(name);
    if (found == kinds_.end()) throw input_error("{}: has no model named '{}'", source_, name);
    if (found->second != Model::kind) {
      throw input_error("{}: '{}' is a {}, not a {}", source_, name, found->second, Model::kind);
    }
    Model model;
    load("models/" + name, model);
    check(name, model);
    return model;
  }

  model_file& set_numbers(const std::string& name, std::span<const double> numbers) {
    store("numbers/" + name, numbers);
    return *this;
  }

  bool has_numbers(const std::string& name) const { return arrays_.contains("numbers/" + name); }

  std::vector<double> numbers(const std::string& name) const {
    std::vector<double> numbers;
    load("numbers/" + name, numbers);
    return numbers;
  }

 private:
  static constexpr std::string_view signature = "routecast-model ";
  static constexpr std::string_view version = "2";

  struct stored_array {
    std::string type;
    std::string bytes;
  };

  /// As NumPy names it, such as `f8`.
  template <class Number>
  static std::string type_name() {
    return fmt::format("{}{}", std::is_floating_point_v<Number> ? 'f' : 'u', sizeof(Number));
  }

  void check(const std::string& name, const auto& model) const {
    if (!model.well_formed()) throw input_error("{}: the model '{}' is malformed", source_, name);
    if (model.inputs() != features_.size()) {
      throw input_error("{}: names {} features, but '{}' takes {}", source_, features_.size(), name,
                        model.inputs());
    }
  }

  template <class Field>
  void store(const std::string& name, const Field& field) {
    if constexpr (Storable<Field>) {
      Field::fields(field, [&](const char* part, const auto& member) { store(name + '/' + part, member); });
    } else if constexpr (std::is_scalar_v<Field>) {
      store(name, std::span(&field, 1));
    } else {
      const auto bytes = std::as_bytes(std::span(field));
      arrays_[name] = {type_name<typename Field::value_type>(),
                       {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
    }
  }

  template <class Field>
  void load(const std::string& name, Field& field) const {
    if constexpr (Storable<Field>) {
      Field::fields(field, [&](const char* part, auto& member) { load(name + '/' + part, member); });
    } else if constexpr (std::is_scalar_v<Field>) {
      std::vector<Field> single;
      load(name, single);
      if (single.size() != 1) throw input_error("{}: {} is not a single number", source_, name);
      field = single[0];
    } else {
      using number = typename Field::value_type;
      const auto found = arrays_.find(name);
      if (found == arrays_.end()) throw input_error("{}: has no {}", source_, name);
      const auto& [type, bytes] = found->second;
      if (type != type_name<number>() || bytes.size() % sizeof(number) != 0) {
        throw input_error("{}: {} is not an array of {}", source_, name, type_name<number>());
      }
      field.resize(bytes.size() / sizeof(number));
      if (!bytes.empty()) std::memcpy(field.data(), bytes.data(), bytes.size());
    }
  }

  void parse(std::string_view bytes) {
    std::string_view rest = bytes;
    const auto take = [&](std::size_t size) {
      if (size > rest.size()) throw input_error("{}: is cut short", source_);
      rest.remove_prefix(size);
      return std::string_view(rest.data() - size, size);
    };
    const auto take_line = [&] {
      const std::string_view line = take(rest.find('\n'));
      take(1);
      return line;
    };
    if (!rest.starts_with(signature)) throw input_error("{}: is not a routecast model file", source_);
    const std::string_view found = take_line().substr(signature.size());
    if (found.ends_with('\r')) {
      throw input_error("{}: is a binary file whose line endings have been converted", source_);
    }
    // A version-2 file whose version is corrupted to 1 fails below, since its checksum follows the last
    // array.
    if (found == version) {
      if (rest.size() < sizeof(std::uint32_t) || !detail::has_valid_crc32(bytes))
        throw input_error("{}: is corrupt or cut short: its CRC-32 checksum does not match", source_);
      rest.remove_suffix(sizeof(std::uint32_t));
    } else if (found != "1") {
      throw input_error("{}: has format version {:.20}; this build reads versions 1 and {}", source_, found,
                        version);
    }
    const std::string index_source = source_ + ": its index";
    const nlohmann::json parsed = parse_json(take_line(), index_source);
    const json_input index(parsed, index_source);
    for (const json_input& feature : index["features"].items()) features_.push_back(feature.text());
    const json_input models = index["models"];
    if (!models.value().is_object()) models.fail("must be an object");
    for (const auto& model : models.value().items()) kinds_[model.key()] = models[model.key()].text();
    for (const json_input& array : index["arrays"].items()) {
      stored_array stored{array["type"].text(), std::string(take(array["bytes"].whole(max_file_bytes)))};
      if (!arrays_.emplace(array["name"].text(), std::move(stored)).second)
        array["name"].fail("is given twice");
    }
    if (!rest.empty()) throw input_error("{}: has {} bytes after its last array", source_, rest.size());
  }

  std::string source_ = "model file";
  std::vector<std::string> features_;
  std::map<std::string, std::string> kinds_;
  std::map<std::string, stored_array> arrays_;
};

/// Writes a file of one model, named "model".
template <Storable Model>
void save_model(const std::filesystem::path& path, const Model& model, std::vector<std::string> features) {
  model_file(std::move(features)).add("model", model).write(path);
}

template <Storable Model>
Model load_model(const std::filesystem::path& path, const std::vector<std::string>& features) {
  return model_file::read(path, features).get<Model>();
}

}  // namespace routecast
