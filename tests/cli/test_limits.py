"""Input past a limit is refused by name, within 1 GB of memory. benchmarks/limits.py times the same cases."""

import subprocess
import sys
from pathlib import Path

from tool import TOOL, ToolTest, run_tests

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))
import limits


class Limits(ToolTest):
    def test_each_limit_is_named(self) -> None:
        # The address sanitizer cannot start under such a cap.
        started = subprocess.run(
            [TOOL, "--version"], capture_output=True, preexec_fn=limits.cap_memory, check=False
        )
        capped = b"Sanitizer" not in started.stderr
        case_count = 0
        for case in limits.cases():
            case_count += 1
            with self.subTest(case.name):
                status, message, _ = limits.run(TOOL, case, self.scratch, capped)
                self.assertEqual(status, 2, message)
                self.assertIn(case.message, message)
        self.assertGreater(case_count, 0)
        if not capped:
            self.skipTest("the messages are right, but a sanitizer build cannot run under the memory cap")


if __name__ == "__main__":
    run_tests()
