"""A folder and a home of its own for each test of the program that is named on the command line."""

import os
import pathlib
import select
import subprocess
import sys
import tempfile
import unittest

PROGRAM = os.path.abspath(sys.argv.pop(1))
PATIENCE_SECONDS = 20


class ScratchTest(unittest.TestCase):
    def setUp(self):
        top = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = top / "work"
        self.folder.mkdir()
        self.state = top / "state"
        self.env = dict(os.environ, XDG_STATE_HOME=str(self.state), NO_COLOR="1", TERM="xterm")

    def write(self, name, text):
        """Saves as editors do, by renaming a new file into place."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".new").write_text(text)
        path.with_suffix(".new").rename(path)

    def run_cli(self, *arguments):
        return subprocess.run(
            [PROGRAM, "run", *arguments],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
            check=False,
        )

    def start_cli(self, *arguments, **streams):
        process = subprocess.Popen(
            [PROGRAM, "run", *arguments], cwd=self.folder, env=self.env, **streams
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def read_until(self, descriptor, ending):
        text = b""
        while not text.endswith(ending.encode()):
            is_ready = select.select([descriptor], [], [], PATIENCE_SECONDS)[0]
            byte = os.read(descriptor, 1) if is_ready else b""
            self.assertTrue(byte, f"no {ending!r} after {text!r}")
            text += byte
        return text.decode()
