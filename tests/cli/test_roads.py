"""`route`, `prepare-roads` and `simulate --roads`, against the shared references and verifier."""

import csv
import json
import statistics
import subprocess
import sys
import unittest
from pathlib import Path

from tool import DATA, SHARED, ToolTest, run_tests

PAIRS = "origin_lat,origin_lon,dest_lat,dest_lon"
MIDNIGHT = DATA / "roads/manhattan-midnight"


class ShortStreet(ToolTest):
    """A street of two blocks, of which the second is one-way; and a separate street to its north."""

    def setUp(self) -> None:
        super().setUp()
        self.roads = self.scratch / "roads"
        self.roads.mkdir()
        self.write("roads/nodes.csv", "id,lat,lon\na,45,5\nb,45,5.01\nc,45,5.02\nd,45.1,5\ne,45.1,5.01\n")
        self.write(
            "roads/edges.csv",
            "from,to,metres,seconds\na,b,800,60\nb,a,800,90\nb,c,700,30\nc,a,1500,400\nd,e,800,60\n",
        )

    def test_route_leaves_a_row_empty_and_says_why(self) -> None:
        pairs = self.write("pairs.csv", f"{PAIRS}\n45,5,45,5.02\n45,5,45.01,5\n45.1,5,45,5\n45,5.01,45,5\n")
        done = self.tool("route", pairs, "--roads", self.roads)
        self.assertEqual(done.stdout, "seconds,metres\n90.000,1500.0\n,\n,\n90.000,800.0\n")
        self.assertIn("pairs.csv:3: no route: the destination is 1112 m from the nearest road", done.stderr)
        self.assertIn("pairs.csv:4: no route: the origin is 0 m from a road that is cut off", done.stderr)

    def test_a_prepared_network_keeps_its_traffic(self) -> None:
        prepared = self.scratch / "city.roads"
        traffic = self.write("traffic.csv", "hour,all\n8,0.5\n")
        self.tool("prepare-roads", self.roads, "--traffic", traffic, "--out", prepared)
        pairs = self.write("pairs.csv", f"{PAIRS},departure\n45,5,45,5.01,08:30\n45,5,45,5.01,9:00\n")
        done = self.tool("route", pairs, "--roads", prepared)
        self.assertEqual(done.stdout, "seconds,metres\n120.000,800.0\n90.000,800.0\n")
        untimed = self.write("untimed.csv", f"{PAIRS}\n45,5,45,5.01\n")
        self.assertIn("needs a departure", self.tool("route", untimed, "--roads", prepared, status=2).stderr)
        prepared.write_bytes(prepared.read_bytes()[:-9])
        self.assertIn("truncated", self.tool("route", pairs, "--roads", prepared, status=2).stderr)

    def test_no_output_replaces_a_table_of_the_network(self) -> None:
        done = self.tool("prepare-roads", self.roads, "--out", self.roads / "edges.csv", status=2)
        self.assertIn("is also an input", done.stderr)

    def test_simulate_refuses_and_lists_a_trip_that_is_off_the_network(self) -> None:
        trips = self.write(
            "trips.csv",
            f"id,time,{PAIRS}\nnear,2030-01-07T08:00,45,5,45,5.015\nfar,2030-01-07T08:01,45,5,45.01,5\n",
        )
        done = self.tool("simulate", trips, "--roads", self.roads, "--vehicles", 2)
        self.assertEqual(json.loads(done.stdout)["summary"]["served"], 1)
        self.assertIn("Trip far ends 1112 m from the nearest road", done.stderr)
        done = self.tool("simulate", trips, "--roads", self.roads, "--depot", "45.01,5", status=2)
        self.assertIn("the depot is 1112 m from the nearest road", done.stderr)

    def write_problem(self, **keys: object) -> Path:
        def make_request(name: str, lat: float) -> dict[str, object]:
            pickup, dropoff = {"lat": 45, "lon": 5.01}, {"lat": lat, "lon": 5.02}
            return {"id": name, "pickup": {"place": pickup}, "dropoff": {"place": dropoff}, "penalty": 99}

        problem = {
            "version": 1,
            "places": [{"id": "yard", "lat": 45, "lon": 5}],
            "depots": [{"id": "base", "place": "yard"}],
            "vehicles": [{"id": "van", "start": "yard", "capacity": 1, "end_depots": ["base"]}],
            "requests": [make_request("near", 45), make_request("far", 45.01)],
        }
        return self.write("problem.json", json.dumps(problem | keys))

    def test_solve_and_check_take_roads_from_the_problem_or_the_flag(self) -> None:
        plan = self.scratch / "plan.json"
        for keys, flags in (({"roads": "roads"}, []), ({"km_per_hour": 99}, ["--roads", self.roads])):
            problem = self.write_problem(**keys)
            done = self.tool("solve", problem, *flags, "--out", plan)
            self.assertIn('Place "45.01,5.02" is 1112 m from the nearest road', done.stderr)
            verdict = json.loads(self.tool("check", problem, plan, *flags).stdout)
            self.assertAlmostEqual(verdict["objective"], 99 + (60 + 30 + 400) / 60)
            self.assertEqual((verdict["valid"], verdict["unserved"]), (True, 1))
        self.assertIn('"valid":false', self.tool("check", problem, plan, status=1).stdout)

    def test_a_problem_on_roads_is_refused_where_its_times_would_be_wrong(self) -> None:
        problem = self.write_problem(roads="roads")
        self.assertIn("take a road network", self.tool("dispatch", problem, status=2).stderr)
        self.assertIn(
            "is also an input",
            self.tool("solve", problem, "--out", self.roads / "nodes.csv", status=2).stderr,
        )
        hourly = self.scratch / "hourly.roads"
        self.tool(
            "prepare-roads",
            self.roads,
            "--traffic",
            self.write("t.csv", "hour,all\n8,0.5\n"),
            "--out",
            hourly,
        )
        self.assertIn("has hourly times", self.tool("solve", problem, "--roads", hourly, status=2).stderr)

    def test_geojson_follows_the_roads(self) -> None:
        problem = self.write_problem(
            roads="roads",
            requests=[
                {"id": "</a>", "pickup": {"place": "yard"}, "dropoff": {"place": {"lat": 45, "lon": 5.02}}}
            ],
        )
        path = self.scratch / "plan.geojson"
        self.tool("solve", problem, "--geojson", path)
        *stops, route = json.loads(path.read_text())["features"]
        self.assertEqual(
            [stop["properties"]["kind"] for stop in stops], ["start", "pickup", "dropoff", "end"]
        )
        self.assertEqual(stops[2]["properties"]["request"], "</a>")
        self.assertEqual(route["geometry"]["coordinates"], [[5, 45], [5.01, 45], [5.02, 45], [5, 45]])


