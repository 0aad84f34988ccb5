// Catch2 in either major version, and the helpers that every test directory uses.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

namespace test {

/// Matches an exception message that contains `text`.
inline auto contains_substring(const std::string& text) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

/// A path in the shared data, for tests tagged [shared]. Without that data CTest skips them.
inline std::filesystem::path shared(const std::filesystem::path& relative) {
  const std::filesystem::path root = ROUTECAST_SHARED_DIR;
  if (!std::filesystem::exists(root / "data")) FAIL("there is no shared data at " ROUTECAST_SHARED_DIR);
  return root / relative;
}

/// A directory that is deleted with its contents.
class temporary_directory {
 public:
  temporary_directory() { std::filesystem::create_directories(path_); }
  temporary_directory(const temporary_directory&) = delete;
  temporary_directory& operator=(const temporary_directory&) = delete;
  ~temporary_directory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view contents) const {
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("routecast-" + std::to_string(std::random_device{}()));
};

}  // namespace test
