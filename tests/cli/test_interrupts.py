"""A signal or a failing output does not lose a plan or a dispatcher's state."""

import contextlib
import fcntl
import json
import os
import random
import re
import select
import signal
import subprocess
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path

from test_dispatch import TOWN, booking, lines
from tool import TIMEOUT, TOOL, ToolTest

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
UNLIMITED = ("--time-limit", 1_000_000)
PROBLEM = json.dumps(TOWN | {"requests": [booking(f"r{k}", 45 + k / 97)["request"] for k in range(1, 21)]})


def make_cordeau_problem(request_count: int) -> str:
    generator = random.Random(1)
    nodes = [
        f"{node} {generator.randrange(20)} {generator.randrange(20)} 0 {load} 0 9999\n"
        for node, load in enumerate([1] * request_count + [-1] * request_count, 1)
    ]
    return f"3 {request_count} 9999 3 9999\n0 0 0 0 0 0 9999\n" + "".join(nodes)


def make_tsppd_problem(request_count: int) -> str:
    generator = random.Random(1)
    labels = [f"{sign}{k}" for k in range(request_count + 1) for sign in "+-"]
    nodes = "".join(f"{label} {generator.randrange(999)} {generator.randrange(999)}\n" for label in labels)
    pairs = "".join(f"+{k} -{k}\n" for k in range(request_count + 1))
    header = f"NAME: test\nTYPE: TSP\nDIMENSION: {len(labels)}\nEDGE_WEIGHT_TYPE: EUC_2D\n"
    return f"{header}NODE_COORD_SECTION\n{nodes}PRECEDENCE_SECTION\n{pairs}EOF\n"


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"the condition is still false after {TIMEOUT} s")
        time.sleep(0.005)


