// Resolves an output path to the file, device or descriptor that it names.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "routecast/io/file_descriptor.hpp"

namespace routecast::detail {

enum class output_kind : std::uint8_t {
  regular_file,  ///< replaced atomically; it need not exist yet
  descriptor,    ///< an open descriptor of this process, written at its current offset
  special_file,  ///< a device, a FIFO or a descriptor of another process, opened for appending
};

struct output_target {
  output_kind kind = output_kind::regular_file;
  std::filesystem::path path{};         ///< for a regular file, the last component is not a symbolic link
  std::optional<struct stat> status{};  ///< empty if the file does not exist
  int descriptor = -1;                  ///< for `output_kind::descriptor`
};

inline std::filesystem::path get_parent_directory(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Returns the kind of `path` if it is an entry of /dev/fd, /proc/PID/fd or /proc/PID/task/TID/fd.
inline std::optional<output_kind> classify_descriptor_path(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path directory = fs::canonical(get_parent_directory(path), ignored);
  if (directory == "/dev/fd") return output_kind::descriptor;
  if (directory.filename() != "fd" || !directory.native().starts_with("/proc/")) return std::nullopt;
  const bool is_own = directory.native().starts_with(fs::canonical("/proc/self").native() + '/');
  return is_own ? output_kind::descriptor : output_kind::special_file;
}

/// Follows symbolic links one at a time, because resolving /dev/stdout fully gives the file that the shell
/// opened, which must not be replaced. Throws `std::system_error` if `path` cannot name an output.
inline output_target resolve_output(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  output_target target{.path = path};
  if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) throw_system_error(EISDIR);
    if (!S_ISREG(status.st_mode)) target.kind = output_kind::special_file;
    target.status = status;
  } else if (errno != ENOENT) {
    throw_system_error(errno);
  }
  constexpr int max_link_count = 40;
  for (int link_count = 0; link_count <= max_link_count; ++link_count) {
    if (!target.path.has_filename()) throw_system_error(ENOENT);
    if (const auto kind = classify_descriptor_path(target.path)) {
      if (!target.status) throw_system_error(EBADF);
      const std::string name = target.path.filename().string();
      std::from_chars(name.data(), name.data() + name.size(), target.descriptor);
      target.kind = *kind;
      return target;
    }
    if (!fs::is_symlink(target.path)) return target;
    target.path = target.path.parent_path() / fs::read_symlink(target.path);
  }
  throw_system_error(ELOOP);
}

}  // namespace routecast::detail
