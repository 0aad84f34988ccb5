"""Invented work for a fleet, as the text of each format. A larger town is wider, and no more crowded."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Spot = tuple[float, float]  # km east and north
Rules = Literal["open", "plain", "ride-limited", "electric"]  # "open" has no time windows
KM_PER_HOUR = 25
ISO, AMERICAN = "%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M:%S %p"


class Ride(NamedTuple):
    minute: float
    origin: Spot
    destination: Spot


@dataclass(frozen=True)
class Town:
    requests: int
    vehicles: int
    hours: float = 10
    area: float = 64  # km²
    rules: Rules = "ride-limited"
    stations: int = 0
    depots: int = 1
    matrix: bool = False  # of a place for each request, with no coordinates

    def spot(self, draw: Random) -> Spot:
        return draw.uniform(0, math.sqrt(self.area)), draw.uniform(0, math.sqrt(self.area))

    def rides(self, draw: Random) -> list[Ride]:
        def near(km: float) -> float:
            return draw.uniform(max(0, km - 3), min(math.sqrt(self.area), km + 3))

        origins = [self.spot(draw) for _ in range(self.requests)]
        return sorted(
            Ride(draw.uniform(0, 60 * self.hours), at, (near(at[0]), near(at[1]))) for at in origins
        )


def position(at: Spot) -> Json:
    return {"lat": round(45 + at[1] / 111.2, 6), "lon": round(5 + at[0] / 78.6, 6)}


def drive(origin: Spot, destination: Spot) -> float:
    return round(60 * math.dist(origin, destination) / KM_PER_HOUR, 2)


def lines(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def request(town: Town, name: int, ride: Ride) -> Json:
    result: Json = {
        "id": f"r{name}",
        "pickup": {"place": position(ride.origin), "service": 1},
        "dropoff": {"place": position(ride.destination), "service": 1},
    }
    if town.rules != "open":
        result["pickup"]["window"] = [round(ride.minute) + 30, round(ride.minute) + 50]
    if town.rules in ("ride-limited", "electric"):
        result["max_detour"] = 12
    return result


def vehicle(town: Town, name: int, draw: Random) -> Json:
    result = {"id": f"v{name}", "start": position(town.spot(draw)), "capacity": 4}
    if town.rules == "electric":
        # A van needs to charge, however little work it has.
        capacity = min(20, 4 + town.requests / town.vehicles)
        result["battery"] = {"capacity": capacity, "drain": 0.15, "final_level": capacity / 3}
    return {**result, "end_depots": [f"d{name % town.depots}"]}


def problem(town: Town, draw: Random) -> Json:
    def sites(letter: str, count: int, **terms: float) -> list[Json]:
        return [{"id": f"{letter}{k}", "place": position(town.spot(draw)), **terms} for k in range(count)]

    day: Json = {
        "version": 1,
        "depots": sites("d", town.depots),
        "stations": sites("s", town.stations, rate=0.5, plugs=2),
        "vehicles": [vehicle(town, k, draw) for k in range(town.vehicles)],
        "requests": [request(town, k, ride) for k, ride in enumerate(town.rides(draw))],
    }
    if not town.matrix:
        return {**day, "km_per_hour": KM_PER_HOUR}
    spots = [town.spot(draw) for _ in range(town.requests)]
    ends = [it[end] for it in day["requests"] for end in ("pickup", "dropoff")]
    for holder in (*ends, *day["depots"], *day["stations"], *day["vehicles"]):
        holder["place" if "place" in holder else "start"] = draw.randrange(len(spots))
    times = [[drive(a, b) for b in spots] for a in spots]
    return {**day, "places": [{"id": k} for k in range(len(spots))], "matrix": times}


def events(town: Town, draw: Random) -> str:
    """Bookings half an hour ahead. Of every ten, one is cancelled, and one comes with a van's delay."""
    stream: list[Json] = []
    for k, ride in enumerate(town.rides(draw)):
        stream.append({"event": "book", "time": ride.minute, "request": request(town, k, ride)})
        if k % 10 == 3:
            stream.append({"event": "cancel", "request": f"r{k}"})
        if k % 10 == 7:
            stream.append({"event": "delay", "vehicle": f"v{draw.randrange(town.vehicles)}", "minutes": 5})
    return "".join(json.dumps(event) + "\n" for event in stream)


