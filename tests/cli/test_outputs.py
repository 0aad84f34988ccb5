"""Output paths: open descriptors, long names, permissions, syncing, and conflicts with other files."""

import ctypes
import json
import os
import re
import resource
import shutil
import subprocess
import unittest

from test_commands import TWO_REQUESTS
from test_dispatch import TOWN
from tool import TOOL, ToolTest, run_tests

OUTPUT_FLAGS = {
    "solve": ("--out", "--report", "--schedules"),
    "simulate": ("--out", "--report", "--schedules"),
    "dispatch": ("--save",),
    "cost": ("--out",),
    "train-cost": ("--out",),
    "train-dispatch": ("--out",),
    "label": ("--out",),
    "merge-labels": ("--out",),
    "train-selector": ("--out", "--header"),
    "train-rates": ("--out", "--header"),
}


def drop_permission_override() -> None:
    """Makes file permissions apply to the next program, also if it runs as root."""
    pr_capbset_drop, cap_dac_override = 24, 1
    ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0)


class Outputs(ToolTest):
    def test_standard_streams_that_are_files_are_appended_to(self) -> None:
        expected = self.tool("generate", "--trips", 3).stdout
        for stream in ("stdout", "stderr"):
            link = self.scratch / stream
            link.symlink_to(f"/dev/{stream}")
            for path in (f"/dev/{stream}", link):
                log = self.write("log", "old\n")
                with log.open("a") as file:
                    self.tool("generate", "--trips", 3, "--out", path, **{stream: file})
                self.assertEqual(log.read_text(), "old\n" + expected)

    def test_the_longest_name_works(self) -> None:
        trips, labels = self.scratch / ("t" * 255), self.scratch / ("l" * 253)
        self.tool("generate", "--trips", 10, "--out", trips)
        arguments = ("label", trips, "--trials", 1, "--iterations", 1, "--out")
        self.tool(*arguments, labels)
        self.assertIn(labels.read_text(), self.tool(*arguments, "/dev/fd/1", cwd=self.scratch).stdout)
        self.assertCountEqual(self.scratch.iterdir(), [trips, labels])

    def test_an_unwritable_output_is_refused_before_the_input_is_read(self) -> None:
        for command, flags in OUTPUT_FLAGS.items():
            for flag in flags:
                others = [] if flag in ("--out", "--save") else ["--out", self.scratch / "out"]
                for path in (self.scratch / ("n" * 256), self.scratch, "/dev/fd/999"):
                    result = self.tool(command, self.scratch / "absent", flag, path, *others, status=2)
                    self.assertIn(f"{flag}: {path}: cannot be written", result.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_an_output_without_space_is_refused_before_the_input_is_read(self) -> None:
        arguments = ("solve", self.scratch / "absent", "--out")
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.tool(*arguments, "/dev/fd/1", status=2, stdout=full).stderr)
        result = self.tool(
            *arguments,
            self.scratch / "out",
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        )
        self.assertIn("File too large", result.stderr)

    def test_a_write_protected_file_or_directory_is_refused(self) -> None:
        protected, directory = self.write("protected", "old"), self.scratch / "directory"
        protected.chmod(0o444)
        directory.mkdir(0o555)
        for path in (protected, directory / "out"):
            result = self.tool(
                "solve", self.scratch / "absent", "--out", path, status=2, preexec_fn=drop_permission_override
            )
            self.assertIn("Permission denied", result.stderr)

    @unittest.skipUnless(shutil.which("strace"), "strace is not installed")
    def test_the_file_is_synced_before_the_rename_and_its_directory_after(self) -> None:
        trace = self.scratch / "trace"
        strace = ["strace", "-y", "-o", trace, "-e", "trace=fsync,/^rename"]
        if subprocess.run([*strace, "true"], capture_output=True, check=False).returncode != 0:
            self.skipTest("strace may not trace processes here")
        # LeakSanitizer does not work under ptrace.
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
        subprocess.run(
            [*strace, TOOL, "generate", "--out", self.scratch / "out"], env=environment, check=True
        )
        directory = re.escape(str(self.scratch.resolve()))
        expected = rf'fsync\(\d+<{directory}/.+\.tmp>\).*\nrename.*"out".*\nfsync\(\d+<{directory}>\)'
        self.assertRegex(trace.read_text(), expected)

    def test_a_new_state_is_private_and_an_existing_one_keeps_its_mode(self) -> None:
        town, state = self.write("town.json", json.dumps(TOWN)), self.scratch / "state.json"
        self.tool("dispatch", town, "--save", state, input="", umask=0o022)
        self.assertEqual(state.stat().st_mode & 0o777, 0o600)
        state.chmod(0o640)
        self.tool("dispatch", state, "--save", state, input="")
        self.assertEqual(state.stat().st_mode & 0o777, 0o640)

    def test_only_out_may_replace_the_warm_start(self) -> None:
        problem, plan = self.write("problem", TWO_REQUESTS), self.scratch / "plan.json"
        self.tool("solve", problem, "--out", plan, status=1)
        expected, link = plan.read_text(), self.scratch / "link"
        link.symlink_to(plan)
        arguments = ("solve", problem, "--warm-start", plan)
        for flag in ("--report", "--schedules"):
            for path in (plan, link):
                self.assertIn("is also an input", self.tool(*arguments, flag, path, status=2).stderr)
        with plan.open("a") as file:
            result = self.tool(*arguments, "--out", "/dev/fd/1", status=2, stdout=file)
        self.assertIn("is also an input", result.stderr)
        self.assertEqual(plan.read_text(), expected)
        self.tool(*arguments, "--out", plan, status=1)
        self.assertEqual(json.loads(plan.read_text())["objective"], 12)

    def test_no_output_replaces_a_plan_or_a_redirected_stream(self) -> None:
        town, kept = self.write("town.json", json.dumps(TOWN)), self.write("kept", "old")
        save = ("dispatch", town, "--save", kept)
        self.assertIn("is also an input", self.tool(*save, "--plan", kept, status=2).stderr)
        with kept.open("r+") as file:
            self.assertIn("is also standard input", self.tool(*save, status=2, stdin=file).stderr)
            for arguments in (save, ("solve", town, "--report", kept)):
                self.assertIn("is also standard output", self.tool(*arguments, status=2, stdout=file).stderr)
        self.assertEqual(kept.read_text(), "old")

    def test_a_dangling_link_and_its_target_are_one_output(self) -> None:
        link, target = self.scratch / "link", self.scratch / "target"
        link.symlink_to(target)
        result = self.tool("generate", "--out", link, "--stations-out", target, status=2)
        self.assertIn("named twice", result.stderr)


if __name__ == "__main__":
    run_tests()
