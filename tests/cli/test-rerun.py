"""`--last-failed` and `--watch`."""

import signal
import subprocess
import unittest

from scratch import ScratchTest


def book(name, passes):
    return f"steps: [{{dump: \"'ran {name}'\", test: {passes}}}]\n"


class LastFailedTest(ScratchTest):
    def ran(self, *arguments):
        return self.run_cli(*arguments, "--format", "none").stdout.replace("ran ", "").split()

    def test_remembers_until_mended(self):
        for name, passes in [("a", "true"), ("b", "false"), ("ü", "false")]:
            self.write(f"{name}.yml", book(name, passes))
        self.assertEqual(self.ran("*.yml"), ["a", "b", "ü"])
        self.assertEqual(self.ran("a.yml"), ["a"])
        self.assertEqual(self.ran("--last-failed", "a.yml", "b.yml"), ["b"])

        self.write("b.yml", book("b", "true"))
        self.assertEqual(self.ran("--last-failed"), ["b", "ü"])
        self.write("ü.yml", book("ü", "true"))
        self.assertEqual(self.ran("--last-failed"), ["ü"])
        self.assertIn("no runbook failed last time", self.run_cli("--last-failed").stderr)
        self.assertEqual(self.ran("--last-failed", "*.yml"), ["a", "b", "ü"])

    def test_a_pass_writes_nothing(self):
        self.write("a.yml", book("a", "true"))
        self.assertEqual(self.ran("a.yml"), ["a"])
        self.assertFalse(self.state.exists())

    def test_state_that_cannot_be_written(self):
        self.state.touch()
        self.write("a.yml", book("a", "false"))
        result = self.run_cli("a.yml")
        self.assertEqual((result.returncode, result.stderr), (1, ""))


class WatchTest(ScratchTest):
    def test_runs_again(self):
        self.write("a.yml", "vars: {d: 'json://d.json'}\nsteps: [dump: vars.d, include: in/b.yml]")
        self.write("d.json", '"first"')
        self.write("in/b.yml", book("child", "true"))
        process = self.start_cli(
            "*.yml", "--watch", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

        def next_run():
            return self.read_until(process.stdout.fileno(), "Ctrl+C to stop\n")

        self.assertIn("first", next_run())
        for name, text, expected in [
            ("d.json", '"second"', "second"),
            ("in/b.yml", book("edited", "true"), "ran edited"),
            ("new.yml", "steps: [", "Error: new.yml"),
            ("new.yml", book("new", "true"), "2 scenarios"),
        ]:
            self.write(name, text)
            self.assertIn(expected, next_run())
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)


signal.signal(signal.SIGINT, signal.default_int_handler)
unittest.main()
