"""The processor time and the memory of one command."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

TIMED_OUT = 124  # the status that `timeout` gives


@dataclass(frozen=True)
class Feed:
    """Among a command's words: the file for its standard input."""

    path: Path

    def __str__(self) -> str:
        return f"<{self.path}"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


class OverLimit(Exception):
    pass


def run(words: Sequence[object], own_clock: bool) -> float:
    """With `own_clock` the command prints the seconds that count."""
    command = [str(word) for word in words if not isinstance(word, Feed)]
    feed = next((word.path for word in words if isinstance(word, Feed)), os.devnull)
    with open(feed) as source, tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdin=source, stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode == TIMED_OUT:
            raise OverLimit
        out.seek(0)
        errors.seek(0)
        said = errors.read()
        # Status 1 is a whole run of the tool that left someone out, or a compiler's error.
        if process.returncode not in (0, 1) or "error:" in said:
            raise RuntimeError(f"{' '.join(command)} failed: {said}")
        return float(out.read()) if own_clock else usage.ru_utime + usage.ru_stime


def measure(words: Sequence[object], limit: int, own_clock: bool) -> Cost:
    """The median of three runs, if they are short."""
    # A child's own record of its peak memory includes this script's, so a small program stands between.
    with tempfile.NamedTemporaryFile("r") as peak:
        times = [run(["time", "--quiet", "-f%M", "-o", peak.name, "timeout", limit, *words], own_clock)]
        megabytes = int(peak.read()) / 1024
    if times[0] < 0.05:
        times = [run(words, own_clock) for _ in range(3)]
    return Cost(median(times), megabytes)
