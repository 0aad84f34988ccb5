"""`cost --lp`, solved by GLPK."""

import shutil
import subprocess
import sys
import unittest

from test_cost import as_csv, random_sets
from tool import ToolTest


class IntegerProgramTest(ToolTest):
    def test_glpk_finds_the_exact_cost(self) -> None:
        program, solution = self.scratch / "set.lp", self.scratch / "solution"
        for size in (2, 3, 4, 5):
            path = self.write("set.csv", as_csv(random_sets([size], seed=size)))
            self.tool("cost", path, "--lp", "--out", program)
            subprocess.run(["glpsol", "--lp", program, "-w", solution], check=True, capture_output=True)
            summary = next(line for line in solution.read_text().splitlines() if line.startswith("s mip"))
            cost = self.tool("cost", path).stdout.splitlines()[1].split(",")[1]
            self.assertAlmostEqual(float(summary.split()[-1]), float(cost))


if __name__ == "__main__":
    if shutil.which("glpsol") is None:
        print("skipped: glpsol is not installed")
        sys.exit(77)
    unittest.main()
