"""Gives the tool an input past each limit of size, with 1 GB of memory, and times its refusal.

    python3 benchmarks/limits.py [TOOL]

It fails if a refusal takes a second, or does not name the limit.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MEMORY = 10**9
PROBLEM = Path(__file__).resolve().parents[1] / "examples/data/two_vans.json"
TRIPS = "time,origin_lat,origin_lon,dest_lat,dest_lon\n"
TRIP = "2030-01-07T06:00:00,45.1,5.1,45.2,5.2\n"
REQUEST = '{"id":"a","pickup":{"place":"p"},"dropoff":{"place":"q"}}'


@dataclass
class Case:
    name: str
    command: str  # {} stands for the input
    message: str
    text: str = ""
    size: int = 0  # pads the file with zero bytes
    stdin: str = "/dev/null"


def cases() -> Iterator[Case]:
    yield Case("a file of 2 GiB", "solve {}", "limit of 1024 MiB", size=2**31)
    yield Case("a model of 2 GiB", "cost --model {} SETS", "limit of 1024 MiB", size=2**31)
    yield Case("an endless stream", "solve /dev/stdin", "limit of 256 MiB", stdin="/dev/zero")
    yield Case("an endless event", "dispatch PROBLEM --time-limit 0", "limit of 16 MiB", stdin="/dev/zero")
    yield Case("a line of 17 MiB", "cost {}", "limit of 16 MiB", "1" * 17 * 2**20)
    yield Case("50,000,001 lines", "cost {}", "limit of 50000000", "\n" * 50_000_001)
    yield Case("8,000,000 columns", "cost {}", "limit of 16384", "a," * 8_000_000)
    yield Case("1,000,001 trips", "simulate {}", "limit of 1000000", TRIPS + TRIP * 1_000_001)
    yield Case("a header of 10^9 vehicles", "solve {}", "limit of 100000", "1000000000 1 480 3 30\n")
    yield Case("a header of 10^9 requests", "solve {}", "cut short", "1 1000000000 9 3 9\n0 0 0 0 0 0 9\n")
    yield Case(
        "2,000,001 nodes", "solve {}", "limit of 2000000", "1 9 1\n" + "1 0 0 1 0 9 0 0 2\n" * 2_000_001
    )
    yield Case("a DIMENSION of 10^6", "solve {}", "limit of 2000 orders", "DIMENSION: 1000000\n")
    yield Case("10^6 levels of JSON", "solve {}", "limit of 32", '{"a":' * 10**6)
    yield Case("10^6 levels in a plan", "check PROBLEM {}", "limit of 32", "[" * 10**6)
    yield Case("31,000,000 values", "solve {}", "limit of 30000000", '{"a":[' + f"[{'0,' * 999}0]," * 31_000)
    yield Case(
        "1,000,001 requests", "solve {}", "limit of 1000000", '{"requests":[' + f"{REQUEST}," * 1_000_001
    )
    yield Case(
        "a matrix of 5,001 places", "solve {}", "limit of 5000", '{"matrix":[' + f"[{'0,' * 5000}0]," * 5001
    )


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def run(tool: str, case: Case, folder: Path, capped: bool = True) -> tuple[int, str, float]:
    """The exit status, the message, and the seconds taken."""
    paths = {"{}": folder / "input", "SETS": folder / "sets.csv", "PROBLEM": PROBLEM}
    paths["SETS"].write_text("set,ox,oy,dx,dy\na,0,0,1,1\n")
    with paths["{}"].open("w") as file:
        file.write(case.text)
        file.truncate(case.size or len(case.text))
    command = [tool, *(str(paths.get(word, word)) for word in case.command.split())]
    with open(case.stdin, "rb") as stdin:
        start = time.perf_counter()
        done = subprocess.run(
            command,
            stdin=stdin,
            capture_output=True,
            text=True,
            preexec_fn=cap_memory if capped else None,
            check=False,
        )
    return done.returncode, done.stderr, time.perf_counter() - start


def main() -> int:
    tool = sys.argv[1] if len(sys.argv) > 1 else "build/release/routecast"
    misses = 0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            status, message, seconds = run(tool, case, Path(folder))
            holds = status == 2 and case.message in message and seconds < 1
            misses += not holds
            print(f"{case.name:28} {seconds:6.3f} s", "" if holds else f"MISSED: {message.strip()}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
