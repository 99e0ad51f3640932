"""`.exprs` files: a `vars:` block, a line of `---`, then one `expression ⟹ JSON or error` a line."""

import json
import tempfile
import threading
from pathlib import Path

from .process import run, write_files

BATCH = 100


def same(a: object, b: object) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return a == b and isinstance(a, bool) == isinstance(b, bool)


class Case:
    def __init__(self, suite: "Suite", line: str) -> None:
        self.suite = suite
        self.name, self.expected, self.differs = (
            [part.strip() for part in line.split("⟹")] + ["", ""]
        )[:3]
        self.actual: str | None = None

    def text(self) -> str:
        return " ⟹ ".join(filter(None, [self.name, self.expected, self.differs]))

    def check(self, cli: str) -> list[str]:
        actual = self.suite.evaluate(cli, self)
        words = {"error", "crash", ""} & {actual, self.expected}
        holds = (
            actual == self.expected != "crash"
            if words
            else same(json.loads(actual), json.loads(self.expected))
        )
        return [] if holds else [f"expected {self.expected}, got {actual}"]

    def record(self, cli: str) -> list[str]:
        self.expected = self.suite.evaluate(cli, self)
        return self.check(cli)


class Suite:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, threading.Lock()
        self.preface, _, body = path.read_text().partition("\n---\n")
        self.lines = [
            line if not line.strip() or line.startswith("## ") else Case(self, line)
            for line in body.splitlines()
        ]
        self.cases = [line for line in self.lines if isinstance(line, Case)]

    def evaluate(self, cli: str, case: Case) -> str:
        with self.lock:
            if case.actual is None:
                start = self.cases.index(case)
                self.run_batch(cli, self.cases[start : start + BATCH])
        return case.actual

    def run_batch(self, cli: str, cases: list[Case]) -> None:
        """Each expression is dumped inside a list, so that a string shows its quotes. `⏎` is a line break."""
        book = self.preface + "\nforce: true\nsteps:\n"
        for index, case in enumerate(cases):
            source = f"[(\n{case.name.replace('⏎', chr(10))}\n)]".replace("\n", "\n        ")
            book += f"  - dump:\n      out: out{index}\n      expr: |\n        {source}\n"
        with tempfile.TemporaryDirectory() as top:
            write_files(Path(top), {"book.yml": book})
            outcome = run([cli, "run", "book.yml", "--format", "json"], Path(top), {})
            finished = outcome.exit in ("0", "1") and '"total"' in outcome.stdout
            if not finished and len(cases) > 1:
                for half in cases[: len(cases) // 2], cases[len(cases) // 2 :]:
                    self.run_batch(cli, half)
                return
            for index, case in enumerate(cases):
                out = Path(top, f"out{index}")
                text = out.read_text(errors="replace") if out.exists() else ""
                try:
                    case.actual = (
                        json.dumps(json.loads(text)[0], ensure_ascii=False, separators=(",", ":"))
                        if text
                        else "error"
                    )
                except ValueError:
                    finished = False
                case.actual = case.actual if finished else "crash"

    def save(self) -> None:
        lines = (line.text() if isinstance(line, Case) else line for line in self.lines)
        self.path.write_text(self.preface + "\n---\n" + "\n".join(lines) + "\n")
