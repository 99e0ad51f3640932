"""Running the program under test in a scratch folder."""

import difflib
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_S = 20


class Skipped(Exception):
    """The case needs a server that is not running."""


@dataclass
class Outcome:
    exit: str
    stdout: str
    stderr: str


def find_program(name: str) -> str:
    return os.path.abspath(
        shutil.which(name) or sys.exit(f"check: no program {name}; name it with --cli")
    )


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def run(
    argv: list[str], folder: Path, env: dict[str, str], stdin: str = "", limit: float = TIME_LIMIT_S
) -> Outcome:
    base = {"PATH": os.environ["PATH"], "HOME": str(folder.parent), "TZ": "UTC", "LANG": "C.UTF-8"}
    base |= {
        name: value
        for name, value in os.environ.items()
        if name.endswith(("SAN_OPTIONS", "G_SLICE"))
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(
        argv,
        cwd=folder,
        env=base | env,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    ) as child:
        try:
            out, err = child.communicate(stdin.encode(), timeout=limit)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return Outcome("timeout", "", "")
    return Outcome(
        str(child.returncode),
        out.decode(errors="backslashreplace"),
        err.decode(errors="backslashreplace"),
    )


def difference(what: str, expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.splitlines(), actual.splitlines(), lineterm="", n=2)
    return "\n".join([f"{what} (- expected, + actual):", *list(lines)[2:40]])
