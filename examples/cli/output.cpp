#include "output.hpp"

#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <optional>
#include <system_error>

#include "routecast/io/text_file.hpp"
#include "signals.hpp"

namespace cli {
namespace {

bool& get_failure_flag() {
  static bool has_failed = false;
  return has_failed;
}

/// Returns the path of a new file in `directory` that `write` has filled, or nothing if that fails.
std::optional<std::string> write_copy(const std::filesystem::path& directory,
                                      const std::function<void(const std::string&)>& write) {
  std::string path = (directory / "routecast-recovered-XXXXXX").string();
  const int descriptor = ::mkstemp(path.data());  // mode 0600, which `write_file` keeps
  if (descriptor < 0) return std::nullopt;
  ::close(descriptor);
  try {
    write(path);
    return path;
  } catch (const std::exception&) {
    ::unlink(path.c_str());
    return std::nullopt;
  }
}

std::string keep_copy(const std::function<void(const std::string&)>& write) {
  std::error_code ignored;
  for (const auto& directory :
       {std::filesystem::temp_directory_path(ignored), std::filesystem::current_path(ignored)}) {
    if (const auto path = write_copy(directory, write)) return "; written instead to " + *path;
  }
  return "; writing a copy to the temporary and current directories failed too";
}

}  // namespace

void print_diagnostic(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void report_interrupted_search() {
  if (is_interrupted()) print_diagnostic("routecast: interrupted; writing the best plan found so far\n");
}

void write_standard_output(std::string_view text) {
  constexpr std::chrono::seconds timeout_after_interrupt(3);
  std::fflush(stdout);
  try {
    while (!text.empty()) {
      if (!wait_until_ready(STDOUT_FILENO, POLLOUT, timeout_after_interrupt))
        routecast::detail::throw_system_error(ETIMEDOUT);
      // A pipe that is ready takes PIPE_BUF bytes without blocking.
      const std::string_view chunk = text.substr(0, PIPE_BUF);
      routecast::detail::write_all(STDOUT_FILENO, chunk);
      text.remove_prefix(chunk.size());
    }
  } catch (const std::system_error& error) {
    throw routecast::input_error("standard output cannot be written: {}",
                                 error.code() == std::errc::timed_out
                                     ? "interrupted while its reader was not reading"
                                     : error.code().message());
  }
}

bool write_output(const std::string& path, const std::function<void(const std::string&)>& write,
                  on_write_failure action) {
  const bool keeps_copy = action == on_write_failure::keep_copy;
  if (keeps_copy) defer_interrupts();
  try {
    write(path);
    return true;
  } catch (const std::exception& error) {
    get_failure_flag() = true;
    print_diagnostic(fmt::format("routecast: {}{}\n", error.what(), keeps_copy ? keep_copy(write) : ""));
    return false;
  }
}

bool write_output(const std::string& path, std::string_view text, on_write_failure action) {
  const auto write_text = [text](const std::string& destination) {
    destination.empty() ? write_standard_output(text) : routecast::write_file(destination, text);
  };
  return write_output(path, write_text, action);
}

bool has_output_failed() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return get_failure_flag();
  print_diagnostic("routecast: standard output cannot be written\n");
  return true;
}

}  // namespace cli
