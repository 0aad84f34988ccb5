"""The features of live dispatch."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from feature import DAY, Command, Feature, Words, electric_day, long_run, rush
from inputs import Inputs
from measure import Feed
from towns import Town


def city_flags(make: Inputs, town: Town) -> Words:

    return [make.trips(town), "--stations", make.stations(town), "--vehicles", town.vehicles]


def city(make: Inputs, town: Town) -> Words:
    """The same for bench_features."""
    return [make.trips(town), make.stations(town), town.vehicles]


def dispatching(make: Inputs) -> Iterator[Feature]:
    def run(name: str, policy: str, usual: int, shape: Callable[[int], Town], unit: str = "trips") -> Feature:
        return Feature(
            f"dispatch {name}, {policy}",
            unit,
            (5, usual),
            lambda town: ["simulate", *city(make, town), policy],
            lambda town: ["simulate", *city_flags(make, town), "--policy", policy],
            shape,
        )

    for policy in ("greedy", "random", "alns", "plns", "rate", "lookahead"):
        yield run("a rush", policy, 1000 if policy == "greedy" else 100, rush)
    yield run("a dense rush", "batch", 400, partial(rush, trips_a_square_km=8))
    # Each trip has ten times as many vehicles within reach.
    yield replace(run("an ever denser rush", "greedy", 500, lambda n: replace(rush(n), area=50)), need=100)
    for policy, usual in (("greedy", 2000), ("lookahead", 100), ("batch", 1000)):
        yield run("a long run", policy, usual, long_run)
    for policy in ("greedy", "lookahead"):
        yield run("with many vehicles", policy, 200, lambda n: replace(rush(100), vehicles=n), "vehicles")
        yield run("with many stations", policy, 100, lambda n: replace(rush(100), stations=n), "stations")
    yield Feature(
        "dispatch with disruptions", "trips", (5, 300), lambda n: ["disruptions", *city(make, rush(n))]
    )
    yield Feature(
        "report a long run with disruptions",
        "trips",
        (5, 1000),
        lambda n: ["report-disruptions", *city(make, long_run(n))],
    )
    yield Feature("write a run", "trips", (5, 1000), lambda n: ["write-run", *city(make, rush(n))])
    yield Feature(
        "report a run",
        "trips",
        (5, 1000),
        lambda town: ["report-run", *city(make, town)],
        lambda town: ["simulate", *city_flags(make, town), "--policy=greedy", "--report", make.out],
        rush,
    )

    def process(town: Town) -> Words:
        return ["dispatch", make.fleet(town), Feed(make.events(town))]

    yield Feature("process a day's events", "bookings", (5, 300), tool=process, shape=electric_day)
    yield Feature("process a long stream", "bookings", (5, 1000), tool=process, shape=long_run)

    def follow(town: Town) -> Words:
        problem, plan = make.planned(town)
        return ["dispatch", problem, "--plan", plan, "--save", make.out]

    def restore(town: Town) -> Words:
        return ["dispatch", make.saved_state(town)]

    def state(step: str) -> Command:
        return lambda town: ["state", *city(make, town), step]

    yield Feature("save a state", "requests", DAY, state("save"), follow, electric_day)
    yield Feature("restore a state", "requests", DAY, state("restore"), restore, electric_day)
