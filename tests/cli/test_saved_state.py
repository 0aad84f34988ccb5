"""The checksum of the state that `dispatch --save` writes covers the whole file."""

import json
import random
import subprocess
import unittest

from test_dispatch import TOWN, booking, lines
from tool import TIMEOUT, TOOL, ToolTest


class SavedState(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        clinic = {"id": "clinic", "lat": 45.02, "lon": 5.03}
        sites = {"places": [clinic], "stations": [{"id": "s", "place": "clinic", "rate": 0.5, "plugs": 1}]}
        self.state = self.scratch / "state.json"
        events = lines(booking("a", dropoff={"place": "clinic"}), booking("b"))
        self.tool(
            "dispatch", self.write("town", json.dumps(TOWN | sites)), "--save", self.state, input=events
        )
        self.original = self.state.read_bytes()

    def test_a_bit_flip_is_refused_or_changes_nothing(self) -> None:
        generator = random.Random(1)
        # Most flips break the syntax or a key, so half of them are in the low bits of a digit.
        digits = [index for index, byte in enumerate(self.original) if chr(byte).isdigit()]
        flips = [(generator.randrange(len(self.original)), generator.randrange(8)) for _ in range(150)]
        flips += [(generator.choice(digits), generator.randrange(3)) for _ in range(150)]
        for index, bit in flips:
            damaged = bytearray(self.original)
            damaged[index] ^= 1 << bit
            self.state.write_bytes(damaged)
            command = [TOOL, "dispatch", self.state, "--save", self.state]
            result = subprocess.run(command, input=b"", capture_output=True, timeout=TIMEOUT, check=False)
            self.assertIn(result.returncode, (0, 2), (index, bit))
            expected = self.original if result.returncode == 0 else damaged
            self.assertEqual(self.state.read_bytes(), expected, (index, bit))

    def test_a_moved_place_is_refused_whichever_version_is_changed_to_1(self) -> None:
        for outer_version, inner_version in ((2, 2), (1, 2), (2, 1), (1, 1)):
            state = json.loads(self.original)
            state["problem"]["places"][0]["lat"] = 45.82
            state["version"], state["dispatcher"]["version"] = outer_version, inner_version
            result = self.tool("dispatch", self.write("changed", json.dumps(state)), input="", status=2)
            self.assertIn("has been changed", result.stderr)

    def test_a_reformatted_state_opens(self) -> None:
        path = self.write("reformatted", json.dumps(json.loads(self.original), indent=4, sort_keys=True))
        self.tool("dispatch", path, "--save", path, input="")
        self.assertEqual(path.read_bytes(), self.original)


if __name__ == "__main__":
    unittest.main()
