"""Draws the two plots of docs/benchmarks.md from the files that `bench_cost rivals` writes.

Usage: cost_plots.py DATA_FOLDER DOCS_FOLDER
"""

import csv
import sys
from pathlib import Path

from matplotlib.figure import Figure


def read(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def predicted_against_optimal(rows: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(7.5, 3.7), layout="constrained")
    optima = [float(row["optimal"]) for row in rows]
    for column, name in enumerate(("network on greedy", "shipped model"), start=1):
        axes = figure.add_subplot(1, 2, column)
        axes.axline((3, 3), slope=1, color="0.5", linewidth=0.8)
        axes.plot(optima, [float(row[name]) for row in rows], ".", markersize=3)
        axes.set(title=f"{name}, 10 requests", xlabel="optimal", ylabel="predicted")
        axes.set(xlim=(2.6, 5.2), ylim=(2.6, 5.2))
    return figure


def error_against_time(rows: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.add_subplot()
    for method in dict.fromkeys(row["method"] for row in rows):
        times = [float(row["microseconds"]) for row in rows if row["method"] == method]
        errors = [float(row["rmse"]) for row in rows if row["method"] == method]
        if method == "exact":
            axes.axvline(times[0], color="black", linestyle="--", label="exact, in batches")
        elif "network" in method or "model" in method:
            axes.plot(times, errors, "*", markersize=12, label=method, zorder=3)
        else:
            axes.plot(times, errors, ".-", label=method)
    axes.set(xscale="log", yscale="log", xlabel="microseconds a set", ylabel="RMSE")
    axes.set_title("10 requests; stars are predictors")
    axes.grid(which="both", color="0.92")
    figure.legend(loc="outside right center", frameon=False)
    return figure


if __name__ == "__main__":
    data, docs = map(Path, sys.argv[1:])
    predicted_against_optimal(read(data / "cost_scatter.csv")).savefig(docs / "cost-predicted.png", dpi=90)
    error_against_time(read(data / "cost_curves.csv")).savefig(docs / "cost-error-time.png", dpi=90)
