// POSIX file descriptors, for the guarantees that iostreams lack: creation modes, fsync and error codes.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <string_view>
#include <system_error>

namespace routecast::detail {

[[noreturn]] inline void throw_system_error(int code) {
  throw std::system_error(code, std::generic_category());
}

/// Returns the result of a system call, or throws `std::system_error` for `errno` if it is negative.
inline int check_system_call(int result) {
  if (result < 0) throw_system_error(errno);
  return result;
}

/// Owns the result of `open` or `openat`. The constructor throws if that call failed.
class file_descriptor {
 public:
  explicit file_descriptor(int open_result) : value_(check_system_call(open_result)) {}
  file_descriptor(const file_descriptor&) = delete;
  file_descriptor& operator=(const file_descriptor&) = delete;
  ~file_descriptor() { ::close(value_); }

  int get() const { return value_; }

 private:
  int value_;
};

/// Writes all of `bytes`, also to a non-blocking descriptor.
inline void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd request{descriptor, POLLOUT, 0};
      ::poll(&request, 1, -1);
    } else if (errno != EINTR) {
      throw_system_error(errno);
    }
  }
}

/// Calls `fsync`. Pipes, terminals and some file systems do not support it, which is not an error.
inline void sync_to_disk(int descriptor) {
  if (::fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP && errno != EROFS)
    throw_system_error(errno);
}

}  // namespace routecast::detail
