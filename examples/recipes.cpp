// Runs the recipes of docs/recipes.md, and checks that each has its effect.
#include <cstdio>
#include <exception>

#include "recipes/dispatch_parts.hpp"
#include "recipes/learning_parts.hpp"
#include "recipes/search_parts.hpp"

int main() try {
  recipes::search_with_own_parts();
  recipes::cross_with_own_crossover();
  recipes::dispatch_with_own_policies();
  recipes::pool_with_own_parts();
  recipes::fit_with_own_learner();
  recipes::estimate_with_own_oracle();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
