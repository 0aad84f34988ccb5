"""Runs clang-tidy on every source that a build compiles: `tidy.py BUILD JOBS`.

Nearly all of clang-tidy's time goes on the headers and their templates, so the sources are joined into a few
units that share them. A source without a namespace of its own is given one, after all that it includes.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^#include (["<])(.+?)[">]', re.M)
NEEDS_GLOBAL_SCOPE = re.compile(r'^(extern "C"|template <>|namespace [\w:]+ \{)', re.M)


def sources_of(file: Path) -> list[Path]:
    """The files behind one of CMake's unity files, or else the file itself."""
    return [Path(name) for _, name in INCLUDE.findall(file.read_text())] if "Unity" in file.parts else [file]


def unit_of(command: str) -> str:
    if "routecast_tool.dir" in command:
        return "tool"
    return "tests" if re.search(r"CMakeFiles/test_\w+\.dir", command) else "programs"


def joined(sources: list[Path], wrap: bool) -> str:
    headers, bodies = [], []
    for number, source in enumerate(sources):
        text = source.read_text()
        for quote, name in INCLUDE.findall(text):
            beside = source.parent / name
            header = f'"{beside}"' if quote == '"' and beside.exists() else f"<{name}>"
            headers.append(f"#if __has_include({header})\n#include {header}\n#endif\n")
        body = f'#define main main_{number}\n#include "{source}"\n#undef main\n'
        alone = wrap and not NEEDS_GLOBAL_SCOPE.search(text)
        bodies.append(f"namespace source_{number} {{\n{body}}}\n" if alone else body)
    return "".join([*dict.fromkeys(headers), *bodies])


def main(build: Path, jobs: int) -> int:
    sources: dict[str, dict[Path, None]] = defaultdict(dict)
    flags: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = unit_of(entry["command"])
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        for source in sources_of(Path(entry["file"])):
            if not source.is_relative_to(build):
                sources[unit][source] = None
                flags[unit] |= dict.fromkeys(w for w in words if re.match("-([DUIW]|isystem|std|-gcc)", w))

    def tidy(unit: str) -> bool:
        file = build / f"{unit}.cpp"
        # The tool's sources are one program, and call each other.
        file.write_text(joined(list(sources[unit]), wrap=unit != "tool"))
        # Renamed, `main` is an ordinary function, and would have to return a value.
        extra = ["-Werror", "-Wno-return-type", "-UFMT_HEADER_ONLY"]
        command = ["clang-tidy-22", "-quiet", f"--config-file={ROOT / '.clang-tidy'}", str(file)]
        if unit == "tests":
            # The first takes any size that a Catch2 2 macro compares for a comparison with zero. The second
            # warns of exceptions before main, which fail a test anyway.
            command.append(
                "--checks=-readability-container-size-empty,-bugprone-throwing-static-initialization"
            )
        return subprocess.run([*command, "--", *flags[unit], *extra], check=False).returncode == 0

    # The three units are about equal, so on two cores the last would otherwise run alone.
    with ThreadPoolExecutor(jobs if jobs == 1 else len(sources)) as pool:
        passed = list(pool.map(tidy, sorted(sources, key=lambda unit: -len(sources[unit]))))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
