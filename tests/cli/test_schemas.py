"""The JSON Schemas in docs/ agree with the tool's reader and with what it writes."""

import copy
import json
import re
import subprocess
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tool import TOOL, ToolTest

try:
    from jsonschema import Draft202012Validator
except ImportError:
    print("skipped: no jsonschema package")
    sys.exit(77)

ROOT = Path(__file__).resolve().parents[2]
PROBLEM = Draft202012Validator(json.loads((ROOT / "docs/problem.schema.json").read_text()))
PLAN = Draft202012Validator(json.loads((ROOT / "docs/plan.schema.json").read_text()))
EVERY_KEY = ROOT / "tests/io/every_key.json"

DELETED = object()
MUTATIONS = [
    DELETED,
    None,
    True,
    "",
    "text",
    [],
    {},
    [None],
    [None, None],
    [-1, None],
    [0, 1e14],
    [1e14, None],
]
MUTATIONS += [-1, -1.0, 0, 0.5, 1, 2.0, 91, 181, 1_000_001, 1_000_000_001, 1e13, 1e14, 1e30]
# The rules between values, which JSON Schema cannot express.
RELATIONAL_ERROR = re.compile(
    "there is no (place|request|vehicle|depot|station)|has the same id|the load_kinds are"
    "|(rows|times), for \\d+ places|from a place to itself|since the problem has a matrix"
    "|must have earliest <= latest|leaves no time within|does not fit in the shift"
    "|must be [<>]= (battery|shift)|boards after|not aboard|already aboard"
)

JsonPath = tuple[str | int, ...]


def list_paths(value: object, prefix: JsonPath = ()) -> Iterator[JsonPath]:
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*prefix, key)
            yield from list_paths(child, (*prefix, key))


def mutate_value(document: object, path: JsonPath, value: object) -> object:
    """Returns a copy of `document` with `value` at `path`, or without that entry if it is `DELETED`."""
    mutant = copy.deepcopy(document)
    parent: Any = mutant
    for key in path[:-1]:
        parent = parent[key]
    if value is DELETED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return mutant


def objects_in(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from objects_in(part)


class Schemas(ToolTest):
    def complaint(self, problem: object) -> str:
        """Returns the reader's error, if any. Unlike `solve`, `check` adds no errors of feasibility."""
        plan = self.write("empty.json", '{"version": 1, "objective": 0, "routes": []}')
        command = [TOOL, "check", str(self.write("p.json", json.dumps(problem))), str(plan)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertIn(done.returncode, (0, 1, 2))
        return done.stderr if done.returncode == 2 else ""

    def test_the_examples_and_their_plans_are_valid(self) -> None:
        for schema in (PROBLEM, PLAN):
            schema.check_schema(schema.schema)
        for path in (EVERY_KEY, ROOT / "examples/data/two_vans.json", ROOT / "examples/data/day.json"):
            PROBLEM.validate(json.loads(path.read_text()))
            done = subprocess.run(
                [TOOL, "solve", path, "--iterations", "10"], capture_output=True, check=False
            )
            PLAN.validate(json.loads(done.stdout))

    def test_the_reader_knows_the_same_keys(self) -> None:
        problem = json.loads(EVERY_KEY.read_text())
        read = {frozenset({"lat", "lon"})}
        for part in objects_in(problem):
            part["surprise"] = 1
            said = self.complaint(problem)
            self.assertIn("unknown key", said)
            if "the keys here are " in said:
                read.add(frozenset(said.split("the keys here are ")[1].strip().split(", ")))
            del part["surprise"]
        described = {
            frozenset(part["properties"])
            for part in objects_in(PROBLEM.schema)
            if part.get("additionalProperties") is False
        }
        self.assertEqual(read, described)

    def test_both_require_the_same_keys_and_refuse_the_same_types(self) -> None:
        problem = json.loads(EVERY_KEY.read_text())
        del problem["$schema"]
        for part in objects_in(problem):
            for key, value in list(part.items()):
                with self.subTest(key=key):
                    del part[key]
                    said = self.complaint(problem)
                    missed = any(
                        words in said for words in (f'has no "{key}"', "must have either", "for 0 places")
                    )
                    self.assertEqual(missed, not PROBLEM.is_valid(problem), said)
                    part[key] = [[[-1]]]
                    self.assertFalse(PROBLEM.is_valid(problem))
                    self.assertIn(key, self.complaint(problem))
                part[key] = value

    def assert_same_verdict(self, problem: object) -> None:
        error = self.complaint(problem)
        if not RELATIONAL_ERROR.search(error):
            self.assertEqual(PROBLEM.is_valid(problem), not error, error)

    def test_both_give_the_same_verdict_on_mutations_of_every_key(self) -> None:
        with_matrix = json.loads(EVERY_KEY.read_text()) | {"km_per_hour": None}
        with_matrix["requests"][0]["penalty"] = None
        with_matrix["requests"][1]["priority"] = None
        with_coordinates = {
            "version": 1,
            "km_per_hour": 30,
            "matrix": None,
            "places": [{"id": "unused", "lat": 45, "lon": 5}],
            "vehicles": [{"id": 1, "start": {"lat": 45, "lon": 5}, "capacity": 1}],
        }
        for problem in (with_matrix, with_coordinates):
            PROBLEM.validate(problem)
            self.assertEqual(self.complaint(problem), "")
            # One path for each key of the format, except that the two ends of a window differ.
            paths = {
                tuple(key for key in path[:-1] if isinstance(key, str)) + path[-1:]: path
                for path in reversed(list(list_paths(problem)))
            }
            for path in paths.values():
                for value in MUTATIONS:
                    with self.subTest(path=path, value="deleted" if value is DELETED else value):
                        self.assert_same_verdict(mutate_value(problem, path, value))

    def test_the_reader_knows_the_same_causes(self) -> None:
        plan = {"version": 1, "objective": 0, "routes": [], "unserved": [{"request": 17, "cause": "fate"}]}
        said = self.tool("check", EVERY_KEY, self.write("plan.json", json.dumps(plan)), status=2).stderr
        causes = PLAN.schema["properties"]["unserved"]["items"]["properties"]["cause"]["enum"]
        self.assertEqual(said.split("must be one of ")[1].strip().split(", "), causes)


if __name__ == "__main__":
    unittest.main()
