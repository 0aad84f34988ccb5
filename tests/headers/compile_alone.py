"""Compiles each header on its own, with clang: `compile_alone.py JOBS COMPILER [FLAGS...]`.

A header starts from the precompiled form of the largest header that it includes. That hides no missing
include, since the other has itself compiled alone, and it saves parsing the same libraries for each.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from includes import HEADERS, INCLUDE, direct, reached

STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", f"-I{INCLUDE}"]
LARGE_PACKAGES = ("Eigen/", "xtensor/", "xsimd/", "nlohmann/", "tao/", "fmt/")


def weight(header: str) -> int:
    return 1 + sum(20 if name.startswith(LARGE_PACKAGES) else 1 for name in reached(header))


def main(jobs: str, *compiler: str) -> int:
    base = {header: max(set(direct(header)) & set(HEADERS), key=weight, default=None) for header in HEADERS}
    passed: dict[str, Future[bool]] = {}

    def compile_alone(header: str, scratch: Path) -> bool:
        def file(name: str, extension: str) -> Path:
            return scratch / (name.replace("/", "-") + extension)

        source = file(header, ".cpp")
        source.write_text(f"#include <{header}>\n")
        command = [*compiler, *STRICT, "-x", "c++-header", source, "-fpch-instantiate-templates"]
        command += ["-o", file(header, ".pch")] if header in base.values() else ["-fsyntax-only"]
        if base[header] and passed[base[header]].result():
            # clang can crash on some chains of precompiled headers, so only a failure from nothing counts.
            chained = [*command, "-include-pch", file(base[header], ".pch"), "-fno-crash-diagnostics"]
            if subprocess.run(chained, capture_output=True, check=False).returncode == 0:
                return True
        return subprocess.run(command, check=False).returncode == 0

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(int(jobs)) as pool:
        for header in sorted(HEADERS, key=weight):  # each after its base
            passed[header] = pool.submit(compile_alone, header, Path(scratch))
    failed = [header for header in HEADERS if not passed[header].result()]
    print(f"{len(HEADERS) - len(failed)} of {len(HEADERS)} headers compile alone", *failed, sep="\nnot ")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
