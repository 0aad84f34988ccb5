"""Makes each input file on first use, from one seed."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

import towns
from towns import Town


class Inputs:
    def __init__(self, folder: Path, seed: int, tool: Path, headers: Path) -> None:
        self.folder, self.seed, self.tool, self.headers = folder, seed, tool, headers
        self.out = folder / "out"
        self.made: dict[str, Path] = {}

    def once(self, key: object, make: Callable[[Path], object]) -> Path:
        if str(key) not in self.made:
            path = self.folder / f"input-{len(self.made)}"
            make(path)
            self.made[str(key)] = path
        return self.made[str(key)]

    def written(self, key: object, text: Callable[[Random], str]) -> Path:
        return self.once(key, lambda path: path.write_text(text(Random(f"{self.seed} {key}"))))

    def made_by(self, *words: object) -> Path:
        """The file that a command writes, when it is given a path as its last word."""

        def make(path: Path) -> None:
            command = [str(word) for word in (*words, path)]
            path.unlink(missing_ok=True)
            done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
            if not path.exists():
                raise RuntimeError(f"{' '.join(command)} failed: {done.stderr}")

        return self.once(words, make)

    def from_tool(self, *arguments: object) -> Path:
        return self.made_by(self.tool, *arguments, "--out")

    def problem(self, town: Town) -> Path:
        return self.written(("problem", town), lambda draw: json.dumps(towns.problem(town, draw)))

    def fleet(self, town: Town) -> Path:
        """A problem with the town's vehicles and sites, and nothing booked."""
        return self.written(
            ("fleet", town), lambda draw: json.dumps({**towns.problem(town, draw), "requests": []})
        )

    def published(self, town: Town, family: str) -> Path:
        return self.written((family, town), lambda draw: towns.published(town, draw, family))

    def with_plan(self, problem: Path) -> list[Path]:
        return [problem, self.from_tool("solve", problem, "--iterations=0")]

    def planned(self, town: Town) -> list[Path]:
        return self.with_plan(self.problem(town))

    def broken(self, town: Town) -> list[Path]:
        """A problem, and its plan with every route backwards."""
        problem, plan = self.planned(town)
        content = json.loads(plan.read_text())
        for route in content["routes"]:
            route["stops"].reverse()
        return [problem, self.written(("broken", town), lambda _: json.dumps(content))]

    def small_problems(self, town: Town, count: int) -> Path:
        """A line each, with one to three vans, and every other one in a rush."""

        def line(k: int, draw: Random) -> str:
            varied = replace(town, vehicles=1 + k % 3, hours=town.hours if k % 2 else town.hours / 6)
            return json.dumps(towns.problem(varied, draw)) + "\n"

        return self.written(("small", town), lambda draw: "".join(line(k, draw) for k in range(count)))

    def events(self, town: Town) -> Path:
        return self.written(("events", town), lambda draw: towns.events(town, draw))

    def saved_state(self, town: Town) -> Path:
        problem, plan = self.planned(town)
        return self.made_by(self.tool, "dispatch", problem, "--plan", plan, "--save")

    def trips(self, town: Town, spelling: str = towns.ISO) -> Path:
        return self.written(("trips", town, spelling), lambda draw: towns.trips(town, draw, spelling))

    def gps_log(self, town: Town) -> Path:
        return self.written(("log", town), lambda draw: towns.gps_log(town, draw))

    def stations(self, town: Town) -> Path:
        return self.written(("stations", town), lambda draw: towns.stations(town, draw))

    def sets(self, count: int, size: int) -> Path:
        return self.written(("sets", count, size), lambda draw: towns.request_sets(count, size, draw))

    def tsppd(self, orders: int) -> Path:
        return self.written(("tsppd", orders), lambda draw: towns.tsppd(orders, draw))
