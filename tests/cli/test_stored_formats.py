"""The tool opens the files in tests/fixtures with the results of the release that wrote them."""

import csv
import json
import subprocess
import unittest
from pathlib import Path

from tool import TOOL, ToolTest

V1 = Path(__file__).resolve().parents[1] / "fixtures/v1"


def parse_rounded(text: str) -> object:
    return json.loads(text, parse_float=lambda digits: round(float(digits), 5))


class StoredFormats(ToolTest):
    def assert_contains(self, actual: object, expected: object) -> None:
        """A later version may add keys to an object."""
        if isinstance(expected, dict):
            for key, value in expected.items():
                self.assert_contains(actual[key], value)
        elif isinstance(expected, list):
            for actual_item, expected_item in zip(actual, expected, strict=True):
                self.assert_contains(actual_item, expected_item)
        else:
            self.assertEqual(actual, expected)

    def test_problems_and_plans_check_to_the_same_objective(self) -> None:
        for problem, plan in (("problem.json", "plan"), ("benchmark.txt", "benchmark_plan")):
            verdict = self.tool("check", V1 / problem, V1 / f"{plan}.json").stdout
            self.assert_contains(parse_rounded(verdict), parse_rounded((V1 / f"{plan}.expected").read_text()))

    def test_sessions_restore_their_itineraries_and_deliver_at_the_same_times(self) -> None:
        for name in ("session_matrix", "session_coordinates"):
            command = [TOOL, "dispatch", V1 / f"{name}.json"]
            output = subprocess.check_output(command, input='{"event": "finish"}\n', text=True)
            ready, finish = map(parse_rounded, output.splitlines())
            stops = [stop for stop in finish["stops"] if stop["kind"] in ("pickup", "dropoff")]
            actual = {"vehicles": ready["vehicles"], "stops": stops, "notices": finish["notices"]}
            self.assert_contains(actual, parse_rounded((V1 / f"{name}.expected").read_text()))

    def test_a_cost_model_predicts_the_same_costs(self) -> None:
        actual = self.tool("cost", V1 / "sets.csv", "--model", V1 / "cost.model").stdout
        tables = [csv.DictReader(text.splitlines()) for text in (actual, (V1 / "cost.expected").read_text())]
        for row, expected_row in zip(*tables, strict=True):
            for column, value in expected_row.items():
                self.assertAlmostEqual(float(row[column]), float(value), places=4)


if __name__ == "__main__":
    unittest.main()
