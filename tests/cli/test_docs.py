"""The manual keeps up with the code: its excerpts are compiled, and all that it links to or names exists."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include/routecast"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def squeezed(text: str) -> str:
    return "".join(text.split())


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor, which may be empty, of each relative link."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in found]


class Docs(unittest.TestCase):
    def assert_none(self, faults: list[str]) -> None:
        if faults:
            self.fail("\n".join(["", *faults]))

    def test_each_block_of_cpp_is_an_excerpt(self) -> None:
        sources = [
            squeezed(path.read_text())
            for folder in ("examples", "tests", "include")
            for path in (ROOT / folder).rglob("*.[ch]pp")
        ]
        blocks = [
            (page, block)
            for page in PAGES
            for block in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.S)
        ]
        self.assertTrue(blocks)
        self.assert_none(
            [
                f"{page.name}:\n{block}"
                for page, block in blocks
                if not any(squeezed(block) in source for source in sources)
            ]
        )

    def test_each_relative_link_has_its_file_and_heading(self) -> None:
        self.assert_none(
            [
                f"{page.name}: {target.name}#{anchor}"
                for page in PAGES
                for target, anchor in links(page)
                if not target.exists() or (anchor and anchor not in anchors(target))
            ]
        )

    def test_the_readme_links_to_every_page(self) -> None:
        linked = {target for target, _ in links(PAGES[0])}
        self.assert_none([page.name for page in PAGES[1:] if page not in linked])

    def test_each_named_header_and_source_exists(self) -> None:
        """A header is named by its path under include/routecast, and any other file from the root."""
        in_tree = r"(?<![\w/])(?:include|examples|benchmarks|tests|\.ci)/[\w./-]*\w"
        # The changelog names what is gone.
        named = [
            (page, name)
            for page in PAGES
            if page.name != "changelog.md"
            for name in re.findall(r"[`<]([\w/]+\.hpp)", prose(page)) + re.findall(in_tree, page.read_text())
        ]
        self.assertTrue(named)
        self.assert_none(
            [
                f"{page.name}: {name}"
                for page, name in named
                if not any((base / name).exists() for base in (HEADERS, HEADERS.parent, ROOT))
            ]
        )

    def test_each_public_concept_has_its_contract(self) -> None:
        code = "".join(path.read_text() for path in HEADERS.rglob("*.hpp"))
        public = re.sub(r"namespace ((?:routecast::)?detail) \{.*?// namespace \1", "", code, flags=re.S)
        concepts = re.findall(r"^concept (\w+)", public, re.M)
        self.assertIn("Metric", concepts)
        contracts = (ROOT / "docs/concepts.md").read_text()
        self.assert_none([f"concepts.md lacks {name}" for name in concepts if f"`{name}`" not in contracts])


if __name__ == "__main__":
    unittest.main()
