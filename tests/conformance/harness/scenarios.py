"""`.cases` files: input files, a command, and what it must do."""

import json
import os
import re
import tempfile
from pathlib import Path

from .process import Outcome, Skipped, difference, run, write_files
from .server import Server

EXAMPLES = Path(__file__).resolve().parents[3] / "data" / "examples"


def verdict(result: dict) -> str:
    """`failure(success failure skipped)`, with an include's verdicts in brackets after its step."""

    def step(step: dict) -> str:
        children = " ".join(map(verdict, step.get("included_run_result") or []))
        return step["result"] + (f"[{children}]" if children else "")

    return f"{result['result']}({' '.join(map(step, result.get('steps') or []))})"


def verdicts(stdout: str) -> str:
    start = stdout.rfind('{\n  "total"')
    try:
        return (
            " ".join(map(verdict, json.loads(stdout[start:])["results"] or []))
            if start >= 0
            else "none"
        )
    except ValueError:
        return "unreadable"


def matches(expected: str, actual: str) -> bool:
    """`[..]` stands for any text within a line."""
    return (
        re.fullmatch(
            ".*".join(map(re.escape, expected.rstrip("\n").split("[..]"))), actual.rstrip("\n")
        )
        is not None
    )


class Case:
    def __init__(self, text: str) -> None:
        head, *sections = re.split(r"^(---|-->) (.+)\n", text.rstrip("\n") + "\n", flags=re.M)
        self.name, *lines = head.strip().splitlines()
        self.keys = [tuple(line.split(": ", 1)) for line in lines if line]
        triples = list(zip(sections[::3], sections[1::3], sections[2::3], strict=True))
        self.files = {name: body for mark, name, body in triples if mark == "---"}
        self.expected = {name: body for mark, name, body in triples if mark == "-->"}
        self.differs = " ".join(self.values("differs"))

    def values(self, key: str) -> list[str]:
        return [value for name, value in self.keys if name == key]

    def text(self) -> str:
        sections = [("---", self.files), ("-->", self.expected)]
        return "".join(
            [
                f"=== {self.name}\n",
                *(f"{key}: {value}\n" for key, value in self.keys),
                *(
                    f"{mark} {name}\n{body}"
                    for mark, group in sections
                    for name, body in group.items()
                ),
            ]
        )

    def execute(self, cli: str, command: str) -> tuple[Outcome, str, dict[str, str]]:
        needed = {
            name: os.environ.get(name) for value in self.values("needs") for name in value.split()
        }
        if not all(needed.values()):
            raise Skipped
        with (
            tempfile.TemporaryDirectory() as top,
            Server(self.files.get("<replies>", ""), "exact" in self.values("order")) as server,
        ):
            folder = Path(top, "work")
            folder.mkdir()
            Path(top, "bin").mkdir()
            Path(top, "bin", "runn").symlink_to(cli)
            write_files(
                folder, {name: text for name, text in self.files.items() if name != "<replies>"}
            )
            env = {
                "SERVER": server.url,
                "PORT": server.port,
                "EXAMPLES": str(EXAMPLES),
                "PATH": f"{top}/bin:{os.environ['PATH']}",
            } | needed
            outcome = run(["bash", "-c", "\n".join([*self.values("before"), command])], folder, env)
            outcome.stdout = server.hide_port(outcome.stdout).replace(str(folder), "WORK")
            written = {
                str(path.relative_to(folder)): path.read_text(errors="replace")
                for path in folder.rglob("*")
                if path.is_file() and not path.is_symlink()
            }
            return (
                outcome,
                server.log(),
                {name: text for name, text in written.items() if text != self.files.get(name)},
            )

    def observe(self, cli: str) -> tuple[dict[str, str], str, str]:
        """What the case did, by the names of its expectations; all it printed; and all it wrote."""
        shell, run_with = (
            self.values("shell"),
            f"runn run {' '.join(self.values('run')) or 'book.yml'} --format",
        )
        outcome, requests, written = self.execute(cli, "\n".join(shell) or f"{run_with} none")
        seen = {"exit": outcome.exit + "\n", "stdout": outcome.stdout, "requests": requests}
        if not shell:
            seen["verdicts"] = verdicts(self.execute(cli, f"{run_with} json")[0].stdout) + "\n"
        return seen, outcome.stdout + outcome.stderr, "".join(written.values())

    def check(self, cli: str) -> list[str]:
        seen, printed, written = self.observe(cli)
        faults = [
            difference(name, text, seen[name])
            for name, text in self.expected.items()
            if not matches(text, seen[name])
        ]
        faults += [f"output lacks: {text}" for text in self.values("has") if text not in printed]
        faults += [
            f"output or a written file holds: {text}"
            for text in self.values("lacks")
            if text in printed + written
        ]
        if "exit" not in self.expected:
            faults.append("the case has no `--> exit`")
        return faults + ["printed:\n" + printed[:600]] if faults else []

    def record(self, cli: str) -> list[str]:
        seen, _, _ = self.observe(cli)
        ignored = " ".join(self.values("ignore")).split()
        kept = {name: text for name, text in self.expected.items() if "[..]" in text}
        self.expected = {
            name: text.rstrip("\n") + "\n" * bool(text.strip())
            for name, text in seen.items()
            if (text.strip() or name in self.expected) and name not in ignored
        } | kept
        return self.check(cli)


class Suite:
    case_type = Case

    def __init__(self, path: Path) -> None:
        self.path = path
        self.preface, *cases = re.split(r"^=== ", path.read_bytes().decode(), flags=re.M)
        self.cases = [self.case_type(text) for text in cases]

    def save(self) -> None:
        self.path.write_bytes(
            (self.preface + "\n".join(case.text() for case in self.cases)).encode()
        )
