#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

#include "routecast/core/error.hpp"
#include "routecast/io/limits.hpp"
#include "routecast/io/replacement_file.hpp"

namespace routecast {

/// The bytes of a file or pipe.
inline std::string read_file(const std::filesystem::path& path) {
  std::error_code unknown_size;
  if (std::filesystem::is_directory(path, unknown_size)) throw input_error("{}: is a folder", path.string());
  std::ifstream file(path, std::ios::binary);
  const auto unreadable = [&] {
    return input_error("{}: cannot be read: {}", path.string(), std::generic_category().message(errno));
  };
  if (!file) throw unreadable();
  const auto size = std::filesystem::file_size(path, unknown_size);
  const std::size_t most = unknown_size ? max_stream_bytes : max_file_bytes;
  const auto refuse_past_limit = [&](std::size_t bytes) {
    if (bytes <= most) return;
    throw limit_error("{}: is larger than the limit of {} MiB{}", path.string(), most / mebibyte,
                      unknown_size ? " for a pipe or device; a file may be larger" : "");
  };
  try {
    std::string bytes;
    if (!unknown_size) {
      refuse_past_limit(size);
      bytes.reserve(size);
    }
    std::string block(std::size_t{1} << 16U, '\0');
    while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
      const auto count = static_cast<std::size_t>(file.gcount());
      refuse_past_limit(bytes.size() + count);
      if (bytes.size() > mebibyte && unknown_size) bytes.reserve(most);  // spares copying it as it grows
      bytes.append(block, 0, count);
    }
    if (file.bad()) throw unreadable();
    return bytes;
  } catch (const std::bad_alloc&) {
    throw limit_error("{}: does not fit in the memory that is free", path.string());
  }
}

/// Permissions for a new file. The umask applies to both.
inline constexpr auto default_file_permissions = static_cast<std::filesystem::perms>(0666);
inline constexpr auto private_file_permissions = static_cast<std::filesystem::perms>(0600);

namespace detail {

/// Calls `action(target)` with the target of `path`, and converts a system error to an `input_error`.
template <class Action>
void use_output(const std::filesystem::path& path, const Action& action) {
  try {
    action(resolve_output(path));
  } catch (const std::system_error& error) {
    throw input_error("{}: cannot be written: {}", path.string(), error.code().message());
  }
}

inline void append_to_target(const output_target& target, std::string_view bytes) {
  const auto write_and_sync = [&](int descriptor) {
    write_all(descriptor, bytes);
    sync_to_disk(descriptor);
  };
  if (target.kind == output_kind::descriptor) {
    if (target.descriptor == STDOUT_FILENO) std::fflush(stdout);  // keeps earlier output before `bytes`
    return write_and_sync(target.descriptor);
  }
  write_and_sync(
      file_descriptor(::open(target.path.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC)).get());
}

inline void require_appendable(const output_target& target) {
  const mode_t mode = target.status ? target.status->st_mode : 0;
  // A device such as /dev/full reports its error for a write of no bytes too.
  const auto probe = [&](int descriptor) {
    if ((check_system_call(::fcntl(descriptor, F_GETFL)) & O_ACCMODE) == O_RDONLY) throw_system_error(EBADF);
    if (S_ISCHR(mode) && ::write(descriptor, "", 0) < 0) throw_system_error(errno);
  };
  if (target.kind == output_kind::descriptor) {
    probe(target.descriptor);
  } else if (S_ISFIFO(mode)) {
    // Opening and closing it would give its reader an end of file.
    check_system_call(::faccessat(AT_FDCWD, target.path.c_str(), W_OK, AT_EACCESS));
  } else {
    probe(file_descriptor(::open(target.path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)).get());
  }
}

}  // namespace detail

/// Replaces a file atomically and syncs it and its directory to disk, so that a failure, a kill or a power
/// loss leaves either the old contents or the new. An existing file keeps its permissions, a write-protected
/// one is refused, and symbolic links are followed.
///
/// Devices, pipes and open descriptors (/dev/stdout, /dev/fd/N) are written in place, and never truncated.
/// Throws `input_error` on failure.
inline void write_file(const std::filesystem::path& path, std::string_view bytes,
                       std::filesystem::perms new_file_permissions = default_file_permissions) {
  detail::use_output(path, [&](const detail::output_target& target) {
    if (target.kind != detail::output_kind::regular_file) return detail::append_to_target(target, bytes);
    detail::replacement_file file(target, new_file_permissions);
    file.write(bytes);
    file.commit();
  });
}

/// Appends to an existing file and syncs it to disk. Throws `input_error` on failure.
inline void append_file(const std::filesystem::path& path, std::string_view bytes) {
  detail::use_output(path,
                     [&](const detail::output_target& target) { detail::append_to_target(target, bytes); });
}

/// Throws the `input_error` that `write_file(path, ...)` would throw now, without changing `path`.
inline void require_writable(const std::filesystem::path& path) {
  detail::use_output(path, [](const detail::output_target& target) {
    if (target.kind != detail::output_kind::regular_file) return detail::require_appendable(target);
    const detail::replacement_file file(target, private_file_permissions);
    file.require_replaceable();
    file.write("\n");  // fails on a full disk or an exhausted quota
  });
}

}  // namespace routecast
