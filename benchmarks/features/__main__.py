"""Times every feature on fresh inputs: small, of the usual size, and ten times that."""

import argparse
import os
import random
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from feature import Command, Feature
from inputs import Inputs
from learned import costs, learning, training
from live import dispatching
from measure import Cost, OverLimit, measure
from planning import files, plans, solving
from roads import list_road_features

ROOT = Path(__file__).resolve().parents[2]
GROUPS = (files, plans, solving, dispatching, list_road_features, costs, learning, training)
SLACK = 2  # sorting, caches and chance may take growth this far past the need
NOISE_MEGABYTES = 4


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def cells(feature: Feature, measured: Sequence[Cost]) -> tuple[list[str], list[str]]:
    """Times, their growth and the memory; and what is wrong with them."""
    times = " / ".join(figure(1e3 * cost.seconds) for cost in measured)
    flags = ["over target"] if feature.target and measured[0].seconds > feature.target else []
    if len(measured) < 3:
        return [times, "", figure(measured[-1].megabytes)], flags
    small, usual, large = measured
    growth = large.seconds / usual.seconds
    if growth > SLACK * feature.need:
        flags.append("time")
    added = max(NOISE_MEGABYTES, usual.megabytes - small.megabytes)
    if large.megabytes - small.megabytes > SLACK * feature.need * added:
        flags.append("memory")
    return [times, f"{figure(growth)}×", f"{figure(usual.megabytes)} / {figure(large.megabytes)}"], flags


def print_row(*row: str) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


def time_feature(feature: Feature, args: argparse.Namespace) -> bool:
    """Prints its row, and says whether that is flagged."""
    sizes = list(feature.sizes)
    if len(sizes) > 1:
        sizes[1:] = [round(times * args.scale * sizes[1]) for times in (1, 10)]
    row: list[str] = []
    flags: list[str] = []
    ways: dict[str, Command | None] = {"headers": feature.headers, "tool": feature.tool}
    for way, command in ways.items():
        if not command or args.only not in (None, way):
            row += ["", "", ""]
            continue
        commands = [[getattr(args, way), *command(feature.shape(size))] for size in sizes]
        if args.keep:
            print(*commands[-1], file=sys.stderr)
        try:
            texts, faults = cells(feature, [measure(it, args.limit, way == "headers") for it in commands])
        except OverLimit:
            texts, faults = [f"over {args.limit} s", "", ""], ["time"]
        row += texts
        flags += [f"{way}: {fault}" for fault in faults]
    if any(row):
        size_text = f"{' / '.join(f'{size:,}' for size in sizes)} {feature.unit}" if feature.unit else ""
        need = f"{feature.need:,}×" if len(sizes) > 1 else ""
        print_row(feature.name, size_text, need, *row, ", ".join(flags))
    return bool(flags)


def time_compiler(name: str, source: Path, args: argparse.Namespace) -> None:
    words = [
        *shlex.split(args.compiler),
        "-std=c++20",
        "-I",
        ROOT / "include",
        "-c",
        source,
        "-o",
        os.devnull,
    ]
    cost = measure(words, 600, own_clock=False)
    print_row(name, "", "", figure(1e3 * cost.seconds), "", figure(cost.megabytes), "", "", "", "")


def programs(make: Inputs) -> dict[str, Path]:
    found = {}
    for door in sorted(header.stem for header in ROOT.glob("include/routecast/*.hpp")):
        path = found[f"compile {door}.hpp alone"] = make.folder / f"{door}.cpp"
        path.write_text(f"#include <routecast/{door}.hpp>\n")
    for example in ("solve_in_ten_lines", "live_dispatch", "courier_batches"):
        found[f"compile {example}.cpp"] = ROOT / f"examples/{example}.cpp"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="", help="times the features whose names match it")
    parser.add_argument("--only", choices=("headers", "tool"), help="one way in place of both")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="new for each run")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the usual sizes")
    parser.add_argument("--limit", type=int, default=60, help="seconds after which a run is given up")
    parser.add_argument("--keep", type=Path, help="leaves the inputs in this folder, and shows the commands")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/release/routecast", help="the program")
    parser.add_argument(
        "--headers", type=Path, default=ROOT / "build/release/benchmarks/bench_features", help="the program"
    )
    parser.add_argument("--compiler", default="c++ -isystem /usr/include/eigen3", help="with its flags")
    args = parser.parse_args()
    wanted = re.compile(args.pattern, re.IGNORECASE).search

    print(f"Seed {args.seed}. Processor time at each size; growth and peak memory from usual to ten times.\n")
    ways = [heading for way in ("Headers", "Tool") for heading in (f"{way}, ms", "Growth", "MB")]
    headings = ["Feature", "Small / usual / ten times", "Needs", *ways, "Flags"]
    print_row(*headings)
    print("|---" * len(headings) + "|")
    with tempfile.TemporaryDirectory() as folder:
        make = Inputs(args.keep or Path(folder), args.seed, args.tool, args.headers)
        make.folder.mkdir(parents=True, exist_ok=True)
        features = [it for group in GROUPS for it in group(make) if wanted(it.name)]
        flagged = sum(time_feature(feature, args) for feature in features)
        for name, source in programs(make).items():
            if wanted(name) and args.only != "tool":
                time_compiler(name, source, args)
    print(f"\nRows flagged: {flagged}.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError) as error:
        sys.exit(str(error))
