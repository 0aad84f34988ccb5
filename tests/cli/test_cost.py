"""`cost` and `train-cost`, against brute force."""

import csv
import itertools
import json
import math
import random
import struct
import unittest
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from tool import ToolTest

Point = tuple[float, float]
Ride = tuple[Point, Point]


def random_sets(sizes: Sequence[int], seed: int = 1) -> list[list[Ride]]:
    draw = random.Random(seed).random
    return [[((draw(), draw()), (draw(), draw())) for _ in range(size)] for size in sizes]


def as_csv(sets: list[list[Ride]]) -> str:
    rows = (f"s{name},{o[0]},{o[1]},{d[0]},{d[1]}\n" for name, rides in enumerate(sets) for o, d in rides)
    return "set,ox,oy,dx,dy\n" + "".join(rows)


def manhattan(a: Point, b: Point) -> float:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def brute_force(rides: list[Ride], metric: Callable[[Point, Point], float]) -> float:
    def length(order: tuple[int, ...]) -> float:
        stops = [rides[ride][order[:at].count(ride)] for at, ride in enumerate(order)]
        return sum(itertools.starmap(metric, itertools.pairwise(stops)))

    return min(map(length, set(itertools.permutations(2 * list(range(len(rides)))))))


def add_label_calibration(model: bytes, slope: float) -> bytes:
    """Converts a predictor file to one for custom labels of about `slope` times the route's length."""
    signature, index_line, arrays = model[:-4].split(b"\n", 2)
    numbers = struct.pack("<104d", 0, 100, *[0] * 51, *[slope] * 51)  # range of lengths, intercepts, slopes
    index = json.loads(index_line)
    assert index["arrays"][-1]["name"] == "numbers/calibration"
    index["arrays"][-1]["bytes"] += len(numbers)
    contents = b"\n".join([signature, json.dumps(index).encode(), arrays + numbers])
    return contents + zlib.crc32(contents).to_bytes(4, "little")


class CostTest(ToolTest):
    def sets_file(self, sizes: Sequence[int], seed: int = 1) -> Path:
        return self.write(f"sets{seed}.csv", as_csv(random_sets(sizes, seed)))

    def costs(self, *arguments: object) -> list[dict[str, float]]:
        rows = list(csv.DictReader(self.tool("cost", *arguments).stdout.splitlines()))
        self.assertEqual([row.pop("set") for row in rows], [f"s{at}" for at in range(len(rows))])
        return [{column: float(cell) for column, cell in row.items()} for row in rows]

    def test_small_sets_match_brute_force(self) -> None:
        sizes = [3, 1, 4, 2, 3, 3, 3]
        for name, metric in (("euclidean", math.dist), ("manhattan", manhattan)):
            rows = self.costs(self.sets_file(sizes), "--metric", name)
            for row, rides in zip(rows, random_sets(sizes), strict=True):
                self.assertAlmostEqual(row["cost"], brute_force(rides, metric))
                self.assertEqual((row["lower"], row["upper"], row["exact"]), (row["cost"], row["cost"], 1))

    def assert_predicts_well(self, *arguments: object) -> None:
        path = self.sets_file([8] * 500, seed=2)
        optima = [row["cost"] for row in self.costs(path, "--method", "exact")]
        pairs = list(zip(self.costs(path, *arguments), optima, strict=True))
        self.assertFalse(any(row["exact"] for row, _ in pairs))
        self.assertLess(math.sqrt(sum((row["cost"] - best) ** 2 for row, best in pairs) / 500), 0.045)
        self.assertGreater(sum(row["lower"] <= best <= row["upper"] for row, best in pairs), 450)

    def test_shipped_model(self) -> None:
        self.assert_predicts_well()
        self.assertEqual(self.costs(self.sets_file([3]), "--method", "learned")[0]["exact"], 0)

    def test_threads_change_nothing(self) -> None:
        path = self.sets_file([5, 9, 14] * 30)
        self.assertEqual(self.costs(path), self.costs(path, "--threads", 3))

    def test_large_sets_are_marked_or_refused(self) -> None:
        path = self.sets_file([9, 40, 60])
        self.assertEqual([row["calibrated"] for row in self.costs(path, "--mark-calibrated")], [1, 0, 0])
        self.assertIn('2 of 3 sets, first "s1", are outside', self.tool("cost", path).stderr)
        refusal = self.tool("cost", path, "--method", "exact", status=2).stderr
        self.assertIn('sets1.csv:11: set "s1" has 40 requests', refusal)

    def test_bad_input_names_its_line(self) -> None:
        path = self.write("bad.csv", "set,ox,oy,dx,dy\n1,0,0,1,1\n1,0,nan,1,1\n")
        self.assertIn("bad.csv:3: oy", self.tool("cost", path, status=2).stderr)

    def test_training_on_own_sets(self) -> None:
        model = self.scratch / "own.model"
        self.tool("train-cost", self.sets_file([8] * 2000, seed=3), "--out", model)
        self.assert_predicts_well("--model", model)
        model.write_bytes(model.read_bytes()[:-9])
        self.assertIn("cut short", self.tool("cost", self.sets_file([8]), "--model", model, status=2).stderr)

    def test_a_model_of_custom_labels_is_never_bypassed(self) -> None:
        model = self.scratch / "custom.model"
        self.tool("train-cost", self.sets_file([3] * 200, seed=3), "--out", model)
        model.write_bytes(add_label_calibration(model.read_bytes(), slope=2))
        path = self.sets_file([3])
        [row] = self.costs(path, "--model", model)
        self.assertEqual(row["exact"], 0)
        self.assertAlmostEqual(row["cost"] / self.costs(path)[0]["cost"], 2, delta=0.1)
        refusal = self.tool("cost", path, "--model", model, "--method", "exact", status=2).stderr
        self.assertIn("predicts custom labels", refusal)
        refusal = self.tool("cost", self.sets_file([51]), "--model", model, status=2).stderr
        self.assertIn("the limit for an estimate is 50", refusal)

    def test_training_on_generated_sets(self) -> None:
        header = self.scratch / "model.hpp"
        self.tool("train-cost", "--sets", 50, "--max-requests", 7, "--header", "mine", "--out", header)
        self.assertIn("namespace mine {", header.read_text())

    def test_training_refuses_to_replace_its_input_or_use_too_few_sets(self) -> None:
        path = self.sets_file([4] * 20)
        self.assertIn("would replace", self.tool("train-cost", path, "--out", path, status=2).stderr)
        self.assertIn(
            "at least 160", self.tool("train-cost", path, "--out", self.scratch / "m", status=2).stderr
        )


if __name__ == "__main__":
    unittest.main()