def is_deferring_signals(process: subprocess.Popen[str]) -> bool:
    """Whether SIGTERM is blocked but SIGUSR1 is not: the C library blocks all signals for short moments."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    mask = int(re.findall(r"SigBlk:\s*(\w+)", status)[0], 16)
    return [mask >> (number - 1) & 1 for number in (signal.SIGTERM, signal.SIGUSR1)] == [1, 0]


class ProcessTest(ToolTest):
    @contextlib.contextmanager
    def start_tool(
        self, *arguments: object, ignored_signal: int | None = None, **streams: object
    ) -> Iterator[subprocess.Popen[str]]:
        def set_signal_actions() -> None:
            for number in SIGNALS:
                signal.signal(number, signal.SIG_IGN if number == ignored_signal else signal.SIG_DFL)

        with subprocess.Popen(
            [TOOL, *map(str, arguments)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
            env=os.environ | {"TMPDIR": str(self.scratch)},
            preexec_fn=set_signal_actions,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextlib.contextmanager
    def start_search(self, *arguments: object) -> Iterator[subprocess.Popen[str]]:
        """Waits until the progress bar shows a complete plan, and then closes the terminal that shows it."""
        controller, terminal = os.openpty()
        with self.start_tool(*arguments, *UNLIMITED, stderr=terminal) as process:
            os.close(terminal)
            progress = b""
            while b", 0 unserved" not in progress:
                self.assertTrue(select.select([controller], [], [], TIMEOUT)[0], progress)
                progress += os.read(controller, 4096)
            os.close(controller)
            yield process

    def wait_for_exit(self, process: subprocess.Popen[str], status: int) -> str:
        """Checks the exit status, and returns standard error. Standard input stays open."""
        process.wait(TIMEOUT)
        message = process.stderr.read() if process.stderr else ""
        self.assertEqual(process.returncode, status, message)
        return message

    def get_recovered_path(self, message: str) -> Path:
        (path,) = map(Path, re.findall(r"written instead to (.*)", message))
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)
        return path


class Solve(ProcessTest):
    def test_a_signal_writes_the_best_plan_and_every_output(self) -> None:
        for index, text in enumerate((PROBLEM, make_cordeau_problem(20))):
            for number in SIGNALS:
                problem = self.write("problem", text)
                plan, report = (self.scratch / f"{index}-{number}.{suffix}" for suffix in ("json", "html"))
                arguments = ("solve", problem, "--out", plan, "--report", report, "--threads", 1 + index)
                with self.subTest(index=index, signal=number), self.start_search(*arguments) as process:
                    process.send_signal(number)
                    self.wait_for_exit(process, 0)
                    self.tool("check", problem, plan)
                    self.assertIn("</html>", report.read_text())

    def test_a_signal_writes_the_best_tsppd_route(self) -> None:
        problem, plan = self.write("problem.tsp", make_tsppd_problem(30)), self.scratch / "plan.json"
        with self.start_tool("solve", problem, "--out", plan, *UNLIMITED) as process:
            wait_until(lambda: is_deferring_signals(process))
            process.terminate()
            self.assertIn("interrupted", self.wait_for_exit(process, 0))
        self.tool("check", problem, plan)

    def test_a_later_signal_ends_a_process_that_cannot_write(self) -> None:
        fifo = self.scratch / "without-reader"
        os.mkfifo(fifo)
        with self.start_search("solve", self.write("problem", PROBLEM), "--out", fifo) as process:
            wait_until(lambda: process.terminate() or process.poll() is not None)
            self.wait_for_exit(process, -signal.SIGTERM)

    def test_an_output_that_fails_at_the_end_is_copied_and_the_others_are_written(self) -> None:
        problem, fifo = self.write("problem", PROBLEM), self.scratch / "fifo"
        os.mkfifo(fifo)
        flags = {"--out": '"routes"', "--report": "</html>", "--schedules": "r20"}
        for failing_flag in flags:
            directory = self.scratch / f"removed{failing_flag}"
            directory.mkdir()
            paths = {flag: self.scratch / f"{failing_flag}{flag}" for flag in flags}
            paths[failing_flag] = directory / "output"
            arguments = [f"{flag}={path}" for flag, path in paths.items()]
            with (
                self.subTest(failing_flag),
                self.start_tool("solve", fifo, "--iterations=5", *arguments) as process,
            ):
                with fifo.open("w") as stream:  # returns once the tool has checked its outputs
                    directory.rmdir()
                    stream.write(PROBLEM)
                paths[failing_flag] = self.get_recovered_path(self.wait_for_exit(process, 2))
                for flag, expected in flags.items():
                    self.assertIn(expected, paths[flag].read_text())
                self.tool("check", problem, paths["--out"])

    def test_a_plan_for_a_closed_or_full_standard_output_is_copied(self) -> None:
        read_end, write_end = os.pipe()
        os.close(read_end)
        for index, text in enumerate((PROBLEM, make_tsppd_problem(3))):
            problem = self.write("problem", text)
            for descriptor in (os.dup(write_end), os.open("/dev/full", os.O_WRONLY)):
                schedules = self.scratch / f"{index}-{descriptor}.csv"
                arguments = ("solve", problem, "--iterations=5", "--schedules", schedules)
                self.addCleanup(os.close, descriptor)
                with self.start_tool(*arguments, stdout=descriptor) as process:
                    self.tool("check", problem, self.get_recovered_path(self.wait_for_exit(process, 2)))
                    self.assertIn("pickup", schedules.read_text().lower().replace(" ", ""))
        os.close(write_end)


class Dispatch(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.state = self.scratch / "state.json"
        self.arguments = ("dispatch", self.write("town.json", json.dumps(TOWN)), "--save", self.state)

    def send_event(self, process: subprocess.Popen[str], event: dict) -> None:
        print(json.dumps(event), file=process.stdin, flush=True)

    def book_request(self, process: subprocess.Popen[str], name: str) -> None:
        self.send_event(process, booking(name))
        while "answer" not in (reply := json.loads(process.stdout.readline())):
            self.assertEqual(reply["event"], "ready")
        self.assertTrue(reply["answer"]["accepted"])

    def get_delivered_requests(self, state: Path) -> list[str]:
        output = self.tool("dispatch", state, input=lines({"event": "finish"})).stdout
        notices = json.loads(output.splitlines()[-1]).get("notices", [])
        return sorted(notice["request"] for notice in notices if notice["kind"] == "delivered")

    def test_a_signal_while_waiting_for_input_saves_the_state(self) -> None:
        for number in SIGNALS:
            with self.subTest(number), self.start_tool(*self.arguments) as process:
                self.book_request(process, number.name)
                print(json.dumps(booking("unterminated")), end="", file=process.stdin, flush=True)
                process.send_signal(number)
                self.assertIn("interrupted after 1 input lines", self.wait_for_exit(process, 0))
                self.assertEqual(self.get_delivered_requests(self.state), [number.name])

    def test_a_signal_that_was_ignored_at_startup_stays_ignored(self) -> None:
        with self.start_tool(*self.arguments, ignored_signal=signal.SIGHUP) as process:
            self.book_request(process, "a")
            process.send_signal(signal.SIGHUP)
            self.book_request(process, "b")
            process.stdin.close()
            self.assertEqual(self.wait_for_exit(process, 0), "")

    def test_a_signal_during_the_initial_planning_saves_the_best_plan(self) -> None:
        with self.start_search("dispatch", self.write("problem", PROBLEM), "--save", self.state) as process:
            process.terminate()
            self.assertEqual(json.loads(process.stdout.readline())["unserved"], [])
            self.wait_for_exit(process, 0)
        self.assertEqual(len(self.get_delivered_requests(self.state)), 20)

    def test_a_closed_output_saves_the_state(self) -> None:
        with self.start_tool(*self.arguments) as process:
            self.book_request(process, "a")
            process.stdout.close()
            self.send_event(process, booking("b"))
            self.assertIn("stopped after 2 input lines", self.wait_for_exit(process, 2))
        self.assertEqual(self.get_delivered_requests(self.state), ["a", "b"])

    def test_a_full_output_saves_the_state(self) -> None:
        arguments = ("dispatch", self.write("problem", PROBLEM), "--time-limit=0.01", "--save", self.state)
        with Path("/dev/full").open("w") as full, self.start_tool(*arguments, stdout=full) as process:
            self.assertIn("No space left", self.wait_for_exit(process, 2))
        self.assertIn('"ready"', self.tool("dispatch", self.state, input="").stdout)

    def test_a_signal_saves_the_state_while_the_reader_is_stalled(self) -> None:
        with self.start_tool(*self.arguments) as process:
            self.book_request(process, "a")
            capacity = fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
            self.send_event(process, {"event": "x" * 2 * capacity})  # the reply repeats it
            self.assertTrue(select.select([process.stdout], [], [], TIMEOUT)[0])
            process.terminate()
            self.assertIn("reader was not reading", self.wait_for_exit(process, 2))
        self.assertEqual(self.get_delivered_requests(self.state), ["a"])

    def test_a_state_that_cannot_be_saved_is_copied(self) -> None:
        with self.start_tool(*self.arguments) as process:
            self.book_request(process, "a")
            self.state.mkdir()
            process.stdin.close()
            recovered = self.get_recovered_path(self.wait_for_exit(process, 2))
        self.assertEqual(self.get_delivered_requests(recovered), ["a"])


if __name__ == "__main__":
    unittest.main()
