"""Riders served and answer times of `routecast simulate` on the San Francisco and New York trips."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from math import ceil, sqrt
from pathlib import Path
from statistics import mean, stdev

from harness import DATA, require_shared_data, run

DEPOT = "--depot=37.780384,-122.41783"
STATIONS = f"--stations={DATA / 'trips/sf/stations.csv'}"
NEW_YORK_TERMS = ["--seats=6", "--max-wait=5", "--max-detour=5", "--battery=60"]


def settings(name: str) -> list[tuple[str, list[Path], list[str]]]:
    """Each setting's label, files and rules."""
    if name == "new-york":
        return [
            (
                "New York hour",
                sorted((DATA / "trips/nyc").glob("*.csv")),
                ["--vehicles=2000", *NEW_YORK_TERMS],
            )
        ]
    if name == "days":
        return [
            (f"{day.stem}, {label}", [day], [DEPOT, "--vehicles=16", rule])
            for day in sorted((DATA / "trips/sf").glob("2007-*.csv"))
            for label, rule in (("stations", STATIONS), ("no battery limit", "--battery=1000000"))
        ]
    hours = sorted((DATA / "trips/sf/test").glob("*.csv"))
    return [
        (f"test hours, {count} vehicles", hours, [DEPOT, f"--vehicles={count}", "--battery=14.85"])
        for count in (10, 16)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the tool.")
    parser.add_argument("trips", choices=["hours", "days", "new-york"])
    parser.add_argument("policies", nargs="+")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", default="", help="the settings whose label contains this")
    parser.add_argument("--jobs", type=int, default=1, help="runs side by side")
    args, flags = parser.parse_known_args()
    require_shared_data()
    for label, files, rules in settings(args.trips):
        for policy in args.policies if args.only in label else []:
            seeds = range(1, 2 if policy == "greedy" else args.seeds + 1)
            with ThreadPoolExecutor(args.jobs) as pool:
                pending = [
                    [
                        pool.submit(
                            run, "simulate", file, rules, [f"--policy={policy}", f"--seed={seed}", *flags]
                        )
                        for file in files
                    ]
                    for seed in seeds
                ]
            by_seed = [[future.result() for future in futures] for futures in pending]
            runs = [result for results in by_seed for result in results]
            served = [mean(result.verdict["served"] for result in results) for results in by_seed]
            error = f" (standard error {stdev(served) / sqrt(len(served)):.2f})" if len(served) > 1 else ""
            latencies = sorted(
                request["latency_ms"] for result in runs for request in result.output["requests"]
            )
            processor = 1000 * sum(result.processor_seconds for result in runs) / len(latencies)
            slowest, largest = (
                max(result.seconds for result in runs),
                max(result.megabytes for result in runs),
            )
            print(
                f"{label}, {policy}: served {mean(served):.2f}{error} of {runs[0].verdict['requests']}"
                f", 99% within {latencies[ceil(0.99 * len(latencies)) - 1]:.2f} ms"
                f", {processor:.2f} ms of processor a request"
                f", at most {slowest:.2f} s and {largest:.0f} MB a run",
                flush=True,
            )


if __name__ == "__main__":
    main()
