"""What `routecast solve` says when its search ends early."""

import json
import unittest

from tool import ToolTest

PLACE = {"place": {"lat": 45, "lon": 5}}
ONE_PLACE = {
    "version": 1,
    "km_per_hour": 30,
    "vehicles": [{"id": "van", "start": PLACE["place"], "capacity": 4}],
    "requests": [{"id": index, "pickup": PLACE, "dropoff": PLACE} for index in range(200)],
}


class SolveLimits(ToolTest):
    def test_requests_that_the_time_limit_left_untried_are_named_as_such(self) -> None:
        problem, output = self.write("problem.json", json.dumps(ONE_PLACE)), self.scratch / "plan.json"
        summary = self.tool("solve", problem, "--time-limit=0", "--out", output, status=1).stdout
        self.assertIn("200 requests were not tried, because --time-limit ended", summary)
        unserved = json.loads(output.read_text())["unserved"]
        self.assertEqual(
            {(entry["cause"], entry["impossible"]) for entry in unserved}, {("not_tried", False)}
        )
        self.tool("solve", problem, "--warm-start", output)

    def test_a_proven_optimum_ends_a_search_that_would_otherwise_run_for_days(self) -> None:
        problem = self.write("problem.json", json.dumps(ONE_PLACE))
        plan = json.loads(self.tool("solve", problem, f"--iterations={10**12}").stdout)
        self.assertEqual((plan["objective"], plan["unserved"]), (0, []))


if __name__ == "__main__":
    unittest.main()
