"""The installed package and the subproject, as a user meets them. test_routes.py has the slower checks."""

import os
import re
import shlex
import shutil
import unittest
from unittest import mock

from projects import ANSWERS, BUILD, CACHE, ROOT, ProjectTest

SUBPROJECT = f'add_subdirectory("{ROOT}" routecast)'
INSTALLED = "find_package(routecast 0.1 REQUIRED)"
OTHER_PACKAGES = ("Eigen3", "xsimd", "xtl", "xtensor", "nlohmann_json", "pegtl")
ONLY_FMT = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in OTHER_PACKAGES]
NO_PACKAGES = [*ONLY_FMT, "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"]
FMT_FLAGS = {"-DROUTECAST_LINKS_FMT", "-DFMT_SHARED"}
needs_installed_packages = unittest.skipIf(any(BUILD.glob("_deps/*-src")), "this build downloaded packages")


class Consumer(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        # A download finds only the repositories that a test puts in `mirror`.
        hosts = "".join(f"insteadOf = https://{host}/\n" for host in ("github.com", "gitlab.com"))
        settings = self.write("gitconfig", f'[url "file://{self.scratch}/mirror/"]\n{hosts}')
        environment = mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=str(settings), GIT_ALLOW_PROTOCOL="file")
        environment.start()
        self.addCleanup(environment.stop)

    def project(self, *lines: str, links: str, program: str = "int main() {}\n") -> None:
        self.write("source/app.cpp", program)
        start = ["cmake_minimum_required(VERSION 4.4)", "project(app CXX)"]
        end = ["add_executable(app app.cpp)", f"target_link_libraries(app PRIVATE {links})"]
        self.write("source/CMakeLists.txt", "\n".join([*start, *lines, *end, ""]))

    def flags(self) -> set[str]:
        """Those of the project's only compile command, but for include directories and the C++20 flag."""
        (command,) = self.commands()
        words = shlex.split(command)
        return {
            word
            for word in words
            if word[0] == "-" and not re.match(r"-(I|isystem|o$|c$|pthread|std=gnu\+\+20|-gcc)", word)
        }

    def test_a_moved_installation_solves_dispatches_and_predicts(self) -> None:
        prefix = self.install()
        for file in prefix.rglob("*.cmake"):
            for path in (str(ROOT), str(self.scratch), CACHE.get("fmt_DIR", str(BUILD))):
                self.assertNotIn(path, file.read_text(), file)
        self.copy_consumer()
        self.configure(f"-Droutecast_ROOT={prefix}")
        self.assertEqual(self.build_and_run("consumer"), ANSWERS)
        self.assert_tool_works(prefix / "bin/routecast")

    def test_the_precompiled_target_spares_a_program_the_search(self) -> None:
        program = (ROOT / "examples/solve_in_ten_lines.cpp").read_text()
        self.project(INSTALLED, links="routecast::precompiled", program=program)
        self.configure(f"-Droutecast_ROOT={self.install()}")
        self.assertIn("dropoff", self.build_and_run("app"))
        (own_object,) = self.build.rglob("app.cpp.o")
        self.assertNotIn(b"insertion_finder", own_object.read_bytes())

    @needs_installed_packages
    def test_a_subproject_builds_installs_and_leaks_nothing(self) -> None:
        self.project("enable_testing()", SUBPROJECT, links="routecast::routecast")
        self.configure()
        self.assertLessEqual(self.flags(), FMT_FLAGS)
        self.assertIn("Total Tests: 0", self.call("ctest", "--test-dir", self.build, "-N"))
        self.call("cmake", "--install", self.build, "--prefix", "installed")
        self.assertFalse((self.scratch / "installed").exists())

    @needs_installed_packages
    def test_packages_that_the_project_already_has_are_used(self) -> None:
        own = [
            f"add_library({name} INTERFACE IMPORTED)\ntarget_compile_definitions({name} INTERFACE {mark})"
            for name, mark in (("fmt::fmt", "OWN_FMT"), ("Eigen3::Eigen", "OWN_EIGEN"))
        ]
        prefix = self.install()
        for route in (SUBPROJECT, INSTALLED):
            self.project(*own, route, links="routecast::learn")
            self.configure(f"-Droutecast_ROOT={prefix}")
            self.assertEqual(self.flags(), {"-DOWN_FMT", "-DOWN_EIGEN", "-DROUTECAST_LINKS_FMT"})

    @needs_installed_packages
    def test_routing_needs_no_other_package_and_no_network(self) -> None:
        prefix = self.install()
        for route in (SUBPROJECT, INSTALLED):
            self.project(route, links="routecast::routing")
            self.configure(f"-Droutecast_ROOT={prefix}", *ONLY_FMT)
            self.build_and_run("app")
        for asking in (INSTALLED, "find_package(routecast REQUIRED COMPONENTS learn)"):
            self.project(asking, links="routecast::learn")
            self.assertIn("Eigen3", self.configure(succeeds=False))

    def add_mirror(self, repository: str, tag: str, header: str) -> None:
        self.write(f"mirror/{repository}/include/{header}", "")
        self.commit(self.scratch / "mirror" / repository)
        self.call("git", "-C", self.scratch / "mirror" / repository, "tag", tag)

    def test_a_missing_package_is_downloaded_for_the_program_that_needs_it(self) -> None:
        self.add_mirror("fmtlib/fmt", "12.2.0", "fmt.h")
        self.project(SUBPROJECT, links="routecast::routing", program="#include <fmt.h>\nint main() {}\n")
        self.configure(*NO_PACKAGES)
        self.build_and_run("app")

        self.add_mirror("nlohmann/json", "v3.12.0", "json.h")
        self.add_mirror("taocpp/PEGTL", "3.2.8", "peg.h")
        program = "#include <fmt.h>\n#include <json.h>\n#include <peg.h>\nint main() {}\n"
        self.project(SUBPROJECT, links="routecast::io", program=program)
        self.configure()
        self.build_and_run("app")

        # An installation includes what was downloaded.
        self.configure("-DROUTECAST_INSTALL=ON")
        prefix = self.install(self.build)
        shutil.rmtree(self.build)
        self.project(INSTALLED, links="routecast::io", program=program)
        self.configure(f"-Droutecast_ROOT={prefix}", *NO_PACKAGES)
        self.build_and_run("app")

    def test_an_old_compiler_is_refused_with_what_to_install(self) -> None:
        self.project("set(CMAKE_CXX_COMPILER_VERSION 12.2)", SUBPROJECT, links="routecast::routing")
        self.assertIn("Install GCC 16", " ".join(self.configure(succeeds=False).split()))


if __name__ == "__main__":
    unittest.main()