class GeneratedTown(ToolTest):
    def test_a_day_with_charging_runs_and_is_reported(self) -> None:
        trips, stations, roads, page = (self.scratch / name for name in ("t.csv", "s.csv", "r", "p.html"))
        self.tool(
            "generate", "--trips", 200, "--out", trips, "--stations-out", stations, "--roads-out", roads
        )
        flags = ["--roads", roads, "--stations", stations, "--battery", 5, "--report", page]
        run = json.loads(self.tool("simulate", trips, *flags, "--iterations", 20).stdout)
        self.assertGreater(run["summary"]["served"], 150)
        self.assertIn('"charge"', json.dumps(run))
        self.assertTrue(page.exists())


@unittest.skipUnless(DATA.exists(), "no shared data")
class SharedNetworks(ToolTest):
    def route(self, pairs: Path, roads: Path) -> list[dict[str, str]]:
        return list(csv.DictReader(self.tool("route", pairs, "--roads", roads).stdout.splitlines()))

    def require_osm(self) -> None:
        done = self.tool("prepare-roads", self.write("empty.osm", ""), "--out", self.scratch / "r", status=2)
        if "needs a build with libosmium" in done.stderr:
            self.skipTest("no libosmium")

    def test_lengths_on_openstreetmap_are_near_the_reference_routes(self) -> None:
        self.require_osm()
        for name in ("andorra", "baltimore"):
            pairs = DATA / f"osm/{name}-routes.csv"
            expected = [float(row["metres"]) for row in csv.DictReader(pairs.read_text().splitlines())]
            actual = [
                float(row["metres"] or "inf") for row in self.route(pairs, DATA / f"osm/{name}.osm.pbf")
            ]
            errors = sorted(
                abs(ours - theirs) / theirs for ours, theirs in zip(actual, expected, strict=True)
            )
            self.assertLess(statistics.median(errors), 0.03, name)
            self.assertLess(errors[len(errors) * 9 // 10], 0.15, name)

    def test_a_truncated_extract_is_refused(self) -> None:
        self.require_osm()
        content = (DATA / "osm/andorra.osm.pbf").read_bytes()
        for size in (10, len(content) // 2, len(content) - 10):
            (self.scratch / "cut.pbf").write_bytes(content[:size])
            done = self.tool("prepare-roads", self.scratch / "cut.pbf", "--out", self.scratch / "r", status=2)
            self.assertIn("cut.pbf: cannot be read as an OpenStreetMap extract", done.stderr)

    def test_every_policy_passes_the_verifier_on_manhattan(self) -> None:
        rows = (DATA / "trips/nyc/2015-01-10_00h_junctions.csv").read_text().splitlines()
        trips = self.write("trips.csv", "\n".join([rows[0], *rows[1::60]]) + "\n")
        run = self.scratch / "run.json"
        flags = [
            "--roads",
            str(MIDNIGHT),
            "--vehicles",
            "40",
            "--seats",
            "6",
            "--max-wait",
            "5",
            "--max-detour",
            "5",
        ]
        for policy in ("greedy", "random", "alns", "plns", "rate", "lookahead", "batch"):
            with self.subTest(policy):
                self.tool("simulate", trips, *flags, "--policy", policy, "--out", run)
                self.assertGreater(json.loads(run.read_text())["summary"]["served"], 100)
                verifier = [sys.executable, "-B", SHARED / "tools/verify_run.py", trips, run, *flags]
                done = subprocess.run(verifier, capture_output=True, text=True, check=False)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    run_tests()
