"""What each header includes."""

import re
from functools import cache
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.hpp"))


@cache
def direct(header: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', (INCLUDE / header).read_text(), re.M)


@cache
def reached(header: str) -> frozenset[str]:
    """Everything that a header brings in, itself or through others of ours."""
    return frozenset(direct(header)).union(*(reached(name) for name in direct(header) if name in HEADERS))
