"""The tool on files that the tests make."""

import json
import os
import unittest

from tool import ToolTest

TWO_REQUESTS = """1 2 480 3 30
0 0 0 0 0 0 480
1 3 4 0 1 0 100
2 90 0 0 1 0 10
3 3 0 0 -1 0 100
4 80 0 0 -1 0 100
"""


class Commands(ToolTest):
    def test_an_unserved_request_gives_status_1_and_the_rest_of_the_plan(self) -> None:
        problem, out = self.write("p.txt", TWO_REQUESTS), self.scratch / "plan.json"
        self.tool("solve", problem, "--out", out, status=1)
        plan = json.loads(out.read_text())
        self.assertEqual(plan["objective"], 12)
        self.assertEqual([stop["node"] for stop in plan["routes"][0]["stops"]], [0, 1, 3, 0])
        self.assertEqual(plan["unserved"], [{"request": 2, "reason": "no vehicle can meet its time windows"}])
        verdict = json.loads(self.tool("check", problem, out, status=1).stdout)
        self.assertEqual(verdict, {"valid": True, "objective": 12, "vehicles": 1, "unserved": 1})

    def test_a_target_that_cannot_be_reached_ends_as_if_there_were_none(self) -> None:
        problem = self.write("p.txt", TWO_REQUESTS)
        plain = self.tool("solve", problem, status=1)
        self.assertEqual(self.tool("solve", problem, "--good-enough", 1, status=1).stdout, plain.stdout)

    def test_bad_input_and_usage_give_status_2_and_keep_the_old_output(self) -> None:
        problem, out = self.write("p.txt", TWO_REQUESTS), self.write("plan.json", "old")
        cut = self.write("cut.txt", TWO_REQUESTS[:-6])
        self.assertIn("cut.txt:6: expected 7 numbers", self.tool("solve", cut, "--out", out, status=2).stderr)
        self.assertEqual(out.read_text(), "old")
        self.assertIn("absent", self.tool("solve", self.scratch / "absent", status=2).stderr)
        for flags in (
            "--time-limit=-1",
            "--time-limit=nan",
            "--iterations=-1",
            "--station-visits=some",
            "--what",
        ):
            self.tool("solve", problem, flags, status=2)
        self.tool(status=2)

    def test_a_generated_day_repeats_and_says_when_batteries_run_out(self) -> None:
        trips, stations = self.scratch / "trips.csv", self.scratch / "stations.csv"
        self.tool("generate", "--trips", 200, "--hours", 8, "--out", trips, "--stations-out", stations)
        flags = ("simulate", trips, "--policy", "alns", "--vehicles", 4, "--battery", 5)
        flat = self.tool(*flags)
        self.assertIn("battery ran out", flat.stderr)
        first, second = (json.loads(self.tool(*flags, "--stations", stations).stdout) for _ in range(2))
        self.assertEqual(first["vehicles"], second["vehicles"])
        self.assertEqual(first["summary"]["notes"], [])
        self.assertGreater(first["summary"]["served"], 2 * json.loads(flat.stdout)["summary"]["served"])
        self.assertIn("the fleet is empty", self.tool("simulate", trips, "--vehicles", 0, status=2).stderr)
        lost = self.write("lost.csv", "lat,lon,kw,plugs\n45,-5,22,2\n")
        self.assertIn("coordinates right", self.tool("simulate", trips, "--stations", lost, status=2).stderr)
        for flag in ("--speed=0", "--max-wait=-1", "--battery=nan", "--depot=-122,37", "--depot=1"):
            self.tool("simulate", trips, flag, status=2)

    def test_outputs_replace_no_input_and_are_checked_before_the_work(self) -> None:
        text = (
            "Booked,y,x,dest_lat,dest_lon\n3/1/07 23:00,1,2,1,2.01\n4/1/07 0:30,1,2,1,2.01\nnever,1,2,1,2\n"
        )
        trips, page = self.write("trips.csv", text), self.write("page.html", "old")
        flags = ["simulate", trips, "--policy=greedy", "--report", page]
        for needed, message in (
            ("--columns=time=Booked,origin_lat=y,origin_lon=x", "--columns"),
            ("--skip-bad-rows", "trips.csv:4: Booked"),
            ("--date-order=dmy", "--date-order"),
        ):
            self.assertIn(message, self.tool(*flags, status=2).stderr)
            flags.append(needed)
        for flag, path, message in (
            ("--schedules", self.scratch / "." / "trips.csv", "is also an input"),
            ("--out", page, "named twice"),
            ("--schedules", self.scratch / "absent/a.csv", "No such file or directory"),
        ):
            self.assertIn(message, self.tool(*flags, flag, path, status=2).stderr)
        for command in ("solve", "cost", "train-dispatch", "label"):
            self.assertIn("is also an input", self.tool(command, trips, "--out", trips, status=2).stderr)
        self.assertEqual((trips.read_text(), page.read_text()), (text, "old"))
        self.assertIn("line 4", self.tool(*flags).stderr)
        self.assertEqual(sorted(self.scratch.iterdir()), [page, trips])

    def test_no_output_of_any_command_replaces_any_of_its_files(self) -> None:
        kept, other, new = self.write("kept", "old"), self.write("other", ""), self.scratch / "new"
        for words in (
            ("check", other, kept, "--out", kept),
            ("cost", other, "--model", kept, "--out", kept),
            ("simulate", other, "--model", kept, "--schedules", kept),
            ("label", other, "--stations", kept, "--out", kept),
            ("train-dispatch", other, "--stations", kept, "--out", kept),
            ("train-selector", other, kept, "--header", kept, "--out", new),
            ("train-rates", kept, "--header", kept, "--out", new),
        ):
            self.assertIn("is also an input", self.tool(*words, status=2).stderr)
        twice = self.tool("generate", "--out", new, "--stations-out", f"{self.scratch}/./new", status=2)
        self.assertIn("named twice", twice.stderr)
        self.assertEqual((kept.read_text(), new.exists()), ("old", False))
        self.tool("generate", "--out", os.devnull, "--stations-out", os.devnull)

    def test_a_trained_model_is_used_and_declining_reports_by_length(self) -> None:
        trips, model = self.scratch / "trips.csv", self.scratch / "city.rcm"
        self.tool("generate", "--trips", 400, "--hours", 3, "--out", trips)
        trained = self.tool("train-dispatch", trips, "--trials", 8, "--out", model)
        self.assertIn("on held-out runs", trained.stdout)
        flags = ("simulate", trips, "--iterations", 10, "--may-decline")
        plain, informed = self.tool(*flags), self.tool(*flags, "--model", model)
        self.assertNotEqual(json.loads(plain.stdout)["vehicles"], json.loads(informed.stdout)["vehicles"])
        self.assertIn("refusals by length of trip", plain.stderr)
        summary = json.loads(plain.stdout)["summary"]
        self.assertEqual(
            sum(band["refused"] for band in summary["by_direct_minutes"]), 400 - summary["served"]
        )
        self.assertIn("trips.csv", self.tool(*flags, "--model", trips, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
