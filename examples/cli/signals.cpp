#include "signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "routecast/io/file_descriptor.hpp"

namespace cli {
namespace {

struct interrupt_state {
  std::stop_source source;
  int wake_descriptor = -1;  ///< the read end of a pipe that is closed at the first signal; -1 until deferred
};

interrupt_state& get_interrupt_state() {
  static interrupt_state state;
  return state;
}

/// Runs on its own thread, because `request_stop` is not async-signal-safe.
void wait_for_signals(const sigset_t& signals, std::stop_source& source, int wake_pipe_write_end) {
  int number = 0;
  ::sigwait(&signals, &number);
  source.request_stop();
  ::close(wake_pipe_write_end);
  // timeout(1) and a closing terminal each deliver two signals for one request.
  const auto duplicates_until = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  do {
    ::sigwait(&signals, &number);
  } while (std::chrono::steady_clock::now() < duplicates_until);
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

}  // namespace

void prepare_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` returns the lowest free descriptor. Read-only, it still fails every write.
    if (::fcntl(descriptor, F_GETFD) < 0) routecast::detail::check_system_call(::open("/dev/null", O_RDONLY));
  }
}

std::stop_token defer_interrupts() {
  interrupt_state& state = get_interrupt_state();
  if (state.wake_descriptor >= 0) return state.source.get_token();
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  std::array<int, 2> wake_pipe{};
  routecast::detail::check_system_call(::pipe(wake_pipe.data()));
  state.wake_descriptor = wake_pipe[0];
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);  // every later thread inherits the mask
  std::thread([signals, source = state.source, write_end = wake_pipe[1]]() mutable {
    wait_for_signals(signals, source, write_end);
  }).detach();
  return state.source.get_token();
}

bool is_interrupted() { return get_interrupt_state().source.stop_requested(); }

bool wait_until_ready(int descriptor, short events, std::chrono::milliseconds timeout_after_interrupt) {
  std::array<pollfd, 2> requests{
      {{descriptor, events, 0}, {get_interrupt_state().wake_descriptor, POLLIN, 0}}};
  const auto poll_requests = [&](nfds_t count, int timeout) {
    while (::poll(requests.data(), count, timeout) < 0) {
      if (errno != EINTR) routecast::detail::throw_system_error(errno);
    }
    return requests[0].revents != 0;
  };
  return poll_requests(2, -1) || poll_requests(1, static_cast<int>(timeout_after_interrupt.count()));
}

}  // namespace cli
