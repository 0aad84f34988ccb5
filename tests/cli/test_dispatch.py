"""`routecast dispatch` as another program drives it."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from tool import TOOL, ToolTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DAY = EXAMPLES / "data/day.json"
EVENTS = (EXAMPLES / "data/day-events.jsonl").read_text()
ENDINGS = ("delivered", "cancelled", "no_show", "unserved")
TOWN = {
    "version": 1,
    "km_per_hour": 30,
    "vehicles": [{"id": "van", "start": {"lat": 45, "lon": 5}, "capacity": 4}],
}


def booking(name: str, lat: float = 45.01, **more: object) -> dict:
    ends = {"pickup": {"place": {"lat": lat, "lon": 5}}, "dropoff": {"place": {"lat": 45, "lon": 5.01}}}
    return {"event": "book", "request": {"id": name, **ends, **more}}


def lines(*events: dict) -> str:
    return "".join(json.dumps(event) + "\n" for event in events)


def untimed(replies: list[dict]) -> list[dict]:
    return [{key: value for key, value in r.items() if key not in ("latency_ms", "line")} for r in replies]


class Dispatch(ToolTest):
    def dispatch(self, events: str, *arguments: object) -> list[dict]:
        command = [TOOL, "dispatch", *map(str, arguments)]
        done = subprocess.run(command, input=events.encode(), capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def town(self) -> Path:
        return self.write("town.json", json.dumps(TOWN))

    def check_day(self, replies: list[dict]) -> dict[str, str]:
        """Follows every rider and vehicle by the replies alone, and returns how each rider's day ended."""
        day = json.loads(DAY.read_text())
        events = [json.loads(line) for line in EVENTS.splitlines()]
        requests = {
            r["id"]: r for r in day["requests"] + [e["request"] for e in events if e["event"] == "book"]
        }
        vans = {v["id"]: v for v in day["vehicles"] + [e["vehicle"] for e in events if e["event"] == "join"]}
        row = {place["id"]: number for number, place in enumerate(day["places"])}
        accepted = {r["id"] for r in day["requests"]} - {r["request"] for r in replies[0]["unserved"]}
        driven = {van: [] for van in vans}
        ends, late, put_off = {}, {}, set()
        for reply in replies[1:]:
            if reply.get("answer", {}).get("accepted"):
                accepted.add(reply["answer"]["request"])
            for stop in reply.get("stops", []):
                stops = driven[stop["vehicle"]]
                stops.pop() if stop["kind"] == "recall" else stops.append(stop)
            for notice in reply.get("notices", []):
                if notice["kind"] == "put_off":
                    put_off.add(notice["request"])
                if notice["kind"] in ENDINGS:
                    self.assertNotIn(notice["request"], ends)
                    ends[notice["request"]] = notice["kind"]
                    late[notice["request"]] = notice.get("late", {})
        self.assertEqual(set(ends), accepted)
        dropped = []
        for van, stops in driven.items():
            here, free, boarded = vans[van]["start"], vans[van]["shift"][0], {}
            for stop in stops:
                name, kind, there = stop.get("request"), stop["kind"], stop.get("place", here)
                leg = 0 if kind == "move" else day["matrix"][row[here]][row[there]]
                self.assertGreaterEqual(stop["begin"], free + leg - 1e-6, stop)
                self.assertGreaterEqual(stop.get("battery", 5), 5 - 1e-6, stop)
                if kind == "break":
                    self.assertTrue(all(ends[rider] == "no_show" for rider in boarded), stop)
                    free += stop["duration"]
                    continue
                here, free = there, stop["begin"] + stop.get("charge_time", 0)
                if not name:
                    continue
                request = requests[name]
                free += request[kind]["service"]
                self.assertLessEqual(set(request.get("needs", [])), set(vans[van].get("skills", [])))
                if name not in put_off and "window" in request[kind]:
                    self.assertLessEqual(
                        stop["begin"], request[kind]["window"][1] + late[name].get(kind, 0) + 1e-5
                    )
                if kind == "pickup":
                    boarded[name] = free
                else:
                    ride = stop["begin"] - boarded.pop(name)
                    self.assertLessEqual(ride, request["max_ride"] + late[name].get("ride", 0) + 1e-5)
                    dropped.append(name)
        self.assertCountEqual(dropped, [name for name, end in ends.items() if end == "delivered"])
        return ends

    def test_a_listed_place_that_is_named_by_its_coordinates_is_saved(self) -> None:
        town, state = self.scratch / "town.json", self.scratch / "state.json"
        town.write_text(json.dumps(TOWN | {"places": [{"id": "45.02,5", "lat": 45.02, "lon": 5}]}))
        self.dispatch("", town, "--save", state)
        reply = self.dispatch(lines(booking("a", pickup={"place": "45.02,5"})), state)[-1]
        self.assertTrue(reply["answer"]["accepted"])

    def test_the_example_day_accounts_for_every_rider_and_goes_on_the_same_from_a_saved_state(self) -> None:
        plan, state = self.scratch / "plan.json", self.scratch / "state.json"
        self.tool("solve", DAY, "--iterations", 5000, "--out", plan)
        replies = self.dispatch(EVENTS, DAY, "--plan", plan)
        ends = list(self.check_day(replies).values())
        self.assertGreater(ends.count("delivered"), 620)
        self.assertEqual((ends.count("cancelled"), ends.count("no_show")), (40, 10))
        events = EVENTS.splitlines(keepends=True)
        self.dispatch("".join(events[:70]), DAY, "--plan", plan, "--save", state)
        self.assertEqual(untimed(self.dispatch("".join(events[70:]), state)[1:]), untimed(replies[71:]))

    def test_the_committed_events_are_those_of_the_script(self) -> None:
        self.assertEqual(
            subprocess.check_output([sys.executable, EXAMPLES / "day_events.py", DAY], text=True), EVENTS
        )

    def test_a_problem_without_a_plan_is_planned_first(self) -> None:
        requests = [booking("a")["request"], booking("b", load=5, penalty=9)["request"]]
        problem = self.write("day.json", json.dumps({**TOWN, "requests": requests}))
        ready, end = self.dispatch(lines({"event": "finish"}), problem, "--time-limit", 0.05)
        self.assertEqual([(r["request"], r["cause"]) for r in ready["unserved"]], [("b", "capacity")])
        self.assertEqual([(n["kind"], n["request"]) for n in end["notices"]], [("delivered", "a")])

    def test_a_bad_line_gets_an_error_and_changes_nothing(self) -> None:
        bad = {
            "{not json": "parse error",
            "[1]": "must be an object",
            "x" * 2**21: "longer than the limit",
            " " * 2**21 + '{"event": "tick"}': "longer than the limit",
            '{"event": "dance"}': "must be one of book",
            '{"event": "tick", "time": 0}': "cannot go back",
            '{"event": "tick", "time": "noon"}': "must be a number",
            '{"event": "cancel", "time": 50, "request": "a"}': "not open",
            '{"event": "delay", "time": 50, "vehicle": "van", "minutes": -1}': "delay must be >= 0, got -1",
            '{"event": "delay", "vehicle": "bus", "minutes": 1}': 'no vehicle "bus"',
            '{"event": "position", "vehicle": "van", "place": {"lat": 95, "lon": 5}}': "swapped",
            '{"event": "save"}': "--save",
            json.dumps(booking("a")): "already open",
            json.dumps({"event": "join", "vehicle": TOWN["vehicles"][0]}): "still in service",
        }
        first, last = lines({**booking("a"), "time": 1}), lines(booking("b"), {"event": "finish"})
        clean = self.dispatch(first + last, self.town())
        replies = self.dispatch(
            "\ufeff" + first.replace("\n", "\r") + "\r\n".join(bad) + "\r\n\r\n" + last.strip(), self.town()
        )
        for number, (reply, cause) in enumerate(zip(replies[2:-2], bad.values(), strict=True), 2):
            self.assertIn(cause, reply["error"])
            self.assertEqual(reply["line"], number)
        self.assertEqual(untimed(replies[-2:]), untimed(clean[-2:]))

    def test_each_reply_comes_before_the_next_line_is_sent(self) -> None:
        command = [TOOL, "dispatch", self.town()]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            self.assertEqual(json.loads(process.stdout.readline())["event"], "ready")
            print(json.dumps(booking("big", load=9)), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())["answer"]
        self.assertEqual(
            (answer["accepted"], answer["impossible"], answer["cause"]), (False, True, "capacity")
        )

    def test_places_that_have_come_and_gone_are_forgotten(self) -> None:
        state = self.scratch / "state.json"
        trips = ({**booking(f"r{k}", 45 + k / 1e6), "time": 10 * k} for k in range(10_500))
        replies = self.dispatch(lines(*trips), self.town(), "--save", state)
        self.assertEqual(sum(len(reply.get("notices", [])) for reply in replies), 10_499)
        self.assertLess(state.stat().st_size, 3000)

    def test_a_changed_state_or_a_plan_that_breaks_a_rule_is_refused(self) -> None:
        state = self.scratch / "state.json"
        self.dispatch(lines(booking("a")), self.town(), "--save", state)
        changed = self.write("changed.json", state.read_text().replace('"booked":1', '"booked":0'))
        self.assertIn("has been changed", self.tool("dispatch", changed, status=2).stderr)
        self.assertIn("takes no --seed", self.tool("dispatch", state, "--seed", 2, status=2).stderr)
        self.assertIn(
            "named twice", self.tool("dispatch", self.town(), "--save", self.town(), status=2).stderr
        )
        route = {"vehicle": "ev-01", "stops": [{"kind": "start", "begin": 0}]}
        plan = self.write("plan.json", json.dumps({"version": 1, "objective": 0, "routes": [route]}))
        self.assertIn('vehicle "ev-01": stop 0', self.tool("dispatch", DAY, "--plan", plan, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
