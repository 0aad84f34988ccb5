// What the jobs of bench_features share. A job reads its inputs, and then times one feature on them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <type_traits>

#include "../support.hpp"
#include "routecast/io/problem_file.hpp"
#include "routecast/io/text_file.hpp"

namespace bench {

/// Each takes the words after its name, and returns seconds.
using job_list = std::map<std::string, std::function<double(const words&)>>;

job_list file_jobs();
job_list planning_jobs();
job_list dispatch_jobs();
job_list cost_jobs();
job_list learning_jobs();

// Compiled once, with the file jobs.
rc::problem_file parse_problem(const std::string& text);
rc::plan read_plan(const std::string& path, const rc::problem_file& file);

inline rc::problem_file read_problem(const std::string& path) { return parse_problem(rc::read_file(path)); }

/// The processor seconds that these calls take together.
inline double seconds_for(std::size_t calls, const auto& work) {
  const double start = processor_seconds();
  for (std::size_t call = 0; call < calls; ++call) {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      asm volatile("" : : : "memory");
    } else {
      const auto result = work();
      asm volatile("" : : "r"(&result) : "memory");  // so that the optimiser must produce it
    }
  }
  return processor_seconds() - start;
}

/// The processor seconds of one call: the mean of a batch that is long enough for the clock.
inline double seconds_each(const auto& work) {
  for (std::size_t calls = 1;; calls *= 4) {
    if (const double spent = seconds_for(calls, work); spent > 0.002)
      return spent / static_cast<double>(calls);
  }
}

}  // namespace bench
