#pragma once

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/io/limits.hpp"
#include "signals.hpp"

namespace cli {

/// Gives each line of standard input as soon as it ends, whether by LF, CRLF or CR.
class line_reader {
 public:
  /// Returns false at the end of the input or after an interrupt, which discards an unterminated line.
  /// A line longer than `max_event_bytes` is returned as soon as it exceeds that, and its rest is skipped.
  /// Throws `input_error` if reading fails, or if a line exceeds `max_line_bytes`.
  bool read_line(std::string& line) {
    line.clear();
    for (int next = 0; (next = read_byte()) != EOF;) {
      if (std::exchange(previous_byte_, next) == '\r' && next == '\n') continue;
      if (next == '\n' || next == '\r') {
        if (std::exchange(line_length_, 0) <= routecast::max_event_bytes) return !is_interrupted();
      } else if (++line_length_ <= routecast::max_event_bytes + 1) {
        line += static_cast<char>(next);
        if (line_length_ > routecast::max_event_bytes) return !is_interrupted();
      } else if (line_length_ > routecast::max_line_bytes) {
        throw routecast::limit_error(
            "standard input: a line is longer than the limit of {} MiB, so it is not events",
            routecast::max_line_bytes / routecast::mebibyte);
      }
    }
    return !line.empty() && !is_interrupted();
  }

 private:
  int read_byte() {
    while (position_ == size_) {
      if (is_at_end_ || !wait_until_ready(STDIN_FILENO, POLLIN, std::chrono::milliseconds(0))) return EOF;
      const ssize_t count = ::read(STDIN_FILENO, buffer_.data(), buffer_.size());
      if (count >= 0) {
        position_ = 0;
        size_ = static_cast<std::size_t>(count);
        is_at_end_ = count == 0;
      } else if (errno != EINTR && errno != EAGAIN) {
        throw routecast::input_error("standard input cannot be read: {}",
                                     std::generic_category().message(errno));
      }
    }
    return buffer_[position_++];
  }

  std::array<unsigned char, std::size_t{1} << 16U> buffer_{};
  std::size_t position_ = 0;
  std::size_t size_ = 0;
  bool is_at_end_ = false;
  int previous_byte_ = 0;
  std::size_t line_length_ = 0;
};

}  // namespace cli
