// Writes results so that a failing output loses neither its own result nor the outputs after it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace cli {

/// Writes to standard error and ignores failure: a closed terminal must not end the work.
void print_diagnostic(std::string_view text);

/// If a signal has arrived, says on standard error that the plan is the best one found until then.
void report_interrupted_search();

/// Throws `input_error` on failure, or if the reader takes nothing for some seconds after an interrupt.
void write_standard_output(std::string_view text);

/// What happens to a result whose output fails.
enum class on_write_failure : std::uint8_t {
  keep_copy,  ///< it goes to a new private file in the temporary directory, or else the current one
  discard,    ///< for a result that is quick to compute again
};

/// Calls `write(path)`, and returns whether it succeeded. A failure is not thrown: it is reported on standard
/// error, with the path of the copy, and recorded for `has_output_failed`.
bool write_output(const std::string& path, const std::function<void(const std::string&)>& write,
                  on_write_failure action = on_write_failure::keep_copy);

/// The same for text. An empty `path` is standard output.
bool write_output(const std::string& path, std::string_view text,
                  on_write_failure action = on_write_failure::keep_copy);

/// Flushes standard output, and returns whether it or any `write_output` has failed. `main` calls it last.
bool has_output_failed();

}  // namespace cli
