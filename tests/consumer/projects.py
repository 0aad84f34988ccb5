"""What the packaging tests share. They run in a build folder, and use its compiler and packages."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path.cwd()
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
COMPILER = CACHE["CMAKE_CXX_COMPILER"]
TOOLCHAIN_FLAGS = [flag for flag in CACHE["CMAKE_CXX_FLAGS"].split() if flag.startswith("--gcc")]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
ANSWERS = "planned 9, accepted 1, predicted 10\n"


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="routecast user ")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)
        self.source = self.scratch / "source"
        self.build = self.scratch / "build"

    def call(self, *command: object, succeeds: bool = True) -> str:
        """Runs a command outside the checkout, and returns all that it printed."""
        words = list(map(str, command))
        done = subprocess.run(words, cwd=self.scratch, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode == 0, succeeds, f"{words}\n{done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def install(self, build: Path = BUILD) -> Path:
        """Installs in one place, and moves the result to another."""
        self.call("cmake", "--install", build, "--prefix", "first")
        return (self.scratch / "first").rename(self.scratch / "moved")

    def commit(self, folder: Path) -> str:
        """Makes a folder a git repository, and returns its URL."""
        git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Start")
        return f"file://{folder}"

    def configure(self, *options: str, compiler: str = COMPILER, succeeds: bool = True) -> str:
        settings = [f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        if compiler == COMPILER:
            settings.append(f"-DCMAKE_CXX_FLAGS={' '.join(TOOLCHAIN_FLAGS)}")
        settings.append(f"-DCMAKE_PREFIX_PATH={CACHE.get('CMAKE_PREFIX_PATH', '')}")
        return self.call("cmake", "-S", self.source, "-B", self.build, *settings, *options, succeeds=succeeds)

    def build_and_run(self, program: str) -> str:
        self.call("cmake", "--build", self.build)
        return self.call(self.build / program)

    def commands(self) -> list[str]:
        """Compile commands of the default build, which excludes routecast::precompiled."""
        entries = json.loads((self.build / "compile_commands.json").read_text())
        return [entry["command"] for entry in entries if Path(entry["file"]).name != "precompiled.cpp"]

    def copy_consumer(self) -> None:
        shutil.copytree(HERE, self.source, ignore=shutil.ignore_patterns("*.py", "__pycache__"))

    def assert_tool_works(self, tool: Path) -> None:
        """Each command here uses a shipped model."""
        rows = "".join(f"line,{x},0,{x + 1},0\n" for x in range(10))
        costs = self.call(tool, "cost", self.write("sets.csv", "set,ox,oy,dx,dy\n" + rows))
        self.assertAlmostEqual(float(re.findall(r"^line,([^,]+)", costs, re.M)[0]), 10, delta=0.5)
        self.call(tool, "generate", "--trips", 5, "--hours", 1, "--out", "trips.csv")
        for policy in ("lookahead", "plns"):
            self.call(tool, "simulate", "trips.csv", "--vehicles", 2, "--policy", policy, "--out", "run.json")
        example = tool.parents[1] / "share/doc/routecast/examples/data/two_vans.json"
        self.call(tool, "solve", example, "--iterations", 10, "--out", "plan.json")
        self.call(tool, "check", example, "plan.json")
