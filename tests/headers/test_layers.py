"""Folders include only those before them, and only the packages that their CMake target brings."""

import unittest

from includes import HEADERS, direct, reached

ORDER = [
    "core",
    "metric",
    "road",
    "model",
    "route",
    "search",
    "learn",
    "cost",
    "dispatch",
    "guide",
    "pooling",
    "io",
]
ROUTING = {"core", "metric", "road", "model", "route", "search", "dispatch"}
ROUTING_DOORS = [
    "routecast/solve.hpp",
    "routecast/routing.hpp",
    "routecast/dispatch.hpp",
    "routecast/roads.hpp",
]
LEARN_PACKAGES = {"fmt", "xsimd", "Eigen", "xtensor", "xtl"}
CBC = {"coin", "coin-or"}  # optional, and linked by the user


def folder(header: str) -> str:
    """The front doors come after every folder."""
    parts = header.split("/")
    return parts[1] if len(parts) > 2 else "doors"


def packages(header: str) -> set[str]:
    """A standard header has neither a folder nor an extension."""
    return {name.split("/")[0] for name in reached(header) if name not in HEADERS and set(name) & set("/.")}


class Layers(unittest.TestCase):
    def test_a_folder_includes_only_those_before_it(self) -> None:
        self.assertEqual({*map(folder, HEADERS)}, {*ORDER, "doors"})
        rank = [*ORDER, "doors"].index
        upward = [
            (header, name)
            for header in HEADERS
            for name in direct(header)
            if name in HEADERS and rank(folder(name)) > rank(folder(header))
        ]
        self.assertEqual(upward, [])

    def test_learn_knows_nothing_of_routing(self) -> None:
        for header in (header for header in HEADERS if folder(header) == "learn"):
            used = {folder(name) for name in direct(header) if name in HEADERS}
            self.assertLessEqual(used, {"core", "learn"}, header)

    def test_routing_needs_only_fmt(self) -> None:
        for header in [header for header in HEADERS if folder(header) in ROUTING] + ROUTING_DOORS:
            self.assertLessEqual(packages(header), {"fmt"}, header)

    def test_only_io_needs_the_packages_for_files(self) -> None:
        for header in HEADERS:
            if folder(header) != "io" and header != "routecast/routecast.hpp":
                self.assertLessEqual(packages(header), LEARN_PACKAGES | CBC, header)

    def test_fmt_is_included_only_after_the_choice_of_how_to_link_it(self) -> None:
        chooser = "routecast/core/format.hpp"
        for header in HEADERS:
            if header != chooser and any(name.startswith("fmt/") for name in direct(header)):
                self.assertEqual(direct(header)[0], chooser, header)


if __name__ == "__main__":
    unittest.main()
