"""The features of road networks, on grids of two-way streets."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random

from feature import Feature, Words, day, rush
from inputs import Inputs
from towns import Town, lines, position

BLOCK_KM = 0.2


def write_grid(directory: Path, side: int, draw: Random) -> None:
    """Every eighth street is twice as fast."""
    directory.mkdir()
    nodes = [(k, *position((k % side * BLOCK_KM, k // side * BLOCK_KM)).values()) for k in range(side * side)]
    (directory / "nodes.csv").write_text("id,lat,lon\n" + lines(nodes))
    edges = []
    for street in range(side):
        for k in range(side - 1):
            for start, step in ((street * side + k, 1), (k * side + street, side)):
                seconds = round(draw.uniform(25, 40) / (2 if street % 8 == 0 else 1), 1)
                edges += [
                    (a, b, 1000 * BLOCK_KM, seconds)
                    for a, b in ((start, start + step), (start + step, start))
                ]
    (directory / "edges.csv").write_text("from,to,metres,seconds\n" + lines(edges))


def list_road_features(make: Inputs) -> Iterator[Feature]:
    def make_grid(side: int) -> Path:
        return make.once(("grid", side), lambda path: write_grid(path, side, Random(make.seed)))

    def prepare_streets(town: Town) -> Path:
        return make.from_tool("prepare-roads", make_grid(2 + int(math.sqrt(town.area) / BLOCK_KM)))

    def route(town: Town) -> Words:
        return ["route", make.trips(town), "--roads", prepare_streets(town)]

    def simulate(town: Town) -> Words:
        flags: Words = ["--roads", prepare_streets(town), "--vehicles", town.vehicles, "--policy=greedy"]
        return ["simulate", make.trips(town), *flags]

    def solve(town: Town) -> Words:
        return ["solve", make.problem(town), "--roads", prepare_streets(town), "--iterations=500"]

    def prepare(node_count: int) -> Words:
        return ["prepare-roads", make_grid(math.isqrt(node_count)), "--out", make.out]

    yield Feature("roads: prepare a network", "nodes", (9, 2500), tool=prepare)
    yield Feature("roads: route", "pairs", (5, 2000), tool=route, shape=lambda count: Town(count, 1))
    yield Feature("roads: dispatch a rush, greedy", "trips", (5, 200), tool=simulate, shape=rush)
    yield Feature("roads: solve a day", "requests", (5, 200), tool=solve, shape=day, need=100)
