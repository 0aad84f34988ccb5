// The routecast tool: a thin shell over the headers.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "commands.hpp"
#include "integer_options.hpp"
#include "output.hpp"
#include "signals.hpp"

namespace {

constexpr int bad_input = 2;

int run(int argc, char** argv) {
  CLI::App app("Plans, checks and dispatches pickup-and-delivery and dial-a-ride fleets.", "routecast");
  app.set_version_flag("--version", ROUTECAST_VERSION);
  app.require_subcommand(1);
  cli::add_solve(app);
  cli::add_check(app);
  cli::add_simulate(app);
  cli::add_dispatch(app);
  cli::add_road_commands(app);
  cli::add_generate(app);
  cli::add_cost_commands(app);
  cli::add_selector_commands(app);
  cli::require_decimal_integers(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& verdict) {
    return verdict.get_exit_code();
  } catch (const CLI::ParseError& usage) {
    return app.exit(usage) == 0 ? 0 : bad_input;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    cli::prepare_standard_streams();
    const int status = run(argc, argv);
    return cli::has_output_failed() ? bad_input : status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "routecast: %s\n", error.what());
    return bad_input;
  }
}
