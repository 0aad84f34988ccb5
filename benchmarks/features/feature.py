"""A row of the table, and the towns that several rows share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from towns import Rules, Town

Words = Sequence[object]
Command = Callable[[Any], Words]
DAY = (5, 600)


@dataclass(frozen=True)
class Feature:
    name: str
    unit: str
    sizes: Sequence[int]  # small, usual; ten times the usual follows
    headers: Command | None = None  # the arguments of bench_features
    tool: Command | None = None
    shape: Callable[[int], object] = int  # makes of a size what the commands are given
    need: int = 10  # the growth that ten times the size must bring
    target: float | None = None  # seconds, at the small size


def on(*words: object) -> Command:
    """The command of these words, and then of the files that it is given."""
    return lambda paths: [*words, *paths]


def day(requests: int, rules: Rules = "ride-limited", matrix: bool = False) -> Town:
    """As crowded as the example day, where 40 vans serve 600 requests."""
    stations = max(1, requests // 120) if rules == "electric" else 0
    return Town(requests, max(2, requests // 15), 10, max(16, requests / 9), rules, stations, matrix=matrix)


def electric_day(requests: int) -> Town:
    return day(requests, "electric")


def rush(trips: int, trips_a_square_km: float = 2) -> Town:
    """An hour with ten trips for each vehicle, which is more than they can serve."""
    area = max(16, trips / trips_a_square_km)
    return Town(trips, max(2, trips // 10), hours=1, area=area, stations=1 + trips // 100)


def long_run(trips: int) -> Town:
    return Town(trips, 10, hours=trips / 30, area=36, stations=3)
