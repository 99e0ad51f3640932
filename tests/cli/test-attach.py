"""Types at the prompt of `run --attach`, on a terminal."""

import fcntl
import json
import os
import re
import termios
import unittest
import urllib.request

from scratch import ScratchTest

BOOK = """\
vars: {token: hunter2-token, word: pine}
secrets: [vars.token]
steps:
  one: {dump: "'sent one'"}
  two: {test: vars.word == 'oak'}
  three: {dump: "'sent three'"}
"""


def take_terminal():
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class AttachTest(ScratchTest):
    def attach(self, book, *arguments):
        self.write("book.yml", book)
        self.keys, self.screen = os.openpty()
        self.addCleanup(os.close, self.keys)
        self.addCleanup(os.close, self.screen)
        termios.tcsetwinsize(self.screen, (50, 200))
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.screen)
        self.process = self.start_cli(
            "book.yml", "--attach", *arguments, preexec_fn=take_terminal, **streams
        )
        self.read_until(self.keys, "]> ")

    def type(self, line, ending="]> "):
        os.write(self.keys, line.encode() + b"\r")
        self.read_until(self.keys, "\n")
        return self.read_until(self.keys, ending)

    def test_mends_and_retries(self):
        self.attach(BOOK, "--report", "json:out.json")
        failure = self.type("c")
        self.assertIn("book.yml:5:", failure)
        self.assertIn('"pine"', failure)

        self.write("book.yml", "steps: [")
        self.assertRegex(self.type("retry"), r"(?s)book.yml:\d.*\[two\]> $")
        self.write("book.yml", BOOK.replace("oak", "pine"))
        self.assertRegex(self.type("retry"), r"^[0-9a-f]{7}\[three\]> $")
        self.assertNotIn("sent one", self.type("c", "0 failures"))
        self.assertEqual(self.process.wait(), 0)
        steps = json.loads((self.folder / "out.json").read_text())["results"][0]["steps"]
        self.assertEqual([step["result"] for step in steps], ["success"] * 3)

    def test_skips_a_failure(self):
        self.attach(BOOK)
        self.type("c")
        self.assertIn("[three]> ", self.type("skip"))
        self.assertIn("sent three", self.type("n", "0 failures"))

    def test_a_failure_stays_one(self):
        self.attach(BOOK)
        self.type("c")
        self.type("q", "1 failure")
        self.assertEqual(self.process.wait(), 1)

    def test_answers(self):
        self.attach(BOOK)
        for line, answer in [
            ("p vars.token", '"*****"'),
            ("p 'é' + vars.word", '"épine"'),
            ("pr\tvars.w\t", '"pine"'),
            ("\x1b[A", '"pine"'),
            ("l :2", "three: {dump"),
            ("i v", "steps\r\nvars\r\n"),
            ("b :three", ""),
            ("i b", "three"),
            ("b :nine", "step not found: nine"),
            ("b zz", "runbook not found: zz"),
            ("p", "args required"),
            ("i x", "unknown args x"),
            ("jump", "unknown command jump"),
            ("retry", "no step has failed here"),
            ("help", "retry"),
        ]:
            self.assertIn(answer, self.type(line), line)

    def test_mocks_serve_while_it_waits(self):
        mock = "{mock: '127.0.0.1:0', routes: [{get: /, body: paid}]}"
        self.attach(f"runners: {{pay: {mock}}}\nsteps: [test: true]\n")
        url = re.search(r'"(http://127\.0\.0\.1:\d+)', self.type("p mocks.pay.url"))[1]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            self.assertEqual(reply.read(), b"paid")

    def test_interrupt_restores_the_terminal(self):
        self.attach(BOOK, "--report", "run:out.runn")
        os.write(self.keys, b"\x03")
        self.assertEqual(self.process.wait(), 130)
        self.assertTrue(termios.tcgetattr(self.screen)[3] & termios.ECHO)
        self.assertEqual(sorted(os.listdir(self.folder)), ["book.yml", "out.runn"])

    def test_refusals(self):
        self.write("book.yml", BOOK)
        self.assertIn("needs a terminal", self.run_cli("book.yml", "--attach").stderr)
        self.assertIn("--concurrent", self.run_cli("book.yml", "--attach", "--concurrent=2").stderr)


unittest.main()
