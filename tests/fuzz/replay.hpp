#pragma once

#include "fuzz/target.hpp"
#include "routecast/core/random.hpp"
#include "support/test.hpp"

namespace fuzz {

/// Runs the targets without a fuzzer: on their seeds, and on some copies that are cut or have a byte changed.
inline void replay(const std::vector<target>& targets) {
  rc::random_engine random(1);
  for (const target& target : targets) {
    for (const std::string& seed : target.seeds()) {
      INFO(target.name << ": " << seed);
      CHECK(target.run(seed));
      for (int copy = 0; copy < 20; ++copy) {
        std::string damaged = seed;
        damaged[random.below(seed.size())] = seed[random.below(seed.size())];
        INFO(damaged);
        CHECK_NOTHROW(target.run(damaged));
        CHECK_NOTHROW(target.run(seed.substr(0, random.below(seed.size()))));
      }
    }
  }
}

}  // namespace fuzz
