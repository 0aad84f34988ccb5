"""Labelling, its shards and its journal, and training the selectors."""

import os
import shlex
import shutil
import signal
import subprocess
import time
import unittest

from tool import TOOL, ToolTest, run_tests


class LabelTest(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.trips = self.scratch / "trips.csv"
        self.tool("generate", "--trips", 480, "--hours", 6, "--out", self.trips)
        self.fleet = [str(self.trips), "--requests", "30", "--vehicles", "4"]
        self.label = ["label", *self.fleet, "--trials", "12", "--iterations", "5"]
        self.whole = self.scratch / "whole.csv"
        self.out = self.scratch / "out.csv"
        self.journal = self.scratch / "out.csv.partial"
        self.tool(*self.label, "--threads", 1, "--out", self.whole)

    def assert_whole(self) -> None:
        self.assertEqual(self.out.read_bytes(), self.whole.read_bytes())

    def test_threads_and_shards_give_the_same_bytes(self) -> None:
        self.tool(*self.label, "--threads", 3, "--out", self.out)
        self.assert_whole()
        shards = [self.scratch / f"{shard}.csv" for shard in range(3)]
        for shard, path in enumerate(shards):
            self.tool(*self.label, "--shard", f"{shard}/3", "--out", path)
        self.out.unlink()
        self.tool("merge-labels", *reversed(shards), "--out", self.out)
        self.assert_whole()
        self.assertIn("lacks scenario 2", self.tool("merge-labels", *shards[:2], status=2).stderr)
        self.tool(*self.label, "--shard", "2/3", "--seed", 2, "--out", shards[2])
        self.assertIn("other settings", self.tool("merge-labels", *shards, status=2).stderr)
        for bad in ("3/3", "1/0", "1", "-1/2"):
            self.tool(*self.label, f"--shard={bad}", "--out", self.out, status=2)

    @unittest.skipUnless(shutil.which("mpirun"), "mpirun is not installed")
    def test_shards_under_mpirun(self) -> None:
        rank = "$OMPI_COMM_WORLD_RANK"
        script = shlex.join([TOOL, *self.label])
        script += f" --shard {rank}/$OMPI_COMM_WORLD_SIZE --out {shlex.quote(str(self.scratch))}/{rank}.csv"
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        command = ["mpirun", *as_root, "--oversubscribe", "--bind-to", "none", "-n", "2", "sh", "-c", script]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.tool("merge-labels", self.scratch / "0.csv", self.scratch / "1.csv", "--out", self.out)
        self.assert_whole()

    def test_a_killed_run_resumes(self) -> None:
        slow = ["label", *self.fleet, "--trials", "60", "--iterations", "5", "--threads", "1", "--out"]
        with subprocess.Popen([TOOL, *slow, self.out], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not (
                self.journal.exists() and " end\n" in self.journal.read_text()
            ):
                time.sleep(0.002)
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        finished = self.journal.read_text().count(" end\n")
        self.assertEqual(self.journal.stat().st_mode & 0o777, 0o600)
        self.assertIn(f"Resuming after {finished} scenarios", self.tool(*slow, self.out).stdout)
        self.assertFalse(self.journal.exists())
        self.tool(*slow, self.whole)
        self.assert_whole()

    def test_a_journal_may_stop_anywhere(self) -> None:
        text = self.whole.read_bytes()
        closing = text.index(b"# scenario 13")
        for length in (closing - 30, closing, closing + 15, len(text) - 1, len(text)):
            self.journal.write_bytes(text[:length])
            self.tool(*self.label, "--out", self.out)
            self.assert_whole()
        self.journal.write_bytes(text[:closing])
        self.assertIn(
            "other settings", self.tool(*self.label, "--seats", 2, "--out", self.out, status=2).stderr
        )
        self.assertEqual(self.journal.read_bytes(), text[:closing])

    def test_training(self) -> None:
        def train(text: str, status: int = 0) -> subprocess.CompletedProcess[str]:
            labels = self.write("labels.csv", text)
            return self.tool(
                "train-selector", labels, "--trees", 2, "--depths", 3, "--out", self.out, status=status
            )

        text = self.whole.read_text()
        report = train(text).stdout
        rows = sum(line.split(",")[1:2] == ["8"] for line in text.splitlines())
        self.assertIn(f"| 8 | Shaw, regret-3 | {rows} |", report)
        shares = [
            float(line.split("|")[2].strip(" %")) for line in report.split("importance |")[1].splitlines()[2:]
        ]
        self.assertAlmostEqual(sum(shares), 100, delta=2)
        self.assertEqual(train("\ufeff" + text.replace("\n", "\r\n") + "\r\n").stdout, report)
        backward = (line if "#" in line else ",".join(line.split(",")[::-1]) for line in text.splitlines())
        self.assertEqual(train("\n".join(backward)).stdout, report)
        self.assertIn("cut short", train(text[: len(text) // 2], status=2).stderr)
        self.assertIn("version 2", train(text.replace("labels 1", "labels 2"), status=2).stderr)
        self.assertIn("labels.csv:1", train(self.trips.read_text(), status=2).stderr)
        self.assertIn(
            "iterations", self.tool("train-rates", *self.fleet, "--rounds", 1, "--out", self.out).stdout
        )


if __name__ == "__main__":
    run_tests()
