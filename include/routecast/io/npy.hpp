#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "routecast/core/error.hpp"
#include "routecast/io/format_ranges.hpp"
#include "routecast/io/lines.hpp"
#include "routecast/io/number.hpp"
#include "routecast/io/text_file.hpp"
#include "routecast/learn/dataset.hpp"

namespace routecast {

namespace detail {

/// Views of a .npy file's bytes. xtensor's own reader allocates whatever a header claims, reads outside a
/// damaged one, and accepts a file that is cut short.
struct npy_parts {
  std::string_view type{};
  bool fortran_order = false;
  std::vector<std::size_t> shape{};
  std::string_view data{};
};

/// The header is a Python dictionary, which is plain enough to be read as a list of words.
inline npy_parts read_npy_header(std::string_view header, const std::string& source) {
  using words = std::vector<std::string_view>;
  std::map<std::string_view, words> fields{{"descr", {}}, {"fortran_order", {}}, {"shape", {}}};
  words strays;
  for (words* values = &strays; const std::string_view word : words_of(header, "{}(),:'\" \n")) {
    if (const auto field = fields.find(word); field != fields.end()) {
      values = &field->second;
    } else {
      values->push_back(word);
    }
  }
  const words& order = fields["fortran_order"];
  if (!header.ends_with('\n') || !strays.empty() || (order != words{"True"} && order != words{"False"}))
    throw input_error("{}: has a damaged .npy header", source);
  if (fields["descr"].size() != 1) throw input_error("{}: is not a .npy array of plain numbers", source);
  npy_parts parts{fields["descr"][0], order[0] == "True"};
  for (std::string_view word : fields["shape"]) {
    if (word.ends_with('L')) word.remove_suffix(1);  // as Python 2 wrote it
    const double extent = parse_number(word).value_or(-1);
    if (extent < 0 || extent != std::floor(extent)) throw input_error("{}: has a damaged shape", source);
    if (extent > max_file_bytes)
      throw limit_error("{}: its shape is past the limit of {} MiB", source, max_file_bytes / mebibyte);
    parts.shape.push_back(static_cast<std::size_t>(extent));
  }
  return parts;
}

inline npy_parts parse_npy(std::string_view rest, const std::string& source) {
  const auto take = [&](std::size_t size) {
    if (size > rest.size()) throw input_error("{}: is cut short", source);
    rest.remove_prefix(size);
    return std::string_view(rest.data() - size, size);
  };
  if (!rest.starts_with("\x93NUMPY")) throw input_error("{}: is not a .npy file", source);
  const int version = take(8)[6];
  if (version < 1 || version > 3)
    throw input_error("{}: has .npy version {}; this build reads versions 1 to 3", source, version);
  std::uint32_t header_bytes = 0;
  const std::string_view length = take(version == 1 ? 2 : 4);
  std::memcpy(&header_bytes, length.data(), length.size());
  if (header_bytes > max_npy_header_bytes)
    throw limit_error("{}: its header is past the limit of {} bytes", source, max_npy_header_bytes);
  npy_parts parts = read_npy_header(take(header_bytes), source);
  parts.data = rest;
  return parts;
}

template <class Number, std::size_t Rank>
xt::xtensor<double, Rank> npy_numbers(const npy_parts& file, const std::string& source) {
  const std::size_t rows = file.shape.front(), columns = Rank == 2 ? file.shape.back() : 1;
  if (const std::size_t needed = rows * columns * sizeof(Number); file.data.size() != needed) {
    throw input_error("{}: {}: it has {} bytes of numbers, not {}", source,
                      file.data.size() < needed ? "is cut short" : "its size does not match its shape",
                      file.data.size(), needed);
  }
  typename xt::xtensor<double, Rank>::shape_type shape{rows};
  if constexpr (Rank == 2) shape[1] = columns;
  xt::xtensor<double, Rank> array(shape);
  for (std::size_t at = 0; at < array.size(); ++at) {
    const std::size_t from = file.fortran_order ? at % columns * rows + at / columns : at;
    Number number{};
    std::memcpy(&number, &file.data[from * sizeof(Number)], sizeof(Number));
    array.data()[at] = static_cast<double>(number);
  }
  return array;
}

/// Returns `array` as a version-1 .npy file. xtensor's own writer formats the shape in the global locale.
template <std::size_t Rank>
std::string format_npy(const xt::xtensor<double, Rank>& array) {
  static_assert(std::endian::native == std::endian::little, "the .npy type is written as '<f8'");
  constexpr std::string_view prefix("\x93NUMPY\1\0", 8);
  constexpr std::size_t length_bytes = 2, alignment = 64;
  std::string header = fmt::format("{{'descr': '<f8', 'fortran_order': {}, 'shape': ({}{}), }}",
                                   array.layout() == xt::layout_type::column_major ? "True" : "False",
                                   fmt::join(array.shape(), ", "), Rank == 1 ? "," : "");
  header.append(alignment - 1 - (prefix.size() + length_bytes + header.size()) % alignment, ' ') += '\n';
  std::string bytes(prefix);
  bytes += {static_cast<char>(header.size() & 0xFFU), static_cast<char>(header.size() >> 8U)};
  bytes += header;
  bytes.append(reinterpret_cast<const char*>(array.data()), array.size() * sizeof(double));
  return bytes;
}

}  // namespace detail

/// A NumPy vector or matrix of little-endian float64, float32, int64 or int32, in C or Fortran order.
template <std::size_t Rank>
  requires(Rank == 1 || Rank == 2)
xt::xtensor<double, Rank> read_npy(const std::filesystem::path& path) {
  const std::string source = path.string();
  const std::string bytes = read_file(path);
  const detail::npy_parts file = detail::parse_npy(bytes, source);
  if (file.shape.size() != Rank)
    throw input_error("{}: has {} dimensions, not {}", source, file.shape.size(), Rank);
  if (file.type == "<f8") return detail::npy_numbers<double, Rank>(file, source);
  if (file.type == "<f4") return detail::npy_numbers<float, Rank>(file, source);
  if (file.type == "<i8") return detail::npy_numbers<std::int64_t, Rank>(file, source);
  if (file.type == "<i4") return detail::npy_numbers<std::int32_t, Rank>(file, source);
  throw input_error("{}: holds '{:.20}'; save it with astype('<f8')", source, file.type);
}

template <std::size_t Rank>
void write_npy(const std::filesystem::path& path, const xt::xtensor<double, Rank>& array) {
  write_file(path, detail::format_npy(array));
}

/// A matrix of features and a vector of targets, as scikit-learn's `X` and `y`.
inline dataset read_dataset(const std::filesystem::path& features, const std::filesystem::path& targets) {
  dataset data{read_npy<2>(features), read_npy<1>(targets)};
  if (data.size() != data.targets.size()) {
    throw input_error("{} has {} rows, but {} has {}", features.string(), data.size(), targets.string(),
                      data.targets.size());
  }
  return data;
}

inline void write_dataset(const std::filesystem::path& features, const std::filesystem::path& targets,
                          const dataset& data) {
  write_npy(features, data.features);
  write_npy(targets, data.targets);
}

}  // namespace routecast
