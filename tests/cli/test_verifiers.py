"""The tool against the independent verifiers and published plans in the shared data."""

import copy
import json
import subprocess
import sys
import unittest
from pathlib import Path

from tool import DATA, SHARED, ToolTest, require_shared_data

DEPOT = "--depot=37.780384,-122.41783"
STATIONS = f"--stations={DATA / 'trips/sf/stations.csv'}"


class Verifiers(ToolTest):
    def verify(self, script: str, *arguments: object) -> dict[str, float]:
        command = [sys.executable, "-B", str(SHARED / "tools" / script), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout[:500] + done.stderr)
        verdict: dict[str, float] = json.loads(done.stdout)
        return verdict

    def served(self, trips: Path, policy: str, *flags: str) -> float:
        run = self.scratch / "run.json"
        self.tool("simulate", trips, "--policy", policy, "--iterations", 40, "--out", run, *flags)
        return self.verify("verify_run.py", trips, run, *flags)["served"]

    def test_solve_reaches_published_optima(self) -> None:
        optima = {
            "eadarp/a/a2-16-0.7.txt": 240.66,
            "eadarp/a/a3-24-0.7.txt": 275.97,
            "eadarp/u/u2-16-0.7.txt": 59.19,
            "eadarp/u/u4-16-0.4.txt": 53.58,
            "darp/a3-24.txt": 344.83,
            "darp/pr01.txt": 190.02,
            "pdptw/lc101.txt": 828.94,
            "pdptw/lr201.txt": 1253.23,
        }
        plan = self.scratch / "plan.json"
        for name, optimum in optima.items():
            with self.subTest(name):
                self.tool("solve", DATA / name, "--iterations", 40000, "--out", plan)
                self.assertAlmostEqual(
                    self.verify("verify_plan.py", DATA / name, plan)["objective"], optimum, delta=0.01
                )
                self.tool("check", DATA / name, plan)

    def test_station_visits_can_be_lifted(self) -> None:
        problem, plan, lifted = (
            DATA / "eadarp/r/a8-96-0.7.txt",
            self.scratch / "plan.json",
            "--station-visits=unlimited",
        )
        self.tool("solve", problem, "--iterations", 500, "--out", plan, lifted)
        self.verify("verify_plan.py", problem, plan, lifted)
        self.tool("check", problem, plan, lifted)
        self.assertIn("over its limit of 1", self.tool("check", problem, plan, status=1).stdout)

    def test_check_accepts_published_plans_and_rejects_damaged_ones(self) -> None:
        plans = sorted((DATA / "eadarp/published_plans").glob("*.json"))
        self.assertGreater(len(plans), 20)
        for path in plans:
            problem, plan = DATA / "eadarp/u" / f"{path.stem}.txt", json.loads(path.read_text())
            self.tool("check", problem, path, "--tolerance", 2e-3)
            late, short, cheap = (copy.deepcopy(plan) for _ in range(3))
            max((route["stops"] for route in late["routes"]), key=len)[2]["begin"] += 20
            max((route["stops"] for route in short["routes"]), key=len).pop(2)
            cheap["objective"] -= 1
            for damaged in (late, short, cheap):
                self.tool(
                    "check",
                    problem,
                    self.write("bad.json", json.dumps(damaged)),
                    "--tolerance",
                    2e-3,
                    status=1,
                )

    def test_greedy_serves_as_many_as_an_independent_prototype(self) -> None:
        runs = sorted((DATA / "trips/sf/test").glob("*.csv"))
        for vehicles, expected in ((10, 64.6), (16, 90.7)):
            served = sum(self.served(run, "greedy", DEPOT, f"--vehicles={vehicles}") for run in runs)
            self.assertAlmostEqual(served / len(runs), expected, delta=1)

    def test_the_default_policy_does_not_squander_charge_that_cannot_be_replaced(self) -> None:
        day = DATA / "trips/sf/2007-01-02.csv"
        flags = (DEPOT, "--battery=14.85")
        self.assertGreater(self.served(day, "lookahead", *flags), 0.93 * self.served(day, "greedy", *flags))

    def test_a_whole_day_with_charging_could_have_happened(self) -> None:
        day = DATA / "trips/sf/2007-01-01.csv"
        for policy in ("greedy", "random", "alns", "plns", "rate", "lookahead", "batch"):
            charging = self.served(day, policy, DEPOT, "--vehicles=16", STATIONS)
            self.assertGreater(
                charging, 0.9 * self.served(day, policy, DEPOT, "--vehicles=16", "--battery=1000")
            )


if __name__ == "__main__":
    require_shared_data()
    unittest.main()
