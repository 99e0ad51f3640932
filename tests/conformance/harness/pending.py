"""The list of cases that are expected to fail: `FILE`, `FILE GLOB`, or `FILE !GLOB` to except."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path


@dataclass
class Entry:
    line: str
    file: str
    glob: str
    excepts: bool

    def matches(self, file: str, name: str) -> bool:
        return file == self.file and fnmatchcase(name, self.glob)


class Pending:
    def __init__(self, path: Path) -> None:
        self.entries = []
        for line in path.read_text().splitlines():
            if line.strip() and not line.startswith("#"):
                file, _, glob = line.partition(" ")
                self.entries.append(
                    Entry(line, file, glob.removeprefix("!") or "*", glob.startswith("!"))
                )

    def holds(self, file: str, name: str) -> bool:
        matching = [entry for entry in self.entries if entry.matches(file, name)]
        return bool(matching) and not any(entry.excepts for entry in matching)

    def unused(self, names_in) -> list[str]:
        """The lines that match no case. `names_in` gives the names of a file's cases."""
        return [
            entry.line
            for entry in self.entries
            if not any(entry.matches(entry.file, name) for name in names_in(entry.file))
        ]
