"""What the tests of the command-line tool share."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = str(Path(os.environ.get("ROUTECAST", "build/release/routecast")).absolute())
SHARED = Path(os.environ.get("ROUTECAST_SHARED", "../shared"))
DATA = SHARED / "data"
TIMEOUT = 300  # seconds after which a process counts as hung
SKIPPED_STATUS = 77  # CTest's SKIP_RETURN_CODE


def require_shared_data() -> None:
    """Ends a script that needs the shared data as skipped, if there is none."""
    if not DATA.exists():
        print(f"skipped: no shared data at {SHARED}")
        sys.exit(SKIPPED_STATUS)


def run_tests() -> None:
    """Runs the script's tests. If none fails but one is skipped, CTest shows the script as skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or result.testsRun == 0:
        sys.exit(1)
    sys.exit(SKIPPED_STATUS if result.skipped else 0)


class ToolTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_bytes(text.encode())
        return path

    def tool(
        self, *arguments: object, status: int = 0, **options: object
    ) -> subprocess.CompletedProcess[str]:
        """Runs the tool, and checks its exit status. `options` go to `subprocess.run`."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        done = subprocess.run([TOOL, *map(str, arguments)], text=True, check=False, **defaults | options)
        self.assertEqual(done.returncode, status, (done.stderr or "") + (done.stdout or "")[:500])
        return done
