// Times one feature through the headers, and prints its seconds. `make bench` runs it on every feature.
#include "job.hpp"

int main(int argc, char** argv) {
  return bench::run_program(argc, argv, [](const bench::words& given) {
    for (const bench::job_list& jobs : {bench::file_jobs(), bench::planning_jobs(), bench::dispatch_jobs(),
                                        bench::cost_jobs(), bench::learning_jobs()}) {
      if (!given.empty() && jobs.contains(given[0]))
        return fmt::print("{}\n", jobs.at(given[0])({given.begin() + 1, given.end()}));
    }
    throw rc::input_error("there is no such job; run this through `make bench`");
  });
}
