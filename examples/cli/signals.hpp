// Turns SIGINT, SIGTERM and SIGHUP into a stop request, so that a command can still write its result.
#pragma once

#include <chrono>
#include <stop_token>

namespace cli {

/// Makes a write to a closed pipe or past the file size limit fail with an error code instead of a signal,
/// and keeps a closed standard descriptor from being reused for a file. `main` calls it first.
void prepare_standard_streams();

/// Starts deferring the three signals, if it has not yet, and returns the token that the first one stops.
/// Until then they end the process. One that arrives a second or more after the first ends it too, and one
/// that was ignored at startup (nohup) stays ignored. No other thread may be running at the first call.
std::stop_token defer_interrupts();

/// Whether a deferred signal has arrived.
bool is_interrupted();

/// Blocks until `poll` reports `events`, an error or a hangup on `descriptor`, and returns true.
/// After a deferred signal it waits at most `timeout_after_interrupt`, and then returns false.
bool wait_until_ready(int descriptor, short events, std::chrono::milliseconds timeout_after_interrupt);

}  // namespace cli
