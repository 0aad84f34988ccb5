"""The report, as a reader meets it in a browser."""

import csv
import json
import time
import unittest
from pathlib import Path

from browser import Browser, Json, require_chromium
from tool import DATA, ToolTest

AWKWARD = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    '@a,"b"',
    "Zoë\u2028\\",
]
DAY = Path(__file__).resolve().parents[2] / "examples/data/day.json"
RING = {
    "format": "routecast-problem",
    "version": 1,
    "places": [{"id": name} for name in "OABCD"],
    "matrix": [[{0: 0, 1: 5}.get((to - start) % 5) for to in range(5)] for start in range(5)],
    "depots": [{"id": "yard", "place": "O"}],
    "vehicles": [{"id": "van", "start": "O", "capacity": 1, "end_depots": ["yard"]}],
    "requests": [{"id": a + b, "pickup": {"place": a}, "dropoff": {"place": b}} for a, b in ("AB", "CD")],
}
PAINTED = """(canvas => {
  const image = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  return pixels.filter(Boolean).length / pixels.length;
})"""


class Report(ToolTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self) -> None:
        self.assertEqual(self.page.problems, [])

    def show(self, *arguments: object, status: int = 0) -> Json:
        """Opens the command's report, and returns its JSON."""
        report, self.schedules = self.scratch / "report.html", self.scratch / "drivers.csv"
        done = self.tool(*arguments, "--report", report, "--schedules", self.schedules, status=status)
        started = time.monotonic()
        self.page.open(report)
        self.opening = time.monotonic() - started
        self.assertEqual(self.page.loaded, [report.resolve().as_uri()])
        return json.loads(done.stdout)

    def rows(self) -> list[dict[str, str]]:
        with self.schedules.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def test_a_run_on_roads_shows_the_streets_and_drives_along_them(self) -> None:
        trips, roads = self.scratch / "trips.csv", self.scratch / "town.roads"
        self.tool("generate", "--trips", 30, "--hours", 1, "--out", trips, "--roads-out", roads)
        self.show("simulate", trips, "--roads", roads, "--policy", "greedy")
        self.assertGreater(self.page.value("streets.length"), 1000)
        # No segment of a path is much longer than a block, which is about 0.002 degrees.
        longest_segment = """most(allStops.flatMap(({path}) =>
            path.slice(1).map((end, k) => Math.hypot(end.x - path[k].x, end.y - path[k].y))))"""
        self.assertTrue(0 < self.page.value(longest_segment) < 0.004)
        self.page.value("chooseVehicle(active[0]); choose({time: (day[0] + day[1]) / 2})")
        self.assertGreater(self.page.value(f"{PAINTED}($('map'))"), 0.1)

    def tiles(self) -> dict[str, str]:
        return dict(zip(self.page.texts("#tiles span:first-child"), self.page.texts("#tiles b"), strict=True))

    def picture(self, canvas: str) -> str:
        return self.page.value(f"document.querySelector('{canvas}').toDataURL()")

    def assert_painted(self, *charts: str) -> None:
        for canvas in ("#map", "#timeline", *(f"#{chart} canvas" for chart in charts)):
            self.assertGreater(
                self.page.value(f"{PAINTED}(document.querySelector('{canvas}'))"), 0.002, canvas
            )

    def town(self, trips: int) -> tuple[Path, Path]:
        paths = self.scratch / "trips.csv", self.scratch / "stations.csv"
        self.tool("generate", "--trips", trips, "--hours", 4, "--out", paths[0], "--stations-out", paths[1])
        return paths

    def test_a_run_is_shown_with_the_figures_of_its_json(self) -> None:
        trips, stations = self.town(200)
        run = self.show(
            "simulate", trips, "--stations", stations, "--vehicles", 6, "--battery", 5, "--policy=greedy"
        )
        summary, tiles = run["summary"], self.tiles()
        self.assertEqual(tiles["Served"], str(summary["served"]))
        for tile, figure in (("Mean wait", "mean_wait"), ("Mean detour", "mean_detour")):
            self.assertAlmostEqual(float(tiles[tile].removesuffix(" min")), summary[figure], delta=0.051)
        self.assertAlmostEqual(
            float(tiles["Driving"].removesuffix(" h")), summary["driving"] / 60, delta=0.051
        )
        self.assert_painted("wait", "detour", "battery", "activity", "demand", "latency")
        refused = [request["id"] for request in run["requests"] if not request["accepted"]]
        self.assertTrue(refused)
        self.assertEqual(self.page.texts("#refusals td:first-child")[:50], refused[:50])
        self.assertEqual(sum(map(int, self.page.texts("#reasons b"))), len(refused))
        stops = [
            (str(v), s["kind"], s.get("request", ""))
            for v, van in enumerate(run["vehicles"])
            for s in van["stops"]
        ]
        self.assertEqual([(row["vehicle"], row["kind"], row["request"]) for row in self.rows()], stops)

    def test_times_are_local_on_both_sides_of_a_clock_change(self) -> None:
        rows = [f"2024-03-31 {clock},48.85,2.35,48.86,2.36\n" for clock in ("00:00", "04:00")]
        trips = self.write("trips.csv", "time,origin_lat,origin_lon,dest_lat,dest_lon\n" + "".join(rows))
        self.show("simulate", trips, "--time-zone=Europe/Paris", "--policy=greedy")
        self.assertIn("times in UTC+01:00, then UTC+02:00", self.page.texts("#subtitle")[0])
        self.assertEqual(
            self.page.value("requests.map(request => timeText(request.ready))"), ["00:00", "04:00"]
        )
        self.assertEqual(
            self.page.value("timeTicks([0, 180], 3)"),
            [[0, "00:00"], [60, "01:00"], [120, "03:00"], [180, "04:00"]],
        )

    def test_the_views_answer_the_mouse_and_follow_each_other(self) -> None:
        run = self.show("simulate", self.town(60)[0], "--vehicles", 3, "--battery", 14.85, "--policy=greedy")
        page = self.page
        for act, canvases in (
            (lambda: page.click("#timeline", 0.01, 0.5), ("#map", "#timeline", "#battery canvas")),
            (lambda: page.click("#zoom-in"), ("#map",)),
            (lambda: page.drag("#map", 0.5, 0.7), ("#map",)),
            (lambda: page.drag("#timeline", 0.3, 0.6), ("#timeline", "#axis")),
            (lambda: page.click("#slider"), ("#map", "#timeline")),
        ):
            before = [self.picture(canvas) for canvas in canvases]
            act()
            for canvas, old in zip(canvases, before, strict=True):
                self.assertTrue(self.picture(canvas) != old, canvas)
        self.assertEqual(page.texts("#detail-title"), ["Vehicle 1"])
        self.assertEqual(len(page.texts("#detail tbody tr")), len(run["vehicles"][1]["stops"]))
        page.mouse("Moved", "#wait canvas")
        self.assertIn("Requests: ", page.texts("#tip")[0])
        page.click("#back")
        self.assertEqual(page.texts("#detail td:first-child"), ["0", "1", "2"])

    def test_awkward_ids_stay_text(self) -> None:
        trips = self.scratch / "<b>trips.csv"
        with trips.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "time", "origin_lat", "origin_lon", "dest_lat", "dest_lon", "passengers"])
            for name in AWKWARD:
                writer.writerow([name, "2030-01-01 08:00", 45, 5, 45.01, 5, 1])
                writer.writerow([name + "!", "2030-01-01 08:00", 45, 5, 45.01, 5, 99])
            writer.writerow(["lost", "2030-01-01 08:00", 0, 0, 0, 0, 1])
        self.show("simulate", trips, "--vehicles", 1, "--policy=greedy")
        self.assertEqual(self.page.texts("h1"), ["<b>trips.csv"])
        self.assertIn("line 14", self.page.texts("#notes")[0])
        self.assertEqual(self.page.texts("#refusals td:first-child"), [name + "!" for name in AWKWARD])
        self.assertEqual(self.page.texts("#reasons button"), ["6 it needs more room than any vehicle has"])
        for name in AWKWARD:
            self.page.type("#find", name)
            self.assertIn(f"Pick up {name}", self.page.texts("#detail .chosen td"))
        self.assertEqual(len(self.page.texts("script, img")), 2)
        self.assertEqual(
            {row["request"] for row in self.rows() if row["kind"] == "pickup"},
            {"'" + name if name[0] in "=@" else name for name in AWKWARD},
        )

    def test_a_run_that_serves_nobody_has_a_page(self) -> None:
        self.show("simulate", self.town(1)[0], "--seats", 0, "--policy=greedy")
        self.assertEqual(self.tiles()["Served"], "0")
        for target in ("#slider", "#map", "#zoom-fit", "#detail tbody tr", "#zoom-fit", "#refusals tbody tr"):
            self.page.click(target)
        self.assertIn("was not served", self.page.texts("#detail-text")[0])

    def test_a_plan_is_shown_with_its_ids_breaks_reasons_and_search(self) -> None:
        plan = self.show("solve", DAY, "--iterations", 1500)
        self.assertEqual(self.tiles()["Served"], str(600 - len(plan["unserved"])))
        self.assertAlmostEqual(
            float(self.tiles()["Objective"].replace(",", "")), plan["objective"], delta=0.006
        )
        self.assert_painted("wait", "detour", "battery", "search")
        self.assertIn("Break", self.page.texts("#timeline-keys .key"))
        self.assertTrue(plan["unserved"])
        for column, key in (("first", "request"), ("last", "reason")):
            self.assertEqual(
                self.page.texts(f"#refusals td:{column}-child"), [u[key] for u in plan["unserved"]]
            )
        stops = {
            (route["vehicle"], k): stop for route in plan["routes"] for k, stop in enumerate(route["stops"])
        }
        self.assertEqual(len(self.rows()), len(stops))
        for row in self.rows():
            hours, minutes, seconds = map(int, row["begin"].split(":"))
            begin = stops[row["vehicle"], int(row["stop"])]["begin"]
            self.assertAlmostEqual(60 * hours + minutes + seconds / 60, begin, delta=0.01)

    def test_a_matrix_without_coordinates_is_sketched(self) -> None:
        self.show("solve", self.write("ring.json", json.dumps(RING)), "--iterations", 10)
        self.assertEqual((self.tiles()["Served"], self.tiles()["Driving"]), ("2", "25 min"))
        self.assert_painted("detour")
        self.assertEqual([(row["place"], row["x"]) for row in self.rows()], [(p, "") for p in "OABCDO"])

    def test_a_place_without_coordinates_does_not_cost_the_others_theirs(self) -> None:
        places = [{"id": name, "lat": 45 + k / 4, "lon": 5} for k, name in enumerate("OABC")] + [{"id": "D"}]
        self.show("solve", self.write("ring.json", json.dumps(RING | {"places": places})), "--iterations", 10)
        self.assertEqual([row["lat"] for row in self.rows()], ["45", "45.25", "45.5", "45.75", "", "45"])
        self.assertIn("no coordinates (1)", self.page.texts("#notes")[0])

    @unittest.skipUnless(DATA.exists(), "no shared data")
    def test_each_family_of_benchmarks_has_a_page(self) -> None:
        for name in ("pdptw/lc101.txt", "eadarp/u/u2-16-0.7.txt", "tsppd/grubhub-05-0.tsp"):
            plan = self.show("solve", DATA / name, "--iterations", 3000)
            self.assert_painted("detour")
            begins = [stop["begin"] for route in plan["routes"] for stop in route["stops"]]
            self.assertEqual(sorted(row["begin"] for row in self.rows()), sorted(f"{t:.3f}" for t in begins))

    @unittest.skipUnless(DATA.exists(), "no shared data")
    def test_the_new_york_hour_keeps_the_page_small_and_every_vehicle_in_reach(self) -> None:
        trips = DATA / "trips/nyc/2015-01-10_00h.csv"
        run = self.show(
            "simulate",
            trips,
            "--vehicles=2000",
            "--seats=4",
            "--max-wait=5",
            "--battery=14.85",
            "--policy=greedy",
        )
        self.assertEqual(self.tiles()["Served"], f"{run['summary']['served']:,}")
        self.assertLess((self.scratch / "report.html").stat().st_size, 6e6)
        self.assertLess(self.page.value("document.querySelectorAll('*').length"), 3000)
        self.assert_painted("wait", "detour", "battery")
        last = max(v for v, vehicle in enumerate(run["vehicles"]) if len(vehicle["stops"]) > 1)
        self.page.value("document.getElementById('lanes').scrollTop = 1e9")
        self.page.settle()
        started = time.monotonic()
        self.page.click("#timeline", 0.01, 0.99)
        print(f"opened in {self.opening:.2f} s; chose a vehicle in {time.monotonic() - started:.2f} s")
        self.assertEqual(self.page.texts("#detail-title"), [f"Vehicle {last}"])


if __name__ == "__main__":
    require_chromium()
    unittest.main()
