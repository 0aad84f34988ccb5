#pragma once

#include <CLI/CLI.hpp>

namespace cli {

// Each adds subcommands, with their flags and actions.
void add_solve(CLI::App& app);
void add_check(CLI::App& app);
void add_simulate(CLI::App& app);
void add_dispatch(CLI::App& app);
void add_road_commands(CLI::App& app);
void add_generate(CLI::App& app);
void add_cost_commands(CLI::App& app);
void add_selector_commands(CLI::App& app);

}  // namespace cli