def clock(minute: float, spelling: str) -> str:
    return (datetime(2031, 3, 14, 6) + timedelta(minutes=minute)).strftime(spelling)


def trips(town: Town, draw: Random, spelling: str = ISO) -> str:
    return "id,time,origin_lat,origin_lon,dest_lat,dest_lon\n" + lines(
        (k, clock(minute, spelling), *position(origin).values(), *position(destination).values())
        for k, (minute, origin, destination) in enumerate(town.rides(draw))
    )


def gps_log(town: Town, draw: Random) -> str:
    """Four points a trip."""
    return lines(
        (k, clock(ride.minute + step, ISO), *position(at).values())
        for k, ride in enumerate(town.rides(draw))
        for step, at in enumerate([ride.origin, ride.origin, ride.destination, ride.destination])
    )


def stations(town: Town, draw: Random) -> str:
    rows = ((*position(town.spot(draw)).values(), 22, 2) for _ in range(town.stations))
    return "lat,lon,kw,plugs\n" + lines(rows)


def request_sets(count: int, size: int, draw: Random) -> str:
    rows = ((k, *(round(draw.random(), 5) for _ in range(4))) for k in range(count) for _ in range(size))
    return "set,ox,oy,dx,dy\n" + lines(rows)


def published(town: Town, draw: Random, family: str) -> str:
    """A file of the Li & Lim, Cordeau or e-ADARP family, where a kilometre takes a minute."""
    rides, n, fleet, closes = town.rides(draw), town.requests, town.vehicles, 60 * town.hours + 200

    def node(name: int, at: Spot, load: int = 0, opens: float | None = None) -> Sequence[object]:
        head = (name, round(at[0], 3), round(at[1], 3))
        window = (0, closes) if opens is None else (round(opens) + 30, round(opens) + 50)
        if family != "Li & Lim":
            return (*head, abs(load), load, *window)
        return (*head, load, *window, abs(load), name - n if load < 0 else 0, name + n if load > 0 else 0)

    nodes = [node(1 + k, ride.origin, 1, ride.minute) for k, ride in enumerate(rides)]
    nodes += [node(1 + n + k, ride.destination, -1) for k, ride in enumerate(rides)]
    if family != "e-ADARP":
        header = (fleet, 4, 1) if family == "Li & Lim" else (fleet, n, closes, 4, 30)
        return lines([header, node(0, town.spot(draw)), *nodes], " ")
    sites = range(2 * n + 1, 2 * n + 3 + 2 * fleet + town.stations)
    nodes += [node(name, town.spot(draw)) for name in sites]
    roles = [sites[:1], sites[1:2], sites[2 : 2 + fleet], sites[2 + fleet : 2 + 2 * fleet]]
    fleet_rows = [[value] * fleet for value in (4, 15, 15, 0.3)]
    terms: list[Sequence[float]] = [[30] * n, *fleet_rows, [0.3] * town.stations, [0.1], [0.75, 0.25]]
    header_row = (fleet, n, 1, 1, town.stations, fleet, closes)
    return lines([header_row, *nodes, *roles, sites[2 + 2 * fleet :], *terms], " ")


def tsppd(orders: int, draw: Random) -> str:
    nodes = (
        (f"{sign}{k}", draw.randrange(999), draw.randrange(999)) for k in range(orders + 1) for sign in "+-"
    )
    return (
        f"DIMENSION: {2 * orders + 2}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{lines(nodes, ' ')}"
        f"PRECEDENCE_SECTION\n{lines(((f'+{k}', f'-{k}') for k in range(orders + 1)), ' ')}EOF\n"
    )
