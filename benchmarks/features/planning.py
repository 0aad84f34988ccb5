"""The features of files, plans and solving."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

import towns
from feature import DAY, Command, Feature, day, electric_day, on, rush
from inputs import Inputs
from towns import Rules, Town


def long_route(requests: int) -> Town:
    return Town(requests, 1, hours=requests / 2, rules="electric", stations=2)


def files(make: Inputs) -> Iterator[Feature]:
    yield Feature("start up", "", (1,), tool=lambda _: ["--version"])
    for step in ("read", "write", "validate"):
        yield Feature(
            f"{step} a JSON problem",
            "requests",
            DAY,
            on(f"{step}-problem"),
            shape=lambda n: [make.problem(electric_day(n))],
        )
    for step in ("read", "write"):
        yield Feature(
            f"{step} a JSON plan",
            "requests",
            DAY,
            on(f"{step}-plan"),
            shape=lambda n: make.planned(electric_day(n)),
        )

    def published(family: str) -> Feature:
        return Feature(
            f"read {family}, and its plan",
            "requests",
            (5, 300),
            on("read-published"),
            on("check"),
            lambda n: make.with_plan(make.published(electric_day(n), family)),
        )

    yield from map(published, ("Li & Lim", "Cordeau", "e-ADARP"))
    yield Feature(
        "read a matrix",
        "places",
        (5, 120),
        lambda town: ["read-problem", make.problem(town)],
        lambda town: ["check", *make.planned(town)],
        partial(day, matrix=True),
        need=100,
    )
    yield Feature(
        "read TSPPD",
        "orders",
        (5, 50),
        lambda n: ["read-tsppd", make.tsppd(n)],
        lambda n: ["check", *make.with_plan(make.tsppd(n))],
        need=100,
    )
    trip_files: dict[str, Callable[[int], object]] = {
        "trips": lambda n: make.trips(rush(n)),
        "trips with local dates": lambda n: make.trips(rush(n), towns.AMERICAN),
        "a GPS log": lambda n: make.gps_log(rush(n)),
    }
    nobody_served = ["--policy=greedy", "--vehicles=1", "--max-wait=0"]
    for name, path in trip_files.items():
        yield Feature(
            f"read {name}",
            "trips",
            (5, 2000),
            lambda it: ["read-trips", it],
            lambda it: ["simulate", it, *nobody_served],
            path,
        )
    yield Feature(
        "read stations",
        "stations",
        (5, 100),
        lambda n: ["read-stations", make.stations(Town(0, 0, stations=n))],
    )
    yield Feature("read sets", "sets", (1, 1000), lambda n: ["read-sets", make.sets(n, 5)])
    yield Feature("generate trips", "trips", (5, 2000), tool=lambda n: ["generate", "--trips", n])


def plans(make: Inputs) -> Iterator[Feature]:
    def warm(*flags: object) -> Command:
        return lambda paths: ["solve", paths[0], "--warm-start", paths[1], "--iterations=0", *flags]

    def planned(shape: Callable[[int], Town]) -> Callable[[int], object]:
        return lambda n: make.planned(shape(n))

    for name, sizes, shape in (("a day", DAY, electric_day), ("one long route", (5, 50), long_route)):
        row = partial(Feature, unit="requests", sizes=sizes, shape=planned(shape))
        yield row(f"check {name}", headers=on("check"), tool=on("check"))
        yield row(f"warm start {name}", headers=on("warm-start"), tool=warm())
        yield row(f"report {name}", headers=on("report"), tool=warm("--report", make.out))
        yield row(f"schedules of {name}", headers=on("schedules"), tool=warm("--schedules", make.out))
    yield Feature(
        "check a broken plan",
        "requests",
        DAY,
        on("check"),
        on("check"),
        lambda n: make.broken(electric_day(n)),
    )
    yield Feature("evaluate routes", "requests", DAY, on("evaluate"), shape=planned(day))
    alone = planned(lambda n: replace(long_route(n), rules="ride-limited"))
    yield Feature("evaluate one long route", "requests", (5, 50), on("evaluate"), shape=alone)
    sketched = planned(partial(day, matrix=True))
    yield Feature("report with a sketched map", "places", (5, 120), on("report"), shape=sketched)


def solving(make: Inputs) -> Iterator[Feature]:
    def five(rules: Rules, figure: str) -> Feature:
        town = Town(5, 1, hours=3, area=16, rules=rules, stations=2 if rules == "electric" else 0)
        return Feature(
            f"solve 5 requests, {rules}: {figure}",
            "problems",
            (200,),
            lambda n: ["solve-small", make.small_problems(town, n), figure],
            target=1e-3,
        )

    for rules in get_args(Rules):
        yield from (five(rules, figure) for figure in ("mean", "worst", "first call"))

    def solve(
        name: str, unit: str, sizes: Sequence[int], shape: Callable[[int], Town], need: int = 10
    ) -> Feature:
        return Feature(
            f"solve {name}",
            unit,
            sizes,
            lambda town: ["solve", make.problem(town), 500],
            lambda town: ["solve", make.problem(town), "--iterations=500"],
            shape,
            need,
        )

    yield solve("plain", "requests", DAY, partial(day, rules="plain"))
    yield solve("ride-limited", "requests", DAY, day)
    yield solve("electric", "requests", DAY, electric_day)
    yield solve("with no windows", "requests", (5, 100), partial(day, rules="open"), need=100)
    yield solve("with too few vans", "requests", (5, 300), lambda n: replace(day(n), hours=1))
    yield solve("one long route", "requests", (5, 50), long_route)
    yield solve("with many vehicles", "vehicles", (2, 200), lambda n: Town(100, n))
    yield solve("with many depots", "depots", (2, 40), lambda n: Town(100, max(7, n), depots=n))
    yield solve(
        "with many stations", "stations", (2, 10), lambda n: Town(100, 7, rules="electric", stations=n)
    )
    yield Feature(
        "solve on two threads",
        "requests",
        DAY,
        tool=lambda n: ["solve", make.problem(day(n)), "--iterations=500", "--threads=2"],
    )
    yield Feature(
        "solve an example day, with breaks and skills",
        "",
        (1,),
        lambda path: ["solve", path, 500],
        lambda path: ["solve", path, "--iterations=500"],
        lambda _: make.from_tool("generate", "--day", "--seed", make.seed),
    )
    yield Feature("solve by a composed search", "requests", (5, 100), lambda n: ["lns", make.problem(day(n))])
    yield Feature(
        "solve TSPPD",
        "orders",
        (5, 50),
        lambda n: ["solve-tsppd", make.tsppd(n)],
        lambda n: ["solve", make.tsppd(n), "--iterations=2000"],
        need=100,
    )
