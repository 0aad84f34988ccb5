"""Every integer flag is decimal."""

import json
import re
import unittest

from test_commands import TWO_REQUESTS
from tool import ToolTest


class IntegerFlags(ToolTest):
    def test_leading_zeros_do_not_select_octal(self) -> None:
        trips = self.tool("generate", "--trips", "010", "--seed", "019").stdout
        self.assertEqual(trips, self.tool("generate", "--trips", 10, "--seed", 19).stdout)
        path = self.write("trips.csv", trips)
        run = self.tool("simulate", path, "--policy=greedy", "--vehicles", "010", "--seats", "09")
        self.assertEqual(len(json.loads(run.stdout)["vehicles"]), 10)
        shard = self.tool("label", path, "--shard", "010/09", "--out", self.scratch / "out", status=2)
        self.assertIn("--shard 10/9", shard.stderr)
        self.tool("solve", self.write("problem", TWO_REQUESTS), "--station-visits", "08", status=1)

    def test_a_seed_is_an_unsigned_64_bit_integer(self) -> None:
        self.tool("generate", "--trips", 1, "--seed", 2**64 - 1)
        for value in (-1, 2**64, "0b1", "0o7", "1_000", "1e3", "1.0", " 1", "true"):
            self.assertIn(f"got {value}", self.tool("generate", f"--seed={value}", status=2).stderr)

    def test_every_integer_flag_in_the_help_refuses_hexadecimal(self) -> None:
        commands = re.findall(
            r"^  ([a-z-]+) ", self.tool("--help").stdout.lower().split("subcommands:")[1], re.M
        )
        checked = set()
        for command in commands:
            # Some releases of CLI11 report a missing argument before an invalid one.
            required = ["absent"] * {"generate": 0, "train-cost": 0, "check": 2}.get(command, 1)
            required += {"dispatch": [], "solve": ["--good-enough=1"]}.get(
                command, [f"--out={self.scratch}/out"]
            )
            help_text = self.tool(command, "--help").stdout
            for flag, kind in re.findall(r"^\s+(--[\w-]+) (U?INT|N|I/N)\b", help_text, re.M):
                value = "0x1/2" if kind == "I/N" else "0x1"
                message = self.tool(command, f"{flag}={value}", *required, status=2).stderr
                self.assertRegex(message, f"{flag}: .*must be a decimal integer", command)
                checked.add(f"{command} {flag}")
        expected = {"simulate --seats", "simulate --iterations", "dispatch --seed", "label --shard"}
        self.assertLessEqual(expected | {"train-cost --hidden", "check --station-visits"}, checked)


if __name__ == "__main__":
    unittest.main()
