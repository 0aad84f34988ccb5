#include "routecast/io/lp_file.hpp"

#include <cstdlib>
#include <sstream>

#include "problems.hpp"
#include "routecast/io/text_file.hpp"

namespace {

bool run_quietly(const std::string& command, const test::temporary_directory& directory) {
  // NOLINTNEXTLINE(bugprone-command-processor): the test builds the whole command
  return std::system(fmt::format("{} > \"{}\" 2>&1", command, (directory / "log").string()).c_str()) == 0;
}

/// From the line `s mip ROWS COLUMNS STATUS OBJECTIVE` of GLPK's solution file.
double glpk_optimum(const std::string& program, const test::temporary_directory& directory) {
  REQUIRE(
      run_quietly(fmt::format(R"(glpsol --lp "{}" -w "{}")", directory.write("program.lp", program).string(),
                              (directory / "solution").string()),
                  directory));
  const std::string solution = rc::read_file(directory / "solution");
  std::istringstream line(solution.substr(solution.find("s mip")).substr(5));
  std::size_t size = 0;
  char status = 0;
  double objective = 0;
  line >> size >> size >> status >> objective;
  REQUIRE((line && (status == 'o' || status == 'n')));  // optimal, or proven infeasible
  return status == 'o' ? objective : rc::infinity;
}

}  // namespace

TEST_CASE("GLPK's optimum of each integer program is the exact solver's", "[glpsol]") {
  const test::temporary_directory directory;
  REQUIRE(run_quietly("glpsol --version", directory));
  rc::random_engine random(16);
  for (std::size_t trial = 0; trial < 16; ++trial) {
    const test::matrix_problem problem(1 + trial % 4, 0, trial < 8 ? 0 : 0.3, random);
    CHECK(glpk_optimum(rc::route_as_lp(problem.requests, problem.times, problem.ends), directory) ==
          Approx(rc::exact_route(problem.requests, problem.times, problem.terms()).cost));
    std::vector<std::size_t> places(2 * problem.requests.size() - trial % 2);
    std::iota(places.begin(), places.end(), std::size_t{0});
    CHECK(glpk_optimum(rc::path_as_lp(places, problem.times, problem.ends), directory) ==
          Approx(rc::exact_path(places, problem.times, problem.ends).cost));
  }
}
