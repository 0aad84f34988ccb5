"""The consumer project by the routes that take too long for every change: an archive, git, and a plain -I.

By the last two, routecast's headers are not system headers, so their warnings show. There both of the
consumer's units include every header, once under each compiler.
"""

import shutil
import unittest

from projects import ANSWERS, BUILD, ROOT, STRICT, TOOLCHAIN_FLAGS, ProjectTest


class Routes(ProjectTest):
    def copy_consumer_with_every_header(self) -> None:
        self.copy_consumer()
        headers = sorted(path.relative_to(ROOT / "include") for path in (ROOT / "include").rglob("*.hpp"))
        includes = "".join(f"#include <{header}>\n" for header in headers)
        for unit in self.source.glob("*.cpp"):
            unit.write_text(includes + unit.read_text())

    def test_an_archive(self) -> None:
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packed")
        (archive,) = self.scratch.glob("packed/*.tar.gz")
        shutil.unpack_archive(archive, self.scratch / "unpacked")
        (prefix,) = (self.scratch / "unpacked").iterdir()
        self.copy_consumer()
        self.configure(f"-Droutecast_ROOT={prefix}")
        self.assertEqual(self.build_and_run("consumer"), ANSWERS)
        self.assert_tool_works(prefix / "bin/routecast")

    def test_fetch_content_with_gcc(self) -> None:
        copy = self.scratch / "routecast"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", "build"))
        self.copy_consumer_with_every_header()
        self.configure(f"-DROUTECAST_URL={self.commit(copy)}", compiler="g++")
        self.assertEqual(len(self.commands()), 2)
        self.assertEqual(self.build_and_run("consumer"), ANSWERS)

    def test_a_plain_include_path_with_clang(self) -> None:
        self.copy_consumer_with_every_header()

        flags = [
            "-std=c++20",
            *STRICT,
            f"-I{ROOT / 'include'}",
            "-isystem",
            "/usr/include/eigen3",
            *TOOLCHAIN_FLAGS,
        ]
        self.call("clang++-22", *flags, *self.source.glob("*.cpp"), "-o", "consumer")
        self.assertEqual(self.call(self.scratch / "consumer"), ANSWERS)


if __name__ == "__main__":
    unittest.main()
