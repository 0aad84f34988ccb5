"""The flags and defaults of the commands that read trip files."""

import csv
import json
import unittest
from pathlib import Path

from tool import ToolTest


class TripFiles(ToolTest):
    def write_trips(self, *rows: str) -> Path:
        """Each row holds the id, the time and the passenger count."""
        header = "id,time,passengers,origin_lat,origin_lon,dest_lat,dest_lon\n"
        return self.write("trips.csv", header + "".join(f"{row},48.85,2.35,48.86,2.36\n" for row in rows))

    def simulate_to_schedules(self, trips: Path, *flags: object) -> list[str]:
        output = self.scratch / "schedules.csv"
        self.tool("simulate", trips, "--policy=greedy", "--depot=48.85,2.35", "--schedules", output, *flags)
        return output.read_text(encoding="utf-8-sig").splitlines()

    def test_schedules_show_local_time_on_both_sides_of_a_clock_change(self) -> None:
        expected = {"a": ("2024-03-31 01:58:00", "UTC+01:00"), "b": ("2024-03-31 03:01:00", "UTC+02:00")}
        for offsets, flags in ((("", ""), ["--time-zone=Europe/Paris"]), (("+01:00", "+02:00"), [])):
            trips = self.write_trips(f"a,2024-03-31 01:58{offsets[0]},1", f"b,2024-03-31 03:01{offsets[1]},1")
            rows = csv.DictReader(self.simulate_to_schedules(trips, *flags))
            pickups = {
                row["request"]: (row["earliest"], row["zone"]) for row in rows if row["kind"] == "pickup"
            }
            self.assertEqual(pickups, expected)

    def test_every_command_that_reads_trips_takes_a_time_zone(self) -> None:
        trips = self.write_trips("a,2024-03-31 02:30,1")
        for command in ("simulate", "label", "train-rates", "train-dispatch"):
            result = self.tool(
                command, trips, "--time-zone=Europe/Paris", "--out", self.scratch / "out", status=2
            )
            self.assertIn("does not exist in Europe/Paris", result.stderr)

    def test_no_cell_of_a_schedule_is_a_formula_under_any_separator(self) -> None:
        ids = ["a;=1+1;", "b\t@A1", "\uff1d1+1", "c; +A1"]
        lines = self.simulate_to_schedules(self.write_trips(*(f"{name},2024-01-01 09:00,1" for name in ids)))
        self.assertEqual(sum(",pickup," in line for line in lines), len(ids))
        for separator in ",;\t":
            cells = [cell.strip() for row in csv.reader(lines, delimiter=separator) for cell in row]
            self.assertEqual([cell for cell in cells if cell.startswith(tuple("=+@\uff1d"))], [])

    def test_trips_with_zero_passengers_take_seats_and_are_counted(self) -> None:
        trips = self.write_trips(*(f"{name},2024-01-01 09:00,0" for name in "abc"))
        result = self.tool(
            "simulate", trips, "--vehicles=1", "--seats=2", "--max-wait=2", "--depot=48.85,2.35"
        )
        self.assertEqual(json.loads(result.stdout)["summary"]["served"], 2)
        self.assertIn("3 trips list 0 passengers", result.stderr)

    def test_the_battery_is_unlimited_by_default_without_stations(self) -> None:
        trips = self.write_trips(*(f"{hour},2024-01-01 {hour}:00,1" for hour in range(12)))
        flags = (trips, "--vehicles=1", "--drain=1")
        summary = json.loads(self.tool("simulate", *flags).stdout)["summary"]
        self.assertEqual((summary["served"], summary["notes"]), (12, []))
        for policy in ("lookahead", "greedy", "plns", "batch"):
            result = self.tool("simulate", *flags, "--battery=14.85", "--policy", policy)
            self.assertIn("battery ran out on 1 of 1 vehicles", result.stderr)
        stations = self.write("stations.csv", "lat,lon,kw,plugs\n48.86,2.36,50,1\n")
        charged = json.loads(self.tool("simulate", *flags, "--stations", stations).stdout)
        self.assertGreater(charged["summary"]["charging"], 0)
        training = ("train-dispatch", *flags, "--out", self.scratch / "model")
        self.assertNotIn("runs out", self.tool(*training).stderr)
        self.assertIn("runs out after 5 minutes", self.tool(*training, "--battery=5").stderr)


if __name__ == "__main__":
    unittest.main()
